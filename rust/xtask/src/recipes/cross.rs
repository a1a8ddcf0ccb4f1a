//! `just cross`: builds the libraries of other platforms, and on Linux x86_64 runs the tests under
//! Wine and QEMU.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::godot::{self, Project};
use crate::library::Build;
use crate::platform::Platform;
use crate::report::Report;
use crate::toolchain::{self, MINGW};
use crate::{apt, cache, layout, process};

const ARM64_ROOT: &str = "/usr/aarch64-linux-gnu";
/// Each test program gets 4 GiB, so that a runaway search fails before the machine runs out, and
/// 15 minutes, since QEMU hangs when it is refused memory.
const LIMITS: &str = "timeout --foreground --signal=KILL 15m prlimit --data=4294967296";

/// With no filter, it leaves out what this machine has no tools for.
pub fn run(filter: &str) -> Result<()> {
    let (host, mut report) = (Platform::host()?, Report::new(filter));
    for platform in Platform::ALL.into_iter().filter(|&platform| platform != host) {
        if filter.is_empty()
            && let Err(lack) = toolchain::prepare(platform)
        {
            println!("Leaving out {}: {lack:#}", platform.key());
            continue;
        }
        report.check(&format!("{}-library", platform.key()), || {
            toolchain::prepare(platform).and_then(|()| toolchain::install(platform))
        });
        if matches!(platform, Platform::WindowsX86_64 | Platform::LinuxArm64) {
            report.check(&format!("{}-tests", platform.key()), || test(platform));
        }
        if platform == Platform::LinuxArm64 {
            report.check("linux.arm64-godot", run_in_godot);
        }
    }
    report.finish()
}

/// Debian has Godot for arm64, though not for Windows.
fn run_in_godot() -> Result<()> {
    ensure!(Platform::host()? == Platform::LinuxX86_64, "this needs Linux on x86_64");
    apt::ensure(&["qemu-aarch64"], &["qemu-user"])?;
    let project = Project::ready(Build::Any)?.run_by(godot::emulated_arm64()?);
    super::test::gdscript(&project, "")
}

fn test(platform: Platform) -> Result<()> {
    let tests = "test --no-fail-fast --workspace --exclude goap-godot --exclude xtask";
    toolchain::prepare(platform)?;
    let mut cargo = toolchain::cargo(platform, platform.targets()[0], tests)?;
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
