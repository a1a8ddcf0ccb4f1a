//! Runs the manual's examples.

use regex_lite::Regex;
use serde_json::Value as Json;

use crate::support::{Ran, goap, with_files};

const COMMAND: &str = include_str!("../../../../docs/command.md");
const PROBLEM_FILE: &str = include_str!("../../../../docs/problem-file.md");

fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = page.replace('\r', "");
    let blocks = page.split("```").filter_map(|block| block.strip_prefix(language));
    let blocks: Vec<_> = blocks.map(String::from).collect();
    assert!(!blocks.is_empty(), "no {language} example");
    blocks
}

/// Runs the command among the example files, each of which is saved under its `name`.
fn run(arguments: &str) -> Ran {
    let texts = blocks(PROBLEM_FILE, "json");
    let name = |text: &String| serde_json::from_str::<Json>(text).unwrap()["name"].clone();
    let names: Vec<_> =
        texts.iter().map(|text| format!("{}.json", name(text).as_str().unwrap())).collect();
    let files: Vec<_> = names.iter().map(String::as_str).zip(&texts).collect();
    with_files(&files, &arguments.replace("*.json", &names.join(" ")))
}

#[test]
fn each_example_file_meets_its_expect_with_no_warning() {
    let ran = run("check *.json");
    let is_clean = !ran.out.contains("no `expect`") && !ran.err.contains("warning");
    assert!(ran.code == Some(0) && is_clean, "{ran:?}");
}

#[test]
fn each_example_command_prints_what_is_shown() {
    let effort = Regex::new(r#"\d+ expansions? in [^)]+|"(expansions|micros)":[\d.]+"#).unwrap();
    for example in blocks(COMMAND, "console").concat().split("$ goap ").skip(1) {
        let (arguments, shown) = example.split_once('\n').unwrap();
        let printed = run(arguments).out;
        let [shown, printed] = [shown, &printed].map(|text| effort.replace_all(text.trim(), ""));
        match shown.strip_suffix('…') {
            Some(start) => assert!(printed.starts_with(start), "{printed}"),
            None => assert_eq!(printed, shown),
        }
    }
}

#[test]
fn each_flag_is_in_the_manual() {
    let help = Ran::of(&mut goap("plan --help")).out;
    let flags: Vec<_> = help.split_whitespace().filter(|word| word.starts_with("--")).collect();
    assert!(flags.contains(&"--json"));
    for flag in flags {
        assert!(flag == "--help" || COMMAND.contains(&format!("| `{flag}")), "{flag}");
    }
}
