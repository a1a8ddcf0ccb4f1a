//! Warnings about what is legal but probably a slip.

use goap_planner::Problem;

fn warnings(keys: &str) -> Vec<String> {
    Problem::from_json(crate::file(keys)).unwrap().warnings()
}

#[test]
fn each_kind_of_slip_gets_one_warning() {
    let slips = [
        (r#""state": {"gold": 1}, "goal": ["glod > 1"]"#, r#"Did you mean "gold"?"#),
        (r#""world": {"dark": 1}, "goal": ["dark"]"#, r#"Did you mean "world.dark"?"#),
        (r#""state": {"at": "inn"}, "goal": ["at == inn"]"#, "For the text, write 'inn'"),
        (r#""state": {"at": "home"}, "goal": ["at == 'hom'"]"#, r#"Did you mean "home"?"#),
        (r#""state": {"gold": "5"}, "goal": ["gold > 1"]"#, "remove the quotes"),
        (r#""state": {"armed": "False"}, "goal": ["armed"]"#, "remove the quotes"),
        (r#""goal": ["count('loot') > 1"]"#, r#"group "loot", which has no members"#),
        (r#""state": {"at": " home "}, "goal": ["at == 'home'"]"#, r#"Did you mean " home "?"#),
        (r#""state": {"at": "ｉｎｎ"}, "goal": ["at == 'inn'"]"#, r#"Did you mean "ｉｎｎ"?"#),
        (r#""state": {"at": "cafe\u0301"}, "goal": ["at == 'caf\u00e9'"]"#, "encoded another way"),
        (
            r#""objects": [{"name": "Cot", "groups": ["beds"]}], "goal": ["count('bed') > 0"]"#,
            r#"has no members. Did you mean "beds"?"#,
        ),
        (
            r#""state": {"gold": 1}, "initial": {"glod": 0}, "goal": ["gold > initial(gold)"]"#,
            r#"nothing reads initial(glod). Did you mean "gold"?"#,
        ),
        (
            r#""goal": [], "distances": [{"from": "actor", "to": [1, 0], "distance": 5}]"#,
            "no action walks",
        ),
        (r#""goal": [], "actions": [{"name": "go", "walks": true}]"#, "walks, but has no target"),
        (r#""goal": ["flor(1.5)"]"#, r#"not built in. Did you mean "floor"?"#),
        (r#""goal": [], "actions": [{"name": "idle"}]"#, "has no effects"),
        (
            r#""state": {"hungr": 1}, "goal": ["hunger < 0"],
               "actions": [{"name": "eat", "effects": ["hunger--"]}]"#,
            r#""hungr" is declared but never read"#,
        ),
        (
            r#""goal": [],
               "actions": [{"name": "a", "effects": ["x++"]}, {"name": "a", "effects": ["x--"]}]"#,
            "shares its name",
        ),
        (
            r#""state": {"speed": 5, "home": [1, 1]}, "goal": [],
               "actions": [{"name": "go", "target_fact": "home", "walks": true}]"#,
            "move `speed` out of `state`",
        ),
    ];
    for (keys, part) in slips {
        let warnings = warnings(keys);
        assert!(warnings.len() == 1 && warnings[0].contains(part), "{keys}: {warnings:?}");
    }
}

#[test]
fn sound_problems_get_none() {
    assert_eq!(warnings(r#""state": {"room": "12"}, "goal": ["room == '12'"]"#), [""; 0]);
    for file in crate::game_cases::files() {
        assert_eq!(Problem::from_json(file).unwrap().warnings(), [""; 0]);
    }
}
