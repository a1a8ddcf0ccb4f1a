//! A long search shows its progress, but only to a terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use assert_cmd::cargo::CommandCargoExt;

use crate::support::{ENDLESS, plan};

/// What the command writes to standard error when that is a terminal.
fn on_a_terminal(flags: &str) -> String {
    let terminal = nix::pty::openpty(None, None).unwrap();
    let mut child = Command::cargo_bin("goap")
        .unwrap()
        .args(["plan", "-"].into_iter().chain(flags.split(' ')))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(terminal.slave)
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(ENDLESS.as_bytes()).unwrap();
    let mut shown = Vec::new();
    // Linux reports the end of a terminal as an error.
    let _ = File::from(terminal.master).read_to_end(&mut shown);
    assert_eq!(child.wait().unwrap().code(), Some(3));
    String::from_utf8(shown).unwrap()
}

#[test]
fn a_terminal_sees_a_line_that_is_wiped_at_the_end_and_a_pipe_sees_nothing() {
    // The search grows until it is long on this machine.
    let runs = (14..26).map(|power| format!("--max-expansions {}", 1 << power));
    let mut runs = runs.map(|flags| (on_a_terminal(&flags), flags));
    let (shown, flags) = runs.find(|(shown, _)| !shown.is_empty()).expect("no progress was shown");

    let lines: Vec<_> = shown.split_terminator('\r').collect();
    let (wipe, drawn) = lines.split_last().unwrap();
    assert!(drawn[0].starts_with("Searching: no plan yet, "), "{shown:?}");
    assert!(wipe.trim().is_empty() && drawn.iter().all(|line| line.len() <= wipe.len()));
    assert_eq!(plan(ENDLESS, &flags).err, "");
}
