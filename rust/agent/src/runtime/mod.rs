//! The frame's order, deferred requests, and every call into script.
//!
//! [`State`] holds the parts, and runs no script. The other files are procedures on a [`Session`],
//! which take a view from one part, call script with the state free, and hand the answer to another.
//! Each calls only those that come before it here:
//!
//! 1. `knowing`, `views`, `behaviors`, `spelling`: what an agent sees.
//! 2. `scoring`, `checking`, `routing`: questions about its goals, its plan and its walks.
//! 3. `steps/`: running a step, and letting go of plans and goals as that ends.
//! 4. `orders`, `thought/`: choosing, searching and adopting.
//! 5. `requests`, `frame`, `consult`: what the game calls.

mod agent;
mod behaviors;
mod checking;
mod consult;
mod control;
mod delivery;
mod frame;
mod knowing;
mod lifecycle;
mod observer;
mod orders;
mod passages;
mod promises;
mod queue;
mod requests;
mod routing;
mod scoring;
mod session;
mod spelling;
mod state;
mod steps;
mod thought;
mod views;

pub(crate) use agent::Agent;
pub(crate) use behaviors::refresh_behaviors;
pub(crate) use consult::{ask_about, rate_now, search_now};
pub(crate) use observer::{Observer, Sign};
pub(crate) use orders::give_order;
pub(crate) use scoring::rate_goals;
pub use session::{Minds, Session};
pub use state::{Footprint, State, Stats};
pub use steps::Resumption;
pub(crate) use steps::{SavedStep, restart_step, resume_step, stop_agent};
pub(crate) use thought::{Until, failed_search, finish_search, request_search};
pub(crate) use views::{planning_position, planning_view, view, view_for};
