//! Builds the library for other platforms than this one.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};

use crate::platform::Platform;
use crate::{apt, binary, cache, conda, emscripten, layout, process, zig};

pub const MINGW: &str = "x86_64-w64-mingw32-gcc";
/// Godot's own oldest Android.
const ANDROID_LINKER: &str =
    "toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android24-clang";
/// For a Rust that lacks the targets. Being the oldest supported, it checks that promise too.
const CONDA_RUST: &[&str] = &[
    "rust=1.94.0",
    "rust-src=1.94.0",
    "rust-std-aarch64-apple-darwin=1.94.0",
    "rust-std-aarch64-unknown-linux-gnu=1.94.0",
    "rust-std-x86_64-apple-darwin=1.94.0",
    "rust-std-x86_64-unknown-linux-gnu=1.94.0",
];
/// Godot for the web has no exceptions of either kind, and brings the C library itself. These flags
/// are unstable, so the web is always built with `CONDA_RUST`.
const WEB_FLAGS: &str = "-Zemscripten-wasm-eh=false -Cllvm-args=-enable-emscripten-cxx-exceptions=0 \
                         -Zlink-native-libraries=no -Zdefault-visibility=hidden";

/// Installs what it can of the tools for `platform`. The error says what this machine lacks.
pub fn prepare(platform: Platform) -> Result<()> {
    match (Platform::host()?, platform) {
        (Platform::Macos, Platform::Macos | Platform::Ios) => {}
        (_, Platform::Web { .. }) => return emscripten::programs().map(drop),
        (_, Platform::Ios) => bail!("it is built on macOS"),
        (Platform::LinuxX86_64, Platform::WindowsX86_64) => {
            apt::ensure(&[MINGW], &["gcc-mingw-w64-x86-64-win32"])?;
        }
        (Platform::LinuxX86_64, Platform::AndroidArm64) => _ = android_linker()?,
        (Platform::LinuxX86_64, _) => {}
        _ => bail!("it is built on its own platform, or on Linux x86_64"),
    }
    for target in platform.targets() {
        if has_target(target)? || is_in_conda(platform)? {
            continue;
        }
        process::output(Command::new("rustup").args(["target", "add", target]))
            .with_context(|| format!("Rust lacks the target {target}"))?;
    }
    Ok(())
}

/// Builds the library for a platform that has been prepared, puts it in the addon, and checks it.
pub fn install(platform: Platform) -> Result<()> {
    let mut parts = Vec::new();
    for target in platform.targets() {
        let mut cargo = cargo(platform, target, "rustc --package goap-godot --release")?;
        process::run(cargo.arg("--").args(link_arguments(platform)?))?;
        parts.push(fs::read(folder().join(target).join("release").join(platform.cargo_file()))?);
    }
    let bytes = if parts.len() > 1 { binary::make_universal(&parts)? } else { parts.concat() };
    let library = platform.library()?;
    layout::replace(&library, &bytes)?;
    // Even if it came out the same, or `just package` would call it older than the source.
    File::options().write(true).open(library)?.set_modified(SystemTime::now())?;
    binary::check(platform)
}

/// Cargo, set up to compile and link for one of the targets of a platform that has been prepared.
pub fn cargo(platform: Platform, target: &str, arguments: &str) -> Result<Command> {
    let mut cargo = process::cargo(arguments);
    cargo.args(["--target", target]).env("CARGO_TARGET_DIR", folder());
    let linker = format!("CARGO_TARGET_{}_LINKER", target.to_uppercase().replace('-', "_"));
    match platform {
        Platform::LinuxArm64 => _ = cargo.env(linker, zig::linker("aarch64")?),
        Platform::AndroidArm64 => _ = cargo.env(linker, android_linker()?),
        _ => {}
    }
    if !matches!(platform, Platform::Web { .. }) && has_target(target)? {
        return Ok(cargo);
    }

    let mut programs = vec![conda::environment("rust", CONDA_RUST)?];
    if let Platform::Web { threads } = platform {
        programs.push(emscripten::programs()?);
        let mut flags = WEB_FLAGS.to_owned();
        cargo.arg("--features=godot/experimental-wasm");
        if threads {
            flags += " -Ctarget-feature=+atomics -Clink-arg=-pthread";
        } else {
            cargo.arg("--features=godot/experimental-wasm-nothreads");
        }
        cargo.env("CARGO_TARGET_WASM32_UNKNOWN_EMSCRIPTEN_RUSTFLAGS", flags);
    }
    process::prefer_programs(&mut cargo, programs)?;
    // `cargo run` points this at the other compiler's libraries.
    cargo.env_remove("LD_LIBRARY_PATH");
    if matches!(platform, Platform::WindowsX86_64 | Platform::Web { .. }) {
        // conda-forge has no standard library for these, only its source.
        cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std=std,panic_unwind");
    }
    Ok(cargo)
}

fn link_arguments(platform: Platform) -> Result<Vec<String>> {
    let install_name = format!("@rpath/{}", layout::name(&platform.library()?));
    Ok(match platform {
        // Android 15 has pages of 16 KiB.
        Platform::AndroidArm64 => vec!["-Clink-arg=-Wl,-z,max-page-size=16384".into()],
        Platform::Macos | Platform::Ios if Platform::host()? == Platform::Macos => {
            vec![format!("-Clink-arg=-Wl,-adhoc_codesign,-install_name,{install_name}")]
        }
        // Zig's own linker would ask for macOS 13, and export every symbol.
        Platform::Macos => vec![
            "-Clinker=rust-lld".into(),
            "-Clinker-flavor=ld64.lld".into(),
            format!("-Clink-args=-adhoc_codesign -install_name {install_name}"),
            format!("-Lnative={}", apple_stubs()?.display()),
        ],
        // Above -O1, Emscripten asks for a newer Binaryen than conda-forge gives it.
        Platform::Web { .. } => vec!["-Clink-args=-sSIDE_MODULE=2 -O1".into()],
        _ => Vec::new(),
    })
}

/// The list of what macOS's C library offers, under each name that Rust links. No SDK is needed.
fn apple_stubs() -> Result<PathBuf> {
    let stub = zig::library_folder()?.join("libc/darwin/libSystem.tbd");
    cache::ensure(&cache::keyed("apple-stubs", &stub), |folder| {
        let names = ["libSystem.tbd", "libc.tbd", "libm.tbd", "libiconv.tbd"];
        names.into_iter().try_for_each(|name| layout::copy(&stub, &folder.join(name)))
    })
}

fn android_linker() -> Result<PathBuf> {
    let ndk = process::setting("ANDROID_NDK_HOME").context("ANDROID_NDK_HOME names no NDK")?;
    let linker = Path::new(&ndk).join(ANDROID_LINKER);
    ensure!(linker.exists(), "the NDK in ANDROID_NDK_HOME has no {ANDROID_LINKER}");
    Ok(linker)
}

fn is_in_conda(platform: Platform) -> Result<bool> {
    let is_listed = !matches!(platform, Platform::AndroidArm64 | Platform::Ios);
    Ok(is_listed && Platform::host()? == Platform::LinuxX86_64 && conda::is_available())
}

/// Whether the Rust on the PATH has a standard library for `target`.
fn has_target(target: &str) -> Result<bool> {
    let mut rustc = Command::new("rustc");
    let folder = process::output(rustc.args(["--print", "target-libdir", "--target", target]))?;
    Ok(Path::new(folder.trim()).exists())
}

fn folder() -> PathBuf {
    layout::target().join("cross")
}
