//! A Godot project made ready to run: the checkout's, or another.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{Echo, locate, run};
use crate::layout;
use crate::library::{self, Build};

const IMPORT_LIMIT: Duration = Duration::from_secs(600);

pub struct Project {
    editor: PathBuf,
    folder: PathBuf,
}

impl Project {
    /// Installs the library, finds Godot and links the addon into the project.
    pub fn open(build: Build) -> Result<Self> {
        let editor = locate::editor()?;
        library::install(build)?;
        let folder = layout::project();
        link_addon(&folder.join("addons").join("goap")).context("linking the addon")?;
        Ok(Self { editor, folder })
    }

    /// Opens the project, and imports it if anything that an import reads has changed.
    pub fn ready(build: Build) -> Result<Self> {
        let project = Self::open(build)?;
        if layout::read(&project.stamp()).ok() != Some(project.fingerprint()?) {
            // One broken file should not keep the others from running.
            if let Err(error) = project.import() {
                eprintln!("warning: {error:#}");
            }
        }
        Ok(project)
    }

    /// The project in `folder`, run by the same Godot.
    pub fn elsewhere(&self, folder: &Path) -> Self {
        Self { editor: self.editor.clone(), folder: folder.to_owned() }
    }

    /// The same project, run by another Godot.
    pub fn run_by(&self, editor: PathBuf) -> Self {
        Self { editor, folder: self.folder.clone() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn release_template(&self) -> Result<PathBuf> {
        locate::release_template(&self.editor)
    }

    pub fn import(&self) -> Result<()> {
        eprintln!("Importing {}", self.folder.display());
        // Without this list, the first import finds the extension late and aborts on exit.
        let extensions = self.folder.join(".godot/extension_list.cfg");
        layout::write(&extensions, "res://addons/goap/goap.gdextension\n")?;
        let mut import = self.godot();
        use_home(&mut import, "main");
        run(import.args(["--headless", "--import"]), IMPORT_LIMIT, Echo::OnFailure)
            .context("importing the project")?;
        layout::write(&self.stamp(), self.fingerprint()?)
    }

    pub fn godot(&self) -> Command {
        let mut command = Command::new(&self.editor);
        command.arg("--path").arg(&self.folder);
        command
    }

    /// Godot with no window, and with game time running as fast as it can.
    pub fn headless(&self) -> Command {
        let mut command = self.godot();
        command.args(["--headless", "--fixed-fps", "60"]);
        use_home(&mut command, "main");
        command
    }

    /// The resource path of `FOLDER/NAME/NAME.tscn`.
    pub fn scene(folder: &str, name: &str) -> Result<String> {
        let path = format!("{folder}/{name}/{name}.tscn");
        let names = layout::scene_names(folder)?.join(", ");
        ensure!(layout::project().join(&path).exists(), "no {path}; {folder} holds: {names}");
        Ok(format!("res://{path}"))
    }

    fn stamp(&self) -> PathBuf {
        self.folder.join(".godot/xtask_import")
    }

    /// Changes with the set of files, the assets and the global classes, but not with a script's
    /// body, so that editing a test costs no import.
    fn fingerprint(&self) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        self.editor.hash(&mut hasher);
        for path in layout::godot_files()? {
            path.hash(&mut hasher);
            if layout::has_extension(&path, "gd") {
                let heads = ["class_name", "extends", "@tool", "@icon", "@abstract"];
                let source = layout::read(&path)?;
                let lines = source.lines().filter(|line| heads.iter().any(|h| line.starts_with(h)));
                lines.for_each(|line| line.hash(&mut hasher));
            } else if !path.starts_with(layout::addon().join("bin")) {
                fs::metadata(&path)?.modified()?.hash(&mut hasher);
            }
        }
        Ok(hasher.finish().to_string())
    }
}

/// Keeps `user://` and the editor's settings apart from the developer's, from other checkouts' and
/// from those of runs under another `name`.
pub fn use_home(godot: &mut Command, name: &str) {
    let home = layout::target().join("godot-home").join(name);
    let variables: &[&str] = match std::env::consts::OS {
        "windows" => &["APPDATA"],
        "macos" => &["HOME"],
        _ => &["XDG_CONFIG_HOME", "XDG_DATA_HOME"],
    };
    godot.envs(variables.iter().map(|variable| (variable, &home)));
}

fn link_addon(link: &Path) -> Result<()> {
    if link.is_symlink() && link.exists() {
        return Ok(());
    }
    ensure!(!link.exists(), "{} must be a link: move it away", link.display());
    fs::create_dir_all(link.parent().context("the link has no folder")?)?;
    make_link(link)
}

#[cfg(unix)]
fn make_link(link: &Path) -> Result<()> {
    Ok(std::os::unix::fs::symlink("../../addons/goap", link)?)
}

/// A junction, since a symbolic link needs privileges.
#[cfg(windows)]
fn make_link(link: &Path) -> Result<()> {
    let mut mklink = Command::new("cmd");
    crate::process::run(mklink.args(["/c", "mklink", "/J"]).arg(link).arg(layout::addon()))
}
