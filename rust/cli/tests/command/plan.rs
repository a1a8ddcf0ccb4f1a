//! `goap plan`: its results, flags and exit codes.

use serde_json::json;

use crate::support::{CAKE, ENDLESS, NO_KEY, Ran, edited, goap, plan, round, with_keys};

#[test]
fn a_plan_is_printed_as_json_with_every_key_and_exits_with_0() {
    let ran = plan(CAKE, "--json");
    let result = ran.json();
    assert_eq!((ran.code, &*ran.err), (Some(0), ""));
    let keys: Vec<_> = result.as_object().unwrap().keys().collect();
    let all = ["status", "plan", "cost", "expansions", "reason", "micros", "steps", "assumptions"];
    assert_eq!(keys, [&all[..], &["cheapest", "earlier_costs"]].concat());
    assert_eq!((&result["cheapest"], &result["earlier_costs"]), (&json!(true), &json!([])));
    assert_eq!(result["status"], "found");
    assert_eq!(result["plan"], json!(["bake", "eat", "eat"]));
    assert_eq!((&result["cost"], &result["reason"]), (&json!(5), &json!("")));
    assert_eq!(result["steps"][0], json!({"action": "bake", "target": null, "cost": 3}));
    assert!(result["expansions"].is_u64() && result["micros"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_long_plan_says_how_its_cost_fell_and_that_it_is_not_proven_cheapest() {
    let result = plan(round(), "--json").json();
    let costs = result["earlier_costs"].as_array().unwrap().iter().chain([&result["cost"]]);
    let costs: Vec<_> = costs.map(|cost| cost.as_f64().unwrap()).collect();
    assert!(costs.len() > 1 && costs.is_sorted_by(|a, b| a > b), "{result}");
    assert_eq!((&result["status"], &result["cheapest"]), (&json!("found"), &json!(false)));
    let out = plan(round(), "").out;
    assert!(out.contains("not proven cheapest") && out.contains("The cost fell from "), "{out}");
}

#[test]
fn a_goal_that_already_holds_has_an_empty_plan() {
    let file = edited(CAKE, r#""hunger": 2"#, r#""hunger": 0"#);
    let result = plan(&file, "--json").json();
    assert_eq!(json!([result["status"], result["plan"], result["cost"]]), json!(["found", [], 0]));
    assert!(plan(&file, "").out.starts_with("The goal already holds"));
}

#[test]
fn no_plan_exits_with_1_and_names_the_cause() {
    let ran = plan(NO_KEY, "--json");
    let result = ran.json();
    assert_eq!((ran.code, &result["status"]), (Some(1), &json!("no_plan")));
    assert_eq!((&result["plan"], &result["cost"]), (&json!([]), &json!(null)));
    assert!(result["reason"].as_str().unwrap().contains("key"), "{ran:?}");
    let out = plan(NO_KEY, "").out;
    assert!(out.starts_with("No plan exists") && out.contains("\nReason: "), "{out}");
}

#[test]
fn a_partial_plan_exits_with_0_whether_the_flag_or_the_file_allows_it() {
    let in_file = with_keys(NO_KEY, r#""allow_partial": true"#);
    for ran in [plan(NO_KEY, "--json --partial"), plan(in_file, "--json")] {
        let result = ran.json();
        let got = json!([ran.code, result["status"], result["plan"], result["cost"]]);
        assert_eq!(got, json!([0, "partial", ["beg"], 2]));
        assert_ne!(result["reason"], "");
    }
    assert_eq!(plan(CAKE, "--json --partial").json()["status"], "found");
}

#[test]
fn a_limit_exits_with_3_and_the_flag_overrides_the_file() {
    let file = with_keys(ENDLESS, r#""search": {"max_expansions": 300}"#);
    // `auto` has the limit once for its exact search, and once for the rest.
    let runs = [("--json", 600), ("--json --max-expansions 70 --algorithm astar", 70)];
    for (flags, expansions) in runs {
        let ran = plan(&file, flags);
        let result = ran.json();
        let got = json!([ran.code, result["status"], result["expansions"], result["cost"]]);
        assert_eq!(got, json!([3, "limit", expansions, null]));
        assert_ne!(result["reason"], "");
    }
    let ran = plan(with_keys(ENDLESS, r#""search": {"max_memory": 200000}"#), "");
    assert!(ran.code == Some(3) && ran.out.contains("memory"), "{ran:?}");
}

#[test]
fn every_algorithm_plans_and_a_weight_of_1_is_exact() {
    for flags in ["astar", "dijkstra", "anytime", "backward", "weighted --weight 1"] {
        let ran = plan(CAKE, &format!("--json --algorithm {flags}"));
        assert_eq!((&ran.json()["cost"], &*ran.err), (&json!(5), ""), "{flags}");
    }
}

#[test]
fn backward_says_when_it_falls_back_and_the_flag_overrides_the_file() {
    let file = edited(CAKE, "cakes += 2", "cakes += hunger");
    let file = with_keys(&file, r#""search": {"algorithm": "backward"}"#);
    let result = plan(&file, "--json").json();
    assert!(result["cost"] == 5 && result["reason"].as_str().unwrap().contains("astar"));
    assert_eq!(plan(&file, "--json --algorithm astar").json()["reason"], "");
}

#[test]
fn a_weight_for_another_algorithm_gets_a_warning() {
    let ran = plan(CAKE, "--weight 3");
    assert!(ran.code == Some(0) && ran.err.contains("--algorithm weighted"), "{ran:?}");
}

#[test]
fn repeats_carry_nothing_over_and_change_only_the_time() {
    let [once, often] = ["--json", "--json --repeat 50"].map(|flags| {
        let mut result = plan(CAKE, flags).json();
        assert!(result["micros"].take().is_number());
        result
    });
    assert_eq!(once, often);
}

#[test]
fn planning_never_reads_expect() {
    for expect in [r#"{"cost": 1}"#, r#"{"cost": -1}"#, r#"{"unsolvable": true}"#] {
        assert_eq!(plan(edited(CAKE, r#"{"cost": 5}"#, expect), "--json").json()["cost"], 5);
    }
}

#[test]
fn steps_name_their_targets_and_an_assumed_walk_is_noted() {
    let file = r#"{"format": 1, "state": {"home": [3, 4.5]}, "goal": ["safe"],
        "objects": [{"name": "Axe", "position": [3, 0], "groups": ["tools"]}],
        "distances": [{"from": "actor", "to": "Axe", "distance": 7}],
        "actions": [
            {"name": "take", "target_group": "tools", "walks": true, "effects": ["axe = true"]},
            {"name": "go", "target_fact": "home", "walks": true, "requires": ["axe"],
             "effects": ["safe = true"]}]}"#;
    let result = plan(file, "--json").json();
    let steps = json!([
        {"action": "take", "target": "Axe", "cost": 8},
        {"action": "go", "target": [3, 4.5], "cost": 5.5},
    ]);
    assert_eq!(result["steps"], steps);
    assert!(result["assumptions"][0].as_str().unwrap().contains("straight line"));
    let ran = plan(file, "");
    assert!(ran.out.starts_with("1. take -> Axe     8\n2. go -> (3, 4.5)  5.5\n"), "{ran:?}");
    assert!(ran.err.starts_with("note: "), "{ran:?}");
}

#[test]
fn a_position_is_printed_as_the_file_wrote_it() {
    let file = r#"{"format": 1, "state": {"home": [0.1, 2.7, -3.3]}, "goal": ["safe"],
        "actions": [{"name": "go", "target_fact": "home", "effects": ["safe = true"]}]}"#;
    assert_eq!(plan(file, "--json").json()["steps"][0]["target"], json!([0.1, 2.7, -3.3]));
}

#[test]
fn a_dash_reads_standard_input() {
    assert_eq!(Ran::of(goap("plan - --json").write_stdin(CAKE)).json()["cost"], 5);
    assert!(Ran::of(goap("plan -").write_stdin("{")).err.starts_with("error: standard input: "));
}

#[test]
fn control_characters_in_a_name_are_kept_in_json_and_never_reach_the_terminal() {
    let file = edited(CAKE, "bake", r"ba\u001b[2J\u009bke");
    let [for_people, as_json] = ["", "--json"].map(|flags| plan(&file, flags));
    for ran in [&for_people, &as_json] {
        assert!(ran.out.contains("[2J") && !ran.out.contains(['\u{1b}', '\u{9b}']), "{ran:?}");
    }
    assert_eq!(as_json.json()["plan"][0], "ba\u{1b}[2J\u{9b}ke");
}

#[test]
fn a_bad_flag_exits_with_2_and_is_named() {
    let flags = [
        "--algorithm astr",
        "--weight 0.5",
        "--weight nan",
        "--max-expansions -1",
        "--repeat 0",
        "--parital",
    ];
    for flag in flags {
        let ran = plan(CAKE, flag);
        let is_named = flag.split(' ').all(|word| ran.err.contains(word));
        assert!(ran.code == Some(2) && ran.out.is_empty() && is_named, "{ran:?}");
    }
}
