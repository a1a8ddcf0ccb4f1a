//! A plan as it runs: checks, effects, verdicts and time.

use goap_agent::{Ending, Performed};
use goap_planner::embed::{Position, Value};

use crate::choosing::chore;
use crate::fake::*;

/// Ann sets off to chop a tree 1 s away, which takes 1 s, and then to stack the wood.
fn chopping() -> (Node, Node, Node) {
    begin();
    let (ann, tree) = (agent("Ann").set("axe", true), object("Tree", "trees", 116.0));
    tree.set("logs", 3.0);
    ann.goal("Stock", "stacked");
    let chop = ann.action("Chop", "wood += target.logs").walks_to("trees").lasts(1.0);
    chop.requires("axe; target.logs > 0");
    ann.action("Stack", "stacked = true").requires("wood > 0; not world.raining").lasts(1.0);
    root().set("raining", false);
    (ann, chop, tree)
}

#[test]
fn requires_are_checked_on_the_way_and_not_once_the_step_performs() {
    let (ann, ..) = chopping();
    run(0.5);
    ann.set("axe", false);
    frames(1);
    assert_eq!(ann.lines("aborted"), ["Chop(Tree): Chop needs axe"]);
    assert_eq!(ann.number("wood"), 0.0);

    let (ann, ..) = chopping();
    run(1.5);
    ann.set("axe", false);
    run(2.0);
    assert_eq!(ann.done(), ["Chop(Tree)", "Stack"]);
}

#[test]
fn a_change_to_a_targets_fact_is_noticed() {
    let (ann, _, tree) = chopping();
    run(0.5);
    tree.set("logs", 0.0);
    frames(1);
    assert_eq!(ann.lines("aborted"), ["Chop(Tree): Chop needs target.logs > 0"]);
}

#[test]
fn a_later_step_that_breaks_is_replanned_and_the_running_one_goes_on() {
    let (ann, ..) = chopping();
    ann.action("Shed", "stacked = true").requires("wood > 0").cost("5");
    run(0.5);
    root().set("raining", true);
    run(3.0);
    assert_eq!(ann.lines("plan"), ["Chop(Tree), Stack", "Chop(Tree), Shed"]);
    assert_eq!(ann.lines("start"), ["Chop(Tree)", "Shed"]);
}

#[test]
fn a_plan_is_checked_before_each_step_even_against_what_a_hook_has_just_written() {
    let (ann, chop, _) = chopping();
    chop.on_stop(|_, _| _ = root().set("raining", true));
    run(5.0);
    assert_eq!(ann.lines("start"), ["Chop(Tree)"]);
    assert_eq!(ann.pursues(), "");
}

#[test]
fn a_plan_is_checked_on_arrival() {
    let (ann, chop, _) = chopping();
    chop.function(move |_| Some((ann.position().x < 99.0).into())).requires("is_safe()");
    run(1.5);
    assert_eq!(ann.lines("aborted"), ["Chop(Tree): Chop needs is_safe()"]);
}

#[test]
fn effects_are_written_once_before_stop_and_only_on_success() {
    let (ann, chop, _) = chopping();
    chop.on_stop(|step, _| _ = step.actor.set("seen", step.actor.get("wood")));
    run(5.0);
    assert_eq!((ann.number("wood"), ann.number("seen")), (3.0, 3.0));

    let (ann, chop, _) = chopping();
    chop.fails("blunt");
    run(5.0);
    assert_eq!(ann.number("wood"), 0.0);
}

#[test]
fn a_plan_that_ends_short_of_its_goal_is_made_again() {
    begin();
    let ann = agent("Ann");
    ann.goal("Score", "hits >= 1");
    let throw =
        ann.action("Throw", "hits += 1").edit_action(|it| it.settings.apply_effects = false);
    throw.on_stop(|step, _| _ = step.actor.set("hits", step.actor.done().len() == 2));
    run(1.0);
    assert_eq!((ann.done().len(), ann.lines("plan").len()), (3, 3));
    assert_eq!([ann.lines("goal"), ann.lines("achieved")], [["Score"], ["Score"]]);
}

#[test]
fn a_goal_met_mid_walk_aborts_the_step_and_mid_perform_lets_it_finish() {
    for (when, ending) in [(0.5, "aborted Chop(Tree): its goal is met"), (1.5, "did Chop(Tree)")] {
        let (ann, ..) = chopping();
        run(when);
        ann.set("stacked", true);
        run(3.0);
        assert_eq!(ann.log()[3..], [ending, "achieved Stock", "idle"]);
    }
}

#[test]
fn a_frame_runs_one_step_at_most() {
    begin();
    let ann = agent("Ann");
    ann.goal("Count", "counted >= 5");
    ann.action("Count", "counted += 1");
    for count in 1..=5 {
        frames(1);
        assert_eq!(ann.number("counted"), f64::from(count));
    }
    assert_eq!(ann.lines("achieved"), ["Count"]);
}

#[test]
fn a_duration_starts_on_arrival_and_a_timeout_at_the_start() {
    let (ann, ..) = chopping();
    let took = run_until(|| ann.number("wood") > 0.0);
    assert!((1.99..2.05).contains(&took), "{took}");

    let (ann, chop, _) = chopping();
    chop.edit_action(|it| it.settings.timeout = 1.5);
    let took = run_until(|| !ann.lines("failed").is_empty());
    assert!((1.49..1.53).contains(&took), "{took}");
    assert_eq!(ann.lines("failed"), ["Chop(Tree): it timed out"]);
}

#[test]
fn a_step_with_no_duration_waits_to_be_told_or_for_its_assignments_to_hold() {
    for is_told in [true, false] {
        begin();
        let ann = agent("Ann");
        chore(ann, "Work", "1").1.lasts(-1.0);
        run(30.0);
        match is_told {
            true => ann.running().unwrap().conclude(Ending::Success),
            false => _ = ann.set("work_done", true),
        }
        assert_eq!(ann.done(), [""; 0]);
        frames(1);
        assert_eq!(ann.log()[3..], ["did Work", "achieved Work", "idle"]);
    }
}

#[test]
fn the_first_verdict_counts_and_wins_over_an_abort() {
    let (ann, chop, _) = chopping();
    chop.on_perform(|_| Performed::Awaiting);
    run(1.5);
    let step = ann.running().unwrap();
    step.conclude(Ending::Success);
    step.conclude(Ending::Failure("late".into()));
    ann.active(false);
    assert_eq!((ann.done(), ann.number("wood")), (vec!["Chop(Tree)".into()], 3.0));
}

#[test]
fn an_aborted_await_that_resumes_is_ignored() {
    let (ann, chop, _) = chopping();
    chop.on_perform(|_| Performed::Awaiting);
    run(1.5);
    let aborted = ann.running().unwrap();
    ann.active(false).active(true);
    run(0.5);
    aborted.conclude(Ending::Success);
    run(0.5);
    assert_eq!((aborted.elapsed(), ann.number("wood")), (None, 0.0));
    assert_eq!(ann.doing(), "Chop(Tree)");
}

#[test]
fn an_effect_with_no_answer_fails_the_step_and_writes_nothing() {
    begin();
    let ann = agent("Ann").set("guests", 2.0);
    ann.goal("Serve", "served");
    ann.action("Slice", "served = true; share = 1 / guests").lasts(1.0);
    run(0.5);
    ann.set("guests", 0.0);
    run(0.6);
    assert!(ann.lines("failed")[0].starts_with("Slice: an effect has no answer"));
    assert!(!ann.is("served"));
}

#[test]
fn a_paused_agents_time_stands_still() {
    let (ann, ..) = chopping();
    run(0.5);
    ann.pause(true);
    let (position, elapsed) = (ann.position(), ann.running().unwrap().elapsed());
    run(5.0);
    assert_eq!((ann.position(), ann.running().unwrap().elapsed()), (position, elapsed));
    ann.set("axe", false);
    run(1.0);
    assert_eq!(ann.doing(), "Chop(Tree)");
    ann.pause(false);
    frames(1);
    assert_eq!(ann.lines("aborted"), ["Chop(Tree): Chop needs axe"]);
}

#[test]
fn real_effects_use_the_distance_at_the_steps_start() {
    let (ann, chop, _) = chopping();
    chop.edit_action(|it| it.text.effects.push("walked += distance".into()));
    run(4.0);
    assert_eq!(ann.number("walked"), 116.0);
}

#[test]
fn a_moving_target_is_followed() {
    for wall in [None, Some(-500.0)] {
        let (ann, _, tree) = chopping();
        change_map(|map| map.wall = wall);
        run(0.5);
        tree.at(116.0, 300.0);
        run_until(|| ann.number("wood") > 0.0);
        assert!(ann.position().distance_to(tree.position()) <= 16.0);
        assert_eq!(ann.lines("start"), ["Chop(Tree)"]);
    }
}

#[test]
fn a_walker_that_gets_nowhere_fails() {
    let (ann, ..) = chopping();
    change_map(|map| map.is_jammed = true);
    run(2.1);
    assert_eq!(ann.lines("failed"), ["Chop(Tree): it got stuck"]);
}

#[test]
fn a_fact_gives_an_object_or_a_position_to_walk_to() {
    begin();
    let (ann, home) = (agent("Ann"), root().child("Home").at(0.0, 100.0));
    ann.set("home", home).set("noise", Value::Position(Position::new_2d(100.0, 0.0)));
    ann.goal("Patrol", "rested");
    ann.action("Look", "looked = true").walks_to_fact("noise");
    ann.action("Return", "rested = true").requires("looked").walks_to_fact("home");
    run(3.0);
    assert_eq!(ann.done(), ["Look(100, 0)", "Return(Home)"]);
    home.free();
    frames(1);
    assert_eq!(ann.get("home"), Value::Null);
}

#[test]
fn an_actions_cooldown_holds_up_a_plan_that_uses_it_twice() {
    begin();
    let ann = agent("Ann");
    ann.goal("Win", "hits >= 2");
    ann.action("Shoot", "hits += 1").cooldown(2.5);
    frames(1);
    let waited = run_until(|| ann.number("hits") == 2.0);
    assert!((2.49..2.55).contains(&waited), "{waited}");
}
