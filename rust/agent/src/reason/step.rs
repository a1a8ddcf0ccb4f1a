//! Why a step ends badly, or cannot be taken.

use std::fmt;

use goap_planner::embed::{Name, NoAnswer, Text};

/// Why an agent lets a goal go that it has not achieved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dropped {
    Gone,
    Invalid,
    Unwanted,
    NoPlan,
}

/// Why a step fails, is aborted, or cannot be taken. It is worded as a clause.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Reason {
    /// The game's own words.
    Given(Text),
    TimedOut,
    NobodyCame,
    Stuck,
    MoveFailed,
    NoPosition,
    OutOfReach,
    /// The expression in this property has no answer.
    BadNumber {
        property: &'static str,
        cause: NoAnswer,
    },
    TargetGone,
    /// The object in this fact of the agent's.
    HeldObjectGone(Name),
    PlaceLost,
    ShortOfHands,
    ActionGone,
    ActionUnusable,
    Replaced,
    WaitsForCooldown,
    GoalMet,
    GoalDropped(Dropped),
    AgentLeft,
    AgentDeactivated,
    AgentReset,
    SaveLoaded,
    OrderCancelled,
    OrderReplaced,
    /// The action of an order.
    NotItsAction,
    /// The target of an order, or with `None` a position.
    WrongTarget {
        action: Text,
        target: Option<Text>,
    },
    // The rest are found by checking a plan, so they name their step.
    PlanActionUnusable,
    SmartObjectGone,
    TargetTaken,
    UnstableGoal,
    GoalMissed {
        condition: Text,
    },
    Unmet {
        action: Text,
        condition: Text,
    },
    NoPath {
        action: Text,
        target: Option<Text>,
    },
    Claimed {
        target: Text,
        holders: Text,
    },
    CrewIsFull {
        action: Text,
        members: Text,
    },
    Forgotten {
        target: Text,
    },
    LostTarget {
        action: Text,
    },
    LeftGroup {
        action: Text,
        group: Name,
    },
    Barred {
        action: Text,
        why: Text,
    },
    LambdaRefuses {
        action: Text,
    },
    BadCost {
        action: Text,
    },
    BadEffect {
        action: Option<Text>,
        cause: NoAnswer,
    },
}

impl From<&str> for Reason {
    fn from(words: &str) -> Self {
        Self::Given(words.into())
    }
}

impl From<String> for Reason {
    fn from(words: String) -> Self {
        Self::Given(words.into())
    }
}

/// The words follow "it" or "its goal".
impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gone => "is gone",
            Self::Invalid => "is no longer valid",
            Self::Unwanted => "has lost its utility",
            Self::NoPlan => "has no plan",
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Given(words) => write!(f, "{words}"),
            Self::NobodyCame => write!(f, "nobody came to fill its crew"),
            Self::TimedOut => write!(f, "it timed out"),
            Self::Stuck => write!(f, "it got stuck"),
            Self::MoveFailed => write!(f, "its _move failed"),
            Self::NoPosition => write!(f, "the actor has no position"),
            Self::OutOfReach => write!(f, "its target is out of reach"),
            Self::BadNumber { property, cause } => {
                write!(f, "its {property} has no answer: {cause}")
            }
            Self::TargetGone => write!(f, "its target is gone"),
            Self::HeldObjectGone(fact) => write!(f, "the object in {fact} is gone"),
            Self::PlaceLost => write!(f, "it has lost its place"),
            Self::ShortOfHands => write!(f, "its crew is short of hands"),
            Self::CrewIsFull { action, members } => {
                write!(f, "{action} has its whole crew in {members}")
            }
            Self::ActionGone => write!(f, "its action is gone"),
            Self::ActionUnusable => write!(f, "its action is gone or disabled"),
            Self::Replaced => write!(f, "another plan took over"),
            Self::WaitsForCooldown => write!(f, "it waits for a cooldown"),
            Self::GoalMet => write!(f, "its goal is met"),
            Self::GoalDropped(why) => write!(f, "its goal {why}"),
            Self::AgentLeft => write!(f, "the agent left the tree"),
            Self::AgentDeactivated => write!(f, "the agent was deactivated"),
            Self::AgentReset => write!(f, "the agent was reset"),
            Self::SaveLoaded => write!(f, "a save was loaded"),
            Self::OrderCancelled => write!(f, "the order was cancelled"),
            Self::OrderReplaced => write!(f, "another order replaced it"),
            Self::NotItsAction => {
                write!(f, "the action is not one of this agent's, or is out of use")
            }
            Self::WrongTarget { action, target } => {
                write!(f, "{} is no target of {action}", target.as_deref().unwrap_or("a position"))
            }
            Self::PlanActionUnusable => write!(f, "an action of the plan is gone or disabled"),
            Self::SmartObjectGone => write!(f, "a smart object of it is gone"),
            Self::TargetTaken => write!(f, "a target was taken as it was adopted"),
            Self::UnstableGoal => {
                write!(f, "the goal's conditions give a different answer each time")
            }
            Self::GoalMissed { condition } => write!(f, "the plan no longer leads to {condition}"),
            Self::Unmet { action, condition } => write!(f, "{action} needs {condition}"),
            Self::NoPath { action, target } => {
                write!(f, "{action} has no path to {}", target.as_deref().unwrap_or("its target"))
            }
            Self::Claimed { target, holders } => write!(f, "{target} is claimed by {holders}"),
            Self::Forgotten { target } => write!(f, "the agent has forgotten {target}"),
            Self::LostTarget { action } => write!(f, "{action} has lost its target"),
            Self::LeftGroup { action, group } => {
                write!(f, "the target of {action} is gone from \"{group}\"")
            }
            Self::Barred { action, why } => write!(f, "{action} {why}"),
            Self::LambdaRefuses { action } => write!(f, "a lambda of {action} refuses"),
            Self::BadCost { action } => {
                write!(f, "the cost of {action} is negative or has no answer")
            }
            Self::BadEffect { action: None, cause } => {
                write!(f, "an effect has no answer: {cause}")
            }
            Self::BadEffect { action: Some(action), cause } => {
                write!(f, "an effect of {action} has no answer: {cause}")
            }
        }
    }
}
