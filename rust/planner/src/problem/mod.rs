//! The problem file: one decision as JSON, with the answers that its search was given.

mod answers;
mod cost;
mod error;
mod lint;
mod read;
mod replay;
mod write;

use std::sync::Arc;

use crate::model::{Action, Goal, Snapshot};
use crate::options::Options;
pub use answers::{Answers, Recorder};
pub use error::Error;
pub use lint::lint;
pub(crate) use read::format;
pub use read::{MAX_FILE_BYTES, MAX_JSON_VALUES, has_too_many_values};
pub use replay::Replay;
pub use write::{export, json_number, json_position};

/// The newest version of the format. A file that needs nothing of it is written as version 1.
const FORMAT: u64 = 2;

/// What a file says that planning should find.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expect {
    /// A plan of this cost.
    Cost(f64),
    /// A plan, of any cost.
    Solvable,
    /// A proof that there is no plan.
    Unsolvable,
}

/// All that a problem file holds.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The file's `name`; it may be empty.
    pub name: String,
    /// The actions, in the file's order.
    pub actions: Vec<Arc<Action>>,
    /// The goal.
    pub goal: Goal,
    /// The start.
    pub snapshot: Arc<Snapshot>,
    /// How to search.
    pub options: Options,
    /// What paths cost and what script says, for a [`Replay`].
    pub answers: Answers,
    /// The known result.
    pub expect: Option<Expect>,
}
