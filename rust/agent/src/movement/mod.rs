//! Walks, and the paths that they follow. Nothing here knows why an agent walks.

mod arrival;
mod barred;
mod box_tree;
mod change;
mod cost_cache;
mod geometry;
mod mesh;
mod parts;
mod path;
mod path_cache;
mod portals;
mod pricing;
mod route;
mod service;
mod straight;
mod terrain;
mod walk;
mod walker;
mod waypoints;

pub(crate) use arrival::LastArrival;
pub(crate) use barred::Passage;
pub use change::MapChange;
pub(crate) use cost_cache::PathCostCache;
pub(crate) use geometry::gap;
pub use geometry::{is_within_reach, nearest_on_stretch};
pub use mesh::{Mesh, MeshLink, MeshRegion, MeshSource, Polygons, Toll};
pub use path::Path;
pub(crate) use path::in_the_open;
pub use portals::Portal;
pub(crate) use pricing::Pricer;
pub(crate) use service::{Lost, PathService};
pub(crate) use straight::StraightWalk;
pub use terrain::{MapKey, Terrain};
pub(crate) use walk::Walk;
pub(crate) use walker::Walker;
pub use waypoints::{GRID_STEPS, Graph, Grid, GridShape, Waypoint, WaypointMap, Waypoints};
