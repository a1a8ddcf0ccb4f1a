//! Points anywhere, and links between any two. A walk may start and end part of the way along one.

use std::sync::{Arc, OnceLock};

use goap_planner::embed::{Leg, Position};
use smallvec::SmallVec;

use super::layout::{Access, Layout, Ticks, ticks};
use crate::movement::box_tree::BoxTree;
use crate::movement::geometry::{HEADROOM, gap, nearest_on_stretch};
use crate::settings::default_reach;

/// A link, or with the same point at both ends, that point.
type Stretch = [u32; 2];

/// One point of a [`Graph`]. No number of it may be NaN, and no cost or weight negative.
#[derive(Clone, Debug, PartialEq)]
pub struct Waypoint {
    /// Where it is.
    pub at: Position,
    /// What the links that lead to it are multiplied by. It is infinite for a closed point.
    pub weight: f32,
    /// The points that it leads to, each with its own cost or else that of its length.
    pub links: SmallVec<[(u32, Option<f32>); 4]>,
}

/// A graph.
#[derive(Clone, Debug)]
pub struct Graph {
    points: Vec<Waypoint>,
    /// It outlives changes of cost and of what is open.
    stretches: Arc<OnceLock<BoxTree<Stretch>>>,
    least_rate: f64,
}

impl Graph {
    /// Every link must lead to one of the points.
    pub fn new(points: Vec<Waypoint>) -> Self {
        Self { points, stretches: Arc::default(), least_rate: 0.0 }
    }

    /// Its points.
    pub fn points(&self) -> &[Waypoint] {
        &self.points
    }

    /// Changes one.
    pub fn set_point(&mut self, index: usize, point: Waypoint) {
        let old = &self.points[index];
        if old.at != point.at
            || !point.links.iter().all(|new| old.links.iter().any(|it| it.0 == new.0))
        {
            self.stretches = Arc::default();
        }
        self.points[index] = point;
    }

    /// Closes the one of these points that is nearest to a place.
    pub(super) fn close_nearest(&mut self, to: Position, points: impl Iterator<Item = usize>) {
        let gap = |index: &usize| self.points[*index].at.distance_to(to).to_bits();
        if let Some(index) = points.min_by_key(gap) {
            self.points[index].weight = f32::INFINITY;
        }
    }

    /// Works out, and returns, the least that a unit of walking costs.
    pub(super) fn finish(&mut self) -> f64 {
        let mut least = 1.0_f64;
        for from in &self.points {
            for &(to, own) in &from.links {
                let to = &self.points[to as usize];
                let rate = own.map_or(1.0, |cost| f64::from(cost) / from.at.distance_to(to.at));
                least = least.min(rate * f64::from(to.weight));
            }
        }
        self.least_rate = least;
        least
    }

    fn is_open(&self, point: u32) -> bool {
        self.points[point as usize].weight.is_finite()
    }

    #[inline]
    fn link_cost(&self, from: &Waypoint, (to, own): (u32, Option<f32>)) -> Option<f64> {
        let to = &self.points[to as usize];
        Some(own.map_or_else(|| from.at.distance_to(to.at), f64::from) * f64::from(to.weight))
            .filter(|it| it.is_finite())
    }

    /// What it costs to walk `part` units of the link from one point to another, if there is one.
    fn part_cost(&self, [from, to]: [u32; 2], part: f64) -> Option<Ticks> {
        let from = &self.points[from as usize];
        let whole = self.link_cost(from, *from.links.iter().find(|it| it.0 == to)?)?;
        Some(ticks(whole * part / from.at.distance_to(self.position(to))))
    }

    fn stretches(&self) -> &BoxTree<Stretch> {
        self.stretches.get_or_init(|| {
            let all = (0..).zip(&self.points).flat_map(|(from, point)| {
                let is_twin = move |&to: &u32| {
                    to < from && self.points[to as usize].links.iter().any(|it| it.0 == from)
                };
                let others = point.links.iter().map(|it| it.0).filter(move |to| !is_twin(to));
                others.chain([from]).map(move |to| ([from, to], [point.at, self.position(to)]))
            });
            BoxTree::new(all)
        })
    }

    /// Visits the stretches that come within a radius, each with its nearest place. The visitor may
    /// shrink that.
    fn visit(&self, to: Position, radius: f64, mut visit: impl FnMut(Stretch, Position, &mut f64)) {
        self.stretches().visit(to, radius, |&[a, b], radius| {
            let at = nearest_on_stretch(to, self.position(a), self.position(b));
            if at.distance_to(to) <= *radius {
                visit([a, b], at, radius);
            }
        });
    }

    /// Visits those that may come within reach of a leg's target.
    fn visit_near_target(&self, leg: &Leg, mut visit: impl FnMut(Stretch, Position)) {
        let radius = 2.0 * leg.reach + HEADROOM + leg.edges.map_or(0.0, |it| it.radius());
        self.visit(leg.to, radius, |stretch, at, _| visit(stretch, at));
    }

    fn is_usable(&self, [a, b]: Stretch) -> bool {
        let is_joined =
            || a == b || self.part_cost([a, b], 0.0).or(self.part_cost([b, a], 0.0)).is_some();
        self.is_open(a) && self.is_open(b) && is_joined()
    }

    /// The sphere in which a point's change from how it was in `old` counts, and whether it opens a way.
    pub(super) fn change(&self, old: &Self, index: usize) -> (Position, f64, bool) {
        let (new, was) = (&self.points[index], &old.points[index]);
        let others = new.links.iter().chain(&was.links).map(|it| self.position(it.0));
        let radius = others.chain([was.at]).map(|it| it.distance_to(new.at)).fold(0.0, f64::max);
        let opens = new.weight < was.weight
            || new.at != was.at
            || new.links.iter().any(|it| !was.links.contains(it));
        (new.at, radius, opens)
    }

    /// The nearest place that is open, and the ends of the link that it lies on.
    pub(super) fn nearest(&self, to: Position) -> Option<(Position, [u32; 2])> {
        let mut nearest = None;
        self.visit(to, f64::INFINITY, |stretch, at, radius| {
            if self.is_usable(stretch) {
                (nearest, *radius) = (Some((at, stretch)), at.distance_to(to));
            }
        });
        let (at, points) = nearest?;
        let ends = points.map(|it| self.position(it));
        let as_near = |&end: &usize| ends[end].distance_to(to) * (1.0 - 1e-4) <= at.distance_to(to);
        Some((0..2).find(as_near).map_or((at, points), |end| (ends[end], [points[end]; 2])))
    }

    fn access(&self, near: Position, is_end: bool) -> Option<Access> {
        let (at, [a, b]) = self.nearest(near)?;
        if a == b {
            return Some(Access::at_point(self, a));
        }
        let points = [[a, b], [b, a]].into_iter().filter_map(|link| {
            let point = link[usize::from(!is_end)];
            Some((point, self.part_cost(link, self.position(point).distance_to(at))?))
        });
        Some(Access { at, points: points.collect() })
    }
}

impl Layout for Graph {
    fn len(&self) -> usize {
        self.points.len()
    }

    fn position(&self, point: u32) -> Position {
        self.points[point as usize].at
    }

    #[inline]
    fn links(&self, point: u32, mut visit: impl FnMut(u32, Ticks)) {
        let from = &self.points[point as usize];
        for &link in from.links.iter().filter(|_| from.weight.is_finite()) {
            self.link_cost(from, link).into_iter().for_each(|cost| visit(link.0, ticks(cost)));
        }
    }

    #[inline]
    fn estimate(&self, from: u32, to: u32) -> Ticks {
        ticks(self.position(from).distance_to(self.position(to)) * self.least_rate * (1.0 - 1e-6))
    }

    fn start(&self, from: Position) -> Option<Access> {
        self.access(from, false)
    }

    fn end(&self, leg: &Leg) -> Option<Access> {
        let slack = leg.reach.min(default_reach(leg.to.is_3d) / 16.0);
        self.access(leg.to, true).filter(|end| gap(&Leg { edges: None, ..*leg }, end.at) <= slack)
    }

    /// With the default reach, a point that is linked to a closed one at the target will do, however
    /// long the link is.
    fn sides(&self, leg: &Leg) -> Vec<Access> {
        let (mut near, mut beside) = (Vec::new(), Vec::new());
        let slack = default_reach(leg.to.is_3d) / 4.0;
        self.visit_near_target(leg, |[a, b], at| {
            if self.is_usable([a, b]) && gap(leg, at) <= leg.reach {
                near.push((leg.spot(at).distance_to(at), at));
            }
            for [open, closed] in [[a, b], [b, a]] {
                let is_at_target =
                    || leg.edges.is_some() && gap(leg, self.position(closed)) <= 2.0 * slack;
                beside.extend(
                    (self.is_open(open) && !self.is_open(closed) && is_at_target()).then_some(open),
                );
            }
        });
        let most = near.iter().map(|it| it.0).fold(f64::INFINITY, f64::min) + slack;
        let near =
            near.into_iter().filter(|it| it.0 <= most).filter_map(|it| self.access(it.1, true));
        near.chain(beside.into_iter().map(|it| Access::at_point(self, it))).collect()
    }

    fn points_in_reach(&self, leg: &Leg) -> Vec<u32> {
        let mut near = Vec::new();
        self.visit_near_target(leg, |[a, b], at| {
            near.extend((a == b && self.is_open(a) && gap(leg, at) <= leg.reach).then_some(a))
        });
        near
    }

    fn shortcut(&self, start: &Access, end: &Access) -> Option<Ticks> {
        let (([a, b], other), part) =
            ((self.nearest(start.at)?.1, self.nearest(end.at)?.1), start.at.distance_to(end.at));
        let is_forwards =
            self.position(a).distance_to(start.at) <= self.position(a).distance_to(end.at);
        let link = if is_forwards { [a, b] } else { [b, a] };
        self.part_cost(link, part).filter(|_| a != b && other == [a, b])
    }
}
