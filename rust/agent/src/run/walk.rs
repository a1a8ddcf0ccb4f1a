//! The geometry of a walk: following a path, arriving, and getting stuck.

use goap_planner::embed::Position;

use crate::host::{Path, Stride, Terrain};
use crate::settings::default_reach;

/// A walker is stuck if for this many seconds it has not got `PROGRESS` seconds' travel away.
const STUCK_AFTER: f64 = 2.0;
const PROGRESS: f64 = 0.1;

/// In 3D, a walker that can get no nearer has arrived if its target is within reach as seen from
/// above, and no more than its reach and this many metres above or below.
const HEADROOM: f64 = 1.0;
const BLOCKED_AFTER: f64 = 0.25;

/// A walker that is this many metres below its path on a mesh has fallen off it.
const FALL: f32 = 4.0;

/// The share of its reach at which a walker stops, so that rounding leaves it inside.
const INSIDE: f64 = 0.99;

/// The least time between two paths to a moving target, and the most on a graph.
const LEAST_ROUTE_AGE: f64 = 0.1;
const MOST_GRAPH_ROUTE_AGE: f64 = 0.5;

#[derive(Debug)]
pub(super) struct Walk {
    pub reach: f64,
    /// Where it last made progress, and for how long it has tried since.
    anchor: Position,
    idle: f64,
    /// `None` on a straight line.
    route: Option<Box<Route>>,
    pub wants_route: bool,
    pub has_moved: bool,
    /// Whether its next path must begin on the map, as its first does.
    pub has_fallen: bool,
}

#[derive(Debug, Default)]
struct Route {
    points: Vec<Position>,
    landings: Vec<usize>,
    next: usize,
    /// Where the target was when the path was found.
    target: Position,
    age: f64,
    is_on_graph: bool,
}

fn offset(from: Position, to: Position) -> [f64; 3] {
    [(from.x, to.x), (from.y, to.y), (from.z, to.z)].map(|(a, b)| f64::from(b) - f64::from(a))
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn between(from: Position, to: Position, share: f64) -> Position {
    let mix = |a: f32, b: f32| (f64::from(a) + (f64::from(b) - f64::from(a)) * share) as f32;
    Position { x: mix(from.x, to.x), y: mix(from.y, to.y), z: mix(from.z, to.z), ..from }
}

/// `point` at the height of `level`, unless the height between them is over `headroom`.
fn levelled(point: Position, level: Position, headroom: f64) -> Position {
    let is_level = point.is_3d && f64::from((point.y - level.y).abs()) <= headroom;
    if is_level { Position { y: level.y, ..point } } else { point }
}

/// Whether a walker at the end of a path counts as within reach of its target.
pub fn is_within_reach(end: Position, target: Position, reach: f64) -> bool {
    levelled(end, target, reach + HEADROOM).distance_to(target) <= reach
}

/// The share of the way from `from` to `to` at which it first comes within `radius` of `centre`.
fn entry(from: Position, to: Position, centre: Position, radius: f64) -> Option<f64> {
    let (way, towards) = (offset(from, to), offset(from, centre));
    let (length, along) = (dot(way, way), dot(way, towards));
    let discriminant = along * along - length * (dot(towards, towards) - radius * radius);
    let share = (along - discriminant.sqrt()) / length;
    (0.0..=1.0).contains(&share).then_some(share)
}

impl Walk {
    pub fn new(here: Position, reach: f64) -> Self {
        // Positions are 32-bit, so no walker can be relied on to land on an exact spot.
        let reach = reach.max(default_reach(here.is_3d) / 4000.0);
        Self {
            reach,
            anchor: here,
            idle: 0.0,
            route: None,
            wants_route: false,
            has_moved: false,
            has_fallen: false,
        }
    }

    /// A walk that stands still until it is given a path.
    pub fn waiting(here: Position, target: Position, reach: f64) -> Self {
        let route = Route { target, ..Route::default() };
        Self { route: Some(Box::new(route)), wants_route: true, ..Self::new(here, reach) }
    }

    /// The same walk, with no path yet.
    pub fn resumed(&self) -> Self {
        Self { route: None, ..*self }
    }

    pub fn is_on_map(&self) -> bool {
        self.route.is_some()
    }

    pub fn corners(&self) -> &[Position] {
        self.route.as_ref().and_then(|route| route.points.get(route.next..)).unwrap_or_default()
    }

    /// Follows a path from now on, or with `None` the straight line.
    pub fn follow(&mut self, path: Option<Path>, target: Position, terrain: Terrain) {
        let is_on_graph = terrain == Terrain::Graph;
        let path = path.filter(|path| !path.points.is_empty());
        let route = path.map(|Path { points, landings, .. }| Route {
            points,
            landings,
            target,
            is_on_graph,
            ..Route::default()
        });
        (self.route, self.wants_route) = (route.map(Box::new), false);
    }

    #[inline]
    pub fn has_arrived(&self, here: Position, target: Position) -> bool {
        let way = offset(here, target);
        dot(way, way) <= self.reach * self.reach
            || here.is_3d && self.is_as_near_as_can_be(here, target)
    }

    fn is_as_near_as_can_be(&self, here: Position, target: Position) -> bool {
        let is_at_end = self.route.as_ref().is_some_and(|route| route.next >= route.points.len());
        (is_at_end || self.idle >= BLOCKED_AFTER) && is_within_reach(here, target, self.reach)
    }

    /// This frame's walking; `None` if the path has run out. `is_exact` says that the walker goes
    /// where it is told, and so may round a corner within a frame.
    #[inline]
    pub fn stride(
        &mut self,
        (here, target): (Position, Position),
        (speed, delta): (f64, f64),
        is_exact: bool,
    ) -> Option<Stride> {
        let stop = self.reach * INSIDE;
        let mut stride = Stride {
            here,
            to: here,
            corner: target,
            end: target,
            on_mesh: false,
            is_leap: false,
            speed,
            delta,
        };
        let Some(route) = &mut self.route else {
            let distance = here.distance_to(target);
            stride.to = between(here, target, (speed * delta).min(distance - stop) / distance);
            return Some(stride);
        };
        route.age += delta;
        route.pass_corners(here, speed * delta);
        let drift = route.target.distance_to(target);
        let has_moved = drift > (self.reach / 2.0).max(here.distance_to(target) / 10.0);
        self.has_fallen = route.is_far_above(here);
        self.wants_route |= route.next >= route.points.len()
            || self.has_fallen
            || has_moved && route.age >= LEAST_ROUTE_AGE
            || route.is_on_graph && route.age >= MOST_GRAPH_ROUTE_AGE;
        (stride.corner, stride.end) = (*route.points.get(route.next)?, *route.points.last()?);
        (stride.on_mesh, stride.is_leap) = (!route.is_on_graph, route.is_leap(route.next));
        let (mut left, mut next) = (speed * delta, route.next);
        while let Some(&corner) = route.points.get(next) {
            let length = stride.to.distance_to(corner);
            let end =
                if length <= left { corner } else { between(stride.to, corner, left / length) };
            if let Some(share) = entry(stride.to, end, target, stop) {
                stride.to = between(stride.to, end, share);
                break;
            }
            (stride.to, left) = (end, left - length);
            if left < 0.0 {
                break;
            }
            next += 1;
        }
        if is_exact {
            route.next = next;
        }
        Some(stride)
    }

    /// The point that the walker heads for, and how far it can go with nothing else happening.
    pub fn stretch(&self, here: Position, target: Position) -> Option<(Position, f64)> {
        let corner = match &self.route {
            _ if self.wants_route => return None,
            None => target,
            Some(route) if route.is_on_graph || route.target != target => return None,
            Some(route) => *route.points.get(route.next)?,
        };
        let length = here.distance_to(corner).min(here.distance_to(target) - self.reach) * INSIDE;
        (length > 0.0).then_some((corner, length))
    }

    /// Whether it is stuck with a path that has run out. Only new paths that lead nowhere count,
    /// since the wait for one is no fault of the walker's.
    pub fn is_stuck_at_end(&mut self, delta: f64) -> bool {
        if self.route.as_ref().is_some_and(|route| route.age <= delta) {
            self.idle += delta;
        }
        self.idle >= STUCK_AFTER
    }

    /// Notes where a stride has left the walker, and says whether it is stuck.
    #[inline]
    pub fn is_stuck(&mut self, here: Position, stride: &Stride) -> bool {
        let (way, progress) = (offset(self.anchor, here), stride.speed * PROGRESS);
        self.has_moved = true;
        if dot(way, way) > progress * progress {
            (self.anchor, self.idle) = (here, 0.0);
        } else {
            self.idle += stride.delta;
        }
        self.idle >= STUCK_AFTER
    }
}

impl Route {
    /// Whether the way to the point at `index` is a link, or too steep and high to be walked.
    fn is_leap(&self, index: usize) -> bool {
        let Some(&[from, to]) = self.points.get(index.saturating_sub(1)..=index) else {
            return false;
        };
        let [x, y, z] = offset(from, to);
        from.is_3d && (self.landings.contains(&index) || y.abs() > x.hypot(z).max(HEADROOM))
    }

    fn is_far_above(&self, here: Position) -> bool {
        let mut ends = self.points.iter().skip(self.next.saturating_sub(1)).take(2).peekable();
        here.is_3d
            && !self.is_on_graph
            && ends.peek().is_some()
            && ends.all(|end| end.y - here.y > FALL)
    }

    /// Skips the corners that the walker is at, or has just gone by. On the ground its height does
    /// not count, since that is up to its shape and the floor, which a path only roughly follows.
    fn pass_corners(&mut self, here: Position, stride: f64) {
        let near = default_reach(here.is_3d);
        while let Some(&corner) = self.points.get(self.next) {
            let headroom = match self.next {
                0 => 2.0 * HEADROOM,
                next if self.is_leap(next) => HEADROOM,
                _ => f64::INFINITY,
            };
            let here = levelled(here, corner, headroom);
            let distance = here.distance_to(corner);
            let before = self.next.checked_sub(1).map(|index| self.points[index]);
            let is_past =
                before.is_some_and(|it| dot(offset(it, corner), offset(corner, here)) > 0.0);
            if distance > (stride / 2.0).min(near / 16.0) && !(is_past && distance <= near) {
                break;
            }
            self.next += 1;
        }
    }
}
