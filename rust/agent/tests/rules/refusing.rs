//! Saves that are damaged, newer or of another scene, and one of format 1 that must always load.

use goap_agent::LoadError;
use serde_json::{Value, json};

use crate::fake::*;
use crate::mailroom::Mailroom;

const FORMAT_1: &str = include_str!("save_format_1.json");

/// A game in which every part of a save is in use.
fn game() -> Mailroom {
    begin();
    let room = Mailroom::new(2, 3);
    let goblin = room.goblins[0].set("luck", 0.1);
    root().set("day", 3.0).world("Cellar").set("damp", true);
    goblin.know(room.loot[2], true);
    goblin.sensor("Age", 1.0, "age += delta");
    goblin.goal("Greet", "waves > initial(waves)").utility("9").cooldown(60.0);
    goblin.action("Shout", "waves += 1").cost("0").fails("hoarse");
    goblin.action("Wave", "waves += 1");
    room
}

fn sound() -> Value {
    serde_json::from_str(FORMAT_1).unwrap()
}

/// The pointer of every value in a save.
fn pointers(value: &Value, at: String) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Object(map) => map.iter().map(|(key, it)| (key.replace('/', "~1"), it)).collect(),
        Value::Array(list) => {
            list.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        _ => Vec::new(),
    };
    let below = children.into_iter().flat_map(|(key, it)| pointers(it, format!("{at}/{key}")));
    below.chain([at.clone()]).collect()
}

#[test]
fn a_save_of_format_1_loads_whole() {
    let room = game();
    root().load_data(&sound()).unwrap();
    let mut again = root().save().data;
    again["format"] = 1.into();
    again.as_object_mut().unwrap().remove("siblings").unwrap();
    again.as_object_mut().unwrap().remove("random_numbers").unwrap();
    for mind in again["agents"].as_object_mut().unwrap().values_mut() {
        assert_eq!(mind.as_object_mut().unwrap().remove("initials"), Some(json!({})));
        assert_eq!(mind.as_object_mut().unwrap().remove("order"), Some(json!(null)));
        let added = ["ages", "beliefs", "achieved", "misses"]
            .map(|key| mind.as_object_mut().unwrap().remove(key).unwrap());
        assert_eq!(added[1..], [json!([]), json!(0), json!({})]);
        if let Some(plan) = mind.pointer_mut("/goal/plan").and_then(|it| it.as_object_mut()) {
            let added = ["cause", "cheapest", "may_improve"].map(|key| plan.remove(key).unwrap());
            assert_eq!(added, [json!(null), json!(false), json!(false)]);
            assert_eq!(
                ["crew", "reserved"].map(|key| plan.remove(key).unwrap()),
                [json!(null), json!([])]
            );
            if let Some(progress) = plan["progress"].as_object_mut() {
                assert_eq!(progress.remove("timing"), Some(json!(null)));
                assert_eq!(progress.remove("waived"), Some(json!([])));
            }
        }
    }
    assert_eq!(again, sound());
    run_until(|| room.is_sorted());
    assert_eq!((room.shelved(), messages()), (3.0, vec![]));
}

#[test]
fn a_bad_save_is_refused_with_its_cause_and_changes_nothing() {
    let plan = "/agents/Goblin0~1Agent/goal/plan";
    let cases = [
        ("".into(), json!({}), "it has no \"format\""),
        ("".into(), json!({"format": 1}), "damaged: missing field `world`"),
        ("/format".into(), json!(3), "has format 3, and this version reads format 2"),
        ("/format".into(), json!("1"), "its \"format\" is no version number"),
        ("/objects/Goblin0/luck".into(), json!({"float": "nan"}), "objects.Goblin0.luck: expected"),
        ("/objects/Goblin0/holding".into(), json!({"node": "/root"}), "objects.Goblin0.holding"),
        ("/objects".into(), json!({"Goblin0/../..": {}}), "is not beneath the root"),
        ("/objects".into(), json!({"Goblin0:script": {}}), "is no path from the root"),
        (format!("{plan}/next"), json!(2), "goal.plan.next: the plan has no step 2"),
        (
            format!("{plan}/progress/elapsed"),
            json!("-1"),
            "elapsed: \"-1\" is no number of 0 or more",
        ),
    ];
    game();
    run(0.3);
    let elsewhere = root().child("Elsewhere");
    let before = (root().save().data, story());
    for (pointer, value, cause) in cases {
        let mut data = sound();
        *data.pointer_mut(&pointer).unwrap() = value;
        let error = root().load_data(&data).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error = elsewhere.load_data(&sound());
    assert!(matches!(error, Err(LoadError::Foreign(path, _)) if path == "Goblin0/Agent"));
    assert_eq!((root().save().data, story()), before);
}

#[test]
fn whatever_one_value_of_a_save_becomes_the_game_goes_on() {
    let junk = [json!(null), json!(1), json!("inf"), json!("Work/Shelve"), json!({"node": "."})];
    let mut refused = 0;
    game();
    root().load_data(&sound()).unwrap();
    let present = root().save().data;
    for pointer in pointers(&present, String::new()) {
        for value in &junk {
            let (room, mut data) = (game(), present.clone());
            *data.pointer_mut(&pointer).unwrap() = value.clone();
            if root().load_data(&data).is_err() {
                refused += 1;
                continue;
            }
            request(|session| (0..4).for_each(|_| session.frame(1.0, 1.0)));
            assert!(room.loot.iter().all(|item| item.claimants() <= 1), "{pointer}");
        }
    }
    assert!(refused > 300, "{refused}");
}

#[test]
fn the_manuals_example_loads() {
    let manual = include_str!("../../../../docs/saving.md");
    let example = manual.split("```").find_map(|block| block.strip_prefix("json")).unwrap();
    begin();
    let (ann, _) = (agent("Ann"), object("Apple", "food", 100.0));
    ann.sensor("Hunger", 1.0, "hunger += delta");
    ann.goal("Greet", "meals > 9");
    ann.goal("Fed", "meals > initial(meals)");
    ann.action("Eat", "meals += 1").walks_to("food").claims();
    root().load_data(&serde_json::from_str(example).unwrap()).unwrap();
    assert_eq!((ann.doing(), messages()), ("Eat(Apple)".into(), vec![]));
    assert_eq!(ann.held(), ["Apple"]);
}
