//! A copy of a game's grid or graph, on which any thread can find paths.

mod graph;
mod grid;
mod layout;
mod search;

use std::sync::{Arc, OnceLock};

use goap_planner::embed::{Leg, Position};
use parking_lot::Mutex;

use super::barred::Barred;
use super::geometry::nearest_on_stretch;
use super::parts::connected_parts;
use super::{MapChange, Path};
pub use graph::{Graph, Waypoint};
pub use grid::{GRID_STEPS, Grid, GridShape};
use layout::{Access, Layout, Ticks, ticks, units};
use search::PathSearch;

/// After this many points a search makes sure that its target is in the same part of the map.
const PATIENCE: usize = 1000;

/// How many changed points are remembered. What was worked out before them is worked out again.
const MOST_CHANGES: usize = 256;

/// How many copies with passages barred are kept.
const MOST_VARIANTS: usize = 8;

/// A map of either kind.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum WaypointMap {
    Grid(Grid),
    Graph(Graph),
}

/// One version of a map, which never changes.
#[derive(Debug)]
pub struct Waypoints {
    map: WaypointMap,
    version: u32,
    /// The version since which every change has been local.
    lineage: u32,
    /// The latest changes, each with the version that it made, and the version before them all.
    changes: Vec<(u32, MapChange)>,
    changes_since: u32,
    least_per_unit: f64,
    parts: OnceLock<Arc<[u32]>>,
    /// The parts of an earlier state, if nothing has opened since. They may have split.
    old_parts: Option<Arc<[u32]>>,
    /// As many as threads have used at one time. One that is from the right start goes on.
    searches: Arc<Mutex<Vec<PathSearch>>>,
    /// Copies of it with passages barred, by their keys, the last used first.
    variants: Mutex<Vec<(u64, Arc<Waypoints>)>>,
}

/// The cheapest way that has been found: its cost, the place where it ends, and its last point.
type Best = Option<(Ticks, Position, Option<u32>)>;

impl Waypoints {
    /// Every map, and every state of one, must have a higher `version` than the last.
    pub fn new(mut map: WaypointMap, version: u32) -> Self {
        let least_per_unit = match &mut map {
            WaypointMap::Grid(grid) => grid.finish(),
            WaypointMap::Graph(graph) => graph.finish(),
        };
        let (changes, parts, old_parts, searches) = Default::default();
        Self {
            map,
            version,
            lineage: version,
            changes,
            changes_since: version,
            least_per_unit,
            parts,
            old_parts,
            searches,
            variants: Mutex::default(),
        }
    }

    /// The next state, in which only these points differ.
    pub fn next(&self, map: WaypointMap, version: u32, points: &[usize]) -> Self {
        let new = Self { searches: self.searches.clone(), ..Self::new(map, version) };
        let change = |&index: &usize| {
            let (centre, radius, opens) = match (&new.map, &self.map) {
                (WaypointMap::Grid(new), WaypointMap::Grid(old)) => new.change(old, index),
                (WaypointMap::Graph(new), WaypointMap::Graph(old)) => new.change(old, index),
                _ => return None,
            };
            Some((
                version,
                MapChange {
                    centre,
                    radius,
                    opens,
                    least_per_unit: new.least_per_unit.min(self.least_per_unit),
                },
            ))
        };
        let fresh = (points.len() <= MOST_CHANGES)
            .then(|| points.iter().map(change).collect::<Option<Vec<_>>>());
        let Some(fresh) = fresh.flatten() else { return new };
        let (forgotten, kept) =
            self.changes.split_at((self.changes.len() + fresh.len()).saturating_sub(MOST_CHANGES));
        let old_parts = self
            .parts
            .get()
            .or(self.old_parts.as_ref())
            .filter(|_| fresh.iter().all(|it| !it.1.opens));
        Self {
            lineage: self.lineage,
            changes: [kept, &fresh].concat(),
            changes_since: forgotten.last().map_or(self.changes_since, |it| it.0),
            old_parts: old_parts.cloned(),
            ..new
        }
    }

    /// The same with the points closed on which these passages stand.
    pub(super) fn barring(self: &Arc<Self>, barred: &Barred, at: Position) -> Arc<Self> {
        if barred.key == 0 {
            return self.clone();
        }
        let mut variants = self.variants.lock();
        let known =
            variants.iter().position(|it| it.0 == barred.key).map(|it| variants.remove(it).1);
        let variant = known.unwrap_or_else(|| {
            let mut map = self.map.clone();
            for place in barred.places(at) {
                let points = self.points_at(place).into_iter().flatten().map(|it| it as usize);
                match &mut map {
                    WaypointMap::Grid(grid) => {
                        points.for_each(|it| grid.set_cell(it, (f32::INFINITY, grid.cell(it).1)))
                    }
                    WaypointMap::Graph(graph) => graph.close_nearest(place, points),
                }
            }
            Arc::new(Self::new(map, self.version))
        });
        variants.truncate(MOST_VARIANTS - 1);
        variants.insert(0, (barred.key, variant.clone()));
        variant
    }

    /// How it differs from the state before, if only locally.
    pub fn last_changes(&self) -> Option<Vec<MapChange>> {
        let last = self.changes.iter().filter(|it| it.0 == self.version);
        (self.lineage != self.version).then(|| last.map(|it| it.1).collect())
    }

    /// Whether a leg still costs what it did in an earlier state, or still has no path.
    pub(super) fn still_holds(&self, version: u32, leg: &Leg, cost: Option<f64>) -> bool {
        let concerns = |change: &MapChange| match cost {
            Some(cost) if cost > 0.0 => change.is_on_a_way([leg.from, leg.to], cost),
            _ => change.opens || change.is_on_a_way_to(leg.from, leg.reach),
        };
        let mut since = self.changes.iter().rev().take_while(|it| it.0 > version);
        (self.changes_since..=self.version).contains(&version) && !since.any(|it| concerns(&it.1))
    }

    /// A walker on a graph may stray from its links, and one on a grid into open cells.
    pub(super) fn confine(&self, from: Position, to: Position) -> Position {
        let WaypointMap::Grid(grid) = &self.map else { return to };
        let ways = [to, Position { x: from.x, ..to }, Position { y: from.y, ..to }];
        ways.into_iter().find(|&it| grid.is_open_at(it) || !grid.is_open_at(from)).unwrap_or(from)
    }

    /// The middle of the nearest open cell, or the nearest place on a link.
    pub(super) fn nearest(&self, at: Position) -> Option<Position> {
        match &self.map {
            WaypointMap::Grid(grid) => grid.start(at).map(|it| it.at),
            WaypointMap::Graph(graph) => graph.nearest(at).map(|it| it.0),
        }
    }

    pub(super) fn lineage(&self) -> u32 {
        self.lineage
    }

    /// What it is a copy of.
    pub fn map(&self) -> &WaypointMap {
        &self.map
    }

    /// The points that a walker at this position is at or between.
    pub fn points_at(&self, at: Position) -> Option<[u32; 2]> {
        match &self.map {
            WaypointMap::Grid(grid) => grid.point_at(at).map(|point| [point; 2]),
            WaypointMap::Graph(graph) => graph.nearest(at).map(|it| it.1),
        }
    }

    pub(super) fn version(&self) -> u32 {
        self.version
    }

    /// No path costs less than this times its straight line.
    pub(super) fn least_per_unit(&self) -> f64 {
        self.least_per_unit
    }

    /// What [`Self::path`] costs. Many legs from one start take one search.
    pub fn cost(&self, leg: &Leg) -> Option<f64> {
        self.find(leg, false).map(|path| path.cost)
    }

    /// The cheapest path, which does not depend on what was asked before.
    pub fn path(&self, leg: &Leg) -> Option<Path> {
        self.find(leg, true)
    }

    fn find(&self, leg: &Leg, wants_points: bool) -> Option<Path> {
        let leg = Leg { reach: leg.reach.max(1e-3), ..*leg };
        let is_finite = |it: Position| it.x.is_finite() && it.y.is_finite() && it.z.is_finite();
        (is_finite(leg.from) && is_finite(leg.to)).then_some(())?;
        match &self.map {
            WaypointMap::Grid(grid) => self.find_on(grid, &leg, wants_points),
            WaypointMap::Graph(graph) => self.find_on(graph, &leg, wants_points),
        }
    }

    fn find_on(&self, layout: &impl Layout, leg: &Leg, wants_points: bool) -> Option<Path> {
        let start = layout.start(leg.from)?;
        let mut search = {
            let mut idle = self.searches.lock();
            let index = idle.iter().position(|it| it.is_from(self.version, &start.points));
            index.map(|it| idle.swap_remove(it)).or_else(|| idle.pop()).unwrap_or_default()
        };
        if wants_points || !search.is_from(self.version, &start.points) {
            search.restart(layout, self.version, &start.points);
        }
        let mut try_ends =
            |ends: Vec<Access>| self.cheapest(layout, &mut search, (&start, &ends), leg.to);
        // A target in a solid cell, or a door in a cut link, is within reach from several sides.
        let best = layout
            .end(leg)
            .and_then(|end| try_ends(vec![end]))
            .or_else(|| try_ends(layout.sides(leg)))
            .or_else(|| {
                try_ends(
                    layout
                        .points_in_reach(leg)
                        .into_iter()
                        .map(|it| Access::at_point(layout, it))
                        .collect(),
                )
            });
        let path = best.map(|(cost, end, last)| {
            let mut path = Path {
                cost: units(cost) + leg.from.distance_to(start.at),
                zigzag: layout.zigzag(),
                ..Path::default()
            };
            if wants_points {
                let passed = last
                    .into_iter()
                    .flat_map(|it| search.points_to(it))
                    .map(|it| layout.position(it));
                path.points = tidy(leg.from, [start.at].into_iter().chain(passed).chain([end]));
            }
            path
        });
        self.searches.lock().push(search);
        path
    }

    fn cheapest(
        &self,
        layout: &impl Layout,
        search: &mut PathSearch,
        (start, ends): (&Access, &[Access]),
        target: Position,
    ) -> Best {
        let gap = |end: &Access| ticks(end.at.distance_to(target));
        let shortcuts = ends.iter().filter_map(|end| {
            Some((layout.shortcut(start, end)?.saturating_add(gap(end)), end.at, None))
        });
        let mut best: Best = shortcuts.min_by_key(|it| it.0);
        let mut ways = Vec::new();
        for end in ends {
            ways.extend(end.points.iter().filter_map(|&(point, rest)| {
                let (rest, bounds) = (rest.saturating_add(gap(end)), start.points.iter());
                let bound =
                    bounds.map(|it| it.1.saturating_add(layout.estimate(it.0, point))).min()?;
                Some((bound.saturating_add(rest), point, rest, end.at))
            }));
        }
        ways.sort_by_key(|it| (it.0, it.1));
        for (bound, point, rest, at) in ways {
            if best.is_some_and(|it| it.0 <= bound) {
                break;
            }
            let is_apart = |parts: &Arc<[u32]>| {
                start.points.iter().all(|it| parts[it.0 as usize] != parts[point as usize])
            };
            let known = self.parts.get().or(self.old_parts.as_ref());
            if known.is_some_and(is_apart) {
                continue;
            }
            let links =
                |point, visit: &mut dyn FnMut(u32)| layout.links(point, |next, _| visit(next));
            let is_hopeless =
                || is_apart(self.parts.get_or_init(|| connected_parts(layout.len(), links).into()));
            let patience = if known.is_some() { layout.len() / 2 } else { PATIENCE };
            let cost = search
                .cost_to(layout, point, patience, is_hopeless)
                .map(|it| it.saturating_add(rest));
            if let Some(cost) = cost.filter(|&cost| best.is_none_or(|it| cost < it.0)) {
                best = Some((cost, at, Some(point)));
            }
        }
        best
    }
}

/// Leaves out points that repeat, and a first one that the walker has already passed.
fn tidy(from: Position, points: impl Iterator<Item = Position>) -> Vec<Position> {
    let mut points: Vec<_> = points.map(|point| Position { is_3d: from.is_3d, ..point }).collect();
    points.dedup();
    if let [first, second, ..] = points[..]
        && nearest_on_stretch(from, first, second).distance_to(from)
            < first.distance_to(second) / 100.0
    {
        points[0] = from;
    }
    points
}
