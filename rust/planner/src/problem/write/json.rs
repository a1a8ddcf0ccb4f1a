//! Writes JSON that people can read, and that reads back to the same bits.

use serde_json::{Map, Value as Json};

use crate::model::Position;

/// The longest line that a list or a table is kept on.
const WIDTH: usize = 100;

/// A JSON object whose keys keep their order.
#[derive(Default)]
pub(super) struct Entry(Map<String, Json>);

impl Entry {
    pub fn with(mut self, key: &str, value: impl Into<Json>) -> Self {
        self.0.insert(key.into(), value.into());
        self
    }

    /// Leaves the key out if its value is null, false or empty.
    pub fn with_any(self, key: &str, value: impl Into<Json>) -> Self {
        match value.into() {
            Json::Null | Json::Bool(false) => self,
            Json::Array(list) if list.is_empty() => self,
            Json::Object(table) if table.is_empty() => self,
            value => self.with(key, value),
        }
    }

    pub fn into_file(self) -> String {
        lay_out(&self.into(), 0) + "\n"
    }
}

impl From<Entry> for Json {
    fn from(entry: Entry) -> Self {
        Self::Object(entry.0)
    }
}

/// Keeps a value on one line if it fits, and otherwise gives each of its parts a line.
fn lay_out(value: &Json, indent: usize) -> String {
    let part = |value| lay_out(value, indent + 2);
    let ([open, close], parts): (_, Vec<_>) = match value {
        Json::Array(list) => (['[', ']'], list.iter().map(part).collect()),
        Json::Object(table) => {
            let pair =
                |(key, value): (&String, _)| format!("{}: {}", Json::from(&**key), part(value));
            (['{', '}'], table.iter().map(pair).collect())
        }
        plain => return plain.to_string(),
    };
    if indent + parts.iter().map(|part| part.len() + 2).sum::<usize>() <= WIDTH {
        return format!("{open}{}{close}", parts.join(", "));
    }
    let margin = " ".repeat(indent);
    format!("{open}\n{margin}  {}\n{margin}{close}", parts.join(&format!(",\n{margin}  ")))
}

/// JSON has no infinity and no NaN, so they become the largest number and 0.
pub(super) fn number(number: f64) -> Json {
    if number.is_nan() || (number.fract() == 0.0 && number.abs() < 1e15) {
        (number as i64).into()
    } else {
        number.clamp(f64::MIN, f64::MAX).into()
    }
}

pub(super) fn position(position: Position) -> Json {
    let coordinates = [position.x, position.y, position.z];
    let used = &coordinates[..if position.is_3d { 3 } else { 2 }];
    used.iter().map(|exact| coordinate(exact.clamp(f32::MIN, f32::MAX))).collect()
}

/// The short spelling, unless reading it by way of an `f64` would round it to a neighbour.
fn coordinate(exact: f32) -> Json {
    let short = exact.to_string().parse::<f64>().ok().filter(|&short| short as f32 == exact);
    number(short.unwrap_or(exact.into()))
}
