//! Goals, actions and sensors: from the text on a node to what an agent searches with.
//!
//! Equal text is parsed once (`rules`), and equal sets of rules are compiled once (`playbook`), so
//! a crowd costs little whether it shares nodes or instances one scene many times.

mod library;
mod offers;
mod playbook;
mod reads;
mod repertoire;
mod rules;
mod spec;
mod spelling;

pub(crate) use library::{ActionDef, Behavior, GoalDef, Library, SensorDef, Subtree};
pub(crate) use offers::Offers;
pub(crate) use playbook::Play;
pub(crate) use reads::Reads;
pub(crate) use repertoire::{Repertoire, Source};
pub use spec::{
    ActionSpec, ActionText, GoalSpec, GoalText, Hooks, Manner, SensorSpec, SensorText, Spec,
};
pub(crate) use spelling::Spelling;
pub use spelling::{intended_fact, no_such_fact};
