//! One walk of a plan.

use super::{Bulk, Position};

/// A walk from one place to a target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Leg {
    /// Where it starts.
    pub from: Position,
    /// Where the target is.
    pub to: Position,
    /// How near the path must come.
    pub reach: f64,
    /// Set for the default reach, which counts from the target's edges and not across a wall.
    pub edges: Option<Bulk>,
}

/// What a leg comes to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walked {
    /// Its `distance`.
    pub cost: f64,
    /// Where the next one starts.
    pub end: Position,
}

impl Leg {
    /// The part of the target that the reach counts to, for a walker at `at`.
    #[inline]
    pub fn spot(&self, at: Position) -> Position {
        self.edges
            .as_ref()
            .filter(|_| self.is_solid())
            .map_or(self.to, |it| it.nearest(self.to, at))
    }

    /// Whether the target has edges that count.
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.edges.as_ref().is_some_and(|it| *it != Bulk::default())
    }

    /// Whether a walker at `at` is within reach, in a straight line.
    #[inline]
    pub fn is_near(&self, at: Position) -> bool {
        self.spot(at).distance_to(at) <= self.reach
    }

    /// What it comes to in a straight line that ends at the target.
    #[inline]
    pub fn straight(&self) -> Walked {
        if self.is_near(self.from) {
            Walked { cost: 0.0, end: self.from }
        } else {
            Walked { cost: self.from.distance_to(self.to), end: self.to }
        }
    }
}
