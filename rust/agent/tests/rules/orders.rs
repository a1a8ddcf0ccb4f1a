//! "You, do this now."

use goap_agent::Cause;
use goap_planner::embed::{Position, Value};

use crate::fake::*;

struct Wood {
    ann: Node,
    idle: Node,
    chop: Node,
    oak: Node,
}

/// Ann is busy with a goal that she wants very much. An ash is nearer than the oak.
fn wood() -> Wood {
    begin();
    let work = root().child("Work");
    let ann = agent("Ann").uses(work).configure(|it| it.min_commit_time = 9.0);
    let idle = ann.goal("Idle", "naps > initial(naps)").utility("99");
    ann.action("Nap", "naps += 1").lasts(30.0);
    work.action("TakeAxe", "axe = true").lasts(0.1);
    let chop = work
        .action("Chop", "target.felled = true")
        .requires("axe; not target.felled")
        .walks_to("trees");
    object("Ash", "trees", 20.0);
    let oak = object("Oak", "trees", 100.0);
    run(0.1);
    Wood { ann, idle, chop: chop.claims().lasts(0.5), oak }
}

#[test]
fn an_order_goes_before_any_goal_with_what_it_needs_and_then_the_goals_go_on() {
    let Wood { ann, idle, chop, oak } = wood();
    ann.order(chop, oak);
    frames(1);
    assert_eq!(ann.doing(), "TakeAxe");
    assert_eq!(ann.explain(idle), "Idle must wait, since the agent has an order.");
    assert_eq!(ann.cause(idle), Some(Cause::Waiting));
    run(2.0);
    assert_eq!(ann.done(), ["TakeAxe", "Chop(Oak)"]);
    assert_eq!((ann.lines("order"), ann.doing()), (vec!["done".into()], "Nap".into()));
    assert_eq!((ann.lines("goal"), ann.held()), (vec!["Idle".into(); 2], Vec::new()));
    assert!(ann.get("_order_done") == Value::Absent && ann.lines("achieved").is_empty());
    ann.order(chop, Value::Null);
    run(2.0);
    assert_eq!((ann.done()[2].as_str(), messages()), ("Chop(Ash)", Vec::new()));
}

#[test]
fn an_order_may_need_its_own_action_on_another_target_first() {
    let Wood { ann, chop, oak, .. } = wood();
    chop.requires("logs >= target.needs")
        .edit_action(|it| it.text.effects = vec!["logs += 1".into()]);
    ann.set("logs", 0.0).order(chop, oak.set("needs", 1.0));
    run(3.0);
    assert_eq!(ann.done(), ["Chop(Ash)", "Chop(Oak)"]);
}

#[test]
fn an_order_takes_the_place_of_another_once_and_the_loser_is_told() {
    let Wood { ann, chop, oak, .. } = wood();
    let bob = agent("Bob").uses(chop.parent().unwrap());
    bob.order(chop, oak);
    run(0.3);
    ann.order(chop, oak);
    run(2.0);
    assert_eq!((ann.lines("order"), bob.done()), (vec!["done".into()], vec!["TakeAxe".into()]));
    assert!(
        matches!(&bob.lines("order")[..], [why] if why.contains("claimed by Ann")),
        "{:?}",
        bob.log()
    );
}

#[test]
fn each_order_ends_once_with_its_reason() {
    let Wood { ann, chop, oak, .. } = wood();
    let (rock, foreign) =
        (object("Rock", "rocks", 5.0), root().child("Far").action("Fly", "up = true"));
    let endings: [(&dyn Fn(), &str); 7] = [
        (&|| ann.cancel_order(), "the order was cancelled"),
        (&|| _ = ann.active(false).active(true), "the agent was deactivated"),
        (&|| ann.order(chop, rock), "another order replaced it; Rock is no target of Chop"),
        (&|| ann.order(foreign, oak), "is not one of this agent's"),
        (&|| _ = chop.enabled(false), "or is out of use"),
        (&|| _ = oak.set("felled", true), "not target.felled"),
        (&|| oak.free(), "its target is gone"),
    ];
    for (incident, words) in endings {
        let before = ann.lines("order").len();
        ann.at(0.0, 0.0).order(chop.enabled(true), oak.set("felled", false));
        run(0.3);
        incident();
        run(0.1);
        let told = ann.lines("order")[before..].join("; ");
        assert!(told.contains(words) && !told.contains("_order"), "{words} in {told}");
        assert_eq!((ann.doing(), ann.held()), ("Nap".into(), Vec::new()), "{words}");
    }
    assert_eq!(ann.lines("order").len(), 9);
}

#[test]
fn an_order_waits_for_a_step_that_is_not_interruptible() {
    begin();
    let ann = agent("Ann");
    ann.goal("Drink", "drunk");
    ann.action("Gulp", "drunk = true").lasts(1.0).uninterruptible();
    let wave = ann.action("Wave", "");
    run(0.1);
    ann.order(wave, Value::Null);
    run(1.0);
    assert_eq!(ann.done(), ["Gulp", "Wave"]);
}

#[test]
fn an_order_may_name_a_position_or_a_smart_objects_action_and_is_saved() {
    let Wood { ann, oak, .. } = wood();
    let go = ann.action("Go", "").walks_to_fact("spot");
    ann.order(go, Value::Position(Position::new_2d(0.0, 200.0)));
    run(0.5);
    let saved = root().save();
    run(0.5);
    root().load(&saved);
    assert_eq!(root().save().data, saved.data);
    run_until(|| ann.lines("order").len() == 2);
    assert!(ann.lines("order") == ["a save was loaded", "done"] && ann.position().y > 180.0);
    ann.order(oak.action("Climb", "high = true").walks(), Value::Null);
    run_until(|| ann.is("high"));
    assert_eq!(ann.lines("order")[2], "done");
}
