//! Builds a problem in code, through the same checks as a file.

use super::Problem;
use crate::model::Value;
use crate::problem::format::{ActionEntry, Cost, Datum, File, Record, Whole};
use crate::problem::{Decision, Error};

/// What a fact holds, made from a boolean, a number or text. Numbers are held as `f64`.
#[derive(Clone, Debug, PartialEq)]
pub struct FactValue(pub(super) Value);

impl From<bool> for FactValue {
    fn from(flag: bool) -> Self {
        Self(flag.into())
    }
}

macro_rules! from_numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for FactValue {
            fn from(number: $number) -> Self {
                (number as f64).into()
            }
        }
    )*};
}

from_numbers!(i32, i64, u32, u64, usize, f32);

/// A number that is not finite becomes null, as an absent fact is.
impl From<f64> for FactValue {
    fn from(number: f64) -> Self {
        Self(Value::finite(number).unwrap_or_default())
    }
}

impl From<&str> for FactValue {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for FactValue {
    fn from(text: String) -> Self {
        Self(Value::Text(text.into()))
    }
}

/// An action for [`ProblemBuilder::action`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ActionBuilder(ActionEntry);

impl ActionBuilder {
    /// An action that costs 1, needs nothing and changes nothing.
    pub fn new(name: &str) -> Self {
        Self(ActionEntry { name: name.into(), ..ActionEntry::default() })
    }

    /// Sets its cost: an expression, such as `"3"` or `"1 + load / 2"`.
    pub fn cost(mut self, expression: &str) -> Self {
        self.0.cost = Some(Cost::Expression(expression.into()));
        self
    }

    /// Adds a condition that must hold before it, such as `"cakes > 0"`.
    pub fn requires(mut self, condition: &str) -> Self {
        self.0.requires.0.push(condition.into());
        self
    }

    /// Adds an effect, such as `"cakes -= 1"`.
    pub fn effect(mut self, effect: &str) -> Self {
        self.0.effects.0.push(effect.into());
        self
    }
}

/// A problem in the making, from [`Problem::builder`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ProblemBuilder(File);

impl ProblemBuilder {
    /// Sets one of the agent's facts at the start.
    pub fn fact(mut self, name: &str, value: impl Into<FactValue>) -> Self {
        self.0.state.0.insert(name.into(), Datum::Plain(value.into().0));
        self
    }

    /// Adds an action.
    pub fn action(mut self, action: ActionBuilder) -> Self {
        self.0.actions.0.push(Record(action.0));
        self
    }

    /// Adds a condition that a plan must make true.
    pub fn goal(mut self, condition: &str) -> Self {
        self.0.goal.get_or_insert_default().0.push(condition.into());
        self
    }

    /// Allows only plans of at most that many steps; 0, the default, allows any.
    pub fn max_steps(mut self, steps: u32) -> Self {
        self.0.max_steps = Some(Whole(steps.into()));
        self
    }

    /// Sets whether the closest improving plan will do when no plan is found.
    pub fn allow_partial(mut self, allow: bool) -> Self {
        self.0.allow_partial = Some(allow);
        self
    }

    /// Parses and checks everything.
    ///
    /// # Errors
    ///
    /// If there is no goal, an expression is malformed, a cost is a negative constant, or an action
    /// writes one fact twice.
    pub fn build(self) -> Result<Problem, Error> {
        Decision::from_file(&self.0).map(Problem)
    }
}
