//! The rules by which agents choose goals, run plans and share objects, free of any engine.
//!
//! This crate serves the Godot addon, and its interface may change in any release.
//!
//! [`Minds`] owns the [`State`] of every agent. Whatever may run script needs a [`Session`], which
//! lets go of the state for the length of each call into the [`Game`], so that script can read and
//! write facts, and free anything. `docs/architecture.md` has the folders and the way of the calls.

#![deny(unsafe_code)]

mod amounts;
mod behavior;
mod decide;
mod execute;
mod explain;
mod host;
mod ids;
pub mod lint;
mod movement;
mod pace;
mod plan;
mod prefetch;
mod reason;
mod runtime;
mod save;
mod script;
mod search;
mod settings;
mod time;
mod topics;
pub mod trace;
mod world;

pub use behavior::{
    ActionSettings, ActionSpec, ActionText, GoalSpec, GoalText, Hooks, Listening, SensorSpec,
    SensorText, Spec, Takeover,
};
pub use explain::{Account, account};
pub use host::{
    Event, Game, Level, MeshContact, Message, Performed, Scene, Stride, Way, Whereabouts,
};
pub use ids::{AgentId, Holder, NodeId, StepId, WorldId};
pub use movement::{
    GRID_STEPS, Graph, Grid, GridShape, MapChange, MapKey, Mesh, MeshLink, MeshRegion, MeshSource,
    Path, Polygons, Portal, Terrain, Toll, Waypoint, WaypointMap, Waypoints, is_within_reach,
    nearest_on_stretch,
};
pub use plan::{Ending, Plan, Step};
pub use prefetch::{guess_slot, prefetch};
pub use reason::{Cause, NoPlan, Reason};
pub use runtime::{Footprint, Minds, Resumption, Session, State, Stats};
pub use save::{Child, LoadError, SAVE_KEYS, Tree, load, save};
pub use settings::{AgentSettings, Settings, default_reach, default_speed};
pub use world::WorldStore;
