//! Stamps the library with `GOAP_VERSION` and `GOAP_TARGET`, and fails the build when the addon's
//! manifest disagrees with the crate, which Godot would report only as a library that won't load.

use std::{env, fs};

const MANIFEST: &str = "addons/goap/goap.gdextension";
const CARGO_MANIFEST: &str = "Cargo.toml";
const ENTRY_SOURCE: &str = "rust/godot/src/entry/mod.rs";

fn main() {
    let version = env!("CARGO_PKG_VERSION");
    let target = env::var("TARGET").expect("cargo sets TARGET");
    println!("cargo::rustc-env=GOAP_VERSION={version}");
    println!("cargo::rustc-env=GOAP_TARGET={target}");

    let manifest = read(MANIFEST);
    let stated = |key| value(&manifest, key).unwrap_or("nothing");

    let stated_version = stated("version");
    if stated_version != version {
        disagree(format!("version is {stated_version}, but the crate's is {version}"));
    }
    let symbol = stated("entry_symbol");
    if !read(ENTRY_SOURCE).contains(&format!("fn {symbol}(")) {
        disagree(format!("entry_symbol is {symbol}, which {ENTRY_SOURCE} does not declare"));
    }
    let oldest = stated("compatibility_minimum");
    let feature = format!("\"api-{}\"", oldest.replace('.', "-"));
    if !read(CARGO_MANIFEST).contains(&feature) {
        disagree(format!("compatibility_minimum is {oldest}, but godot lacks feature {feature}"));
    }
}

fn read(path: &str) -> String {
    println!("cargo::rerun-if-changed={path}");
    fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {path}: {error}"))
}

fn value<'a>(manifest: &'a str, key: &str) -> Option<&'a str> {
    let mut entries = manifest.lines().filter_map(|line| line.split_once('='));
    entries.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim().trim_matches('"'))
}

fn disagree(problem: String) {
    println!("cargo::error={MANIFEST}: {problem}");
}
