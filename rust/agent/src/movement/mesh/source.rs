//! A navigation map, as the game describes it.

use std::sync::Arc;

use goap_planner::embed::Position;
use smallvec::SmallVec;

/// What it costs to enter a region or link, and to travel each unit in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Toll {
    pub enter: f64,
    pub travel: f64,
}

/// The shape of a region.
#[derive(Debug, Default)]
pub struct Polygons {
    /// The corners of each, in the world. Each is convex, and has at least three.
    pub corners: Vec<SmallVec<[Position; 4]>>,
    /// How far they were made to keep from obstacles.
    pub clearance: f64,
}

/// A region.
#[derive(Clone, Debug)]
pub struct MeshRegion {
    /// Its shape.
    pub polygons: Arc<Polygons>,
    /// The layers that it is on; none if it is disabled.
    pub layers: u32,
    /// Its costs.
    pub toll: Toll,
    /// Whether its edges join those of other regions that are only near.
    pub joins_near_edges: bool,
}

/// A link.
#[derive(Clone, Copy, Debug)]
pub struct MeshLink {
    /// Its start and its end.
    pub ends: [Position; 2],
    /// Whether it also leads back.
    pub is_two_way: bool,
    /// The layers that it is on; none if it is disabled.
    pub layers: u32,
    /// Its costs.
    pub toll: Toll,
}

/// A whole map.
#[derive(Clone, Debug, Default)]
pub struct MeshSource {
    /// Its regions, in the game's order, which breaks ties.
    pub regions: Vec<MeshRegion>,
    /// Its links.
    pub links: Vec<MeshLink>,
    /// Corners in one cell of this size count as the same.
    pub cell: [f32; 3],
    /// How near two regions' edges must be to join.
    pub edge_margin: f64,
    /// How near a link's end must be to a polygon.
    pub link_radius: f64,
}
