//! The short way through a frame for the commonest step: a straight stretch of a walk.
//!
//! A crowd's frame is bound by memory, so this is all that such a frame reads of the step. Anything
//! out of the ordinary ends it, and that frame takes the long way, which may begin another.

use goap_planner::embed::{ObjectId, Position};

#[derive(Clone, Copy, Debug)]
pub(crate) struct StraightWalk {
    at: Position,
    velocity: [f32; 3],
    /// For how many more seconds nothing happens: no corner, no arrival and no timeout.
    time_left: f32,
    /// The target, unless that is a position, and where it must stay.
    target: Option<ObjectId>,
    target_at: Position,
}

impl StraightWalk {
    /// From `at` towards `corner`, for a number of seconds.
    pub fn new(
        (at, corner): (Position, Position),
        (speed, seconds): (f64, f64),
        (target, target_at): (Option<ObjectId>, Position),
    ) -> Self {
        let scale = (speed / at.distance_to(corner)) as f32;
        let velocity = [corner.x - at.x, corner.y - at.y, corner.z - at.z].map(|it| it * scale);
        Self { at, velocity, time_left: seconds as f32, target, target_at }
    }

    /// Where a frame's move begins and ends, unless the stretch is too short for it.
    #[inline]
    pub fn advance(&mut self, delta: f32) -> Option<(Position, Position)> {
        let (at, [x, y, z]) = (self.at, self.velocity);
        (self.time_left > delta).then(|| {
            self.at =
                Position { x: at.x + x * delta, y: at.y + y * delta, z: at.z + z * delta, ..at };
            self.time_left -= delta;
            (at, self.at)
        })
    }

    /// The object that it heads for, and where that must be.
    #[inline]
    pub fn target(&self) -> Option<(ObjectId, Position)> {
        Some((self.target?, self.target_at))
    }
}
