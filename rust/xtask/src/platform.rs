//! The platforms that the addon has a library for.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use crate::layout;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    LinuxX86_64,
    LinuxArm64,
    WindowsX86_64,
    Macos,
    AndroidArm64,
    Ios,
    /// A game can load only the library that matches its export's thread support.
    Web {
        threads: bool,
    },
}

impl Platform {
    pub const ALL: [Self; 8] = [
        Self::LinuxX86_64,
        Self::LinuxArm64,
        Self::WindowsX86_64,
        Self::Macos,
        Self::AndroidArm64,
        Self::Ios,
        Self::Web { threads: false },
        Self::Web { threads: true },
    ];

    pub fn host() -> Result<Self> {
        Ok(match (OS, ARCH) {
            ("linux", "x86_64") => Self::LinuxX86_64,
            ("linux", "aarch64") => Self::LinuxArm64,
            ("windows", "x86_64") => Self::WindowsX86_64,
            ("macos", _) => Self::Macos,
            _ => bail!("the addon has no library for {OS} on {ARCH}"),
        })
    }

    /// Its feature tags, as under `[libraries]` in the addon's manifest.
    pub fn key(self) -> &'static str {
        match self {
            Self::LinuxX86_64 => "linux.x86_64",
            Self::LinuxArm64 => "linux.arm64",
            Self::WindowsX86_64 => "windows.x86_64",
            Self::Macos => "macos",
            Self::AndroidArm64 => "android.arm64",
            Self::Ios => "ios.arm64",
            Self::Web { threads: false } => "web.wasm32.nothreads",
            Self::Web { threads: true } => "web.wasm32.threads",
        }
    }

    /// The Rust targets that a release is built for. Windows is cross-built with MinGW.
    pub fn targets(self) -> &'static [&'static str] {
        match self {
            Self::LinuxX86_64 => &["x86_64-unknown-linux-gnu"],
            Self::LinuxArm64 => &["aarch64-unknown-linux-gnu"],
            Self::WindowsX86_64 => &["x86_64-pc-windows-gnu"],
            Self::Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
            Self::AndroidArm64 => &["aarch64-linux-android"],
            Self::Ios => &["aarch64-apple-ios"],
            Self::Web { .. } => &["wasm32-unknown-emscripten"],
        }
    }

    /// The name that cargo gives the library.
    pub fn cargo_file(self) -> &'static str {
        match self {
            Self::LinuxX86_64 | Self::LinuxArm64 | Self::AndroidArm64 => "libgoap_godot.so",
            Self::WindowsX86_64 => "goap_godot.dll",
            Self::Macos | Self::Ios => "libgoap_godot.dylib",
            Self::Web { .. } => "goap_godot.wasm",
        }
    }

    /// Where Godot looks for the library. Without `single`, a double-precision Godot would load it.
    pub fn library(self) -> Result<PathBuf> {
        Ok(layout::addon().join(manifest_value(&format!("{}.single", self.key()))?))
    }
}

/// A value from the addon's manifest, which is the one place that names files and symbols.
pub fn manifest_value(key: &str) -> Result<String> {
    let manifest = layout::read(&layout::addon().join("goap.gdextension"))?;
    let mut entries = manifest.lines().filter_map(|line| line.split_once('='));
    let entry = entries.find(|(name, _)| name.trim() == key);
    let (_, value) = entry.with_context(|| format!("goap.gdextension has no {key}"))?;
    Ok(value.trim().trim_matches('"').to_owned())
}
