//! A plan as a game sees it, and the ways in which it ends.

use goap_planner::embed::{Status, Value};

use crate::ids::{NodeId, StepId};

/// One action on one target.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Its name. A running step keeps it when a new plan takes the step over.
    pub id: StepId,
    /// The action's node.
    pub action: NodeId,
    /// An object, a position, or null.
    pub target: Value,
    /// Its planned cost.
    pub cost: f64,
    /// Its planned `distance`.
    pub distance: f64,
}

/// What a search for a goal came to.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The goal's node.
    pub goal: NodeId,
    /// How the search ended.
    pub status: Status,
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// The sum of their costs.
    pub cost: f64,
    /// How many states the search expanded.
    pub expansions: u64,
    /// Why there is no full plan.
    pub reason: String,
}

impl Plan {
    /// The answer when there is nothing to search.
    pub fn none(goal: NodeId, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self { goal, status: Status::NoPlan, steps: Vec::new(), cost: 0.0, expansions: 0, reason }
    }
}

/// How a step ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// It did its work.
    Success,
    /// It could not, for this reason, which may be empty.
    Failure(String),
    /// It was no longer wanted, or no longer possible, for this reason.
    Aborted(String),
}

/// Why the rest of a plan does not work.
#[derive(Debug)]
pub(crate) struct Fault {
    /// Whether it is the first of the remaining steps that cannot be taken.
    pub is_at_hand: bool,
    /// Whether all that is wrong is that another agent has claimed a target.
    pub is_lost_race: bool,
    pub why: String,
}

impl Fault {
    pub fn new(is_at_hand: bool, why: String) -> Self {
        Self { is_at_hand, is_lost_race: false, why }
    }
}
