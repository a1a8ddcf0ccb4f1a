//! `just lint` and `just fmt`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::notices;
use crate::godot::{self, Echo, Project};
use crate::library::Build;
use crate::report::Report;
use crate::{conda, layout, process, python};

const KINDS_WITH_UID: [&str; 4] = ["gd", "gdshader", "gdshaderinc", "gdextension"];
const TYPE_CHECK_LIMIT: Duration = Duration::from_secs(300);

pub fn run(filter: &str) -> Result<()> {
    let mut report = Report::new(filter);
    check_sources(&mut report);
    report.check("types", || check_types(&Project::ready(Build::Debug)?));
    report.finish()
}

pub fn format() -> Result<()> {
    cargo_in_workspaces("fmt --all", &[])?;
    gdtoolkit("gdformat", &[])
}

/// The linters that need no Godot.
pub fn check_sources(report: &mut Report) {
    report.check("rustfmt", || cargo_in_workspaces("fmt --all", &["--check"]));
    report.check("clippy", || {
        cargo_in_workspaces("clippy --workspace --all-targets --keep-going", &["-Dwarnings"])
    });
    report.check("gdformat", || gdtoolkit("gdformat", &["--check"]));
    report.check("gdlint", || gdtoolkit("gdlint", &[]));
    report.check("uids", || {
        let problems = uid_problems(&layout::godot_files()?);
        ensure!(problems.is_empty(), "{}", problems.join("; "));
        Ok(())
    });
    report.check("notices", notices::check);
    if process::on_path("actionlint").is_some() || conda::is_available() {
        report.check("actionlint", actionlint);
    } else {
        println!("The workflow is not linted: neither actionlint nor micromamba is on the PATH");
    }
}

/// Compiles all GDScript outside the tests, with an untyped declaration as an error.
pub fn check_types(project: &Project) -> Result<()> {
    let mut godot = project.headless();
    godot.args(["--script", "res://tests/harness/type_check.gd"]);
    godot::run(&mut godot, TYPE_CHECK_LIMIT, Echo::Always).map(drop)
}

/// Covers the main workspace and those under `rust/`, which keep their dependencies out of its
/// lock file.
fn cargo_in_workspaces(arguments: &str, tool_arguments: &[&str]) -> Result<()> {
    let folders = [vec![layout::root()], layout::entries(&layout::root().join("rust"))?].concat();
    let is_workspace = |folder: &&PathBuf| {
        layout::read(&folder.join("Cargo.toml")).is_ok_and(|text| text.contains("[workspace]"))
    };
    let mut outcome = Ok(());
    for folder in folders.iter().filter(is_workspace) {
        let mut cargo = process::cargo(arguments);
        cargo.current_dir(folder).arg("--").args(tool_arguments);
        outcome = outcome.and(process::run(&mut cargo));
    }
    outcome
}

fn actionlint() -> Result<()> {
    let program = match process::on_path("actionlint") {
        Some(program) => program,
        None => conda::environment("actionlint", &["actionlint=1.7.12"])?.join("actionlint"),
    };
    let workflows = layout::entries(&layout::root().join(".github/workflows"))?;
    process::run(Command::new(program).args(workflows))
}

fn gdtoolkit(program: &str, arguments: &[&str]) -> Result<()> {
    let root = layout::root();
    let files = layout::godot_files()?;
    let scripts = files.iter().filter(|path| layout::has_extension(path, "gd"));
    let mut tool = python::gdtoolkit(program)?;
    tool.current_dir(&root).args(arguments);
    process::run(tool.args(scripts.map(|path| layout::relative(path, &root))))
}

fn uid_problems(files: &[PathBuf]) -> Vec<String> {
    let is_ignored = |path: &Path| path.ancestors().any(|dir| dir.join(".gdignore").exists());
    let problem = |path: &PathBuf| {
        let shown = layout::relative(path, &layout::root());
        if layout::has_extension(path, "uid") && !files.contains(&path.with_extension("")) {
            return Some(format!("{shown} belongs to no file: delete it"));
        }
        let needs_uid = KINDS_WITH_UID.iter().any(|kind| layout::has_extension(path, kind));
        (needs_uid && !files.contains(&path.with_added_extension("uid")) && !is_ignored(path))
            .then(|| format!("{shown} has no .uid file: run `just uids`"))
    };
    files.iter().filter_map(problem).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_and_a_stray_uid_file_are_both_named() {
        let files = ["a.gd", "a.gd.uid", "b.gd", "c.gd.uid", "d.tscn"].map(PathBuf::from);
        assert_eq!(
            uid_problems(&files),
            ["b.gd has no .uid file: run `just uids`", "c.gd.uid belongs to no file: delete it"]
        );
    }
}
