//! Chooses the Godot to run: `$GODOT`, else one on the PATH, else a private one.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::debian;
use crate::{platform, process};

pub fn editor() -> Result<PathBuf> {
    if let Some(chosen) = env::var("GODOT").ok().filter(|chosen| !chosen.is_empty()) {
        let editor = process::on_path(&chosen).map_or_else(|| std::path::absolute(&chosen), Ok)?;
        check_version(&editor).with_context(|| format!("GODOT is {chosen}"))?;
        return Ok(editor);
    }
    let mut on_path = ["godot", "godot4", "Godot"].into_iter().filter_map(process::on_path);
    match on_path.find(|editor| check_version(editor).is_ok()) {
        Some(editor) => Ok(editor),
        None => debian::editor(),
    }
}

fn check_version(editor: &Path) -> Result<()> {
    let printed = process::output(Command::new(editor).args(["--headless", "--version"]))?;
    let oldest = platform::manifest_value("compatibility_minimum")?;
    let found = printed.trim();
    ensure!(major_minor(found) >= major_minor(&oldest), "Godot {found} is older than {oldest}");
    Ok(())
}

fn major_minor(printed: &str) -> Option<(u32, u32)> {
    printed.lines().find_map(|line| {
        let mut parts = line.trim().split('.');
        Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers_and_noise_is_skipped() {
        assert_eq!(major_minor("no sound card\n4.6.3.stable.official\n"), Some((4, 6)));
        assert!(major_minor("4.10.stable") > major_minor("4.5"));
        assert!(major_minor("4.4.1.stable") < major_minor("4.5"));
        assert!(major_minor("not Godot") < major_minor("4.5"));
    }
}
