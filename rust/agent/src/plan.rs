//! A plan as a game sees it, and the ways in which it ends.

use goap_planner::embed::{Status, Value};

use crate::ids::{NodeId, StepId};
use crate::reason::{Cause, NoPlan, Reason};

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
    /// Whether no plan costs less, among the targets tried.
    pub is_cheapest: bool,
    /// What the plans cost that it has replaced as cheaper, the first of them first.
    pub earlier_costs: Vec<f64>,
    /// How many states the search expanded.
    pub expansions: u64,
    /// Why there is no full plan.
    pub reason: String,
    /// The kind of that reason; `None` for a full plan.
    pub cause: Option<Cause>,
}

impl Plan {
    /// A full plan, of which nothing is proven.
    pub(crate) fn of(goal: NodeId, steps: Vec<Step>) -> Self {
        Self {
            goal,
            status: Status::Found,
            cost: steps.iter().map(|step| step.cost).sum(),
            steps,
            is_cheapest: false,
            earlier_costs: Vec::new(),
            expansions: 0,
            reason: String::new(),
            cause: None,
        }
    }

    /// One that does a step for a crew that is short of hands, before the goal is planned for again.
    pub(crate) fn to_lend_a_hand(goal: NodeId, step: Step) -> Self {
        let reason = "it first joins a crew that is short of hands".into();
        Self {
            status: Status::Partial,
            reason,
            cause: Some(Cause::Waiting),
            ..Self::of(goal, vec![step])
        }
    }

    pub(crate) fn lends_a_hand(&self) -> bool {
        self.cause == Some(Cause::Waiting)
    }

    /// The answer for a goal that has none.
    pub fn none(goal: NodeId, why: &NoPlan) -> Self {
        let status = if why.may_have_plan() { Status::Limit } else { Status::NoPlan };
        let (reason, cause) = (why.to_string(), Some(why.cause()));
        Self { status, cost: 0.0, reason, cause, ..Self::of(goal, Vec::new()) }
    }
}

impl Step {
    /// Whether the two do the same to the same.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.action == other.action && self.target == other.target
    }
}

/// How a step ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// It did its work.
    Success,
    /// It could not.
    Failure(Reason),
    /// It was no longer wanted, or no longer possible.
    Aborted(Reason),
}
