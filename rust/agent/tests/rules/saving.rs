//! What a save holds, and that a game goes on from it with nothing lost or doubled.

use std::cell::RefCell;
use std::rc::Rc;

use goap_agent::{Ending, Performed};
use goap_planner::embed::{Name, Position, Value};

use crate::choosing::chore;
use crate::claiming::sleeping;
use crate::fake::*;
use crate::mailroom::Mailroom;

/// Builds a game, plays it, and loads its save into another that is built the same way.
fn reborn<T>(build: impl Fn() -> T, play: impl FnOnce(&T)) -> T {
    begin();
    play(&build());
    let saved = root().save();
    begin();
    let game = build();
    root().load(&saved);
    game
}

/// Ann walks for 1 s to an apple, and eats it for 2 s.
fn eating() -> (Node, Node, Node) {
    let (ann, apple) = (agent("Ann"), object("Apple", "food", 116.0).set("worth", 3.0));
    ann.set("lunch", apple).goal("Fed", "energy > initial(energy)").cooldown(100.0);
    let eat = ann.action("Eat", "energy += target.worth + lunch.worth; walked += distance");
    (ann, eat.walks_to("food").claims().lasts(2.0), apple)
}

#[test]
fn every_kind_of_fact_comes_back_exactly() {
    let numbers = [3.0, -0.1 - 0.2, 1e-300, 9_007_199_254_740_991.0, f64::MAX].map(Value::from);
    let places = [Position::new_2d(0.1, -2.0), Position::new_3d(1e-9, 0.0, 3e9)];
    let others = [Value::Null, true.into(), "".into(), "{\"node\": \"é\"}".into()];
    let values = numbers.into_iter().chain(places.map(Value::Position)).chain(others);
    let facts: Vec<_> = values.enumerate().map(|(at, value)| (format!("f{at}"), value)).collect();
    let build = || {
        let cave = root().world("Cave");
        [agent("Ann"), cave.object("Rock", "rocks", 0.0), root().child("Plain"), cave, root()]
    };
    let holders = reborn(build, |holders| {
        for holder in holders {
            facts.iter().for_each(|(name, value)| _ = holder.set(name, value.clone()));
            let id = holder.set("friend", holders[2]).set("whole", 2.0).holder();
            state(|state| state.world_mut().set_real(id, Name::new("whole"), true));
        }
    });
    for holder in holders {
        assert!(facts.iter().all(|(name, value)| holder.get(name) == *value));
        assert_eq!(holder.get("friend"), holders[2].into());
        let is_real = |name, id| state(|state| state.world().is_real(id, Name::new(name)));
        assert!(is_real("whole", holder.holder()) && !is_real("f0", holder.holder()));
    }
}

#[test]
fn a_step_goes_on_from_where_it_was_with_a_fresh_start() {
    for when in [0.5, 2.0] {
        let (ann, _, apple) = reborn(eating, |_| run(when));
        assert_eq!(ann.log(), ["goal Fed", "plan Eat(Apple)", "start Eat(Apple)"]);
        assert!((ann.running().unwrap().elapsed().unwrap() - when).abs() < 1e-9);
        assert_eq!(apple.claimants(), 1);
        let took = run_until(|| ann.pursues().is_empty());
        assert!((when + took - 3.02).abs() < 0.03, "{took}");
        assert_eq!([ann.number("energy"), ann.number("walked")], [6.0, 116.0]);
        assert_eq!((ann.lines("start").len(), state(|it| it.stats().searches)), (1, 0));
    }
}

#[test]
fn an_actor_that_the_game_has_not_put_back_walks_again_and_keeps_its_time() {
    begin();
    let (ann, ..) = eating();
    run(2.5);
    let saved = root().save();
    ann.at(0.0, 0.0);
    root().load_data(&saved.data).unwrap();
    let took = run_until(|| ann.is("energy"));
    assert!((1.5..1.56).contains(&took), "{took}");
}

#[test]
fn a_walk_that_is_loaded_waits_for_its_map() {
    let build = || {
        change_map(|map| (map.wall, map.doors) = (Some(80.0), vec![100.0]));
        eating()
    };
    let (ann, ..) = reborn(build, |_| run(0.5));
    change_map(|map| map.is_pending = true);
    let position = ann.position();
    run(5.0);
    assert_eq!(ann.position(), position);
    change_map(|map| map.is_pending = false);
    run(5.0);
    assert_eq!([ann.lines("start"), ann.done()], [["Eat(Apple)"], ["Eat(Apple)"]]);
}

#[test]
fn a_verdict_that_is_not_yet_applied_is_applied_once_without_performing_again() {
    for (verdict, line) in [
        (Ending::Success, "did Eat(Apple)"),
        (Ending::Failure("sour".into()), "failed Eat(Apple): sour"),
    ] {
        let (ann, eat, _) = reborn(eating, |(ann, ..)| {
            run(1.5);
            ann.running().unwrap().conclude(verdict.clone());
        });
        eat.on_perform(|_| panic!("it has been performed"));
        run(0.5);
        assert_eq!(ann.log()[3], line);
        assert_eq!(ann.number("energy"), if verdict == Ending::Success { 6.0 } else { 0.0 });
    }
}

#[test]
fn a_verdict_is_not_lost_to_a_deactivation_in_the_same_hook() {
    begin();
    let (_, eat, _) = eating();
    let saved = Rc::new(RefCell::new(None));
    let slot = saved.clone();
    eat.on_perform(move |step| {
        step.conclude(Ending::Success);
        step.actor.active(false);
        slot.replace(Some(root().save()));
        Performed::Running
    });
    run(2.0);
    begin();
    let (ann, _, apple) = eating();
    ann.active(false);
    root().load(&saved.take().unwrap());
    assert_eq!((ann.number("energy"), ann.pursues(), apple.claimants()), (6.0, "".into(), 0));
}

#[test]
fn a_step_that_has_used_up_its_target_still_has_its_effects() {
    for remove in [Node::free, Node::detach] {
        begin();
        eating().1.on_perform(move |step| {
            remove(step.target.unwrap());
            Performed::Awaiting
        });
        run(1.5);
        let mut saved = root().save();
        for _ in 0..2 {
            begin();
            let (ann, eat, apple) = eating();
            eat.on_start(|_| panic!("it has no target")).on_stop(|_, _| panic!("it has no start"));
            apple.free();
            root().load(&saved);
            saved = root().save();
            frames(1);
            assert_eq!((ann.number("energy"), ann.get("lunch")), (6.0, Value::Null));
            assert_eq!(messages(), [""; 0]);
        }
    }
}

#[test]
fn initial_cooldowns_bars_knowledge_and_sensor_clocks_go_on() {
    let build = || {
        let ann = agent("Ann").configure(|it| it.knows_all_objects = false);
        ann.sensor("Age", 1.0, "age += delta");
        ann.goal("Stock", "logs >= initial(logs) + 3").cooldown(f64::INFINITY);
        ann.action("Chop", "logs += 1").targets("trees").lasts(1.0);
        ann.goal("Greet", "waves > initial(waves)").utility("9").cooldown(10.0);
        ann.action("Wave", "waves += 1");
        chore(ann, "Try", "5").1.fails("");
        (ann, object("Tree", "trees", 0.0))
    };
    let play = |&(ann, tree): &(Node, Node)| {
        ann.know(tree, true);
        run(2.5);
    };
    let story = |ann: Node| {
        let before = ann.lines("failed").len();
        let moments = (0..24).map(move |_| {
            run(0.5);
            let [logs, waves, age] = ["logs", "waves", "age"].map(|it| ann.number(it));
            (logs, waves, (age * 1e6).round(), ann.lines("failed").len() - before)
        });
        moments.collect::<Vec<_>>()
    };
    begin();
    let game = build();
    play(&game);
    let unbroken = story(game.0);
    assert_eq!(story(reborn(build, play).0), unbroken);
}

#[test]
fn loading_over_a_live_game_aborts_its_step_once_and_undoes_what_came_after() {
    begin();
    let (ann, ..) = eating();
    let sign = root().child("Sign");
    run(0.5);
    let saved = root().save();
    run(1.0);
    [ann, sign, root()].into_iter().for_each(|it| _ = it.set("later", true));
    ann.know(sign, true);
    ann.running().unwrap().conclude(Ending::Success);
    root().load(&saved);
    assert_eq!(ann.log()[3..6], ["aborted Eat(Apple): a save was loaded", "idle", "goal Fed"]);
    assert_eq!(root().save().data["objects"]["Ann"], saved.data["objects"]["Ann"]);
    assert!(!sign.is("later") && !root().is("later") && ann.noticed().is_empty());
    run(5.0);
    assert_eq!(ann.number("energy"), 6.0);
}

#[test]
fn a_load_from_inside_a_hook_applies_after_it_returns() {
    begin();
    let (ann, eat, _) = eating();
    run(0.5);
    let saved = root().save();
    eat.on_perform(move |step| {
        root().load(&saved);
        assert_eq!(step.actor.lines("aborted"), [""; 0]);
        Performed::Ended(Ending::Success)
    });
    run_until(|| ann.lines("start").len() == 2);
    assert_eq!((ann.number("energy"), ann.doing()), (0.0, "Eat(Apple)".into()));
}

#[test]
fn a_saved_claim_is_taken_back_from_an_agent_outside_the_save() {
    begin();
    let (night, bed, house) = (sleeping(), object("Bed", "beds", 300.0), root().child("House"));
    let ann = house.agent("Ann").uses(night);
    run(0.5);
    let saved = house.save();
    ann.active(false);
    let bob = agent("Bob").uses(night);
    run(0.5);
    ann.active(true);
    house.load(&saved);
    run(0.5);
    assert_eq!(
        (bed.claimants(), [ann, bob].map(Node::doing)),
        (1, ["Sleep(Bed)".into(), "".into()])
    );
    assert_eq!(messages(), [""; 0]);
}

#[test]
fn a_save_of_one_world_leaves_the_rest_alone_and_loads_into_another_instance() {
    begin();
    let [first, second] = ["First", "Second"].map(|name| root().world(name));
    let [ann, twin] = [first, second].map(|world| world.agent("Ann"));
    let bob = agent("Bob");
    [ann, first].into_iter().for_each(|it| _ = it.set("gold", 5.0));
    let saved = first.save();
    [bob, root()].into_iter().for_each(|it| _ = it.set("gold", 1.0));
    second.load(&saved);
    assert_eq!([twin, second, bob, root()].map(|it| it.number("gold")), [5.0, 5.0, 1.0, 1.0]);
}

#[test]
fn missing_nodes_are_skipped_with_one_warning_and_the_plan_is_made_again() {
    begin();
    eating();
    agent("@Bob@7");
    run(0.5);
    let saved = root().save();
    begin();
    let (ann, _, apple) = eating();
    apple.free();
    root().load(&saved);
    let warning = ": load_state skipped nodes that are missing: \"@Bob@7\", \"@Bob@7/Agent\", \
        \"Apple\". Add them before loading.";
    assert_eq!((messages(), ann.get("lunch")), (vec![warning.into()], Value::Null));
    ann.set("lunch", object("Pear", "food", 0.0).set("worth", 1.0));
    run(5.0);
    assert_eq!([ann.lines("start"), ann.done()], [["Eat(Pear)"], ["Eat(Pear)"]]);
}

#[test]
fn a_game_saved_in_any_signal_or_frame_finishes_with_nothing_lost_or_doubled() {
    begin();
    let (room, saves) = (Mailroom::new(2, 3), Rc::new(RefCell::new(Vec::new())));
    for goblin in &room.goblins {
        let saves = saves.clone();
        goblin.listen(move |_| saves.borrow_mut().push(root().save()));
    }
    while !room.is_sorted() {
        frames(13);
        saves.borrow_mut().push(root().save());
    }
    assert!(saves.borrow().len() > 40);
    for saved in saves.take() {
        begin();
        let room = Mailroom::new(2, 3);
        root().load(&saved);
        assert_eq!(root().save().data, saved.data, "a save of a save differs");
        run_until(|| room.is_sorted());
        run(0.5);
        assert_eq!(room.shelved(), 3.0);
        assert!(room.loot.iter().all(|item| item.claimants() == 0));
        assert!(story().iter().all(|line| !line.contains("aborted")), "{:#?}", story());
        assert_eq!(messages(), [""; 0]);
    }
}
