//! `just bench` and `just soak`: the long runs, on the optimised library. Benchmarks run in a
//! release export.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::exported;
use crate::godot::{self, Echo, Project};
use crate::library::Build;
use crate::report::Report;
use crate::{layout, process};

const PLANNER: &str = "planner";
const BENCH_LIMIT: Duration = Duration::from_secs(60 * 60);
const SOAK_LIMIT: Duration = Duration::from_secs(4 * 60 * 60);

/// Runs the benchmark called `only`, or all when it is empty.
pub fn run(only: &str, arguments: &[&str]) -> Result<()> {
    let mut names = layout::scene_names("benchmarks")?;
    names.insert(0, PLANNER.to_owned());
    let known = names.join(", ");
    names.retain(|name| only.is_empty() || name == only);
    ensure!(!names.is_empty(), "no benchmark \"{only}\"; there are: {known}");

    let (mut report, mut game) = (Report::new(""), None);
    for name in names {
        report.check(&name, || {
            if name != PLANNER {
                let game = match &game {
                    Some(game) => game,
                    None => game.insert(exported::export(&Project::ready(Build::Optimised)?)?),
                };
                let mut game = game.headless();
                game.env("GOAP_SCENE", Project::scene("benchmarks", &name)?)
                    .env("GOAP_PROJECT", layout::project())
                    .arg("--")
                    .args(arguments);
                return godot::run(&mut game, BENCH_LIMIT, Echo::Always).map(drop);
            }
            let mut cargo = process::cargo("run --release --manifest-path rust/bench/Cargo.toml");
            process::run(cargo.arg("--").args(arguments))
        });
    }
    report.finish()
}

pub fn soak(arguments: &[&str]) -> Result<()> {
    let scene = Project::scene("tests", "soak")?;
    let mut godot = Project::ready(Build::Optimised)?.headless();
    godot::run(godot.args([&scene, "--"]).args(arguments), SOAK_LIMIT, Echo::Always).map(drop)
}
