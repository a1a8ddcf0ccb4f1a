//! Walks, and the paths that they follow. Nothing here knows why an agent walks.

mod arrival;
mod cost_cache;
mod geometry;
mod path_cache;
mod paths;
mod route;
mod straight;
mod walk;
mod waypoints;

pub(crate) use arrival::LastArrival;
pub(crate) use cost_cache::PathCostCache;
pub use geometry::{is_within_reach, nearest_on_stretch};
pub(crate) use paths::{Lost, PathService, RouteQuery, Walker};
pub(crate) use straight::StraightWalk;
pub(crate) use walk::Walk;
pub use waypoints::{GRID_STEPS, Graph, Grid, GridShape, Waypoint, WaypointMap, Waypoints};
