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
