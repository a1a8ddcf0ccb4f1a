//! What a performing step may still do when the world has changed under it.

use goap_agent::{Ending, Performed};
use goap_planner::embed::{Position, Value};

use crate::fake::*;

/// A miner and the action that takes five ore, in a second, from a mine.
fn miner(name: &str) -> (Node, Node) {
    let miner = agent(name).set("ore", 0.0);
    miner.goal("Stock", "ore >= 5");
    let dig = miner.action("Dig", "target.ore -= 5; ore += 5").walks_to("mines").lasts(1.0);
    (miner, dig.requires("target.ore >= 5"))
}

fn mine(ore: f64) -> Node {
    begin();
    object("Mine", "mines", 50.0).set("ore", ore)
}

#[test]
fn miners_take_no_more_ore_than_there_is() {
    for (ore, is_scripted) in [(5.0, false), (10.0, false), (5.0, true), (10.0, true)] {
        let mine = mine(ore);
        let miners = ["Ann", "Bob", "Cy"].map(miner);
        for (_, dig) in miners.into_iter().filter(|_| is_scripted) {
            dig.on_perform(|step| match step.elapsed() {
                Some(1.0..) => Performed::Ended(Ending::Success),
                _ => Performed::Running,
            });
        }
        run(5.0);
        let taken: f64 = miners.iter().map(|it| it.0.number("ore")).sum();
        assert_eq!((mine.number("ore"), taken), (0.0, ore));
    }
}

#[test]
fn a_step_is_aborted_as_soon_as_the_game_takes_what_it_would_spend() {
    let (mine, (ann, _)) = (mine(5.0), miner("Ann"));
    run(0.7);
    mine.set("ore", 4.0);
    frames(1);
    assert_eq!(ann.lines("aborted"), ["Dig(Mine): Dig needs target.ore >= 5"]);
    assert_eq!((mine.number("ore"), ann.number("ore")), (4.0, 0.0));
}

#[test]
fn a_steps_own_hook_and_its_agents_sensor_may_break_a_requirement() {
    for is_hook in [true, false] {
        begin();
        let ann = agent("Ann").set("energy", 10.0);
        ann.goal("Work", "done");
        let toil = ann.action("Toil", "energy -= 1; done = true").requires("energy >= 10");
        if is_hook {
            toil.lasts(1.0).on_start(|step| _ = step.actor.set("energy", 5.0));
        } else {
            toil.lasts(1.0);
            ann.sensor("Tire", 0.1, "energy = 10 if not started else 5");
        }
        run(0.3);
        ann.set("started", true);
        run(2.0);
        assert_eq!(ann.done(), ["Toil"]);
    }
}

#[test]
fn a_step_misses_a_target_that_has_run_off_and_the_agent_walks_up_again() {
    let (mine, (ann, _)) = (mine(5.0), miner("Ann"));
    run(0.7);
    mine.at(300.0, 0.0);
    run_until(|| ann.number("ore") == 5.0);
    assert_eq!(ann.lines("aborted"), ["Dig(Mine): its target is out of reach"]);
    assert!(ann.position().distance_to(mine.position()) <= 16.0);
}

#[test]
fn a_wait_ends_when_the_number_passes_its_value_and_does_not_set_it_back() {
    for (from, near, past) in [(8.0, 8.9, 9.5), (10.0, 9.1, 8.5)] {
        begin();
        let ann = agent("Ann");
        root().set("hour", from);
        ann.goal("Open", "waited");
        ann.action("Wait", "world.hour = 9; waited += 1").lasts(-1.0);
        run(0.2);
        root().set("hour", near);
        run(0.2);
        assert_eq!(ann.doing(), "Wait");
        root().set("hour", past);
        run(0.2);
        assert_eq!((ann.done(), root().number("hour")), (vec!["Wait".into()], past));
    }
}

#[test]
fn a_target_fact_that_changes_while_the_step_performs_is_not_overwritten() {
    begin();
    let at = |x| Value::Position(Position::new_2d(x, 0.0));
    let ann = agent("Ann").set("lead", at(50.0));
    ann.goal("Investigate", "lead == null");
    ann.action("Search", "lead = null").walks_to_fact("lead").lasts(1.0);
    run(0.7);
    ann.set("lead", at(-100.0));
    run(5.0);
    assert_eq!(ann.done(), ["Search(50, 0)", "Search(-100, 0)"]);
    assert_eq!(ann.get("lead"), Value::Null);
}

#[test]
fn a_step_that_marks_its_target_busy_is_finished() {
    for marks_on_arrival in [false, true] {
        begin();
        let (oven, ann) = (object("Oven", "ovens", 50.0), agent("Ann").set("loaves", 0.0));
        ann.goal("Bread", "loaves >= 2");
        let bake = ann.action("Bake", "loaves += 1").walks_to("ovens").requires("not target.busy");
        bake.on_start(move |_| _ = oven.set("busy", !marks_on_arrival));
        bake.on_stop(move |_, _| _ = oven.set("busy", false)).on_perform(move |step| {
            oven.set("busy", true);
            if step.elapsed() > Some(1.0) {
                Performed::Ended(Ending::Success)
            } else {
                Performed::Running
            }
        });
        run(3.0);
        assert_eq!((ann.number("loaves"), ann.lines("aborted")), (2.0, vec![]));
    }
}

#[test]
fn a_held_object_that_is_freed_aborts_the_step_and_one_that_is_put_away_does_not() {
    for (awaits, is_freed) in [(false, true), (true, true), (false, false)] {
        begin();
        let apple = root().child("Apple");
        let ann = agent("Ann").set("holding", apple);
        ann.goal("Fed", "fed");
        let eat = ann.action("Eat", "fed = true").requires("holding != null").lasts(1.0);
        if awaits {
            eat.on_perform(|_| Performed::Awaiting);
        }
        run(0.5);
        if is_freed {
            apple.free()
        } else {
            apple.detach()
        }
        run(1.0);
        let aborted = Vec::from_iter(is_freed.then_some("Eat: the object in holding is gone"));
        assert_eq!(
            (ann.lines("aborted"), ann.is("fed")),
            (aborted.iter().map(|it| it.to_string()).collect(), !is_freed)
        );
    }
}

#[test]
fn of_the_steps_that_succeed_as_their_target_goes_only_the_first_counts() {
    begin();
    let apple = object("Apple", "food", 5.0);
    let eaters = ["Ann", "Bob"].map(agent);
    for eater in eaters {
        eater.goal("Fed", "fed");
        eater.action("Eat", "fed = true").walks_to("food").lasts(-1.0);
    }
    run(0.2);
    apple.free();
    eaters.iter().for_each(|it| it.running().unwrap().conclude(Ending::Success));
    run(0.2);
    assert_eq!(eaters.map(|it| it.is("fed")), [true, false]);
}

#[test]
fn what_follows_an_await_is_part_of_the_hook() {
    let (mine, (ann, dig), (bob, other)) = (mine(5.0), miner("Ann"), miner("Bob"));
    [dig, other].into_iter().for_each(|it| _ = it.on_perform(|_| Performed::Awaiting));
    run(1.0);
    let (first, second) = (ann.running().unwrap(), bob.running().unwrap());
    assert!(first.resume(|| {
        mine.set("ore", 4.0);
        None
    }));
    assert!(!second.resume(|| None));
    run(0.2);
    assert_eq!((ann.doing(), bob.lines("aborted").len()), ("Dig(Mine)".into(), 1));
}

#[test]
fn a_step_that_is_told_to_succeed_on_its_way_or_beside_a_sensor_takes_only_what_is_there() {
    for (when, left) in [(0.1, 0.0), (0.7, 0.0), (0.1, 5.0), (0.7, 5.0)] {
        let (mine, (ann, _)) = (mine(5.0), miner("Ann"));
        ann.sensor("Tire", 0.0, "tired += delta");
        run(when);
        ann.running().unwrap().conclude(Ending::Success);
        mine.set("ore", left);
        frames(2);
        assert_eq!((mine.number("ore"), ann.number("ore")), (0.0, left), "at {when} s");
    }
}

#[test]
fn what_another_takes_while_a_steps_hook_runs_is_not_that_steps_doing() {
    let (mine, (ann, dig), (bob, other)) = (mine(5.0), miner("Ann"), miner("Bob"));
    [dig, other].into_iter().for_each(|it| _ = it.on_perform(|_| Performed::Awaiting));
    run(1.0);
    let (first, second) = (ann.running().unwrap(), bob.running().unwrap());
    let success = || Some(Performed::Ended(Ending::Success));
    assert!(first.resume(|| {
        assert!(second.resume(success));
        success()
    }));
    run(0.2);
    assert_eq!([mine, ann, bob].map(|it| it.number("ore")), [0.0, 0.0, 5.0]);
}

#[test]
fn a_reset_does_not_call_a_step_aborted_that_has_had_its_effects() {
    let (mine, (ann, dig)) = (mine(5.0), miner("Ann"));
    dig.on_perform(|_| Performed::Awaiting);
    run(1.0);
    ann.running().unwrap().resume(|| Some(Performed::Ended(Ending::Success)));
    state(|state| state.reset(ann.agent_id()));
    frames(1);
    assert_eq!((mine.number("ore"), ann.done()), (0.0, vec!["Dig(Mine)".to_owned()]));
}

#[test]
fn a_save_keeps_whose_doing_a_false_requirement_is() {
    for is_its_own in [true, false] {
        let build = || {
            let (mine, (ann, dig)) = (mine(5.0), miner("Ann"));
            dig.on_perform(move |step| {
                if is_its_own && step.elapsed() < Some(0.6) {
                    mine.set("ore", 4.0);
                }
                match step.elapsed() {
                    Some(1.0..) => Performed::Ended(Ending::Success),
                    _ => Performed::Running,
                }
            });
            (mine, ann)
        };
        let (mine, _) = build();
        run(0.7);
        mine.set("ore", 4.0);
        let saved = root().save();
        let (_, ann) = build();
        root().load(&saved);
        run(2.0);
        assert_eq!(ann.number("ore"), if is_its_own { 5.0 } else { 0.0 });
    }
}

#[test]
fn a_step_walks_to_the_target_that_its_start_writes() {
    begin();
    let posts = [100.0, -200.0].map(|x| object(&format!("Post{x}"), "posts", x));
    let ann = agent("Ann").set("post", posts[0]);
    ann.goal("Guard", "done");
    let go = ann.action("Go", "done = true").walks_to_fact("post").claims();
    go.on_start(move |step| _ = step.actor.set("post", posts[1]));
    run(0.5);
    assert_eq!(ann.held(), ["Post-200"]);
    run(2.0);
    assert!(ann.is("done") && ann.position().x < -180.0 && ann.lines("aborted").is_empty());
}

#[test]
fn an_effect_on_the_target_fact_is_kept_if_the_steps_own_hook_changed_it() {
    begin();
    let ann = agent("Ann").set("lead", Value::Position(Position::new_2d(5.0, 0.0)));
    ann.goal("Look", "lead == null");
    ann.action("Search", "lead = null").walks_to_fact("lead").on_perform(|step| {
        step.actor.set("lead", Value::Position(Position::new_2d(500.0, 0.0)));
        Performed::Ended(Ending::Success)
    });
    frames(2);
    assert_eq!(ann.get("lead"), Value::Null);
}
