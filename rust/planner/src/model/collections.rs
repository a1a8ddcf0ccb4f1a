//! Tables and lists: the values that hold other, plain values.

use std::sync::Arc;

use super::{Text, Value};

/// The most entries of a table or a list.
pub const MAX_ENTRIES: usize = 4096;

/// A plain value in a table or a list: null, a boolean, a number, text or a position.
#[derive(Clone, Debug)]
pub struct Item {
    /// What it is.
    pub value: Value,
    /// Whether a game reads it back as a float, even while it is whole. Equality ignores this.
    pub is_real: bool,
}

impl Item {
    /// `None` unless the value is plain. An absent fact becomes null.
    pub fn new(value: Value) -> Option<Self> {
        let is_real = matches!(value, Value::Number(number) if number.fract() != 0.0);
        let is_plain = !matches!(value, Value::Object(_) | Value::Table(_) | Value::List(_));
        is_plain.then(|| Self { value: value.or_null(), is_real })
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// Plain values by text, in the order of their keys. A clone shares the storage.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table(Arc<Vec<(Text, Item)>>);

impl Table {
    /// `None` past [`MAX_ENTRIES`]. Of two entries with one key, the first counts.
    pub fn new(mut entries: Vec<(Text, Item)>) -> Option<Self> {
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        (entries.len() <= MAX_ENTRIES).then(|| Self(Arc::new(entries)))
    }

    /// Every entry.
    pub fn entries(&self) -> &[(Text, Item)] {
        &self.0
    }

    /// The entry, if it is present.
    pub fn get(&self, key: &str) -> Option<&Item> {
        self.find(key).ok().map(|index| &self.0[index].1)
    }

    /// The entry's value. An absent one is 0.
    pub fn value(&self, key: &str) -> Value {
        self.get(key).map_or(Value::Number(0.0), |item| item.value.clone())
    }

    /// Writes an entry, and says whether there was room for it.
    #[must_use]
    pub fn set(&mut self, key: &Text, item: Item) -> bool {
        match self.find(key) {
            Ok(index) => Arc::make_mut(&mut self.0)[index].1 = item,
            Err(_) if self.0.len() == MAX_ENTRIES => return false,
            Err(index) => Arc::make_mut(&mut self.0).insert(index, (key.clone(), item)),
        }
        true
    }

    /// Removes an entry.
    pub fn remove(&mut self, key: &str) {
        if let Ok(index) = self.find(key) {
            Arc::make_mut(&mut self.0).remove(index);
        }
    }

    /// The expression language's `==`, in which an entry of 0 is as good as none.
    pub(super) fn equals(&self, other: &Self) -> bool {
        let agrees = |a: &Self, b: &Self| a.0.iter().all(|it| it.1.value.equals(&b.value(&it.0)));
        agrees(self, other) && agrees(other, self)
    }

    /// Whether any entry is true.
    pub(super) fn has_any(&self) -> bool {
        self.0.iter().any(|entry| entry.1.value.is_true())
    }

    /// Whether every entry works in arithmetic.
    pub(crate) fn is_numeric(&self) -> bool {
        self.0.iter().all(|entry| entry.1.value.as_number().is_some())
    }

    fn find(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|entry| (*entry.0).cmp(key))
    }
}

/// Plain values in order. It is replaced, and never changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct List(Arc<Vec<Item>>);

impl List {
    /// `None` past [`MAX_ENTRIES`].
    pub fn new(items: Vec<Item>) -> Option<Self> {
        (items.len() <= MAX_ENTRIES).then(|| Self(Arc::new(items)))
    }

    /// What it holds.
    pub fn items(&self) -> &[Item] {
        &self.0
    }

    /// The expression language's `==`.
    pub(super) fn equals(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self.0.iter().zip(other.items()).all(|(a, b)| a.value.equals(&b.value))
    }
}
