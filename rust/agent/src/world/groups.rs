//! Who is in each group. A game does not announce changes of group, so those in use are polled.

use goap_planner::embed::{Name, ObjectId};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use slotmap::SecondaryMap;

use super::WorldStore;
use crate::host::{Level, Scene};
use crate::ids::{NodeId, WorldId};
use crate::topics::{Topic, Topics};

/// Each group in use is read at least once in this many frames.
const POLL_FRAMES: u64 = 15;

/// When more nodes than this have come or gone, all groups are read again without a look at them.
const MOST_MOVERS: usize = 64;

/// No group is let go while there are no more than this.
const SPARE_GROUPS: usize = 32;

#[derive(Debug, Default)]
struct PolledGroup {
    read_in: u64,
    /// The epoch in which its members were last located.
    located_in: u64,
    /// What the scene answered, so that the same answer needs no more work.
    nodes: Vec<NodeId>,
    /// The same, to look a node up in.
    node_set: FxHashSet<NodeId>,
    is_sorted_out: bool,
    has_warned: bool,
}

#[derive(Debug, Default)]
pub(super) struct GroupIndex {
    groups: IndexMap<Name, PolledGroup, FxBuildHasher>,
    /// The groups that stand for smart objects' actions, and are none of the scene's.
    exempt: FxHashSet<Name>,
    /// The nodes of the objects that have come or gone.
    movers: Vec<NodeId>,
    /// How many groups were left when those that nothing names were last let go.
    kept: usize,
    scratch: Vec<NodeId>,
}

impl GroupIndex {
    pub fn exempt(&mut self, group: Name) {
        self.exempt.insert(group);
    }

    pub fn note_movers(&mut self, nodes: impl Iterator<Item = NodeId>) {
        if self.movers.len() <= MOST_MOVERS {
            self.movers.extend(nodes);
        }
    }

    /// Marks the groups that the objects which have come or gone are in, or were.
    fn absorb_movers(&mut self, scene: &dyn Scene) {
        if self.movers.is_empty() {
            return;
        }
        for (&group, polled) in &mut self.groups {
            let is_member =
                |node: &NodeId| polled.node_set.contains(node) || scene.is_member(*node, group);
            if self.movers.len() > MOST_MOVERS || self.movers.iter().any(is_member) {
                (polled.read_in, polled.located_in, polled.is_sorted_out) = (0, 0, false);
            }
        }
        self.movers.clear();
    }
}

impl WorldStore {
    /// Reads the groups whose turn it is, and those whose objects have come or gone. With no
    /// `frame` it reads all, as a deterministic game must, since turns depend on the frames before it.
    pub(crate) fn poll_groups(&mut self, frame: Option<u64>, scene: &dyn Scene) {
        self.groups.absorb_movers(scene);
        if self.groups.groups.len() > 2 * self.groups.kept + SPARE_GROUPS {
            self.forget_unnamed_groups();
        }
        for index in 0..self.groups.groups.len() {
            let (&group, polled) = self.groups.groups.get_index(index).expect("none is removed");
            let is_its_turn =
                frame.is_none_or(|it| (it + index as u64).is_multiple_of(POLL_FRAMES));
            if is_its_turn || !polled.is_sorted_out {
                self.refresh_group(group, scene);
            }
        }
    }

    fn forget_unnamed_groups(&mut self) {
        let named = self.library.groups();
        self.groups.groups.retain(|group, _| {
            if !named.contains(group) {
                self.worlds.values_mut().for_each(|world| world.groups.set(*group, &[]));
            }
            named.contains(group)
        });
        self.groups.kept = self.groups.groups.len();
    }

    /// Stops polling, until a group is next needed.
    pub(super) fn forget_groups(&mut self) {
        self.groups.groups.clear();
    }

    /// Reads a group from the scene, once in an epoch.
    pub(crate) fn refresh_group(&mut self, group: Name, scene: &dyn Scene) {
        self.groups.absorb_movers(scene);
        let GroupIndex { groups, exempt, scratch, .. } = &mut self.groups;
        if exempt.contains(&group) {
            return;
        }
        let polled = groups.entry(group).or_default();
        if std::mem::replace(&mut polled.read_in, self.epoch) == self.epoch {
            return;
        }
        scratch.clear();
        scene.members(group, scratch);
        if std::mem::replace(&mut polled.is_sorted_out, true) && polled.nodes == *scratch {
            return;
        }
        std::mem::swap(&mut polled.nodes, scratch);
        (polled.node_set, polled.located_in) = (polled.nodes.iter().copied().collect(), 0);
        self.sort_out(group);
    }

    /// Gives each world its share of a group's nodes.
    fn sort_out(&mut self, group: Name) {
        self.passes += 1;
        let pass = self.passes;
        let polled = &mut self.groups.groups[&group];
        let mut shares = SecondaryMap::<WorldId, Vec<ObjectId>>::new();
        for node in &polled.nodes {
            let Some(&id) = self.by_node.get(node) else { continue };
            let Some(record) = self.records.get_mut(id) else { continue };
            if !record.markers.is_empty()
                && std::mem::replace(&mut record.met_in, pass) != pass
                && let Some(share) = shares.entry(record.world)
            {
                share.or_default().push(id);
            }
        }
        if let Some(&first) = polled.nodes.first().filter(|_| shares.is_empty())
            && !std::mem::replace(&mut polled.has_warned, true)
        {
            let text = format!(
                "is in the group \"{group}\", but agents cannot see it. Give it a GoapObject child."
            );
            self.say(Level::Warning, Some(first), text);
        }
        for world in self.worlds.keys().collect::<Vec<_>>() {
            self.set_members(world, group, shares.get(world).map_or(&[], Vec::as_slice));
        }
    }

    pub(super) fn set_members(&mut self, world: WorldId, group: Name, members: &[ObjectId]) {
        let old = self.worlds[world].groups.clone();
        if old.members(group) == members {
            return;
        }
        self.worlds[world].groups.set(group, members);
        self.changes.post(Topic::Group(group));
        let staying: FxHashSet<_> = members.iter().collect();
        for id in old.members(group).iter().filter(|id| !staying.contains(id)) {
            if let Some(record) = self.records.get_mut(*id) {
                record.changed_at = self.changes.post(Topic::Presence);
            }
        }
    }

    /// Reads the groups among the topics, and where their members are.
    #[inline]
    pub(crate) fn locate_groups(&mut self, world: WorldId, topics: &Topics, scene: &dyn Scene) {
        topics.groups().for_each(|group| self.locate_group(world, group, scene));
    }

    fn locate_group(&mut self, world: WorldId, group: Name, scene: &dyn Scene) {
        self.refresh_group(group, scene);
        // The mark is of all worlds, so it serves only while there is one.
        if let Some(polled) = self.groups.groups.get_mut(&group).filter(|_| self.worlds.len() == 1)
            && std::mem::replace(&mut polled.located_in, self.epoch) == self.epoch
        {
            return;
        }
        for &id in self.world(world).groups.clone().members(group) {
            self.locate(id, scene);
        }
    }
}
