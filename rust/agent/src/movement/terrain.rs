//! What an agent walks on.

use std::sync::Arc;

use goap_planner::embed::{Map, Position};

use super::{Mesh, Waypoints};
use crate::settings::default_reach;

/// Names one map, as one kind of walker sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MapKey {
    /// The map. A change that is not local gives it a new number.
    pub version: u32,
    /// The layers that the walker may use.
    pub layers: u32,
}

/// What an agent walks on.
#[derive(Clone, Debug, Default)]
pub enum Terrain {
    /// A map that is not ready.
    Pending,
    /// No map: every walk is a straight line.
    #[default]
    Open,
    /// A map whose answers hold for as long as its key does.
    Mesh {
        /// Which map.
        key: MapKey,
        /// No path costs less than this times its straight line.
        least_per_unit: f64,
        /// A copy of it, if the game could read one.
        copy: Option<Arc<Mesh>>,
    },
    /// A grid or graph, as it was last read.
    Waypoints(Arc<Waypoints>),
}

impl Terrain {
    /// `None` with no map.
    pub(super) fn key(&self) -> Option<MapKey> {
        match self {
            Self::Pending | Self::Open => None,
            Self::Mesh { key, .. } => Some(*key),
            Self::Waypoints(it) => Some(MapKey { version: it.lineage(), layers: 0 }),
        }
    }

    pub(super) fn waypoints(&self) -> Option<&Waypoints> {
        if let Self::Waypoints(it) = self { Some(it) } else { None }
    }

    pub(super) fn least_per_unit(&self) -> f64 {
        match self {
            Self::Pending | Self::Open => 1.0,
            Self::Mesh { least_per_unit, .. } => *least_per_unit,
            Self::Waypoints(it) => it.least_per_unit(),
        }
    }

    /// Where a walker ends up that tries to go straight from one place to another, which is the
    /// nearest place that the map allows.
    pub fn confine(&self, from: Position, to: Position) -> Position {
        let step = |from, to| match self {
            Self::Mesh { key, copy: Some(mesh), .. } => mesh.confine(from, to, key.layers),
            Self::Waypoints(it) => it.confine(from, to),
            _ => to,
        };
        // Each step is too short to cross a wall.
        let count =
            (from.distance_to(to) * 4.0 / default_reach(from.is_3d)).ceil().clamp(1.0, 64.0) as f32;
        let [x, y, z] = [to.x - from.x, to.y - from.y, to.z - from.z].map(|it| it / count);
        (0..count as u32)
            .fold(from, |at, _| step(at, Position { x: at.x + x, y: at.y + y, z: at.z + z, ..at }))
    }
}

impl Map for Terrain {
    fn nearest(&self, at: Position) -> Position {
        let nearest = match self {
            Self::Mesh { key, copy: Some(mesh), .. } => mesh.nearest(at, key.layers),
            Self::Waypoints(it) => it.nearest(at),
            _ => None,
        };
        nearest.map_or(at, |it| Position { is_3d: at.is_3d, ..it })
    }
}
