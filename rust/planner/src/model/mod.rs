//! What a problem is made of: values, facts, objects, actions, goals and the snapshot.

mod action;
mod bulk;
mod chance;
mod collections;
mod facts;
mod footholds;
mod groups;
mod leg;
mod lookalikes;
mod name;
mod objects;
mod passage;
mod roster;
mod snapshot;
mod totals;
mod value;

pub use action::{Action, Goal, Targeting};
pub use bulk::Bulk;
pub use chance::{Chance, stir, stir_text};
pub use collections::{Item, List, MAX_ENTRIES, Table};
pub use facts::{Facts, Owner};
pub use footholds::{Footholds, Map};
pub use groups::Groups;
pub use leg::{Leg, Walked};
pub(crate) use lookalikes::{Classes, Lookalikes, Traits, Use};
pub use name::{Name, Text};
pub use objects::{Object, ObjectId, Objects};
pub use passage::Passages;
pub(crate) use roster::{Near, Query, Roster};
pub use snapshot::{Bar, Snapshot, Travel, Unavailable};
pub use totals::Edit;
pub(crate) use value::Exact;
pub use value::{LARGEST_EXACT, Position, TOLERANCE, Value};
