//! However a file was saved or spaced, it plans as the clean one does.

use serde_json::json;

use crate::support::{CAKE, edited, plan, with_keys};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[track_caller]
fn assert_plans_as_the_clean_file(file: impl AsRef<[u8]>) {
    let ran = plan(file, "--json");
    let result = ran.json();
    let got = json!([ran.code, ran.err, result["plan"], result["cost"]]);
    assert_eq!(got, json!([0, "", ["bake", "eat", "eat"], 5]));
}

#[test]
fn marks_line_ends_and_utf_16_change_nothing() {
    let accented = CAKE.replace("cakes", "gâteaux").replace("home", "🏠");
    for line_end in ["\n", "\r\n", "\r"] {
        for mark in ["", "\u{feff}"] {
            let text = format!("{mark}{}{line_end}", accented.replace('\n', line_end));
            assert_plans_as_the_clean_file(&text);
        }
        let text = format!("\u{feff}{}{line_end}", accented.replace('\n', line_end));
        assert_plans_as_the_clean_file(utf16(&text, u16::to_le_bytes));
        assert_plans_as_the_clean_file(utf16(&text, u16::to_be_bytes));
    }
    assert_plans_as_the_clean_file(format!("{CAKE}\u{1a}"));
}

#[test]
fn whole_numbers_may_be_written_as_godot_writes_them() {
    let file = with_keys(CAKE, r#""max_steps": 3, "search": {"max_expansions": 1000}"#);
    let whole = regex_lite::Regex::new(r"\d+").unwrap();
    assert_plans_as_the_clean_file(&*whole.replace_all(&file, "$0.0"));
}

#[test]
fn names_may_use_any_alphabet_and_either_spelling_of_an_accent() {
    assert_plans_as_the_clean_file(CAKE.replace("hunger", "голод").replace("cakes", "蛋糕"));
    let file = CAKE.replace("hunger", "appe\u{301}tit");
    assert_plans_as_the_clean_file(edited(&file, "appe\u{301}tit", r"app\u00e9tit"));
    assert_eq!(
        plan(CAKE.replace("bake", "cuire à four"), "--json").json()["plan"][0],
        "cuire à four"
    );
}

#[test]
fn any_spacing_will_do() {
    assert_plans_as_the_clean_file(CAKE.replace([' ', '\n'], ""));
    assert_plans_as_the_clean_file(CAKE.replace(' ', "    ").replace('\n', "\n\n\t"));
    assert_plans_as_the_clean_file(edited(CAKE, "cakes > 0", r" \tcakes\u00a0>\r\n0 "));
}

#[test]
fn empty_lists_and_defaults_may_be_null_or_left_out() {
    assert_plans_as_the_clean_file(edited(CAKE, r#""requires": [], "#, ""));
    assert_plans_as_the_clean_file(edited(CAKE, "[]", "null"));
    assert_plans_as_the_clean_file(edited(CAKE, r#""cost": 1, "#, ""));
    assert_plans_as_the_clean_file(edited(CAKE, r#""cakes": 0, "#, ""));
    assert_plans_as_the_clean_file(with_keys(
        CAKE,
        r#""$schema": "x", "name": null, "world": null"#,
    ));
    assert_eq!(plan(r#"{"format": 1, "goal": []}"#, "--json").json()["status"], "found");
}

#[test]
fn a_fact_may_take_a_built_in_name_that_the_file_has_no_use_for() {
    for name in ["distance", "speed", "here", "target", "actor", "world", "it", "delta", "count"] {
        assert_plans_as_the_clean_file(CAKE.replace("hunger", name));
    }
}
