//! A change to one part of a map, and the walks that it can concern.

use goap_planner::embed::Position;

/// All that has changed lies in a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapChange {
    pub(super) centre: Position,
    pub(super) radius: f64,
    /// Whether some way may have become cheaper, or possible.
    pub(super) opens: bool,
    /// No path costs less than this times its straight line.
    pub(super) least_per_unit: f64,
}

impl MapChange {
    /// Whether a walk that had no path may now have one.
    pub(crate) fn opens(&self) -> bool {
        self.opens
    }

    /// Whether a path between two places can pass it for this cost or less.
    pub(super) fn is_on_a_way(&self, ends: [Position; 2], cost: f64) -> bool {
        let length: f64 =
            ends.iter().map(|it| (it.distance_to(self.centre) - self.radius).max(0.0)).sum();
        length * self.least_per_unit <= cost + 1e-3
    }

    /// The same, for a path to a target from anywhere.
    pub(crate) fn is_on_a_way_to(&self, target: Position, cost: f64) -> bool {
        self.is_on_a_way([self.centre, target], cost)
    }
}
