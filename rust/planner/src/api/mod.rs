//! The crate's public face, which is promised for ever and so shows none of the inner types.

mod builder;
mod planner;

pub use builder::{ActionBuilder, FactValue, ProblemBuilder};
pub use planner::{Plan, PlanStep, Planner};

use crate::problem::{Decision, Error};

/// A start, some actions and a goal, checked and ready for a [`Planner`].
#[derive(Clone, Debug)]
pub struct Problem(Decision);

impl Problem {
    /// Reads a problem file's contents, in UTF-8 or UTF-16.
    ///
    /// # Errors
    ///
    /// If it is not a valid problem of format 1 or 2.
    ///
    /// ```
    /// # use goap_planner::Problem;
    /// let error = Problem::from_json(r#"{"format": 1, "goal": ["gold = 3"]}"#).unwrap_err();
    /// assert_eq!(error.path, "goal[0]");
    /// assert!(error.message.ends_with("To compare, write `==`"));
    /// ```
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Decision::read(json.as_ref()).map(Self)
    }

    /// Starts a problem in code. For objects and travel, use [`Problem::from_json`].
    pub fn builder() -> ProblemBuilder {
        ProblemBuilder::default()
    }

    /// A sentence for each likely mistake, such as a misspelt fact.
    pub fn warnings(&self) -> Vec<String> {
        crate::problem::lint(&self.0)
    }
}
