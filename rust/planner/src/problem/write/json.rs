//! Writes the shapes of a file as JSON that people can read, and that reads back to the same bits.

use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use crate::model::{Position, Value};
use crate::problem::format::{Cost, Datum, File, List, Number, Point, Record, Spot, Table, Whole};

/// The longest line that a list or a table is kept on.
const WIDTH: usize = 100;

/// The keys that must be there even if they are null or empty.
const REQUIRED: [&str; 2] = ["goal", "distance"];

pub(super) fn to_text(file: File) -> String {
    lay_out(&json!(Record(file)), 0) + "\n"
}

impl<T: Serialize> Serialize for Record<T> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut json = serde_json::to_value(&self.0).map_err(S::Error::custom)?;
        if let Json::Object(entries) = &mut json {
            let is_blank = |it: &Json| it.is_null() || *it == json!([]) || *it == json!({});
            entries.retain(|key, value| !is_blank(value) || REQUIRED.contains(&key.as_str()));
        }
        json.serialize(output)
    }
}

impl<T: Serialize> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_seq(&self.0)
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_map(&self.0)
    }
}

/// Writes each shape as the JSON that an expression gives.
macro_rules! written_as {
    ($($shape:ty: |$it:ident| $json:expr,)+) => {$(
        impl Serialize for $shape {
            fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
                let $it = self;
                Json::serialize(&$json, output)
            }
        }
    )+};
}

written_as! {
    Number: |it| json_number(it.0),
    Whole: |it| it.0.into(),
    Point: |it| json_position(it.0),
    Spot: |it| match it {
        Spot::Object(name) => json!(name),
        Spot::Point(point) => json_position(*point),
    },
    Cost: |it| match it {
        Cost::Number(cost) => json_number(*cost),
        Cost::Expression(text) => json!(text),
    },
    Datum: |it| match it {
        Datum::Object(name) => json!({"object": name}),
        Datum::Plain(value) => json_value(value),
    },
}

fn json_value(value: &Value) -> Json {
    match value {
        Value::Null | Value::Absent | Value::Object(_) => Json::Null,
        Value::LargeInt(whole) => json!(whole),
        Value::Bool(flag) => json!(flag),
        Value::Number(number) => json_number(*number),
        Value::Text(text) => json!(**text),
        Value::Position(point) => json_position(*point),
        Value::Table(table) => {
            let entries = table.entries().iter().map(|it| (&*it.0, json_value(&it.1.value)));
            json!({"table": Json::from_iter(entries)})
        }
        Value::List(list) => {
            json!({"list": Json::from_iter(list.items().iter().map(|it| json_value(&it.value)))})
        }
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

/// Writes `5` and not `5.0`. JSON has no infinity and no NaN, so they become the largest number and 0.
pub fn json_number(number: f64) -> Json {
    if number.is_nan() || (number.fract() == 0.0 && number.abs() < 1e15) {
        (number as i64).into()
    } else {
        number.clamp(f64::MIN, f64::MAX).into()
    }
}

/// `[x, y]` or `[x, y, z]`.
pub fn json_position(position: Position) -> Json {
    let coordinates = [position.x, position.y, position.z];
    let used = &coordinates[..if position.is_3d { 3 } else { 2 }];
    used.iter().map(|exact| coordinate(exact.clamp(f32::MIN, f32::MAX))).collect()
}

/// The short spelling, unless reading it by way of an `f64` would round it to a neighbour.
fn coordinate(exact: f32) -> Json {
    let short = exact.to_string().parse::<f64>().ok().filter(|&short| short as f32 == exact);
    json_number(short.unwrap_or(exact.into()))
}
