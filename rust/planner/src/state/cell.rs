//! A value in one word. A number is its own bits. Anything else is a NaN whose low half is the
//! value's id: null, false, true and absent have the first four, and the `Store` hands out the rest.

use crate::model::Value;

const NAN: u64 = 0x7FF8 << 48;

/// The id of null.
pub const NULL: u32 = 0;

/// The id of an absent fact.
pub const ABSENT: u32 = 3;

/// The first id that the store hands out.
pub const FIRST_STORED: u32 = 4;

#[inline]
pub const fn from_id(id: u32) -> u64 {
    NAN | id as u64
}

/// The id of a cell that holds no number.
#[inline]
pub fn id(cell: u64) -> u32 {
    cell as u32
}

#[inline]
pub fn from_number(number: f64) -> u64 {
    // Adding zero turns -0.0 into 0.0, so that equal states have equal words.
    (number + 0.0).to_bits()
}

/// The cell of a value that needs no store.
#[inline]
pub fn immediate(value: &Value) -> Option<u64> {
    match value {
        Value::Null => Some(from_id(NULL)),
        Value::Absent => Some(from_id(ABSENT)),
        Value::Bool(flag) => Some(from_id(1 + u32::from(*flag))),
        Value::Number(number) => Some(from_number(*number)),
        _ => None,
    }
}

/// The float that can stand in for it in arithmetic and against any constant number. Null has none,
/// since it is not equal to 0.
#[inline]
pub fn number(cell: u64) -> Option<f64> {
    let number = f64::from_bits(cell);
    let immediates = [None, Some(0.0), Some(1.0), Some(0.0)];
    if number.is_nan() { *immediates.get(id(cell) as usize)? } else { Some(number) }
}
