//! Emscripten, which compiles for the web.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::conda;
use crate::platform::Platform;

/// A version that suits both Rust and Godot, and the tool that builds Godot.
const PACKAGES: &[&str] = &["emscripten=4.0.9", "scons"];

/// The folder that holds `emcc` and `scons`.
pub fn programs() -> Result<PathBuf> {
    let can_install = Platform::host()? == Platform::LinuxX86_64 && conda::is_available();
    ensure!(can_install, "it is built on Linux x86_64, with micromamba on the PATH");
    conda::whole_environment("emscripten", PACKAGES)
}
