//! What a grid and a graph have in common.

use goap_planner::embed::{Leg, Position};
use smallvec::SmallVec;

/// A cost in whole ticks, so that every order of adding gives the same sum.
pub(super) type Ticks = u64;

const TICKS_PER_UNIT: f64 = (1 << 24) as f64;

pub(super) fn ticks(cost: f64) -> Ticks {
    (cost * TICKS_PER_UNIT).ceil() as Ticks
}

pub(super) fn units(cost: Ticks) -> f64 {
    cost as f64 / TICKS_PER_UNIT
}

/// Where a walk joins the map or leaves it, with the points that lead on from there or to there.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Access {
    pub at: Position,
    /// Each with the cost of the stretch between it and `at`.
    pub points: SmallVec<[(u32, Ticks); 2]>,
}

/// Numbered points with one-way links between them.
pub(super) trait Layout {
    fn len(&self) -> usize;

    fn position(&self, point: u32) -> Position;

    /// Visits the open points that a point leads to, each with the cost.
    fn links(&self, point: u32, visit: impl FnMut(u32, Ticks));

    /// No path costs less. Along a link it falls by no more than the link costs.
    fn estimate(&self, from: u32, to: u32) -> Ticks;

    /// `None` if no point is open.
    fn start(&self, from: Position) -> Option<Access>;

    /// The best place to end a leg, if one is where the target is.
    fn end(&self, leg: &Leg) -> Option<Access>;

    /// The places from which a target that is not on the map is reached across no wall.
    fn sides(&self, leg: &Leg) -> Vec<Access>;

    /// The open points within reach of a leg's target.
    fn points_in_reach(&self, leg: &Leg) -> Vec<u32>;

    /// By how much a path may be longer than a straight line that nothing bars, over a short way.
    fn zigzag(&self) -> f64 {
        0.0
    }

    /// The cost of a walk that passes no point, if there is one.
    fn shortcut(&self, _start: &Access, _end: &Access) -> Option<Ticks> {
        None
    }
}

impl Access {
    pub fn at_point(layout: &impl Layout, point: u32) -> Self {
        Self { at: layout.position(point), points: [(point, 0)].into_iter().collect() }
    }
}
