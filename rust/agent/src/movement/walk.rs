//! One walk: following a path, arriving, and getting stuck.

use goap_planner::embed::{Leg, Position, Walked};

use super::geometry::{INSIDE, between, dot, gap, length, offset, stop_on, stopping_distance};
use super::path::{ends_at_target, is_clear};
use super::route::Route;
use super::{LastArrival, MapChange, Path, Portal, Terrain};
use crate::host::{Stride, Way};
use crate::settings::default_reach;

/// A walker is stuck if for this many seconds it has not got `PROGRESS` seconds' travel away.
const STUCK_AFTER: f64 = 2.0;
const PROGRESS: f64 = 0.1;

/// After this many such seconds it takes a new path, since it may have been pushed off its own.
const HELD_UP_AFTER: f64 = 0.5;

/// One that for this long can get no nearer has arrived, if it is within reach as seen from above.
const BLOCKED_AFTER: f64 = 0.25;

/// One that keeps moving is stuck all the same if it comes no nearer its target for this long.
const ASTRAY_AFTER: f64 = 6.0;

/// The least time between two paths to a moving target.
const LEAST_ROUTE_AGE: f64 = 0.1;

#[derive(Debug)]
pub(crate) struct Walk {
    /// To its target, or else to its portal. Its ends are as they were when it got its path.
    leg: Leg,
    /// Where a search takes it to end.
    end: Position,
    /// The portal that it heads for, and the cost of the way on from there.
    portal: Option<Box<(Portal, f64)>>,
    /// Where it last made progress and how far off its target was, and for how long it has tried since.
    anchor: (Position, f64),
    idle: f64,
    /// The least that has been left of it, and for how long it has come no nearer.
    least_left: f64,
    astray: f64,
    /// `None` on a straight line.
    route: Option<Box<Route>>,
    wants_route: bool,
    has_moved: bool,
    was_held_up: bool,
    /// Whether it has brushed a corner since it last made progress.
    has_brushed: bool,
}

impl Walk {
    /// One that stands still until it is given a path.
    pub fn new(leg: Leg) -> Self {
        Self {
            leg,
            end: leg.to,
            portal: None,
            anchor: (leg.from, leg.from.distance_to(leg.to)),
            idle: 0.0,
            least_left: f64::INFINITY,
            astray: 0.0,
            route: Some(Box::new(Route { target: leg.to, ..Route::default() })),
            wants_route: true,
            has_moved: false,
            was_held_up: false,
            has_brushed: false,
        }
    }

    /// The same walk, with no path yet.
    pub fn resumed(&self) -> Self {
        Self { route: None, portal: None, has_brushed: false, ..*self }
    }

    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    pub fn is_in_a_leap(&self) -> bool {
        self.route.as_ref().is_some_and(|it| it.is_leap(it.next))
    }

    pub fn wants_route(&self) -> bool {
        self.wants_route
    }

    /// Where a search takes it to end, unless it goes through a portal.
    pub fn end(&self) -> Option<Position> {
        self.portal.is_none().then_some(self.end)
    }

    pub fn ask_for_route(&mut self) {
        self.wants_route = true;
    }

    /// The portal that it heads for, in place of its target.
    #[inline]
    pub fn portal(&self) -> Option<&Portal> {
        self.portal.as_deref().map(|it| &it.0)
    }

    /// It has gone through its portal, and waits for the path on from there.
    pub fn cross(&mut self) {
        let Some((portal, _)) = self.portal.as_deref() else { return };
        let leg = Leg { from: portal.exit, reach: 0.0, edges: None, ..self.leg };
        *self = Self { has_moved: true, ..Self::new(leg) };
    }

    /// What its end says of where the agent is. From afar, as an archer stands, that is nothing.
    pub fn arrival(&self, actor: Position, target: Position) -> Option<LastArrival> {
        let by_points = self.route.as_ref().is_some_and(|it| it.is_on_graph);
        let slack = self.leg.reach.min(default_reach(actor.is_3d)) / 4.0;
        let target = match self.end {
            end if by_points => (target == self.leg.to
                && end.distance_to(actor) <= default_reach(actor.is_3d))
            .then_some(end)?,
            end => (end == self.leg.to && ends_at_target(&self.leg)).then_some(target)?,
        };
        Some(LastArrival { target, actor, slack, is_on_map: self.route.is_some() })
    }

    pub fn corners(&self) -> &[Position] {
        self.route.as_ref().map(|route| route.rest()).unwrap_or_default()
    }

    /// What is left of its `distance`; `None` while it has no path.
    pub fn remaining(&self, here: Position, target: Position) -> Option<f64> {
        let (target, beyond) =
            self.portal.as_deref().map_or((target, 0.0), |it| (it.0.entry, it.1));
        let own = match &self.route {
            _ if self.has_arrived(here, target) => 0.0,
            None => here.distance_to(target),
            Some(route) => {
                let (rest, last) = (route.rest(), *route.points.last()?);
                (here.distance_to(*rest.first()?) + length(rest) + last.distance_to(target))
                    * route.rate
            }
        };
        Some(own + beyond)
    }

    /// Follows a path from now on, or with none the straight line.
    pub(super) fn follow(
        &mut self,
        (leg, walked): (&Leg, Walked),
        path: Option<Path>,
        terrain: &Terrain,
        portal: Option<(Portal, f64)>,
    ) {
        let (is_on_graph, is_open) = (terrain.waypoints().is_some(), terrain.key().is_none());
        // One that need not move has a path that has run out, so that it follows no target through walls.
        let stay = (walked.cost == 0.0 && !is_open)
            .then(|| Path { points: vec![leg.from], ..Path::default() });
        let route = stay.or(path).and_then(|Path { points, landings, cost, zigzag }| {
            let (&first, &last) = (points.first()?, points.last()?);
            let whole = leg.from.distance_to(first) + length(&points) + last.distance_to(leg.to);
            let (rate, gap, next) =
                (cost / whole.max(1e-9), gap(leg, last), usize::from(walked.cost == 0.0));
            let mut route = Route {
                points,
                landings,
                next,
                target: leg.to,
                age: 0.0,
                is_on_graph,
                rate,
                zigzag,
                gap,
            };
            if !is_on_graph && !leg.to.is_3d {
                route.straighten();
            }
            Some(Box::new(route))
        });
        if leg.to != self.leg.to
            || walked.cost > self.least_left + 4.0 * default_reach(leg.to.is_3d)
        {
            (self.least_left, self.astray) = (f64::INFINITY, 0.0);
        }
        (self.leg, self.end, self.portal) = (*leg, walked.end, portal.map(Box::new));
        (self.route, self.wants_route) = (route, false);
    }

    /// Takes in a change to the map, and says whether it needs a new path. It goes no farther
    /// along a stretch that may have closed.
    pub fn hear(&mut self, change: &MapChange) -> bool {
        let Some(route) = &mut self.route else { return false };
        let (rest, passed) =
            (route.rest(), route.points.get(route.next.saturating_sub(1)).copied());
        let Some((passed, &next)) = passed.zip(rest.first()) else { return false };
        let left = (passed.distance_to(next) + length(rest) + route.gap) * route.rate;
        let may_gain = change.opens && change.is_on_a_way([passed, route.target], left);
        let closed = route.first_near(change.centre, change.radius).filter(|_| !change.opens);
        closed.into_iter().for_each(|index| route.points.truncate(index));
        let is_concerned = may_gain || closed.is_some() || self.portal.is_some();
        self.wants_route |= is_concerned;
        is_concerned
    }

    /// No walk ends in the air, or with the default reach across a wall.
    #[inline]
    pub fn has_arrived(&self, here: Position, target: Position) -> bool {
        let leg = Leg { to: target, ..self.leg };
        let reach = if self.has_moved { stopping_distance(&leg) / INSIDE } else { leg.reach };
        let is_near = leg.spot(here).distance_to(here) <= reach;
        let Some(route) = &self.route else {
            return is_near || self.idle >= BLOCKED_AFTER && gap(&leg, here) <= leg.reach;
        };
        let is_whole = route.points.last().is_some_and(|&last| gap(&self.leg, last) <= route.gap);
        let is_as_near_as_can_be = || {
            let most = leg.reach.max(
                route.gap
                    + default_reach(here.is_3d) / 8.0
                        * f64::from(route.gap > leg.reach * INSIDE && leg.edges.is_some()),
            );
            (route.rest().is_empty() || self.idle >= BLOCKED_AFTER) && gap(&leg, here) <= most
        };
        (is_near || is_as_near_as_can_be())
            && (is_whole || leg.edges.is_none() && is_near)
            && !route.is_leap(route.next)
            && is_clear(
                &leg,
                here,
                route.rest(),
                route.zigzag + if self.idle >= BLOCKED_AFTER { leg.reach / 2.0 } else { 0.0 },
            )
    }

    /// The walker has run into something, which may be the corner that it heads for.
    pub fn bump(&mut self, here: Position) {
        if let Some(route) = self.route.as_mut().filter(|_| !self.has_brushed) {
            self.has_brushed = route.brush_corner(here);
        }
    }

    /// This frame's walking; `None` if the path has run out.
    #[inline]
    pub fn stride(
        &mut self,
        (here, target): (Position, Position),
        (speed, delta): (f64, f64),
    ) -> Option<Stride> {
        let leg = Leg { to: target, ..self.leg };
        let mut stride = Stride {
            here,
            to: here,
            turns: Default::default(),
            corner: target,
            end: target,
            way: Way::Line,
            held_for: self.idle.max(self.astray),
            speed,
            delta,
        };
        let Some(route) = &mut self.route else {
            let stop = stop_on(&leg, here, target).unwrap_or(target);
            stride.to = between(here, stop, (speed * delta / here.distance_to(stop)).min(1.0));
            return Some(stride);
        };
        route.age += delta;
        route.pass_corners(here, speed * delta);
        let drift = route.target.distance_to(target);
        let has_moved = drift > (leg.reach / 2.0).max(here.distance_to(target) / 10.0);
        self.wants_route |= route.rest().is_empty()
            || route.is_far_above(here)
            || has_moved && route.age >= LEAST_ROUTE_AGE;
        (stride.corner, stride.end, stride.way) =
            (*route.rest().first()?, *route.points.last()?, route.way());
        let mut left = speed * delta;
        for (next, &corner) in route.points.iter().enumerate().skip(route.next) {
            let length = stride.to.distance_to(corner);
            let end =
                if length <= left { corner } else { between(stride.to, corner, left / length) };
            let may_stop = |&at: &Position| {
                !route.is_leap(next) && is_clear(&leg, at, &route.points[next..], route.zigzag)
            };
            let stop = stop_on(&leg, stride.to, end).filter(may_stop);
            (stride.to, left) = (stop.unwrap_or(end), left - length);
            if left < 0.0
                || stop.is_some()
                || leg.is_near(corner) && next + 1 < route.points.len() && may_stop(&corner)
            {
                break;
            }
            stride.turns.push(corner);
        }
        Some(stride)
    }

    /// The point that the walker heads for, and how far it can go with nothing else happening.
    pub fn stretch(&self, here: Position, target: Position) -> Option<(Position, f64)> {
        let corner = match &self.route {
            _ if self.wants_route || self.portal.is_some() => return None,
            None => target,
            Some(route) if route.is_on_graph || route.target != target => return None,
            Some(route) => *route.points.get(route.next)?,
        };
        let room = Leg { to: target, ..self.leg }.spot(here).distance_to(here) - self.leg.reach;
        let length = here.distance_to(corner).min(room) * INSIDE;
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
    pub fn is_stuck(&mut self, here: Position, target: Position, stride: &Stride) -> bool {
        let (way, progress) = (offset(self.anchor.0, here), stride.speed * PROGRESS);
        let is_on_course = here.distance_to(stride.to) <= stride.speed * stride.delta / 8.0;
        if let Some(route) = &mut self.route {
            if is_on_course {
                route.next += stride.turns.len();
            } else {
                route.catch_up(here);
            }
        }
        self.has_moved = true;
        // On a platform that moves against it, only its target comes nearer.
        if dot(way, way) > progress * progress
            || here.distance_to(target) < self.anchor.1 - progress
        {
            (self.anchor, self.idle) = ((here, here.distance_to(target)), 0.0);
            (self.has_brushed, self.was_held_up) = (false, false);
        } else {
            self.idle += stride.delta;
        }
        if !is_on_course && target == self.leg.to {
            let left = self.remaining(here, target).unwrap_or(f64::INFINITY);
            self.astray =
                if left < self.least_left - progress { 0.0 } else { self.astray + stride.delta };
            self.least_left = if self.astray == 0.0 { left } else { self.least_left };
        } else {
            self.astray = (self.astray - stride.delta).max(0.0);
        }
        if self.idle >= HELD_UP_AFTER && !self.was_held_up && self.route.is_some() {
            (self.was_held_up, self.wants_route) = (true, true);
        }
        self.idle >= STUCK_AFTER || self.astray >= ASTRAY_AFTER
    }
}
