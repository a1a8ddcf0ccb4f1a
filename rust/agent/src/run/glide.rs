//! The short way through a frame for the commonest step: a straight stretch of a walk.
//!
//! A crowd's frame is bound by memory, so this reads only the head of the agent. Anything out of
//! the ordinary ends the glide, and that frame takes the long way, which may begin another.

use goap_planner::embed::{ObjectId, Position};

use crate::host::Whereabouts;
use crate::ids::AgentId;
use crate::session::Session;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Glide {
    at: Position,
    velocity: [f32; 3],
    /// For how many more seconds nothing happens: no corner, no arrival and no timeout.
    time_left: f32,
    /// The target, unless that is a position, and where it must stay.
    target: Option<ObjectId>,
    target_at: Position,
}

impl Glide {
    /// From `at` towards `corner`, for a number of seconds.
    pub(super) fn new(
        (at, corner): (Position, Position),
        (speed, seconds): (f64, f64),
        (target, target_at): (Option<ObjectId>, Position),
    ) -> Self {
        let scale = (speed / at.distance_to(corner)) as f32;
        let velocity = [corner.x - at.x, corner.y - at.y, corner.z - at.z].map(|it| it * scale);
        Self { at, velocity, time_left: seconds as f32, target, target_at }
    }
}

impl Session<'_> {
    /// Walks the agent for a frame if it is gliding, and says whether it did.
    #[inline]
    pub(crate) fn glide(&mut self, id: AgentId, delta: f64) -> bool {
        let (game, delta) = (self.game, delta as f32);
        let Some(glide) = self.agents[id].glide.as_mut().filter(|it| it.time_left > delta) else {
            return false;
        };
        let Glide { at, velocity: [x, y, z], target, target_at, .. } = *glide;
        let to = Position { x: at.x + x * delta, y: at.y + y * delta, z: at.z + z * delta, ..at };
        (glide.at, glide.time_left) = (to, glide.time_left - delta);
        let has_moved = target.is_none_or(|it| self.locate(it, game) == Whereabouts::At(target_at))
            && self.outside(|game| game.glide(id, at, to));
        if !has_moved {
            self.agents[id].glide = None;
        }
        has_moved
    }
}
