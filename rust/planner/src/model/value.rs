//! The values that facts hold and expressions compute.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{List, ObjectId, Table, Text};

/// The error that comparisons, `floor`, `ceil` and `%` allow.
pub const TOLERANCE: f64 = 1e-6;

/// Whole numbers up to this are exact as floats.
pub const LARGEST_EXACT: u64 = 1 << 53;

/// What lying in separate worlds adds to a distance. No reach is that long.
const WORLDS_APART: f64 = 1e9;

/// A point in a 2D or 3D world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    /// The first coordinate.
    pub x: f32,
    /// The second coordinate; height in 3D.
    pub y: f32,
    /// The third coordinate; 0 in 2D.
    pub z: f32,
    /// Whether the point lies in a 3D world.
    pub is_3d: bool,
    /// Whether a game wrote it as a vector of integers, and so reads it back as one.
    pub is_cell: bool,
    /// Which of a game's separate worlds it lies in. One with 0 lies in any.
    pub space: u16,
}

impl Position {
    /// A point in 2D.
    pub const fn new_2d(x: f32, y: f32) -> Self {
        Self { x, y, z: 0.0, is_3d: false, is_cell: false, space: 0 }
    }

    /// A point in 3D.
    pub const fn new_3d(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z, is_3d: true, is_cell: false, space: 0 }
    }

    /// The same point as somewhere to stand, whichever type it was written with.
    #[inline]
    pub const fn as_place(self) -> Self {
        Self { is_cell: false, ..self }
    }

    /// The length of the straight line to `other`.
    #[inline]
    pub fn distance_to(self, other: Self) -> f64 {
        let along = |a: f32, b: f32| (f64::from(a) - f64::from(b)).powi(2);
        let square = along(self.x, other.x) + along(self.y, other.y) + along(self.z, other.z);
        square.sqrt() + if self.shares_space(other) { 0.0 } else { WORLDS_APART }
    }

    /// Whether a straight line can join the two.
    #[inline]
    pub fn shares_space(self, other: Self) -> bool {
        self.space == other.space || self.space == 0 || other.space == 0
    }

    /// The coordinates' bit patterns, for use as a key.
    #[inline]
    pub fn bits(self) -> [u32; 3] {
        // Adding zero turns -0.0 into 0.0.
        [self.x, self.y, self.z].map(|coordinate| (coordinate + 0.0).to_bits())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = [self.x, self.y, self.z].map(|c| (c * 100.0).round() / 100.0 + 0.0);
        if self.is_3d { write!(f, "({x}, {y}, {z})") } else { write!(f, "({x}, {y})") }
    }
}

/// What a fact holds. `==` on it is exact; [`Value::equals`] is the expression language's.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// Nothing.
    #[default]
    Null,
    /// What a fact that is not there reads as. It equals null, false, 0 and empty text, and writing
    /// it removes a fact.
    Absent,
    /// True or false.
    Bool(bool),
    /// A finite number.
    Number(f64),
    /// A whole number beyond [`LARGEST_EXACT`], such as an id. Arithmetic rounds it.
    LargeInt(i64),
    /// Text.
    Text(Text),
    /// An object.
    Object(ObjectId),
    /// A point.
    Position(Position),
    /// Plain values by text.
    Table(Table),
    /// Plain values in order.
    List(List),
}

impl Value {
    /// Whether it passes as a condition: all do but null, false, 0, empty text, an empty list and
    /// a table with nothing in it.
    #[inline]
    pub fn is_true(&self) -> bool {
        match self {
            Self::Null | Self::Absent => false,
            Self::Bool(flag) => *flag,
            Self::Number(number) => number.abs() > TOLERANCE,
            Self::Text(text) => !text.is_empty(),
            Self::LargeInt(_) | Self::Object(_) | Self::Position(_) => true,
            Self::Table(table) => table.has_any(),
            Self::List(list) => !list.items().is_empty(),
        }
    }

    /// Its worth in arithmetic, where null and false are 0 and true is 1.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Null | Self::Absent => Some(0.0),
            Self::Bool(flag) => Some(f64::from(u8::from(*flag))),
            Self::Number(number) => Some(*number),
            Self::LargeInt(whole) => Some(*whole as f64),
            Self::Text(_)
            | Self::Object(_)
            | Self::Position(_)
            | Self::Table(_)
            | Self::List(_) => None,
        }
    }

    /// The float that can stand in for it in `==` as well as in arithmetic, if there is one.
    #[inline]
    pub(crate) fn as_float(&self) -> Option<f64> {
        self.as_number().filter(|_| matches!(self, Self::Bool(_) | Self::Number(_)))
    }

    /// The value as script sees it, where an absent fact is null.
    #[inline]
    pub fn or_null(self) -> Self {
        if matches!(self, Self::Absent) { Self::Null } else { self }
    }

    /// The object that it holds, if any.
    #[inline]
    pub fn as_object(&self) -> Option<ObjectId> {
        match self {
            Self::Object(id) => Some(*id),
            _ => None,
        }
    }

    /// The expression language's `==`. False and true are 0 and 1, and floats have a tolerance.
    #[inline]
    pub fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Absent, any) | (any, Self::Absent) => !any.is_true(),
            (Self::Null, Self::Null) => true,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Position(a), Self::Position(b)) => a.distance_to(*b) <= TOLERANCE,
            (Self::LargeInt(a), Self::LargeInt(b)) => a == b,
            (Self::Table(a), Self::Table(b)) => a.equals(b),
            (Self::List(a), Self::List(b)) => a.equals(b),
            (&Self::LargeInt(whole), &Self::Number(float))
            | (&Self::Number(float), &Self::LargeInt(whole)) => i128::from(whole) == float as i128,
            _ => match (self.as_float(), other.as_float()) {
                (Some(a), Some(b)) => (a - b).abs() <= TOLERANCE,
                _ => false,
            },
        }
    }

    /// An integer of any size, exactly.
    pub fn int(whole: i64) -> Self {
        match whole.unsigned_abs() {
            ..=LARGEST_EXACT => Self::Number(whole as f64),
            _ => Self::LargeInt(whole),
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// A value as a key, compared without tolerance.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Exact(pub Value);

impl Eq for Exact {}

impl Hash for Exact {
    fn hash<H: Hasher>(&self, state: &mut H) {
        hash_value(&self.0, state);
    }
}

/// The same, borrowed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ExactRef<'a>(pub &'a Value);

impl Eq for ExactRef<'_> {}

impl Hash for ExactRef<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        hash_value(self.0, state);
    }
}

fn hash_value(value: &Value, state: &mut impl Hasher) {
    match value {
        Value::Null | Value::Absent => {}
        Value::LargeInt(whole) => whole.hash(state),
        Value::Bool(flag) => flag.hash(state),
        Value::Number(number) => (number + 0.0).to_bits().hash(state),
        Value::Text(text) => text.hash(state),
        Value::Object(id) => id.hash(state),
        Value::Position(position) => position.bits().hash(state),
        Value::Table(table) => table.entries().iter().for_each(|(key, item)| {
            key.hash(state);
            hash_value(&item.value, state);
        }),
        Value::List(list) => list.items().iter().for_each(|item| hash_value(&item.value, state)),
    }
}
