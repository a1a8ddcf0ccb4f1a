//! The zip, in projects of its own.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::godot::{self, Echo, Export, Project};
use crate::platform::Platform;
use crate::recipes::{demo, package};
use crate::{apt, archive, cache, layout};

const OPEN_EDITOR: &str = include_str!("files/open_editor.gd");
const WATCH_EDITOR_CODE: &str = include_str!("files/watch_editor_code.gd");
const PLUGIN: &str = "[plugin]\nname=\"Visitor\"\ndescription=\"\"\nauthor=\"\"\nversion=\"1\"\n\
                      script=\"open_editor.gd\"\n";
const SETTINGS: &str = "config_version=5\n[editor_plugins]\n\
                        enabled=PackedStringArray(\"res://addons/visitor/plugin.cfg\")\n";

/// The editor opens, the demos run and can be deleted, and nothing is left once the addon is
/// removed.
pub fn empty_project(checkout: &Project) -> Result<()> {
    let project = new_project(checkout, "tutorial", SETTINGS)?;
    let folder = project.folder();
    open_editor(&project).context("opening the editor")?;
    // The menu opens all the others.
    for name in ["tutorial", "menu"] {
        godot::run(project.headless().arg(scene(name)), demo::LIMIT, Echo::Always)
            .with_context(|| format!("running the demo {name}"))?;
    }
    let classes = layout::read(&folder.join(".godot/global_script_class_cache.cfg"))?;
    ensure!(classes.contains("GoapWander"), "Godot has not listed the addon's classes");
    ensure!(!classes.contains(package::DEMOS), "the demos add a global class name");

    let settings = layout::read(&folder.join("project.godot"))?;
    let is_trace =
        |line: &&str| line.to_lowercase().contains("goap") && !line.contains("main_scene");
    let traces: Vec<_> = settings.lines().filter(is_trace).collect();
    ensure!(traces.is_empty(), "the addon leaves this in project.godot: {}", traces.join(" "));
    let kept = settings.lines().filter(|line| !line.contains("res://"));
    layout::write(&folder.join("project.godot"), kept.collect::<Vec<_>>().join("\n"))?;
    // The editor would open the tutorial again.
    fs::remove_dir_all(folder.join(".godot/editor"))?;
    fs::remove_dir_all(folder.join(package::DEMOS))?;
    fs::remove_dir_all(folder.join(package::MANUAL))?;
    project.import().context("without the demos and the manual")?;
    // The addon as its README says to remove it, and this test's own plugin.
    fs::remove_file(folder.join(".godot/extension_list.cfg"))?;
    fs::remove_dir_all(folder.join("addons"))?;
    godot::run(project.headless().arg("--import"), demo::LIMIT, Echo::OnFailure)
        .context("importing without the addon")
        .map(drop)
}

/// The Mailroom, exported with the release template, sorts its loot and loads no editor code.
pub fn exported_mailroom(checkout: &Project) -> Result<()> {
    let settings = layout::read(&checkout.folder().join("project.godot"))?
        + "\n[autoload]\nWatchEditorCode=\"res://watch_editor_code.gd\"\n";
    let project = new_project(checkout, "mailroom", &settings)?;
    let folder = project.folder();
    // What the settings may name, such as an icon.
    for path in layout::entries(checkout.folder())?.iter().filter(|path| path.is_file()) {
        let copy = folder.join(layout::name(path));
        if !copy.exists() {
            layout::copy(path, &copy)?;
        }
    }
    layout::write(&folder.join("watch_editor_code.gd"), WATCH_EDITOR_CODE)?;

    let mut game = Export::of(&project, &cache::scratch("exported")?, "")?.headless();
    let log = godot::run(&mut game, demo::LIMIT, Echo::Always).context("running the export")?;
    ensure_said(&log, "looked for editor code")?;
    demo::ensure_all_sorted(&log)
}

fn scene(demo: &str) -> String {
    format!("res://{}/{demo}/{demo}.tscn", package::DEMOS)
}

/// A project of the unpacked zip alone, with one of its demos as the main scene.
fn new_project(checkout: &Project, demo: &str, settings: &str) -> Result<Project> {
    let scene = scene(demo);
    let scratch = cache::scratch(demo)?;
    let folder = scratch.join("project");
    archive::unpack(&package::write(&[Platform::host()?], &scratch)?, &folder)?;

    let application = format!("[application]\nconfig/name=\"game\"\nrun/main_scene=\"{scene}\"\n");
    layout::write(&folder.join("project.godot"), format!("{settings}\n{application}"))?;
    Ok(checkout.elsewhere(&folder))
}

/// The project's very first opening: in a real window on Linux, and headless elsewhere.
fn open_editor(project: &Project) -> Result<()> {
    let plugin = project.folder().join("addons/visitor");
    layout::write(&plugin.join("plugin.cfg"), PLUGIN)?;
    layout::write(&plugin.join("open_editor.gd"), OPEN_EDITOR)?;
    let mut editor = project.headless();
    if cfg!(target_os = "linux") {
        apt::ensure_display()?;
        let godot = project.godot();
        editor = Command::new("xvfb-run");
        editor.arg("--auto-servernum").arg(godot.get_program()).args(godot.get_args());
        editor.args(["--display-driver", "x11", "--audio-driver", "Dummy"]);
        editor.args(["--rendering-method", "gl_compatibility", "--rendering-driver", "opengl3"]);
        godot::use_home(&mut editor, "main");
    }
    editor.arg("--editor");
    ensure_said(&godot::run(&mut editor, demo::LIMIT, Echo::OnFailure)?, "the editor is working")
}

fn ensure_said(log: &[String], line: &str) -> Result<()> {
    ensure!(log.iter().any(|said| said == line), "Godot did not print \"{line}\"");
    Ok(())
}
