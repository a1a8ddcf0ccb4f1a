//! `just package`: the zip that users unpack into their projects.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::notices;
use crate::library::{self, Build};
use crate::platform::{self, Platform};
use crate::{archive, binary, layout, manual, process, toolchain};

const DOCUMENTS: [&str; 4] = ["README.md", "LICENSE", "icon.png", notices::FILE];
/// Where the zip has the demos and the manual.
pub const DEMOS: &str = "addons/goap/demos";
pub const MANUAL: &str = "addons/goap/manual";

/// Builds each library that this machine can, or with `here` only its own.
pub fn run(scope: &str) -> Result<()> {
    ensure!(matches!(scope, "" | "here"), "no option \"{scope}\"; there is only: here");
    notices::check()?;
    manual::build()?;
    library::install(Build::Portable)?;
    let host = Platform::host()?;
    let builds_others = scope.is_empty() && process::setting("GOAP_LIBRARY").is_none();
    for platform in Platform::ALL.into_iter().filter(|&it| builds_others && it != host) {
        match toolchain::prepare(platform) {
            Ok(()) => toolchain::install(platform)?,
            Err(lack) => println!("The library for {} is not built: {lack:#}", platform.key()),
        }
    }
    let sources_changed = sources_changed()?;
    let mut built = Vec::new();
    for platform in Platform::ALL {
        let library = platform.library()?;
        if !library.exists() {
            println!("There is no library for {}, so the zip will not work there", platform.key());
            continue;
        }
        if platform != host && library.metadata()?.modified()? < sources_changed {
            println!("warning: the library for {} is older than the source", platform.key());
        }
        built.push(platform);
    }
    let zip = write(&built, &layout::root().join("dist"))?;
    println!("Wrote {}", zip.display());
    Ok(())
}

/// `just manual`: the site alone, to look at.
pub fn write_manual() -> Result<()> {
    let folder = layout::root().join("dist/manual");
    layout::empty_folder(&folder)?;
    for (name, contents) in manual::build()? {
        layout::write(&folder.join(name), contents)?;
    }
    println!("Wrote {}", folder.join("index.html").display());
    Ok(())
}

/// Writes a zip of the addon, its demos and its manual into `folder`,
/// with the libraries of `platforms` if they are fit.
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
    let mut files = paths.iter().map(entry).collect::<Result<Vec<_>>>()?;
    files.extend(demos()?);
    let pages = manual::build()?.into_iter().chain([(".gdignore".into(), Vec::new())]);
    files.extend(pages.map(|(name, contents)| (format!("{MANUAL}/{name}"), contents)));
    let zip = folder.join(format!("goap-{}.zip", platform::manifest_value("version")?));
    layout::write(&zip, archive::pack(&files)?)?;
    Ok(zip)
}

/// The demos' files, with the paths in them changed to where the zip has them.
fn demos() -> Result<Vec<(String, Vec<u8>)>> {
    let folder = layout::project().join("demos");
    let entry = |path: PathBuf| {
        let contents = String::from_utf8(fs::read(&path)?).map_or_else(
            |binary| binary.into_bytes(),
            |text| text.replace("res://demos", &format!("res://{DEMOS}")).into_bytes(),
        );
        Ok((format!("{DEMOS}/{}", layout::relative(&path, &folder)), contents))
    };
    layout::files(&folder)?.into_iter().map(entry).collect()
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
