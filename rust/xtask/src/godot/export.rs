//! A project exported with the release template, as players get it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Echo, Project, run, use_home};
use crate::layout;
use crate::platform::Platform;

const EXPORT_LIMIT: Duration = Duration::from_secs(600);

/// What an export for Apple's processors is refused without.
const SETTINGS: &str = "\n[rendering]\ntextures/vram_compression/import_etc2_astc=true\n";

pub struct Export {
    program: PathBuf,
}

impl Export {
    /// Exports a project, which it changes, into `output`. `options` are more lines for the preset.
    pub fn of(project: &Project, output: &Path, options: &str) -> Result<Self> {
        let (platform, architecture, exported, program) = match Platform::host()? {
            Platform::LinuxX86_64 => ("Linux", "x86_64", "game", "game"),
            Platform::LinuxArm64 => ("Linux", "arm64", "game", "game"),
            Platform::WindowsX86_64 => ("Windows Desktop", "x86_64", "game.exe", "game.exe"),
            Platform::Macos => ("macOS", "universal", "game.app", "game.app/Contents/MacOS/game"),
            other => unreachable!("no recipe runs on {other:?}"),
        };
        let template = project.release_template()?.to_string_lossy().replace('\\', "/");
        let platform_options = format!(
            "custom_template/release=\"{template}\"\n\
             binary_format/architecture=\"{architecture}\"\napplication/modify_resources=false\n\
             application/bundle_identifier=\"test.goap.game\"\n\
             codesign/entitlements/disable_library_validation=true\n"
        );
        export(project, platform, options, &platform_options, &output.join(exported))?;
        Ok(Self { program: output.join(program) })
    }

    /// The same for the web. The page is `index.html`.
    pub fn for_web(
        project: &Project,
        template: &Path,
        threads: bool,
        output: &Path,
        options: &str,
    ) -> Result<()> {
        let platform_options = format!(
            "custom_template/release=\"{}\"\n\
             variant/extensions_support=true\nvariant/thread_support={threads}\n",
            template.display()
        );
        export(project, "Web", options, &platform_options, &output.join("index.html"))
    }

    pub fn program(&self) -> &Path {
        &self.program
    }

    /// The game with no window, and with game time running as fast as it can.
    pub fn headless(&self) -> Command {
        let mut game = Command::new(&self.program);
        game.current_dir(self.program.parent().expect("it lies in its output folder"));
        game.args(["--headless", "--fixed-fps", "60"]);
        use_home(&mut game, "main");
        game
    }
}

fn export(
    project: &Project,
    platform: &str,
    options: &str,
    platform_options: &str,
    file: &Path,
) -> Result<()> {
    let preset = format!(
        "[preset.0]\nname=\"game\"\nplatform=\"{platform}\"\nrunnable=true\n\
         export_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"\"\n{options}\n\
         [preset.0.options]\n{platform_options}"
    );
    let settings = project.folder().join("project.godot");
    layout::write(&settings, layout::read(&settings)? + SETTINGS)?;
    layout::write(&project.folder().join("export_presets.cfg"), preset)?;
    project.import()?;

    let mut export = project.headless();
    export.args(["--export-release", "game"]).arg(file);
    run(&mut export, EXPORT_LIMIT, Echo::OnFailure).context("exporting").map(drop)
}
