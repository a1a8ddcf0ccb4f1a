//! What a search's states refer to by id: values too large for a word, and changes to objects.

use std::borrow::Cow;
use std::cell::{Cell, RefCell, RefMut};
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tally::Tally;
use super::{Scene, cell};
use crate::expr::NoAnswer;
use crate::host::NoHost;
use crate::model::{Exact, Name, ObjectId, Owner, Value};
use crate::simulation::{Context, Simulation};
use crate::task::Key;

/// An object, the index of a member, and the cell that it now holds.
pub type Entry = (ObjectId, u32, u64);

#[derive(Debug, Default)]
pub struct Store {
    /// The values of the task's fixed expressions.
    pub fixed: Vec<Result<Value, NoAnswer>>,
    /// In grounded states, the word of an object's fact, by the object and the index of the member.
    /// A fact that has a word is never in an overlay.
    pub object_words: FxHashMap<(ObjectId, u32), usize>,
    /// Nanoseconds of work, by estimate, that the search has not yet been charged for.
    work: Cell<u64>,
    values: IndexSet<Exact, FxBuildHasher>,
    /// Overlays, end to end. Each is sorted and holds only differences from the snapshot, so that
    /// equal overlays are stored once, and a state can name one by its span.
    entries: Vec<Entry>,
    overlays: HashTable<u64>,
    tallies: Vec<RefCell<Tally>>,
    /// For each flag and slot, where its fact stood among its owner's in the search before.
    hints: Vec<usize>,
}

fn span(overlay: u64) -> Range<usize> {
    (overlay >> 32) as usize..overlay as u32 as usize
}

/// A fact's value. Agents of one kind have the same facts, so the hint is nearly always right, and
/// then the time does not depend on how many there are.
#[inline]
fn look_up<'a>(facts: &'a [(Name, Value)], name: Name, hint: &mut usize) -> &'a Value {
    let at = |index: usize| facts.get(index).filter(|fact| fact.0 == name).map(|fact| &fact.1);
    if let Some(value) = at(*hint) {
        return value;
    }
    let follows = *hint == 0 || facts.get(*hint - 1).is_some_and(|fact| fact.0 < name);
    if !follows || facts.get(*hint).is_some_and(|fact| fact.0 < name) {
        *hint = facts.partition_point(|fact| fact.0 < name);
    }
    at(*hint).unwrap_or(&Value::Absent)
}

impl Store {
    /// Takes up a new search, and packs its first state.
    #[inline]
    pub fn begin(&mut self, Scene { task, snapshot }: Scene<'_>, state: &mut Vec<u64>) {
        let (layout, own) = (&task.layout, snapshot.facts(Owner::Object(snapshot.actor)));
        self.hints.resize(self.hints.len().max(layout.flags.len() + layout.slots.len()), 0);
        let lists = [own, Some(&snapshot.world)]
            .map(|facts| facts.map_or(&[][..], |facts| facts.iter().as_slice()));
        let read = |key: Key, hint: &mut usize| {
            look_up(lists[usize::from(matches!(key, Key::World(_)))], key.name(), hint)
        };
        state.clear();
        for (flags, hints) in layout.flags.chunks(64).zip(self.hints.chunks_mut(64)) {
            let bits =
                flags.iter().zip(hints).map(|((key, test), hint)| test.passes(read(*key, hint)));
            state.push(
                bits.enumerate().fold(0, |word, (bit, is_on)| word | u64::from(is_on) << bit),
            );
        }
        state.resize(layout.width, 0);
        if task.has_only_flags {
            return;
        }
        self.clear();
        self.tallies.resize_with(self.tallies.len().max(task.tallies), RefCell::default);
        self.tallies.iter_mut().for_each(|tally| tally.get_mut().clear());
        for (slot, key) in layout.slots.iter().enumerate() {
            let value = read(*key, &mut self.hints[layout.flags.len() + slot]);
            state[layout.flag_words + slot] = self.pack(value);
        }
        if let Some(word) = layout.walked_to {
            state[word] = cell::from_id(cell::NULL);
        }
        for node in &task.fixed {
            self.fixed.push(Simulation::new(snapshot).evaluate(node, Context::GOAL, &mut NoHost));
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.fixed.clear();
        if !self.values.is_empty() {
            self.values.clear();
        }
        self.entries.clear();
        self.overlays.clear();
    }

    #[inline]
    pub fn charge(&self, nanoseconds: usize) {
        self.work.set(self.work.get() + nanoseconds as u64);
    }

    #[inline]
    pub fn take_work(&self) -> u64 {
        self.work.take()
    }

    pub fn bytes(&self) -> usize {
        self.values.len() * 40 + self.entries.len() * size_of::<Entry>() + self.overlays.len() * 16
    }

    /// The tally with this index in the task, unless states are grounded and so have no overlays.
    #[inline]
    pub fn tally(&self, index: u32) -> Option<RefMut<'_, Tally>> {
        let tally = self.tallies.get(index as usize).filter(|_| self.object_words.is_empty())?;
        tally.try_borrow_mut().ok()
    }

    pub fn tally_bytes(&self) -> usize {
        self.tallies.iter().map(|tally| tally.borrow().bytes()).sum()
    }

    #[inline]
    pub fn pack(&mut self, value: &Value) -> u64 {
        cell::immediate(value).unwrap_or_else(|| {
            let (index, _) = self.values.insert_full(Exact(value.clone()));
            cell::from_id(index as u32 + cell::FIRST_STORED)
        })
    }

    #[inline]
    pub fn unpack(&self, cell: u64) -> Cow<'_, Value> {
        let number = f64::from_bits(cell);
        match cell::id(cell) {
            _ if !number.is_nan() => Cow::Owned(Value::Number(number)),
            cell::NULL => Cow::Owned(Value::Null),
            cell::ABSENT => Cow::Owned(Value::Absent),
            id if id < cell::FIRST_STORED => Cow::Owned(Value::Bool(id == 2)),
            id => Cow::Borrowed(&self.values[(id - cell::FIRST_STORED) as usize].0),
        }
    }

    /// A cell's worth in arithmetic.
    #[inline]
    pub fn number(&self, cell: u64) -> Option<f64> {
        cell::number(cell).or_else(|| self.unpack(cell).as_number())
    }

    #[inline]
    pub fn overlay(&self, overlay: u64) -> &[Entry] {
        &self.entries[span(overlay)]
    }

    /// The word for an overlay with these entries.
    pub fn intern(&mut self, overlay: &[Entry]) -> u64 {
        if overlay.is_empty() {
            return 0;
        }
        let Self { entries, overlays, .. } = self;
        let hash = FxBuildHasher.hash_one(overlay);
        if let Some(&known) = overlays.find(hash, |&other| entries[span(other)] == *overlay) {
            return known;
        }
        let word = (entries.len() as u64) << 32 | (entries.len() + overlay.len()) as u64;
        entries.extend_from_slice(overlay);
        overlays.insert_unique(hash, word, |&other| FxBuildHasher.hash_one(&entries[span(other)]));
        word
    }
}
