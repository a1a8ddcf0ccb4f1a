//! Paths, from the navigation servers or from a graph or grid of waypoints.

mod either;
mod graph;
mod grid;
mod links;
mod maps;
mod mirror;
mod polygons;
mod portals;
mod server;
mod spaces;
mod steering;

use std::sync::atomic::{AtomicU32, Ordering};

pub use maps::{Maps, leeway};
pub use mirror::{MapNews, Mirror, Mirrors, check_waypoints};
pub use portals::Portals;
pub use spaces::Spaces;
pub use steering::Steering;

/// Names a new state of any map.
fn next_version() -> u32 {
    static LAST: AtomicU32 = AtomicU32::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}
