//! Goals, actions and sensors: from the text on a node to what an agent searches with.
//!
//! Equal text is parsed once (`field`, `rules`), and equal sets of rules are compiled once (`compiled`), so
//! a crowd costs little whether it shares nodes or instances one scene many times.

mod compiled;
mod field;
mod library;
mod located;
mod offers;
mod order;
mod reads;
mod rules;
mod set;
mod spec;
mod spelling;

pub(crate) use compiled::CompiledGoal;
pub(crate) use field::{Field, is_in_name};
pub(crate) use library::{ActionDef, Behavior, GoalDef, Library, SensorDef, Subtree};
pub(crate) use offers::Offers;
pub(crate) use order::Order;
pub(crate) use reads::Reads;
pub(crate) use set::{BehaviorSet, Slot, Source};
pub use spec::{
    ActionSettings, ActionSpec, ActionText, GoalSpec, GoalText, Hooks, Listening, SensorSpec,
    SensorText, Spec, Takeover,
};
pub(crate) use spelling::Spelling;
