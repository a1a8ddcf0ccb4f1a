//! The objects through which script sees facts, plans and steps. They hold ids, and no state.

mod facts;
mod plan;
mod step;
mod table;
mod view;

pub use facts::{FactNames, GoapFacts};
pub use plan::GoapPlan;
pub use step::GoapStep;
pub use table::GoapTable;
pub use view::Views;
