//! When a goal with no plan is searched for again, and what script may ask for meanwhile.

use std::cell::Cell;
use std::rc::Rc;

use crate::fake::*;

fn gunner(cooldown: f64) -> Node {
    begin();
    let ann = agent("Ann").set("shots", 0.0).set("laps", 0.0);
    ann.goal("Burst", "shots >= initial(shots) + 3").cooldown(60.0);
    ann.action("Shoot", "shots += 1").cooldown(cooldown);
    ann.goal("Pace", "laps > initial(laps)").utility("0.1");
    ann.action("Lap", "laps += 1").lasts(0.1);
    ann
}

#[test]
fn a_short_cooldown_is_waited_out_and_a_long_one_lets_other_goals_run() {
    for (cooldown, paces) in [(0.5, false), (3.0, true)] {
        let ann = gunner(cooldown);
        let took = run_until(|| ann.lines("achieved").contains(&"Burst".into()));
        assert_eq!((ann.number("shots"), ann.number("laps") > 0.0), (3.0, paces));
        assert!((took - 2.0 * cooldown).abs() < 0.1, "{took}");
        assert_eq!(ann.lines("no plan").is_empty(), !paces);
    }
}

#[test]
fn a_save_keeps_what_a_goal_that_waits_for_a_cooldown_began_with() {
    gunner(3.0);
    run(1.0);
    let saved = root().save();
    let ann = gunner(3.0);
    root().load(&saved);
    run(20.0);
    assert_eq!(ann.number("shots"), 3.0);
}

/// A shopper whose shop opens at nine, in a world whose clock ticks in every frame.
fn shopper() -> (Node, Node) {
    begin();
    root().set("hour", 0.0);
    let (ann, shop) = (agent("Ann"), object("Shop", "shops", 5.0).set("stock", 1.0));
    ann.goal("Eat", "fed");
    ann.action("Buy", "fed = true").targets("shops").requires("world.hour >= 9; target.stock > 0");
    ann.sensor("Clock", 0.0, "world.hour += delta / 1000");
    (ann, shop)
}

#[test]
fn retries_back_off_while_a_clock_ticks_and_come_at_once_when_it_strikes() {
    let (ann, _) = shopper();
    run(60.0);
    assert!((5..25).contains(&ann.lines("no plan").len()), "{}", ann.lines("no plan").len());
    root().set("hour", 9.0);
    assert!(run_until(|| ann.is("fed")) <= 2.0 * FRAME);
}

#[test]
fn a_target_that_comes_to_qualify_or_to_exist_is_taken_at_once() {
    for is_new in [false, true] {
        let (ann, shop) = shopper();
        root().set("hour", 9.0);
        shop.set("stock", 0.0);
        run(30.3);
        if is_new { object("Stall", "shops", 9.0) } else { shop }.set("stock", 1.0);
        assert!(run_until(|| ann.is("fed")) <= 2.0 * FRAME);
    }
}

#[test]
fn a_search_that_calls_script_never_backs_off() {
    begin();
    let ann = agent("Ann");
    ann.goal("Eat", "fed");
    ann.action("Buy", "fed = true").requires("is_open()").function(|_| Some(false.into()));
    run(19.9);
    assert_eq!(ann.lines("no plan").len(), 20);
}

#[test]
fn replan_from_any_signal_leaves_the_agent_working() {
    for signal in ["no plan", "plan", "goal", "start", "did"] {
        begin();
        let ann = agent("Ann").set("swept", 0.0);
        ann.goal("Leave", "out").utility("2");
        ann.goal("Sweep", "swept > initial(swept)");
        ann.action("Broom", "swept += 1");
        ann.listen(move |line| _ = line.starts_with(signal).then(|| ann.replan()));
        frames(20);
        assert!(ann.number("swept") >= 10.0 && ann.lines("no plan").len() <= 20, "{signal}");
    }
}

#[test]
fn scores_that_ask_for_each_other_are_each_worked_out_once() {
    begin();
    let (ann, calls) = (agent("Ann").active(false), Rc::new(Cell::new(0)));
    let mut goals = vec![ann.goal("Base", "done")];
    for _ in 0..20 {
        let (earlier, calls) = (goals.clone(), calls.clone());
        goals.push(ann.goal("Sum", "done").scored_by(move |ann| {
            calls.set(calls.get() + 1);
            Some(earlier.iter().rev().map(|&goal| ann.utility_of(goal)).sum())
        }));
    }
    assert_eq!((ann.utility_of(goals[20]), calls.get()), (f64::from(1 << 19), 20));
    let circular = ann.goal("Circular", "done");
    circular.scored_by(move |ann| Some(1.0 + ann.utility_of(circular) + ann.utility_of(circular)));
    assert_eq!(ann.utility_of(circular), 1.0);
}
