//! The costs of paths that have been asked for, shared by all agents and threads.

use std::sync::atomic::{AtomicU64, Ordering};

use goap_planner::embed::Leg;
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use crate::host::MapKey;

/// The most paths in each of the two generations: about 2 MB.
const GENERATION: usize = 28_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key {
    map: MapKey,
    ends: [[u32; 3]; 2],
    reach: u32,
    is_first: bool,
}

impl Key {
    fn new(map: MapKey, leg: &Leg) -> Self {
        let (ends, reach) = ([leg.from.bits(), leg.to.bits()], (leg.reach as f32).to_bits());
        Self { map, ends, reach, is_first: leg.is_first }
    }
}

/// When the young generation is full it replaces the old, so answers for past maps die out.
#[derive(Debug, Default)]
pub(crate) struct PathCostCache {
    generations: RwLock<[FxHashMap<Key, Option<f64>>; 2]>,
    queries: AtomicU64,
}

impl PathCostCache {
    pub fn get(&self, map: MapKey, leg: &Leg) -> Option<Option<f64>> {
        let key = Key::new(map, leg);
        self.generations.read().iter().find_map(|generation| generation.get(&key).copied())
    }

    pub fn insert(&self, map: MapKey, leg: &Leg, cost: Option<f64>) {
        let mut generations = self.generations.write();
        if generations[0].len() >= GENERATION {
            generations.swap(0, 1);
            generations[0].clear();
        }
        generations[0].insert(Key::new(map, leg), cost);
    }

    pub fn count_query(&self) {
        self.queries.fetch_add(1, Ordering::Relaxed);
    }

    pub fn queries(&self) -> u64 {
        self.queries.load(Ordering::Relaxed)
    }
}
