//! The table of built-in functions, and what each computes.
//!
//! The parser, the evaluators, messages and the editor's completion all read this table, so a new
//! function of numbers is one row here.

use std::fmt;

use super::interval::{self, Interval};
use super::{Draw, NoAnswer, Spatial};
use crate::model::{TOLERANCE, Value};

/// Every built-in function, in the order in which the editor offers them.
pub static BUILT_INS: &[BuiltIn] = &[
    numeric("min", "a, b, ...", |x| fold(x, f64::min), interval::rising),
    numeric("max", "a, b, ...", |x| fold(x, f64::max), interval::rising),
    numeric("abs", "x", |x| x[0].abs(), interval::magnitude),
    numeric("clamp", "x, low, high", |x| x[0].max(x[1]).min(x[2]), interval::rising),
    numeric("floor", "x", |x| (x[0] + TOLERANCE).floor(), interval::rounding),
    numeric("ceil", "x", |x| (x[0] - TOLERANCE).ceil() + 0.0, interval::rounding),
    numeric("round", "x", |x| (x[0] + TOLERANCE.copysign(x[0])).round() + 0.0, interval::rounding),
    numeric("sqrt", "x", |x| x[0].sqrt(), interval::root),
    numeric("pow", "base, exponent", |x| x[0].powf(x[1]) + 0.0, interval::power),
    aggregate("count", "\"loot\", it.kind == kind", Aggregate::Count),
    aggregate("sum", "\"stacks\", it.n", Aggregate::Sum),
    aggregate("nearest", "\"foes\", it.alive", Aggregate::Nearest),
    spatial("distance", "a, b", Spatial::Distance),
    spatial("angle", "a, pivot, b", Spatial::Angle),
    spatial("sees", "a, b", Spatial::Sees { is_own: false }),
    spatial("age", "object", Spatial::Age),
    spatial("random", "", Spatial::Random(Draw::UNPLACED)),
    spatial("ring", "centre, radius, count", Spatial::Ring),
    spatial("scatter", "centre, radius, count", Spatial::Scatter(Draw::UNPLACED)),
    BuiltIn { name: "initial", example: "gold", form: Form::Initial },
];

/// A row of the table.
#[derive(Debug)]
pub struct BuiltIn {
    /// What expressions call it.
    pub name: &'static str,
    /// Arguments for a message to show. A function of numbers takes as many as this lists, or more
    /// if it ends in `...`.
    pub(super) example: &'static str,
    pub(super) form: Form,
}

/// Which kind of node a call becomes.
#[derive(Debug)]
pub(super) enum Form {
    Numeric(Function),
    Aggregate(Aggregate),
    Spatial(Spatial),
    Initial,
}

impl BuiltIn {
    /// The one of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILT_INS.iter().find(|it| it.name == name)
    }

    /// The names of them all.
    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        BUILT_INS.iter().map(|it| it.name)
    }

    /// Whether only `target_points` may use it.
    pub fn gives_points(&self) -> bool {
        matches!(self.form, Form::Spatial(Spatial::Ring | Spatial::Scatter(_)))
    }

    /// Whether its first argument names a group, and its second may use `it`.
    pub fn takes_group(&self) -> bool {
        matches!(self.form, Form::Aggregate(_))
    }
}

/// A function's result, given as many numbers as it takes. One that is not finite is no answer.
pub(super) type Formula = fn(&[f64]) -> f64;

/// An interval that holds every result of the formula for arguments in these intervals. One that is
/// too narrow makes the planner miss plans.
type Bounds = fn(Formula, &[Interval]) -> Interval;

const fn numeric(
    name: &'static str,
    example: &'static str,
    formula: Formula,
    bounds: Bounds,
) -> BuiltIn {
    BuiltIn { name, example, form: Form::Numeric(Function { name, formula, bounds }) }
}

const fn aggregate(name: &'static str, example: &'static str, aggregate: Aggregate) -> BuiltIn {
    BuiltIn { name, example, form: Form::Aggregate(aggregate) }
}

const fn spatial(name: &'static str, example: &'static str, spatial: Spatial) -> BuiltIn {
    BuiltIn { name, example, form: Form::Spatial(spatial) }
}

fn fold(numbers: &[f64], pick: fn(f64, f64) -> f64) -> f64 {
    numbers.iter().copied().fold(numbers[0], pick)
}

/// A built-in function of numbers.
pub struct Function {
    name: &'static str,
    formula: Formula,
    bounds: Bounds,
}

impl Function {
    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    /// Applies it to as many numbers as the parser allows it.
    #[inline]
    pub(crate) fn apply(&self, arguments: &[f64]) -> Result<Value, NoAnswer> {
        Value::finite((self.formula)(arguments))
    }

    /// An interval around its results, for arguments of which none is empty.
    pub(crate) fn bounds(&self, arguments: &[Interval]) -> Interval {
        (self.bounds)(self.formula, arguments)
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A built-in function that works out a term for each known member of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    /// How many members pass a condition.
    Count,
    /// The total of a number. It has no answer if that has none for some member.
    Sum,
    /// The member nearest to `here` that passes a condition. It is never the actor.
    Nearest,
}

impl Aggregate {
    /// Whether the term is a condition, which may be left out and is then true.
    pub(crate) fn takes_condition(self) -> bool {
        match self {
            Self::Count | Self::Nearest => true,
            Self::Sum => false,
        }
    }

    /// What one member adds to the total, given what its term came to.
    #[inline]
    pub(crate) fn share(self, term: Result<&Value, &NoAnswer>) -> Result<f64, NoAnswer> {
        match (self, term) {
            (_, Err(NoAnswer::Later)) => Err(NoAnswer::Later),
            (Self::Count | Self::Nearest, term) => {
                Ok(f64::from(u8::from(term.is_ok_and(Value::is_true))))
            }
            (Self::Sum, term) => term.map_err(|cause| *cause)?.number(),
        }
    }
}
