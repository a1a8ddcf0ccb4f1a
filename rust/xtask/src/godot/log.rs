//! Judges a run of Godot by its log, since Godot exits with 0 after most errors.
//!
//! A line `EXPECTED: text`, anywhere in the log, excuses one problem that contains the text.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::process;

const EXPECTED: &str = "EXPECTED: ";
const PREFIXES: [&str; 4] = ["ERROR:", "WARNING:", "SCRIPT ERROR:", "SHADER ERROR:"];
/// Trouble that is printed without Godot's prefixes.
const SYMPTOMS: [&str; 6] = [
    "panicked at",
    "[panic",
    "handle_crash:",
    "Leaked instance:",
    "Resource still in use:",
    "Orphan StringName:",
];
/// Said on a virtual display, by any windowed run and by an editor that finds no Vulkan. Looked for
/// in the message, and in the place that the next line names. The last two are the `ENGINE_FAULTS` of
/// `log_recorder.gd`.
const HARMLESS: [&str; 4] = [
    "Could not set V-Sync mode",
    "rendering_context_driver_vulkan.cpp",
    "callable: ''.",
    "given callable '' in",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Echo {
    Always,
    OnFailure,
}

/// Runs Godot, and returns its log if it exits with 0, in time, and logs nothing unexpected.
pub fn run(command: &mut Command, limit: Duration, echo: Echo) -> Result<Vec<String>> {
    let mut log = Vec::new();
    let status = process::watch(command, limit, |line| {
        if echo == Echo::Always {
            println!("{line}");
        }
        log.push(without_colours(line));
    });
    let verdict = status.and_then(|status| {
        let problems = problems(&log);
        if let Some(first) = problems.first() {
            bail!("{} unexpected in Godot's log, the first being: {first}", problems.len());
        }
        ensure!(status.success(), "Godot ended with {status}");
        Ok(())
    });
    if verdict.is_err() && echo == Echo::OnFailure {
        println!("{}", log.join("\n"));
    }
    verdict.map(|()| log)
}

fn problems(log: &[String]) -> Vec<&str> {
    let lines = log.iter().map(|line| line.trim_start());
    let (excuses, rest): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with(EXPECTED));
    let is_harmless = |index: usize| {
        let place = rest.get(index + 1).filter(|line| line.starts_with("at: "));
        place.into_iter().chain([&rest[index]]).any(|line| contains_any(line, &HARMLESS))
    };
    let indices = (0..rest.len()).filter(|&index| is_problem(rest[index]) && !is_harmless(index));
    let mut problems: Vec<&str> = indices.map(|index| rest[index]).collect();
    let mut excuses: Vec<&str> = excuses.iter().map(|line| &line[EXPECTED.len()..]).collect();
    // A short excuse must not use up the only line that a longer one fits.
    excuses.sort_by_key(|excuse| std::cmp::Reverse(excuse.len()));
    for excuse in excuses.into_iter().filter(|excuse| !excuse.is_empty()) {
        if let Some(index) = problems.iter().position(|problem| problem.contains(excuse)) {
            problems.remove(index);
        }
    }
    problems
}

fn is_problem(line: &str) -> bool {
    PREFIXES.iter().any(|prefix| line.starts_with(prefix)) || contains_any(line, &SYMPTOMS)
}

fn contains_any(line: &str, texts: &[&str]) -> bool {
    texts.iter().any(|text| line.contains(text))
}

fn without_colours(line: &str) -> String {
    let mut parts = line.split("\x1b[");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once('m').map_or(part, |(_, text)| text));
    std::iter::once(first).chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(log: &str) -> usize {
        problems(&log.lines().map(without_colours).collect::<Vec<_>>()).len()
    }

    #[test]
    fn errors_panics_unloaded_libraries_and_leaks_are_problems() {
        for line in [
            "SCRIPT ERROR: Invalid call. Nonexistent function 'fly' in base 'Nil'.",
            "\x1b[1;31mERROR:\x1b[0;91m Can't open dynamic library: bin/libgoap.so\x1b[0m",
            "thread 'worker' panicked at src/pool.rs:10:5:",
            "WARNING: ObjectDB instances leaked at exit (run with --verbose for details).",
            "ERROR: 1 resources still in use at exit (run with --verbose for details).",
            "handle_crash: Program crashed with signal 11",
        ] {
            assert_eq!(count(line), 1, "{line}");
        }
    }

    #[test]
    fn ordinary_output_is_no_problem() {
        assert_eq!(count("ok   test_a_script_error_fails_its_step\n3 passed, 0 failed"), 0);
    }

    #[test]
    fn a_virtual_display_excuses_its_own_complaints_and_no_others() {
        let place = "   at: initialize (drivers/vulkan/rendering_context_driver_vulkan.cpp:928)";
        assert_eq!(count(&format!("ERROR: Condition is true.\n{place}")), 0);
        assert_eq!(count("ERROR: Condition is true.\n   at: add_child (node.cpp:1)"), 1);
        assert_eq!(count("ERROR: no fact\nWARNING: Could not set V-Sync mode"), 1);
    }

    #[test]
    fn an_empty_expectation_excuses_nothing() {
        assert_eq!(count("ERROR: no fact\nEXPECTED: "), 1);
    }

    #[test]
    fn an_expectation_excuses_one_matching_problem() {
        assert_eq!(count("ERROR: no fact\nEXPECTED: no fact"), 0);
        assert_eq!(count("ERROR: no fact\nERROR: no fact\nEXPECTED: no fact"), 1);
        assert_eq!(count("ERROR: no path\nEXPECTED: no fact"), 1);
        assert_eq!(count("ERROR: a b\nERROR: a\nEXPECTED: a\nEXPECTED: a b"), 0);
    }

    #[test]
    #[cfg(unix)]
    fn a_run_fails_on_its_log_or_on_its_exit_code() {
        let passes = |script| {
            run(Command::new("sh").args(["-c", script]), Duration::MAX, Echo::Always).is_ok()
        };
        assert!(passes("echo fine"));
        assert!(!passes("echo 'ERROR: on purpose' >&2 && exit 0"));
        assert!(!passes("exit 1"));
    }
}
