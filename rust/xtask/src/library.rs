//! Builds the library and puts it where the addon's manifest says.

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::platform::Platform;
use crate::{layout, process, toolchain, zig};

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
        // One library for Intel and Apple processors.
        Build::Portable if host == Platform::Macos => {
            return toolchain::prepare(host).and_then(|()| toolchain::install(host));
        }
        Build::Portable => (link_portably(process::cargo(PORTABLE))?, "release"),
    };
    process::run(&mut cargo)?;
    place(&layout::target().join(profile).join(host.cargo_file()), host)
}

/// Does the portable build's work quietly, in idle time, and installs nothing.
pub fn build_ahead() -> Result<()> {
    if ready_made().is_none() && Platform::host()? != Platform::Macos {
        process::output(&mut link_portably(process::idle_cargo(PORTABLE))?)?;
    }
    Ok(())
}

fn link_portably(mut cargo: Command) -> Result<Command> {
    cargo.arg(match Platform::host()? {
        // Players need not have the Visual C++ runtime.
        Platform::WindowsX86_64 => "-Ctarget-feature=+crt-static".into(),
        _ => format!("-Clinker={}", zig::linker(ARCH)?.display()),
    });
    Ok(cargo)
}

/// Copies a built library into the addon.
fn place(built: &Path, platform: Platform) -> Result<()> {
    let bytes = fs::read(built).with_context(|| format!("reading {}", built.display()))?;
    layout::replace(&platform.library()?, &bytes)
}
