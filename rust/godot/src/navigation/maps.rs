//! Watches the navigation maps in use, and finds and prices paths on them.
//!
//! The servers build a map on a thread, some frames after its regions come, and meanwhile answer
//! from an empty map or the last scene's. So a map is ready only once its regions are found in it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use goap_agent::{
    MapKey, Mesh, MeshSource, Path, Polygons, Terrain, Toll, default_reach, is_within_reach,
};
use goap_planner::embed::{Leg, Position};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::links::Links;
use super::next_version;
use super::server::{Nav2D, Nav3D, Server};

/// How many regions are looked for in a map. A tile map has one for each cell.
const SAMPLES: usize = 8;

/// How long regions may stay empty, as while they are baked, before the map counts as ready.
const PATIENCE: Duration = Duration::from_secs(5);

/// The most polygons of a map that is copied.
const MOST_POLYGONS: usize = 1 << 18;

/// How far above or below a mesh a walker may keep, in metres.
const LIFT: f32 = 3.0;

const FREE: Toll = Toll { enter: 0.0, travel: 1.0 };

#[derive(Clone, Copy, PartialEq)]
enum Status {
    NoRegions,
    Pending(Instant),
    /// While this region is in the map, it is still the same scene's.
    Ready(Rid),
}

struct Map {
    rid: Rid,
    is_3d: bool,
    iteration: u32,
    status: Status,
    version: u32,
    /// The tolls of its regions and links; empty if all are free.
    tolls: FxHashMap<Rid, Toll>,
    links: Links,
    least_per_unit: f64,
    /// Its copy, if it has one, once this version has been asked for.
    copy: Option<Option<Arc<Mesh>>>,
    /// The shape of each region that has been read, with its iteration.
    shapes: FxHashMap<Rid, (u32, Arc<Polygons>)>,
}

#[derive(Default)]
pub struct Maps {
    /// By `is_3d`, each made at first need.
    servers: [Option<Box<dyn Server>>; 2],
    maps: Vec<Map>,
    /// Whether a new scene may have come, whose regions the servers have only queued.
    is_doubted: bool,
}

impl Maps {
    pub fn doubt(&mut self) {
        self.is_doubted = true;
    }

    pub fn free(self) {
        self.servers.into_iter().flatten().for_each(|mut server| server.free());
    }

    /// Looks at every map, and says whether any has changed.
    pub fn refresh(&mut self, is_new_frame: bool) -> bool {
        let is_doubted = std::mem::take(&mut self.is_doubted);
        let (servers, mut has_changed, mut living) = (&mut self.servers, false, [None, None]);
        self.maps.retain_mut(|map| {
            let Some(server) = &mut servers[usize::from(map.is_3d)] else { return false };
            if is_doubted || !is_new_frame && map.status == Status::NoRegions {
                server.flush();
            }
            let exists = living[usize::from(map.is_3d)]
                .get_or_insert_with(|| server.maps())
                .contains(&map.rid);
            if exists && map.refresh(&**server, is_doubted) {
                (map.version, map.copy, has_changed) = (next_version(), None, true);
            }
            exists
        });
        has_changed
    }

    pub fn terrain(&mut self, rid: Rid, is_3d: bool, layers: u32) -> Terrain {
        let known = self.maps.iter().position(|map| map.rid == rid && map.is_3d == is_3d);
        let Some(index) = known.or_else(|| self.watch(rid, is_3d)) else { return Terrain::Open };
        let Map { status, version, least_per_unit, .. } = self.maps[index];
        match status {
            Status::NoRegions => Terrain::Open,
            Status::Pending(_) => Terrain::Pending,
            Status::Ready(_) => {
                let server = self.servers[usize::from(is_3d)].as_deref();
                let copy = server.and_then(|server| self.maps[index].copy(server));
                Terrain::Mesh { key: MapKey { version, layers }, least_per_unit, copy }
            }
        }
    }

    fn watch(&mut self, rid: Rid, is_3d: bool) -> Option<usize> {
        let server = self.servers[usize::from(is_3d)].get_or_insert_with(|| {
            if is_3d { Box::new(Nav3D::new()) } else { Box::new(Nav2D::new()) }
        });
        server.flush();
        server.maps().contains(&rid).then_some(())?;

        let mut map = Map {
            rid,
            is_3d,
            iteration: 0,
            status: Status::NoRegions,
            version: next_version(),
            tolls: FxHashMap::default(),
            links: Links::default(),
            least_per_unit: 1.0,
            copy: None,
            shapes: FxHashMap::default(),
        };
        map.refresh(&**server, true);
        self.maps.push(map);
        Some(self.maps.len() - 1)
    }

    /// The nearest point of a map that is ready, or `at` itself on a link. `None` if it is empty.
    pub fn footing(&self, rid: Rid, layers: u32, at: Position) -> Option<Position> {
        let map = self
            .maps
            .iter()
            .find(|map| map.rid == rid && map.is_3d == at.is_3d && map.iteration > 0)?;
        if map.links.nearest(at, leeway(at.is_3d)).is_some() {
            return Some(at);
        }
        let copy = map.copy.iter().flatten().find(|it| it.is_built());
        copy.and_then(|it| it.nearest(at, layers)).or_else(|| {
            let (nearest, owner) = self.servers[usize::from(at.is_3d)].as_ref()?.nearest(rid, at);
            owner.is_valid().then_some(nearest)
        })
    }

    /// A walker that was stopped part of the way along a link goes on to its better end.
    pub fn path(&mut self, rid: Rid, layers: u32, leg: &Leg) -> Option<Path> {
        let is_3d = leg.from.is_3d;
        let map = self
            .maps
            .iter()
            .find(|map| map.rid == rid && map.is_3d == is_3d && map.iteration > 0)?;
        let server = &mut **self.servers[usize::from(is_3d)].as_mut()?;
        let exits = map.exits(server, leg.from);
        if exits.is_empty() {
            return map.path(server, layers, leg);
        }
        let by_exit = |from: Position| {
            let mut path = map.path(server, layers, &Leg { from, ..*leg })?;
            path.points.insert(0, leg.from);
            path.landings = [0].iter().chain(&path.landings).map(|index| index + 1).collect();
            path.cost += leg.from.distance_to(from);
            Some(path)
        };
        exits.into_iter().filter_map(by_exit).min_by(|a, b| a.cost.total_cmp(&b.cost))
    }
}

impl Map {
    /// The ends by which a walker may leave a link, if it is clear of the mesh and much nearer to
    /// the link. Each is as high above the link as the walker is.
    fn exits(&self, server: &dyn Server, at: Position) -> Vec<Position> {
        let is_along = |(_, spot): &(_, Position)| {
            let gap = server.nearest(self.rid, at).0.distance_to(at);
            gap > default_reach(at.is_3d) && spot.distance_to(at) <= gap / 2.0
        };
        let Some((link, spot)) = self.links.nearest(at, leeway(at.is_3d)).filter(is_along) else {
            return Vec::new();
        };
        let lift = if at.is_3d { at.y - spot.y } else { 0.0 };
        let ends = link.ends.iter().skip(usize::from(!link.is_two_way));
        ends.map(|&end| Position { y: end.y + lift, ..end }).collect()
    }

    fn copy(&mut self, server: &dyn Server) -> Option<Arc<Mesh>> {
        let (rid, shapes, links) = (self.rid, &mut self.shapes, &self.links);
        let read = || {
            let (mut old, mut count) = (std::mem::take(shapes), 0);
            let regions = server.regions(rid).into_iter().map(|region| {
                let iteration = server.region_iteration(region);
                let known = old.remove(&region).filter(|it| it.0 == iteration).map(|it| it.1);
                let polygons = known.or_else(|| server.polygons(region).map(Arc::new))?;
                shapes.insert(region, (iteration, polygons.clone()));
                count += polygons.corners.len();
                (count <= MOST_POLYGONS).then(|| server.region(rid, region, polygons))
            });
            let (regions, links) =
                (regions.collect::<Option<_>>()?, links.all().copied().collect());
            Some(Arc::new(Mesh::new(MeshSource { regions, links, ..server.settings(rid) })))
        };
        self.copy.get_or_insert_with(read).clone()
    }

    /// The server goes as near the target as it can without a word, so the end is checked here.
    fn path(&self, server: &mut dyn Server, layers: u32, leg: &Leg) -> Option<Path> {
        let is_3d = leg.from.is_3d;
        let (mut points, owners) = server.query(
            self.rid,
            layers,
            [leg.from, leg.to],
            !self.links.is_empty() || !self.tolls.is_empty(),
        );
        let (&first, &last) = (points.first()?, points.last()?);
        if !is_within_reach(last, leg.spot(last), leg.reach.max(1e-3)) {
            return None;
        }
        // A baked 3D mesh floats above the floor, and that height is not walked.
        let level =
            |on: Position, off: Position| if is_3d { Position { y: on.y, ..off } } else { off };
        let gaps =
            first.distance_to(level(first, leg.from)) + last.distance_to(level(last, leg.to));
        let least = self.least_per_unit * leg.from.distance_to(leg.to);
        let crossings = self.links.crossings(&points, &owners);
        let cost = (self.price(server, (&points, &owners), &crossings) + gaps).max(least);
        if is_3d {
            // One that is far off the mesh says nothing of how high above it a walker is.
            let lift = (leg.from.y - first.y).clamp(-LIFT, LIFT);
            points.iter_mut().for_each(|point| point.y += lift);
        }
        Some(Path {
            points,
            landings: crossings.iter().map(|it| it.0).collect(),
            cost,
            zigzag: 0.0,
        })
    }

    /// Says whether it has changed.
    fn refresh(&mut self, server: &dyn Server, is_doubted: bool) -> bool {
        let iteration = server.iteration(self.rid);
        let is_rebuilt = std::mem::replace(&mut self.iteration, iteration) != iteration;
        if matches!(self.status, Status::Ready(_)) && !is_rebuilt && !is_doubted {
            return false;
        }
        let regions = server.regions(self.rid);
        let status = match self.status {
            _ if regions.is_empty() => Status::NoRegions,
            Status::Ready(witness) if regions.contains(&witness) => self.status,
            Status::Pending(since) if since.elapsed() > PATIENCE => Status::Ready(regions[0]),
            _ if self.holds(server, &regions) => Status::Ready(regions[0]),
            Status::Pending(_) => self.status,
            _ => Status::Pending(Instant::now()),
        };
        let has_changed = std::mem::replace(&mut self.status, status) != status;
        let is_new = matches!(status, Status::Ready(_)) && (has_changed || is_rebuilt);
        if is_new {
            self.read_tolls(server, &regions);
        }
        has_changed || is_new
    }

    /// Whether the map as built has the regions' polygons.
    fn holds(&self, server: &dyn Server, regions: &[Rid]) -> bool {
        let enabled: Vec<_> = regions.iter().filter(|&&region| server.is_enabled(region)).collect();
        let chosen = enabled.iter().step_by(enabled.len().div_ceil(SAMPLES).max(1));
        let samples: Vec<_> = chosen.filter_map(|&&region| server.sample(region)).collect();
        let is_built = |&sample: &Position| {
            let (nearest, owner) = server.nearest(self.rid, sample);
            regions.contains(&owner)
                && nearest.distance_to(sample) < default_reach(self.is_3d) / 16.0
        };
        self.iteration > 0
            && (enabled.is_empty() || !samples.is_empty())
            && samples.iter().all(is_built)
    }

    fn read_tolls(&mut self, server: &dyn Server, regions: &[Rid]) {
        let links = server.links(self.rid);
        let link_tolls = links.iter().map(|link| (link.rid, link.data.toll));
        let regions = regions
            .iter()
            .filter(|&&it| server.is_enabled(it))
            .map(|&region| (region, server.region_toll(region)));
        self.tolls = regions.chain(link_tolls).filter(|(_, toll)| *toll != FREE).collect();
        self.links = Links::new(links);
        self.least_per_unit = self.tolls.values().map(|toll| toll.travel).fold(1.0, f64::min);
    }

    /// The cost of walking through the points.
    fn price(
        &self,
        server: &dyn Server,
        (points, owners): (&[Position], &[Rid]),
        crossings: &[(usize, Rid)],
    ) -> f64 {
        let mut previous = None;
        let mut cost = 0.0;
        for (index, ends) in points.windows(2).enumerate() {
            let length = ends[0].distance_to(ends[1]);
            let owner = match crossings.iter().find(|it| it.0 == index + 1) {
                Some(&(_, link)) => Some(link),
                // A point on a border may be credited to either side, but a stretch's middle cannot.
                None if length > 0.0 && !self.tolls.is_empty() => {
                    let at = middle(ends[0], ends[1]);
                    let gap = |&&it: &&Rid| server.nearest_in(it, at).distance_to(at).to_bits();
                    // The nearest region may be one that the path cannot use.
                    let regions =
                        owners.iter().skip(index).take(2).filter(|it| !self.links.has(**it));
                    Some(server.nearest(self.rid, at).1)
                        .filter(|it| owners.contains(it))
                        .or_else(|| regions.min_by_key(gap).copied())
                }
                None => previous,
            };
            let toll = owner.and_then(|owner| self.tolls.get(&owner)).unwrap_or(&FREE);
            let enters = previous.is_some() && owner != previous;
            cost += length * toll.travel + if enters { toll.enter } else { 0.0 };
            previous = owner;
        }
        cost
    }
}

/// How far from the mesh an actor may stand with no more questions asked.
pub fn leeway(is_3d: bool) -> f64 {
    2.0 * default_reach(is_3d)
}

fn middle(a: Position, b: Position) -> Position {
    Position { x: a.x.midpoint(b.x), y: a.y.midpoint(b.y), z: a.z.midpoint(b.z), ..a }
}
