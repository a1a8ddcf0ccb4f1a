//! The `outside` stage of `just test`: the product as those without a checkout get it.

mod addon;
mod crates;

use std::path::PathBuf;

use anyhow::Result;

use crate::godot::Project;
use crate::report::Report;
use crate::{cache, layout};

/// The portable library must be installed in `checkout`.
pub fn check(checkout: &Project, report: &mut Report) {
    report.check("outside: zip in an empty project", || addon::empty_project(checkout));
    report.check("outside: exported Mailroom", || addon::exported_mailroom(checkout));
    report.check("outside: cargo install", crates::install_command);
    report.check("outside: planner by git URL", crates::depend_on_planner);
    report.check("outside: cargo package", crates::package);
}

/// An empty folder away from the checkout. It stays until the next run, to be looked into.
fn scratch(name: &str) -> Result<PathBuf> {
    let folder = cache::folder()?.join(cache::keyed("outside", layout::root())).join(name);
    layout::empty_folder(&folder)?;
    println!("Working in {}", folder.display());
    Ok(folder)
}
