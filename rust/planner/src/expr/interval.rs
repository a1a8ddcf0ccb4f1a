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
    // Either end could be a negative zero, whose odd powers have the wrong sign.
    Interval { low: low.max(-high).max(0.0).abs(), high: high.max(-low).abs(), whole }
}

/// For `sqrt`, which has no result below 0.
pub(super) fn root(formula: Formula, arguments: &[Interval]) -> Interval {
    let Interval { low, high, .. } = arguments[0];
    let high = if high < 0.0 { f64::NEG_INFINITY } else { formula(&[high]) };
    Interval { low: formula(&[low.max(0.0)]), high, whole: false }
}

/// For `pow`. The result's size is at its least and its most where the base's size and the exponent
/// are at their ends.
pub(super) fn power(formula: Formula, arguments: &[Interval]) -> Interval {
    let (base, size, exponent) = (arguments[0], magnitude(formula, arguments), arguments[1]);
    let ends =
        [size.low, size.high].map(|x| [exponent.low, exponent.high].map(|y| formula(&[x, y])));
    let ends = ends.as_flattened().iter().copied();
    // Each step outwards allows for a `pow` that rounds the wrong way.
    let least = ends.clone().fold(f64::INFINITY, f64::min).next_down().max(0.0);
    let most = ends.fold(0.0, f64::max).next_up();
    let is_even = exponent.low == exponent.high && exponent.low % 2.0 == 0.0;
    Interval {
        low: if base.low >= 0.0 || is_even { least } else { -most },
        high: most,
        whole: false,
    }
}

#[cfg(test)]
mod tests {
    use super::Interval;
    use crate::expr::builtins::{BUILT_INS, Form};

    #[test]
    fn every_function_stays_within_its_bounds() {
        const INF: f64 = f64::INFINITY;
        let numbers = [
            -INF, -1e9, -3.0, -2.0, -1.0, -0.5, -1e-7, 0.0, 0.4999999, 1.0, 2.0, 2.5, 3.0, 1e9, INF,
        ];
        let mut dice = fastrand::Rng::with_seed(1);
        for built_in in BUILT_INS {
            let Form::Numeric(function) = &built_in.form else { continue };
            let mut answers = 0;
            for _ in 0..4000 {
                let (mut points, mut intervals) = (Vec::new(), Vec::new());
                for _ in built_in.example.split(',') {
                    let mut pick = || numbers[dice.usize(..numbers.len())];
                    let (point, a, b) = (pick().clamp(-1e9, 1e9), pick(), pick());
                    let [a, b] = [a, b].map(|end| if dice.bool() { end } else { point });
                    let (low, high) = (a.min(point), b.max(point));
                    let whole = [low, point, high].iter().all(|it| it.floor() == *it);
                    points.push(point);
                    intervals.push(Interval { low, high, whole });
                }
                let Ok(result) = function.apply(&points).and_then(|it| it.number()) else {
                    continue;
                };
                let Interval { low, high, whole } = function.bounds(&intervals);
                let is_within = (low..=high).contains(&result) && (!whole || result.fract() == 0.0);
                assert!(is_within, "{function:?}{points:?} = {result}, from {intervals:?}");
                answers += 1;
            }
            assert!(answers > 1000, "{function:?}");
        }
    }
}
