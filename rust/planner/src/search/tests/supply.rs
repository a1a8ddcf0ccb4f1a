//! Shortages are proven, and nothing that steps can reach is called short.

use std::sync::Arc;

use fastrand::Rng;

use super::setup::{Game, Setup, action, at};
use super::tables::table;
use crate::analysis::Analysis;
use crate::embed::*;
use crate::expand::Expander;
use crate::state::Scene;
use crate::task::Unfolded;

const TAKE: &str = "min(target.n, 4)";
const PUT: &str = "min(bag[target.kind], target.room)";

/// Stacks of logs and ore, which can be carried to and fro without end, and benches.
fn yard(goal: &str, [logs, ore]: [f64; 2]) -> Setup {
    let actions = [
        at(
            "stacks",
            action("Fell", "target.yields > 0", "target.n += target.yields; target.yields = 0"),
        ),
        at(
            "stacks",
            action(
                "Take",
                &format!("{TAKE} > 0"),
                &format!("target.n -= {TAKE}; bag[target.kind] += {TAKE}; target.room += {TAKE}"),
            ),
        ),
        at(
            "stacks",
            action(
                "Put",
                &format!("{PUT} > 0"),
                &format!("target.n += {PUT}; bag[target.kind] -= {PUT}; target.room -= {PUT}"),
            ),
        ),
        at(
            "benches",
            action("Craft", "bag >= target.needs", "bag -= target.needs; bag += target.makes"),
        ),
    ];
    let mut setup = Setup::new(goal, actions).fact("bag", table(&[]));
    for (index, kind) in (0u8..).zip(["log", "ore", "plank", "bar"].repeat(10)) {
        let yields = [logs, ore].get(usize::from(index)).copied().unwrap_or(0.0);
        let room = f64::from(1 + index % 3);
        let facts = [
            ("kind", kind.into()),
            ("n", 0.0.into()),
            ("yields", yields.into()),
            ("room", room.into()),
        ];
        setup.add("stacks", kind, (index.into(), 5.0), &facts);
    }
    let recipes: [(&[_], _); 3] = [
        (&[("log", 2.0)], ("plank", 4.0)),
        (&[("ore", 2.0), ("log", 1.0)], ("bar", 1.0)),
        (&[("plank", 4.0), ("bar", 1.0)], ("cart", 1.0)),
    ];
    for (needs, makes) in recipes {
        let facts = [("needs", table(needs)), ("makes", table(&[makes]))];
        setup.add("benches", makes.0, (3.0, -5.0), &facts);
    }
    setup
}

#[test]
fn a_shortage_is_proven_and_named_however_the_little_that_there_is_can_be_moved_about() {
    for (goal, short, enough, words) in [
        ("bag.log >= 9", [8.0, 0.0], [9.0, 0.0], "bag.log cannot get above 8"),
        // The fifth log makes no half of a craft.
        ("bag.plank >= 10", [5.0, 0.0], [6.0, 0.0], "bag.plank cannot get above 8"),
        (
            "bag.cart >= 1",
            [9.0, 1.0],
            [9.0, 2.0],
            "(bag.bar >= 1), Craft needs bag >= target.needs (bag.ore >= 2), and bag.ore cannot get above 1",
        ),
        ("bag.cart >= 1", [9.0, 0.0], [9.0, 2.0], "(bag.ore >= 2), and Take needs"),
        // The planks and the bar need the same logs.
        ("bag.cart >= 1", [2.0, 9.0], [3.0, 9.0], "which never hold together"),
    ] {
        let outcome = yard(goal, short).solve();
        assert!(
            outcome.status == Status::NoPlan && outcome.expansions < 200,
            "{goal}: {outcome:?}"
        );
        assert!(outcome.reason.contains(words), "{}", outcome.reason);
        assert_eq!(yard(goal, enough).solve().status, Status::Found, "{goal}");
    }
}

#[test]
fn what_only_uses_an_item_up_is_not_blamed_for_its_lack() {
    let mut setup = yard("delivered > 0", [1.0, 0.0]);
    let n = "min(bag.plank, target.lacks)";
    let effects = format!("bag.plank -= {n}; target.lacks -= {n}; delivered += {n}");
    setup.actions.push(at("sites", action("Deliver", &format!("{n} > 0"), &effects)).into());
    setup.add("sites", "House", (9.0, 9.0), &[("lacks", 20.0.into())]);
    // One log can lie in so few places that every state is tried.
    let expected = format!(
        "Deliver needs {n} > 0, Craft needs bag >= target.needs (bag.log >= 2), and no order of actions raises bag.log far enough"
    );
    assert_eq!(setup.solve().reason, expected);
}

#[test]
fn a_claimed_tree_is_blamed_for_a_lack_of_logs_and_not_of_ore() {
    for (goal, is_blamed) in
        [("bag.log >= 1", true), ("bag.bar >= 1", true), ("bag.ore >= 1", false)]
    {
        let mut setup = yard(goal, [9.0, 0.0]);
        Arc::make_mut(&mut setup.actions[0]).claims_target = true;
        let tree = setup.snapshot.groups.members(Name::new("stacks"))[0];
        setup.object(tree).claimed_by = Some("Bob".into());
        let reason = setup.solve().reason;
        assert_eq!(reason.contains("claimed by Bob"), is_blamed, "{reason}");
    }
}

#[test]
fn what_each_tree_gives_once_runs_out() {
    for (wanted, status) in [(60, Status::Found), (61, Status::NoPlan)] {
        let chop = action("Chop", "not target.felled", "target.felled = true; logs += 2");
        let mut setup = Setup::new(&format!("logs >= {wanted}"), [at("trees", chop)]);
        (0..30).for_each(|it| _ = setup.add("trees", "Tree", (it as f32, 0.0), &[]));
        assert_eq!(setup.solve().status, status);
    }
}

const RULES: &[(&str, &str)] = &[
    ("target.n > 0", "target.n -= 1; bag[target.kind] += 1"),
    ("target.n", "target.n -= 1; bag.a += 2"),
    ("", "target.n -= 1; bag.b += 1"),
    ("", "target.n -= min(target.n, 2); bag[target.kind] += min(target.n, 2)"),
    ("target.n >= 0.5", "target.n -= 0.5; bag.a += 0.25"),
    ("", "target.n += target.m; target.m = 0"),
    ("target.m > 0", "bag.b += 3; target.m = 0"),
    ("", "target.m = 0"),
    ("bag.b >= 1", "target.m = 2; bag.b -= 1"),
    ("bag[target.kind] > 0", "bag[target.kind] -= 1; target.n += 1"),
    ("", "target.m += bag.a; bag.a -= bag.a"),
    ("bag.a >= 2", "bag.a -= 2; bag.b += 3"),
    ("bag.b >= 2; bag.a > 0", "bag.b -= 2; bag.a -= 1; gold += 1"),
    ("bag.a >= target.m", "bag.a -= target.m; gold += 1"),
    ("not target.used", "target.used = true; gold += target.n"),
    ("not target.used", "target.used = true; bag.a += 1"),
    ("gold >= 2", "target.used = false; gold -= 2"),
    ("", "held = target"),
    ("held.n > 0", "held.n -= 1; target.m += 1"),
    ("target != held; target.m >= 1", "target.m -= 1; gold += 1"),
    ("gold < 3", "gold -= -1"),
    ("target.n > 0", "target.n -= min(target.n, bag.b - 1); gold += min(target.n, bag.b - 1)"),
];
const MEASURES: &[&str] =
    &["bag.a", "bag.b", "gold", "home.n", "home.m", "-home.n", "-home.m", "-bag.a"];

fn random_economy(dice: &mut Rng) -> Setup {
    let actions: Vec<_> = (0..dice.usize(2..6))
        .map(|index| {
            let (requires, effects) = dice.choice(RULES).unwrap();
            at("stacks", action(&format!("A{index}"), requires, effects))
        })
        .collect();
    let bag = table(&[("a", dice.u8(..3).into())]);
    let mut setup =
        Setup::new("", actions).fact("bag", bag).fact("gold", 0.0).fact("held", Value::Null);
    let mut last = Value::Null;
    for _ in 0..[2, 9][dice.usize(..2)] {
        let facts = [
            ("kind", dice.choice(["a", "b"]).unwrap().into()),
            ("n", dice.choice([0.0, 0.0, 0.0, 2.0, 2.0, 1.5]).unwrap().into()),
            ("m", dice.choice([0.0, 0.0, 2.0]).unwrap().into()),
        ];
        last = Value::Object(setup.add("stacks", "Stack", (0.0, 0.0), &facts));
    }
    setup.fact("home", last)
}

/// The greatest value that the expression takes on some random walks.
fn greatest(setup: &Setup, measure: &str, dice: &mut Rng) -> f64 {
    let (node, host) = (super::setup::expression(measure).root, &mut Game::default());
    let (stacks, mut greatest) = (setup.snapshot.groups.members(Name::new("stacks")), f64::MIN);
    for _ in 0..3 {
        let mut state = Simulation::new(&setup.snapshot);
        for _ in 0..100 {
            greatest =
                greatest.max(state.evaluate(&node, Context::GOAL, host).unwrap().number().unwrap());
            let (index, target) =
                (dice.usize(..setup.actions.len()), *dice.choice(stacks).unwrap());
            let mut next = state.clone();
            if next.step(index, &setup.actions[index], &Value::Object(target), host).is_ok() {
                state = next;
            }
        }
    }
    greatest
}

/// What the coarse analysis and the fine one say.
fn may_reach(setup: &Setup, goal: &str) -> [bool; 2] {
    let goal = Goal { conditions: action("", goal, "").requires, ..Goal::default() };
    let (task, snapshot) =
        (Arc::new(Task::compile(&setup.actions, &goal)), Arc::new(setup.snapshot.clone()));
    let unfolded = task.unfold(&snapshot);
    let (task, snapshot) = unfolded.as_ref().map_or((&task, &snapshot), Unfolded::problem);
    let (scene, mut expander) = (Scene { task, snapshot }, Expander::default());
    expander.begin(scene);
    [false, true].map(|is_fine| {
        let mut analysis = Analysis::default();
        analysis.begin(scene, &expander.store, &expander.start, is_fine);
        while !analysis.advance(scene, &expander.store, &expander.enabled) {}
        analysis.may_meet_goal(scene, &expander.store)
    })
}

#[test]
fn nothing_that_random_steps_reach_is_called_short() {
    let seeds = std::env::var("GOAP_SEEDS").map_or(600, |seeds| seeds.parse().unwrap());
    let mut proven = 0;
    for seed in 0..seeds {
        let dice = &mut Rng::with_seed(seed);
        let (setup, measure) = (random_economy(dice), dice.choice(MEASURES).unwrap());
        let reached = greatest(&setup, measure, dice);
        let says = |bound: f64| may_reach(&setup, &format!("{measure} >= {bound}"));
        assert_eq!(
            says(reached),
            [true; 2],
            "seed {seed}: {measure} {reached}\n{}",
            super::random::describe(&setup)
        );
        proven += u64::from(says(reached + 1.0) == [true, false]);
    }
    assert!(proven * 20 > seeds, "{proven}");
}
