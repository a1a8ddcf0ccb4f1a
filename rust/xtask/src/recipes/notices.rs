//! `just notices`: the licences of the crates that are compiled into the library.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::platform::Platform;
use crate::{layout, process};

pub const FILE: &str = "THIRD_PARTY_NOTICES.md";
const OPENING: &str = "\
# Third-party notices

The libraries in `bin/` contain the software below, unchanged. Pass this file on with any game that
ships them. It is written by `just notices`.

- godot-rust (gdext; the crates `godot` and `godot-*`) is under the Mozilla Public License 2.0, whose
  terms are at <https://mozilla.org/MPL/2.0/>. Its source is at
  <https://github.com/godot-rust/gdext>. That licence covers gdext's own files, not your game.
- The Rust standard library is copyright The Rust Project Contributors, and is used under the MIT
  licence, whose terms follow. Its source is at <https://github.com/rust-lang/rust>.
- Where a crate offers a choice that includes the MIT licence, that one is taken.

| Crate | Version | Licence | Source |
|---|---|---|---|
";

pub fn write() -> Result<()> {
    layout::write(&layout::addon().join(FILE), generate()?)
}

pub fn check() -> Result<()> {
    let is_current = layout::read(&layout::addon().join(FILE)).ok() == Some(generate()?);
    ensure!(is_current, "{FILE} does not match the dependencies: run `just notices`");
    Ok(())
}

fn generate() -> Result<String> {
    let mut notices = OPENING.to_owned();
    // Each distinct text, and the crates that come with it.
    let mut texts: Vec<(String, Vec<String>)> = Vec::new();
    for package in linked_packages()? {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let (name, licence) = (field("name"), field("license"));
        writeln!(
            notices,
            "| {name} | {} | {licence} | {} |",
            field("version"),
            field("repository")
        )?;

        let mut files = layout::entries(&Path::new(field("manifest_path")).with_file_name(""))?;
        files.retain(|path| path.is_file() && applies(&layout::name(path), licence));
        let is_gdext = name.starts_with("godot") && licence == "MPL-2.0";
        ensure!(is_gdext || !files.is_empty(), "the crate {name} comes with no licence text");
        for file in files {
            let text = layout::read(&file)?.replace('\r', "").trim_end().to_owned();
            let is_same = |other: &str| other.split_whitespace().eq(text.split_whitespace());
            match texts.iter_mut().find(|(other, _)| is_same(other)) {
                Some((_, names)) => names.push(name.to_owned()),
                None => texts.push((text, vec![name.to_owned()])),
            }
        }
    }
    for (text, mut names) in texts {
        names.dedup();
        writeln!(notices, "\n## {}\n\n```text\n{text}\n```", names.join(", "))?;
    }
    Ok(notices)
}

/// Whether a crate's file holds terms that apply, once MIT is chosen from its `licence`.
fn applies(file: &str, licence: &str) -> bool {
    let file = file.to_lowercase();
    let chooses_mit = ["MIT OR", "OR MIT", "MIT/", "/MIT"].iter().any(|or| licence.contains(or));
    let is_terms = ["licen", "copyright", "notice"].iter().any(|start| file.starts_with(start));
    is_terms && !(chooses_mit && file.contains("apache"))
}

/// Cargo's record of each crate from elsewhere that ends up in any platform's library, by name.
fn linked_packages() -> Result<Vec<Value>> {
    let mut tree = process::cargo("tree --locked --package goap-godot --prefix none");
    tree.args(["--edges", "normal,no-proc-macro", "--color", "never"]);
    let mut metadata = process::cargo("metadata --locked --format-version 1");
    for target in Platform::ALL.iter().flat_map(|platform| platform.targets()) {
        tree.args(["--target", target]);
        metadata.args(["--filter-platform", target]);
    }
    let tree = process::output(&mut tree)?;
    let lines = tree.lines().filter_map(|line| line.split_once(" v"));
    let linked: BTreeSet<_> =
        lines.filter_map(|(name, rest)| Some((name, rest.split(' ').next()?))).collect();

    let metadata: Value = serde_json::from_str(&process::output(&mut metadata)?)?;
    let packages = metadata["packages"].as_array().context("cargo lists no packages")?;
    let mut found = Vec::new();
    for (name, version) in linked {
        let package = packages.iter().find(|p| p["name"] == name && p["version"] == version);
        found.push(package.with_context(|| format!("cargo does not describe {name}"))?.clone());
    }
    // The workspace's own crates have no source.
    found.retain(|package| !package["source"].is_null());
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apache_terms_are_left_out_only_where_mit_can_be_chosen() {
        assert!(applies("license-mit", "MIT OR Apache-2.0"));
        assert!(applies("LICENSE-UNICODE", "(MIT OR Apache-2.0) AND Unicode-3.0"));
        assert!(applies("LICENSE-APACHE", "MIT AND Apache-2.0"));
        assert!(!applies("LICENSE-APACHE", "Apache-2.0 OR MIT"));
        assert!(!applies("README.md", "MIT"));
    }
}
