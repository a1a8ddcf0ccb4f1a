//! Who is in each group. A game does not announce changes of group, so those in use are polled.

use goap_planner::embed::{Name, ObjectId};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use slotmap::SecondaryMap;

use crate::board::Topic;
use crate::host::{Level, Scene};
use crate::ids::{NodeId, WorldId};
use crate::state::State;

/// Each group in use is read at least once in this many frames.
const POLL_FRAMES: u64 = 15;

#[derive(Debug, Default)]
struct Tally {
    read_in: u64,
    /// The epoch in which its members were last located.
    located_in: u64,
    /// What the scene answered, so that the same answer needs no more work.
    nodes: Vec<NodeId>,
    is_sorted_out: bool,
    has_warned: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Census {
    groups: IndexMap<Name, Tally, FxBuildHasher>,
    /// The groups that stand for smart objects' actions, and are none of the scene's.
    exempt: FxHashSet<Name>,
    /// Whether objects have come or gone.
    pub is_stale: bool,
    scratch: Vec<NodeId>,
}

impl Census {
    pub fn exempt(&mut self, group: Name) {
        self.exempt.insert(group);
    }

    fn absorb_staleness(&mut self) -> bool {
        if self.is_stale {
            for tally in self.groups.values_mut() {
                (tally.read_in, tally.located_in, tally.is_sorted_out) = (0, 0, false);
            }
        }
        std::mem::take(&mut self.is_stale)
    }
}

impl State {
    /// Reads the groups whose turn it is, or all if objects have come or gone. A deterministic
    /// game reads all, since turns depend on how many frames came before it.
    pub(crate) fn poll_groups(&mut self, scene: &dyn Scene) {
        self.census.absorb_staleness();
        for index in 0..self.census.groups.len() {
            let (&group, tally) = self.census.groups.get_index(index).expect("none is removed");
            let is_its_turn = (self.frame + index as u64).is_multiple_of(POLL_FRAMES);
            if is_its_turn || !tally.is_sorted_out || self.settings.deterministic {
                self.refresh_group(group, scene);
            }
        }
    }

    /// Stops polling, until a group is next needed.
    pub(crate) fn forget_groups(&mut self) {
        self.census.groups.clear();
    }

    /// Reads a group from the scene, once in an epoch.
    pub(crate) fn refresh_group(&mut self, group: Name, scene: &dyn Scene) {
        self.census.absorb_staleness();
        let Census { groups, exempt, scratch, .. } = &mut self.census;
        if exempt.contains(&group) {
            return;
        }
        let tally = groups.entry(group).or_default();
        if std::mem::replace(&mut tally.read_in, self.epoch) == self.epoch {
            return;
        }
        scratch.clear();
        scene.members(group, scratch);
        if std::mem::replace(&mut tally.is_sorted_out, true) && tally.nodes == *scratch {
            return;
        }
        std::mem::swap(&mut tally.nodes, scratch);
        tally.located_in = 0;
        self.sort_out(group);
    }

    /// Gives each world its share of a group's nodes.
    fn sort_out(&mut self, group: Name) {
        let pass = self.next_serial();
        let tally = &mut self.census.groups[&group];
        let mut shares = SecondaryMap::<WorldId, Vec<ObjectId>>::new();
        for node in &tally.nodes {
            let Some(&id) = self.by_node.get(node) else { continue };
            let Some(record) = self.records.get_mut(id) else { continue };
            if !record.markers.is_empty()
                && std::mem::replace(&mut record.met_in, pass) != pass
                && let Some(share) = shares.entry(record.world)
            {
                share.or_default().push(id);
            }
        }
        if let Some(&first) = tally.nodes.first().filter(|_| shares.is_empty())
            && !std::mem::replace(&mut tally.has_warned, true)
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

    pub(crate) fn set_members(&mut self, world: WorldId, group: Name, members: &[ObjectId]) {
        let old = self.worlds[world].groups.clone();
        if old.members(group) == members {
            return;
        }
        self.worlds[world].groups.set(group, members);
        self.board.post(Topic::Group(group));
        let staying: FxHashSet<_> = members.iter().collect();
        for id in old.members(group).iter().filter(|id| !staying.contains(id)) {
            if let Some(record) = self.records.get_mut(*id) {
                record.changed_at = self.board.post(Topic::Presence);
            }
        }
    }

    /// Reads a group and where its members are.
    pub(crate) fn locate_group(&mut self, world: WorldId, group: Name, scene: &dyn Scene) {
        self.refresh_group(group, scene);
        // The mark is of all worlds, so it serves only while there is one.
        if let Some(tally) = self.census.groups.get_mut(&group).filter(|_| self.worlds.len() == 1)
            && std::mem::replace(&mut tally.located_in, self.epoch) == self.epoch
        {
            return;
        }
        for &id in self.world(world).groups.clone().members(group) {
            self.locate(id, scene);
        }
    }
}
