//! What each operator means. Every evaluator calls these, so that all agree.

use thiserror::Error;

use super::{MAX_POINTS, Operator, collections};
use crate::host::Later;
use crate::model::{MAX_ENTRIES, Name, TOLERANCE, Value};

/// Why an expression or an effect has no answer in some state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum NoAnswer {
    /// It reads or writes this fact through something that is no object.
    #[error("it reaches for \"{0}\" through something that is null or no object")]
    ThroughNull(Name),
    /// It divides by zero or overflows.
    #[error("its result is not a finite number")]
    NotFinite,
    /// It does arithmetic on text, an object, a position, a table or a list.
    #[error("it uses text, an object, a position, a table or a list as a number")]
    NotANumber,
    /// It takes an entry of something else, or sets that against a table.
    #[error("it uses something as a table that is none")]
    NotATable,
    /// What follows `in` is no list and no table.
    #[error("what follows `in` is no list")]
    NotAList,
    /// A table's key is no text.
    #[error("it uses something as a table's key that is no text")]
    NotAKey,
    /// It puts an object, a table or a list in a table or a list.
    #[error("a table or a list cannot hold an object, a table or a list")]
    NotPlain,
    /// A table or a list would grow too large.
    #[error("it passes the limit of {MAX_ENTRIES} entries in a table or a list")]
    TooLarge,
    /// Two effects turn out to write one entry of a table.
    #[error("it writes an entry of a table twice")]
    DoubleEntry,
    /// It asks where something is that is nowhere.
    #[error("it uses something as a place that is null, or no position and no object with one")]
    NoPlace,
    /// It asks for the age of something else.
    #[error("it asks for the age of something that is null or no object")]
    NotAnObject,
    /// A `target_points` has too many places.
    #[error("its number of points is negative, or passes the limit of {MAX_POINTS}")]
    PointCount,
    /// No ray can be cast.
    #[error("sees() has no ray to go by")]
    Sight,
    /// This script function failed.
    #[error("the script function {0}() gave no answer")]
    Script(Name),
    /// Two effects turn out to write this one fact.
    #[error("it writes \"{0}\" twice")]
    DoubleWrite(Name),
    /// The host will answer later.
    #[error("it is waiting for an answer")]
    Later,
}

impl From<Later> for NoAnswer {
    fn from(_: Later) -> Self {
        Self::Later
    }
}

impl Value {
    /// Its worth in arithmetic, or why it has none.
    #[inline]
    pub fn number(&self) -> Result<f64, NoAnswer> {
        self.as_number().ok_or(NoAnswer::NotANumber)
    }

    /// The result of arithmetic, unless it is not finite.
    #[inline]
    pub fn finite(number: f64) -> Result<Self, NoAnswer> {
        if number.is_finite() { Ok(Self::Number(number)) } else { Err(NoAnswer::NotFinite) }
    }
}

impl Operator {
    /// Whether it is `<`, `<=`, `>` or `>=`.
    pub(crate) fn is_ordering(self) -> bool {
        matches!(self, Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual)
    }

    /// Applies it to two values.
    #[inline]
    pub(crate) fn apply(self, left: &Value, right: &Value) -> Result<Value, NoAnswer> {
        let numbers = || Ok::<_, NoAnswer>((left.number()?, right.number()?));
        let arithmetic =
            |op: fn(f64, f64) -> f64| numbers().and_then(|(a, b)| Value::finite(op(a, b)));
        let order = |test: fn(f64) -> bool| match numbers() {
            Err(_) if left.is_table() || right.is_table() => {
                collections::compare(self, left, right)
            }
            numbers => numbers.map(|(a, b)| Value::Bool(test(a - b))),
        };
        match self {
            Self::Add => arithmetic(|a, b| a + b),
            Self::Subtract => arithmetic(|a, b| a - b),
            Self::Multiply => arithmetic(|a, b| a * b),
            Self::Divide => arithmetic(|a, b| a / b),
            Self::Remainder => arithmetic(remainder),
            Self::Equal => Ok(Value::Bool(left.equals(right))),
            Self::NotEqual => Ok(Value::Bool(!left.equals(right))),
            Self::Less => order(|excess| excess < -TOLERANCE),
            Self::LessOrEqual => order(|excess| excess <= TOLERANCE),
            Self::Greater => order(|excess| excess > TOLERANCE),
            Self::GreaterOrEqual => order(|excess| excess >= -TOLERANCE),
        }
    }
}

/// Takes the dividend's sign, as in GDScript.
fn remainder(dividend: f64, divisor: f64) -> f64 {
    let rest = dividend % divisor;
    if rest.abs() <= TOLERANCE || divisor.abs() - rest.abs() <= TOLERANCE { 0.0 } else { rest }
}
