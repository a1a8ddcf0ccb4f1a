//! The goals, actions and sensors that an agent has, and whether they must be read again.

use std::rc::Rc;

use crate::behavior::{BehaviorSet, Subtree};
use crate::ids::WorldId;
use crate::topics::Topic;
use crate::world::WorldStore;

#[derive(Debug, Default)]
pub(super) struct BehaviorLink {
    set: Option<Rc<BehaviorSet>>,
    /// Its subtrees that hold nothing yet, which the set leaves out.
    empty: Vec<Rc<Subtree>>,
    /// The log's stamp when it took them; `None` once they are known to be out of date.
    read_at: Option<u64>,
}

impl BehaviorLink {
    pub fn new(set: Rc<BehaviorSet>, empty: Vec<Rc<Subtree>>, stamp: u64) -> Self {
        Self { set: Some(set), empty, read_at: Some(stamp) }
    }

    pub fn set(&self) -> Option<&Rc<BehaviorSet>> {
        self.set.as_ref()
    }

    pub fn invalidate(&mut self) {
        self.read_at = None;
    }

    pub fn is_stale(&self, store: &WorldStore, world: WorldId) -> bool {
        let (Some(set), Some(read_at)) = (&self.set, self.read_at) else { return true };
        set.is_stale(store.offers(world))
            || store.changes().changed(Topic::Rules, read_at)
                && self.empty.iter().any(|it| it.is_stale.get())
    }
}
