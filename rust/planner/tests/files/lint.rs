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
