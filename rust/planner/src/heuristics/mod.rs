//! Lower bounds on the cost of reaching the goal. All are admissible.
//!
//! A step's cost is split in two: its floor, which `landmarks` or `lm_cut` counts, and what the walk
//! adds, which `landmarks::travel` counts. So either of the first two may be added to the third.

mod balance;
pub mod landmarks;
mod lm_cut;
mod relaxed_plan;

pub use balance::Balance;
pub use lm_cut::LmCut;
pub use relaxed_plan::RelaxedPlan;

use crate::host::NoHost;
use crate::state::Frame;
use crate::task::Probe;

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
