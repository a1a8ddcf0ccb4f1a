//! The planner's table of objects, with the actors that only their own agents can see kept apart.
//!
//! Writing to the shared table copies a chunk of it whenever a search holds a snapshot. In a crowd
//! nearly every write is to an actor that is no target and that no fact holds, so those stay out of
//! it, and each joins only its own agent's snapshots.

use std::cell::RefCell;

use goap_planner::embed::{Edit, Facts, Object, ObjectId, Objects};
use rustc_hash::FxHashSet;

/// A second shared table, in which each number is what is left once all reservations are taken out.
/// Making that for each view would cost as much as the whole table.
#[derive(Debug)]
struct Remainders {
    objects: Objects,
    /// The objects that have changed since it was last brought up to date.
    stale: FxHashSet<ObjectId>,
}

#[derive(Debug, Default)]
pub(super) struct Table {
    shared: Objects,
    /// By slot.
    private: Vec<Option<(ObjectId, Object)>>,
    /// Set once a script function is in use, since it may return any node.
    shares_all: bool,
    /// Kept from its first use until nothing is reserved.
    remainders: RefCell<Option<Remainders>>,
}

impl Table {
    #[inline]
    pub fn get(&self, id: ObjectId) -> Option<&Object> {
        self.get_private(id).or_else(|| self.shared.get(id))
    }

    #[inline]
    fn get_private(&self, id: ObjectId) -> Option<&Object> {
        self.private.get(id.slot as usize)?.as_ref().filter(|it| it.0 == id).map(|it| &it.1)
    }

    fn take_private(&mut self, id: ObjectId) -> Option<Object> {
        self.private.get_mut(id.slot as usize)?.take_if(|it| it.0 == id).map(|it| it.1)
    }

    pub fn get_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        self.edit(id, Edit::Whole)
    }

    pub fn edit(&mut self, id: ObjectId, edit: Edit) -> Option<&mut Object> {
        self.touch(id);
        match self.private.get_mut(id.slot as usize) {
            Some(Some((own, object))) if *own == id => Some(object),
            _ => self.shared.edit(id, edit),
        }
    }

    pub fn insert(&mut self, id: ObjectId, object: Object) {
        self.touch(id);
        self.shared.insert(id, object);
    }

    pub fn remove(&mut self, id: ObjectId) {
        self.touch(id);
        self.take_private(id).or_else(|| self.shared.remove(id));
    }

    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.shared.iter().chain(self.private.iter().flatten().map(|(id, object)| (*id, object)))
    }

    /// What the agent with this actor sees.
    pub fn seen_by(&self, actor: ObjectId) -> Objects {
        self.shared.with_own(self.get_private(actor).map(|object| (actor, object.clone())))
    }

    /// The same with the facts that `left` gives, which differ only for the `reserved` objects.
    pub fn remainders_seen_by(
        &self,
        actor: ObjectId,
        reserved: impl Iterator<Item = ObjectId>,
        left: impl Fn(ObjectId, &Facts) -> Facts,
    ) -> Objects {
        let mut remainders = self.remainders.borrow_mut();
        let Remainders { objects, stale } = remainders.get_or_insert_with(|| Remainders {
            objects: self.shared.clone(),
            stale: reserved.collect(),
        });
        for id in stale.drain() {
            match self.shared.get(id) {
                Some(real) => {
                    objects.insert(id, Object { facts: left(id, &real.facts), ..real.clone() })
                }
                None => _ = objects.remove(id),
            }
        }
        objects.with_own(self.get_private(actor).map(|object| (actor, object.clone())))
    }

    /// The object, or what is reserved of it, is changing.
    #[inline]
    pub fn touch(&mut self, id: ObjectId) {
        self.remainders.get_mut().iter_mut().for_each(|it| _ = it.stale.insert(id));
    }

    pub fn drop_remainders(&mut self) {
        *self.remainders.get_mut() = None;
    }

    /// Takes an actor out of other agents' sight.
    pub fn withhold(&mut self, id: ObjectId) {
        self.touch(id);
        let Some(object) = (!self.shares_all).then(|| self.shared.remove(id)).flatten() else {
            return;
        };
        let slot = id.slot as usize;
        self.private.resize_with(self.private.len().max(slot + 1), || None);
        self.private[slot] = Some((id, object));
    }

    /// Other agents may now come upon the object.
    pub fn share(&mut self, id: ObjectId) {
        if let Some(object) = self.take_private(id) {
            self.insert(id, object);
        }
    }

    pub fn share_all(&mut self) {
        self.shares_all = true;
        for (id, object) in std::mem::take(&mut self.private).into_iter().flatten() {
            self.insert(id, object);
        }
    }
}
