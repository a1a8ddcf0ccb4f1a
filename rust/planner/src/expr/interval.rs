//! Bounds on a built-in function's result, from bounds on its arguments.

use smallvec::SmallVec;

use super::builtins::Formula;

/// The numbers from `low` to `high`. Either end may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
    /// Whether it holds only integers.
    pub whole: bool,
}

/// For a function that never falls as an argument rises, and gives integers for integers.
pub(super) fn rising(formula: Formula, arguments: &[Interval]) -> Interval {
    let at = |end: fn(&Interval) -> f64| {
        formula(&arguments.iter().map(end).collect::<SmallVec<[f64; 4]>>())
    };
    let whole = arguments.iter().all(|it| it.whole);
    Interval { low: at(|it| it.low), high: at(|it| it.high), whole }
}

/// For a function that never falls, and always gives an integer.
pub(super) fn rounding(formula: Formula, arguments: &[Interval]) -> Interval {
    Interval { whole: true, ..rising(formula, arguments) }
}

/// For `abs`.
pub(super) fn magnitude(_: Formula, arguments: &[Interval]) -> Interval {
    let Interval { low, high, whole } = arguments[0];
    Interval { low: low.max(-high).max(0.0), high: high.max(-low), whole }
}
