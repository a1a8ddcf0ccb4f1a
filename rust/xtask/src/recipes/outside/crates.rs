//! The crates that stand without Godot, taken from a git repository.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::cache::scratch;
use crate::{cache, layout, process};

const CAKE: &str = include_str!("files/cake.json");
const CONSUMER: &str = include_str!("files/consumer.rs");

pub fn install_command() -> Result<()> {
    let (repository, folder) = (Repository::new()?, scratch("command")?);
    let mut install = cargo("install --locked --debug goap-cli", &folder);
    process::output(install.args(["--git", &repository.url(), "--root"]).arg(&folder))?;

    layout::write(&folder.join("cake.json"), CAKE)?;
    let mut goap = Command::new(folder.join(format!("bin/goap{EXE_SUFFIX}")));
    let printed = process::output(goap.current_dir(&folder).args(["plan", "cake.json", "--json"]))?;
    ensure_cake_plan(&serde_json::from_str::<Value>(&printed)?["plan"])
}

pub fn depend_on_planner() -> Result<()> {
    let (repository, folder) = (Repository::new()?, scratch("consumer")?);
    let manifest = format!(
        "[package]\nname = \"consumer\"\nedition = \"2024\"\n[workspace]\n\
         [dependencies]\ngoap-planner = {{ git = \"{}\" }}\n",
        repository.url()
    );
    layout::write(&folder.join("Cargo.toml"), manifest)?;
    layout::write(&folder.join("src/main.rs"), CONSUMER)?;
    layout::write(&folder.join("src/cake.json"), CAKE)?;
    ensure_cake_plan(&serde_json::from_str(&process::output(&mut cargo("run", &folder))?)?)
}

pub fn package() -> Result<()> {
    let repository = Repository::new()?;
    let arguments = "package --locked --workspace --exclude goap-godot --exclude xtask";
    // Cargo takes a packaged crate to be fixed by its version and its place, and would check one
    // crate against an earlier run's copy of another.
    let target = scratch("packages")?.join(cache::keyed("target", &repository.commit));
    process::output(cargo(arguments, &repository.folder).env("CARGO_TARGET_DIR", target)).map(drop)
}

fn ensure_cake_plan(plan: &Value) -> Result<()> {
    ensure!(*plan == json!(["bake", "eat", "eat"]), "{plan} is the wrong plan");
    Ok(())
}

/// Cargo in `folder`, keeping compiled dependencies from one run to the next.
fn cargo(arguments: &str, folder: &Path) -> Command {
    let mut cargo = process::idle_cargo(arguments);
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", layout::target().join("outside"));
    // One profile for all, and the quickest to compile.
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
    cargo
}

/// The checkout as it would be committed, in a repository of its own. The checkout's would leave
/// out uncommitted work, and cargo cannot fetch from a shallow clone.
struct Repository {
    folder: PathBuf,
    commit: String,
}

impl Repository {
    fn new() -> Result<Self> {
        let (root, folder) = (layout::root(), scratch("repository")?);
        let names = git(&root, "ls-files -z --cached --others --exclude-standard")?;
        for name in names.split('\0').filter(|name| root.join(name).is_file()) {
            layout::copy(&root.join(name), &folder.join(name))?;
        }
        git(&folder, "init")?;
        git(&folder, "add --all")?;
        git(&folder, "-c commit.gpgsign=false commit --no-verify --message snapshot")?;
        Ok(Self { commit: git(&folder, "rev-parse HEAD")?, folder })
    }

    fn url(&self) -> String {
        let path = self.folder.to_string_lossy().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/'))
    }
}

/// The same files always make the same commit, which cargo then need not build again.
fn git(folder: &Path, arguments: &str) -> Result<String> {
    let mut git = Command::new("git");
    for role in ["AUTHOR", "COMMITTER"] {
        git.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@test");
        git.env(format!("GIT_{role}_DATE"), "2000-01-01T00:00:00Z");
    }
    process::output(git.current_dir(folder).args(arguments.split(' ')))
}
