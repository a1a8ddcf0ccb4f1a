//! Where an agent plans from.

use goap_planner::embed::Position;

/// The target that an agent last walked to, and where that left its actor.
///
/// Planning from the target, as later steps of a plan do, makes a replan agree with the plan before
/// it, and lets all agents share the paths between objects.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LastArrival {
    pub target: Position,
    pub actor: Position,
    /// How far the actor may drift and still be at the target.
    pub slack: f64,
    /// Whether it came by a path, and not a straight line.
    pub is_on_map: bool,
}

impl LastArrival {
    /// The target, if an actor that stands `here` is still at it.
    pub fn target_near(&self, here: Position) -> Option<Position> {
        (self.actor.distance_to(here) <= self.slack).then_some(self.target)
    }
}
