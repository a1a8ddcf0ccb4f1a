//! Builds the library and puts it where the addon's manifest says.

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::platform::Platform;
use crate::{layout, process, zig};

/// Changes only the last step of the optimised build, so that the two share their dependencies.
const PORTABLE: &str = "rustc --package goap-godot --release --";

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    /// Whichever is installed, else a debug build: for work that only needs the classes to exist.
    Any,
    Debug,
    Optimised,
    /// Optimised, and linked so that it loads wherever official Godot does.
    Portable,
}

/// A ready-made library that stands in for cargo's build.
fn ready_made() -> Option<PathBuf> {
    process::setting("GOAP_LIBRARY").map(PathBuf::from)
}

pub fn install(build: Build) -> Result<()> {
    let host = Platform::host()?;
    if let Some(library) = ready_made() {
        eprintln!("Using GOAP_LIBRARY={}", library.display());
        return place(&library, host);
    }
    let (mut cargo, profile) = match build {
        Build::Any if host.library()?.exists() => return Ok(()),
        Build::Any | Build::Debug => (process::cargo("build --package goap-godot"), "debug"),
        Build::Optimised => (process::cargo("build --package goap-godot --release"), "release"),
        Build::Portable => return place(&build_portable(host)?, host),
    };
    process::run(&mut cargo)?;
    place(&layout::target().join(profile).join(host.cargo_file()), host)
}

/// Does the portable build's work quietly, in idle time, and installs nothing.
pub fn build_ahead() -> Result<()> {
    if ready_made().is_none() && Platform::host()? != Platform::Macos {
        process::output(link_portably(&mut process::idle_cargo(PORTABLE))?)?;
    }
    Ok(())
}

fn build_portable(host: Platform) -> Result<PathBuf> {
    if host == Platform::Macos {
        return build_universal();
    }
    process::run(link_portably(&mut process::cargo(PORTABLE))?)?;
    Ok(layout::target().join("release").join(host.cargo_file()))
}

fn link_portably(cargo: &mut Command) -> Result<&mut Command> {
    Ok(match Platform::host()? {
        Platform::LinuxX86_64 | Platform::LinuxArm64 => {
            cargo.arg(format!("-Clinker={}", zig::linker(ARCH)?.display()))
        }
        // Players need not have the Visual C++ runtime.
        Platform::WindowsX86_64 => cargo.arg("-Ctarget-feature=+crt-static"),
        Platform::Macos => cargo,
    })
}

/// One library for Intel and Apple processors.
fn build_universal() -> Result<PathBuf> {
    let file = Platform::Macos.cargo_file();
    let universal = layout::target().join(file);
    let mut lipo = Command::new("lipo");
    lipo.args(["-create", "-output"]).arg(&universal);
    for target in Platform::Macos.targets() {
        if !has_target(target)? {
            process::run(Command::new("rustup").args(["target", "add", target]))?;
        }
        process::run(process::cargo("build --package goap-godot --release --target").arg(target))?;
        lipo.arg(layout::target().join(target).join("release").join(file));
    }
    process::run(&mut lipo)?;
    Ok(universal)
}

/// Whether the Rust on the PATH has a standard library for `target`.
pub fn has_target(target: &str) -> Result<bool> {
    let mut rustc = Command::new("rustc");
    let folder = process::output(rustc.args(["--print", "target-libdir", "--target", target]))?;
    Ok(Path::new(folder.trim()).exists())
}

/// Copies a built library into the addon.
pub fn place(built: &Path, platform: Platform) -> Result<()> {
    let bytes = fs::read(built).with_context(|| format!("reading {}", built.display()))?;
    let library = platform.library()?;
    if fs::read(&library).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    // Overwriting it in place would crash a Godot that has it loaded.
    let staged = library.with_file_name(format!(".staged-{}", std::process::id()));
    layout::write(&staged, bytes)?;
    fs::rename(&staged, &library).with_context(|| format!("replacing {}", library.display()))
}
