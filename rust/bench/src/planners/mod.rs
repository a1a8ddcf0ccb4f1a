//! The planners that are measured, each set up from the same problem file.

pub mod bitset;
mod buckets;
mod dogoap;
pub mod flat;
mod goap;
pub mod lama;
pub mod ours;
pub mod rival;

/// Plans once, and returns the plan's cost if there is a plan.
pub type Solver = Box<dyn FnMut() -> Option<f64>>;
