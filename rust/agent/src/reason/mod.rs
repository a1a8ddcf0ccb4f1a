//! Why a step ended or a goal has no plan, as values. Each is worded once, by its `Display`.

mod cause;
mod no_plan;
mod step;

pub use cause::Cause;
pub use no_plan::NoPlan;
pub(crate) use no_plan::{FailedSearch, Hint};
pub(crate) use step::Dropped;
pub use step::Reason;
