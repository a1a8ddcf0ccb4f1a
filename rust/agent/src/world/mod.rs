//! What agents know and share: worlds, objects, facts, groups and claims.
//!
//! Nothing here knows an agent's mind. What concerns many agents goes to the [`ChangeLog`], which
//! they read, and what concerns one is left as a [`Notice`], which the runtime delivers.

mod beliefs;
mod changes;
mod claims;
mod crews;
mod facts;
mod groups;
mod knowledge;
mod names;
mod objects;
mod places;
mod records;
mod reservations;
mod serials;
mod table;
mod worlds;

use std::collections::VecDeque;

use goap_planner::embed::{Name, ObjectId};
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SlotMap;

use crate::behavior::Library;
use crate::host::{Level, Message};
use crate::ids::{AgentId, NodeId, WorldId};
use crate::movement::MapChange;
use crate::topics::Topic;
pub(crate) use beliefs::{Belief, Beliefs, Hold};
pub(crate) use changes::ChangeLog;
pub(crate) use claims::{Claim, ClaimEvent, Claims};
pub(crate) use crews::{Crews, Job, Work};
use groups::GroupIndex;
pub(crate) use knowledge::Knowledge;
use names::Leases;
pub(crate) use objects::RemovedObject;
use records::Records;
use reservations::Reservations;
pub(crate) use reservations::{Entitlement, Reservation};
pub(crate) use serials::Serials;
use table::Table;
use worlds::World;

/// A change that particular agents must hear of at once.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Notice {
    /// A fact of the agent's own has changed. It may be new, or may have held an object.
    OwnFact {
        agent: AgentId,
        name: Name,
        is_new: bool,
        held_object: bool,
    },
    Removed(ObjectId),
}

/// The worlds and their objects, with the facts of both, and the behaviours that have been read.
pub struct WorldStore {
    worlds: SlotMap<WorldId, World>,
    default_world: WorldId,
    /// What the planner sees of each object.
    objects: Table,
    /// The rest that is known of each.
    records: Records,
    by_node: FxHashMap<NodeId, ObjectId>,
    /// The objects removed since every agent last read the log.
    removed: Vec<RemovedObject>,
    groups: GroupIndex,
    reservations: Reservations,
    changes: ChangeLog,
    notices: VecDeque<Notice>,
    library: Library,
    leases: Leases,
    /// The pairs of goals that have been warned of, so that a crowd gives one warning.
    undoings: FxHashSet<[Box<str>; 2]>,
    /// Rises whenever the scene may have moved on. What was read in this epoch is not read again.
    epoch: u64,
    /// The frame, if large groups may be read a part at a time in this epoch.
    lenient_frame: Option<u64>,
    /// How many passes over objects there have been, so that each can mark those that it has met.
    passes: u64,
    /// Whether any fact has held a table.
    has_tables: bool,
    serials: Serials,
}

impl Default for WorldStore {
    fn default() -> Self {
        let mut worlds = SlotMap::with_key();
        Self {
            default_world: worlds.insert(World::default()),
            worlds,
            objects: Table::default(),
            records: Records::default(),
            by_node: FxHashMap::default(),
            removed: Vec::new(),
            groups: GroupIndex::default(),
            reservations: Reservations::default(),
            changes: ChangeLog::default(),
            notices: VecDeque::new(),
            library: Library::default(),
            leases: Leases::default(),
            undoings: FxHashSet::default(),
            epoch: 1,
            lenient_frame: None,
            passes: 0,
            has_tables: false,
            serials: Serials::default(),
        }
    }
}

impl WorldStore {
    /// A map has changed in these parts, or anywhere, so walks are looked at again.
    pub fn map_changed(&mut self, parts: Option<&[MapChange]>) {
        self.changes.post_map(parts);
    }

    /// Whether there is any beside the default one.
    pub fn has_other_worlds(&self) -> bool {
        self.worlds.len() > 1
    }

    /// A crew has become full or short of hands.
    pub(crate) fn crews_changed(&mut self) {
        self.changes.post(Topic::Crews);
    }

    /// A goal, action or sensor has changed or is gone.
    pub fn behavior_changed(&mut self, node: NodeId) {
        if self.library.forget_node(node) {
            self.changes.post(Topic::Rules);
        }
    }

    /// Goals, actions or sensors have come, gone or moved somewhere beneath a node.
    pub fn subtree_changed(&mut self, root: NodeId) {
        if self.library.forget_subtree(root) {
            self.changes.post(Topic::Rules);
        }
    }

    #[inline]
    pub(crate) fn changes(&self) -> &ChangeLog {
        &self.changes
    }

    pub(crate) fn begin_frame(&mut self) {
        self.changes.turn();
    }

    #[inline]
    pub(crate) fn take_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    pub(crate) fn library(&self) -> &Library {
        &self.library
    }

    pub(crate) fn library_mut(&mut self) -> &mut Library {
        &mut self.library
    }

    /// Leaves a message for the game's developer.
    pub(crate) fn say(&mut self, level: Level, node: Option<NodeId>, text: String) {
        self.library.messages.push(Message { level, node, text });
    }

    /// Whether no agent has yet been found with two goals of these names that undo each other.
    pub(crate) fn is_first_undoing(&mut self, mut goals: [&str; 2]) -> bool {
        goals.sort_unstable();
        self.undoings.insert(goals.map(Box::from))
    }

    /// No agent is left, so no group is in use, and a new scene is warned afresh.
    pub(crate) fn end_scene(&mut self) {
        self.forget_groups();
        self.library.spelling.forgive();
        self.undoings.clear();
    }

    /// How many entries it has for objects, and for worlds beside the default one.
    pub(crate) fn sizes(&self) -> (usize, usize) {
        let lists = self.records.plain.len()
            + self.records.orphans.len()
            + self.removed.len()
            + self.reservations.len();
        (self.objects.iter().count() + self.by_node.len() + lists, self.worlds.len() - 1)
    }
}
