//! A way to a target, and where a walk along it ends.

use goap_planner::embed::{Leg, Position, Walked};

use super::geometry::{length, stop_on};
use crate::settings::default_reach;

/// A way to a target.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    /// The points to pass, at the walker's own height. The last is as near the target as it leads.
    pub points: Vec<Position>,
    /// The indices of the points that a link leads to, and not the ground.
    pub landings: Vec<usize>,
    /// Its `distance`.
    pub cost: f64,
    /// By how much a part of it may be longer than a straight line with no wall being the cause.
    pub zigzag: f64,
}

/// Whether the default reach may count at `at`, with these points still to pass: no wall makes the
/// rest of the way longer.
pub(super) fn is_clear(leg: &Leg, at: Position, rest: &[Position], zigzag: f64) -> bool {
    let (Some(_), Some(&next), Some(&last)) = (&leg.edges, rest.first(), rest.last()) else {
        return true;
    };
    at.distance_to(next) + length(rest) - at.distance_to(last)
        <= zigzag + default_reach(at.is_3d) / 16.0
}

/// Whether a search may take the target for the end of the walk.
pub(super) fn ends_at_target(leg: &Leg) -> bool {
    !leg.is_solid() && (leg.edges.is_some() || leg.reach <= default_reach(leg.to.is_3d))
}

/// What a leg comes to in the open.
pub(crate) fn in_the_open(leg: &Leg) -> Walked {
    let straight = leg.straight();
    let stop =
        (straight.cost > 0.0 && !ends_at_target(leg)).then(|| stop_on(leg, leg.from, leg.to));
    Walked { end: stop.flatten().unwrap_or(straight.end), ..straight }
}

impl Path {
    /// Whether the walker is already where it would end.
    fn is_needless(&self, leg: &Leg) -> bool {
        let Some((&first, rest)) = self.points.split_first() else { return leg.is_near(leg.from) };
        let is_at_end =
            leg.from.distance_to(first) + length(&self.points) <= default_reach(first.is_3d) / 16.0;
        is_at_end || leg.is_near(leg.from) && is_clear(leg, first, rest, self.zigzag)
    }

    /// Where a walker stops.
    fn stop(&self, leg: &Leg) -> Position {
        let starts = [leg.from].into_iter().chain(self.points.iter().copied());
        let mut stops = starts.zip(&self.points).enumerate().filter_map(|(next, (from, &to))| {
            let stop = if leg.is_near(from) { Some(from) } else { stop_on(leg, from, to) };
            let is_in_air = from.is_3d && self.landings.contains(&next);
            stop.filter(|&at| !is_in_air && is_clear(leg, at, &self.points[next..], self.zigzag))
        });
        stops.next().or(self.points.last().copied()).unwrap_or(leg.to)
    }

    /// What the leg comes to along it. A walk `by_points` counts as ending at the nearest of them.
    pub(super) fn walked(&self, leg: &Leg, by_points: bool) -> Walked {
        if self.is_needless(leg) {
            return Walked { cost: 0.0, end: leg.from };
        }
        let is_on_map = |last: &Position| {
            super::is_within_reach(*last, leg.to, default_reach(last.is_3d) / 16.0)
        };
        let end = if !by_points && ends_at_target(leg) && self.points.last().is_none_or(is_on_map) {
            leg.to
        } else {
            let stop = self.stop(leg);
            let nearest = self
                .points
                .iter()
                .min_by(|a, b| a.distance_to(stop).total_cmp(&b.distance_to(stop)));
            nearest.copied().filter(|&it| by_points && leg.is_near(it)).unwrap_or(stop)
        };
        Walked { cost: self.cost, end: Position { space: leg.to.space, ..end } }
    }
}
