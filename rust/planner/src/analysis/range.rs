//! A set of values, rounded up to an interval of numbers and a rough account of the rest.

use smallvec::SmallVec;

use crate::expr::{Function, Interval, Operator, TableOp};
use crate::model::{TOLERANCE, Value};
use crate::task::excess_range;

const INFINITY: f64 = f64::INFINITY;

/// The text, objects, positions, tables and lists in a range.
#[derive(Clone, Debug, PartialEq)]
pub enum Others {
    None,
    One(Value),
    Many,
}

/// What the numbers of a range may stand for, which only `==` tells apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kinds {
    stored: bool,
    null: bool,
    absent: bool,
}

impl Kinds {
    const NONE: Self = Self { stored: false, null: false, absent: false };
    const STORED: Self = Self { stored: true, ..Self::NONE };
    const ABSENT: Self = Self { absent: true, ..Self::NONE };
    const ALL: Self = Self { stored: true, null: true, absent: true };
}

/// Null, false and true count as their worth in arithmetic. An empty range means no answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    /// Whether all its numbers are integers.
    pub whole: bool,
    pub kinds: Kinds,
    pub others: Others,
}

impl Range {
    pub const EMPTY: Self = Self {
        low: INFINITY,
        high: -INFINITY,
        whole: true,
        kinds: Kinds::NONE,
        others: Others::None,
    };
    pub const NUMBERS: Self = Self::between(-INFINITY, INFINITY);
    pub const THINGS: Self = Self {
        low: INFINITY,
        high: -INFINITY,
        whole: true,
        kinds: Kinds::NONE,
        others: Others::Many,
    };
    pub const ANYTHING: Self = Self {
        low: -INFINITY,
        high: INFINITY,
        whole: false,
        kinds: Kinds::ALL,
        others: Others::Many,
    };

    pub const fn between(low: f64, high: f64) -> Self {
        Self { low, high, whole: false, kinds: Kinds::STORED, others: Others::None }
    }

    pub fn of(value: &Value) -> Self {
        let Some(number) = value.as_number() else {
            return Self { others: Others::One(value.clone()), ..Self::EMPTY };
        };
        let exact = Self { whole: number.fract() == 0.0, ..Self::between(number, number) };
        match value {
            Value::Null => Self { kinds: Kinds { null: true, ..Kinds::NONE }, ..exact },
            Value::Absent => Self { kinds: Kinds::ABSENT, ..exact },
            Value::LargeInt(_) => Self { low: number.next_down(), high: number.next_up(), ..exact },
            _ => exact,
        }
    }

    pub fn truths(may_be_true: bool, may_be_false: bool) -> Self {
        if !may_be_true && !may_be_false {
            return Self::EMPTY;
        }
        let [low, high] = [!may_be_false, may_be_true].map(|flag| f64::from(u8::from(flag)));
        Self { whole: true, ..Self::between(low, high) }
    }

    pub fn has_numbers(&self) -> bool {
        self.low <= self.high
    }

    pub fn is_empty(&self) -> bool {
        !self.has_numbers() && self.others == Others::None
    }

    pub fn may_be(&self, truth: bool) -> bool {
        let by_number = match truth {
            true => self.low < -TOLERANCE || self.high > TOLERANCE,
            false => self.low <= TOLERANCE && self.high >= -TOLERANCE,
        };
        by_number && self.has_numbers()
            || match &self.others {
                Others::None => false,
                Others::One(value) => value.is_true() == truth,
                Others::Many => true,
            }
    }

    pub fn join(&self, other: &Self) -> Self {
        let others = match (&self.others, &other.others) {
            (Others::None, only) | (only, Others::None) => only.clone(),
            (a, b) if a == b => a.clone(),
            _ => Others::Many,
        };
        let (low, high) = (self.low.min(other.low), self.high.max(other.high));
        let (a, b) = (self.kinds, other.kinds);
        let kinds = Kinds {
            stored: a.stored | b.stored,
            null: a.null | b.null,
            absent: a.absent | b.absent,
        };
        Self { low, high, whole: self.whole && other.whole, kinds, others }
    }

    /// Its numbers that lie in an interval.
    pub fn within(&self, low: f64, high: f64) -> Self {
        let (low, high) = if self.whole { (low.ceil(), high.floor()) } else { (low, high) };
        let part =
            Self { whole: self.whole, ..Self::between(self.low.max(low), self.high.min(high)) };
        if part.has_numbers() { part } else { Self::EMPTY }
    }

    /// The interval around some results. One that is undefined, as infinity times 0, may be anything.
    fn around(results: [f64; 4], whole: bool) -> Self {
        if results.iter().any(|result| result.is_nan()) {
            return Self { whole, ..Self::NUMBERS };
        }
        let (low, high) = (
            results.into_iter().fold(INFINITY, f64::min),
            results.into_iter().fold(-INFINITY, f64::max),
        );
        Self { whole, ..Self::between(low, high) }
    }

    pub fn apply(&self, operator: Operator, right: &Self) -> Self {
        if let Some(excess) = excess_range(operator) {
            return self.compare(operator, right, excess);
        }
        if !self.has_numbers() || !right.has_numbers() {
            return Self::EMPTY;
        }
        let (a, b, c, d, whole) =
            (self.low, self.high, right.low, right.high, self.whole && right.whole);
        match operator {
            Operator::Add => Self::around([a + c, a + c, b + d, b + d], whole),
            Operator::Subtract => Self::around([a - d, a - d, b - c, b - c], whole),
            Operator::Multiply => {
                let times = |x: f64, y: f64| if x == 0.0 || y == 0.0 { 0.0 } else { x * y };
                Self::around([times(a, c), times(a, d), times(b, c), times(b, d)], whole)
            }
            _ if c == 0.0 && d == 0.0 => Self::EMPTY,
            Operator::Divide if c > 0.0 || d < 0.0 => {
                Self::around([a / c, a / d, b / c, b / d], false)
            }
            Operator::Remainder => {
                let most = c.abs().max(d.abs());
                Self { whole, ..Self::between(a.clamp(-most, 0.0), b.clamp(0.0, most)) }
            }
            _ => Self::NUMBERS,
        }
    }

    fn compare(
        &self,
        operator: Operator,
        right: &Self,
        (low, high, inside): (f64, f64, bool),
    ) -> Self {
        let excess = self.apply(Operator::Subtract, right);
        let mut may_be_in = excess.within(low, high).has_numbers();
        let mut may_be_out = excess.has_numbers() && (excess.low < low || excess.high > high);
        if matches!(operator, Operator::Equal | Operator::NotEqual) {
            let mixes = |a: &Self, b: &Self| a.has_numbers() && b.others != Others::None;
            let has_stored = |it: &Self| it.kinds.stored || it.low < it.high;
            may_be_in &=
                has_stored(self) && has_stored(right) || self.kinds.null && right.kinds.null;
            for (a, b) in [(self, right), (right, self)] {
                may_be_in |= a.kinds.absent && b.may_be(false);
                may_be_out |= mixes(a, b) || a.kinds.null && has_stored(b);
            }
            match (&self.others, &right.others) {
                (Others::None, _) | (_, Others::None) => {}
                (Others::One(a), Others::One(b)) if a.equals(b) => may_be_in = true,
                (Others::One(_), Others::One(_)) => may_be_out = true,
                _ => (may_be_in, may_be_out) = (true, true),
            }
        }
        if inside {
            Self::truths(may_be_in, may_be_out)
        } else {
            Self::truths(may_be_out, may_be_in)
        }
    }

    /// Exact where each argument is one known value, and otherwise all that the operation can give.
    pub fn operate(operation: &TableOp, arguments: impl Iterator<Item = Self>) -> Self {
        let only = |range: Self| match range.others {
            Others::One(ref value) if !range.has_numbers() => Some(value.clone()),
            Others::None if range.low == range.high && range.kinds == Kinds::ABSENT => {
                Some(Value::Absent)
            }
            _ => None,
        };
        match arguments.map(only).collect::<Option<SmallVec<[Value; 2]>>>() {
            Some(values) => operation.apply(&values).map_or(Self::EMPTY, |it| Self::of(&it)),
            None if operation.is_test() => Self::truths(true, true),
            None => Self::ANYTHING,
        }
    }

    pub fn call(function: &Function, arguments: &[Self]) -> Self {
        if !arguments.iter().all(Self::has_numbers) {
            return Self::EMPTY;
        }
        let interval = |&Self { low, high, whole, .. }: &Self| Interval { low, high, whole };
        let arguments: SmallVec<[Interval; 3]> = arguments.iter().map(interval).collect();
        let Interval { low, high, whole } = function.bounds(&arguments);
        if low > high { Self::EMPTY } else { Self::around([low, low, high, high], whole) }
    }
}
