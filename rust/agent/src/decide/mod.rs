//! Which goal an agent wants, and whether its plan still works. Each part takes a view and gives a
//! decision, which the runtime carries out. Nothing here starts, stops or reads a running step.

mod active;
mod bars;
mod choice;
mod lacks;
mod luck;
mod retries;
mod scores;
mod selector;
mod takes;
mod trigger;
mod undoing;
mod validator;

pub(crate) use active::{ActivePlan, Initial};
pub(crate) use bars::{Bars, BlockedAction};
pub(crate) use choice::{Choice, Hindrance, Review, StepStatus};
pub(crate) use lacks::Lacks;
pub(crate) use luck::Luck;
pub(crate) use retries::Failure;
pub(crate) use scores::{Judge, Rating, Score, Scores, Utility, is_met};
pub(crate) use selector::{GoalSelector, MOST_REJECTIONS};
pub(crate) use trigger::Trigger;
pub(crate) use undoing::Write;
pub(crate) use validator::{Fault, FirstStep, PlanValidator, Reliance, find_actions};
