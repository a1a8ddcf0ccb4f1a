//! `just package`: the zip that users unpack into their projects.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::notices;
use crate::library::{self, Build};
use crate::platform::{self, Platform};
use crate::{archive, binary, layout};

const DOCUMENTS: [&str; 3] = ["README.md", "LICENSE", notices::FILE];

pub fn run() -> Result<()> {
    notices::check()?;
    library::install(Build::Portable)?;
    let sources_changed = sources_changed()?;
    let mut built = Vec::new();
    for platform in Platform::ALL {
        let library = platform.library()?;
        if !library.exists() {
            println!("There is no library for {}, so the zip will not work there", platform.key());
            continue;
        }
        if platform != Platform::host()? && library.metadata()?.modified()? < sources_changed {
            println!("warning: the library for {} is older than the source", platform.key());
        }
        built.push(platform);
    }
    let zip = write(&built, &layout::root().join("dist"))?;
    println!("Wrote {}", zip.display());
    Ok(())
}

/// Writes a zip of the addon into `folder`, with the libraries of `platforms` if they are fit.
pub fn write(platforms: &[Platform], folder: &Path) -> Result<PathBuf> {
    let addon = layout::addon();
    let mut paths = layout::files(&addon)?;
    for document in DOCUMENTS {
        ensure!(paths.contains(&addon.join(document)), "the addon has no {document}");
    }
    // Godot leaves copies of the library there as it reloads.
    paths.retain(|path| !path.starts_with(addon.join("bin")));
    for &platform in platforms {
        binary::check(platform)?;
        paths.push(platform.library()?);
    }
    // Hidden, so not among the files, but it keeps Godot from compiling script templates.
    let folders: Vec<_> = paths.iter().flat_map(|path| path.ancestors().skip(1)).collect();
    let markers = folders.iter().map(|folder| folder.join(".gdignore"));
    let markers: Vec<_> =
        markers.filter(|path| path.starts_with(&addon) && path.exists()).collect();
    paths.extend(markers);
    paths.sort();
    paths.dedup();

    let entry = |path: &PathBuf| Ok((layout::relative(path, &layout::root()), fs::read(path)?));
    let files = paths.iter().map(entry).collect::<Result<Vec<_>>>()?;
    let zip = folder.join(format!("goap-{}.zip", platform::manifest_value("version")?));
    layout::write(&zip, archive::pack(&files)?)?;
    Ok(zip)
}

/// When the source of the library last changed.
fn sources_changed() -> Result<SystemTime> {
    let mut latest = SystemTime::UNIX_EPOCH;
    for folder in ["rust/planner/src", "rust/agent/src", "rust/godot/src"] {
        for path in layout::files(&layout::root().join(folder))? {
            latest = latest.max(path.metadata()?.modified()?);
        }
    }
    Ok(latest)
}
