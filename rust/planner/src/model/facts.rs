//! A set of facts, shared until it is written.

use std::sync::Arc;

use super::{Name, ObjectId, Value};

/// Whose fact it is. An agent's facts are those of the object that is its actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Owner {
    /// The world's.
    World,
    /// An object's.
    Object(ObjectId),
}

/// Named values. A clone shares the storage, and a write copies it only while it is shared.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts(Arc<Vec<(Name, Value)>>);

impl Facts {
    /// The fact's value, if it is present.
    #[inline]
    pub fn get(&self, name: Name) -> Option<&Value> {
        self.find(name).ok().map(|index| &self.0[index].1)
    }

    /// The fact's value, or [`Value::Absent`].
    #[inline]
    pub fn value(&self, name: Name) -> Value {
        self.get(name).cloned().unwrap_or(Value::Absent)
    }

    /// Writes a fact, and returns what it held.
    pub fn set(&mut self, name: Name, value: Value) -> Option<Value> {
        let found = self.find(name);
        let entries = Arc::make_mut(&mut self.0);
        match found {
            Ok(index) => Some(std::mem::replace(&mut entries[index].1, value)),
            Err(index) => {
                entries.insert(index, (name, value));
                None
            }
        }
    }

    /// Removes a fact, and returns what it held.
    pub fn remove(&mut self, name: Name) -> Option<Value> {
        let index = self.find(name).ok()?;
        Some(Arc::make_mut(&mut self.0).remove(index).1)
    }

    /// Every fact, in the order of [`Name`].
    #[inline]
    pub fn iter(&self) -> std::slice::Iter<'_, (Name, Value)> {
        self.0.iter()
    }

    #[inline]
    fn find(&self, name: Name) -> Result<usize, usize> {
        self.0.binary_search_by_key(&name, |entry| entry.0)
    }
}

/// Adds facts that it does not have yet.
impl Extend<(Name, Value)> for Facts {
    fn extend<I: IntoIterator<Item = (Name, Value)>>(&mut self, more: I) {
        let mut entries: Vec<_> = self.iter().cloned().chain(more).collect();
        entries.sort_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        self.0 = Arc::new(entries);
    }
}

impl FromIterator<(Name, Value)> for Facts {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(entries: I) -> Self {
        let sorted: std::collections::BTreeMap<Name, Value> = entries.into_iter().collect();
        Self(Arc::new(sorted.into_iter().collect()))
    }
}
