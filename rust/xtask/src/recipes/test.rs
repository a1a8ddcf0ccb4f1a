//! `just test` and `just test-godot`.

use std::env::consts::EXE_SUFFIX;
use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::{demo, exported, lint, outside};
use crate::godot::{self, Echo, Project};
use crate::library::{self, Build};
use crate::report::Report;
use crate::{apt, layout, process};

const STAGES: [&str; 8] =
    ["lint", "rust", "checked", "godot", "export", "demos", "processes", "outside"];
const GDSCRIPT_LIMIT: Duration = Duration::from_secs(20 * 60);
pub const PROCESS_LIMIT: Duration = Duration::from_secs(10 * 60);
pub const RUNNER: &str = "res://tests/harness/runner.gd";
pub const CHAOS: &str = "res://tests/processes/chaos.gd";

/// Runs the stage called `only`, or all when it is empty.
///
/// Most checks keep one core busy. So a second thread compiles in the idle time: first the library
/// that the later stages will need, and then the crates of the `outside` stage.
pub fn run(only: &str, filter: &str) -> Result<()> {
    let stages = STAGES.join(", ");
    ensure!(only.is_empty() || STAGES.contains(&only), "no stage \"{only}\"; there are: {stages}");
    // These two stages are one check each, and apply the filter to their own tests.
    let mut report = Report::new(if matches!(only, "rust" | "godot") { "" } else { filter });
    let mut beside = Report::new(filter);
    thread::scope(|scope| {
        scope.spawn(|| {
            if only.is_empty() {
                // The build that installs the library meets any fault again, and reports it.
                let _ = library::build_ahead();
            }
            if matches!(only, "" | "outside") {
                outside::check_crates(&mut beside);
            }
        });
        if let Err(error) = run_stages(only, filter, &mut report) {
            report.abandon(&error);
        }
    });
    report.absorb(beside);
    report.finish()
}

/// The stages after `checked` share one optimised library.
fn run_stages(only: &str, filter: &str, report: &mut Report) -> Result<()> {
    let wanted = |stage| only.is_empty() || only == stage;
    // Before any import, which would write the .uid files that are missing.
    if wanted("lint") {
        lint::check_sources(report);
    }
    if wanted("rust") {
        report.check("Rust tests", || {
            // The binding has no Rust tests, and here it would compile gdext with other features.
            let arguments = "test --workspace --exclude goap-godot --no-fail-fast";
            process::run(process::cargo(arguments).arg(filter))
        });
    }
    if wanted("checked") {
        report.check("GDScript tests, on the debug build", || run_gdscript(""));
        report.check("chaos, on the debug build", checked_chaos);
    }
    if matches!(only, "rust" | "checked") {
        return Ok(());
    }

    let build = if wanted("outside") { Build::Portable } else { Build::Optimised };
    let project = if only.is_empty() { Project::open } else { Project::ready }(build)?;
    if only.is_empty() {
        report.check("import", || project.import());
    }
    if wanted("lint") {
        report.check("types", || lint::check_types(&project));
    }
    if wanted("godot") {
        report.check("GDScript tests", || gdscript(&project, filter));
    }
    if wanted("export") {
        exported::check(&project, report);
    }
    if wanted("demos") {
        for name in layout::scene_names("demos")? {
            report.check(&format!("demo {name}"), || demo::check(&project, &name, &[]));
        }
    }
    if wanted("processes") {
        processes(&project, only.is_empty() && filter.is_empty(), report)?;
    }
    if wanted("outside") {
        outside::check_addon(&project, report);
    }
    Ok(())
}

/// Only the debug build checks each use of a node, which the optimised one takes on trust.
fn checked_chaos() -> Result<()> {
    let mut godot = Project::ready(Build::Debug)?.headless();
    godot.args(["--script", CHAOS]);
    godot::run(&mut godot, PROCESS_LIMIT, Echo::Always).map(drop)
}

/// The GDScript tests alone, on a debug build, which is quick to rebuild and has more assertions.
pub fn run_gdscript(filter: &str) -> Result<()> {
    gdscript(&Project::ready(Build::Debug)?, filter)
}

pub fn gdscript(project: &Project, filter: &str) -> Result<()> {
    let runner = || {
        let mut godot = project.headless();
        godot.args(["--script", RUNNER, "--"]);
        godot
    };
    run_all(&runner, filter)
}

/// `runner` gives the command that starts the tests' runner, up to its options. A full run shares
/// the files between two processes, and prints the second's log after the first's.
pub fn run_all(runner: &(dyn Fn() -> Command + Sync), filter: &str) -> Result<()> {
    if !filter.is_empty() {
        return run_tests(runner(), "main", &format!("--filter={filter}"), Echo::Always).map(drop);
    }
    thread::scope(|scope| {
        let second = scope.spawn(|| run_tests(runner(), "second", "--share=2/2", Echo::OnFailure));
        let first = run_tests(runner(), "main", "--share=1/2", Echo::Always);
        let second = second.join().expect("running tests does not panic");
        first.and(second.map(|log| println!("{}", log.join("\n"))))
    })
}

fn run_tests(mut godot: Command, home: &str, option: &str, echo: Echo) -> Result<Vec<String>> {
    godot::use_home(&mut godot, home);
    godot.arg(option);
    let log = godot::run(&mut godot, GDSCRIPT_LIMIT, echo)?;
    let finished = log.iter().any(|line| line.ends_with(" passed, 0 failed"));
    let last = log.iter().rev().find_map(|line| line.strip_prefix("ok   ")).unwrap_or("none");
    ensure!(finished, "Godot quit before the end; the last test to pass was {last}");
    Ok(log)
}

/// Runs each script of `tests/processes` as the main loop of a Godot of its own. The Rust tests
/// leave a fresh `goap` command.
fn processes(project: &Project, has_command: bool, report: &mut Report) -> Result<()> {
    let scripts = layout::entries(&layout::project().join("tests/processes"))?;
    for script in scripts.iter().filter(|path| layout::has_extension(path, "gd")) {
        let name = layout::name(script);
        report.check(&format!("process {name}"), || {
            let source = layout::read(script)?;
            let mut godot = project.headless();
            if cfg!(target_os = "linux") && source.contains("xvfb-run") {
                apt::ensure_display()?;
            }
            if source.contains("GOAP_COMMAND") {
                if !has_command {
                    process::run(&mut process::cargo("build --quiet --package goap-cli"))?;
                }
                let command = layout::target().join(format!("debug/goap{EXE_SUFFIX}"));
                godot.env("GOAP_COMMAND", command);
            }
            godot.args(["--script", &format!("res://tests/processes/{name}")]);
            godot::run(&mut godot, PROCESS_LIMIT, Echo::Always).map(drop)
        });
    }
    Ok(())
}
