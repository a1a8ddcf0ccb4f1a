//! When a goal that outscores the current one replaces it.

use goap_agent::{Cause, Takeover};

use crate::fake::*;

/// An agent in the middle of a goal of two steps, and a rival whose utility is the fact `urge`.
fn busy(takeover: Takeover) -> (Node, Node, Node) {
    begin();
    let ann = agent("Ann").set("urge", 0.0);
    ann.goal("Work", "work >= 2").cooldown(9.0);
    let toil = ann.action("Toil", "work += 1").lasts(1.0);
    let rest = ann.goal("Rest", "rested").utility("urge").edit_goal(|it| it.takeover = takeover);
    ann.action("Nap", "rested = true").lasts(1.0);
    run(0.2);
    (ann, toil, rest)
}

#[test]
fn at_once_is_held_back_by_no_margin_commit_time_or_uninterruptible_step() {
    let (ann, toil, _) = busy(Takeover::AtOnce);
    toil.uninterruptible();
    ann.configure(|it| (it.switch_margin, it.min_commit_time) = (5.0, 5.0)).set("urge", 1.0);
    frames(2);
    assert_eq!(ann.doing(), "Toil", "a tie is no lead");
    ann.set("urge", 1.01);
    frames(1);
    assert_eq!((ann.doing(), ann.number("work")), ("Nap".into(), 0.0));
}

#[test]
fn at_once_passes_a_better_goal_that_must_wait() {
    let (ann, toil, _) = busy(Takeover::AtOnce);
    toil.uninterruptible();
    ann.goal("Sing", "sung").utility("9");
    ann.action("Hum", "sung = true");
    frames(2);
    ann.set("urge", 2.0);
    frames(1);
    assert_eq!(ann.doing(), "Nap");
}

#[test]
fn after_goal_waits_for_the_whole_plan_and_says_so() {
    let (ann, _, rest) = busy(Takeover::AfterGoal);
    ann.set("urge", 9.0);
    run(1.2);
    assert_eq!(
        ann.explain(rest),
        "Rest outscores Work, but its takeover_mode lets that goal end first."
    );
    assert_eq!(ann.cause(rest), Some(Cause::Waiting));
    run(2.0);
    assert_eq!(ann.done(), ["Toil", "Toil", "Nap"]);
}

#[test]
fn a_goal_that_waits_does_not_hide_a_lesser_one_that_would_take_over() {
    let (ann, ..) = busy(Takeover::AfterGoal);
    ann.set("urge", 9.0).goal("Sing", "sung").utility("3");
    ann.action("Hum", "sung = true").lasts(0.5);
    run(2.0);
    assert_eq!(ann.done(), ["Hum", "Nap"]);
}

#[test]
fn a_freed_place_is_not_kept_for_one_who_must_finish_another_goal_first() {
    begin();
    let (work, bed) = (root().child("Work"), object("Bed", "beds", 0.0));
    work.goal("Rest", "rested").utility("2").edit_goal(|it| it.takeover = Takeover::AfterGoal);
    work.action("Nap", "rested = true").targets("beds").claims().lasts(1.0);
    let first = agent("First").uses(work);
    let busy: Vec<_> = (0..20).map(|it| agent(&format!("Busy{it}")).uses(work)).collect();
    for one in &busy {
        one.goal("Work", "worked");
        one.action("Toil", "worked = true").lasts(5.0);
    }
    let last = agent("Last").uses(work);
    run_until(|| first.is("rested"));
    assert!(run_until(|| last.doing() == "Nap(Bed)") < 3.0 * FRAME);
    run(3.0);
    assert_eq!(bed.claimants(), 0);
    run_until(|| busy[0].is("worked"));
    assert!(run_until(|| bed.claimants() == 1) < 3.0 * FRAME, "they have not forgotten it");
}
