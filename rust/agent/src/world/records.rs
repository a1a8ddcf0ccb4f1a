//! What is known of each object beyond what the planner sees.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

use goap_planner::embed::{Name, ObjectId};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::host::Whereabouts;
use crate::ids::{AgentId, Holder, NodeId, WorldId};

#[derive(Debug)]
pub(super) struct Record {
    pub node: NodeId,
    pub world: WorldId,
    /// The nodes that make it a target. With none, and no agent, it is a plain node that a fact holds.
    pub markers: SmallVec<[NodeId; 1]>,
    /// The agents whose actor it is.
    pub agents: SmallVec<[AgentId; 1]>,
    /// The facts that hold it.
    pub held_by: BTreeSet<(Holder, Name)>,
    /// Its facts that are read back as floats, even when whole.
    pub reals: SmallVec<[Name; 2]>,
    /// The log's stamp when a fact of it changed, or it left the game or a group.
    pub changed_at: u64,
    /// Where it was in the epoch `located_in`.
    pub whereabouts: Whereabouts,
    pub located_in: u64,
    /// Whether its bulk has been read.
    pub is_measured: bool,
    /// The last pass that met it, so that a pass meets it once.
    pub met_in: u64,
    /// Whether a step has succeeded as it went.
    pub is_used_up: Rc<Cell<bool>>,
}

impl Record {
    pub fn new(node: NodeId, world: WorldId) -> Self {
        Self {
            node,
            world,
            markers: SmallVec::new(),
            agents: SmallVec::new(),

            held_by: BTreeSet::new(),
            reals: SmallVec::new(),
            changed_at: 0,
            whereabouts: Whereabouts::Nowhere,
            located_in: 0,
            is_measured: false,
            met_in: 0,
            is_used_up: Rc::default(),
        }
    }

    pub fn is_plain(&self) -> bool {
        self.markers.is_empty() && self.agents.is_empty()
    }
}

/// Records by id. It gives out the ids of the planner's table, whose slots must be dense.
#[derive(Debug, Default)]
pub(super) struct Records {
    slots: Vec<(u32, Option<Record>)>,
    free: Vec<u32>,
    /// The objects that nothing will report the end of, so that they must be polled.
    pub plain: IndexSet<ObjectId, FxBuildHasher>,
    /// The plain objects that are likely being freed just now.
    pub orphans: Vec<ObjectId>,
}

impl Records {
    pub fn insert(&mut self, record: Record) -> ObjectId {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push((0, None));
            self.slots.len() as u32 - 1
        });
        let entry = &mut self.slots[slot as usize];
        *entry = (entry.0.wrapping_add(1), Some(record));
        ObjectId { slot, generation: entry.0 }
    }

    /// Ids that name nothing and never will, each with a slot of its own.
    pub fn dead_ids(&mut self, count: usize) -> Vec<ObjectId> {
        let ghost = || Record::new(NodeId(0), WorldId::default());
        let ids: Vec<_> = (0..count).map(|_| self.insert(ghost())).collect();
        ids.iter().for_each(|&id| _ = self.remove(id));
        ids
    }

    pub fn remove(&mut self, id: ObjectId) -> Option<Record> {
        self.get(id)?;
        self.free.push(id.slot);
        self.slots[id.slot as usize].1.take()
    }

    #[inline]
    pub fn get(&self, id: ObjectId) -> Option<&Record> {
        let (generation, record) = self.slots.get(id.slot as usize)?;
        record.as_ref().filter(|_| *generation == id.generation)
    }

    #[inline]
    pub fn get_mut(&mut self, id: ObjectId) -> Option<&mut Record> {
        let (generation, record) = self.slots.get_mut(id.slot as usize)?;
        record.as_mut().filter(|_| *generation == id.generation)
    }
}
