//! Runs the root package's build script on copies of the files that it holds in step.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const MANIFEST: &str = "addons/goap/goap.gdextension";
const ENTRY_SOURCE: &str = "rust/godot/src/entry/mod.rs";
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[test]
fn the_build_fails_when_and_only_when_a_manifest_disagrees_with_the_crate() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = TempDir::new().unwrap();
    let script = folder.path().join("script.exe");
    let mut rustc = Command::new("rustc");
    rustc.arg("--edition=2024").arg(root.join("build.rs")).arg("-o").arg(&script);
    assert!(rustc.env("CARGO_PKG_VERSION", VERSION).status().unwrap().success());

    let output_after = |changed: &str, old: &str, new: &str| {
        for name in [MANIFEST, ENTRY_SOURCE, "Cargo.toml"] {
            let text = fs::read_to_string(root.join(name)).unwrap();
            let copy = folder.path().join(name);
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::write(copy, if name == changed { text.replace(old, new) } else { text }).unwrap();
        }
        let output = Command::new(&script).current_dir(&folder).env("TARGET", "a-b-c").output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };

    let agreed = output_after("", "", "");
    assert!(!agreed.contains("cargo::error"), "{agreed}");
    assert!(agreed.contains(&format!("GOAP_VERSION={VERSION}\n")));
    assert!(agreed.contains("GOAP_TARGET=a-b-c\n"));
    for (changed, old, new, blamed) in [
        (MANIFEST, VERSION, "99.0.0", "version is 99.0.0"),
        (MANIFEST, "goap_library_init", "goap_library", "entry_symbol is goap_library,"),
        (MANIFEST, "entry_symbol", "entry", "entry_symbol is nothing"),
        (MANIFEST, "minimum = \"4.", "minimum = \"3.", "compatibility_minimum is 3."),
        (ENTRY_SOURCE, "goap_library_init", "other", "entry_symbol is goap_library_init"),
        ("Cargo.toml", "api-4-", "api-5-", "compatibility_minimum is 4."),
    ] {
        let output = output_after(changed, old, new);
        assert!(output.contains(&format!("cargo::error={MANIFEST}: {blamed}")), "{output}");
    }
}
