//! `just cross`: builds the libraries for Windows and Linux arm64 on Linux x86_64, and runs the
//! tests under Wine and QEMU.

use std::env;
use std::fs::File;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Result, ensure};

use crate::godot::{self, Project};
use crate::library::Build;
use crate::platform::Platform;
use crate::report::Report;
use crate::{apt, binary, cache, conda, layout, library, process, zig};

const MINGW: &str = "x86_64-w64-mingw32-gcc";
const ARM64_ROOT: &str = "/usr/aarch64-linux-gnu";
/// Each test program gets 4 GiB, so that a runaway search fails before the machine runs out, and
/// 15 minutes, since QEMU hangs when it is refused memory.
const LIMITS: &str = "timeout --foreground --signal=KILL 15m prlimit --data=4294967296";
/// For a Rust that lacks the targets. Being the oldest supported, it checks that promise too.
const CONDA_RUST: &[&str] = &[
    "rust=1.94.0",
    "rust-src=1.94.0",
    "rust-std-aarch64-unknown-linux-gnu=1.94.0",
    "rust-std-x86_64-unknown-linux-gnu=1.94.0",
];

pub fn run(filter: &str) -> Result<()> {
    ensure!(Platform::host()? == Platform::LinuxX86_64, "cross builds need Linux on x86_64");
    let mut report = Report::new(filter);
    for platform in [Platform::WindowsX86_64, Platform::LinuxArm64] {
        report.check(&format!("{}-library", platform.key()), || build(platform));
        report.check(&format!("{}-tests", platform.key()), || test(platform));
    }
    report.check("linux.arm64-godot", run_in_godot);
    report.finish()
}

/// Debian has Godot for arm64, though not for Windows.
fn run_in_godot() -> Result<()> {
    apt::ensure(&["qemu-aarch64"], &["qemu-user"])?;
    let project = Project::ready(Build::Any)?.run_by(godot::emulated_arm64()?);
    super::test::gdscript(&project, "")
}

fn build(platform: Platform) -> Result<()> {
    process::run(&mut cargo(platform, "build --package goap-godot --release")?)?;
    let built = folder().join(platform.targets()[0]).join("release").join(platform.cargo_file());
    library::place(&built, platform)?;
    // Even if it came out the same, or `just package` would call it older than the source.
    File::options().write(true).open(platform.library()?)?.set_modified(SystemTime::now())?;
    binary::check(platform)
}

fn test(platform: Platform) -> Result<()> {
    let tests = "test --no-fail-fast --workspace --exclude goap-godot --exclude xtask";
    let mut cargo = cargo(platform, tests)?;
    if platform == Platform::WindowsX86_64 {
        use_wine(&mut cargo)?;
    } else {
        let needed = ["qemu-aarch64", &format!("{ARM64_ROOT}/lib/libc.so.6")];
        apt::ensure(&needed, &["qemu-user", "libc6-arm64-cross"])?;
        // A variable, so that tests which start the `goap` command run it the same way.
        let runner = format!("{LIMITS} qemu-aarch64 -L {ARM64_ROOT}");
        cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", runner);
    }
    // Unoptimised code takes longer to emulate than optimised code takes to compile.
    process::run(cargo.env("CARGO_PROFILE_DEV_OPT_LEVEL", "1"))
}

fn use_wine(cargo: &mut Command) -> Result<()> {
    apt::ensure(&["wine"], &["wine", "wine64"])?;
    // Rust's random numbers come from a function that Wine 8 lacks, so it is forwarded to one that
    // it has.
    let folder = cache::ensure("wine", |folder| {
        let exports = folder.join("bcryptprimitives.def");
        layout::write(&exports, "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")?;
        let mut gcc = Command::new(MINGW);
        process::run(gcc.arg("-shared").arg(&exports).arg("-o").arg(exports.with_extension("dll")))
    })?;
    cargo.env("WINEPATH", &folder).env("WINEPREFIX", folder.join("prefix"));
    // Without the overrides, Wine offers to download Mono and Gecko.
    cargo.env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree,mshtml=");
    // Not a variable, or tests that start the `goap` command would look for Wine inside Wine.
    let runner = format!("target.x86_64-pc-windows-gnu.runner='{LIMITS} wine'");
    cargo.args(["--config", &runner]);
    Ok(())
}

/// Cargo, set up to compile and link for `platform`.
fn cargo(platform: Platform, arguments: &str) -> Result<Command> {
    let target = platform.targets()[0];
    let is_windows = platform == Platform::WindowsX86_64;
    let mut cargo = process::cargo(arguments);
    cargo.args(["--target", target]).env("CARGO_TARGET_DIR", folder());
    if is_windows {
        apt::ensure(&[MINGW], &["gcc-mingw-w64-x86-64-win32"])?;
    } else {
        cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", zig::linker("aarch64")?);
    }
    if library::has_target(target)? {
        return Ok(cargo);
    }

    ensure!(conda::is_available(), "run `rustup target add {target}`, or install micromamba");
    let path = env::var_os("PATH").unwrap_or_default();
    let programs = conda::environment("rust", CONDA_RUST)?;
    cargo.env("PATH", env::join_paths([programs].into_iter().chain(env::split_paths(&path)))?);
    // `cargo run` points this at the other compiler's libraries.
    cargo.env_remove("LD_LIBRARY_PATH");
    if is_windows {
        // conda-forge has no standard library for MinGW, only its source.
        cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std=std,panic_unwind");
    }
    Ok(cargo)
}

fn folder() -> PathBuf {
    layout::target().join("cross")
}
