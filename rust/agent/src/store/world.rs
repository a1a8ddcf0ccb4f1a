//! A set of agents and objects that know of each other, and the facts that they share.

use goap_planner::embed::{Facts, Groups, Name};
use smallvec::SmallVec;

use crate::behavior::Offers;
use crate::board::Topic;
use crate::host::Scene;
use crate::ids::{Holder, WorldId};
use crate::state::State;

#[derive(Default)]
pub(crate) struct World {
    pub facts: Facts,
    /// Its facts that are read back as floats, even when whole.
    pub reals: SmallVec<[Name; 2]>,
    pub groups: Groups,
    pub offers: Offers,
    /// The board's stamp when the offers were last read.
    pub offers_read_at: Option<u64>,
}

impl State {
    /// The world of all that no other world holds.
    pub fn default_world(&self) -> WorldId {
        self.default_world
    }

    /// Makes an empty world.
    pub fn add_world(&mut self) -> WorldId {
        self.worlds.insert(World::default())
    }

    /// Ends a world, once no script is running.
    pub fn remove_world(&mut self, id: WorldId) {
        if id != self.default_world {
            self.requests.push_back(Box::new(move |session| {
                session.clear_facts(Holder::World(id));
                session.worlds.remove(id);
            }));
        }
    }

    /// The world, or the default one if it has ended. What is out of the game may outlive its world.
    pub(crate) fn living_world(&self, id: WorldId) -> WorldId {
        if self.worlds.contains_key(id) { id } else { self.default_world }
    }

    pub(crate) fn world(&self, id: WorldId) -> &World {
        &self.worlds[self.living_world(id)]
    }

    /// Brings a world's smart objects up to date.
    pub(crate) fn refresh_offers(&mut self, id: WorldId, scene: &dyn Scene) {
        let id = self.living_world(id);
        let world = &mut self.worlds[id];
        if world.offers_read_at.is_some_and(|at| !self.board.changed(Topic::Rules, at)) {
            return;
        }
        let serial = world.offers.serial();
        let groups = world.offers.refresh(&mut self.library, scene);
        if world.offers.serial() != serial {
            self.board.post(Topic::Rules);
        }
        world.offers_read_at = Some(self.board.now());
        for (group, members) in groups.into_iter().flatten() {
            self.census.exempt(group);
            self.set_members(id, group, &members);
        }
    }
}
