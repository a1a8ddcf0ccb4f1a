//! Saves of nodes that the engine has named, and of games that have changed since.

use goap_agent::LoadError;
use goap_planner::embed::Value;

use crate::fake::*;

fn spawn(scene: &'static str, names: &[&str]) -> Vec<Node> {
    names.iter().map(|name| agent(name).of_scene(scene).set("gold", 0.0)).collect()
}

/// The save of villagers with 1, 2 and so on gold, in a format.
fn save(names: &[&str], format: u32) -> serde_json::Value {
    begin();
    for (villager, gold) in spawn("Villager", names).into_iter().zip(1..) {
        villager.set("gold", f64::from(gold));
    }
    let mut data = root().save().data;
    if format == 1 {
        data["format"] = 1.into();
        data.as_object_mut().unwrap().remove("siblings");
    }
    begin();
    data
}

fn gold(nodes: &[Node]) -> Vec<f64> {
    nodes.iter().map(|it| it.number("gold")).collect()
}

#[test]
fn names_that_the_engine_chose_go_by_order_and_the_games_own_by_name() {
    for format in [1, 2] {
        let data = save(&["@Node@9", "Ann", "@Node@10", "@Node@11"], format);
        let again = spawn("Villager", &["Ann", "Villager", "@Node@9", "@Node@10"]);
        root().load_data(&data).unwrap();
        assert_eq!((gold(&again), messages()), (vec![2.0, 1.0, 3.0, 4.0], vec![]), "{format}");
    }
}

#[test]
fn a_scenes_own_name_is_not_trusted_beside_made_up_ones() {
    let data = save(&["@Node@2", "Villager"], 2);
    let again = spawn("Villager", &["Villager", "@Node@2"]);
    root().load_data(&data).unwrap();
    assert_eq!(gold(&again), [1.0, 2.0]);
}

#[test]
fn nodes_of_another_scene_are_counted_apart() {
    let data = save(&["Villager", "@Node@2"], 2);
    let wolves = spawn("Wolf", &["@Node@2"]);
    let again = spawn("Villager", &["Villager", "@Node@3"]);
    root().load_data(&data).unwrap();
    assert_eq!((gold(&again), gold(&wolves)), (vec![1.0, 2.0], vec![0.0]));
}

#[test]
fn if_their_number_differs_they_are_skipped_with_the_cause() {
    for format in [1, 2] {
        let data = save(&["Ann", "@Node@2", "@Node@3"], format);
        let again = spawn("Villager", &["Villager", "@Node@2", "@Node@3"]);
        let error = root().load_data(&data).unwrap_err();
        assert!(
            matches!(&error, LoadError::Foreign(_, why) if why.contains("has 2 such where there are 3"))
        );
        let ann = spawn("Villager", &["Ann"]);
        root().load_data(&data).unwrap();
        assert_eq!((gold(&ann), gold(&again)), (vec![1.0], vec![0.0; 3]));
        assert!(messages()[0].contains("has 2 such where there are 3"), "{:?}", messages());
    }
}

#[test]
fn nodes_that_replace_queued_ones_get_their_facts() {
    for (format, names) in
        [(1, ["@Node@5", "@Node@6"]), (2, ["@Node@5", "@Node@6"]), (2, ["Ann2", "Bob2"])]
    {
        let data = save(&["Ann", "Bob"], format);
        let old = spawn("Villager", &["Bob", "Ann"]);
        old.iter().for_each(|it| it.queue());
        let again = spawn("Villager", &names);
        root().load_data(&data).unwrap();
        assert_eq!((gold(&again), gold(&old)), (vec![1.0, 2.0], vec![0.0; 2]));
    }
}

#[test]
fn the_world_is_saved_with_no_agent_in_it() {
    begin();
    let saved = root().set("day", 3.0).save();
    root().set("day", 9.0).load(&saved);
    assert_eq!(root().number("day"), 3.0);
}

#[test]
fn a_fact_declared_since_gets_its_initial_value_and_one_that_was_erased_stays_so() {
    begin();
    agent("Ann").declares("curse", 1.0).set("curse", Value::Absent);
    let saved = root().save();
    begin();
    let ann = agent("Ann").declares("curse", 1.0).declares("stamina", 10.0).set("stamina", 2.0);
    root().load(&saved);
    assert_eq!((ann.is("curse"), ann.number("stamina")), (false, 10.0));
}
