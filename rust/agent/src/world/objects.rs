//! The coming and going of objects.

use std::cell::Cell;
use std::rc::Rc;

use goap_planner::embed::{Name, Object, ObjectId, Text, Value};

use super::records::Record;
use super::{Notice, WorldStore};
use crate::host::Scene;
use crate::ids::{AgentId, Holder, NodeId, WorldId};
use crate::topics::Topic;

/// What a removed object was. A step that frees its own target still needs it for its effects.
#[derive(Clone, Debug)]
pub(crate) struct RemovedObject {
    pub id: ObjectId,
    pub object: Object,
    pub held_by: Vec<(Holder, Name)>,
}

impl WorldStore {
    /// Makes an object of a node that is none yet.
    pub fn add_object(&mut self, node: NodeId, name: &str) -> ObjectId {
        let (id, serial) =
            (self.records.insert(Record::new(node, self.default_world)), self.next_serial());
        self.objects.insert(id, Object { name: name.into(), serial, ..Object::default() });
        self.by_node.insert(node, id);
        self.records.plain.insert(id);
        id
    }

    /// Changes what explanations call the object.
    pub fn rename(&mut self, id: ObjectId, name: &str) {
        if self.objects.get(id).is_some_and(|object| &*object.name != name)
            && let Some(object) = self.objects.get_mut(id)
        {
            object.name = name.into();
        }
    }

    /// Makes the object a target, through `marker`, whose groups and actions become its own.
    pub fn add_marker(&mut self, id: ObjectId, marker: NodeId) {
        let Some(record) = self.records.get_mut(id) else { return };
        record.markers.push(marker);
        self.objects.share(id);
        self.by_node.insert(marker, id);
    }

    /// Undoes [`Self::add_marker`].
    pub fn remove_marker(&mut self, id: ObjectId, marker: NodeId) {
        self.leave_object(id);
        let Some(record) = self.records.get_mut(id) else { return };
        record.markers.retain(|other| *other != marker);
        if record.node != marker {
            self.by_node.remove(&marker);
        }
        self.watch_if_plain(id);
    }

    /// A node that marks an object, or is its agent, has moved from `old` to `new`, and brings its
    /// facts. If it had no parent before, it stood in for one, and that object goes.
    pub fn hand_over(&mut self, old: ObjectId, new: ObjectId, node: NodeId) {
        self.copy_facts(Holder::Object(old), Holder::Object(new));
        let Some(record) = self.records.get(old).filter(|it| it.node == node) else { return };
        for (holder, name) in record.held_by.clone() {
            self.set_fact(holder, name, Value::Object(new));
        }
        self.remove_object(old);
    }

    /// The object is now the agent's actor.
    pub(crate) fn add_actor(&mut self, id: ObjectId, agent: AgentId) {
        let Some(record) = self.records.get_mut(id) else { return };
        if record.is_plain() && record.held_by.is_empty() {
            self.objects.withhold(id);
        }
        record.agents.push(agent);
    }

    pub(crate) fn remove_actor(&mut self, id: ObjectId, agent: AgentId) {
        if let Some(record) = self.records.get_mut(id) {
            record.agents.retain(|other| *other != agent);
        }
        self.watch_if_plain(id);
    }

    fn watch_if_plain(&mut self, id: ObjectId) {
        if self.records.get(id).is_some_and(Record::is_plain) {
            self.records.orphans.push(id);
        }
    }

    /// A target has come into the game.
    pub fn enter_object(&mut self, id: ObjectId, marker: NodeId, world: WorldId) {
        let world = self.living_world(world);
        let Some(record) = self.records.get_mut(id) else { return };
        (record.world, record.located_in, record.is_measured) = (world, 0, false);
        if record.is_used_up.get() {
            record.is_used_up = Default::default();
        }
        self.worlds[world].offers.add(id, marker);

        self.groups.note_mover(id, record.markers.iter().copied().chain([record.node]));
    }

    /// A target has left the game. It keeps its facts and claims, since it may only be moving.
    pub fn leave_object(&mut self, id: ObjectId) {
        let Some(record) = self.records.get_mut(id) else { return };
        record.located_in = 0;
        record.changed_at = self.changes.post(Topic::Presence);
        if let Some(world) = self.worlds.get_mut(record.world) {
            world.offers.remove(id);
        }
        self.groups.note_mover(id, record.markers.iter().copied().chain([record.node]));
    }

    /// Removes the objects whose nodes are being freed just now.
    #[inline]
    pub(crate) fn sweep_orphans(&mut self, scene: &dyn Scene) {
        while let Some(id) = self.records.orphans.pop() {
            if self.keeps_plain(id, scene) {
                self.records.plain.insert(id);
            }
        }
    }

    /// A node that is watched may be about to be freed.
    pub fn doubt(&mut self, node: NodeId) {
        self.object_of(node).into_iter().for_each(|id| self.watch_if_plain(id));
    }

    /// Takes it that the scene has moved on since it was last read. With a `frame`, large groups are
    /// read a part at a time.
    pub(crate) fn look_again(&mut self, frame: Option<u64>, scene: &dyn Scene) {
        (self.epoch, self.lenient_frame) = (self.epoch + 1, frame);
        self.sweep(scene);
    }

    /// Every agent has read of this many of the removed objects.
    pub(crate) fn forget_removed(&mut self, count: usize) {
        self.removed.drain(..count);
    }

    /// Removes every object whose node is gone.
    pub(crate) fn sweep(&mut self, scene: &dyn Scene) {
        self.sweep_orphans(scene);
        let mut plain = std::mem::take(&mut self.records.plain);
        plain.retain(|&id| {
            self.keeps_plain(id, scene) && !self.node_of(id).is_some_and(|it| scene.watch(it))
        });
        self.records.plain = plain;
    }

    fn keeps_plain(&mut self, id: ObjectId, scene: &dyn Scene) -> bool {
        let Some(record) = self.records.get(id).filter(|it| it.is_plain()) else { return false };
        let exists = scene.exists(record.node);
        if !exists {
            self.remove_object(id);
        }
        exists
    }

    /// What would remain of the object if it were removed now.
    pub(crate) fn remains_of(&self, id: ObjectId) -> Option<RemovedObject> {
        let held_by = self.records.get(id)?.held_by.iter().copied().collect();
        Some(RemovedObject { id, object: self.objects.get(id)?.clone(), held_by })
    }

    fn remove_object(&mut self, id: ObjectId) {
        let Some(remains) = self.remains_of(id) else { return };
        self.clear_facts(Holder::Object(id));
        let Some(record) = self.records.remove(id) else { return };
        self.objects.remove(id);
        if self.by_node.get(&record.node) == Some(&id) {
            self.by_node.remove(&record.node);
        }
        self.notices.push_back(Notice::Removed(id));
        for &(holder, name) in &record.held_by {
            self.set_fact(holder, name, Value::Null);
        }
        self.changes.post(Topic::Presence);
        self.removed.push(remains);
    }
}

/// What is known of objects.
impl WorldStore {
    /// The object that a node is, or that it marks as a target.
    pub fn object_of(&self, node: NodeId) -> Option<ObjectId> {
        self.by_node.get(&node).copied()
    }

    /// The object's node.
    pub fn node_of(&self, id: ObjectId) -> Option<NodeId> {
        self.records.get(id).map(|record| record.node)
    }

    #[inline]
    pub(crate) fn object(&self, id: ObjectId) -> Option<&Object> {
        self.objects.get(id)
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.objects.iter()
    }

    /// The nodes that are no targets and no actors, and that facts hold or script has written to.
    pub(crate) fn plain_objects(&self) -> Vec<ObjectId> {
        let all = self.objects.iter().map(|it| it.0);
        all.filter(|&id| self.records.get(id).is_some_and(Record::is_plain)).collect()
    }

    pub(crate) fn removed(&self) -> &[RemovedObject] {
        &self.removed
    }

    /// The first agent whose actor it is.
    pub(crate) fn agent_of(&self, id: ObjectId) -> Option<AgentId> {
        self.records.get(id)?.agents.first().copied()
    }

    pub(crate) fn agents_of(&self, id: ObjectId) -> &[AgentId] {
        self.records.get(id).map_or(&[], |record| &record.agents)
    }

    /// The world in which it is a target.
    pub(crate) fn world_of(&self, id: ObjectId) -> Option<WorldId> {
        self.records.get(id).map(|record| record.world)
    }

    /// Whether it is gone, has left the game or a group, or has had a fact changed since a stamp.
    pub(crate) fn has_changed(&self, id: ObjectId, since: u64) -> bool {
        self.records.get(id).is_none_or(|record| record.changed_at > since)
    }

    /// Its node, and the flag that tells all steps whether one has succeeded as it went.
    pub(crate) fn watch(&self, id: ObjectId) -> Option<(NodeId, Rc<Cell<bool>>)> {
        self.records.get(id).map(|record| (record.node, record.is_used_up.clone()))
    }

    /// Tells searches who holds the object, or that it has a free place.
    pub(crate) fn show_holders(&mut self, id: ObjectId, holders: Option<Text>) {
        if self.objects.get(id).is_some_and(|object| object.claimed_by != holders)
            && let Some(object) = self.objects.get_mut(id)
        {
            object.claimed_by = holders;
        }
    }

    /// Other agents may now come upon the object.
    pub(crate) fn share(&mut self, id: ObjectId) {
        self.objects.share(id);
    }

    /// Ids that name nothing and never will.
    pub(crate) fn dead_ids(&mut self, count: usize) -> Vec<ObjectId> {
        self.records.dead_ids(count)
    }
}
