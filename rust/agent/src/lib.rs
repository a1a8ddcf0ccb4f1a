//! The rules by which agents choose goals, run plans and share objects, free of any engine.
//!
//! This crate serves the Godot addon, and its interface may change in any release.
//!
//! [`Minds`] owns the [`State`] of every agent. What runs no script is a method of [`State`]. What
//! may run script is a method of [`Session`], which lets go of the state for the length of each
//! call into the [`Game`], so that script can read and write facts, and free anything.

#![deny(unsafe_code)]

mod agent;
mod behavior;
mod board;
mod consult;
mod control;
mod explain;
mod footprint;
mod frame;
mod hints;
mod host;
mod ids;
mod lifecycle;
pub mod lint;
mod memory;
mod news;
mod pace;
mod plan;
mod prefetch;
mod queue;
mod run;
mod save;
mod searching;
mod session;
mod settings;
mod state;
mod store;
mod think;
pub mod trace;

pub use behavior::{
    ActionSettings, ActionSpec, ActionText, GoalSpec, GoalText, Hooks, SensorSpec, SensorText, Spec,
};
pub use consult::TOO_DEEP;
pub use footprint::Footprint;
pub use host::{
    Event, Game, Level, MapKey, MeshContact, Message, Path, Performed, Scene, Stride, Terrain, Way,
    Whereabouts,
};
pub use ids::{AgentId, Holder, NodeId, StepId, WorldId};
pub use plan::{Ending, Plan, Step};
pub use prefetch::{guess_slot, prefetch};
pub use run::{Resumption, is_within_reach, nearest_on_stretch};
pub use save::{Child, LoadError, SAVE_KEYS, Tree};
pub use session::{Minds, Session};
pub use settings::{AgentSettings, Settings, default_reach, default_speed};
pub use state::{State, Stats};
