//! Local values, and the numbers of an action that expressions give.

use goap_agent::Cause;

use crate::fake::*;

#[test]
fn a_local_value_serves_conditions_effects_and_the_cost_in_each_state() {
    begin();
    let (ann, pile) = (agent("Ann").set("n", 99.0), object("Pile", "piles", 0.0).set("n", 7.0));
    let goal = ann.goal("Load", "load >= 7");
    let take = ann.action("Take", "pile.n -= n; load += n").targets("piles");
    take.locals("pile = target; n = min(pile.n, 5)").requires("n > 0").cost("n * 2");
    assert_eq!(ann.plan_now(goal).cost, 14.0);
    run(0.2);
    assert_eq!([ann.number("load"), pile.number("n"), ann.number("n")], [7.0, 0.0, 99.0]);
    assert_eq!((ann.done().len(), messages()), (2, Vec::new()));
}

fn cook(skill: f64) -> (Node, Node) {
    begin();
    let ann = agent("Ann").set("skill", skill).set("meals", 0.0);
    ann.goal("Cook", "meals > initial(meals)");
    let stir = ann.action("Stir", "meals += 1").lasts(9.0);
    (ann, stir.edit_action(|it| it.text.duration_from = "2 / skill".into()))
}

#[test]
fn a_duration_is_fixed_when_the_step_begins_to_perform_and_is_saved() {
    let (ann, _) = cook(2.0);
    run(0.5);
    ann.set("skill", 8.0);
    root().load(&root().save());
    let times = [1.0, 2.0].map(|meals| run_until(|| ann.number("meals") == meals));
    assert!((times[0] - 0.5).abs() < 0.03 && (times[1] - 0.25).abs() < 0.03, "{times:?}");
}

#[test]
fn a_duration_with_no_answer_fails_the_step_and_says_why() {
    let (ann, _) = cook(0.0);
    run(0.1);
    assert!(
        story().iter().any(|it| it.contains("its duration_from has no answer")),
        "{:?}",
        story()
    );
    assert_eq!(ann.number("meals"), 0.0);
}

#[test]
fn a_cooldown_reads_the_facts_before_the_effects() {
    let (ann, stir) = cook(20.0);
    stir.cooldown(9.0).edit_action(|it| it.text.cooldown_from = "meals".into());
    let times = [1.0, 2.0, 3.0].map(|meals| run_until(|| ann.number("meals") == meals));
    assert!(times[1] < 0.15 && (times[2] - 1.1).abs() < 0.05, "{times:?}");
}

#[test]
fn a_reach_counts_in_the_state_in_which_the_walk_will_run() {
    begin();
    let ann = agent("Ann").set("range", 10.0);
    object("Wolf", "wolves", 500.0);
    let goal = ann.goal("Hunt", "won");
    ann.action("TakeBow", "range = 400");
    let strike = ann.action("Strike", "won = true").walks_to("wolves");
    strike
        .cost("1 + (9 if distance > 0 else 0)")
        .edit_action(|it| it.text.reach_from = "range * 2".into());
    assert_eq!((ann.would(goal), ann.plan_now(goal).cost), ("TakeBow, Strike(Wolf)".into(), 2.0));
    ann.set("range", 100.0);
    strike.cost("1");
    run_until(|| ann.is("won"));
    assert!((ann.position().x - 300.0).abs() < 5.0, "{}", ann.position());
}

#[test]
fn a_speed_counts_in_the_cost_and_in_the_walk_and_follows_its_facts() {
    begin();
    let ann = agent("Ann").set("haste", 2.0);
    object("Gate", "gates", 1000.0);
    let goal = ann.goal("Leave", "gone");
    let dash = ann.action("Dash", "gone = true").walks_to("gates");
    dash.edit_action(|it| it.text.speed_from = "speed * haste".into());
    assert_eq!(ann.plan_now(goal).cost, 6.0);
    dash.cost("distance / speed");
    assert_eq!(ann.plan_now(goal).cost, 5.0);
    run(1.0);
    ann.set("haste", 0.5);
    run(1.0);
    assert!((ann.position().x - 250.0).abs() < 5.0, "{}", ann.position());
    ann.set("haste", -1.0);
    run(0.1);
    assert_eq!(ann.cause(goal), Some(Cause::NoAnswer));
}

#[test]
fn a_slow_walk_does_not_make_a_plan_take_other_errands_on_its_way() {
    begin();
    let ann = agent("Ann");
    _ = [("Bed", "beds", 900.0), ("Bush", "bushes", 880.0)].map(|it| object(it.0, it.1, it.2));
    let goal = ann.goal("Heal", "abed");
    ann.action("Pick", "berries += 1").walks_to("bushes");
    let limp = ann.action("Limp", "abed = true").walks_to("beds");
    limp.edit_action(|it| it.text.speed_from = "speed / 2".into());
    assert_eq!(ann.would(goal), "Limp(Bed)");
}

#[test]
fn a_requirement_on_the_least_of_several_numbers_names_the_one_that_lacks() {
    begin();
    let ann = agent("Ann").set("load", 0.0);
    object("Shelf", "shelves", 0.0).set("room", 3.0);
    let goal = ann.goal("Tidy", "stored > 0");
    let store = ann.action("Store", "load -= n; stored += n").targets("shelves");
    store.locals("n = min(load, target.room)").requires("n > 0");
    assert_eq!(ann.cause(goal), Some(Cause::MissingFact), "{}", ann.explain(goal));
    ann.action("Grab", "load += 1");
    assert_eq!(ann.would(goal), "Grab, Store(Shelf)");
}
