//! What the legs that have been asked for came to, shared by all agents and threads.

use std::sync::atomic::{AtomicU64, Ordering};

use goap_planner::embed::{Leg, Walked};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use super::{MapKey, Terrain};

/// The most legs in each of the two generations: about 3 MB.
const GENERATION: usize = 28_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LegKey {
    map: MapKey,
    ends: [[u32; 3]; 2],
    reach: u32,
    /// Stands for the target's edges, which two targets in one place need not share.
    edges: u32,
    /// Stands for the passages that are barred.
    barred: u64,
}

impl LegKey {
    pub fn new((map, barred): (MapKey, u64), leg: &Leg) -> Self {
        let edges =
            leg.edges.map_or(u32::MAX, |it| (it.radius() as f32 + it.spine[0][0] / 4.0).to_bits());
        Self {
            map,
            ends: [leg.from.bits(), leg.to.bits()],
            reach: (leg.reach as f32).to_bits(),
            edges,
            barred,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    walked: Option<Walked>,
    /// The state of the waypoints that it was worked out on.
    version: u32,
    /// Whether it is what the walk itself will come to, and no estimate.
    is_exact: bool,
}

/// When the young generation is full it replaces the old, so answers for past maps die out.
#[derive(Debug, Default)]
pub(crate) struct PathCostCache {
    generations: RwLock<[FxHashMap<LegKey, Entry>; 2]>,
    queries: AtomicU64,
}

impl PathCostCache {
    pub(super) fn get(
        &self,
        (terrain, barred): (&Terrain, u64),
        leg: &Leg,
        is_exact: bool,
    ) -> Option<Option<Walked>> {
        let key = LegKey::new((terrain.key()?, barred), leg);
        let entry =
            self.generations.read().iter().find_map(|generation| generation.get(&key).copied())?;
        let cost = entry.walked.map(|it| it.cost);
        let holds = terrain.waypoints().is_none_or(|it| it.still_holds(entry.version, leg, cost));
        (holds && (entry.is_exact || !is_exact)).then_some(entry.walked)
    }

    pub(super) fn insert(
        &self,
        (terrain, barred): (&Terrain, u64),
        leg: &Leg,
        walked: Option<Walked>,
        is_exact: bool,
    ) {
        let (Some(map), version) =
            (terrain.key(), terrain.waypoints().map_or(0, |it| it.version()))
        else {
            return;
        };
        let mut generations = self.generations.write();
        if generations[0].len() >= GENERATION {
            generations.swap(0, 1);
            generations[0].clear();
        }
        generations[0].insert(LegKey::new((map, barred), leg), Entry { walked, version, is_exact });
    }

    pub(super) fn count_query(&self) {
        self.queries.fetch_add(1, Ordering::Relaxed);
    }

    pub fn queries(&self) -> u64 {
        self.queries.load(Ordering::Relaxed)
    }
}
