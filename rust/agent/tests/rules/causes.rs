//! The kinds of reason that a game can test for.

use goap_agent::Cause;
use goap_planner::embed::Algorithm;

use crate::fake::*;

/// Changes Ann or her action.
type Spoil = fn(Node, Node);

/// Ann, her goal, and the action that meets it.
fn sleeper() -> (Node, Node, Node) {
    begin();
    let ann = agent("Ann").set("rested", false).set("sheep", 0.0);
    (ann, ann.goal("Rest", "rested"), ann.action("Sleep", "rested = true").lasts(5.0))
}

#[test]
fn a_goal_and_its_plan_name_the_same_cause() {
    let cases: [(Cause, Spoil); 5] = [
        (Cause::MissingFact, |_, sleep| _ = sleep.requires("is_dark")),
        (Cause::NoTarget, |_, sleep| _ = sleep.walks_to("bed")),
        (Cause::Claimed, |_, sleep| {
            object("Bed", "bed", 50.0);
            let bob = agent("Bob").set("rested", false);
            bob.goal("Rest", "rested");
            bob.action("Sleep", "rested = true").walks_to("bed").claims().lasts(5.0);
            sleep.enabled(false);
            frames(3);
            sleep.walks_to("bed").claims().enabled(true);
        }),
        (Cause::Refused, |_, sleep| _ = sleep.lambda(|_, _| false)),
        (Cause::Limit, |ann, sleep| {
            sleep.requires("sheep >= 100");
            ann.configure(|it| (it.algorithm, it.max_expansions) = (Algorithm::AStar, 5));
            ann.action("Count", "sheep += 1");
        }),
    ];
    for (cause, spoil) in cases {
        let (ann, rest, sleep) = sleeper();
        spoil(ann, sleep);
        frames(3);
        assert_eq!(
            [ann.cause(rest), ann.plan_now(rest).cause],
            [Some(cause); 2],
            "{}",
            ann.explain(rest)
        );
    }
}

#[test]
fn a_goal_that_has_a_plan_says_how_else_it_stands() {
    let (ann, rest, _) = sleeper();
    let count = ann.goal("Tally", "sheep >= 1").utility("0.5");
    ann.action("Count", "sheep += 1");
    frames(3);
    assert_eq!([ann.cause(rest), ann.plan_now(count).cause], [None; 2]);
    assert_eq!(ann.cause(count), Some(Cause::Outscored));
    assert_eq!(ann.cause(count.utility("0")), Some(Cause::Unwanted));
    assert_eq!(ann.cause(count.valid_when("rested")), Some(Cause::Invalid));
    assert_eq!(ann.cause(count.enabled(false)), Some(Cause::Disabled));
    assert_eq!(ann.active(false).cause(rest), Some(Cause::Inactive));
}

#[test]
fn two_goals_that_undo_each_other_are_named_and_logged_once() {
    begin();
    let ann = agent("Ann").set("has_axe", false).set("logs", 0.0);
    let chop = ann.goal("Wood", "logs >= 1");
    ann.goal("Tidy", "not has_axe").utility("2");
    ann.action("Take", "has_axe = true").lasts(0.1);
    ann.action("PutAway", "has_axe = false").lasts(0.1);
    ann.action("Chop", "logs += 1").requires("has_axe").lasts(0.1);
    run(5.0);
    assert_eq!((ann.number("logs"), ann.cause(chop)), (0.0, Some(Cause::Undone)));
    assert!(ann.explain(chop).contains("Tidy undoes its steps"), "{}", ann.explain(chop));
    assert!(
        matches!(&messages()[..], [it] if it.contains("Wood") && it.contains("Tidy")),
        "{:?}",
        messages()
    );
}

#[test]
fn work_and_rest_in_turn_undo_nothing() {
    begin();
    let ann = agent("Ann").set("tired", false).set("logs", 0.0);
    let work = ann.goal("Wood", "logs >= 50");
    ann.goal("Rest", "not tired").utility("2");
    ann.action("Chop", "logs += 1; tired = true").lasts(0.1);
    ann.action("Nap", "tired = false").lasts(0.1);
    run(5.0);
    assert!(ann.number("logs") > 10.0 && ann.cause(work) != Some(Cause::Undone));
    assert_eq!(messages(), [""; 0]);
}

#[test]
fn the_manual_lists_every_cause() {
    let manual = include_str!("../../../../docs/debugging.md");
    for cause in Cause::ALL {
        assert!(manual.contains(&format!("| `{}` |", cause.name())), "{cause:?}");
    }
}
