//! Keeps a copy of a game's graph or grid up to date. Godot signals no change of one, so a share of
//! its points is read again in each frame, and the points ahead of a walker as it comes to them.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use goap_agent::{Graph, Grid, MapChange, WaypointMap, Waypoints};
use goap_planner::embed::Position;
use godot::classes::AStarGrid2D;
use godot::prelude::*;
use indexmap::IndexMap;

use super::either::{Either, either};
use super::graph::{AStar, Overrides, PointIds};
use super::grid::{read_cell, read_shape};
use super::next_version;
use crate::report;

/// The most points or cells of one map.
const MOST_POINTS: i64 = 1 << 20;

/// In how many seconds of real time every point is read.
const ROUND: f64 = 0.4;

/// Marks a map whose game reports its changes.
const REPORTS: &str = "_goap_changes";

/// What reading a map has brought to light.
#[must_use]
pub enum MapNews {
    Same,
    /// It has changed in these parts, or anywhere.
    Changed(Option<Vec<MapChange>>),
}

/// What reading some points has.
enum Reading {
    Same,
    /// With the points that have changed.
    Changed(WaypointMap, Vec<usize>),
    /// The copy no longer fits at all.
    Misfit,
}

impl Reading {
    fn of(map: Option<WaypointMap>, changed: Vec<usize>) -> Self {
        map.map_or(Self::Same, |map| Self::Changed(map, changed))
    }
}

enum Source {
    Graph(AStar, PointIds),
    /// With the id of its first cell.
    Grid(Gd<AStarGrid2D>, Vector2i),
}

pub struct Mirror {
    object: Gd<RefCounted>,
    /// It stays borrowed while script prices links, and such script sees the copy as it was.
    source: RefCell<Source>,
    /// `None` until a walk needs it.
    copy: RefCell<Option<Arc<Waypoints>>>,
    next: Cell<usize>,
    /// Whether the whole of it is read before the next answer.
    is_doubted: Cell<bool>,
    is_reported: Cell<bool>,
    is_too_large: Cell<bool>,
}

/// The maps that agents walk on.
#[derive(Default)]
pub struct Mirrors(IndexMap<InstanceId, Weak<Mirror>>);

impl Mirrors {
    pub fn of(&mut self, object: &Gd<RefCounted>) -> Option<Rc<Mirror>> {
        self.0.get(&object.instance_id()).and_then(Weak::upgrade).or_else(|| {
            let mirror = Rc::new(Mirror {
                source: Source::of(object)?.into(),
                object: object.clone(),
                copy: RefCell::default(),
                next: Cell::new(0),
                is_doubted: Cell::new(true),
                is_reported: object.has_meta(REPORTS).into(),
                is_too_large: Cell::new(false),
            });
            self.0.insert(object.instance_id(), Rc::downgrade(&mirror));
            Some(mirror)
        })
    }

    pub fn in_use(&mut self) -> Vec<Rc<Mirror>> {
        self.0.retain(|_, mirror| mirror.strong_count() > 0);
        self.0.values().filter_map(Weak::upgrade).collect()
    }

    /// The game has changed a map, and will say so whenever it does.
    pub fn report(&mut self, object: &mut Gd<RefCounted>) {
        object.set_meta(REPORTS, &true.to_variant());
        if let Some(mirror) = self.0.get(&object.instance_id()).and_then(Weak::upgrade) {
            mirror.is_reported.set(true);
            mirror.is_doubted.set(true);
        }
    }
}

/// Why an object cannot serve as waypoints, as a sentence.
pub fn check_waypoints(object: &Gd<RefCounted>) -> Result<(), String> {
    match Source::of(object).map(|source| source.count()) {
        None => Err("waypoints must be an AStar2D, an AStar3D, an AStarGrid2D or null.".into()),
        Some(..=MOST_POINTS) => Ok(()),
        Some(count) => {
            Err(format!("waypoints may have {MOST_POINTS} points, and these have {count}."))
        }
    }
}

impl Source {
    fn of(object: &Gd<RefCounted>) -> Option<Self> {
        let graph = |it| Self::Graph(it, PointIds::default());
        (object.clone().try_cast().map(|it| graph(Either::Flat(it))))
            .or_else(|it| it.try_cast().map(|it| graph(Either::Solid(it))))
            .or_else(|it| it.try_cast().map(|it| Self::Grid(it, Vector2i::ZERO)))
            .ok()
    }

    fn count(&self) -> i64 {
        match self {
            Self::Graph(graph, _) => either!(graph, it, _, _ => it.get_point_count()),
            Self::Grid(grid, _) => {
                let size = grid.get_region().size;
                i64::from(size.x) * i64::from(size.y)
            }
        }
    }

    fn read_all(&mut self, overrides: &Overrides) -> Option<WaypointMap> {
        match self {
            Self::Graph(graph, ids) => {
                *ids = PointIds::of(graph);
                let points = (0..ids.len()).map(|index| ids.read(graph, overrides, index));
                Some(WaypointMap::Graph(Graph::new(points.collect::<Option<_>>()?)))
            }
            Self::Grid(grid, first) => {
                let shape;
                (shape, *first) = read_shape(grid)?;
                let solid = WaypointMap::Grid(Grid::new(shape));
                match self.read(&solid, overrides, 0..self.count() as usize) {
                    Reading::Same => Some(solid),
                    Reading::Changed(map, _) => Some(map),
                    Reading::Misfit => None,
                }
            }
        }
    }

    fn read(
        &mut self,
        map: &WaypointMap,
        overrides: &Overrides,
        points: impl Iterator<Item = usize>,
    ) -> Reading {
        let (count, mut changed) = (self.count() as usize, Vec::new());
        match (self, map) {
            (Self::Graph(graph, ids), WaypointMap::Graph(old))
                if [ids.len(), old.points().len()] == [count; 2] =>
            {
                let mut new = None;
                for index in points {
                    let Some(point) = ids.read(graph, overrides, index) else {
                        return Reading::Misfit;
                    };
                    if point != old.points()[index] {
                        new.get_or_insert_with(|| old.clone()).set_point(index, point);
                        changed.push(index);
                    }
                }
                Reading::of(new.map(WaypointMap::Graph), changed)
            }
            (Self::Grid(grid, first), WaypointMap::Grid(old))
                if read_shape(grid) == Some((*old.shape(), *first)) =>
            {
                let (mut new, columns) = (None, old.shape().size[0] as usize);
                for index in points {
                    let id =
                        *first + Vector2i::new((index % columns) as i32, (index / columns) as i32);
                    let Some(cell) = read_cell(grid, overrides, id) else { return Reading::Misfit };
                    if cell != old.cell(index) {
                        new.get_or_insert_with(|| old.clone()).set_cell(index, cell);
                        changed.push(index);
                    }
                }
                Reading::of(new.map(WaypointMap::Grid), changed)
            }
            _ => Reading::Misfit,
        }
    }
}

impl Mirror {
    /// The next answer must see every change made so far, unless the game reports them.
    pub fn doubt(&self) {
        self.is_doubted.set(self.is_doubted.get() || !self.is_reported.get());
    }

    /// The copy; `None` while script is asked about its first one.
    pub fn copy(&self) -> Option<Arc<Waypoints>> {
        self.copy.borrow().clone()
    }

    pub fn read_if_doubted(&self) -> MapNews {
        if self.is_doubted.replace(false) {
            self.read(|count| (0..count).collect())
        } else {
            MapNews::Same
        }
    }

    /// A frame has passed, which took `delta` seconds at normal speed.
    pub fn poll(&self, delta: f64) -> MapNews {
        if self.copy.borrow().is_none() {
            return MapNews::Same;
        } else if self.is_reported.get() {
            return self.read_if_doubted();
        }
        self.is_doubted.set(false);
        self.read(|count| {
            let (share, first) =
                (((count as f64 * delta / ROUND).ceil() as usize).min(count), self.next.get());
            self.next.set((first + share) % count.max(1));
            (first..first + share).map(|index| index % count).collect()
        })
    }

    /// Reads the points along a way that is about to be walked.
    pub fn look_ahead(&self, way: impl Iterator<Item = Position>) -> MapNews {
        let Some(copy) = self.copy().filter(|_| !self.is_reported.get()) else {
            return self.read_if_doubted();
        };
        let mut points: Vec<_> =
            way.filter_map(|at| copy.points_at(at)).flatten().map(|it| it as usize).collect();
        points.dedup();
        self.read(|_| points)
    }

    /// Whether the point at a place may have closed. This is quick enough for every frame of a walk.
    pub fn may_have_closed(&self, at: Position, point: &mut Option<u32>) -> bool {
        let (Ok(source), copy) = (self.source.try_borrow(), self.copy.borrow()) else {
            return false;
        };
        let Some(copy) = copy.as_ref().filter(|_| !self.is_reported.get()) else {
            return self.is_doubted.get();
        };
        *point = point.or_else(|| Some(copy.points_at(at)?[0]));
        match (&*source, copy.map(), *point) {
            (Source::Graph(graph, ids), _, Some(point)) => ids.is_closed(graph, point as usize),
            (Source::Grid(grid, first), WaypointMap::Grid(own), Some(point)) => {
                let columns = own.shape().size[0];
                let id = *first + Vector2i::new((point % columns) as i32, (point / columns) as i32);
                grid.is_dirty() || !grid.is_in_boundsv(id) || grid.is_point_solid(id)
            }
            _ => false,
        }
    }

    fn read(&self, choose: impl FnOnce(usize) -> Vec<usize>) -> MapNews {
        let Ok(mut source) = self.source.try_borrow_mut() else { return MapNews::Same };
        let (old, overrides, count) = (self.copy(), Overrides::of(&self.object), source.count());
        let is_too_large = count > MOST_POINTS;
        if !self.is_too_large.replace(is_too_large)
            && is_too_large
            && let Err(text) = check_waypoints(&self.object)
        {
            report::error(&format!("GOAP: {text} No path is found on them."));
        }
        let reading = old.as_ref().filter(|_| !is_too_large).map(|old| {
            (old, source.read(old.map(), &overrides, choose(count as usize).into_iter()))
        });
        let new = match reading {
            Some((_, Reading::Same)) => return MapNews::Same,
            Some((old, Reading::Changed(map, points))) => old.next(map, next_version(), &points),
            _ => {
                let map = (!is_too_large).then(|| source.read_all(&overrides)).flatten();
                let is_empty = |map: &WaypointMap| matches!(map, WaypointMap::Graph(it) if it.points().is_empty());
                if map.is_none() && old.as_ref().is_some_and(|it| is_empty(it.map())) {
                    return MapNews::Same;
                }
                Waypoints::new(
                    map.unwrap_or(WaypointMap::Graph(Graph::new(Vec::new()))),
                    next_version(),
                )
            }
        };
        let news = old.map_or(MapNews::Same, |_| MapNews::Changed(new.last_changes()));
        self.copy.replace(Some(Arc::new(new)));
        news
    }
}
