//! Where things are in the checkout.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

/// The checkout. Read at run time, since one target folder may serve several checkouts.
pub fn root() -> PathBuf {
    let xtask = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&xtask).ancestors().nth(2).expect("xtask lies two folders deep").to_owned()
}

pub fn addon() -> PathBuf {
    root().join("addons").join("goap")
}

pub fn project() -> PathBuf {
    root().join("godot_project")
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// A folder's entries in name order, without hidden ones. A missing folder has none.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let listing = fs::read_dir(folder).with_context(|| format!("listing {}", folder.display()))?;
    let mut paths = listing.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| !name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// Every file beneath a folder. Links are not followed.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in entries(folder)?.into_iter().filter(|path| !path.is_symlink()) {
        if path.is_dir() {
            found.extend(files(&path)?);
        } else {
            found.push(path);
        }
    }
    Ok(found)
}

/// The files of the addon and of the Godot project.
pub fn godot_files() -> Result<Vec<PathBuf>> {
    Ok([files(&addon())?, files(&project())?].concat())
}

/// The names of the project's `FOLDER/NAME/` subfolders, each of which holds a `NAME.tscn`.
/// Those called `common` hold what the others share.
pub fn scene_names(folder: &str) -> Result<Vec<String>> {
    let folders = entries(&project().join(folder))?.into_iter().filter(|path| path.is_dir());
    Ok(folders.map(|path| name(&path)).filter(|name| name != "common").collect())
}

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

/// `path` from `base`, with forward slashes on every platform.
pub fn relative(path: &Path, base: &Path) -> String {
    path.strip_prefix(base).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("reading {}", path.display()))
}

/// Writes a file, and the folders above it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let folders = path.parent().map_or(Ok(()), fs::create_dir_all);
    let written = folders.and_then(|()| fs::write(path, contents));
    written.with_context(|| format!("writing {}", path.display()))
}

/// Writes a library, unless it is the same. Overwriting it in place would crash a Godot that has it
/// loaded.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    let staged = path.with_file_name(format!(".staged-{}", std::process::id()));
    write(&staged, bytes)?;
    fs::rename(&staged, path).with_context(|| format!("replacing {}", path.display()))
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    write(to, fs::read(from).with_context(|| format!("reading {}", from.display()))?)
}

/// Makes a folder, or removes all that is in it.
pub fn empty_folder(folder: &Path) -> Result<()> {
    let removed = if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) };
    let made = removed.and_then(|()| fs::create_dir_all(folder));
    made.with_context(|| format!("emptying {}", folder.display()))
}

/// Windows goes by a file's name, and needs nothing.
pub fn make_executable(path: &Path) -> Result<()> {
    let permissions = fs::metadata(path)?.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt;
        fs::Permissions::from_mode(permissions.mode() | 0o111)
    };
    Ok(fs::set_permissions(path, permissions)?)
}
