//! `just demo`: opens a demo, or lets it check itself when there is no display.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot::{self, Echo, Project};
use crate::library::Build;
use crate::process;

pub const LIMIT: Duration = Duration::from_secs(300);

pub fn run(name: &str, arguments: &[&str]) -> Result<()> {
    let scene = Project::scene("demos", name)?;
    let project = Project::ready(Build::Optimised)?;
    if has_display() && !arguments.contains(&"--headless") {
        process::run(project.godot().arg(scene).args(arguments))
    } else {
        check(&project, name, arguments)
    }
}

pub fn check(project: &Project, name: &str, arguments: &[&str]) -> Result<()> {
    let scene = Project::scene("demos", name)?;
    let log = godot::run(project.headless().arg(scene).args(arguments), LIMIT, Echo::Always)?;
    if name == "mailroom" { ensure_all_sorted(&log) } else { Ok(()) }
}

/// Holds the Mailroom to its verdict, so that quitting early cannot pass.
pub fn ensure_all_sorted(log: &[String]) -> Result<()> {
    let all_sorted = log.iter().any(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["sorted", done, "of", total, ..] => done == total && done != "0",
        _ => false,
    });
    ensure!(all_sorted, "the Mailroom did not print \"sorted N of N\"");
    Ok(())
}

fn has_display() -> bool {
    let is_set = |name| process::setting(name).is_some();
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_batch_counts_as_sorted() {
        let passes = |line: &str| ensure_all_sorted(&[line.to_owned()]).is_ok();
        assert!(passes("sorted 12 of 12"));
        assert!(!passes("sorted 11 of 12"));
        assert!(!passes("sorted 0 of 0"));
        assert!(!passes(""));
    }
}
