//! Zig as a linker, since it can link against an older glibc than this machine's, and for another
//! processor.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{cache, layout, process, python};

/// The newest glibc that a Linux library may need. Official Godot needs the same.
pub const GLIBC: &str = "2.28";
/// `cargo-zigbuild` translates the arguments that rustc means for gcc.
const PACKAGES: &[&str] = &["cargo-zigbuild==0.23.4", "ziglang==0.15.2"];

/// Where Zig keeps the headers and stubs of each system's C library.
pub fn library_folder() -> Result<PathBuf> {
    let mut python = Command::new(python::environment("zig", PACKAGES)?.join("python"));
    let package =
        process::output(python.args(["-c", "import ziglang; print(ziglang.__path__[0])"]))?;
    Ok(PathBuf::from(package.trim()).join("lib"))
}

/// A program that rustc can use as its linker for Linux on `architecture`.
pub fn linker(architecture: &str) -> Result<PathBuf> {
    let programs = python::environment("zig", PACKAGES)?;
    let programs = programs.to_string_lossy().replace('\'', r"'\''");
    let script = format!(
        "#!/bin/sh\n\
         export CARGO_ZIGBUILD_PYTHON_PATH='{programs}/python'\n\
         exec '{programs}/cargo-zigbuild' zig cc -- -target {architecture}-linux-gnu.{GLIBC} \"$@\"\n"
    );
    let folder = cache::ensure(&cache::keyed("linker", &script), |folder| {
        layout::write(&folder.join("cc"), &script)?;
        layout::make_executable(&folder.join("cc"))
    })?;
    Ok(folder.join("cc"))
}
