//! What expressions and effects do with tables and lists. Every evaluator calls these.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Assign, NoAnswer, Operator};
use crate::model::{Item, List, Table, Text, Value};

type Answer<T> = Result<T, NoAnswer>;

/// An operation on a table or a list. The parser makes the first four, and a task the rest.
#[derive(Clone, Debug, PartialEq)]
pub enum TableOp {
    /// `table[key]`.
    Entry,
    /// `sum(table)`.
    Total,
    /// `item in list`.
    Contains,
    /// `[a, b]`, where not all are constants.
    List,
    /// `a >= b` and the like, where the sides may be tables.
    Compare(Operator),
    /// Whether two values are the very same.
    Same,
    /// The first argument after some effects. Each takes an argument, after one for its key if it
    /// is marked as having one.
    Write(Arc<Vec<(Assign, bool)>>),
    /// The first argument with each key and value that follow, but for new entries of 0.
    Overlay,
}

impl TableOp {
    /// Whether its result is true or false.
    pub(crate) fn is_test(&self) -> bool {
        matches!(self, Self::Contains | Self::Compare(_) | Self::Same)
    }

    pub(crate) fn apply(&self, arguments: &[Value]) -> Answer<Value> {
        match (self, arguments) {
            (Self::Entry, [table, key]) => Ok(table.table()?.value(key.key()?)),
            (Self::Total, [Value::List(list)]) => total(list.items().iter()),
            (Self::Total, [table]) => total(table.table()?.entries().iter().map(|it| &it.1)),
            (Self::Contains, [item, whole]) => contains(whole, item).map(Value::Bool),
            (Self::List, values) => {
                let items = values.iter().map(|it| Item::new(it.clone()).ok_or(NoAnswer::NotPlain));
                List::new(items.collect::<Answer<_>>()?).map(Value::List).ok_or(NoAnswer::TooLarge)
            }
            (Self::Compare(operator), [left, right]) => operator.apply(left, right),
            (Self::Same, [left, right]) => Ok(Value::Bool(left == right)),
            (Self::Write(writes), [first, rest @ ..]) => {
                let (mut draft, mut rest) = (Draft::new(first.clone()), rest.iter());
                for &(assign, has_key) in writes.iter() {
                    let key = if has_key { rest.next() } else { None };
                    let key = key.map(Value::key).transpose()?;
                    if !draft.admits(assign, key) {
                        return Err(NoAnswer::DoubleEntry);
                    }
                    draft.write(assign, key, rest.next().unwrap_or(&Value::Absent))?;
                }
                Ok(draft.value)
            }
            (Self::Overlay, [first, rest @ ..]) => {
                let mut table = first.table()?.into_owned();
                for [key, value] in rest.as_chunks().0 {
                    if *value != table.value(key.key()?) {
                        write_entry(&mut table, key.key()?, Assign::Set, value)?;
                    }
                }
                Ok(Value::Table(table))
            }
            _ => unreachable!("each operation is built with its number of arguments"),
        }
    }
}

fn total<'a>(mut items: impl Iterator<Item = &'a Item>) -> Answer<Value> {
    Value::finite(items.try_fold(0.0, |sum, item| item.value.number().map(|it| sum + it))?)
}

fn contains(whole: &Value, item: &Value) -> Answer<bool> {
    match whole {
        Value::List(list) => Ok(list.items().iter().any(|it| it.value.equals(item))),
        Value::Table(table) => Ok(item.key().is_ok_and(|key| table.value(key).is_true())),
        Value::Absent => Ok(false),
        _ => Err(NoAnswer::NotAList),
    }
}

impl Value {
    /// The table that it stands for. An absent fact is an empty one.
    pub(crate) fn table(&self) -> Answer<Cow<'_, Table>> {
        match self {
            Self::Table(table) => Ok(Cow::Borrowed(table)),
            Self::Absent => Ok(Cow::Owned(Table::default())),
            _ => Err(NoAnswer::NotATable),
        }
    }

    pub(crate) fn key(&self) -> Answer<&Text> {
        if let Self::Text(key) = self { Ok(key) } else { Err(NoAnswer::NotAKey) }
    }

    /// Whether it is a table.
    #[inline]
    pub fn is_table(&self) -> bool {
        matches!(self, Self::Table(_))
    }
}

/// Whether an ordering holds for each key on the right.
pub(super) fn compare(operator: Operator, left: &Value, right: &Value) -> Answer<Value> {
    let (left, right) = (left.table()?, right.table()?);
    for (key, item) in right.entries() {
        if !operator.apply(&left.value(key), &item.value)?.is_true() {
            return Ok(Value::Bool(false));
        }
    }
    Ok(Value::Bool(true))
}

impl Assign {
    /// What a fact holds after this write. A table is changed key by key.
    #[inline]
    fn apply(self, before: &Value, operand: &Value) -> Answer<Value> {
        match self {
            Self::Set => Ok(operand.clone()),
            _ if before.is_table() || operand.is_table() => self.apply_to_table(before, operand),
            Self::Add => Value::finite(before.number()? + operand.number()?),
            Self::Subtract => Value::finite(before.number()? - operand.number()?),
            Self::Multiply => Value::finite(before.number()? * operand.number()?),
        }
    }

    fn apply_to_table(self, before: &Value, operand: &Value) -> Answer<Value> {
        let before = before.table()?;
        let mut table = Table::clone(&before);
        if self == Self::Multiply {
            operand.number()?;
            for (key, _) in before.entries() {
                write_entry(&mut table, key, self, operand)?;
            }
        } else {
            for (key, item) in operand.table()?.entries() {
                write_entry(&mut table, key, self, &item.value)?;
            }
        }
        Ok(Value::Table(table))
    }
}

fn write_entry(table: &mut Table, key: &Text, assign: Assign, operand: &Value) -> Answer<()> {
    let mut item =
        Item::new(assign.apply(&table.value(key), operand)?).ok_or(NoAnswer::NotPlain)?;
    item.is_real |= table.get(key).is_some_and(|old| old.is_real);
    if table.set(key, item) { Ok(()) } else { Err(NoAnswer::TooLarge) }
}

/// A fact's value, while one step's effects write it.
#[derive(Debug)]
pub(crate) struct Draft {
    pub value: Value,
    /// The key of each write so far, if it had one, and whether it adds up.
    writes: SmallVec<[(Option<Text>, bool); 1]>,
}

impl Draft {
    #[inline]
    pub fn new(value: Value) -> Self {
        Self { value, writes: SmallVec::new() }
    }

    /// Whether one more write may follow: all add up, or they go to different entries.
    #[inline]
    pub fn admits(&self, assign: Assign, key: Option<&Text>) -> bool {
        self.writes.iter().all(|(earlier, adds_up)| {
            *adds_up && assign.adds_up() || earlier.as_ref().zip(key).is_some_and(|(a, b)| a != b)
        })
    }

    /// Writes the whole value, or with a key one entry.
    #[inline]
    pub fn write(&mut self, assign: Assign, key: Option<&Text>, operand: &Value) -> Answer<()> {
        self.value = match key {
            None => assign.apply(&self.value, operand)?,
            Some(key) => {
                let mut table = self.value.table()?.into_owned();
                write_entry(&mut table, key, assign, operand)?;
                Value::Table(table)
            }
        };
        self.writes.push((key.cloned(), assign.adds_up()));
        Ok(())
    }
}
