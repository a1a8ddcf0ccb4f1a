//! The game's random seed, and the numbers by which `random()` tells objects apart.
//!
//! Objects are numbered as they come, from the last setting of the seed. So a game gets the same
//! numbers whether it builds its scene before or after that, and whatever was played earlier.

use goap_planner::embed::{ObjectId, stir};

use super::WorldStore;

/// Marks the objects that were there when the seed was set.
const EARLIER: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Serials {
    pub seed: i64,
    pub next: u32,
}

impl WorldStore {
    /// What all random numbers come from.
    pub fn random_seed(&self) -> i64 {
        self.serials.seed
    }

    pub(crate) fn set_random_seed(&mut self, seed: i64) {
        let mut living: Vec<_> = self.objects().map(|(id, it)| (it.serial ^ EARLIER, id)).collect();
        living.sort_unstable();
        (0..).zip(living).for_each(|(rank, (_, id))| self.set_serial(id, EARLIER | rank));
        self.serials = Serials { seed, next: 0 };
    }

    pub(super) fn next_serial(&mut self) -> u32 {
        let serial = if self.by_node.is_empty() { 0 } else { self.serials.next };
        self.serials.next = serial.wrapping_add(1) & !EARLIER;
        serial
    }

    pub(crate) fn set_serial(&mut self, id: ObjectId, serial: u32) {
        self.objects.get_mut(id).into_iter().for_each(|it| it.serial = serial);
    }

    pub(crate) fn serials(&self) -> Serials {
        self.serials
    }

    pub(crate) fn restore_serials(&mut self, serials: Serials) {
        self.serials = serials;
    }

    /// The seed of the agent with this actor.
    #[inline]
    pub(crate) fn seed_of(&self, actor: ObjectId) -> u32 {
        let seed = stir(self.serials.seed as u32, (self.serials.seed >> 32) as u32);
        stir(seed, self.object(actor).map_or(0, |it| it.serial))
    }
}
