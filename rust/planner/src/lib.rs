#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod analysis;
mod api;
mod expand;
mod expr;
mod ground;
mod heuristics;
mod host;
mod model;
mod options;
mod outcome;
mod problem;
mod search;
mod simplex;
mod simulation;
mod state;
mod task;
mod why_not;
mod wording;

pub use api::{ActionBuilder, FactValue, Plan, PlanStep, Planner, Problem, ProblemBuilder};
pub use options::{Algorithm, Options};
pub use outcome::Status;
pub use problem::Error;

/// What an engine binding needs. It serves the addon's own crates, and may change in any release.
#[doc(hidden)]
pub mod embed {
    pub use crate::expr::{
        Assign, BuiltIn, Dependency, Effect, Expr, FactKey, KnownFacts, Local, NoAnswer, Node,
        Operator, Scope, Shadowed, ShadowedFacts, SyntaxError, check_writes,
    };
    pub use crate::host::{Caller, Host, Later, NoHost, Sight};
    pub use crate::model::{
        Action, Bar, Bulk, Chance, Edit, Facts, Footholds, Goal, Groups, Item, LARGEST_EXACT, Leg,
        List, MAX_ENTRIES, Map, Name, Object, ObjectId, Objects, Owner, Passages, Position,
        Snapshot, TOLERANCE, Table, Targeting, Text, Travel, Unavailable, Value, Walked, stir,
        stir_text,
    };
    pub use crate::options::{ALGORITHMS, Algorithm, Options};
    pub use crate::outcome::{Obstacle, Outcome, Progress, Status, Step, WhyNot, WhyNotKind};
    pub use crate::problem::{
        Answers, Decision, Expect, MAX_FILE_BYTES, MAX_JSON_VALUES, Recorder, Replay, export,
        has_too_many_values, json_number, json_position, lint,
    };
    pub use crate::search::Search;
    pub use crate::simulation::{Change, Changes, Context, Refusal, Simulation};
    pub use crate::task::{Task, Wants};
    pub use crate::wording::{counted, nearest_name};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/planner-crate.md")]
mod manual {}
