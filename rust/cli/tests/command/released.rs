//! What has been released stays: the command's words, and the files that it reads.

use std::collections::BTreeSet;

use regex_lite::Regex;
use serde_json::json;

use crate::support::{Ran, goap, plan};

/// Each command with its arguments, flags and their values. Add to it, and never remove.
const PROMISED: [(&str, &str); 3] = [
    ("", "<COMMAND>, plan, check, help, -h, --help, -V, --version"),
    (
        "plan",
        "<FILE>, --json, --algorithm <ALGORITHM>, astar, dijkstra, weighted, anytime, backward, \
         auto, greedy, --weight <W>, --max-expansions <N>, --partial, --repeat <N>, -h, --help",
    ),
    ("check", "<FILE>..., -h, --help"),
];

const PROBLEM_0_1_0: &str =
    include_str!("../../../../godot_project/tests/released/0.1.0/problem.json");

fn offered(command: &str) -> BTreeSet<String> {
    let help = Ran::of(&mut goap(&format!("{command} -h"))).out;
    let entries = Regex::new(r"(?m)^ {2,6}(\S+(?: \S+)*)|possible values: (.*)]").unwrap();
    let usage = Regex::new(r"Usage: .* (<.*)").unwrap();
    let found = entries.captures_iter(&help).chain(usage.captures(&help));
    let lists = found.filter_map(|groups| groups.get(1).or(groups.get(2)));
    lists.flat_map(|list| list.as_str().trim().split(", ")).map(String::from).collect()
}

#[test]
fn the_commands_and_flags_are_those_promised() {
    for (command, words) in PROMISED {
        let promised: BTreeSet<_> = words.split(", ").map(String::from).collect();
        let offered = offered(command);
        let gone: Vec<_> = promised.difference(&offered).collect();
        assert!(gone.is_empty(), "users rely on {gone:?} of `goap {command}`: put it back");
        let new: Vec<_> = offered.difference(&promised).collect();
        assert!(new.is_empty(), "`goap {command}` gained {new:?}: to keep it, add it to PROMISED");
    }
}

/// Without the file's distances the apple would win, and without its calls nothing would.
#[test]
fn a_decision_exported_by_the_first_release_gives_the_same_plan() {
    let ran = plan(PROBLEM_0_1_0, "--json");
    assert_eq!((ran.code, ran.err.as_str()), (Some(0), ""));
    let result = ran.json();
    assert_eq!(result["status"], "found");
    assert_eq!(result["plan"], json!(["Pick", "Eat"]));
    assert_eq!(result["cost"], 7);
    assert_eq!(result["reason"], "");
    assert_eq!(result["assumptions"], json!([]));
    let first = &result["steps"][0];
    assert_eq!(
        json!([first["action"], first["target"], first["cost"]]),
        json!(["Pick", "Pear", 6])
    );
    assert!(result["expansions"].is_u64() && result["micros"].is_number(), "{result}");
}

/// Without the file's passages the gate would stay shut.
#[test]
fn a_decision_exported_by_the_second_release_gives_the_same_plan() {
    let file = include_str!("../../../../godot_project/tests/released/0.2.0/problem.json");
    let result = plan(file, "--json").json();
    assert_eq!(result["plan"], json!(["Open", "Take", "Raise"]));
    assert_eq!(result["assumptions"], json!([]));
}
