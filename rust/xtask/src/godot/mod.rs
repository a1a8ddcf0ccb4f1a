//! Finding, installing and running Godot.

mod debian;
mod export;
mod locate;
mod log;
mod official;
mod project;

pub use debian::emulated_arm64;
pub use export::Export;
pub use log::{Echo, run};
pub use project::{Project, use_home};
