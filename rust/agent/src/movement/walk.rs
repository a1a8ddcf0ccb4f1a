//! One walk: following a path, arriving, and getting stuck.

use goap_planner::embed::{Leg, Position};

use super::LastArrival;
use super::geometry::{between, dot, entry, is_within_reach, offset};
use super::route::Route;
use crate::host::{Path, Stride, Terrain, Way};
use crate::settings::default_reach;

/// A walker is stuck if for this many seconds it has not got `PROGRESS` seconds' travel away.
const STUCK_AFTER: f64 = 2.0;
const PROGRESS: f64 = 0.1;

/// After this many such seconds it takes a new path, and follows that to the letter, since
/// a navigation agent cuts corners.
const HELD_UP_AFTER: f64 = 0.5;

/// In 3D, one that for this long can get no nearer has arrived, if it is within reach as seen from above.
const BLOCKED_AFTER: f64 = 0.25;

/// The share of its reach at which a walker stops, so that rounding leaves it inside.
const INSIDE: f64 = 0.99;

/// The least time between two paths to a moving target.
const LEAST_ROUTE_AGE: f64 = 0.1;

#[derive(Debug)]
pub(crate) struct Walk {
    reach: f64,
    /// Where it last made progress, and for how long it has tried since.
    anchor: Position,
    idle: f64,
    /// `None` on a straight line.
    route: Option<Box<Route>>,
    wants_route: bool,
    has_moved: bool,
    /// Whether its next path must begin on the map, as its first does.
    has_fallen: bool,
    was_held_up: bool,
    /// Whether it has brushed a corner since it last made progress.
    has_brushed: bool,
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
            was_held_up: false,
            has_brushed: false,
        }
    }

    /// A walk that stands still until it is given a path.
    pub fn waiting(here: Position, target: Position, reach: f64) -> Self {
        let route = Route { target, ..Route::default() };
        Self { route: Some(Box::new(route)), wants_route: true, ..Self::new(here, reach) }
    }

    /// The same walk, with no path yet.
    pub fn resumed(&self) -> Self {
        Self { route: None, has_brushed: false, ..*self }
    }

    pub fn reach(&self) -> f64 {
        self.reach
    }

    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    pub fn wants_route(&self) -> bool {
        self.wants_route
    }

    pub(super) fn ask_for_route(&mut self) {
        self.wants_route = true;
    }

    /// What its next path is asked for with.
    pub(super) fn leg(&self, from: Position, to: Position) -> Leg {
        Leg { from, to, reach: self.reach, is_first: !self.has_moved || self.has_fallen }
    }

    /// What its end says of where the agent is. From afar, as an archer stands, that is nothing.
    pub fn arrival(&self, actor: Position, target: Position) -> Option<LastArrival> {
        let is_close = self.reach <= 2.0 * default_reach(actor.is_3d);
        is_close.then(|| LastArrival {
            target,
            actor,
            slack: self.reach / 4.0,
            is_on_map: self.is_on_map(),
        })
    }

    fn is_on_map(&self) -> bool {
        self.route.is_some()
    }

    pub fn corners(&self) -> &[Position] {
        self.route.as_ref().and_then(|route| route.points.get(route.next..)).unwrap_or_default()
    }

    /// Follows a path from now on, or with `None` the straight line.
    pub(super) fn follow(&mut self, path: Option<Path>, target: Position, terrain: &Terrain) {
        let is_on_graph = matches!(terrain, Terrain::Waypoints(_));
        let is_steered =
            matches!(terrain, Terrain::Mesh { is_steered: true, .. }) && !self.was_held_up;
        let path = path.filter(|path| !path.points.is_empty());
        let mut route = path.map(|Path { points, landings, .. }| Route {
            points,
            landings,
            target,
            is_on_graph,
            is_steered,
            ..Route::default()
        });
        if let Some(route) = route.as_mut().filter(|_| !is_on_graph && !target.is_3d) {
            route.straighten();
        }
        (self.route, self.wants_route) = (route.map(Box::new), false);
    }

    /// No walk ends in the air.
    #[inline]
    pub fn has_arrived(&self, here: Position, target: Position) -> bool {
        let way = offset(here, target);
        let is_near = dot(way, way) <= self.reach * self.reach
            || here.is_3d && self.is_as_near_as_can_be(here, target);
        is_near && !self.route.as_ref().is_some_and(|route| route.is_leap(route.next))
    }

    fn is_as_near_as_can_be(&self, here: Position, target: Position) -> bool {
        let is_at_end = self.route.as_ref().is_some_and(|route| route.next >= route.points.len());
        (is_at_end || self.idle >= BLOCKED_AFTER) && is_within_reach(here, target, self.reach)
    }

    /// The walker has run into something, which may be the corner that it heads for.
    pub fn bump(&mut self, here: Position) {
        if let Some(route) = self.route.as_mut().filter(|_| !self.has_brushed) {
            self.has_brushed = route.brush_corner(here);
        }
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
            may_steer: false,
            way: Way::Line,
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
            || has_moved && route.age >= LEAST_ROUTE_AGE;
        (stride.corner, stride.end) = (*route.points.get(route.next)?, *route.points.last()?);
        stride.may_steer = route.is_steered;
        stride.way = route.way();
        let (mut left, mut next) = (speed * delta, route.next);
        while let Some(&corner) = route.points.get(next) {
            let length = stride.to.distance_to(corner);
            let end =
                if length <= left { corner } else { between(stride.to, corner, left / length) };
            if let Some(share) =
                entry(stride.to, end, target, stop).filter(|_| !route.is_leap(next))
            {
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
            (self.anchor, self.idle, self.has_brushed) = (here, 0.0, false);
        } else {
            self.idle += stride.delta;
        }
        if self.idle >= HELD_UP_AFTER && !self.was_held_up && self.is_on_map() {
            (self.was_held_up, self.wants_route) = (true, true);
        }
        self.idle >= STUCK_AFTER
    }
}
