//! Targets, travel and questions to the host.

use super::setup::{Game, Setup, action, at, costing};
use crate::embed::*;

const PATHS: Travel = Travel::Paths { least_per_unit: 1.0 };

fn mailroom() -> Setup {
    let actions = [
        at("loot", action("PickUp", "holding == null; not target.sorted", "holding = target")),
        at(
            "shelves",
            action(
                "Shelve",
                "holding.kind == kind; target.kind == kind",
                "holding.sorted = true; holding = null; shelved += 1",
            ),
        ),
    ];
    let mut setup = Setup::new("shelved > initial(shelved)", actions).fact("kind", "gem");
    setup.add("shelves", "GemShelf", (100.0, 0.0), &[("kind", "gem".into())]);
    setup
}

fn add_loot(setup: &mut Setup, kind: &str, places: impl IntoIterator<Item = (f32, f32)>) {
    for (x, y) in places {
        setup.add("loot", &format!("{kind}({x},{y})"), (x, y), &[("kind", kind.into())]);
    }
}

#[test]
fn an_item_on_the_way_beats_a_nearer_one_behind() {
    let mut setup = mailroom();
    add_loot(&mut setup, "gem", [(-10.0, 0.0), (50.0, 0.0)]);
    let outcome = setup.solve();
    assert_eq!(setup.names(&outcome), ["PickUp gem(50,0)", "Shelve GemShelf"]);
    assert_eq!((outcome.cost, outcome.steps[1].distance), (12.0, 50.0));
}

#[test]
fn max_targets_counts_only_those_that_qualify() {
    let mut setup = mailroom();
    for index in 1..=20 {
        setup.add(
            "loot",
            "Sorted",
            (0.0, index as f32),
            &[("kind", "gem".into()), ("sorted", true.into())],
        );
    }
    add_loot(&mut setup, "gem", (30..37).map(|x| (-x as f32, 0.0)));
    add_loot(&mut setup, "gem", [(40.0, 9.0), (60.0, 0.0)]);
    assert_eq!(setup.names(&setup.solve())[0], "PickUp gem(40,9)");
}

#[test]
fn max_targets_widens_until_there_is_a_plan_even_beside_an_endless_counter() {
    let mut setup = mailroom();
    add_loot(&mut setup, "ore", (1..100).map(|x| (x as f32, 1.0)));
    add_loot(&mut setup, "gem", [(500.0, 0.0)]);
    assert_eq!(setup.names(&setup.solve())[0], "PickUp gem(500,0)");
    setup.goal.conditions.extend(action("", "coins > 0", "").requires);
    setup.actions.push(costing("20", action("Beg", "", "coins += 1")).into());
    assert_eq!(setup.solve().status, Status::Found);
}

#[test]
fn the_nearest_are_measured_from_where_the_step_before_ends() {
    let actions = [
        at("mines", action("Dig", "", "ore = true")),
        at("depots", action("Drop", "ore", "done = true")),
    ];
    let mut setup = Setup::new("done", actions);
    setup.add("mines", "Mine", (1000.0, 0.0), &[]);
    for x in 1..30 {
        setup.add("depots", "Near", (x as f32, 0.0), &[]);
    }
    setup.add("depots", "Far", (1010.0, 0.0), &[]);
    assert_eq!(setup.names(&setup.solve()), ["Dig Mine", "Drop Far"]);
}

#[test]
fn paths_are_asked_for_once_and_only_where_they_can_matter() {
    let mut setup = mailroom();
    setup.snapshot.travel = PATHS;
    add_loot(&mut setup, "gem", (1..50).map(|y| (10.0, 20.0 * y as f32)).chain([(20.0, 0.0)]));
    let mut game = Game::default();
    assert_eq!(setup.solve_with(&mut game).cost, 12.0);
    assert_eq!(
        game.legs.iter().map(|leg| leg.from == Default::default()).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn a_long_way_round_loses_and_an_island_is_passed_over() {
    let mut setup = Setup::new("fed", [at("food", action("Eat", "", "fed = true"))]);
    setup.snapshot.travel = PATHS;
    for y in 1..20 {
        setup.add("food", "Island", (-1.0, y as f32), &[]);
    }
    setup.add("food", "BehindWall", (30.0, 30.0), &[]);
    setup.add("food", "InTheOpen", (50.0, 0.0), &[]);
    assert_eq!(setup.names(&setup.solve()), ["Eat InTheOpen"]);
}

#[test]
fn script_is_asked_nearest_first_once_for_each_question_and_no_further_than_needed() {
    let mut setup =
        Setup::new("seen >= 2", [at("posts", action("Look", "even(target)", "seen += 1"))]);
    let posts: Vec<_> =
        (0..100).map(|x| setup.add("posts", "Post", (x as f32 / 1000.0, 0.0), &[])).collect();
    let mut game = Game::default();
    assert_eq!(setup.solve_with(&mut game).cost, 2.0);
    assert_eq!(
        game.calls,
        posts[..16].iter().map(|&id| vec![Value::Object(id)]).collect::<Vec<_>>()
    );
}

#[test]
fn a_walk_with_no_effects_matters_when_it_brings_a_target_in_range() {
    let shoot =
        Action { walks: false, ..at("foes", action("Shoot", "distance < 5", "won = true")) };
    let mut setup = Setup::new("won", [shoot, costing("2", at("posts", action("GoTo", "", "")))]);
    setup.add("foes", "Orc", (100.0, 0.0), &[]);
    setup.add("posts", "Tower", (97.0, 0.0), &[]);
    assert_eq!(setup.names(&setup.solve()), ["GoTo Tower", "Shoot Orc"]);
}

#[test]
fn a_failed_search_lists_the_objects_that_only_a_claim_kept_from_it() {
    let sleep = Action {
        claims_target: true,
        ..at("beds", action("Sleep", "not target.broken", "rested = true"))
    };
    let mut setup = Setup::new("rested", [sleep]);
    let beds = [false, true, false]
        .map(|broken| setup.add("beds", "Bed", (5.0, 0.0), &[("broken", broken.into())]));
    beds.iter().for_each(|&bed| setup.object(bed).claimed_by = Some("Bob".into()));
    assert_eq!(setup.solve().claimed, [beds[0], beds[2]]);
    setup.snapshot.claims.push(beds[2]);
    let outcome = setup.solve();
    assert_eq!((outcome.status, outcome.claimed.len()), (Status::Found, 0));
}

#[test]
fn max_targets_keeps_those_of_least_estimated_cost() {
    for (cost, best) in
        [("100 - target.worth", "Boss"), ("500 - distance", "Boss"), ("2", "Grunt1")]
    {
        let zap = costing(cost, at("foes", action("Zap", "", "won = true")));
        let mut setup = Setup::new("won", [Action { max_targets: 8, ..zap }]);
        for index in 1..=12 {
            setup.add("foes", &format!("Grunt{index}"), (10.0 * index as f32, 0.0), &[]);
        }
        setup.add("foes", "Boss", (300.0, 0.0), &[("worth", 90.0.into())]);
        assert_eq!(setup.names(&setup.solve()), [format!("Zap {best}")]);
    }
}

#[test]
fn a_stored_zero_is_not_null_and_an_absent_fact_is_both() {
    let holds = |condition: &str, value: Option<Value>| {
        // The second action makes the fact part of the state, and not a constant.
        let actions = [action("Go", condition, "done = true"), action("Bump", "never", "x += 1")];
        let setup = Setup::new("done", actions);
        let setup = value.into_iter().fold(setup, |setup, value| setup.fact("x", value));
        setup.solve().status == Status::Found
    };
    for (blank, text) in [(0.0.into(), "0"), (false.into(), "false"), (Value::from(""), "''")] {
        assert!(!holds("x == null", Some(blank.clone())), "{text}");
        assert!(holds("x != null", Some(blank)), "{text}");
        assert!(!holds(&format!("x == {text}"), Some(Value::Null)), "{text}");
        assert!(holds(&format!("x == {text}; x == null"), None), "{text}");
    }
    let id = Value::int(76_561_198_000_000_001);
    assert!(holds("x == 76561198000000001; x > 0", Some(id.clone())));
    assert!(!holds("x == 76561198000000002", Some(id)));
}
