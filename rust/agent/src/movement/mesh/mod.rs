//! A copy of a navigation map, on which any thread can tell what can be reached and about what it
//! costs. The path that is walked is the navigation server's.

mod funnel;
mod graph;
mod search;
mod source;

use std::sync::{Arc, OnceLock};

use goap_planner::embed::{Leg, Position};
use parking_lot::Mutex;

use super::Path;
use super::geometry::{HEADROOM, between, gap, levelled};
use super::parts::connected_parts;
use crate::settings::default_reach;
use graph::Graph;
use search::CorridorSearch;
pub use source::{MeshLink, MeshRegion, MeshSource, Polygons, Toll};

/// For how many sets of layers the connected parts are kept.
const MOST_LAYER_SETS: usize = 16;

/// A polygon, and a point of it.
type Spot = (u32, Position);

/// One version of a map, which never changes.
#[derive(Debug)]
pub struct Mesh {
    source: MeshSource,
    /// The most that any region keeps from obstacles.
    clearance: f64,
    graph: OnceLock<Graph>,
    parts: Mutex<Vec<(u32, Arc<[u32]>)>>,
    /// As many as threads have used at one time.
    searches: Mutex<Vec<CorridorSearch>>,
}

/// The length of the way along the ground.
fn flat_distance(from: Position, to: Position) -> f64 {
    levelled(from, to, f64::INFINITY).distance_to(to)
}

impl Mesh {
    /// Its polygons are joined when it is first asked about.
    pub fn new(source: MeshSource) -> Self {
        let clearance = source.regions.iter().map(|it| it.polygons.clearance).fold(0.0, f64::max);
        Self {
            source,
            clearance,
            graph: OnceLock::new(),
            parts: Mutex::default(),
            searches: Mutex::default(),
        }
    }

    /// Whether asking it takes no time for that.
    pub fn is_built(&self) -> bool {
        self.graph.get().is_some()
    }

    fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| Graph::new(&self.source))
    }

    fn parts(&self, layers: u32) -> Arc<[u32]> {
        let (cells, mut all) = (&self.graph().cells, self.parts.lock());
        all.iter().find(|it| it.0 == layers).map(|it| it.1.clone()).unwrap_or_else(|| {
            let is_usable = |cell: u32| cells[cell as usize].layers & layers != 0;
            let parts: Arc<[u32]> = connected_parts(cells.len(), |cell, visit| {
                let next = cells[cell as usize].gates.iter().map(|it| it.to);
                next.filter(|&to| is_usable(cell) && is_usable(to)).for_each(visit);
            })
            .into();
            all.truncate(MOST_LAYER_SETS - 1);
            all.insert(0, (layers, parts.clone()));
            parts
        })
    }

    fn spot(&self, at: Position, layers: u32) -> Option<Spot> {
        self.graph().nearest(at, |cell| cell.layers & layers != 0)
    }

    /// The nearest point on these layers.
    pub fn nearest(&self, at: Position, layers: u32) -> Option<Position> {
        self.spot(at, layers).map(|it| it.1)
    }

    /// A walker that is off the mesh may stay as far from it as it is. Any may cut a corner by as
    /// little as it does on its path.
    pub(super) fn confine(&self, from: Position, to: Position, layers: u32) -> Position {
        let nearest =
            |at| self.nearest(at, layers).map_or(at, |it| levelled(it, at, f64::INFINITY));
        let (inside, slack) = (nearest(to), default_reach(to.is_3d) / 15.0);
        let off = inside.distance_to(to);
        if off <= slack || off <= nearest(from).distance_to(from) {
            return to;
        }
        let edge = between(inside, to, slack / off);
        if edge.distance_to(from) <= from.distance_to(to) + slack { edge } else { from }
    }

    /// The places where a leg may end, each with how far that is from the target, the nearest first.
    fn ends(&self, leg: &Leg, layers: u32, start: u32) -> Vec<(f64, Spot)> {
        let (parts, mut ends) = (self.parts(layers), Vec::new());
        let most = leg.reach.max(1e-3) + if leg.is_solid() { self.clearance } else { 0.0 };
        let radius = most
            + leg.edges.map_or(0.0, |it| it.radius())
            + if leg.to.is_3d { most + HEADROOM } else { 0.0 };
        self.graph().around(leg.to, radius, |index, cell| {
            if parts[index as usize] == parts[start as usize] && cell.layers & layers != 0 {
                let first = cell.nearest(leg.to);
                let at = (0..if leg.is_solid() { 3 } else { 0 })
                    .fold(first, |at, _| cell.nearest(leg.spot(at)));
                ends.extend(
                    (gap(leg, at) <= most).then(|| (leg.spot(at).distance_to(at), (index, at))),
                );
            }
        });
        ends.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.0.cmp(&b.1.0)));
        ends
    }

    /// The spot beneath the target, if that is on the mesh and in the start's part of it.
    fn beneath_target(&self, leg: &Leg, layers: u32, start: u32) -> Option<Spot> {
        let (spot, parts) = (self.spot(leg.to, layers)?, self.parts(layers));
        let is_on_mesh =
            flat_distance(spot.1, leg.to) <= 1e-3 && gap(leg, spot.1) <= leg.reach.max(1e-3);
        (is_on_mesh && parts[spot.0 as usize] == parts[start as usize]).then_some(spot)
    }

    /// Searches for the end of a leg. Of the sides of a target that are about equally near it, the
    /// walker takes the one that it comes to first.
    fn find_end(
        &self,
        search: &mut CorridorSearch,
        leg: &Leg,
        (layers, barred): (u32, &[u32]),
        start: Spot,
    ) -> Option<Spot> {
        let mut run = |is_end: &dyn Fn(u32) -> bool| {
            search.run((self.graph(), layers, barred), start, leg.to, is_end)
        };
        let beneath = self.beneath_target(leg, layers, start.0);
        if let Some(spot) = beneath.filter(|spot| run(&|cell| cell == spot.0).is_some()) {
            return Some(spot);
        }
        let ends = self.ends(leg, layers, start.0);
        if beneath.is_none() {
            let most = ends.first()?.0 + default_reach(leg.to.is_3d) / 4.0;
            let side =
                |cell: u32| ends.iter().take_while(|it| it.0 <= most).find(|it| it.1.0 == cell);
            if let Some(cell) = run(&|cell| side(cell).is_some()) {
                return side(cell).map(|it| it.1);
            }
        }
        // A link that is barred or goes one way is to blame, and the search has been everywhere that it can go.
        ends.into_iter().map(|it| it.1).find(|it| search.has_reached(it.0))
    }

    fn with_search<T>(&self, work: impl FnOnce(&mut CorridorSearch) -> T) -> T {
        let mut search = self.searches.lock().pop().unwrap_or_default();
        let result = work(&mut search);
        self.searches.lock().push(search);
        result
    }

    /// `None` if no path comes within reach. Otherwise the point to ask the server for, unless that
    /// is the target itself.
    pub(super) fn side_to_walk_to(&self, leg: &Leg, layers: u32) -> Option<Option<Position>> {
        let start = self.spot(leg.from, layers)?;
        if self.beneath_target(leg, layers, start.0).is_some() {
            return Some(None);
        }
        let (_, side) =
            self.with_search(|search| self.find_end(search, leg, (layers, &[]), start))?;
        Some(Some(Position { space: leg.to.space, ..side }))
    }

    /// The owners of the links whose middles are at these places.
    fn links_at(&self, places: impl Iterator<Item = Position>) -> Vec<u32> {
        let owners = |at: Position| {
            let is_there = move |link: &MeshLink| {
                between(link.ends[0], link.ends[1], 0.5).distance_to(at)
                    <= default_reach(at.is_3d) / 16.0
            };
            (self.source.regions.len() as u32..)
                .zip(&self.source.links)
                .filter(move |it| is_there(it.1))
                .map(|it| it.0)
        };
        places.flat_map(owners).collect()
    }

    /// A path that is the server's, or costs about the same, with the links at `barred` disabled.
    pub fn path(
        &self,
        leg: &Leg,
        layers: u32,
        barred: impl Iterator<Item = Position>,
    ) -> Option<Path> {
        let barred = self.links_at(barred);
        let (graph, start) = (self.graph(), self.spot(leg.from, layers)?);
        let (end, gates) = self.with_search(|search| {
            let end = self.find_end(search, leg, (layers, &barred), start)?;
            Some((end.1, search.gates_to(graph, end.0)))
        })?;
        let mut path = Path { points: funnel::pull_tight(start.1, &gates, end), ..Path::default() };
        path.cost = flat_distance(leg.from, start.1) + flat_distance(end, leg.to);
        let mut owner = graph.cells[start.0 as usize].owner;
        for (index, cell) in [start.0].into_iter().chain(gates.iter().map(|it| it.to)).enumerate() {
            let (cell, length) = (
                &graph.cells[cell as usize],
                path.points[index].distance_to(path.points[index + 1]),
            );
            if length > 1e-4 {
                let enters = std::mem::replace(&mut owner, cell.owner) != cell.owner;
                path.cost += length * cell.toll.travel + if enters { cell.toll.enter } else { 0.0 };
            }
            path.landings.extend(cell.corners.is_empty().then_some(index + 1));
        }
        if leg.from.is_3d {
            path.points.iter_mut().for_each(|point| point.y += leg.from.y - start.1.y);
        }
        Some(path)
    }
}
