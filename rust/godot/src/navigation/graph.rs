//! Paths along an `AStar2D` or `AStar3D`. A walk may start and end part of the way along a connection.

use goap_agent::{Path, is_within_reach};
use goap_planner::embed::{Leg, Position};
use godot::classes::{AStar2D, AStar3D};
use godot::prelude::*;

use super::either::{Either, either};

pub type Graph = Either<Gd<AStar2D>, Gd<AStar3D>>;

/// The place on the graph nearest to some position: a point, when both ends are the same.
#[derive(Clone, Copy)]
struct Anchor {
    at: Position,
    ends: [i64; 2],
}

impl Graph {
    pub fn of(graph: &Gd<RefCounted>) -> Option<Self> {
        (graph.clone().try_cast().map(Self::Flat)).or_else(|it| it.try_cast().map(Self::Solid)).ok()
    }

    pub fn path(mut self, leg: &Leg) -> Option<Path> {
        let (start, end) = (self.anchor(leg.from)?, self.anchor(leg.to)?);
        let is_near = |at| is_within_reach(at, leg.to, leg.reach.max(1e-3));
        is_near(end.at).then_some(())?;
        self.path_between(leg, start, end).or_else(|| {
            // A door in a cut connection is within reach from both sides, not only the nearer.
            let ids = either!(&mut self, it, _, _ => it.get_point_ids());
            let points =
                ids.as_slice().iter().map(|&id| Anchor { at: self.position(id), ends: [id, id] });
            let ends: Vec<_> =
                points.filter(|it| is_near(it.at) && !self.is_disabled(it.ends[0])).collect();
            let paths = ends.into_iter().filter_map(|end| self.path_between(leg, start, end));
            paths.min_by(|a, b| a.cost.total_cmp(&b.cost))
        })
    }

    fn is_disabled(&self, id: i64) -> bool {
        either!(self, it, _, _ => it.is_point_disabled(id))
    }

    fn path_between(&mut self, leg: &Leg, start: Anchor, end: Anchor) -> Option<Path> {
        let mut best = self.along_one_connection(start, end);
        for (exit, to_exit) in self.ways(start, false) {
            for (entry, from_entry) in self.ways(end, true) {
                let Some(mut path) = self.between(exit, entry) else { continue };
                path.cost += to_exit + from_entry;
                if best.as_ref().is_none_or(|best| path.cost < best.cost) {
                    best = Some(path);
                }
            }
        }
        let Path { points, cost, .. } = best?;
        let points = std::iter::once(start.at).chain(points).chain([end.at]);
        let points = points.map(|point| Position { is_3d: leg.from.is_3d, ..point }).collect();
        Some(Path {
            points,
            landings: Vec::new(),
            cost: cost + leg.from.distance_to(start.at) + end.at.distance_to(leg.to),
        })
    }

    fn position(&self, id: i64) -> Position {
        either!(self, it, from, _ => from(it.get_point_position(id)))
    }

    fn leads(&self, from: i64, to: i64) -> bool {
        either!(self, it, _, _ => it.are_points_connected_ex(from, to).bidirectional(false).done())
    }

    /// What it costs to walk `length` of the connection from one point to another.
    fn cost(&mut self, from: i64, to: i64, length: f64) -> f64 {
        let whole = self.position(from).distance_to(self.position(to));
        either!(self, it, _, _ => {
            let weight = f64::from(it.get_point_weight_scale(to));
            let arguments = || [from.to_variant(), to.to_variant()];
            let custom = it.has_method("_compute_cost").then(|| it.try_call("_compute_cost", &arguments()));
            match custom.and_then(|cost| cost.ok()?.try_to_relaxed::<f64>().ok()) {
                Some(cost) if whole > 0.0 => cost.max(0.0) * weight * length / whole,
                Some(cost) => cost.max(0.0) * weight,
                None => length * weight,
            }
        })
    }

    fn anchor(&mut self, near: Position) -> Option<Anchor> {
        let id = Some(either!(&*self, it, _, to => it.get_closest_point(to(near))))
            .filter(|id| *id >= 0)?;
        let point = Anchor { at: self.position(id), ends: [id, id] };
        let at =
            either!(&*self, it, from, to => from(it.get_closest_position_in_segment(to(near))));
        if at.distance_to(near) >= point.at.distance_to(near) * (1.0 - 1e-4) {
            return Some(point);
        }
        // The connection nearly always starts at the nearest point, so the others are tried last.
        let ends = self.connection_through(id, at).or_else(|| {
            let all = either!(&mut *self, it, _, _ => it.get_point_ids());
            all.as_slice().iter().find_map(|&id| self.connection_through(id, at))
        });
        Some(ends.map_or(point, |ends| Anchor { at, ends }))
    }

    fn connection_through(&mut self, from: i64, at: Position) -> Option<[i64; 2]> {
        let (start, others) =
            (self.position(from), either!(&mut *self, it, _, _ => it.get_point_connections(from)));
        let passes = |&to: &i64| {
            let end = self.position(to);
            let is_open = !self.is_disabled(from) && !self.is_disabled(to);
            is_open
                && start.distance_to(at) + at.distance_to(end)
                    <= start.distance_to(end) * (1.0 + 1e-5)
        };
        others.as_slice().iter().copied().find(passes).map(|to| [from, to])
    }

    /// The points by which an anchor is left, or with `is_end` reached, each with the cost.
    fn ways(&mut self, anchor: Anchor, is_end: bool) -> Vec<(i64, f64)> {
        let [a, b] = anchor.ends;
        if a == b {
            return vec![(a, 0.0)];
        }
        let mut ways = Vec::new();
        for (from, to) in [(a, b), (b, a)] {
            let point = if is_end { from } else { to };
            if self.leads(from, to) {
                let length = self.position(point).distance_to(anchor.at);
                ways.push((point, self.cost(from, to, length)));
            }
        }
        ways
    }

    fn along_one_connection(&mut self, start: Anchor, end: Anchor) -> Option<Path> {
        let [a, b] = start.ends;
        if a == b || ![[a, b], [b, a]].contains(&end.ends) {
            return None;
        }
        let origin = self.position(a);
        let is_forwards = origin.distance_to(start.at) <= origin.distance_to(end.at);
        let (from, to) = if is_forwards { (a, b) } else { (b, a) };
        let cost =
            self.leads(from, to).then(|| self.cost(from, to, start.at.distance_to(end.at)))?;
        Some(Path { cost, ..Path::default() })
    }

    fn between(&mut self, from: i64, to: i64) -> Option<Path> {
        let ids = either!(&mut *self, it, _, _ => it.get_id_path(from, to));
        let points: Vec<_> = ids.as_slice().iter().map(|&id| self.position(id)).collect();
        let hops = ids.as_slice().windows(2).zip(points.windows(2));
        let cost = hops.map(|(ids, at)| self.cost(ids[0], ids[1], at[0].distance_to(at[1]))).sum();
        (!points.is_empty()).then_some(Path { points, cost, landings: Vec::new() })
    }
}
