//! Steps that take several agents.

use goap_agent::{Cause, Ending};

use crate::fake::*;

/// The goal of raising one more frame, and the action, which takes two for a second.
fn site() -> (Node, Node) {
    begin();
    let work = root().child("Work");
    root().set("raised", 0.0);
    let raise =
        work.action("Raise", "target.up = true; world.raised += 1; skill += 1").walks_to("frames");
    (
        work.goal("Build", "skill > initial(skill)"),
        raise.requires("not target.up").lasts(1.0).crew(2),
    )
}

fn builder(name: &str, goal: Node, x: f32) -> Node {
    agent(name).at(x, 0.0).set("skill", 0.0).uses(goal.parent().unwrap())
}

fn raised() -> f64 {
    root().number("raised")
}

#[test]
fn it_waits_for_the_whole_crew_and_its_shared_effects_apply_once() {
    let (goal, _) = site();
    object("Frame", "frames", 0.0);
    let ann = builder("Ann", goal, 0.0);
    run(3.0);
    assert!(
        ann.explain(goal).ends_with("Raise (Frame). It waits for 1 more of its crew."),
        "{}",
        ann.explain(goal)
    );
    let [bob, cid] = [("Bob", 116.0), ("Cid", 116.0)].map(|it| builder(it.0, goal, it.1));
    run(0.5);
    assert_eq!(cid.cause(goal), Some(Cause::Claimed));
    assert!(
        cid.explain(goal).contains("has its whole crew in Ann and Bob"),
        "{}",
        cid.explain(goal)
    );
    assert!((run_until(|| raised() > 0.0) - 1.5).abs() < 0.1);
    run(2.0);
    assert_eq!(([ann, bob, cid].map(|it| it.number("skill")), raised()), ([1.0, 1.0, 0.0], 1.0));
    assert_eq!(
        ([ann, bob].map(|it| it.lines("achieved").len()), cid.position().x),
        ([1, 1], 116.0)
    );
}

#[test]
fn if_one_leaves_the_rest_wait_and_keep_their_work_and_their_place_also_through_a_save() {
    let (goal, raise) = site();
    let frame = object("Frame", "frames", 0.0);
    raise.claims();
    let [ann, bob] = ["Ann", "Bob"].map(|name| builder(name, goal, 0.0));
    let painter = agent("Painter");
    painter.goal("Art", "painted");
    painter.action("Paint", "painted = true").targets("frames").claims();
    run(0.6);
    root().load(&root().save());
    assert_eq!(frame.claimants(), 2);
    ann.free();
    run(3.0);
    assert_eq!((raised(), bob.held(), painter.is("painted")), (0.0, vec!["Frame".into()], false));
    let cid = builder("Cid", goal, 0.0);
    assert!((run_until(|| raised() > 0.0) - 0.4).abs() < 0.1);
    run(0.2);
    assert_eq!(([bob, cid].map(|it| it.number("skill")), painter.is("painted")), ([1.0; 2], true));
}

#[test]
fn a_job_that_is_short_of_hands_is_filled_before_a_nearer_one_is_begun() {
    for conditions in ["skill > initial(skill)", "count('frames', not it.up) == 0"] {
        for claims in [false, true] {
            let (goal, raise) = site();
            goal.edit_goal(|it| it.text.conditions = vec![conditions.into()]);
            raise.edit_action(|it| it.text.claims_target = claims);
            _ = [("West", 0.0), ("East", 200.0)].map(|it| object(it.0, "frames", it.1));
            let crew = [("Ann", 0.0), ("Bob", 200.0)].map(|it| builder(it.0, goal, it.1));
            run(7.0);
            assert_eq!(crew.map(Node::done), [["Raise(West)", "Raise(East)"]; 2], "{:#?}", story());
        }
    }
}

#[test]
fn two_who_wait_for_different_actions_help_each_other() {
    let (goal, _) = site();
    let work = goal.utility("1").parent().unwrap();
    work.goal("Haul", "world.hauled").utility("likes_hauling");
    work.action("Carry", "world.hauled = true").walks_to("logs").lasts(1.0).crew(2);
    _ = [("Frame", "frames", 0.0), ("Log", "logs", 100.0)].map(|it| object(it.0, it.1, it.2));
    _ = [("Ann", 0.5), ("Bob", 2.0)].map(|it| builder(it.0, goal, 0.0).set("likes_hauling", it.1));
    run(5.0);
    assert!(raised() == 1.0 && root().is("hauled"), "{:#?}", story());
}

#[test]
fn one_who_waits_in_vain_fills_a_younger_job_and_is_not_held_by_an_uninterruptible_step() {
    let (goal, raise) = site();
    raise.requires("not target.up; height >= target.height").uninterruptible();
    let (tall, low) =
        (object("Tall", "frames", 0.0).set("height", 2.0), object("Low", "frames", 100.0));
    let [ann, _] =
        [("Ann", 2.0), ("Bob", 1.0)].map(|it| builder(it.0, goal, 0.0).set("height", it.1));
    run(5.0);
    assert_eq!((low.is("up"), ann.doing()), (true, "Raise(Tall)".into()));
    tall.set("height", 3.0);
    frames(2);
    assert_eq!(ann.doing(), "");
}

#[test]
fn a_crew_reserves_once_and_each_member_fetches_what_it_needs_first() {
    let (goal, raise) = site();
    raise
        .requires("hammer; world.planks >= 8")
        .reserves()
        .edit_action(|it| it.text.effects.push("world.planks -= 8".into()));
    goal.parent().unwrap().action("TakeHammer", "hammer = true").lasts(0.5);
    object("Frame", "frames", 100.0);
    root().set("planks", 10.0);
    let crew = ["Ann", "Bob", "Cid"].map(|name| builder(name, goal, 0.0));
    run(0.2);
    assert_eq!(crew.map(Node::doing), ["TakeHammer", "TakeHammer", ""]);
    assert_eq!(root().reserved("planks"), 8.0);
    run(3.0);
    assert_eq!([raised(), root().number("planks"), root().reserved("planks")], [1.0, 2.0, 0.0]);
}

#[test]
fn a_step_that_script_ends_while_its_crew_is_short_has_no_effects() {
    let (goal, raise) = site();
    object("Frame", "frames", 0.0);
    raise.lasts(-1.0);
    let ann = builder("Ann", goal, 0.0);
    run(0.2);
    ann.running().unwrap().conclude(Ending::Success);
    run(0.2);
    assert_eq!(raised(), 0.0);
    let bob = builder("Bob", goal, 0.0);
    run(0.2);
    [ann, bob].iter().for_each(|it| it.running().unwrap().conclude(Ending::Success));
    run(0.2);
    assert_eq!((raised(), [ann, bob].map(|it| it.number("skill"))), (1.0, [1.0; 2]));
}

#[test]
fn a_free_agent_relieves_a_member_only_if_that_saves_a_long_walk() {
    for (far, is_relieved) in [(3000.0, true), (900.0, false)] {
        let (goal, raise) = site();
        raise.claims().reserves().requires("not target.up; strong; world.planks >= 8");
        raise.edit_action(|it| it.text.effects.push("world.planks -= 8".into()));
        root().set("planks", 8.0);
        let frame = object("Frame", "frames", 0.0);
        let [bob, ann] = [("Bob", far), ("Ann", 0.0)].map(|it| builder(it.0, goal, it.1));
        _ = [ann, bob].map(|it| it.set("strong", true));
        let weak = builder("Weak", goal, 0.0).set("strong", false);
        run(1.0);
        assert_eq!((bob.lines("start").len(), weak.doing()), (1, String::new()));
        let cid = builder("Cid", goal, 100.0).set("strong", true);
        run(0.3);
        assert_eq!([bob, cid].map(|it| it.doing().is_empty()), [is_relieved, !is_relieved]);
        assert_eq!((frame.claimants(), root().reserved("planks")), (2, 8.0));
        assert_eq!(run_until(|| raised() > 0.0) < 3.0, is_relieved);
        assert_eq!(root().number("planks"), 0.0);
    }
}

#[test]
fn one_who_has_other_work_does_not_wait_for_ever_and_comes_back() {
    let (goal, _) = site();
    object("Frame", "frames", 0.0);
    let ann = builder("Ann", goal, 0.0);
    run(100.0);
    assert_eq!(ann.lines("start").len(), 1, "it has nothing else to do");
    ann.goal("Tidy", "swept").utility("0.1");
    ann.action("Sweep", "swept = true");
    run(1.0);
    assert!(ann.is("swept"));
    assert!(ann.log().iter().any(|it| it.contains("nobody came to fill its crew")));
    builder("Cid", goal, 0.0);
    assert!(run_until(|| raised() > 0.0) < 4.0);
}
