//! Paths, from the navigation servers or from a graph of waypoints.

mod either;
mod graph;
mod links;
mod maps;
mod server;
mod steering;

pub use graph::Graph;
pub use maps::Maps;
pub use steering::Steering;
