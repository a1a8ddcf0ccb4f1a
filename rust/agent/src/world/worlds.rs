//! A set of agents and objects that know of each other, and the facts that they share.

use std::rc::Rc;

use goap_planner::embed::{Facts, Groups, Name, ObjectId, Objects, ShadowedFacts};
use smallvec::SmallVec;

use super::WorldStore;
use crate::behavior::{BehaviorSet, Offers, Subtree};
use crate::host::Scene;
use crate::ids::{Holder, NodeId, WorldId};
use crate::topics::Topic;

#[derive(Default)]
pub(super) struct World {
    pub facts: Facts,
    /// Its facts that are read back as floats, even when whole.
    pub reals: SmallVec<[Name; 2]>,
    pub groups: Groups,
    pub offers: Offers,
    /// The log's stamp when the offers were last read.
    pub offers_read_at: u64,
}

impl WorldStore {
    /// The world of all that no other world holds.
    pub fn default_world(&self) -> WorldId {
        self.default_world
    }

    /// Makes an empty world.
    pub fn add_world(&mut self) -> WorldId {
        self.worlds.insert(World::default())
    }

    pub(crate) fn remove_world(&mut self, id: WorldId) {
        if id != self.default_world {
            self.clear_facts(Holder::World(id));
            self.worlds.remove(id);
        }
    }

    /// The world, or the default one if it has ended. What is out of the game may outlive its world.
    pub(crate) fn living_world(&self, id: WorldId) -> WorldId {
        if self.worlds.contains_key(id) { id } else { self.default_world }
    }

    pub(super) fn world(&self, id: WorldId) -> &World {
        &self.worlds[self.living_world(id)]
    }

    pub(crate) fn offers(&self, id: WorldId) -> &Offers {
        &self.world(id).offers
    }

    pub(crate) fn members(&self, id: WorldId, group: Name) -> &[ObjectId] {
        self.world(id).groups.members(group)
    }

    pub(crate) fn has_members_anywhere(&self, group: Name) -> bool {
        self.worlds.values().any(|world| !world.groups.members(group).is_empty())
    }

    /// What an actor sees of its world, in a snapshot whose other parts are the agent's to fill in.
    #[inline]
    pub(crate) fn view(&self, id: WorldId, actor: ObjectId) -> (Objects, Groups, Facts) {
        let world = self.world(id);
        (self.objects.seen_by(actor), world.groups.clone(), world.facts.clone())
    }

    /// The behaviours of an agent with these subtrees, and those of the subtrees that are empty.
    pub(crate) fn behavior_set(
        &mut self,
        id: WorldId,
        roots: impl Iterator<Item = NodeId>,
        shadowed: ShadowedFacts,
        scene: &dyn Scene,
    ) -> (Rc<BehaviorSet>, Vec<Rc<Subtree>>) {
        let id = self.living_world(id);
        if self.worlds[id].offers.serve(shadowed) {
            self.refresh_offers(id, scene);
        }
        let (behaviors, empty) =
            self.library.behavior_set(roots, shadowed, &self.worlds[id].offers, scene);
        if behaviors.calls_functions {
            self.objects.share_all();
        }
        (behaviors, empty)
    }

    pub(crate) fn refresh_all_offers(&mut self, scene: &dyn Scene) {
        for world in self.worlds.keys().collect::<SmallVec<[_; 4]>>() {
            self.refresh_offers(world, scene);
        }
    }

    /// Brings a world's smart objects up to date.
    pub(crate) fn refresh_offers(&mut self, id: WorldId, scene: &dyn Scene) {
        let id = self.living_world(id);
        let world = &mut self.worlds[id];
        let has_new_rules = self.changes.changed(Topic::Rules, world.offers_read_at);
        if !has_new_rules && !world.offers.is_stale() {
            return;
        }
        let serial = world.offers.serial();
        let groups = world.offers.refresh(&mut self.library, scene, has_new_rules);
        if world.offers.serial() != serial {
            self.changes.post(Topic::Rules);
        }
        world.offers_read_at = self.changes.now();
        for (group, members) in groups.into_iter().flatten() {
            self.groups.exempt(group);
            self.set_members(id, group, &members);
        }
    }
}
