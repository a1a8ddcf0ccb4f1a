#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod api;
mod expand;
mod expr;
mod heuristics;
mod host;
mod model;
mod problem;
mod reach;
mod report;
mod search;
mod simulation;
mod state;
mod task;
mod why_not;
mod wording;

pub use api::{ActionBuilder, FactValue, Plan, PlanStep, Planner, Problem, ProblemBuilder};
pub use problem::Error;
pub use search::{Algorithm, Options, Status};

/// What an engine binding needs. It serves the addon's own crates, and may change in any release.
#[doc(hidden)]
pub mod embed {
    pub use crate::expr::*;
    pub use crate::host::*;
    pub use crate::model::*;
    pub use crate::problem::{
        ALGORITHMS, Answers, Decision, Expect, MAX_FILE_BYTES, Recorder, Replay, export, lint,
    };
    pub use crate::search::*;
    pub use crate::simulation::*;
    pub use crate::wording::nearest_name;
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/planner-crate.md")]
mod manual {}
