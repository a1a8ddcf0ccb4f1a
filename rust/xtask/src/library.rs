//! Builds the library and puts it where the addon's manifest says.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::platform::Platform;
use crate::{layout, process};

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    /// Whichever is installed, else a debug build: for work that only needs the classes to exist.
    Any,
    Debug,
    Optimised,
}

/// A ready-made library that stands in for cargo's build.
pub fn ready_made() -> Option<PathBuf> {
    env::var_os("GOAP_LIBRARY").filter(|path| !path.is_empty()).map(PathBuf::from)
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
    };
    process::run(&mut cargo)?;
    place(&layout::target().join(profile).join(host.cargo_file()), host)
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
