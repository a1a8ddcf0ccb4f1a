//! How an agent's searches are fed, scheduled and used.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use goap_planner::embed::{Algorithm, Status};

use crate::choosing::chore;
use crate::claiming::sleeping;
use crate::fake::*;
use crate::mailroom::Mailroom;

/// Leaves each frame the least thinking that there is: one turn of one agent.
fn spend_nothing() {
    tune(|it| (it.deterministic, it.frame_budget) = (false, Duration::ZERO));
}

fn path_queries() -> u64 {
    state(|it| it.stats().path_queries)
}

#[test]
fn a_near_target_behind_a_wall_loses_to_a_farther_one_and_an_island_is_passed_over() {
    for (doors, chosen) in [(vec![0.0], "Near"), (vec![500.0], "Far"), (vec![], "Far")] {
        begin();
        change_map(|map| (map.wall, map.doors) = (Some(50.0), doors));
        let _ = (object("Near", "beds", 100.0), object("Far", "beds", -300.0));
        let ann = agent("Ann").uses(sleeping());
        frames(1);
        assert_eq!(ann.doing(), format!("Sleep({chosen})"));
    }
}

#[test]
fn each_step_is_costed_from_where_the_one_before_ends() {
    begin();
    let _ = (object("Behind", "axes", -60.0), object("OnTheWay", "axes", 150.0));
    object("Tree", "trees", 300.0);
    let ann = agent("Ann");
    let goal = ann.goal("Wood", "wood");
    ann.action("Take", "axe = true").walks_to("axes");
    ann.action("Chop", "wood = true").requires("axe").walks_to("trees");
    assert_eq!(ann.would(goal), "Take(OnTheWay), Chop(Tree)");
    assert_eq!(ann.plan_now(goal).cost, 5.0);
}

#[test]
fn plan_now_changes_nothing_and_serves_an_inactive_agent_and_a_foreign_goal() {
    begin();
    let (night, bed) = (sleeping(), object("Bed", "beds", 50.0));
    let ann = agent("Ann").uses(night).active(false);
    assert_eq!(ann.would(root().child("Elsewhere").goal("Nap", "rested")), "Sleep(Bed)");
    assert_eq!(ann.plan_now(bed).status, Status::NoPlan);
    run(1.0);
    assert_eq!((ann.log().len(), bed.claimants()), (0, 0));
}

#[test]
fn a_partial_plan_is_followed_and_is_no_achievement() {
    begin();
    let ann = agent("Ann");
    let goal = ann.goal("Feast", "bread; wine").edit_goal(|it| it.text.allow_partial = true);
    ann.action("Bake", "bread = true");
    assert_eq!(ann.plan_now(goal).status, Status::Partial);
    run(3.0);
    assert_eq!((ann.done(), ann.lines("achieved")), (vec!["Bake".into()], vec![]));
    assert_eq!(ann.pursues(), "");
}

#[test]
fn initial_is_fixed_through_replans_until_the_goal_is_achieved() {
    begin();
    let ann = agent("Ann").set("logs", 10.0);
    ann.goal("Stock", "logs >= initial(logs) + 3").cooldown(100.0);
    ann.action("Chop", "logs += 1").lasts(1.0);
    run(1.5);
    ann.replan();
    run(1.0);
    ann.set("logs", 9.0);
    run(10.0);
    assert_eq!((ann.number("logs"), ann.lines("achieved").len()), (13.0, 1));
}

#[test]
fn initial_is_let_go_when_the_goal_is_interrupted_or_left_without_a_plan() {
    for (fact, away, back) in [("fear", 9.0, 0.0), ("axe", 0.0, 1.0)] {
        begin();
        let ann = agent("Ann").set("fear", 0.0).set("axe", 1.0);
        ann.goal("Stock", "logs >= initial(logs) + 3").cooldown(100.0);
        ann.action("Chop", "logs += 1").requires("axe").lasts(1.0);
        chore(ann, "Flee", "fear");
        run(1.5);
        ann.set(fact, away);
        run(2.0);
        let logs = ann.set(fact, back).number("logs");
        run(10.0);
        assert_eq!(ann.number("logs"), logs + 3.0, "{fact}");
    }
}

#[test]
fn a_spent_budget_leaves_one_call_to_script_a_frame_while_steps_run_on() {
    begin();
    let walker = agent("Walker").uses(sleeping());
    object("Bed", "beds", 1e6);
    frames(1);
    spend_nothing();
    let (ann, calls) = (agent("Ann"), Rc::new(Cell::new(0)));
    ann.goal("Count", "counted >= 20");
    let seen = calls.clone();
    let count = ann.action("Count", "counted += 1").function(move |_| {
        seen.set(seen.get() + 1);
        Some(true.into())
    });
    count.requires("may(counted)");
    for _ in 0..10 {
        let x = walker.position().x;
        frames(1);
        assert!(calls.take() <= 1 && walker.position().x > x);
    }
    run_until(|| ann.number("counted") == 20.0);
}

#[test]
fn deterministic_frames_ignore_the_budget() {
    begin();
    tune(|it| (it.frame_budget, it.worker_threads) = (Duration::ZERO, 2));
    let room = Mailroom::new(4, 4);
    frames(1);
    assert!(room.goblins.iter().all(|it| it.doing().starts_with("PickUp")));
}

#[test]
fn a_deterministic_game_does_not_depend_on_the_frames_before_it() {
    let waits = [0, 4, 9].map(|earlier| {
        begin();
        frames(earlier);
        let ann = agent("Ann").uses(sleeping());
        let crib = object("Crib", "furniture", 50.0);
        frames(2);
        crib.join("beds");
        run_until(|| ann.doing() == "Sleep(Crib)")
    });
    assert_eq!(waits, [FRAME; 3]);
}

#[test]
fn a_search_that_needs_script_stays_on_the_main_thread() {
    begin();
    tune(|it| (it.deterministic, it.worker_threads) = (false, 2));
    let ann = agent("Ann");
    chore(ann, "Work", "1").1.lambda(|_, _| true);
    run_until(|| ann.doing() == "Work");
    assert_eq!(state(|it| (it.stats().searches, it.stats().searches_on_workers)), (1, 0));
}

#[test]
fn a_lambda_sees_the_simulated_state() {
    use goap_planner::embed::{Name, Owner};
    begin();
    let ann = agent("Ann");
    let goal = ann.goal("Rich", "rich");
    ann.action("Earn", "coins += 1");
    ann.action("Retire", "rich = true").lambda(|state, _| {
        state.fact(Owner::Object(state.snapshot.actor), Name::new("coins")) == Some(2.0.into())
    });
    assert_eq!(ann.would(goal), "Earn, Earn, Retire");
}

#[test]
fn higher_priorities_are_served_first() {
    begin();
    spend_nothing();
    for (name, priority) in [("Low", -1), ("High", 5), ("Middle", 0)] {
        chore(agent(name).configure(|it| it.priority = priority), "Work", "1");
    }
    run(1.0);
    let starts: Vec<_> = story().into_iter().filter(|line| line.contains("start")).collect();
    assert_eq!(starts, ["High start Work", "Middle start Work", "Low start Work"]);
}

#[test]
fn a_low_priority_is_not_starved_by_endless_work_above_it() {
    begin();
    spend_nothing();
    for _ in 0..5 {
        let busy = agent("Busy").configure(|it| it.priority = 9);
        busy.goal("More", "count > initial(count)");
        busy.action("Count", "count += 1");
    }
    let ann = agent("Ann");
    chore(ann, "Work", "1");
    assert!(run_until(|| ann.doing() == "Work") < 2.0);
}

#[test]
fn a_hopeless_search_holds_up_no_other() {
    for threads in [0, 1] {
        begin();
        tune(|it| (it.deterministic, it.worker_threads) = (false, threads));
        let dreamer =
            agent("Dreamer").configure(|it| (it.max_expansions, it.priority) = (u64::MAX, 9));
        dreamer.goal("Square", "a * a == 2 * b * b; a > 0");
        let _ = (dreamer.action("A", "a += 1"), dreamer.action("B", "b += 1"));
        frames(5);
        let ann = agent("Ann");
        chore(ann, "Work", "1");
        run_until(|| ann.doing() == "Work");
        assert_eq!(dreamer.log(), [""; 0]);
        dreamer.free();
        state(|it| it.stop_workers());
    }
}

#[test]
fn paths_are_asked_for_once_until_the_map_changes_and_never_on_a_grid() {
    for is_graph in [false, true] {
        begin();
        change_map(|map| (map.wall, map.doors, map.is_graph) = (Some(50.0), vec![80.0], is_graph));
        let _ = (object("Bed", "beds", 100.0), object("Tree", "trees", 200.0));
        let ann = agent("Ann").active(false);
        let goal = ann.goal("Rested", "rested");
        ann.action("Sleep", "rested = true").walks_to("beds");
        ann.action("Chop", "wood += 1").walks_to("trees");
        let ask = || {
            let before = path_queries();
            assert_eq!(ann.would(goal), "Sleep(Bed)");
            path_queries() - before
        };
        assert_eq!([ask(), ask()], [u64::from(!is_graph), 0]);
        change_map(|map| map.doors = vec![90.0]);
        assert_eq!(ask(), u64::from(!is_graph));
    }
}

#[test]
fn a_goal_that_needs_no_map_does_not_wait_for_one() {
    begin();
    change_map(|map| map.is_pending = true);
    let ann = agent("Ann");
    chore(ann, "Work", "1");
    frames(1);
    assert_eq!(ann.doing(), "Work");
}

#[test]
fn a_map_that_is_rebuilt_mid_walk_fails_nothing() {
    begin();
    change_map(|map| (map.wall, map.doors) = (Some(300.0), vec![50.0]));
    object("Bed", "beds", 400.0);
    let ann = agent("Ann").uses(sleeping());
    run(1.0);
    change_map(|map| map.is_pending = true);
    run(0.5);
    change_map(|map| map.is_pending = false);
    run(6.0);
    assert_eq!([ann.lines("start"), ann.done()], [["Sleep(Bed)"], ["Sleep(Bed)"]]);
}

#[test]
fn an_anytime_searchs_cheaper_plan_replaces_the_first_only_within_the_commit_time() {
    for (commit_time, last) in [(100.0, "Lace"), (0.0, "Ride")] {
        begin();
        spend_nothing();
        let ann = agent("Ann");
        ann.configure(|it| (it.algorithm, it.min_commit_time) = (Algorithm::Anytime, commit_time));
        ann.goal("Arrive", "miles >= 10");
        ann.action("Ride", "miles += 10").cost("12").lasts(50.0);
        ann.action("Walk", "miles += 1").requires("shod").lasts(50.0).lambda(|_, _| true);
        ann.action("Lace", "shod = true").lasts(50.0);
        run(20.0);
        assert_eq!((ann.lines("start")[0].as_str(), ann.doing()), ("Ride", last.into()));
    }
}

#[test]
fn an_idle_agent_asks_nothing_of_the_game() {
    begin();
    let ann = agent("Ann").set("work_done", true);
    chore(ann, "Work", "1");
    frames(2);
    let before = questions();
    root().set("unrelated", 1.0);
    run(5.0);
    assert_eq!(questions(), before);
}

/// An agent whose best goal takes a long search, and which can sweep meanwhile.
fn ponderer(conditions: &str, threads: usize) -> (Node, Node) {
    begin();
    tune(|it| (it.deterministic, it.worker_threads) = (false, threads));
    let ann = agent("Ann").configure(|it| (it.max_expansions, it.retry_delay) = (60_000, 1e6));
    let muse = ann.goal("Muse", conditions).utility("2");
    ann.action("Count", "x += 1");
    ann.goal("Tidy", "swept > initial(swept)");
    ann.action("Sweep", "swept += 1").lasts(0.1);
    (ann, muse)
}

/// Frames here outrun any worker.
fn wait_until(is_done: impl Fn() -> bool) {
    run_until(|| {
        std::thread::sleep(std::time::Duration::from_millis(2));
        is_done()
    });
}

#[test]
fn an_agent_does_lesser_work_while_a_slow_search_goes_on_and_hears_how_it_ends() {
    for threads in [0, 1] {
        let (ann, muse) = ponderer("x * x == 2", threads);
        wait_until(|| ann.is("swept"));
        assert!(ann.explain(muse).contains("waiting for its search"), "{}", ann.explain(muse));
        wait_until(|| state(|it| it.stats().searches) > ann.number("swept") as u64 + 1);
        assert_eq!(ann.cause(muse), Some(goap_agent::Cause::Limit));
    }
}

#[test]
fn a_plan_that_was_slow_to_find_takes_over_from_the_lesser_work() {
    for threads in [0, 1] {
        let (ann, _) = ponderer("count('stones', it.n == x * x) > 0", threads);
        (0..300).for_each(|_| _ = object("Stone", "stones", 0.0).set("n", 3000.0 * 3000.0));
        wait_until(|| ann.pursues() == "Muse");
        assert!(ann.lines("start").iter().any(|it| it.contains("Sweep")));
    }
}
