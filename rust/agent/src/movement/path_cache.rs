//! The paths that agents have walked from one target to another, for the next that goes that way.

use goap_planner::embed::Leg;
use rustc_hash::FxHashMap;

use crate::host::{MapKey, Path};
use crate::settings::default_reach;

/// The most points kept, in all: about 2 MB.
const MOST_POINTS: usize = 100_000;

/// What a path costs beyond its points, counted in points.
const OVERHEAD: usize = 6;

#[derive(Debug, PartialEq, Eq, Hash)]
struct Key(MapKey, [i32; 3], [u32; 3], u64);

impl Key {
    /// Walkers who come from the same side stop at nearly the same spot. Starts within an eighth of
    /// a reach count as one, which is too little to take a walker through a wall.
    fn new(map: MapKey, Leg { from, to, reach, .. }: &Leg) -> Self {
        let cell = (reach.min(default_reach(from.is_3d)) / 8.0) as f32;
        let start = [from.x, from.y, from.z].map(|it| (it / cell).round() as i32);
        Self(map, start, to.bits(), reach.to_bits())
    }
}

#[derive(Debug, Default)]
pub(super) struct PathCache {
    paths: FxHashMap<Key, Path>,
    points: usize,
}

impl PathCache {
    pub fn get(&self, map: MapKey, leg: &Leg) -> Option<Path> {
        let mut path = self.paths.get(&Key::new(map, leg))?.clone();
        *path.points.first_mut()? = leg.from;
        Some(path)
    }

    /// Keeps a path if it begins where its leg does, and not on the nearest edge of the map.
    pub fn insert(&mut self, map: MapKey, leg: &Leg, path: &Path) {
        if path.points.first().is_none_or(|it| it.distance_to(leg.from) > leg.reach / 64.0) {
            return;
        }
        if self.points > MOST_POINTS {
            *self = Self::default();
        }
        self.points += path.points.len() + OVERHEAD;
        self.paths.insert(Key::new(map, leg), path.clone());
    }
}
