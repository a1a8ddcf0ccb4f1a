//! A walking step's frames, from its first stride until it arrives.

use goap_planner::embed::Position;

use super::{FrameTime, Stage, StepRunner};
use crate::host::Stride;
use crate::movement::StraightWalk;
use crate::plan::{Ending, Step};
use crate::reason::Reason;

/// A stride for the game to take.
pub(crate) struct NextStride {
    pub stride: Stride,
    /// The step, if its action's `_move` is to take it.
    pub custom: Option<Step>,
    target: Position,
    /// The spare time that it makes up by going faster, if the game runs faster than normal.
    extra: Option<f64>,
}

/// What a frame of a walk begins with.
#[expect(clippy::large_enum_variant, reason = "a box would be made in every frame of a walk")]
pub(crate) enum WalkEvent {
    Arrived,
    /// Its path has run out.
    Stands,
    Strides(NextStride),
}

impl StepRunner {
    /// `is_blocked` says whether the last stride ran into something.
    #[inline]
    pub fn next_stride(
        &mut self,
        (here, target): (Position, Position),
        (speed, time): (f64, FrameTime),
        is_blocked: impl FnOnce() -> bool,
    ) -> Option<WalkEvent> {
        let (step, spare) = self.parts()?;
        let custom = step.def().settings.hooks.walk.then(|| step.step().clone());
        let Stage::Walking(walk) = &mut step.stage else { return None };
        if walk.has_arrived(here, target) {
            return Some(WalkEvent::Arrived);
        }
        if is_blocked() {
            walk.bump(here);
        }
        let extra =
            (custom.is_none() && time.delta > time.least).then(|| spare.take_beyond(time.least));
        let speed = speed * extra.map_or(1.0, |extra| 1.0 + extra / time.delta);
        if let Some(stride) = walk.stride((here, target), (speed, time.delta)) {
            return Some(WalkEvent::Strides(NextStride { stride, custom, target, extra }));
        }
        if walk.has_arrived(here, target) {
            return Some(WalkEvent::Arrived);
        }
        if walk.is_stuck_at_end(time.delta) {
            self.decide(Ending::Failure(Reason::Stuck));
        }
        Some(WalkEvent::Stands)
    }

    /// Takes in where a stride has left the actor, and says whether it has arrived.
    #[inline]
    pub fn note_stride(&mut self, next: &NextStride, there: Position, time: FrameTime) -> bool {
        let (NextStride { stride, custom, target, extra }, is_decided) = (next, self.is_decided());
        let Some((step, spare)) = self.parts() else { return false };
        let (deadline, object) = (step.deadline(), step.step().target.as_object());
        let Stage::Walking(walk) = &mut step.stage else { return false };
        let is_stuck = walk.is_stuck(there, *target, stride);
        if walk.has_arrived(there, *target) && !is_decided {
            if let Some(extra) = extra {
                let unused = 1.0 - stride.here.distance_to(there) / (stride.speed * time.delta);
                spare.add(((time.delta + extra) * unused - time.least).max(0.0));
            }
            return true;
        }
        let is_plain =
            custom.is_none() && step.closer.is_none() && there == stride.to && there != stride.here;
        if is_stuck {
            self.decide(Ending::Failure(Reason::Stuck));
        } else if let Some((corner, length)) = walk.stretch(there, *target)
            && is_plain
            && extra.is_none_or(|extra| extra == 0.0)
        {
            let patience = deadline.map_or(f64::INFINITY, |it| it - time.now - time.delta);
            let pace = (stride.speed, (length / stride.speed).min(patience));
            self.begin_straight_walk(StraightWalk::new((there, corner), pace, (object, *target)));
        }
        false
    }
}
