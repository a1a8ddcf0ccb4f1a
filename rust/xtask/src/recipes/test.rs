//! `just test` and `just test-godot`.

use std::env::consts::EXE_SUFFIX;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::{demo, lint};
use crate::godot::{self, Echo, Project};
use crate::library::Build;
use crate::report::Report;
use crate::{apt, layout, process};

const STAGES: [&str; 5] = ["lint", "rust", "godot", "demos", "processes"];
const GDSCRIPT_LIMIT: Duration = Duration::from_secs(20 * 60);
const PROCESS_LIMIT: Duration = Duration::from_secs(10 * 60);

/// Runs the stage called `only`, or all when it is empty. All share one optimised library.
pub fn run(only: &str, filter: &str) -> Result<()> {
    let stages = STAGES.join(", ");
    ensure!(only.is_empty() || STAGES.contains(&only), "no stage \"{only}\"; there are: {stages}");
    let wanted = |stage| only.is_empty() || only == stage;
    // These two stages are one check each, and apply the filter to their own tests.
    let mut report = Report::new(if matches!(only, "rust" | "godot") { "" } else { filter });

    // Before any import, which would write the .uid files that are missing.
    if wanted("lint") {
        lint::check_sources(&mut report);
    }
    if wanted("rust") {
        report.check("Rust tests", || {
            process::run(process::cargo("test --workspace --no-fail-fast").arg(filter))
        });
    }
    if only == "rust" {
        return report.finish();
    }

    let opened = if only.is_empty() { Project::open } else { Project::ready }(Build::Optimised);
    let project = match opened {
        Ok(project) => project,
        Err(error) => return report.abandon(error),
    };
    if only.is_empty() {
        report.check("import", || project.import());
    }
    if wanted("lint") {
        report.check("types", || lint::check_types(&project));
    }
    if wanted("godot") {
        report.check("GDScript tests", || gdscript(&project, filter));
    }
    if wanted("demos") {
        for name in layout::scene_names("demos")? {
            report.check(&format!("demo {name}"), || demo::check(&project, &name, &[]));
        }
    }
    if wanted("processes") {
        processes(&project, &mut report)?;
    }
    report.finish()
}

/// The GDScript tests alone, on a debug build, which is quick to rebuild and has more assertions.
pub fn run_gdscript(filter: &str) -> Result<()> {
    gdscript(&Project::ready(Build::Debug)?, filter)
}

fn gdscript(project: &Project, filter: &str) -> Result<()> {
    let mut godot = project.headless();
    godot.args(["--script", "res://tests/harness/runner.gd", "--", &format!("--filter={filter}")]);
    let log = godot::run(&mut godot, GDSCRIPT_LIMIT, Echo::Always)?;
    let finished = log.iter().any(|line| line.ends_with(" passed, 0 failed"));
    ensure!(finished, "Godot quit before the last test");
    Ok(())
}

/// Runs each script of `tests/processes` as the main loop of a Godot of its own.
fn processes(project: &Project, report: &mut Report) -> Result<()> {
    let scripts = layout::entries(&layout::project().join("tests/processes"))?;
    for script in scripts.iter().filter(|path| layout::has_extension(path, "gd")) {
        let name = layout::name(script);
        report.check(&format!("process {name}"), || {
            let source = layout::read(script)?;
            let mut godot = project.headless();
            if cfg!(target_os = "linux") && source.contains("xvfb-run") {
                apt::ensure_programs(&["xvfb-run", "xauth"], &["xvfb", "xauth"])?;
            }
            if source.contains("GOAP_COMMAND") {
                process::run(&mut process::cargo("build --quiet --package goap-cli"))?;
                let command = layout::target().join(format!("debug/goap{EXE_SUFFIX}"));
                godot.env("GOAP_COMMAND", command);
            }
            godot.args(["--script", &format!("res://tests/processes/{name}")]);
            godot::run(&mut godot, PROCESS_LIMIT, Echo::Always).map(drop)
        });
    }
    Ok(())
}
