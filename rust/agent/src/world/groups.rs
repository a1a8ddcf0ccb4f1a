//! Who is in each group. A game does not announce changes of group, so those in use are polled.
//!
//! A large group costs a frame little more than a small one: it is patched as objects come and go,
//! and its members are looked at in turns, but for those that have moved lately.

use std::ops::Range;

use goap_planner::embed::{Name, ObjectId};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};
use slotmap::SecondaryMap;
use smallvec::SmallVec;

use super::WorldStore;
use crate::host::{Level, Scene};
use crate::ids::{NodeId, WorldId};
use crate::topics::{Topic, Topics};

/// Each group in use is read at least once in this many frames.
const POLL_FRAMES: u64 = 15;

/// A group with more nodes than this is large.
const LARGE: usize = 256;

/// Each member of a large group has its turn within this many frames, unless a frame would have more
/// turns than these. One that has moved is looked at in every frame, until it has rested for as long.
const ROUND: u64 = 60;
const MOST_LOOKS: usize = 32;
const MOST_CHECKS: usize = 8;

/// When more objects than this have come or gone, all groups are read again without a look at them.
const MOST_MOVERS: usize = 64;

/// No group is let go while there are no more than this.
const SPARE_GROUPS: usize = 32;

/// Hands out the members whose turn has come.
#[derive(Debug, Default)]
struct Turns {
    frame: u64,
    next: usize,
}

impl Turns {
    /// Indices, which wrap round at `count`.
    fn take(&mut self, frame: u64, count: usize, most: usize) -> Range<usize> {
        let frames = frame.saturating_sub(std::mem::replace(&mut self.frame, frame)).min(ROUND);
        let first = self.next % count.max(1);
        self.next = first + (frames as usize * count.div_ceil(ROUND as usize).min(most)).min(count);
        first..self.next
    }
}

#[derive(Debug, Default)]
struct PolledGroup {
    read_in: u64,
    /// The world whose members were last located, and in which epoch.
    located_in: Option<(WorldId, u64)>,
    /// What the scene answered, so that the same answer needs no more work.
    nodes: IndexSet<NodeId, FxBuildHasher>,
    /// Their objects, in all worlds.
    objects: FxHashSet<ObjectId>,
    is_sorted_out: bool,
    /// Whether members have been added out of the scene's order.
    is_patched: bool,
    has_warned: bool,
    checks: Turns,
    /// For each world whose members have all been located since the group was sorted out.
    looks: SecondaryMap<WorldId, Turns>,
    /// The members that have moved lately, each with the frame.
    restless: IndexMap<ObjectId, u64, FxBuildHasher>,
}

impl PolledGroup {
    fn is_large(&self) -> bool {
        self.nodes.len() > LARGE && self.is_sorted_out
    }

    /// Whether the scene has as many members, and still has those whose turn it is.
    fn seems_unchanged(&mut self, group: Name, frame: u64, scene: &dyn Scene) -> bool {
        let count = self.nodes.len();
        scene.count_members(group) == count
            && self
                .checks
                .take(frame, count, MOST_CHECKS)
                .all(|it| scene.is_member(self.nodes[it % count], group))
    }
}

/// An object that has come or gone, with the nodes whose groups are its own.
type Mover = (ObjectId, SmallVec<[NodeId; 2]>);

#[derive(Debug, Default)]
pub(super) struct GroupIndex {
    groups: IndexMap<Name, PolledGroup, FxBuildHasher>,
    /// The groups that stand for smart objects' actions, and are none of the scene's.
    exempt: FxHashSet<Name>,
    movers: Vec<Mover>,
    /// How many groups were left when those that nothing names were last let go.
    kept: usize,
    scratch: Vec<NodeId>,
}

impl GroupIndex {
    pub fn exempt(&mut self, group: Name) {
        self.exempt.insert(group);
    }

    pub fn note_mover(&mut self, object: ObjectId, nodes: impl Iterator<Item = NodeId>) {
        if self.movers.len() <= MOST_MOVERS {
            self.movers.push((object, nodes.collect()));
        }
    }
}

impl WorldStore {
    /// Reads the groups whose turn it is, and those whose objects have come or gone.
    pub(crate) fn poll_groups(&mut self, scene: &dyn Scene) {
        self.absorb_movers(scene);
        if self.groups.groups.len() > 2 * self.groups.kept + SPARE_GROUPS {
            self.forget_unnamed_groups();
        }
        for index in 0..self.groups.groups.len() {
            let (&group, polled) = self.groups.groups.get_index(index).expect("none is removed");
            let is_its_turn =
                self.lenient_frame.is_none_or(|it| (it + index as u64).is_multiple_of(POLL_FRAMES));
            if is_its_turn || !polled.is_sorted_out || polled.is_large() {
                self.refresh_group(group, scene);
            }
        }
    }

    /// Sees to the groups that the objects which have come or gone are in, or were.
    fn absorb_movers(&mut self, scene: &dyn Scene) {
        let movers = std::mem::take(&mut self.groups.movers);
        for index in 0..if movers.is_empty() { 0 } else { self.groups.groups.len() } {
            let (&group, polled) =
                self.groups.groups.get_index_mut(index).expect("none is removed");
            let is_member =
                |node: &NodeId| polled.nodes.contains(node) || scene.is_member(*node, group);
            let concerned: Vec<_> = movers.iter().filter(|it| it.1.iter().any(is_member)).collect();
            if movers.len() > MOST_MOVERS || !concerned.is_empty() && !polled.is_large() {
                (polled.read_in, polled.is_sorted_out) = (0, false);
            } else if !concerned.is_empty() {
                self.patch(group, &concerned, scene);
            }
        }
    }

    fn patch(&mut self, group: Name, movers: &[&Mover], scene: &dyn Scene) {
        let polled = &mut self.groups.groups[&group];
        (polled.is_patched, polled.read_in) = (true, 0);
        let mut arrivals = Vec::new();
        for (object, nodes) in movers.iter().copied() {
            nodes.iter().for_each(|node| _ = polled.nodes.swap_remove(node));
            polled.objects.remove(object);
        }
        for (object, nodes) in movers.iter().copied() {
            let members = || {
                nodes
                    .iter()
                    .copied()
                    .filter(|&it| scene.is_member(it, group) && !scene.is_leaving(it))
            };
            let record = self
                .records
                .get(*object)
                .filter(|it| !it.markers.is_empty() && members().next().is_some());
            polled.nodes.extend(members());
            arrivals.extend(
                record.filter(|_| polled.objects.insert(*object)).map(|it| (it.world, *object)),
            );
        }
        for world in self.worlds.keys().collect::<Vec<_>>() {
            let old = self.worlds[world].groups.members(group);
            let has_left = |id: &ObjectId| {
                movers.iter().any(|it| it.0 == *id) && !arrivals.contains(&(world, *id))
            };
            let (left, mut members): (Vec<_>, Vec<_>) = old.iter().copied().partition(has_left);
            members.extend(
                arrivals.iter().filter(|it| it.0 == world && !old.contains(&it.1)).map(|it| it.1),
            );
            if !left.is_empty() || members.len() != old.len() {
                self.replace_members((world, group), &members, &left);
            }
        }
        arrivals.into_iter().for_each(|it| _ = self.locate(it.1, scene));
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
        for (group, _) in self.groups.groups.drain(..) {
            self.worlds.values_mut().for_each(|world| world.groups.set_indexed(group, false));
        }
    }

    /// Reads a group, unless it is large and still has as many members.
    pub(crate) fn glance_at_group(&mut self, group: Name, scene: &dyn Scene) {
        self.absorb_movers(scene);
        let is_alike =
            |it: &PolledGroup| it.is_large() && scene.count_members(group) == it.nodes.len();
        if !self.groups.groups.get(&group).is_some_and(is_alike) {
            self.refresh_group(group, scene);
        }
    }

    /// Reads a group from the scene, once in an epoch.
    pub(crate) fn refresh_group(&mut self, group: Name, scene: &dyn Scene) {
        self.absorb_movers(scene);
        let GroupIndex { groups, exempt, scratch, .. } = &mut self.groups;
        if exempt.contains(&group) {
            return;
        }
        let polled = groups.entry(group).or_default();
        if std::mem::replace(&mut polled.read_in, self.epoch) == self.epoch {
            return;
        }
        if self
            .lenient_frame
            .is_some_and(|frame| polled.is_large() && polled.seems_unchanged(group, frame, scene))
        {
            return;
        }
        scratch.clear();
        scene.members(group, scratch);
        if polled.is_sorted_out && !polled.is_patched && polled.nodes.iter().eq(&*scratch) {
            return;
        }
        let (nodes, has_warned) = (scratch.iter().copied().collect(), polled.has_warned);
        let (restless, checks) = (
            std::mem::take(&mut polled.restless),
            Turns { frame: self.lenient_frame.unwrap_or(0), next: 0 },
        );
        *polled = PolledGroup {
            read_in: self.epoch,
            nodes,
            is_sorted_out: true,
            has_warned,
            restless,
            checks,
            ..PolledGroup::default()
        };
        self.sort_out(group);
    }

    /// Gives each world its share of a group's nodes.
    fn sort_out(&mut self, group: Name) {
        let polled = &mut self.groups.groups[&group];
        let mut shares = SecondaryMap::<WorldId, Vec<ObjectId>>::new();
        for node in &polled.nodes {
            let Some(&id) = self.by_node.get(node) else { continue };
            let Some(record) = self.records.get(id) else { continue };
            if !record.markers.is_empty()
                && polled.objects.insert(id)
                && let Some(share) = shares.entry(record.world)
            {
                share.or_default().push(id);
            }
        }
        if let Some(&first) = polled.nodes.first().filter(|_| shares.is_empty())
            && !std::mem::replace(&mut polled.has_warned, true)
            // Only the last scene may have named it.
            && self.library.groups().contains(&group)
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
        let old = self.worlds[world].groups.members(group);
        if old != members {
            let staying: FxHashSet<_> = members.iter().collect();
            let left: Vec<_> = old.iter().copied().filter(|id| !staying.contains(id)).collect();
            self.replace_members((world, group), members, &left);
        }
    }

    fn replace_members(
        &mut self,
        (world, group): (WorldId, Name),
        members: &[ObjectId],
        left: &[ObjectId],
    ) {
        self.worlds[world].groups.set(group, members);
        self.changes.post(Topic::Group(group));
        for &id in left {
            if let Some(record) = self.records.get_mut(id) {
                record.changed_at = self.changes.post(Topic::Presence);
            }
        }
    }

    /// Reads a group, and a large one in full if the scene no longer has this member in it.
    pub(crate) fn refresh_group_for(&mut self, group: Name, member: ObjectId, scene: &dyn Scene) {
        if let Some(polled) = self.groups.groups.get_mut(&group).filter(|it| it.is_large())
            && let Some(record) = self.records.get(member)
        {
            let mut nodes = record.markers.iter().chain([&record.node]);
            if nodes.any(|it| polled.nodes.contains(it) && !scene.is_member(*it, group)) {
                (polled.read_in, polled.is_sorted_out) = (0, false);
            }
        }
        self.refresh_group(group, scene);
    }

    pub(crate) fn is_member(&self, world: WorldId, group: Name, id: ObjectId) -> bool {
        match self.groups.groups.get(&group).filter(|it| it.is_large()) {
            Some(polled) => polled.objects.contains(&id) && self.world_of(id) == Some(world),
            None => self.members(world, group).contains(&id),
        }
    }

    /// An object has been found somewhere new.
    pub(super) fn note_move(&mut self, (id, world): (ObjectId, WorldId), was_placed: bool) {
        for (&group, polled) in &mut self.groups.groups {
            if polled.nodes.len() > LARGE && polled.objects.contains(&id) {
                polled.restless.extend(
                    self.lenient_frame
                        .or(Some(polled.checks.frame))
                        .filter(|_| was_placed)
                        .map(|it| (id, it)),
                );
                self.worlds
                    .get_mut(world)
                    .into_iter()
                    .for_each(|it| it.groups.set_indexed(group, false));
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
        let groups = self.world(world).groups.clone();
        let members = groups.members(group);
        let (mut due, mut restless, mut is_large) = (0..members.len(), Vec::new(), false);
        if let Some(polled) = self.groups.groups.get_mut(&group) {
            is_large = polled.is_large();
            if polled.located_in.replace((world, self.epoch)) == Some((world, self.epoch)) {
                due = 0..0;
            } else if let Some(frame) = self.lenient_frame.filter(|_| is_large) {
                match polled.looks.get_mut(world) {
                    Some(turns) => due = turns.take(frame, members.len(), MOST_LOOKS),
                    None => _ = polled.looks.insert(world, Turns { frame, next: 0 }),
                }
                polled.restless.retain(|_, moved_in| *moved_in + ROUND > frame);
                restless.extend(polled.restless.keys());
            } else {
                polled.restless.clear();
            }
        }
        for id in due.map(|it| members[it % members.len()]).chain(restless) {
            self.locate(id, scene);
        }
        self.worlds
            .get_mut(world)
            .into_iter()
            .for_each(|it| it.groups.set_indexed(group, is_large));
    }
}
