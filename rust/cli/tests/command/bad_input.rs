//! A bad file gets exit code 2, and one short line with the place, the cause and the likely fix.

use crate::support::{CAKE, Ran, edited, goap, plan, with_keys};

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, parts: &[&str]) {
    let ran = plan(file, "--json");
    assert!(ran.code == Some(2) && ran.out.is_empty(), "{ran:?}");
    assert!(ran.err.starts_with("error: a.json: ") && ran.err.lines().count() == 1, "{ran:?}");
    assert!(ran.err.len() < 320, "{ran:?}");
    assert!(parts.iter().all(|part| ran.err.contains(part)), "{parts:?} in {}", ran.err);
}

#[test]
fn a_slip_is_placed_and_comes_with_a_fix() {
    let slips: &[(&str, &str, &[&str])] = &[
        ("effects", "efects", &["line 5, ", "actions[0].efects", r#"Did you mean "effects"?"#]),
        ("requires", "preconditions", &["line 5, ", r#"Did you mean "requires"?"#]),
        ("goal", "goals", &["line 9, ", r#"Did you mean "goal"?"#]),
        ("expect", "remarks", &["line 10, ", r#"no key "remarks""#, "Remove it"]),
        (
            r#""format": 1"#,
            r#""format": 3, "new": 1"#,
            &["line 2, ", "format 3 is newer", "Update"],
        ),
        (r#""format": 1,"#, "", &["`format` is missing", r#"Add "format": 1"#]),
        (r#""goal": ["hunger <= 0"],"#, "", &["`goal` is missing", "Add a list"]),
        (r#"["hunger <= 0"]"#, r#""hunger <= 0""#, &["line 9, ", "goal: ", "expected a list"]),
        ("at ==", "at =", &["line 5, column 46", "actions[0].requires[0]", "bake", "write `==`"]),
        ("cakes += 2", "cakes == 2", &["actions[0].effects[0]", "column 7", "Write `=`"]),
        ("hunger -= 1", "cakes = 1", &["line 7, ", "actions[2].effects[1]", "already written"]),
        (": 4", ": -4", &["line 6, column 29", "actions[1].cost", "buy", "negative", "0 or more"]),
        (": 4", r#": "2 - 2 * 3""#, &["actions[1].cost", "negative"]),
        (": 4", r#": "1 / 0""#, &["actions[1].cost", "no finite number"]),
        (": 4", ": true", &["actions[1].cost", "expected a number"]),
        (": 4", ": NaN", &["line 6, ", "must be finite"]),
        (r#""cakes": 0"#, r#""hunger": 0"#, &["line 3, ", "`hunger` appears twice"]),
        (r#""cakes": 0"#, r#""cakes": {"n": 0}"#, &["state.cakes", "do not nest"]),
        (r#""home"}"#, r#""home",}"#, &["line 3, ", "Remove the comma"]),
        (r#""home"},"#, r#""home"}"#, &["line 4, ", "missing comma"]),
        (r#""state""#, "// start\n\"state\"", &["line 3, ", "no comments"]),
        ("{", "```json\n{", &["line 1, ", "Remove the lines with ```"]),
    ];
    for (old, new, parts) in slips {
        assert_refused(edited(CAKE, old, new), parts);
    }
}

#[test]
fn a_place_is_the_same_in_a_file_from_windows() {
    let text = format!("\u{feff}{}", edited(CAKE, "at ==", "at =").replace('\n', "\r\n"));
    assert_refused(&text, &["line 5, column 46"]);
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused(bytes, &["line 5, column 46"]);
}

#[test]
fn a_file_that_is_cut_off_says_so() {
    for end in (1..CAKE.len()).step_by(23) {
        assert_refused(&CAKE[..end], &["line ", "cut off"]);
    }
    assert_refused(&r#"{"name": "é"#.as_bytes()[..11], &["cut off"]);
    assert_refused(" \n", &["empty"]);
}

#[test]
fn a_file_in_another_encoding_is_told_how_to_be_saved() {
    assert_refused(b"{\n\"name\": \"caf\xe9\"}", &["line 2, column 13", "Save the file as UTF-8"]);
    let utf32: Vec<u8> = CAKE.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    assert_refused(utf32, &["Save the file as UTF-8"]);
    let unmarked: Vec<u8> = CAKE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused(unmarked, &["byte order mark", "Save the file as UTF-8"]);
}

#[test]
fn deep_nesting_is_refused_and_overflows_no_stack() {
    const DEPTH: usize = 200_000;
    let lists = "[".repeat(DEPTH) + &"]".repeat(DEPTH);
    let tables = r#"{"a":"#.repeat(DEPTH) + "1" + &"}".repeat(DEPTH);
    for deep in [lists, tables] {
        assert_refused(&deep, &["line 1, "]);
        assert_refused(&deep[..DEPTH], &["line 1, "]);
        assert_refused(edited(CAKE, r#""home""#, &deep), &["line 3, ", "state.at"]);
        assert_refused(with_keys(CAKE, &format!(r#""source": {deep}"#)), &["source"]);
    }
    for (before, after) in [("(", ")"), ("-", ""), ("not ", ""), ("1+", ""), ("f(", ")")] {
        let goal = format!("{}hunger{}", before.repeat(10_000), after.repeat(10_000));
        assert_refused(edited(CAKE, "hunger <= 0", &goal), &["goal[0]", "limit of 200 levels"]);
    }
    let counts = "count('a', count('b', initial(count('c'))))";
    assert_refused(edited(CAKE, "hunger <= 0", counts), &["limit of 2 levels of `count`"]);
}

#[test]
fn an_expression_at_the_limit_of_nesting_plans() {
    let goal = format!("{}hunger{} <= 0", "abs(".repeat(199), ")".repeat(199));
    assert_eq!(plan(edited(CAKE, "hunger <= 0", &goal), "--json").json()["cost"], 5);
}

#[test]
fn size_past_a_limit_is_refused_and_the_limit_is_stated() {
    let long = "cakes and ".repeat(7_000) + "cakes";
    assert_refused(edited(CAKE, "hunger <= 0", &long), &["goal[0]", "limit of 65536 bytes"]);
    let many = |count| r#""cakes++","#.repeat(count) + r#""cakes += 2""#;
    assert_refused(edited(CAKE, r#""cakes += 2""#, &many(10_000)), &["limit of 10000 effects"]);
    assert_refused(edited(CAKE, r#""hunger <= 0""#, &many(250_000)), &["limit of 250000 entries"]);
    let values = format!("[{}0]", "0,".repeat(4_000_000));
    assert_refused(edited(CAKE, r#""home""#, &values), &["limit of 4000000 values"]);
    let lines = format!(r#""{}1","#, "1+".repeat(500)).repeat(9_000) + r#""1""#;
    assert_refused(edited(CAKE, r#""hunger <= 0""#, &lines), &["limit of 8 MiB of expressions"]);
    assert_refused(CAKE.to_owned() + &" ".repeat(64 << 20), &["limit of 64 MiB"]);
    let text = format!(": [\"{}\"]", "é".repeat(100_000));
    assert_refused(with_keys(CAKE, &format!(r#""here"{text}"#)), &["here", "expected a number"]);
    assert_refused(edited(CAKE, "state", &"x".repeat(100_000)), &["there is no key"]);
}

#[test]
fn a_path_that_is_no_file_is_explained() {
    for (path, cause) in [("nowhere.json", "no such file"), (".", "this is a folder")] {
        let ran = Ran::of(&mut goap(&format!("plan {path}")));
        assert!(ran.code == Some(2) && ran.err.contains(cause), "{ran:?}");
    }
}
