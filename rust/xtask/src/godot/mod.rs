//! Finding, installing and running Godot.

mod debian;
mod export;
mod locate;
mod log;
mod official;
mod project;
mod web_template;

pub use debian::{editor as debian_editor, emulated_arm64};
pub use export::Export;
pub use log::{Echo, run};
pub use project::{Project, use_home};
pub use web_template::web_template;
