//! The meaning of a plan: a snapshot, and steps applied to it one by one.
//!
//! This is the plain definition, which agents use to score goals, recheck plans and compute real
//! effects. A search runs a compiled form of the same rules, and is tested against this one.

mod evaluate;
mod step;

use smallvec::SmallVec;

use crate::model::{Name, Owner, Position, Snapshot, Value};
pub use evaluate::Context;
pub use step::Refusal;

/// A fact with a new value.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// Whose fact it is.
    pub owner: Owner,
    /// Which fact.
    pub name: Name,
    /// What it now holds.
    pub value: Value,
}

/// The facts that a few steps write.
pub type Changes = SmallVec<[Change; 4]>;

/// A state that steps lead to.
#[derive(Clone, Debug)]
pub struct Simulation<'a> {
    /// Where it began.
    pub snapshot: &'a Snapshot,
    /// The facts written since, each once.
    pub changes: Changes,
    /// The target that the agent last walked to, if it has walked.
    pub(crate) walked_to: Option<Position>,
}

impl<'a> Simulation<'a> {
    /// The state before any step.
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, changes: Changes::new(), walked_to: None }
    }

    /// Where the agent stands.
    pub fn here(&self) -> Position {
        self.walked_to.unwrap_or(self.snapshot.here)
    }

    /// A fact's value; `None` if its owner is gone.
    pub fn fact(&self, owner: Owner, name: Name) -> Option<Value> {
        match self.changes.iter().find(|change| change.name == name && change.owner == owner) {
            Some(change) => Some(change.value.clone()),
            None => self.snapshot.facts(owner).map(|facts| facts.value(name)),
        }
    }
}
