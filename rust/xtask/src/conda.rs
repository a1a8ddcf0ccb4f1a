//! Tools from conda-forge, for those who have micromamba.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{cache, process};

pub fn is_available() -> bool {
    cfg!(unix) && process::on_path("micromamba").is_some()
}

/// The folder of programs of an environment that holds `packages` and nothing else: what they
/// depend on is a C toolchain and its libraries, which whoever builds Rust already has.
pub fn environment(name: &str, packages: &[&str]) -> Result<PathBuf> {
    create(name, packages, &["--no-deps"])
}

/// The same, with all that the packages depend on.
pub fn whole_environment(name: &str, packages: &[&str]) -> Result<PathBuf> {
    create(name, packages, &[])
}

fn create(name: &str, packages: &[&str], options: &[&str]) -> Result<PathBuf> {
    let folder = cache::ensure(&cache::keyed(name, packages), |folder| {
        let mut create = Command::new("micromamba");
        create.args(["create", "--quiet", "--yes", "--override-channels"]).args(options);
        create.args(["--channel", "conda-forge", "--prefix"]).arg(folder.join("env"));
        process::run(create.args(packages))
    })?;
    Ok(folder.join("env/bin"))
}
