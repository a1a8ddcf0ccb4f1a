//! Packed states: their storage, and the running of compiled expressions and effects on them.

pub mod cell;
mod effects;
mod evidence;
mod frame;
mod memo;
mod store;
mod tally;

pub use effects::Pending;
pub use evidence::{Cause, Evidence, MOST_TARGETS, Setback};
pub use frame::Frame;
pub use memo::{Asker, Memo};
pub use store::Store;

use crate::model::Snapshot;
use crate::task::Task;

/// What stays the same throughout a search.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    pub task: &'a Task,
    pub snapshot: &'a Snapshot,
}
