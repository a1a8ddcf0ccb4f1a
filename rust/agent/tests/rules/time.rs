//! Sensors, and agents that are moved on by hand.

use std::cell::RefCell;
use std::rc::Rc;

use crate::claiming::sleeping;
use crate::fake::*;

#[test]
fn a_sensor_applies_its_effects_and_then_senses_at_each_interval() {
    begin();
    let (ann, seen) = (agent("Ann"), Rc::new(RefCell::new(Vec::new())));
    let notes = seen.clone();
    let sensor = ann.sensor("Hunger", 0.5, "hunger += 2 * delta");
    sensor.on_sense(move |actor, delta| notes.borrow_mut().push((actor.number("hunger"), delta)));
    run(1.6);
    assert_eq!(*seen.borrow(), [(1.0, 0.5), (2.0, 0.5), (3.0, 0.5)]);
    sensor.enabled(false);
    run(2.0);
    assert_eq!(seen.borrow().len(), 3);
}

#[test]
fn a_crowds_sensors_are_spread_over_frames_and_lose_no_time() {
    begin();
    let senses = root().child("Senses");
    senses.sensor("Age", 1.0, "age += delta; world.ticks += 1");
    let crowd: Vec<_> = (0..50).map(|_| agent("Someone").uses(senses)).collect();
    for _ in 0..150 {
        root().set("ticks", 0.0);
        frames(1);
        assert!(root().number("ticks") <= 4.0);
    }
    assert!(crowd.iter().all(|it| (2.0..=3.000001).contains(&it.number("age"))));
}

#[test]
fn a_sensor_with_no_interval_runs_every_frame() {
    begin();
    let ann = agent("Ann");
    ann.sensor("Age", 0.0, "age += delta; ticks += 1");
    frames(50);
    assert!(ann.number("ticks") >= 49.0 && (ann.number("age") - 1.0).abs() < 1e-9);
}

#[test]
fn a_sensor_counts_no_time_that_its_agent_spends_inactive_or_paused() {
    begin();
    let ann = agent("Ann");
    ann.sensor("Age", 0.1, "age += delta");
    run(1.0);
    ann.active(false);
    run(5.0);
    ann.active(true).pause(true);
    run(5.0);
    ann.pause(false);
    run(1.0);
    assert!((ann.number("age") - 2.0).abs() < 1e-6);
}

#[test]
fn a_sensor_whose_effect_has_no_answer_warns_once() {
    begin();
    agent("Ann").set("zero", 0.0).sensor("Odd", 0.1, "ratio = 1 / zero");
    run(2.0);
    assert_eq!(messages().len(), 1);
    assert!(messages()[0].starts_with("Odd: its effects were skipped"));
}

#[test]
fn nothing_happens_to_a_manual_agent_between_calls() {
    begin();
    tune(|it| (it.deterministic, it.worker_threads) = (false, 1));
    let ann = agent("Ann").configure(|it| it.manual = true);
    ann.sensor("Age", 1.0, "age += delta");
    ann.goal("Count", "counted >= 3");
    ann.action("Count", "counted += 1");
    for turn in 0..=3 {
        run(1.5);
        assert_eq!([ann.number("counted"), ann.number("age")], [f64::from(turn); 2]);
        ann.advance(1.0);
    }
    assert_eq!(ann.lines("achieved"), ["Count"]);
}

#[test]
fn a_long_turn_runs_a_sensor_once_for_each_interval_in_it() {
    begin();
    let ann = agent("Ann").configure(|it| it.manual = true);
    ann.sensor("Age", 1.0, "age += delta; ticks += 1");
    ann.advance(5.0);
    assert_eq!(ann.number("ticks"), 5.0);
    ann.advance(1e6);
    assert_eq!(ann.number("age"), 1e6 + 5.0);
}

#[test]
fn a_manual_agent_hears_of_what_changed_between_its_turns() {
    for idle_frames in [0, 10] {
        begin();
        let (near, _) = (object("Near", "beds", 300.0), object("Far", "beds", -400.0));
        let ann = agent("Ann").uses(sleeping()).configure(|it| it.manual = true);
        ann.advance(1.0);
        assert_eq!((ann.doing(), ann.position().x), ("Sleep(Near)".into(), 100.0));
        near.quit_groups();
        frames(idle_frames);
        ann.advance(1.0);
        assert_eq!((ann.doing(), ann.position().x), ("Sleep(Far)".into(), 0.0));
    }
}

#[test]
fn the_time_scale_changes_no_amount_of_work() {
    let work = |scale: f64, (duration, cooldown, walk): (f64, f64, f32)| {
        begin();
        object("Tree", "trees", walk);
        object("Pile", "piles", 0.0);
        let ann = agent("Ann").set("wood", 0.0);
        ann.goal("Stock", "wood > initial(wood)");
        ann.action("Chop", "log = true").walks_to("trees").lasts(duration).cooldown(cooldown);
        ann.action("Drop", "log = false; wood += 1").walks_to("piles").requires("log");
        for _ in 0..(60.0 / (FRAME * scale)) as usize {
            request(move |session| session.frame(FRAME * scale, scale));
        }
        ann.number("wood")
    };
    for job in
        [(0.0, 0.0, 0.0), (0.11, 0.0, 0.0), (0.5, 0.0, 0.0), (0.0, 0.7, 0.0), (0.3, 0.0, 150.0)]
    {
        let normal = work(1.0, job);
        for scale in [3.0, 20.0] {
            let fast = work(scale, job);
            assert!(
                (fast - normal).abs() <= 1.0 + normal * 0.03,
                "{job:?} at {scale}: {fast}, not {normal}"
            );
        }
    }
}
