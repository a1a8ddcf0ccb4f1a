//! Where the points of `target_points` come to lie on the map.

use std::fmt::Debug;

use indexmap::IndexMap;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

use super::Position;

/// The most points that are remembered.
const MOST_KEPT: usize = 100_000;

/// What an agent walks on. Any thread may ask it.
pub trait Map: Debug + Send + Sync {
    /// The nearest place on it.
    fn nearest(&self, at: Position) -> Position;
}

/// A map with the answers that it has given, which a problem file holds in its place.
#[derive(Debug, Default)]
pub struct Footholds {
    map: Option<Box<dyn Map>>,
    found: Mutex<IndexMap<[u32; 3], [Position; 2], FxBuildHasher>>,
}

impl Footholds {
    /// Those of a map.
    pub fn on(map: impl Map + 'static) -> Self {
        Self { map: Some(Box::new(map)), ..Self::default() }
    }

    /// One that moves these points, and no others.
    pub(crate) fn listed(moves: impl Iterator<Item = [Position; 2]>) -> Self {
        Self { map: None, found: Mutex::new(moves.map(|it| (it[0].bits(), it)).collect()) }
    }

    pub(crate) fn nearest(&self, at: Position) -> Position {
        let mut found = self.found.lock();
        let known = found.get(&at.bits()).map(|it| it[1]);
        let place = known.or_else(|| Some(self.map.as_ref()?.nearest(at))).unwrap_or(at);
        if known.is_none() && self.map.is_some() && found.len() < MOST_KEPT {
            found.insert(at.bits(), [at, place]);
        }
        Position { space: at.space, ..place }
    }

    /// Each point that has been moved, and where to.
    pub(crate) fn moves(&self) -> Vec<[Position; 2]> {
        self.found.lock().values().copied().filter(|it| it[0].bits() != it[1].bits()).collect()
    }
}
