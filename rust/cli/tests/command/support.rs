//! Runs the command, and holds the problems that several tests share.

use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value as Json;

pub const CAKE: &str = r#"{
  "format": 1,
  "state": {"hunger": 2, "cakes": 0, "at": "home"},
  "actions": [
    {"name": "bake", "cost": 3, "requires": ["at == 'home'"], "effects": ["cakes += 2"]},
    {"name": "buy", "cost": 4, "requires": [], "effects": ["cakes += 1"]},
    {"name": "eat", "cost": 1, "requires": ["cakes > 0"], "effects": ["cakes -= 1", "hunger -= 1"]}
  ],
  "goal": ["hunger <= 0"],
  "expect": {"cost": 5}
}"#;

/// One of the two conditions can be met.
pub const NO_KEY: &str = r#"{
  "format": 1,
  "state": {"key": false},
  "actions": [
    {"name": "beg", "cost": 2, "requires": ["not coin"], "effects": ["coin = true"]},
    {"name": "unlock", "requires": ["key"], "effects": ["open = true"]}
  ],
  "goal": ["coin", "open"],
  "expect": {"unsolvable": true}
}"#;

/// It has no plan, since the root of 2 is irrational, and no search can show that.
pub const ENDLESS: &str = r#"{
  "format": 1,
  "state": {"x": 1, "y": 1},
  "actions": [{"name": "right", "effects": ["x++"]}, {"name": "up", "effects": ["y++"]}],
  "goal": ["x * x == 2 * y * y"]
}"#;

#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it, as a stack overflow or the time limit does.
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn json(&self) -> Json {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub fn goap(arguments: &str) -> Command {
    let mut command = Command::cargo_bin("goap").unwrap();
    command.args(arguments.split_whitespace()).timeout(Duration::from_secs(60));
    command
}

/// Runs the command in a new folder that holds the files.
pub fn with_files(files: &[(&str, impl AsRef<[u8]>)], arguments: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    Ran::of(goap(arguments).current_dir(&folder))
}

pub fn plan(file: impl AsRef<[u8]>, flags: &str) -> Ran {
    with_files(&[("a.json", file)], &format!("plan a.json {flags}"))
}

/// The file with one piece of text, which it must hold, replaced.
pub fn edited(file: &str, old: &str, new: &str) -> String {
    assert!(file.contains(old), "no {old} in {file}");
    file.replacen(old, new, 1)
}

/// The file with more keys at its top level.
pub fn with_keys(file: &str, keys: &str) -> String {
    edited(file, "{", &format!("{{{keys},"))
}

/// A round of thirty posts, too long for its limit to prove a plan cheapest. It expects a cost of 1.
pub fn round() -> String {
    let post = |index: usize| {
        let position = [index * 37 % 101, index * index % 89];
        serde_json::json!({"name": format!("post{index}"), "groups": ["posts"], "position": position})
    };
    let file = serde_json::json!({
        "format": 1, "here": [0, 0], "speed": 10, "objects": Vec::from_iter((0..30).map(post)),
        "actions": [{"name": "check", "target_group": "posts", "walks": true,
                     "requires": ["not target.seen"], "effects": ["target.seen = true"]}],
        "goal": ["count('posts', not it.seen) == 0"],
        "search": {"max_expansions": 200}, "expect": {"cost": 1},
    });
    file.to_string()
}
