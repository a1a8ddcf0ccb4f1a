//! The private folder that tools are installed into, shared by a user's checkouts.

use std::env;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::{layout, process};

pub fn folder() -> Result<PathBuf> {
    let set = |name| process::setting(name).map(PathBuf::from);
    let base = set("XDG_CACHE_HOME").or_else(|| set("LOCALAPPDATA"));
    let base = base.or_else(|| Some(env::home_dir()?.join(".cache")));
    let folder = set("GOAP_CACHE").or(base.map(|base| base.join("goap")));
    Ok(std::path::absolute(folder.context("no home folder: set GOAP_CACHE")?)?)
}

/// `name` with a suffix that changes with `key`.
pub fn keyed(name: &str, key: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    format!("{name}-{:08x}", hasher.finish() as u32)
}

/// The folder of the tool called `name`, which `install` fills unless an earlier run finished it.
pub fn ensure(name: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    ensure_in(&folder()?, name, install)
}

pub fn ensure_in(
    cache: &Path,
    name: &str,
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    fs::create_dir_all(cache).with_context(|| format!("creating {}", cache.display()))?;
    // Another checkout may be installing the same tool.
    let lock = File::create(cache.join(format!("{name}.lock")))?;
    lock.lock()?;

    let tool = cache.join(name);
    let complete = tool.join(".complete");
    if !complete.exists() {
        eprintln!("Installing {name} into {}", tool.display());
        layout::empty_folder(&tool)?;
        install(&tool).with_context(|| format!("installing {name}"))?;
        File::create(complete)?;
    }
    Ok(tool)
}

/// An empty folder away from the checkout. It stays until the next run, to be looked into.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let folder = folder()?.join(keyed("scratch", layout::root())).join(name);
    layout::empty_folder(&folder)?;
    println!("Working in {}", folder.display());
    Ok(folder)
}
