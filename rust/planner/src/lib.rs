//! An exact goal-oriented action planner for games.

#![forbid(unsafe_code)]

mod expr;
mod host;
mod model;
mod search;
mod simulation;
mod wording;

pub use search::{Algorithm, Options, Outcome, Status};

/// What an engine binding needs. It serves the addon's own crates, and may change in any release.
#[doc(hidden)]
pub mod embed {
    pub use crate::expr::*;
    pub use crate::host::*;
    pub use crate::model::*;
    pub use crate::search::*;
    pub use crate::simulation::*;
    pub use crate::wording::nearest_name;
}
