//! Debian's Godot, unpacked into a private folder.
//!
//! Debian 12 and 13 carry only Godot 3. The next release has Godot 4, built against a newer libc,
//! so its libraries are unpacked too and the binaries are pointed at them. Apt checks the
//! signatures. Nothing needs root, and the system's packages stay as they are.

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cache, layout, process};

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const BINARIES: [&str; 3] = ["godot", "godot-template-debug", "godot-template-release"];
const SUPPORT: [&str; 4] = ["patchelf", "libgl1", "libgl1-mesa-dri", "libglx-mesa0"];

/// Debian itself: the systems derived from it have neither its mirrors nor its keys.
pub fn is_host() -> bool {
    let release = fs::read_to_string("/etc/os-release").unwrap_or_default();
    release.lines().any(|line| line == "ID=debian")
}

pub fn editor() -> Result<PathBuf> {
    let prefix = cache::ensure("godot-debian", |prefix| {
        unpack(prefix, &[], &[BINARIES.as_slice(), &SUPPORT].concat())?;
        relocate(prefix)?;
        process::run(Command::new(prefix.join("usr/bin/godot")).args(["--headless", "--version"]))
    });
    Ok(prefix.context("set GODOT to use a Godot of your own")?.join("usr/bin/godot"))
}

/// A script that runs the editor for Linux arm64 under QEMU.
pub fn emulated_arm64() -> Result<PathBuf> {
    let prefix = cache::ensure("godot-debian-arm64", |prefix| {
        unpack(prefix, &["-oAPT::Architecture=arm64", "-oAPT::Architectures=arm64"], &["godot"])?;
        let script = r#"#!/bin/sh
export GOAP_SLOWDOWN=5
root=$(dirname "$0")/usr
libraries=$root/lib/aarch64-linux-gnu
exec qemu-aarch64 -L "$root" -E LD_LIBRARY_PATH="$libraries:$libraries/pulseaudio" "$root/bin/godot" "$@"
"#;
        layout::write(&prefix.join("godot"), script)?;
        process::run(Command::new("chmod").arg("+x").arg(prefix.join("godot")))
    });
    Ok(prefix?.join("godot"))
}

fn unpack(prefix: &Path, options: &[&str], packages: &[&str]) -> Result<()> {
    let work = prefix.join("apt");
    for package in download(&work, options, packages)? {
        process::run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(prefix))?;
    }
    Ok(fs::remove_dir_all(work)?)
}

/// Fetches the packages and all that they depend on.
fn download(work: &Path, options: &[&str], packages: &[&str]) -> Result<Vec<PathBuf>> {
    let apt_get = private_apt(work, "deb", &[SUITE], options)?;
    let fetch = ["install", "--yes", "--download-only", "--no-install-recommends"];
    process::run(apt_get().args(fetch).args(packages))?;

    let mut files = layout::entries(&work.join("cache/archives"))?;
    files.retain(|path| layout::has_extension(path, "deb"));
    Ok(files)
}

/// Fetches the upstream archive of each source package. `NAME/trixie` takes Debian 13's.
pub fn download_sources(work: &Path, packages: &[&str]) -> Result<Vec<PathBuf>> {
    let apt_get = private_apt(work, "deb-src", &[SUITE, "trixie"], &[])?;
    let fetch = ["source", "--download-only", "--tar-only"];
    process::run(apt_get().current_dir(work).args(fetch).args(packages))?;

    let mut files = layout::entries(work)?;
    files.retain(|path| layout::name(path).contains(".orig.tar."));
    Ok(files)
}

/// Makes `apt-get` commands that have a state of their own in `work`, with fresh lists of `kind`.
fn private_apt(
    work: &Path,
    kind: &str,
    suites: &[&str],
    options: &[&str],
) -> Result<impl Fn() -> Command> {
    let mut targets = Command::new("apt-get");
    targets.args(["indextargets", "--no-release-info", "--format", "$(REPO_URI)"]);
    let sources = process::output(&mut targets)?;
    let mirror = mirror(&sources).context("apt's sources name no Debian mirror")?;

    for folder in ["lists/partial", "cache/archives/partial", "none"] {
        fs::create_dir_all(work.join(folder))?;
    }
    layout::write(&work.join("status"), "")?;
    let source = |suite| format!("{kind} [signed-by={KEYRING}] {mirror} {suite} main\n");
    layout::write(&work.join("sources.list"), suites.iter().map(source).collect::<String>())?;

    let user = process::output(Command::new("id").arg("-un"))?;
    let apt_get = move || {
        let mut command = Command::new("apt-get");
        command.arg("-qq").args(options).arg(format!("-oAPT::Sandbox::User={}", user.trim()));
        for (option, path) in [
            ("Etc::sourcelist", "sources.list"),
            ("Etc::sourceparts", "none"),
            ("Etc::preferences", "no-preferences"),
            ("Etc::preferencesparts", "none"),
            ("State::lists", "lists"),
            ("State::status", "status"),
            ("Cache", "cache"),
        ] {
            command.arg(format!("-oDir::{option}={}", work.join(path).display()));
        }
        command
    };
    process::run(apt_get().arg("update"))?;
    Ok(apt_get)
}

/// The main archive among apt's sources. Cloud images reach it through a list of mirrors.
fn mirror(sources: &str) -> Option<&str> {
    let mut addresses = sources.lines().map(|line| line.trim_end_matches('/'));
    addresses
        .find(|address| {
            let is_direct = address.ends_with("/debian") && address.matches('/').count() == 3;
            is_direct || address.ends_with("/debian.list")
        })
        .or_else(|| sources.lines().find(|address| address.ends_with("/debian/")))
}

/// Points the binaries at the private loader and libraries.
fn relocate(prefix: &Path) -> Result<()> {
    let libraries = prefix.join(format!("usr/lib/{ARCH}-linux-gnu"));
    let files = layout::files(&libraries)?;
    let loader = files.iter().find(|path| layout::name(path).starts_with("ld-linux"));
    let loader = loader.context("the packages hold no loader")?;
    let patchelf = || {
        let mut command = Command::new(loader);
        command.arg("--library-path").arg(&libraries).arg(prefix.join("usr/bin/patchelf"));
        command
    };

    // A library with a run path of its own would look past the private folder.
    for library in files.iter().filter(|path| layout::name(path).contains(".so")) {
        let run_path = process::output(patchelf().arg("--print-rpath").arg(library));
        if run_path.is_ok_and(|path| !path.trim().is_empty()) {
            process::run(patchelf().arg("--remove-rpath").arg(library))?;
        }
    }
    let run_path = format!("{0}:{0}/pulseaudio", libraries.display());
    for binary in BINARIES {
        let mut patch = patchelf();
        patch.arg("--set-interpreter").arg(loader).args(["--force-rpath", "--set-rpath"]);
        process::run(patch.arg(&run_path).arg(prefix.join("usr/bin").join(binary)))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_archive_is_told_from_security_and_third_party_sources() {
        let others = "http://a.test/debian-security/\nhttps://b.test/linux/debian/\n";
        let sources = format!("{others}http://a.test/debian/\n");
        assert_eq!(mirror(&sources), Some("http://a.test/debian"));
        assert_eq!(mirror("http://a.test/pub/debian/"), Some("http://a.test/pub/debian/"));
        assert_eq!(mirror("mirror+file:/etc/debian.list/"), Some("mirror+file:/etc/debian.list"));
        assert_eq!(mirror("https://b.test/apt/"), None);
    }
}
