//! Tools from PyPI, each in a private virtual environment.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cache, process};

const GDTOOLKIT: &[&str] = &["gdtoolkit==4.5.0", "lark==1.2.2"];

/// `gdformat` or `gdlint`.
pub fn gdtoolkit(program: &str) -> Result<Command> {
    Ok(Command::new(environment("gdtoolkit", GDTOOLKIT)?.join(program)))
}

/// The folder of programs of an environment that holds `requirements`.
pub fn environment(name: &str, requirements: &[&str]) -> Result<PathBuf> {
    let folder = cache::ensure(&cache::keyed(name, requirements), |folder| {
        let names = if cfg!(windows) { ["python", "py"] } else { ["python3", "python"] };
        let python = names.into_iter().find_map(process::on_path);
        let python = python.context("Python 3 is not on the PATH")?;
        process::run(Command::new(python).args(["-m", "venv"]).arg(folder))
            .context("on Debian and Ubuntu, the package python3-venv must be installed")?;
        let mut pip = Command::new(programs(folder).join("python"));
        process::run(pip.args(["-m", "pip", "install", "--quiet"]).args(requirements))
    })?;
    Ok(programs(&folder))
}

fn programs(environment: &Path) -> PathBuf {
    environment.join(if cfg!(windows) { "Scripts" } else { "bin" })
}
