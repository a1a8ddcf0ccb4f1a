//! Estimates of the cost of reaching the goal, a file each.
//!
//! The exact search uses lower bounds. A step's cost is split in two: its floor, which a
//! [`Heuristic`] counts, and what the walk adds, which `travel` counts. So they may be added.
//! `balance` is the bound of the backward search.
//!
//! The greedy search uses `relaxed_plan` and `landmark_count`, which work on the grounded task and
//! may overestimate.

mod balance;
mod landmark_count;
mod landmarks;
mod lm_cut;
mod relaxed_plan;
mod travel;

pub use balance::Balance;
pub use landmark_count::LandmarkCount;
pub use landmarks::Landmarks;
pub use lm_cut::LmCut;
pub use relaxed_plan::RelaxedPlan;
pub use travel::travel;

use crate::expand::Costs;
use crate::host::NoHost;
use crate::state::Frame;
use crate::task::Probe;

/// A lower bound on the floors of the steps that a state still needs.
pub trait Heuristic: std::fmt::Debug + Send {
    /// It is infinite at a dead end.
    fn evaluate(&mut self, frame: &Frame<'_>, costs: &Costs) -> f64;

    /// Nanoseconds, by estimate, that the last evaluation took.
    fn work(&self) -> u64;
}

/// Gaps are understated by this much, so that a rounding error never calls for one more step.
const SLACK: f64 = 1e-9;

#[inline]
fn shortfall(excess: f64, margin: f64) -> Option<f64> {
    (excess < margin).then(|| (margin - excess - SLACK).clamp(0.0, f64::MAX))
}

/// By how much a state misses a need, if it does. The gap of anything but a number is 0.
#[inline]
fn gap<'a>(frame: &Frame<'a>, probe: &'a Probe) -> Option<f64> {
    match probe {
        Probe::Holds(code) => (!frame.passes(code)).then_some(0.0),
        Probe::Exceeds([left, right], margin) => {
            match (frame.number(left, &mut NoHost), frame.number(right, &mut NoHost)) {
                (Ok(left), Ok(right)) => shortfall(left - right, *margin),
                _ => Some(0.0),
            }
        }
    }
}
