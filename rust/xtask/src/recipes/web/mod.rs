//! `just web`: exports the zip's Mailroom for the web, and plays it in headless Chromium.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{demo, package};
use crate::godot::{self, Echo, Export, Project};
use crate::library::Build;
use crate::platform::Platform;
use crate::report::Report;
use crate::{apt, archive, cache, layout, process, python, toolchain};

const PLAY: &str = include_str!("play.py");
const PLAYWRIGHT: &[&str] = &["playwright==1.55.0"];
const LIMIT: Duration = Duration::from_secs(900);
/// Without a graphics card frames are slow, and game time would wait for them.
const SETTINGS: &str = "[physics]\ncommon/max_physics_steps_per_frame=60\n";

pub fn run(filter: &str) -> Result<()> {
    let mut report = Report::new(filter);
    for (name, threads) in [("without-threads", false), ("with-threads", true)] {
        report.check(name, || check(name, threads));
    }
    report.finish()
}

fn check(name: &str, threads: bool) -> Result<()> {
    let platform = Platform::Web { threads };
    let editor = godot::debian_editor()?;
    toolchain::prepare(platform).context("building the web library")?;
    let template = godot::web_template(&editor, threads)?;
    toolchain::install(platform)?;

    let scratch = cache::scratch(&format!("web-{name}"))?;
    let project = mailroom(&Project::open(Build::Debug)?.run_by(editor), platform, &scratch)?;
    let site = scratch.join("site");
    layout::empty_folder(&site)?;
    Export::for_web(&project, &template, threads, &site, "custom_features=\"self_check\"")?;
    play(&site, threads, &scratch.join("mailroom.png"))
}

/// A project of the unpacked zip, with the Mailroom as its main scene.
fn mailroom(checkout: &Project, platform: Platform, scratch: &Path) -> Result<Project> {
    let folder = scratch.join("project");
    archive::unpack(&package::write(&[platform], scratch)?, &folder)?;
    // Only for the editor, so it need not be fit to ship.
    let library = Platform::host()?.library()?;
    layout::copy(&library, &folder.join(layout::relative(&library, &layout::root())))?;

    let settings = layout::read(&checkout.folder().join("project.godot"))?;
    let scene = format!("res://{}/mailroom/mailroom.tscn", package::DEMOS);
    let settings = format!("{settings}{SETTINGS}[application]\nrun/main_scene=\"{scene}\"\n");
    layout::write(&folder.join("project.godot"), settings)?;
    Ok(checkout.elsewhere(&folder))
}

fn play(site: &Path, threads: bool, screenshot: &Path) -> Result<()> {
    apt::ensure(&["chromium"], &["chromium"])?;
    let chromium = process::on_path("chromium").context("chromium is not on the PATH")?;
    let mut python = Command::new(python::environment("playwright", PLAYWRIGHT)?.join("python"));
    python.args(["-u", "-c", PLAY]).arg(chromium).arg(site).arg(screenshot).arg("sorted ");
    python.args(threads.then_some("isolated"));
    let log = godot::run(&mut python, LIMIT, Echo::Always)?;
    // A page has no exit code.
    ensure!(!log.iter().any(|line| line.starts_with("FAILED:")), "the Mailroom failed its check");
    demo::ensure_all_sorted(&log)?;
    println!("Wrote {}", screenshot.display());
    Ok(())
}
