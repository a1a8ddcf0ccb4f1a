//! Which goal an agent pursues, and when it changes its mind.

use std::cell::Cell;
use std::rc::Rc;

use crate::fake::*;

/// A goal with its one action, which lasts 10 s. Both are called `name`.
pub fn chore(actor: Node, name: &str, utility: &str) -> (Node, Node) {
    let fact = format!("{}_done", name.to_lowercase());
    let action = actor.action(name, &format!("{fact} = true")).lasts(10.0);
    (actor.goal(name, &fact).utility(utility), action)
}

/// Ann is at work, with utility 1. Rest has the utility of her fact `tired`.
fn at_work() -> (Node, Node) {
    begin();
    let ann = agent("Ann").set("tired", 0.0);
    let (_, work) = chore(ann, "Work", "1");
    chore(ann, "Rest", "tired");
    frames(1);
    (ann, work)
}

fn searches() -> u64 {
    state(|it| it.stats().searches)
}

#[test]
fn the_valid_unmet_goal_of_highest_positive_utility_is_pursued() {
    begin();
    let ann = agent("Ann").set("allowed", false).set("met_done", true);
    chore(ann, "Low", "1");
    chore(ann, "Invalid", "9").0.valid_when("allowed");
    chore(ann, "Met", "9");
    chore(ann, "Disabled", "9").0.enabled(false);
    chore(ann, "High", "2");
    chore(ann, "Worthless", "0");
    chore(ann, "Harmful", "-1");
    run(25.0);
    assert_eq!(ann.lines("achieved"), ["High", "Low"]);
    assert_eq!(ann.pursues(), "");
}

#[test]
fn goals_with_no_plan_are_fallen_through_in_order() {
    for deterministic in [true, false] {
        begin();
        tune(|it| (it.deterministic, it.worker_threads) = (deterministic, 1));
        let ann = agent("Ann").configure(|it| it.retry_delay = 0.0);
        chore(ann, "Walk", "1");
        ann.goal("Swim", "afloat").utility("2");
        ann.goal("Fly", "aloft").utility("3");
        run_until(|| ann.doing() == "Walk");
        let log = ann.log();
        assert!(log[0].starts_with("no plan Fly") && log[1].starts_with("no plan Swim"), "{log:?}");
        assert_eq!(log[2], "goal Walk");
    }
}

#[test]
fn a_tie_goes_by_tree_order_and_then_keeps_the_current_goal() {
    begin();
    let ann = agent("Ann").set("first", 1.0).configure(|it| it.switch_margin = 0.0);
    chore(ann, "First", "first");
    chore(ann, "Second", "1.0000005");
    frames(1);
    assert_eq!(ann.pursues(), "First");
    ann.set("first", 0.5);
    frames(1);
    assert_eq!(ann.pursues(), "Second");
    ann.set("first", 1.000001);
    run(1.0);
    assert_eq!(ann.pursues(), "Second");
}

#[test]
fn a_rival_takes_over_only_beyond_the_margin() {
    let (ann, _) = at_work();
    ann.set("tired", 1.05);
    run(1.0);
    assert_eq!(ann.pursues(), "Work");
    ann.set("tired", 1.06);
    frames(1);
    let log = ann.log();
    let expected = ["aborted Work: another plan took over", "goal Rest", "plan Rest", "start Rest"];
    assert_eq!(log[3..], expected);
}

#[test]
fn a_rival_with_no_plan_disturbs_nothing() {
    let (ann, _) = at_work();
    ann.goal("Fly", "aloft").utility("9");
    run(10.1);
    assert_eq!((ann.lines("start"), ann.done()), (vec!["Work".into()], vec!["Work".into()]));
}

#[test]
fn a_rival_waits_for_an_uninterruptible_step_and_goes_before_the_next() {
    begin();
    let ann = agent("Ann").set("tired", 0.0);
    ann.goal("Work", "jobs >= 2");
    ann.action("Job", "jobs += 1").lasts(1.0).uninterruptible();
    chore(ann, "Rest", "tired");
    run(0.5);
    ann.set("tired", 5.0);
    run(1.0);
    assert_eq!(ann.lines("start"), ["Job", "Rest"]);
    assert_eq!(ann.done(), ["Job"]);
}

#[test]
fn a_rival_waits_for_the_commit_time() {
    let (ann, _) = at_work();
    ann.configure(|it| it.min_commit_time = 2.0).set("tired", 5.0);
    let waited = run_until(|| ann.pursues() == "Rest");
    assert!((1.97..2.03).contains(&waited), "{waited}");
}

#[test]
fn between_steps_the_agent_waits_for_a_winning_rivals_search() {
    begin();
    tune(|it| (it.deterministic, it.frame_budget) = (false, Default::default()));
    let ann = agent("Ann");
    ann.goal("Work", "jobs >= 3");
    ann.action("Job", "jobs += 1").lasts(0.1);
    ann.goal("Count", "counted >= 10").utility("5 * jobs");
    ann.action("Count", "counted += 1").lambda(|_, _| true);
    run_until(|| ann.number("jobs") == 1.0);
    let waited = run_until(|| ann.pursues() == "Count");
    assert!(waited > 3.0 * FRAME, "the search was not slow");
    assert_eq!(ann.lines("start")[..2], ["Job", "Count"]);
}

#[test]
fn an_interrupted_goal_is_taken_up_again_from_the_facts_as_they_then_are() {
    begin();
    let ann = agent("Ann").set("tired", 0.0);
    ann.goal("Work", "jobs >= 4");
    ann.action("Job", "jobs += 1").lasts(1.0);
    chore(ann, "Rest", "tired");
    run(1.5);
    ann.set("tired", 5.0);
    run(1.0);
    ann.set("jobs", 2.0);
    run(15.0);
    assert_eq!(ann.lines("plan"), ["Job, Job, Job, Job", "Rest", "Job, Job"]);
    assert_eq!(ann.lines("achieved"), ["Rest", "Work"]);
}

#[test]
fn a_goal_that_loses_its_validity_or_its_utility_is_dropped() {
    for (fact, why) in [("allowed", "is no longer valid"), ("worth", "has lost its utility")] {
        begin();
        let ann = agent("Ann").set("allowed", 1.0).set("worth", 1.0);
        chore(ann, "Work", "worth").0.valid_when("allowed");
        run(1.0);
        ann.set(fact, 0.0);
        frames(1);
        assert_eq!(ann.log()[3..], [format!("aborted Work: its goal {why}"), "idle".into()]);
    }
}

#[test]
fn a_burst_of_changes_costs_one_search_and_a_working_plan_none() {
    let (ann, _) = at_work();
    for step in 0..50 {
        ann.set("tired", f64::from(step) / 100.0).set("unrelated", f64::from(step));
        frames(1);
    }
    assert_eq!((searches(), ann.lines("plan").len()), (1, 1));
    (2..50).for_each(|tired| _ = ann.set("tired", f64::from(tired)));
    run(1.0);
    assert_eq!((searches(), ann.pursues()), (2, "Rest".into()));
}

#[test]
fn changes_never_restart_a_search() {
    begin();
    tune(|it| (it.deterministic, it.frame_budget) = (false, Default::default()));
    let ann = agent("Ann");
    ann.goal("Count", "counted >= 10").utility("1 + mood");
    ann.action("Count", "counted += 1").requires("mood >= 0").lambda(|_, _| true);
    let waited = run_until(|| ann.set("mood", ann.number("mood") + 1.0).pursues() == "Count");
    assert!(waited > 3.0 * FRAME, "the search was not slow");
    assert_eq!(searches(), 1);
}

#[test]
fn scores_that_call_script_are_polled() {
    for is_function in [true, false] {
        let (ann, _) = at_work();
        let fear = Rc::new(Cell::new(0.0));
        let ((flee, _), seen) = (chore(ann, "Flee", "1"), fear.clone());
        match is_function {
            true => flee.function(move |_| Some(seen.get().into())).utility("fear()"),
            false => flee.scored_by(move |_| Some(seen.get())),
        };
        run(1.0);
        fear.set(2.0);
        assert!(run_until(|| ann.pursues() == "Flee") <= 0.15);
    }
}

#[test]
fn a_curve_reshapes_the_utility() {
    let (ann, _) = at_work();
    chore(ann, "Eat", "0.5").0.curve(|utility| utility * 4.0);
    frames(1);
    assert_eq!(ann.pursues(), "Eat");
}

#[test]
fn a_goal_with_no_plan_is_retried_after_the_delay_or_once_sooner_or_when_its_lack_ends() {
    begin();
    let ann = agent("Ann").set("coins", 0.0).configure(|it| it.retry_delay = 2.0);
    chore(ann, "Shop", "1").1.requires("coins >= 100");
    run(7.0);
    assert_eq!(searches(), 3);
    ann.set("unrelated", 1.0);
    frames(2);
    assert_eq!(searches(), 3);
    for coins in 1..20 {
        ann.set("coins", f64::from(coins));
        frames(1);
    }
    assert_eq!(searches(), 4);
    ann.set("coins", 100.0);
    let waited = run_until(|| ann.pursues() == "Shop");
    assert!(waited <= FRAME, "{waited}");
}

#[test]
fn a_step_that_keeps_failing_is_barred_for_twice_as_long_up_to_a_cap() {
    begin();
    let ann = agent("Ann");
    chore(ann, "Try", "1").1.fails("jammed");
    frames(1);
    let waits: Vec<_> =
        (2..10).map(|tries| run_until(|| ann.lines("failed").len() == tries).round()).collect();
    assert_eq!(waits, [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 32.0, 32.0]);
}

#[test]
fn a_bar_is_for_one_action_on_one_target_and_one_agent() {
    begin();
    let (near, _) = (object("Near", "doors", 50.0), object("Far", "doors", 200.0));
    let work = root().child("Work");
    work.goal("Leave", "outside");
    let open = work.action("Open", "outside = true").walks_to("doors");
    let ann = agent("Ann").uses(work);
    open.on_start(move |step| {
        if (step.actor, step.target) == (ann, Some(near)) {
            step.conclude(goap_agent::Ending::Failure("locked".into()));
        }
    });
    run(0.1);
    let bob = agent("Bob").uses(work);
    run(3.0);
    assert_eq!(ann.lines("failed"), ["Open(Near): locked"]);
    assert_eq!([ann.done(), bob.done()], [["Open(Far)"], ["Open(Near)"]]);
    assert_eq!(ann.lines("no plan"), [""; 0]);
}

#[test]
fn a_goals_cooldown_starts_when_it_is_achieved() {
    begin();
    let ann = agent("Ann");
    ann.goal("Greet", "waves > initial(waves)").cooldown(3.0);
    ann.action("Wave", "waves += 1").lasts(1.0);
    run_until(|| ann.number("waves") == 1.0);
    let waited = run_until(|| ann.doing() == "Wave");
    assert!((2.97..3.05).contains(&waited), "{waited}");
}

#[test]
fn replan_finds_a_better_plan_and_keeps_a_step_that_it_starts_with() {
    begin();
    let ann = agent("Ann").set("toll", 9.0);
    ann.goal("Arrive", "there");
    ann.action("Pack", "packed = true").lasts(1.0);
    ann.action("Hike", "there = true").requires("packed").cost("5");
    ann.action("Ride", "there = true").requires("packed").cost("toll");
    run(0.5);
    ann.set("toll", 1.0).replan();
    run(0.6);
    assert_eq!(ann.lines("plan"), ["Pack, Hike", "Pack, Ride"]);
    assert_eq!(ann.lines("start"), ["Pack", "Ride"]);
    assert_eq!(ann.lines("goal"), ["Arrive"]);
}
