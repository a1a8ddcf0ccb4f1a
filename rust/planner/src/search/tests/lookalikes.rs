//! Asking one sample of each class must give what asking every member does.

use std::sync::Arc;

use fastrand::Rng;

use super::setup::{Setup, action, at};
use super::tables::table;
use crate::embed::*;
use crate::task::Unfolded;

const GOALS: &[&str] = &[
    "bag.a >= 2",
    "bag.b >= 1; bag.a >= 1",
    "done",
    "count('stacks', it.n == 0) > initial(count('stacks', it.n == 0))",
    "held.n >= 2",
    "home.stock.a >= 1",
];
const CONDITIONS: &[&str] = &[
    "",
    "target.n > 0",
    "target.n >= 2",
    "target.kind in target.pile.accepts",
    "not target.pile",
    "target.pile == home",
    "target == held",
    "target != held",
    "target.pile.stock.a > 0",
    "distance(target, home) < 4",
    "bag[target.kind] > 0",
];
const EFFECTS: &[(&str, &str)] = &[
    ("target.n > 0", "bag[target.kind] += 1; target.n -= 1"),
    ("target.n > 0", "bag[target.kind] += 1; target.n -= 1"),
    ("target.ripe", "target.n += 1; target.ripe = false"),
    ("bag[target.kind] > 0", "bag[target.kind] -= 1; target.pile.stock[target.kind] += 1"),
    ("", "held = target"),
    ("bag.a > 0", "done = true"),
];

/// Twenty stacks of a few sorts, of which some are claimed, barred or in a second group.
fn random_setup(dice: &mut Rng) -> Setup {
    let actions: Vec<_> = (0..dice.usize(2..5))
        .map(|index| {
            let (needed, effects) = dice.choice(EFFECTS).unwrap();
            let requires = format!("{needed}; {}", dice.choice(CONDITIONS).unwrap());
            let group = if dice.u8(..4) == 0 { "wild" } else { "stacks" };
            let action = at(group, action(&format!("A{index}"), &requires, effects));
            Action { claims_target: dice.bool(), max_targets: 2, ..action }
        })
        .collect();
    let mut setup = Setup::new(dice.choice(GOALS).unwrap(), actions);
    let piles = ["a", "a", "b"].map(|kind| {
        let accepts = Value::List(List::new(vec![Item::new(kind.into()).unwrap()]).unwrap());
        let facts = [("accepts", accepts), ("stock", table(&[]))];
        Value::Object(setup.add("piles", "Pile", (dice.f32() * 20.0, 0.0), &facts))
    });
    let sorts = [(); 3].map(|()| {
        [
            ("kind", dice.choice(["a", "b"]).unwrap().into()),
            ("n", f64::from(dice.u8(..2)).into()),
            ("ripe", dice.bool().into()),
        ]
    });
    for index in 0..20 {
        let pile = ("pile", piles.get(dice.usize(..4)).cloned().unwrap_or_default());
        let unread = ("label", f64::from(index).into());
        let facts = [&sorts[dice.usize(..3)][..], &[pile, unread]].concat();
        let id = setup.add("stacks", &format!("S{index}"), (dice.f32() * 20.0, 1.0), &facts);
        match dice.u8(..10) {
            0 => setup.object(id).claimed_by = Some("Bob".into()),
            1 => {
                let target = Some(Value::Object(id));
                setup.snapshot.bars.push(Bar { action: 0, target, reason: "is barred".into() });
            }
            2..7 => setup.join("wild", id),
            _ => {}
        }
    }
    (setup.goal.max_steps, setup.options.algorithm) = (3, Algorithm::AStar);
    setup.fact("bag", table(&[])).fact("held", Value::Null).fact("home", piles[1].clone())
}

/// The same problem, in which no two stacks are alike: a condition that always holds reads their labels.
fn told_apart(setup: &Setup) -> Setup {
    let mut apart = setup.clone();
    apart.goal.conditions.extend(action("", "count('stacks', it.label < 0) == 0", "").requires);
    apart
}

fn samples(setup: &Setup) -> Option<usize> {
    let unfolded: Unfolded =
        Arc::new(Task::compile(&setup.actions, &setup.goal)).unfold(&setup.snapshot)?;
    Some(unfolded.problem().1.groups.samples(Name::new("stacks")).len())
}

#[test]
fn a_search_by_samples_ends_as_one_over_every_member_does() {
    let seeds = std::env::var("GOAP_SEEDS").map_or(400, |seeds| seeds.parse().unwrap());
    let (mut sorted, mut found) = (0, 0);
    for seed in 0..seeds {
        let mut setup = random_setup(&mut Rng::with_seed(seed));
        let apart = told_apart(&setup);
        let Some(count) = samples(&setup).filter(|&it| it < 20) else { continue };
        assert_eq!(samples(&apart), Some(20));
        let (outcome, expected) = (setup.solve(), apart.solve());
        let summary = |it: &Outcome| (it.status, (it.cost * 1e6).round());
        assert_eq!(summary(&outcome), summary(&expected), "seed {seed}, {count} classes");
        setup.options.algorithm = Algorithm::Greedy;
        let greedy = setup.solve();
        assert_eq!(greedy.status, expected.status, "seed {seed}");
        super::oracle::replay(&setup, &greedy.steps);
        (sorted, found) = (sorted + 1, found + u64::from(!outcome.steps.is_empty()));
    }
    assert!(sorted * 4 > seeds && found * 8 > sorted, "{sorted} sorted, {found} found");
}

#[test]
fn a_thousand_slots_in_like_piles_are_two_classes() {
    let take = action("Take", "target.kind in target.pile.accepts", "bag[target.kind] += 1");
    let mut setup = Setup::new("bag.a >= 1", [at("stacks", take)]).fact("bag", table(&[]));
    let accepts = Value::List(List::new(vec![Item::new("a".into()).unwrap()]).unwrap());
    for index in 0..500 {
        let at = (index as f32, 0.0);
        let pile = Value::Object(setup.add("piles", "Pile", at, &[("accepts", accepts.clone())]));
        for kind in ["a", "b"] {
            setup.add("stacks", kind, at, &[("kind", kind.into()), ("pile", pile.clone())]);
        }
    }
    assert_eq!(samples(&setup), Some(2));
}
