//! What the keys for objects, travel and script mean.

use goap_planner::{Plan, Planner, Problem, Status};

use crate::file;

/// A plan to visit one bed, with more keys on the near bed, the action and the file.
fn visit(near: &str, action: &str, top: &str) -> Plan {
    let keys = format!(
        r#"{top} "goal": ["rested"],
        "objects": [
            {{{near} "name": "Near", "position": [3, 0], "groups": ["beds"]}},
            {{"name": "Far", "position": [0, 9], "groups": ["beds"]}}],
        "actions": [{{{action} "name": "sleep", "target_group": "beds", "walks": true,
                      "claims_target": true, "effects": ["rested = true"]}}]"#
    );
    Planner::new(&Problem::from_json(file(&keys)).unwrap()).plan()
}

#[test]
fn each_key_steers_the_choice_of_target_or_its_cost() {
    let wall = |from, to, distance| {
        format!(r#""distances": [{{"from": {from}, "to": {to}, "distance": {distance}}}],"#)
    };
    let calls = r#""requires": ["quiet(target)"], "calls": [
        {"function": "quiet", "arguments": [{"object": "Near"}], "fails": true},
        {"function": "quiet", "arguments": [{"object": "Far"}], "result": true}],"#;
    let choices = [
        ("", "", "", "Near", 4.0),
        ("", "", r#""speed": 2, "here": [0, 8],"#, "Far", 1.5),
        ("", "", r#""reach": 3,"#, "Near", 1.0),
        ("", r#""reach": 2,"#, r#""reach": 3,"#, "Near", 4.0),
        (r#""claimed_by": "Ari","#, "", "", "Far", 10.0),
        (r#""claimed_by": "me", "claimed_by_actor": true,"#, "", "", "Near", 4.0),
        (r#""unnoticed": true,"#, "", "", "Far", 10.0),
        (r#""absent": true,"#, "", "", "Far", 10.0),
        (r#""freed": true,"#, "", "", "Far", 10.0),
        ("", r#""barred": [{"target": "Near"}],"#, "", "Far", 10.0),
        ("", "", &wall(r#""actor""#, r#""Near""#, "null"), "Far", 10.0),
        ("", "", &wall("[3, 0]", "[0, 0]", "5"), "Near", 6.0),
        ("", "", &wall(r#""actor""#, r#""Far""#, "0.5"), "Far", 1.5),
        ("", calls, "", "Far", 10.0),
        ("", r#""lambdas": [[{"target": "Far", "allows": true}]],"#, "", "Far", 10.0),
    ];
    for (near, action, top, target, cost) in choices {
        let plan = visit(near, action, top);
        let chosen = plan.steps.first().and_then(|step| step.target.as_deref());
        assert_eq!((chosen, plan.cost), (Some(target), cost), "{near}{action}{top}");
    }
}

#[test]
fn a_full_table_of_distances_may_repeat_the_walks_from_where_the_agent_stands() {
    let table = r#""here": [3, 0], "distances": [
        {"from": "actor", "to": "Near", "distance": 0},
        {"from": "actor", "to": "Far", "distance": 20},
        {"from": "Near", "to": "Far", "distance": 20}],"#;
    assert_eq!(visit(r#""claimed_by": "Ari","#, "", table).cost, 21.0);
}

#[test]
fn a_missing_answer_is_a_refusal_and_is_reported() {
    for (action, note) in
        [(r#""requires": ["quiet()"],"#, "quiet()"), (r#""lambdas": [[]],"#, "sleep")]
    {
        let plan = visit("", action, "");
        assert!(plan.status == Status::NoPlan && plan.assumptions[0].contains(note), "{plan:?}");
    }
}

#[test]
fn a_built_in_name_with_calls_is_a_function_of_that_script() {
    let keys = r#""goal": ["a", "b"], "actions": [
        {"name": "own", "cost": "abs(-2)", "effects": ["a = true"],
         "calls": [{"function": "abs", "arguments": [-2], "result": 10}]},
        {"name": "plain", "cost": "abs(-2)", "effects": ["b = true"]},
        {"name": "never asked", "cost": "abs(1, 2)", "effects": ["c = true"]}]"#;
    assert_eq!(Planner::new(&Problem::from_json(file(keys)).unwrap()).plan().cost, 12.0);
}

#[test]
fn a_fixed_initial_value_is_found_whatever_its_spacing() {
    let keys = r#""state": {"gold": 4}, "initial": {"gold+1": 3}, "goal": ["gold > initial(gold + 1) + 2"],
                  "actions": [{"name": "dig", "effects": ["gold++"]}]"#;
    assert_eq!(Planner::new(&Problem::from_json(file(keys)).unwrap()).plan().cost, 2.0);
}

#[test]
fn a_fault_among_the_optional_keys_is_placed() {
    let ruby = r#""objects": [{"name": "Ruby", "position": [1, 1]}, {"name": "Idea"}]"#;
    let walk = |more: &str| format!(r#"{ruby}, "distances": [{{"from": "actor", {more}}}]"#);
    let shortcut = walk(r#""to": "Ruby", "distance": 1"#);
    let twice = r#""to": "Ruby", "distance": 2}, {"from": [0, 0], "to": "Ruby", "distance": 3"#;
    let faults = [
        (r#""objects": [{"name": "A"}, {"name": "A"}]"#, "objects[1].name", "Rename one"),
        (r#""objects": [{"name": "actor", "facts": {"a": 1}}]"#, "objects[0].facts", "`state`"),
        (r#""here": [1]"#, "here", "[x, y]"),
        (r#""here": [1e39, 0]"#, "here", "too large"),
        (r#""reach": -1"#, "reach", "negative"),
        (r#""max_steps": 1.5"#, "max_steps", "whole number"),
        (r#""initial": {"a = 1": 1}"#, "initial.a = 1", "`==`"),
        (r#""search": {"algorithm": "djikstra"}"#, "search.algorithm", "\"dijkstra\"?"),
        (r#""search": {"weight": 0.5}"#, "search.weight", "1 or more"),
        (r#""expect": {"cost": 1, "unsolvable": true}"#, "expect", "Remove one"),
        (
            r#""actions": [{"name": "a", "target_group": "g", "target_fact": "f"}]"#,
            "actions[0]",
            "twice",
        ),
        (&format!(r#"{ruby}, "state": {{"a": {{"object": "Rubi"}}}}"#), "state.a", "\"Ruby\"?"),
        (&format!(r#"{ruby}, "groups": {{"loot": ["Sword"]}}"#), "groups.loot[0]", "`objects`"),
        (&walk(r#""to": "Idea", "distance": 1"#), "distances[0].to", "`position`"),
        (&walk(r#""to": "Ruby", "distance": -1"#), "distances[0].distance", "negative"),
        (&walk(r#""to": "Ruby""#), "distances[0]", "`distance` is missing"),
        (&walk(r#""to": [0, 0], "distance": 4"#), "distances[0]", "one position"),
        (&walk(twice), "distances[1]", "another answer"),
        (&format!(r#""least_per_unit": 1, {shortcut}"#), "distances[0]", "`least_per_unit`"),
        (
            r#""calls": [{"function": "f", "result": 1}, {"function": "f"}]"#,
            "calls[1]",
            "another answer",
        ),
        (r#""calls": [{"function": "f", "result": 1, "fails": true}]"#, "calls[0]", "Remove one"),
        (
            r#""actions": [{"name": "a", "lambdas": [[{"allows": true}, {"allows": false}]]}]"#,
            "actions[0].lambdas[0][1]",
            "another answer",
        ),
    ];
    for (keys, path, advice) in faults {
        let error = Problem::from_json(file(&format!("\"goal\": [],\n{keys}"))).unwrap_err();
        assert_eq!((&*error.path, error.position.map(|at| at.0)), (path, Some(2)), "{error}");
        assert!(error.message.contains(advice), "{error}");
    }
}
