//! Amounts that a plan sets aside.

use goap_agent::Cause;
use goap_planner::embed::{Item, Table, Value};

use crate::fake::*;

pub fn table(entries: &[(&str, f64)]) -> Value {
    let entries = entries.iter().map(|it| (it.0.into(), Item::new(it.1.into()).unwrap()));
    Value::Table(Table::new(entries.collect()).unwrap())
}

/// A pile, the goal of having a load, and the action that takes up to five.
fn yard(planks: f64) -> (Node, Node, Node) {
    begin();
    let work = root().child("Work");
    let take =
        work.action("Take", "target.planks -= n; load += n").locals("n = min(target.planks, 5)");
    take.requires("n > 0").walks_to("piles").reserves();
    (object("Pile", "piles", 200.0).set("planks", planks), work.goal("Load", "load > 0"), take)
}

fn hauler(name: &str, goal: Node) -> Node {
    let hauler = agent(name).set("load", 0.0).uses(goal.parent().unwrap());
    frames(1);
    hauler
}

#[test]
fn others_plan_and_take_with_what_will_be_left_whoever_comes_first() {
    let (pile, goal, _) = yard(7.0);
    let [ann, bob, cid] = ["Ann", "Bob", "Cid"].map(|name| hauler(name, goal));
    assert_eq!(
        (pile.number("planks"), pile.reserved("planks"), cid.doing()),
        (7.0, 7.0, "".into())
    );
    assert_eq!(cid.cause(goal), Some(Cause::Claimed));
    let words = cid.explain(goal);
    assert!(words.contains("Pile.planks is really 7, but Ann has reserved 5"), "{words}");
    bob.at(150.0, 0.0);
    run_until(|| bob.is("load"));
    assert_eq!(
        [bob.number("load"), pile.number("planks"), pile.reserved("planks")],
        [2.0, 5.0, 5.0]
    );
    run_until(|| ann.is("load"));
    assert_eq!(
        [ann.number("load"), pile.number("planks"), pile.reserved("planks")],
        [5.0, 0.0, 0.0]
    );
    assert_eq!(cid.cause(goal), Some(Cause::NoTarget));
}

#[test]
fn a_reservation_ends_as_a_claim_does_and_wakes_who_waits() {
    let endings: [fn(Node); 5] = [
        |ann| _ = ann.active(false),
        |ann| ann.detach(),
        |ann| ann.free(),
        |ann| _ = ann.set("load", 1.0),
        |ann| ann.order(ann.action("Sit", "").lasts(9.0), Value::Null),
    ];
    for end in endings {
        let (pile, goal, _) = yard(5.0);
        let [ann, bob] = ["Ann", "Bob"].map(|name| hauler(name, goal));
        ann.reparent(root());
        run(0.5);
        assert_eq!(bob.doing(), "");
        end(ann);
        frames(3);
        assert_eq!((bob.doing(), pile.reserved("planks")), ("Take(Pile)".into(), 5.0));
    }
}

#[test]
fn the_latest_loses_what_the_game_takes_away_also_after_a_load() {
    let (pile, goal, _) = yard(10.0);
    let ann = agent("Ann").set("load", 0.0);
    let bob = hauler("Bob", goal);
    ann.uses(goal.parent().unwrap());
    frames(1);
    let saved = root().save();
    root().load(&saved);
    assert_eq!(root().save().data, saved.data);
    assert_eq!(pile.set("planks", 6.0).reserved("planks"), 6.0);
    run(3.0);
    assert_eq!([bob, ann].map(|it| it.number("load")), [5.0, 1.0]);
}

#[test]
fn a_goal_that_reservations_alone_would_meet_has_no_plan_and_is_not_achieved() {
    let (_, goal, _) = yard(5.0);
    goal.edit_goal(|it| it.text.conditions = vec!["sum('piles', it.planks) == 0".into()]);
    let [ann, bob] =
        ["Ann", "Bob"].map(|name| hauler(name, goal.utility("sum('piles', it.planks)")));
    assert_eq!((bob.cause(goal), bob.utility_of(goal)), (Some(Cause::Claimed), 5.0));
    assert!(bob.lines("no plan")[0].contains("others are already seeing to it"), "{:?}", bob.log());
    run(3.0);
    assert_eq!([ann, bob].map(|it| it.lines("achieved").len()), [1, 0]);
}

#[test]
fn the_entries_of_a_table_of_the_world_are_reserved_apart() {
    begin();
    root().set("stock", table(&[("log", 3.0), ("ore", 2.0)]));
    let crafters = [("log", 2.0), ("log", 2.0), ("ore", 2.0)].map(|needs| {
        let crafter = agent("Ann").set("needs", table(&[needs]));
        crafter.goal("Make", "made");
        crafter
            .action("Craft", "world.stock -= needs; made = true")
            .requires("world.stock >= needs")
            .lasts(1.0)
            .reserves();
        crafter
    });
    run(0.5);
    assert_eq!(crafters.map(Node::doing), ["Craft", "", "Craft"]);
    run(1.0);
    assert_eq!(root().get("stock"), table(&[("log", 1.0), ("ore", 0.0)]));
}

#[test]
fn an_effect_that_does_not_reserve_spares_what_is_reserved_unless_it_sets_the_number_outright() {
    for (effects, left) in [
        ("load = target.planks; target.planks = 0", 5.0),
        ("load = 1; target.planks = 20", 20.0),
        ("load = 1; target.planks += 1", 8.0),
    ] {
        let (pile, goal, _) = yard(7.0);
        hauler("Ann", goal);
        let bob = agent("Bob");
        bob.goal("Load", "load > 0");
        bob.action("Meddle", effects).targets("piles");
        run_until(|| bob.is("load"));
        assert_eq!(pile.number("planks"), left, "{effects}");
    }
}

#[test]
fn what_a_plan_puts_in_itself_is_reserved_only_once_it_is_there() {
    let (pile, goal, take) = yard(1.0);
    take.requires("n >= 5");
    goal.parent().unwrap().action("Fell", "target.planks += 4").targets("piles").lasts(0.5);
    hauler("Ann", goal);
    assert_eq!(pile.reserved("planks"), 1.0);
    run(0.6);
    assert_eq!(pile.reserved("planks"), 5.0);
}

#[test]
fn a_step_that_counts_on_what_another_will_take_waits_until_that_is_gone() {
    for is_called_off in [false, true] {
        let (pile, goal, _) = yard(5.0);
        let (ann, bob) = (hauler("Ann", goal), agent("Bob"));
        let tidy = bob.goal("Tidy", "swept");
        bob.action("Sweep", "swept = true").targets("piles").requires("target.planks == 0");
        run(1.0);
        assert!(bob.explain(tidy).ends_with("waits for others to take what they have reserved."));
        ann.active(!is_called_off);
        run(1.5);
        assert_eq!((bob.is("swept"), bob.doing()), (!is_called_off, "".into()));
        assert_eq!(pile.is("planks"), is_called_off);
    }
}

#[test]
fn reservations_count_against_what_an_agent_only_believes() {
    let (pile, goal, _) = yard(7.0);
    hauler("Ann", goal);
    let bob = agent("Bob").configure(|it| (it.knows_all_objects, it.uses_beliefs) = (false, true));
    bob.know(pile, true);
    bob.set("load", 0.0).uses(goal.parent().unwrap()).at(150.0, 0.0);
    run_until(|| bob.is("load"));
    assert_eq!([bob.number("load"), pile.number("planks")], [2.0, 5.0]);
}
