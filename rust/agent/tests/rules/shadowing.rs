//! Facts that take a built-in name.

use crate::fake::*;

#[test]
fn a_fact_beats_a_built_in_name_for_its_own_agent_alone() {
    for name in ["speed", "here", "actor"] {
        begin();
        let shared = root().child("Shared");
        shared.goal("Note", "done");
        shared.action("Copy", &format!("copy = {name}; done = true"));
        let (ann, bob) = (agent("Ann").set(name, "mine").uses(shared), agent("Bob").uses(shared));
        run(0.5);
        assert_eq!(ann.get("copy"), "mine".into(), "{name}");
        assert!(bob.is("copy") && bob.get("copy") != "mine".into(), "{name}");
        assert_eq!(messages(), [""; 0]);
    }
}

#[test]
fn each_built_in_name_can_be_a_fact_that_is_read_and_written() {
    for name in ["speed", "distance", "delta", "here", "actor", "target", "it", "world"] {
        begin();
        let ann = agent("Ann").set(name, 1.0);
        ann.goal("Grow", &format!("{name} >= 3"));
        ann.action("Train", &format!("{name} += 1"));
        run(1.0);
        assert_eq!((ann.number(name), messages()), (3.0, vec![]), "{name}");
    }
}

#[test]
fn the_default_cost_uses_the_real_speed_and_distance() {
    let cost = |facts: &[&str]| {
        begin();
        let ann = facts.iter().fold(agent("Ann").active(false), |it, name| it.set(name, 0.001));
        object("Apple", "food", 500.0);
        ann.action("Eat", "fed = true").walks_to("food");
        ann.plan_now(ann.goal("Fed", "fed")).cost
    };
    assert!(cost(&[]) > 1.0);
    assert_eq!(cost(&["speed", "distance"]), cost(&[]));
}

#[test]
fn a_smart_object_reads_and_writes_the_fact_of_whoever_uses_it() {
    begin();
    let gym = object("Gym", "gyms", 0.0);
    gym.action("Rest", "rested = true");
    gym.action("Weigh", "noted = speed; weighed = true").requires("rested");
    let [ann, bob] = [agent("Ann").set("speed", 2.0), agent("Bob")];
    for actor in [ann, bob] {
        actor.goal("Know", "weighed");
    }
    run(1.0);
    assert_eq!(ann.number("noted"), 2.0);
    assert!(bob.number("noted") > 2.0);

    begin();
    object("Gym", "gyms", 0.0).action("Train", "speed += 1");
    let ann = agent("Ann").set("speed", 2.0);
    ann.goal("Fast", "speed >= 4");
    run(1.0);
    assert_eq!((ann.number("speed"), messages()), (4.0, vec![]));
}

#[test]
fn a_fact_that_comes_later_takes_the_name_from_then_on() {
    begin();
    let ann = agent("Ann");
    ann.goal("Improve", "trained").valid_when("speed < 0.5");
    ann.action("Train", "trained = true");
    run(1.0);
    assert!(!ann.is("trained"));
    ann.set("speed", 0.25);
    run(0.2);
    assert!(ann.is("trained"));
}

#[test]
fn an_action_keeps_its_own_target_beside_a_fact_of_that_name() {
    begin();
    let (rat, apple) = (object("Rat", "rats", 20.0), object("Apple", "food", 40.0));
    let ann = agent("Ann").set("target", rat);
    ann.goal("Done", "fed; target == null");
    ann.action("Eat", "fed = true; target.eaten = true").walks_to("food");
    ann.action("Hit", "target.hit = true; target = null").walks_to_fact("target");
    run(10.0);
    assert_eq!([apple.is("eaten"), rat.is("eaten"), rat.is("hit")], [true, false, true]);
}
