//! Why a goal has no plan.

use std::fmt;

use goap_planner::embed::{Name, Obstacle, Text};

use super::{Cause, Reason};

/// A cause of a missing plan that lies outside what the planner is shown.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hint {
    NoMesh,
    OffMesh,
    OtherSpace(Name),
    Barred {
        passage: Text,
        condition: Text,
    },
    GroupElsewhere(Name),
    BadAction {
        action: Box<str>,
        fault: String,
    },
    DisabledAction(Box<str>),
    /// With what is reserved, and what is there.
    Reserved {
        by: Text,
        amounts: [f64; 2],
        stock: String,
    },
    MoreReserved(usize),
}

/// A search that ended with no plan.
#[derive(Clone, Debug, PartialEq)]
pub struct FailedSearch {
    pub(crate) cause: Cause,
    pub(crate) obstacle: Option<Obstacle>,
    /// The planner's account of it.
    pub(crate) words: String,
    pub(crate) hints: Vec<Hint>,
}

/// Why a goal has no plan. It is worded as a clause.
#[derive(Clone, Debug, PartialEq)]
pub enum NoPlan {
    /// A search found none.
    Searched(FailedSearch),
    /// Each that was found failed its check, the last for this reason.
    Rejected(Reason),
    /// The search panicked with these words.
    Panicked(String),
    /// The goal has this fault.
    BadExpression(String),
    /// The navigation map is not ready.
    MapNotReady,
    /// A smart object of the plan left during the search.
    ObjectLeft,
    /// The goal is not the agent's.
    Foreign,
    /// The agent has been freed.
    AgentGone,
    /// Script asks for it from inside its own answer.
    TooDeep,
}

impl NoPlan {
    /// Its kind.
    pub fn cause(&self) -> Cause {
        match self {
            Self::Searched(search) => search.cause,
            Self::Rejected(_) => Cause::Unstable,
            Self::Panicked(_) | Self::TooDeep => Cause::Error,
            Self::BadExpression(_) => Cause::BadExpression,
            Self::MapNotReady => Cause::NotReady,
            Self::ObjectLeft => Cause::NoTarget,
            Self::Foreign => Cause::UnknownGoal,
            Self::AgentGone => Cause::Inactive,
        }
    }

    /// Whether a longer or later search might find one from the same facts.
    pub(crate) fn may_have_plan(&self) -> bool {
        matches!(self.cause(), Cause::Limit | Cause::NotReady)
    }

    /// Whether it may pass with no change of fact, as things move.
    pub(crate) fn lacks_path(&self) -> bool {
        matches!(self, Self::Searched(FailedSearch { obstacle: Some(Obstacle::NoPath), .. }))
    }
}

impl Hint {
    pub fn is_of_reservations(&self) -> bool {
        matches!(self, Self::Reserved { .. } | Self::MoreReserved(_))
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoMesh => write!(f, "the navigation mesh is empty, as it is until it is baked"),
            Self::OffMesh => write!(f, "the actor is not on the navigation mesh"),
            Self::Barred { passage, condition } => {
                write!(f, "{passage} can be passed only when {condition}")
            }
            Self::OtherSpace(group) => write!(
                f,
                "some of \"{group}\" are in another World2D or World3D, which only a portal_to leads into"
            ),
            Self::GroupElsewhere(group) => {
                write!(f, "the objects of \"{group}\" are in another GoapWorld")
            }
            Self::BadAction { action, fault } => {
                write!(f, "{action} is out of use for a bad expression, in {fault}")
            }
            Self::Reserved { by, amounts, stock } => {
                let [reserved, there] = amounts.map(|it| (it * 1000.0).round() / 1000.0);
                write!(f, "{stock} is really {there}, but {by} has reserved {reserved}")
            }
            Self::MoreReserved(1) => write!(f, "one more amount is reserved"),
            Self::MoreReserved(count) => write!(f, "{count} more amounts are reserved"),
            Self::DisabledAction(action) => write!(f, "{action} might help, but is disabled"),
        }
    }
}

impl fmt::Display for NoPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Searched(FailedSearch { words, hints, .. }) => {
                f.write_str(words)?;
                hints.iter().try_for_each(|hint| write!(f, "; {hint}"))
            }
            Self::Rejected(why) => {
                write!(f, "each plan fails when it is checked, the last because {why}")
            }
            Self::Panicked(words) => write!(f, "its search failed inside the addon ({words})"),
            Self::BadExpression(fault) => write!(f, "it has a bad expression, in {fault}"),
            Self::MapNotReady => write!(f, "the navigation map is not ready yet"),
            Self::ObjectLeft => write!(f, "a smart object left during the search"),
            Self::Foreign => write!(
                f,
                "it is not one of this agent's goals. Put it beneath the agent or its behaviors"
            ),
            Self::AgentGone => write!(f, "the agent is gone"),
            Self::TooDeep => {
                write!(f, "script calls plan_now or explain from inside them, without end")
            }
        }
    }
}
