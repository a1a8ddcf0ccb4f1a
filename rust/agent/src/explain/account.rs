//! How a goal stands, as a value.

use goap_planner::embed::{NoAnswer, Text};

use crate::decide::Hindrance;
use crate::reason::{Cause, NoPlan};

/// Why time stands still for an agent.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stillness {
    Manual,
    Paused,
}

/// How far an agent has come with the goal that it pursues.
#[derive(Debug)]
pub(crate) enum Progress {
    /// The steps to come, and why they fall short of the goal if they do.
    Steps {
        steps: Vec<String>,
        shortfall: Option<String>,
        /// If the first is held up: for how many more of its crew, or with 0 for what is reserved.
        hands_missing: Option<usize>,
        stillness: Option<Stillness>,
    },
    /// For a cooldown to end.
    Waiting(NoPlan),
    Queued,
}

/// How a rival stands in a goal's way.
#[derive(Debug)]
pub(crate) struct Contest {
    pub hindrance: Hindrance,
    pub rival: Box<str>,
    /// The goal's, and the rival's.
    pub utilities: [f64; 2],
    pub margin: f64,
    /// Whether the rival had no plan, and is being searched for again.
    pub is_rival_retried: bool,
    /// The name of the running step's action.
    pub step: Box<str>,
}

impl Contest {
    /// Whether the goal loses by its score, and does not merely wait for a step.
    pub fn is_lost(&self) -> bool {
        matches!(self.hindrance, Hindrance::Outscored | Hindrance::Margin)
    }
}

#[derive(Debug)]
pub(crate) enum Situation {
    /// With this utility.
    Pursued(f64, Progress),
    Foreign,
    TooDeep,
    Broken(String),
    Disabled,
    /// This line of `valid_when` does not hold.
    Invalid(Text),
    Met {
        has_conditions: bool,
    },
    Cooling(f64),
    Worthless(f64),
    Unanswered(Option<NoAnswer>),
    OutOfPlay {
        is_inside: bool,
    },
    Searching,
    MapNotReady,
    NoPlan(NoPlan, Option<Contest>),
    Contested(Contest),
    /// It would have a plan, and is tried again in this many seconds, since its last search failed.
    Retried(f64, NoPlan),
    Next(Option<Stillness>),
}

/// Why a goal is or is not being pursued.
#[derive(Debug)]
pub struct Account {
    pub(super) situation: Situation,
    /// The name of the goal that keeps undoing its steps.
    pub(super) undoer: Option<Box<str>>,
}

impl From<Situation> for Account {
    fn from(situation: Situation) -> Self {
        Self { situation, undoer: None }
    }
}

impl Account {
    /// The kind of what stands in the goal's way; `None` if it is pursued with a plan.
    pub fn cause(&self) -> Option<Cause> {
        Some(match &self.situation {
            _ if self.undoer.is_some() => Cause::Undone,
            Situation::Pursued(_, Progress::Waiting(why)) | Situation::NoPlan(why, _) => {
                why.cause()
            }
            Situation::Pursued(..) => return None,
            Situation::Foreign => Cause::UnknownGoal,
            Situation::TooDeep => Cause::Error,
            Situation::Broken(_) => Cause::BadExpression,
            Situation::Disabled => Cause::Disabled,
            Situation::Invalid(_) => Cause::Invalid,
            Situation::Met { .. } => Cause::Met,
            Situation::Cooling(_) => Cause::CoolingDown,
            Situation::Worthless(_) => Cause::Unwanted,
            Situation::Unanswered(_) => Cause::NoAnswer,
            Situation::OutOfPlay { .. } => Cause::Inactive,
            Situation::MapNotReady => Cause::NotReady,
            Situation::Contested(contest) if contest.is_lost() => Cause::Outscored,
            Situation::Contested(_)
            | Situation::Searching
            | Situation::Retried(..)
            | Situation::Next(_) => Cause::Waiting,
        })
    }
}
