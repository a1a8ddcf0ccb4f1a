//! The smallest parts of a save.
//!
//! Godot's JSON reads every number as a float, and rounds floats as it writes them. So only small
//! whole numbers are stored as numbers, and all others as text.

use std::collections::BTreeMap;
use std::ops::Deref;

use goap_planner::embed::{Item, List, MAX_ENTRIES, Position, Table, Value};
use serde::{Deserialize, Serialize};

/// A node's path from the root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Path(pub String);

impl Path {
    pub fn is_within_root(&self) -> bool {
        self.split('/').all(|part| part != "..")
    }
}

impl Deref for Path {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Path {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        // These would name a property, a unique node, or a node from the top of the tree.
        if path.contains([':', '%']) || path.split('/').any(str::is_empty) {
            return Err(format!("\"{path}\" is no path from the root"));
        }
        Ok(Self(path))
    }
}

/// A finite number.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Exact(pub f64);

impl TryFrom<String> for Exact {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.map(Self).ok_or_else(|| format!("\"{text}\" is no finite number"))
    }
}

impl From<Exact> for String {
    fn from(Exact(number): Exact) -> Self {
        format!("{number:?}")
    }
}

/// An integer, or a whole float that is too large to be one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Whole(Value);

impl TryFrom<String> for Whole {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let float = |text| Exact::try_from(text).map(|it| Value::Number(it.0));
        text.parse().map(Value::int).or_else(|_| float(text)).map(Self)
    }
}

impl From<Whole> for String {
    fn from(Whole(value): Whole) -> Self {
        match value {
            Value::LargeInt(whole) => whole.to_string(),
            float => Exact(float.as_number().unwrap_or_default()).into(),
        }
    }
}

/// A time, a distance or a cost: 0 or more. A cooldown may be endless.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Amount(pub f64);

impl Amount {
    pub fn of(number: f64) -> Self {
        Self(number.max(0.0))
    }
}

impl TryFrom<String> for Amount {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let number = text.parse().ok().filter(|number| *number >= 0.0);
        number.map(Self).ok_or_else(|| format!("\"{text}\" is no number of 0 or more"))
    }
}

impl From<Amount> for String {
    fn from(Amount(number): Amount) -> Self {
        format!("{number:?}")
    }
}

/// Two or three coordinates.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub(super) struct Point(pub Position);

impl TryFrom<Vec<String>> for Point {
    type Error = &'static str;

    fn try_from(texts: Vec<String>) -> Result<Self, Self::Error> {
        let numbers = texts.iter().map(|text| text.parse().ok().filter(|it: &f32| it.is_finite()));
        match numbers.collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x, y]) => Ok(Self(Position::new_2d(x, y))),
            Some(&[x, y, z]) => Ok(Self(Position::new_3d(x, y, z))),
            _ => Err("a position needs two or three finite numbers"),
        }
    }
}

impl From<Point> for Vec<String> {
    fn from(Point(it): Point) -> Self {
        let coordinates = [it.x, it.y].into_iter().chain(it.is_3d.then_some(it.z));
        coordinates.map(|number| format!("{number:?}")).collect()
    }
}

/// What a fact holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
#[serde(expecting = "expected null, a boolean, a small whole number, text, or a dictionary with \
    a valid \"int\", \"float\", \"position\", \"cell\", \"node\", \"table\" or \"list\"")]
pub(super) enum Stored {
    Null,
    Bool(bool),
    Int(i32),
    Text(String),
    Tagged(Tagged),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Tagged {
    Int(Whole),
    Float(Exact),
    Position(Point),
    Cell(Point),
    /// A declared fact that has been erased, or the `initial` value of one that was not there.
    Absent(bool),
    Node(Path),
    Table(Entries),
    List(Items),
}

const MISSHAPEN: &str = "a table or a list holds only plain values";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, Stored>", into = "BTreeMap<String, Stored>")]
pub(super) struct Entries(Table);

impl TryFrom<BTreeMap<String, Stored>> for Entries {
    type Error = String;

    fn try_from(stored: BTreeMap<String, Stored>) -> Result<Self, String> {
        let entries = stored.into_iter().map(|(key, it)| Some((key.into(), it.item()?)));
        Table::new(entries.collect::<Option<_>>().ok_or(MISSHAPEN)?).map(Self).ok_or_else(too_large)
    }
}

impl From<Entries> for BTreeMap<String, Stored> {
    fn from(Entries(table): Entries) -> Self {
        table.entries().iter().map(|(key, item)| (key.to_string(), Stored::of(item))).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<Stored>", into = "Vec<Stored>")]
pub(super) struct Items(List);

impl TryFrom<Vec<Stored>> for Items {
    type Error = String;

    fn try_from(stored: Vec<Stored>) -> Result<Self, String> {
        let items = stored.iter().map(Stored::item).collect::<Option<_>>();
        List::new(items.ok_or(MISSHAPEN)?).map(Self).ok_or_else(too_large)
    }
}

impl From<Items> for Vec<Stored> {
    fn from(Items(list): Items) -> Self {
        list.items().iter().map(Stored::of).collect()
    }
}

fn too_large() -> String {
    format!("a table or a list holds {MAX_ENTRIES} entries at most")
}

impl Stored {
    /// `is_real` says that a whole number is a float. `path` is that of the object, if it is one.
    pub fn new(value: &Value, is_real: bool, path: Option<Path>) -> Self {
        match *value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(flag),
            Value::Number(it) if is_real || it.fract() != 0.0 => {
                Self::Tagged(Tagged::Float(Exact(it)))
            }
            Value::Number(it) if f64::from(it as i32) == it => Self::Int(it as i32),
            Value::Number(_) | Value::LargeInt(_) => {
                Self::Tagged(Tagged::Int(Whole(value.clone())))
            }
            Value::Absent => Self::Tagged(Tagged::Absent(true)),
            Value::Position(cell) if cell.is_cell => Self::Tagged(Tagged::Cell(Point(cell))),
            Value::Text(ref text) => Self::Text(text.to_string()),
            Value::Position(position) => Self::Tagged(Tagged::Position(Point(position))),
            Value::Table(ref table) => Self::Tagged(Tagged::Table(Entries(table.clone()))),
            Value::List(ref list) => Self::Tagged(Tagged::List(Items(list.clone()))),
            Value::Object(_) => path.map_or(Self::Null, |path| Self::Tagged(Tagged::Node(path))),
        }
    }

    fn of(item: &Item) -> Self {
        Self::new(&item.value, item.is_real, None)
    }

    /// `None` unless it is a plain value.
    fn item(&self) -> Option<Item> {
        let item = Item::new(self.value(|_| Value::Object(Default::default())))?;
        Some(Item { is_real: self.is_real(), ..item })
    }

    pub fn is_real(&self) -> bool {
        matches!(self, Self::Tagged(Tagged::Float(_)))
    }

    pub fn value(&self, object_at: impl FnOnce(&Path) -> Value) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Int(number) => Value::Number((*number).into()),
            Self::Text(text) => text.as_str().into(),
            Self::Tagged(Tagged::Int(whole)) => whole.0.clone(),
            Self::Tagged(Tagged::Float(number)) => Value::Number(number.0),
            Self::Tagged(Tagged::Absent(_)) => Value::Absent,
            Self::Tagged(Tagged::Cell(it)) => Value::Position(Position { is_cell: true, ..it.0 }),
            Self::Tagged(Tagged::Position(point)) => Value::Position(point.0),
            Self::Tagged(Tagged::Node(path)) => object_at(path),
            Self::Tagged(Tagged::Table(entries)) => Value::Table(entries.0.clone()),
            Self::Tagged(Tagged::List(items)) => Value::List(items.0.clone()),
        }
    }
}
