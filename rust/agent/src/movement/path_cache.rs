//! The paths that agents have walked from one target to another, for the next that goes that way.

use goap_planner::embed::{Leg, Position};
use rustc_hash::FxHashMap;

use super::cost_cache::LegKey;
use super::{Path, Terrain};
use crate::settings::default_reach;

/// The most points kept, in all: about 2 MB.
const MOST_POINTS: usize = 100_000;

/// What a path costs beyond its points, counted in points.
const OVERHEAD: usize = 8;

/// Walkers who come from the same side stop at nearly the same spot. Starts within an eighth of a
/// reach count as one, which is too little to take a walker through a wall.
fn key((terrain, barred): (&Terrain, u64), leg: &Leg) -> Option<LegKey> {
    let cell = (leg.reach.min(default_reach(leg.from.is_3d)) / 8.0) as f32;
    let [x, y, z] = [leg.from.x, leg.from.y, leg.from.z].map(|it| (it / cell).round());
    Some(LegKey::new(
        (terrain.key()?, barred),
        &Leg { from: Position { x, y, z, ..leg.from }, ..*leg },
    ))
}

#[derive(Debug, Default)]
pub(super) struct PathCache {
    /// Each with the state of the waypoints that it was found on.
    paths: FxHashMap<LegKey, (Path, u32)>,
    points: usize,
}

impl PathCache {
    pub fn get(&self, (terrain, barred): (&Terrain, u64), leg: &Leg) -> Option<Path> {
        let (path, version) = self.paths.get(&key((terrain, barred), leg)?)?;
        terrain
            .waypoints()
            .is_none_or(|it| it.still_holds(*version, leg, Some(path.cost)))
            .then_some(())?;
        let mut path = path.clone();
        *path.points.first_mut()? = leg.from;
        Some(path)
    }

    /// Keeps a path if it begins where its leg does, and not on the nearest edge of the map.
    pub fn insert(&mut self, (terrain, barred): (&Terrain, u64), leg: &Leg, path: &Path) {
        let is_on_map =
            path.points.first().is_some_and(|it| it.distance_to(leg.from) <= leg.reach / 64.0);
        let Some(key) = key((terrain, barred), leg).filter(|_| is_on_map) else { return };
        if self.points > MOST_POINTS {
            *self = Self::default();
        }
        self.points += path.points.len() + OVERHEAD;
        self.paths.insert(key, (path.clone(), terrain.waypoints().map_or(0, |it| it.version())));
    }
}
