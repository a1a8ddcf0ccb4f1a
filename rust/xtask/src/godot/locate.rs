//! Chooses the Godot to run: `$GODOT`, else the official `$GOAP_GODOT_VERSION`, else one on the
//! PATH, else a private one.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::debian;
use super::official::Release;
use crate::{platform, process};

const PRIVATE_VERSION: &str = "4.6.3";

pub fn editor() -> Result<PathBuf> {
    if let Some(chosen) = process::setting("GODOT") {
        let editor = process::on_path(&chosen).map_or_else(|| std::path::absolute(&chosen), Ok)?;
        check_version(&editor).with_context(|| format!("GODOT is {chosen}"))?;
        return Ok(editor);
    }
    if let Some(version) = process::setting("GOAP_GODOT_VERSION") {
        let editor = Release::new(&version)?.editor()?;
        return check_version(&editor).map(|()| editor);
    }
    let mut on_path = ["godot", "godot4", "Godot"].into_iter().filter_map(process::on_path);
    match on_path.find(|editor| check_version(editor).is_ok()) {
        Some(editor) => Ok(editor),
        None if debian::is_host() => debian::editor(),
        None => Release::new(PRIVATE_VERSION)?.editor(),
    }
}

/// The release export template that goes with `editor`. Debian's lies beside it.
pub fn release_template(editor: &Path) -> Result<PathBuf> {
    let beside = editor.with_file_name("godot-template-release");
    if beside.exists() { Ok(beside) } else { Release::new(&version(editor)?)?.release_template() }
}

/// Such as `4.6.3.stable.official.7d41c59c4`.
fn version(editor: &Path) -> Result<String> {
    let printed = process::output(Command::new(editor).args(["--headless", "--version"]))?;
    let line = printed.lines().find(|line| major_minor(line).is_some());
    Ok(line.with_context(|| format!("{} prints no version", editor.display()))?.trim().to_owned())
}

fn check_version(editor: &Path) -> Result<()> {
    let found = version(editor)?;
    let oldest = platform::manifest_value("compatibility_minimum")?;
    ensure!(major_minor(&found) >= major_minor(&oldest), "Godot {found} is older than {oldest}");
    Ok(())
}

fn major_minor(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.trim().split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers_and_noise_is_no_version() {
        assert_eq!(major_minor("4.6.3.stable.official"), Some((4, 6)));
        assert!(major_minor("4.10.stable") > major_minor("4.5"));
        assert!(major_minor("4.4.1.stable") < major_minor("4.5"));
        assert_eq!(major_minor("no sound card"), None);
    }
}
