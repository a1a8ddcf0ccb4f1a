//! The table of objects. Snapshots share it in chunks, so a write copies one chunk at most.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::totals::{Edit, Totals};
use super::{Bulk, Facts, Position, Text};

const CHUNK: usize = 32;

/// Names an object. The generation tells apart objects that have used the same slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId {
    /// Its place in the table. Slots are dense.
    pub slot: u32,
    /// Which of the slot's occupants it is.
    pub generation: u32,
}

/// Something that has facts, and that an action may target.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    /// What explanations call it. Two objects may share a name.
    pub name: Text,
    /// Where it is. One with no position is always within reach.
    pub position: Option<Position>,
    /// The room that it takes up, if it is solid.
    pub bulk: Option<Arc<Bulk>>,
    /// Its facts.
    pub facts: Facts,
    /// Who holds it, in words, while every one of its places is taken.
    pub claimed_by: Option<Text>,
    /// Set while it is out of the game: its facts can be read, but it is no target.
    pub absent: bool,
    /// Tells it from other objects in random numbers. Unlike its id, it is the same in every run.
    pub serial: u32,
}

type Chunk = [Option<(u32, Object)>; CHUNK];

#[derive(Clone, Debug, Default)]
struct Shared {
    chunks: Vec<Arc<Chunk>>,
    totals: Totals,
}

/// Objects by id. A clone costs one reference count.
#[derive(Clone, Debug, Default)]
pub struct Objects {
    shared: Arc<Shared>,
    /// One more, which this clone alone has.
    own: Option<(ObjectId, Object)>,
    /// What this clone takes some objects to be, in place of what they are.
    believed: Option<Arc<BTreeMap<ObjectId, Object>>>,
}

impl Objects {
    /// The object, unless it has been removed.
    #[inline]
    pub fn get(&self, id: ObjectId) -> Option<&Object> {
        if let Some((_, object)) = self.own.as_ref().filter(|own| own.0 == id) {
            return Some(object);
        }
        self.believed.as_ref().and_then(|it| it.get(&id)).or_else(|| self.get_real(id))
    }

    /// Who holds the object while it is full, whatever is believed of it.
    #[inline]
    pub fn claimed_by(&self, id: ObjectId) -> Option<&Text> {
        self.get_real(id)?.claimed_by.as_ref()
    }

    /// Takes these objects to be as they are given.
    pub fn believe(&mut self, believed: Arc<BTreeMap<ObjectId, Object>>) {
        self.believed = Some(believed);
    }

    pub(crate) fn has_beliefs(&self) -> bool {
        self.believed.is_some()
    }

    /// Gives a believed object the facts that it really has, if it still exists.
    pub fn take_real_facts(&mut self, id: ObjectId) {
        let facts = self.believed.as_ref().and_then(|_| Some(self.get_real(id)?.facts.clone()));
        if let Some((facts, believed)) = facts.zip(self.believed_mut(id)) {
            believed.facts = facts;
        }
    }

    fn believed_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        Arc::make_mut(self.believed.as_mut().filter(|it| it.contains_key(&id))?).get_mut(&id)
    }

    #[inline]
    fn get_real(&self, id: ObjectId) -> Option<&Object> {
        let slot = id.slot as usize;
        let (generation, object) = self.shared.chunks.get(slot / CHUNK)?[slot % CHUNK].as_ref()?;
        (*generation == id.generation).then_some(object)
    }

    /// The object, for writing. Clones of the table keep what they had.
    pub fn get_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        self.edit(id, Edit::Whole)
    }

    /// The same, for a write that changes no more than it says. Totals of other facts are kept.
    pub fn edit(&mut self, id: ObjectId, edit: Edit) -> Option<&mut Object> {
        if self.own.as_ref().is_some_and(|own| own.0 == id) {
            return self.own.as_mut().map(|own| &mut own.1);
        } else if self.believed.as_ref().is_some_and(|it| it.contains_key(&id)) {
            return self.believed_mut(id);
        }
        self.get(id)?;
        self.slot_mut(id, edit).as_mut().map(|(_, object)| object)
    }

    /// A clone with one more object, which is in no chunk and so costs no copy.
    pub fn with_own(&self, own: Option<(ObjectId, Object)>) -> Self {
        Self { shared: self.shared.clone(), own, believed: None }
    }

    /// Puts an object in the id's slot.
    pub fn insert(&mut self, id: ObjectId, object: Object) {
        *self.slot_mut(id, Edit::Whole) = Some((id.generation, object));
    }

    /// Takes an object out.
    pub fn remove(&mut self, id: ObjectId) -> Option<Object> {
        self.get(id)?;
        self.slot_mut(id, Edit::Whole).take().map(|(_, object)| object)
    }

    /// Every object. A game's table holds all its agents, so a search must not walk it.
    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        let slots = self.shared.chunks.iter().flat_map(|chunk| chunk.iter());
        let shared = slots.zip(0..).filter_map(|(entry, slot)| {
            let (generation, object) = entry.as_ref()?;
            Some((ObjectId { slot, generation: *generation }, object))
        });
        shared.chain(self.own.as_ref().map(|(id, object)| (*id, object)))
    }

    /// What has been worked out over these objects as they are.
    pub(crate) fn totals(&self) -> &Totals {
        &self.shared.totals
    }

    fn slot_mut(&mut self, id: ObjectId, edit: Edit) -> &mut Option<(u32, Object)> {
        let slot = id.slot as usize;
        let Shared { chunks, totals } = Arc::make_mut(&mut self.shared);
        totals.forget(edit);
        if chunks.len() <= slot / CHUNK {
            chunks.resize_with(slot / CHUNK + 1, Arc::default);
        }
        &mut Arc::make_mut(&mut chunks[slot / CHUNK])[slot % CHUNK]
    }
}
