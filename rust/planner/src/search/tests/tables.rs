//! Tables and lists in a search.

use super::oracle::{closest, replay};
use super::properties::ERROR;
use super::setup::{Game, Setup, action, at};
use crate::embed::*;

pub fn table(entries: &[(&str, f64)]) -> Value {
    let entries = entries.iter().map(|&(key, n)| (key.into(), Item::new(n.into()).unwrap()));
    Value::Table(Table::new(entries.collect()).unwrap())
}

type Recipe = (&'static [(&'static str, f64)], &'static str);

const RECIPES: [Recipe; 4] = [
    (&[("log", 2.0)], "plank"),
    (&[("ore", 2.0)], "bar"),
    (&[("plank", 1.0), ("bar", 1.0)], "saw"),
    (&[("saw", 1.0), ("plank", 1.0)], "bed"),
];

fn add_stacks(setup: &mut Setup, junk: usize) {
    let junk = (0..junk).map(|index| format!("junk{index}"));
    for (index, kind) in ["log".into(), "ore".into()].into_iter().chain(junk).enumerate() {
        let facts = [("kind", kind.as_str().into()), ("n", 9.0.into())];
        setup.add("stacks", &kind, (index as f32 * 7.0, 5.0), &facts);
    }
}

/// One Take and one Craft serve every item and recipe.
fn workshop(goal: &str, junk: usize) -> Setup {
    let take = action("Take", "target.n > 0", "bag[target.kind] += 1; target.n -= 1");
    let craft = action("Craft", "bag >= target.needs", "bag -= target.needs; bag += target.makes");
    let mut setup =
        Setup::new(goal, [at("stacks", take), at("benches", craft)]).fact("bag", table(&[]));
    add_stacks(&mut setup, junk);
    for (index, (needs, made)) in RECIPES.into_iter().enumerate() {
        let facts = [("needs", table(needs)), ("makes", table(&[(made, 1.0)]))];
        setup.add("benches", made, (index as f32 * 3.0, -5.0), &facts);
    }
    setup
}

/// The same, with a fact and an action for each.
fn spelt_out_workshop() -> Setup {
    let takes = ["log", "ore"].map(|kind| {
        let requires = format!("target.n > 0; target.kind == '{kind}'");
        at("stacks", action("Take", &requires, &format!("{kind} += 1; target.n -= 1")))
    });
    let crafts = RECIPES.map(|(needs, made)| {
        let each =
            |how| needs.iter().map(|(kind, n)| format!("{kind} {how} {n};")).collect::<String>();
        at(made, action("Craft", &each(">="), &format!("{} {made} += 1", each("-="))))
    });
    let mut setup = Setup::new("bed >= 1", takes.into_iter().chain(crafts));
    add_stacks(&mut setup, 0);
    for (index, (_, made)) in RECIPES.into_iter().enumerate() {
        setup.add(made, made, (index as f32 * 3.0, -5.0), &[]);
    }
    setup
}

#[test]
fn a_table_takes_the_search_no_more_work_than_separate_facts_and_junk_takes_none() {
    let solve = |mut setup: Setup| {
        setup.options.algorithm = Algorithm::AStar;
        let outcome = setup.solve();
        replay(&setup, &outcome.steps);
        assert!(outcome.is_cheapest, "{outcome:?}");
        ((outcome.cost * 1e6).round(), outcome.expansions)
    };
    let (cost, expansions) = solve(spelt_out_workshop());
    let (table_cost, table_expansions) = solve(workshop("bag.bed >= 1", 0));
    assert_eq!(table_cost, cost);
    assert!(table_expansions <= expansions * 11 / 10, "{table_expansions} against {expansions}");
    assert_eq!(solve(workshop("bag.bed >= 1", 300)), (cost, table_expansions));
}

#[test]
fn emptying_a_whole_bag_does_not_make_junk_matter() {
    let solve = |junk| {
        let mut setup = workshop("sum('stores', it.stock.plank) >= 2", junk);
        setup
            .actions
            .push(at("stores", action("Store", "", "target.stock += bag; bag -= bag")).into());
        setup.add("stores", "Store", (9.0, 9.0), &[("stock", table(&[]))]);
        setup.options.algorithm = Algorithm::AStar;
        let outcome = setup.solve();
        replay(&setup, &outcome.steps);
        (outcome.steps.len(), outcome.expansions)
    };
    assert_eq!(solve(0).0, 7);
    assert_eq!(solve(50), solve(0));
}

#[test]
fn a_missing_ingredient_is_named() {
    let mut setup = workshop("bag.bed >= 1", 0);
    let ore = setup.snapshot.groups.members(Name::new("stacks"))[1];
    setup.object(ore).facts.set(Name::new("kind"), "sand".into());
    let outcome = setup.solve();
    assert_eq!(outcome.status, Status::NoPlan);
    assert!(outcome.reason.ends_with("nothing raises bag.ore from 0"), "{}", outcome.reason);
}

#[test]
fn a_recipe_of_the_wrong_shape_is_named() {
    let craft = action("Craft", "bag >= target.needs", "done = true; bag -= target.needs");
    let mut setup = Setup::new("done", [at("benches", craft)]).fact("bag", table(&[]));
    setup.add("benches", "Saw", (1.0, 1.0), &[("needs", "logs".into())]);
    let reason = setup.solve().reason;
    let expected =
        "Craft's condition bag >= target.needs has no answer for Saw: it uses something as a table";
    assert!(reason.contains(expected), "{reason}");
}

#[test]
fn one_task_follows_the_recipes_of_each_snapshot() {
    let mut setup = workshop("bag.plank >= 1", 0);
    let task = Task::compile(&setup.actions, &setup.goal).into();
    let bench = setup.snapshot.groups.members(Name::new("benches"))[0];
    for logs in [2, 4, 1, 2] {
        setup.object(bench).facts.set(Name::new("needs"), table(&[("log", logs.into())]));
        let mut search = Search::default();
        search.start(&task, &setup.snapshot.clone().into(), setup.options);
        let outcome = super::setup::finish(&mut search, u32::MAX, &mut NoHost);
        assert_eq!(outcome.steps.len(), logs as usize + 1);
    }
}

#[test]
fn a_lambda_sees_whole_tables() {
    struct WantsTwoLogs;
    impl Host for WantsTwoLogs {
        fn walk(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
            NoHost.walk(leg)
        }
        fn call(&mut self, _: Caller, _: Name, _: &[Value]) -> Result<Option<Value>, Later> {
            Ok(None)
        }
        fn allows(
            &mut self,
            _: usize,
            _: u32,
            state: &Simulation<'_>,
            _: &Value,
        ) -> Result<bool, Later> {
            let bag = state.fact(Owner::Object(state.snapshot.actor), Name::new("bag"));
            Ok(bag == Some(table(&[("gem", 1.0), ("log", 2.0)])))
        }
    }
    let actions = [
        action("Chop", "", "bag.log += 1"),
        Action { lambdas: 1, ..action("Rest", "", "done = true") },
    ];
    let setup = Setup::new("done", actions).fact("bag", table(&[("gem", 1.0)]));
    assert_eq!(setup.names(&setup.solve_with(&mut WantsTwoLogs)), ["Chop", "Chop", "Rest"]);
}

const CONDITIONS: &[&str] = &[
    "bag.a >= 2",
    "bag['b'] > bag.a",
    "sum(bag) >= 3",
    "sum(bag) < 2",
    "bag >= order",
    "not bag >= order",
    "bag <= order",
    "order >= bag",
    "bag == order",
    "not bag",
    "'c' in bag",
    "bag[kind] >= 1",
    "kind == null or bag[kind] == 0",
    "kind in ['b', 'c']",
    "world.store.a >= 2",
    "world.store >= order",
    "sum('sites', it.stock.b) >= 2",
    "count('sites', it.stock >= it.needs) >= 2",
    "count('sites', bag[it.kind] > 0) >= 2",
    "held.stock.a >= 1",
    "bag.a > initial(bag.a)",
    "sum(world.store) > sum(bag)",
    "even(sum(bag)) and bag.b > 0",
    "sum('sites', sum(it.stock)) >= 5",
];
const OF_TARGETS: &[&str] = &[
    "bag >= target.needs",
    "target.stock[target.kind] > 0",
    "target.stock >= target.needs",
    "kind in target.accepts",
    "target.kind not in target.accepts",
    "bag[target.kind] < 2",
    "target.needs.a > 0",
    "target.stock >= bag",
    "bag < target.needs",
];
/// None takes an entry below 0, which a search may take for less than a key that is not there.
const EFFECTS: &[(&str, &str)] = &[
    ("", "bag[target.kind] += 1"),
    ("bag >= target.needs", "bag -= target.needs; bag += target.makes"),
    ("", "bag += target.makes"),
    ("", "target.stock += bag; bag -= bag"),
    ("", "bag = target.stock"),
    ("", "kind = target.kind"),
    ("bag[kind] > 0", "bag[kind] -= 1; target.stock[kind] += 1"),
    ("", "bag.a = 2; bag.b += 1"),
    ("", "bag *= 0"),
    ("", "bag.c *= 2"),
    ("", "order = target.needs"),
    ("", "held = target"),
    ("", "held.stock += target.makes"),
    ("", "world.store += bag"),
    ("", "world.store[target.kind] = 2"),
    ("", "bag[kind] = 0; bag[target.kind] += 1"),
    ("", "bag['a' if even(bag.b) else 'b'] += 1"),
    ("", "target.stock.b += 1"),
];

fn random_setup(dice: &mut fastrand::Rng) -> Setup {
    let pick = |dice: &mut fastrand::Rng, texts: &[&'static str]| texts[dice.usize(..texts.len())];
    let some_table = |dice: &mut fastrand::Rng| {
        let entries =
            ["a", "b", "c"].map(|key| dice.bool().then(|| (key, f64::from(dice.u8(..3)))));
        if dice.u8(..30) == 0 {
            Value::Absent
        } else {
            table(&Vec::from_iter(entries.into_iter().flatten()))
        }
    };
    let actions: Vec<_> = (0..dice.usize(2..5))
        .map(|index| {
            let (needed, effects) = EFFECTS[dice.usize(..EFFECTS.len())];
            let extra = [pick(dice, CONDITIONS), pick(dice, OF_TARGETS), "", ""][dice.usize(..4)];
            let action = action(&format!("A{index}"), &format!("{needed}; {extra}"), effects);
            Action { walks: false, max_targets: 0, ..at("sites", action) }
        })
        .collect();
    let mut setup = Setup::new(pick(dice, CONDITIONS), actions)
        .fact("bag", some_table(dice))
        .fact("order", some_table(dice))
        .fact("kind", [Value::Null, "a".into()][dice.usize(..2)].clone());
    setup.snapshot.world.set(Name::new("store"), some_table(dice));
    for name in ["X", "Y"] {
        let mut facts = Vec::from(["stock", "needs", "makes"].map(|name| (name, some_table(dice))));
        let accepts = List::new(vec![Item::new(pick(dice, &["a", "b"]).into()).unwrap()]).unwrap();
        facts.extend([
            ("kind", pick(dice, &["a", "b", "c"]).into()),
            ("accepts", Value::List(accepts)),
        ]);
        setup.add("sites", name, (0.0, 0.0), &facts);
    }
    (setup.goal.max_steps, setup.options.max_expansions) = (3, 2000);
    setup
}

#[test]
fn plans_over_tables_agree_with_an_independent_dijkstra() {
    let seeds = std::env::var("GOAP_SEEDS").map_or(500, |seeds| seeds.parse().unwrap());
    let mut found = 0;
    for seed in 0..seeds {
        let mut setup = random_setup(&mut fastrand::Rng::with_seed(seed));
        let Some((gap, least)) = closest(&setup, Simulation::new(&setup.snapshot), 3) else {
            continue;
        };
        found += u64::from(gap.0 == 0 && least > 0.0);
        for algorithm in [Algorithm::AStar, Algorithm::Greedy] {
            setup.options.algorithm = algorithm;
            let outcome = setup.solve();
            let (mut state, host) = (Simulation::new(&setup.snapshot), &mut Game::default());
            let runs = outcome.steps.iter().all(|it| {
                state.step(it.action, &setup.actions[it.action], &it.target, host).is_ok()
            });
            let is_met = runs && super::oracle::gap(&setup, &state).0 == 0;
            let is_right = match gap.0 {
                0 => {
                    is_met
                        && (algorithm == Algorithm::Greedy || (outcome.cost - least).abs() < ERROR)
                }
                _ => outcome.status == Status::NoPlan,
            };
            assert!(
                is_right,
                "seed {seed}: {least} {outcome:?}\n{}",
                super::random::describe(&setup)
            );
        }
    }
    assert!(found * 10 > seeds, "{found}");
}

#[test]
fn no_plan_is_proven_where_the_one_item_that_is_wanted_has_run_out() {
    let n = "min(target.n, 4)";
    let actions = [
        at(
            "stacks",
            action("Gather", "target.yields > 0", "target.n += target.yields; target.yields = 0"),
        ),
        at(
            "stacks",
            action("Take", "target.n > 0", &format!("target.n -= {n}; bag[target.kind] += {n}")),
        ),
        at("benches", action("Craft", "bag >= target.needs", "bag -= target.needs; made += 1")),
    ];
    let mut setup = Setup::new("made > 0", actions).fact("bag", table(&[]));
    setup.options.max_expansions = 20_000;
    setup.add("benches", "Furnace", (0.0, 0.0), &[("needs", table(&[("log", 1.0), ("ore", 1.0)]))]);
    for index in 0..20 {
        let (kind, yields) = if index == 0 { ("ore", 0.0) } else { ("log", 6.0) };
        let facts = [("kind", kind.into()), ("n", 0.0.into()), ("yields", yields.into())];
        setup.add("stacks", kind, (index as f32, 5.0), &facts);
    }
    let outcome = setup.solve();
    assert!(outcome.status == Status::NoPlan && outcome.expansions < 2000, "{outcome:?}");
}
