//! The logic behind the `just` recipes. `recipes` holds one file per recipe; the other modules are
//! what they share.

mod apt;
mod archive;
mod binary;
mod cache;
mod conda;
mod emscripten;
mod godot;
mod layout;
mod library;
mod manual;
mod platform;
mod process;
mod python;
mod recipes;
mod report;
mod toolchain;
mod zig;

use std::process::ExitCode;

use anyhow::{Result, bail};

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match dispatch(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(arguments: &[&str]) -> Result<()> {
    let word = |index: usize| arguments.get(index).copied().unwrap_or("");
    let from = |index: usize| arguments.get(index..).unwrap_or_default();
    match word(0) {
        "bench" => recipes::bench::run(word(1), from(2)),
        "build" => library::install(library::Build::Optimised),
        "cross" => recipes::cross::run(word(1)),
        "demo" => recipes::demo::run(word(1), from(2)),
        "fmt" => recipes::lint::format(),
        "lint" => recipes::lint::run(word(1)),
        "manual" => recipes::package::write_manual(),
        "notices" => recipes::notices::write(),
        "package" => recipes::package::run(word(1)),
        "soak" => recipes::bench::soak(from(1)),
        "test" => recipes::test::run(word(1), word(2)),
        "test-godot" => recipes::test::run_gdscript(word(1)),
        "uids" => godot::Project::open(library::Build::Any)?.import(),
        "web" => recipes::web::run(word(1)),
        other => bail!("no recipe \"{other}\"; `just --list` names them"),
    }
}
