//! What a search answers.

use crate::model::{Name, ObjectId, Value};

/// How a search ended. Later releases add no other way, so a `match` needs no wildcard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The plan reaches the goal.
    Found,
    /// The plan only comes closer to the goal.
    Partial,
    /// No plan exists.
    NoPlan,
    /// The search gave up.
    Limit,
}

/// One step of a plan.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The action's index in the list that the task was compiled from.
    pub action: usize,
    /// An object, a position, or null.
    pub target: Value,
    /// Its cost where it runs.
    pub cost: f64,
    /// Its `distance` where it runs.
    pub distance: f64,
}

/// The kind of thing that stands between a search and its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// Nothing brings a condition about, or no order of actions does.
    MissingFact,
    /// An action has no target that will do, in this group if it takes them from one.
    NoTarget(Option<Name>),
    /// Others hold an action's targets.
    Claimed,
    /// An action may not be used just now.
    Barred,
    /// An action cannot walk to its target.
    NoPath,
    /// Script turns an action down.
    Refused,
    /// A cost or an effect has no answer.
    NoAnswer,
    /// Every plan has more than `max_steps`.
    TooLong,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// How it ended.
    pub status: Status,
    /// The plan; empty if there is none, or if the goal already holds.
    pub steps: Vec<Step>,
    /// The sum of the steps' costs.
    pub cost: f64,
    /// Whether no plan costs less, among the targets tried.
    pub is_cheapest: bool,
    /// What the plans that it reported before this one cost, dearest first.
    pub earlier_costs: Vec<f64>,
    /// How many states it expanded.
    pub expansions: u64,
    /// Without a full plan, the root cause as a clause: "Dine needs stew, and nothing provides stew".
    pub reason: String,
    /// What that reason comes down to. A search that gave up has one only if an action was always
    /// turned down.
    pub obstacle: Option<Obstacle>,
    /// Without a full plan, the objects that it skipped only because others hold them.
    pub claimed: Vec<ObjectId>,
}

impl Outcome {
    /// That of a search that its caller has stopped before it found anything.
    pub fn given_up() -> Self {
        Self { status: Status::Limit, ..Self::found(Vec::new(), 0) }
    }

    /// A whole plan, of which nothing is proven.
    #[inline]
    pub(crate) fn found(steps: Vec<Step>, expansions: u64) -> Self {
        Self {
            status: Status::Found,
            cost: steps.iter().fold(0.0, |sum, step| sum + step.cost),
            steps,
            is_cheapest: false,
            earlier_costs: Vec::new(),
            expansions,
            reason: String::new(),
            obstacle: None,
            claimed: Vec::new(),
        }
    }
}

/// Where a call to `Search::step` stopped.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// The budget ran out.
    Paused,
    /// The host answered `Later`.
    Waiting,
    /// It has a whole plan that is cheaper than any before it, and goes on when it is next stepped.
    /// Only `auto` and `anytime` say this.
    Improved(Outcome),
    /// The search is over.
    Done(Outcome),
}

/// A node of the tree that says why a goal has no plan. The root is the goal, conditions lie
/// beneath goals and actions, and the actions that could meet a condition lie beneath it.
#[derive(Clone, Debug, PartialEq)]
pub struct WhyNot {
    /// What the node stands for.
    pub kind: WhyNotKind,
    /// The goal's or action's name, or the condition's text.
    pub label: String,
    /// What is wrong here, if the cause lies here: "nothing provides flint".
    pub note: String,
    /// Whether it stands in the goal's way.
    pub blocked: bool,
    /// The nodes beneath it.
    pub children: Vec<WhyNot>,
}

/// What a [`WhyNot`] node stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum WhyNotKind {
    Goal,
    Condition,
    Action,
}
