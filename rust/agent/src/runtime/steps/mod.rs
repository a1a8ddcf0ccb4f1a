//! Runs a step, from being made ready to its end, and the sensors beside it.

mod effects;
mod ending;
mod guarding;
mod looking;
mod numbers;
mod performing;
mod preparing;
mod reloading;
mod resuming;
mod sensing;
mod starting;
mod throughout;
mod walking;

pub(crate) use ending::stop_agent;
pub(super) use ending::{
    achieve, break_plan, drop_goal, end_order, end_step, finish_ended_step, guard_spending,
};
pub(super) use numbers::renew_speed;
pub(super) use preparing::{prepare_step, review_step};
pub(crate) use reloading::{SavedStep, restart_step, resume_step};
pub use resuming::Resumption;
pub(super) use sensing::sense;
pub(super) use starting::run_step;
pub(super) use walking::walk_straight;
