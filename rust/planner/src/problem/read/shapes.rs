//! The JSON values that keys hold. Each says in a user's words what it expects.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use indexmap::IndexMap;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use serde_untagged::UntaggedEnumVisitor as OneOf;

use super::keys::{Keys, repeated};
use crate::model::{self, Item, Position, Value};

/// The most entries of a list or a table. An entry in memory is far larger than its text.
const MAX_ENTRIES: usize = 250_000;

/// Any number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Number(pub f64);

/// A whole number, which Godot writes as `1.0`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Whole(pub u64);

/// `[x, y]` or `[x, y, z]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Point(pub Position);

/// An object's name, or a position.
#[derive(Clone, Debug)]
pub(crate) enum Spot {
    Object(String),
    Point(Position),
}

/// What a fact holds. An object is written `{"object": name}`, a table `{"table": {…}}` and a
/// list `{"list": […]}`.
#[derive(Clone, Debug)]
pub(crate) enum Datum {
    Plain(Value),
    Object(String),
}

/// A number or an expression.
#[derive(Clone, Debug)]
pub(crate) enum Cost {
    Number(f64),
    Expression(String),
}

/// A list, which is empty if it is null or left out.
#[derive(Clone, Debug)]
pub(crate) struct List<T>(pub Vec<T>);

/// Values by name, each name once. It is empty if it is null or left out.
#[derive(Clone, Debug)]
pub(crate) struct Table<T>(pub IndexMap<String, T>);

/// A struct that must be a JSON object: serde alone would also fill it from a list.
#[derive(Clone, Debug)]
pub(crate) struct Record<T>(pub T);

impl Whole {
    pub fn saturated(self) -> u32 {
        self.0.try_into().unwrap_or(u32::MAX)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        numbers("a number", Self).deserialize(input)
    }
}

/// A visitor that takes any JSON number.
fn numbers<'de, T: 'static>(expecting: &'static str, make: fn(f64) -> T) -> OneOf<'static, 'de, T> {
    OneOf::new()
        .expecting(expecting)
        .f64(move |number| Ok(make(number)))
        .i64(move |number| Ok(make(number as f64)))
        .u64(move |number| Ok(make(number as f64)))
}

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        const EXPECTING: &str = "a whole number, 0 or more";
        let from_float = |number: f64| match number >= 0.0 && number.fract() == 0.0 {
            true => Ok(Self(number as u64)),
            false => Err(Error::invalid_value(Unexpected::Float(number), &EXPECTING)),
        };
        OneOf::new().expecting(EXPECTING).u64(|n| Ok(Self(n))).f64(from_float).deserialize(input)
    }
}

fn position<E: Error>(coordinates: Vec<Number>) -> Result<Position, E> {
    let coordinates: Vec<f32> = coordinates.iter().map(|number| number.0 as f32).collect();
    match coordinates[..] {
        _ if coordinates.iter().any(|c| c.is_infinite()) => {
            Err(E::custom("a coordinate is too large. The largest is about 3e38"))
        }
        [x, y] => Ok(Position::new_2d(x, y)),
        [x, y, z] => Ok(Position::new_3d(x, y, z)),
        _ => Err(E::custom(
            "this list is no position. Write [x, y] or [x, y, z], or for a list {\"list\": [...]}",
        )),
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        OneOf::new()
            .expecting("a position, [x, y] or [x, y, z]")
            .seq(|list| position(list.deserialize()?).map(Self))
            .deserialize(input)
    }
}

impl<'de> Deserialize<'de> for Spot {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        OneOf::new()
            .expecting("an object's name or a position")
            .string(|name| Ok(Self::Object(name.into())))
            .seq(|list| position(list.deserialize()?).map(Self::Point))
            .deserialize(input)
    }
}

fn item<E: Error>(datum: Datum) -> Result<Item, E> {
    let item = if let Datum::Plain(value) = datum { Item::new(value) } else { None };
    item.ok_or_else(|| {
        E::custom("a table or a list holds only booleans, numbers, text, positions and null")
    })
}

fn too_many<E: Error>() -> E {
    E::custom(format_args!(
        "this passes the limit of {} entries in a table or a list",
        model::MAX_ENTRIES
    ))
}

fn table<E: Error>(entries: Table<Datum>) -> Result<Datum, E> {
    let entries = entries.0.into_iter().map(|(key, datum)| Ok((key.into(), item(datum)?)));
    let table = model::Table::new(entries.collect::<Result<_, E>>()?).ok_or_else(too_many)?;
    Ok(Datum::Plain(Value::Table(table)))
}

fn list<E: Error>(items: List<Datum>) -> Result<Datum, E> {
    let list = model::List::new(items.0.into_iter().map(item).collect::<Result<_, E>>()?);
    Ok(Datum::Plain(Value::List(list.ok_or_else(too_many)?)))
}

impl<'de> Deserialize<'de> for Datum {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let object = |mut map: serde_untagged::de::Map<'_, 'de>| {
            let datum = match map.next_key::<String>()?.as_deref() {
                Some("object") => Some(Self::Object(map.next_value()?)),
                Some("table") => Some(table(map.next_value()?)?),
                Some("list") => Some(list(map.next_value()?)?),
                _ => None,
            };
            match datum {
                Some(datum) if map.next_key::<String>()?.is_none() => Ok(datum),
                _ => Err(Error::custom(
                    "facts do not nest. Write {\"object\": \"Name\"}, {\"table\": {\"log\": 2}} or {\"list\": [1, 2]}",
                )),
            }
        };
        let unsigned = |it: u64| i64::try_from(it).map_or(Value::Number(it as f64), Value::int);
        OneOf::new()
            .expecting("a fact's value")
            .f64(|number| Ok(Self::Plain(number.into())))
            .i64(|whole| Ok(Self::Plain(Value::int(whole))))
            .u64(|whole| Ok(Self::Plain(unsigned(whole))))
            .unit(|| Ok(Self::Plain(Value::Null)))
            .bool(|flag| Ok(Self::Plain(flag.into())))
            .string(|text| Ok(Self::Plain(text.into())))
            .seq(|list| Ok(Self::Plain(Value::Position(position(list.deserialize()?)?))))
            .map(object)
            .deserialize(input)
    }
}

impl<'de> Deserialize<'de> for Cost {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        numbers("a number, or an expression in quotes", Self::Number)
            .string(|text| Ok(Self::Expression(text.into())))
            .deserialize(input)
    }
}

fn room_after<E: Error>(entries: usize) -> Result<(), E> {
    if entries < MAX_ENTRIES {
        return Ok(());
    }
    Err(E::custom(format_args!(
        "this passes the limit of {MAX_ENTRIES} entries. Leave out what the goal cannot need"
    )))
}

/// Visits the JSON that a `T` is made from.
struct Shape<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Shape<List<T>> {
    type Value = List<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list in [ ]")
    }

    fn visit_none<E>(self) -> Result<Self::Value, E> {
        Ok(List::default())
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_seq(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Self::Value, A::Error> {
        let mut list = Vec::new();
        while let Some(entry) = input.next_element()? {
            room_after(list.len())?;
            list.push(entry);
        }
        Ok(List(list))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Shape<Table<T>> {
    type Value = Table<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("names and values in { }")
    }

    fn visit_none<E>(self) -> Result<Self::Value, E> {
        Ok(Table::default())
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_map(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut table = IndexMap::new();
        while let Some(name) = map.next_key::<String>()? {
            if table.contains_key(&name) {
                return Err(repeated(&name));
            }
            room_after(table.len())?;
            table.insert(name, map.next_value()?);
        }
        Ok(Table(table))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Shape<Record<T>> {
    type Value = Record<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("keys and values in { }")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(Keys(map))).map(Record).map_err(|error| error.0)
    }
}

/// Makes a wrapper readable through its [`Shape`], and usable as what it wraps.
macro_rules! wrapper {
    ($name:ident, $inner:ty, $method:ident) => {
        impl<'de, T: Deserialize<'de>> Deserialize<'de> for $name<T> {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                input.$method(Shape::<Self>(PhantomData))
            }
        }

        impl<T> Deref for $name<T> {
            type Target = $inner;

            fn deref(&self) -> &$inner {
                &self.0
            }
        }
    };
}

wrapper!(List, [T], deserialize_option);
wrapper!(Table, IndexMap<String, T>, deserialize_option);
wrapper!(Record, T, deserialize_map);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<K: Into<String>, T> FromIterator<(K, T)> for Table<T> {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}
