//! The `export` stage of `just test`: the tests, in a game made with the release template.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::test::{self, PROCESS_LIMIT};
use crate::godot::{self, Echo, Export, Project};
use crate::report::Report;
use crate::{cache, layout};

/// The runner reads the scripts' text, and tests read files of every kind.
const PRESET: &str = "script_export_mode=0\ninclude_filter=\"tests/*,*.md\"";
const MAIN_SCENE: &str = "\n[application]\nrun/main_scene=\"res://tests/harness/boot.tscn\"\n\
                          run/flush_stdout_on_print=true\n";
const THREADED_PHYSICS: &str =
    "[physics]\n2d/run_on_separate_thread=true\n3d/run_on_separate_thread=true\n";

/// Methods that go with features which a game's own template may leave out, and then one that the
/// addon calls.
const TRIMMED: [&str; 4] = [
    "get_direct_space_state",
    "create_trimesh_shape",
    "set_use_xr",
    "update_configuration_warnings",
];
const NEEDED: &str = "is_editor_hint";

pub fn check(checkout: &Project, report: &mut Report) {
    let mut game = None;
    let mut check = |name: &str, work: &dyn Fn(&Export) -> Result<()>| {
        report.check(&format!("export: {name}"), || {
            let game = match &game {
                Some(game) => game,
                None => game.insert(export(checkout)?),
            };
            work(game)
        });
    };
    check("GDScript tests", &|game| test::run_all(&|| runner(game), ""));
    check("threaded physics", &threaded_physics);
    // Elsewhere a changed program would not pass for signed.
    if cfg!(target_os = "linux") {
        check("an engine that lacks methods", &trimmed_engine);
    }
}

/// The whole project as a game. It starts the scene that `GOAP_SCENE` names, if that is set.
pub fn export(checkout: &Project) -> Result<Export> {
    let folder = cache::scratch("tests")?;
    for (from, to) in
        [(layout::project(), folder.clone()), (layout::addon(), folder.join("addons/goap"))]
    {
        for path in layout::files(&from)? {
            let copy = to.join(path.strip_prefix(&from)?);
            layout::copy(&path, &copy)?;
            if path.with_file_name(".gdignore").exists() {
                layout::write(&copy.with_file_name(".gdignore"), "")?;
            }
        }
    }
    let settings = folder.join("project.godot");
    layout::write(&settings, layout::read(&settings)? + MAIN_SCENE)?;
    // The manual's tests look for it beside the project's folder.
    let output = cache::scratch("exported-tests")?;
    for page in layout::entries(&layout::root().join("docs"))?.iter().filter(|it| it.is_file()) {
        layout::copy(page, &output.join("docs").join(layout::name(page)))?;
    }
    layout::empty_folder(&output.join("game"))?;
    Export::of(&checkout.elsewhere(&folder), &output.join("game"), PRESET)
}

fn script(game: &Export, path: &str) -> Command {
    let mut command = game.headless();
    command.arg("--").arg(format!("--main={path}"));
    command
}

fn runner(game: &Export) -> Command {
    script(game, test::RUNNER)
}

fn threaded_physics(game: &Export) -> Result<()> {
    let settings = game.program().with_file_name("override.cfg");
    layout::write(&settings, THREADED_PHYSICS)?;
    let chaos = godot::run(&mut script(game, test::CHAOS), PROCESS_LIMIT, Echo::Always);
    let sight = test::run_all(&|| runner(game), "outside_physics");
    fs::remove_file(settings)?;
    let is_threaded = chaos?.iter().any(|line| line == "physics on a thread: true");
    ensure!(is_threaded, "the game did not read its override.cfg");
    sight
}

/// Renames methods in the game's program, which then lacks them.
fn trimmed_engine(game: &Export) -> Result<()> {
    let whole = fs::read(game.program())?;
    let without = |methods: &[&str]| {
        let mut program = whole.clone();
        for method in methods {
            let name = format!("{method}\0");
            let ends: Vec<_> =
                memchr::memmem::find_iter(&whole, &name).map(|at| at + method.len()).collect();
            ensure!(!ends.is_empty(), "the template has no {method}");
            ends.into_iter().for_each(|end| program[end - 1] = b'X');
        }
        layout::write(game.program(), program)
    };
    without(&TRIMMED)?;
    test::run_all(&|| runner(game), "scenarios/choosing")
        .context("without what it does not use")?;
    without(&[NEEDED])?;
    let mut log = Vec::new();
    let mut run = runner(game);
    crate::process::watch(run.arg("--filter=scenarios/choosing"), PROCESS_LIMIT, |line| {
        log.push(line.to_owned())
    })?;
    let said = |text: &str| log.iter().filter(|line| line.contains(text)).count();
    let is_named = said(&format!("{NEEDED}(), which this build of Godot lacks")) == 1;
    ensure!(is_named && said("panic") == 0 && said(" passed, ") == 1, "{}", log.join("\n"));
    layout::write(game.program(), &whole)
}
