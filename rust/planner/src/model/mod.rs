//! What a problem is made of: values, facts, objects, actions, goals and the snapshot.

mod action;
mod facts;
mod name;
mod objects;
mod snapshot;
mod totals;
mod value;

pub use action::{Action, Goal, Targeting};
pub use facts::{Facts, Owner};
pub use name::{Name, Text};
pub use objects::{Groups, Object, ObjectId, Objects};
pub use snapshot::{Bar, Snapshot, Travel, Unavailable};
pub(crate) use value::Exact;
pub use value::{LARGEST_EXACT, Position, TOLERANCE, Value};
