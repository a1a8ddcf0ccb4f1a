//! System packages that some checks need.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process;

/// A virtual display, through `xvfb-run`.
pub fn ensure_display() -> Result<()> {
    ensure(&["xvfb-run", "xauth"], &["xvfb", "xauth"])
}

/// Installs `packages` unless all that is `needed` is there, each a program on the PATH or an
/// absolute path. Never asks for a password.
pub fn ensure(needed: &[&str], packages: &[&str]) -> Result<()> {
    if needed.iter().all(|file| process::on_path(file).is_some()) {
        return Ok(());
    }
    let advice = format!("this needs the system packages {}", packages.join(", "));
    ensure!(process::on_path("apt-get").is_some(), advice);
    eprintln!("Installing the system packages {}", packages.join(", "));
    let is_root = process::output(Command::new("id").arg("-u"))?.trim() == "0";
    let apt_get = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args((!is_root).then_some("--non-interactive"));
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
        command
    };
    // One unreachable third-party source fails the update, and need not stop the install.
    if let Err(error) = process::output(apt_get().arg("update")) {
        eprintln!("{error}");
    }
    let install = ["install", "--yes", "--no-install-recommends"];
    process::output(apt_get().args(install).args(packages)).context(advice).map(drop)
}
