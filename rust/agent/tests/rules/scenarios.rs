//! Small scenes that game AI is known to get wrong.

use goap_agent::Ending;

use crate::choosing::chore;
use crate::claiming::sleeping;
use crate::fake::*;

#[test]
fn row_02_a_goal_that_needs_what_nothing_gives_names_it_and_the_next_runs() {
    begin();
    let ann = agent("Ann").set("key", false);
    ann.goal("Inside", "inside").utility("9");
    ann.action("Unlock", "inside = true").requires("key");
    ann.action("Beg", "coins += 1");
    let sweep = chore(ann, "Sweep", "1").0;
    frames(1);
    assert_eq!(ann.pursues(), sweep.name());
    assert!(ann.lines("no plan")[0].contains("nothing provides key"), "{:?}", ann.log());
}

#[test]
fn row_06_a_goal_that_already_holds_does_not_keep_a_lesser_one_waiting() {
    begin();
    let ann = agent("Ann").set("armed_done", true);
    chore(ann, "Armed", "9");
    chore(ann, "Patrol", "1");
    frames(1);
    assert_eq!(ann.log(), ["goal Patrol", "plan Patrol", "start Patrol"]);
}

#[test]
fn row_07_food_that_appears_later_is_eaten_unbidden() {
    begin();
    let ann = agent("Ann");
    ann.goal("Fed", "fed");
    ann.action("Eat", "fed = true").walks_to("food");
    run(3.3);
    object("Apple", "food", 50.0);
    frames(1);
    assert_eq!(ann.doing(), "Eat(Apple)");
    run(1.0);
    assert!(ann.is("fed"));
}

#[test]
fn row_08_a_low_battery_aborts_a_long_walk() {
    begin();
    let robot = agent("Robot").set("battery", 10.0);
    let _ = (object("Flag", "flags", 5000.0), object("Socket", "sockets", 0.0));
    robot.sensor("Drain", 0.5, "battery -= delta");
    robot.goal("Explore", "explored");
    robot.action("Visit", "explored = true").walks_to("flags");
    robot.goal("Charged", "battery > 8").valid_when("battery < 7").utility("5");
    robot.action("Recharge", "battery = 10").walks_to("sockets");
    run(4.0);
    assert_eq!(robot.lines("aborted"), ["Visit(Flag): another plan took over"]);
    assert_eq!(robot.doing(), "Recharge(Socket)");
}

#[test]
fn row_09_a_repeating_goal_delivers_every_crate() {
    begin();
    let ann = agent("Ann");
    let crates = [40.0, 80.0, 120.0].map(|x| object("Crate", "crates", x).set("moved", false));
    object("Depot", "depots", -50.0);
    ann.goal("Deliver", "delivered > initial(delivered)");
    ann.action("Lift", "holding = target")
        .walks_to("crates")
        .requires("not holding; not target.moved");
    ann.action("Drop", "holding.moved = true; holding = null; delivered += 1").walks_to("depots");
    run(20.0);
    assert_eq!((crates.map(|it| it.is("moved")), ann.number("delivered")), ([true; 3], 3.0));
    assert_eq!(ann.lines("achieved").len(), 3);
}

#[test]
fn row_10_a_step_that_finishes_during_a_search_never_runs_twice() {
    for head_start in 1..12 {
        begin();
        let ann = agent("Ann");
        ann.goal("Inside", "paces >= 6");
        ann.action("Unlock", "turns += 1").lasts(0.2);
        ann.action("Pace", "paces += 1").requires("turns >= 1").lambda(|_, _| true);
        frames(head_start);
        tune(|it| (it.deterministic, it.frame_budget) = (false, Default::default()));
        ann.replan();
        run_until(|| ann.number("paces") == 6.0);
        assert_eq!(ann.number("turns"), 1.0);
        assert_eq!(ann.lines("start Unlock").len(), 1);
    }
}

#[test]
fn row_11_a_target_freed_mid_walk_is_one_abort_and_another_is_chosen() {
    begin();
    let (near, _) = (object("Near", "beds", 200.0), object("Far", "beds", -300.0));
    let ann = agent("Ann").uses(sleeping());
    run(1.0);
    assert!(ann.is_moving());
    near.free();
    run(7.0);
    assert_eq!((ann.lines("aborted").len(), ann.lines("failed").len()), (1, 0));
    assert_eq!(ann.done(), ["Sleep(Far)"]);
}

#[test]
fn row_12_one_of_two_gets_the_bed_and_the_other_when_the_holder_is_freed() {
    for threads in [0, 2] {
        begin();
        tune(|it| (it.deterministic, it.worker_threads) = (threads == 0, threads));
        let (night, bed) = (sleeping(), object("Bed", "beds", 1e6));
        let mut pair =
            ["Ann", "Bob"].map(|name| agent(name).uses(night).configure(|it| it.retry_delay = 1e6));
        run_until(|| pair.iter().all(|it| !it.log().is_empty()));
        pair.sort_by_key(|it| it.held().is_empty());
        assert_eq!((bed.claimants(), pair[1].doing()), (1, "".into()));
        pair[0].free();
        run_until(|| pair[1].doing() == "Sleep(Bed)");
        assert_eq!(bed.claimants(), 1);
    }
}

#[test]
fn row_13_a_cooldown_is_over_after_its_game_time_however_that_passes() {
    for (delta, is_manual) in [(20.0 * FRAME, true), (FRAME / 2.0, false)] {
        begin();
        let ann = agent("Ann").configure(|it| it.manual = is_manual);
        ann.goal("Fight", "shots > initial(shots)");
        ann.action("Shoot", "shots += 1").cooldown(2.0);
        let mut shots = (0..).map(|_| {
            frames(if is_manual { 20 } else { 0 });
            if is_manual {
                ann.advance(delta)
            } else {
                request(move |it| it.frame(delta, 1.0))
            }
            ann.number("shots")
        });
        assert_eq!(shots.next(), Some(1.0));
        let turns = shots.take(1000).position(|shots| shots == 2.0).unwrap() + 1;
        assert_eq!(turns, (2.0 / delta).round() as usize);
    }
}

#[test]
fn row_14_each_way_of_ending_a_step_is_one_stop_with_its_outcome() {
    type End = fn(Node);
    let ends: [(End, &str); 4] = [
        (|ann| ann.running().unwrap().conclude(Ending::Success), "did Work"),
        (|ann| ann.running().unwrap().conclude(Ending::Failure("no".into())), "failed Work: no"),
        (|ann| _ = chore(ann, "Flee", "9"), "aborted Work: another plan took over"),
        (|ann| _ = ann.active(false), "aborted Work: the agent was deactivated"),
    ];
    for (end, line) in ends {
        begin();
        let ann = agent("Ann");
        chore(ann, "Work", "1")
            .1
            .on_stop(move |_, _| _ = ann.set("stops", ann.number("stops") + 1.0));
        run(1.0);
        end(ann);
        run(0.5);
        assert_eq!((ann.log()[3].as_str(), ann.number("stops")), (line, 1.0));
        assert_eq!(ann.is("work_done"), line == "did Work");
    }
}

#[test]
fn row_15_a_change_of_scene_mid_step_and_mid_search_is_a_clean_exit() {
    begin();
    let level = root().child("Level");
    let (ann, bob) = (level.agent("Ann"), level.agent("Bob").active(false));
    chore(ann, "Work", "1");
    chore(bob, "Work", "1");
    frames(1);
    tune(|it| (it.deterministic, it.worker_threads) = (false, 1));
    bob.active(true);
    frames(1);
    level.free();
    state(|it| it.stop_workers());
    run(1.0);
    assert_eq!(ann.log()[3..], ["aborted Work: the agent left the tree", "idle"]);
    assert_eq!((bob.log(), messages()), (vec![], vec![]));
    assert_eq!(state(|it| (it.stats().agents, it.stats().queued)), (0, 0));
}

#[test]
fn row_16_nothing_leaks_between_two_instances_of_one_scene() {
    begin();
    let [(ann, first), (bob, second)] = ["Ann", "Bob"].map(|name| {
        let world = root().world("Level");
        let (actor, bed) = (world.agent(name), world.object("Bed", "beds", 0.0));
        actor.goal("Rest", "naps > initial(naps)");
        actor
            .action("Nap", "naps += 1; world.naps += 1")
            .targets("beds")
            .claims()
            .lasts(1.0)
            .cooldown(9.0);
        (actor, bed)
    });
    bob.active(false);
    run(0.5);
    assert_eq!([first, second].map(Node::claimants), [1, 0]);
    run(1.0);
    assert_eq!([ann, bob, root()].map(|it| it.number("naps")), [1.0, 0.0, 0.0]);
    bob.active(true);
    frames(1);
    assert_eq!([first, second].map(Node::claimants), [0, 1]);
}

#[test]
fn row_16_a_pooled_agent_keeps_its_facts_and_knowledge_and_nothing_else() {
    let poolings: [fn(Node); 2] = [
        |ann| _ = ann.active(false).active(true),
        |ann| {
            ann.detach();
            run(1.0);
            ann.attach(root());
        },
    ];
    for pool in poolings {
        begin();
        let ann =
            agent("Ann").configure(|it| (it.knows_all_objects, it.retry_delay) = (false, 50.0));
        ann.know(object("Gun", "guns", 0.0), true);
        ann.goal("Fight", "shots > initial(shots)");
        ann.action("Jam", "shots += 1").cost("0").fails("");
        ann.action("Shoot", "shots += 1; gun = target").targets("guns").claims().cooldown(50.0);
        run(1.0);
        assert_eq!(ann.held(), ["Gun"]);
        pool(ann);
        assert_eq!((ann.held(), ann.noticed()), (vec![], vec!["Gun".into()]));
        run(1.0);
        assert_eq!((ann.lines("failed").len(), ann.number("shots")), (2, 2.0));
    }
}

#[test]
fn row_17_an_agent_waits_for_its_map_and_nothing_is_barred() {
    begin();
    change_map(|map| (map.wall, map.doors, map.is_pending) = (Some(50.0), vec![0.0], true));
    object("Bed", "beds", 100.0);
    let ann = agent("Ann").uses(sleeping());
    run(3.0);
    assert_eq!(ann.log(), [""; 0]);
    change_map(|map| map.is_pending = false);
    frames(1);
    assert_eq!(ann.doing(), "Sleep(Bed)");
}

#[test]
fn row_19_a_door_that_closes_mid_walk_is_one_setback_and_is_used_again() {
    for is_graph in [false, true] {
        begin();
        change_map(|map| (map.wall, map.doors, map.is_graph) = (Some(300.0), vec![0.0], is_graph));
        object("Bed", "beds", 400.0);
        let ann = agent("Ann").uses(sleeping());
        run(1.0);
        change_map(|map| map.doors.clear());
        run(5.0);
        assert_eq!(ann.lines("aborted"), ["Sleep(Bed): Sleep has no path to Bed"]);
        change_map(|map| map.doors.push(0.0));
        run(7.0);
        assert_eq!((ann.done().len(), ann.lines("start").len()), (1, 2));
    }
}

#[test]
fn row_19_a_walker_turns_to_another_door_without_stopping() {
    begin();
    change_map(|map| (map.wall, map.doors) = (Some(300.0), vec![0.0, 200.0]));
    object("Bed", "beds", 400.0);
    let ann = agent("Ann").uses(sleeping());
    run(1.0);
    change_map(|map| map.doors = vec![200.0]);
    run(8.0);
    assert_eq!([ann.lines("start"), ann.done()], [["Sleep(Bed)"], ["Sleep(Bed)"]]);
}

#[test]
fn row_21_with_no_workers_no_thread_is_started() {
    for threads in [0, 2] {
        begin();
        tune(|it| (it.deterministic, it.worker_threads) = (false, threads));
        let room = crate::mailroom::Mailroom::new(2, 2);
        run_until(|| room.is_sorted());
        assert_eq!(state(|it| it.footprint().threads), threads);
    }
}
