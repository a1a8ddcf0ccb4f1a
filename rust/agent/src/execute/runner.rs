//! Where an agent's step stands.

use super::spare_time::SpareTime;
use super::{ReadyStep, RunningStep};
use crate::movement::StraightWalk;
use crate::plan::Ending;

/// How a step is to end.
#[derive(Debug)]
enum Verdict {
    Told(Ending),
    /// With success, and its effects have been written.
    Applied,
}

#[derive(Debug, Default)]
enum State {
    #[default]
    Idle,
    Ready(Box<ReadyStep>),
    /// It walks a straight stretch. Any change to the step ends that.
    Straight(Box<RunningStep>, StraightWalk),
    Running(Box<RunningStep>),
    /// It ends at the agent's next turn.
    Decided(Box<RunningStep>, Verdict),
}

#[derive(Debug, Default)]
#[repr(C)]
pub(crate) struct StepRunner {
    state: State,
    spare: SpareTime,
}

impl StepRunner {
    /// How many of its first bytes every frame reads.
    pub const HEAD: usize = size_of::<State>();

    pub fn reset(&mut self) {
        *self = Self::default();
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        matches!(self.state, State::Idle)
    }

    /// The step that has begun and not ended.
    #[inline]
    pub fn step(&self) -> Option<&RunningStep> {
        match &self.state {
            State::Straight(step, _) | State::Running(step) | State::Decided(step, _) => Some(step),
            State::Idle | State::Ready(_) => None,
        }
    }

    #[inline]
    pub fn step_mut(&mut self) -> Option<&mut RunningStep> {
        self.parts().map(|parts| parts.0)
    }

    #[inline]
    pub(super) fn parts(&mut self) -> Option<(&mut RunningStep, &mut SpareTime)> {
        self.end_straight_walk();
        match &mut self.state {
            State::Running(step) | State::Decided(step, _) => Some((step, &mut self.spare)),
            _ => None,
        }
    }

    /// The same as [`Self::step`], while nothing has decided how it ends.
    #[inline]
    pub fn active_step(&self) -> Option<&RunningStep> {
        self.step().filter(|_| !self.is_decided())
    }

    pub fn spare(&self) -> &SpareTime {
        &self.spare
    }

    pub fn spare_mut(&mut self) -> &mut SpareTime {
        &mut self.spare
    }

    /// Clears a step to start, unless one is running.
    pub fn make_ready(&mut self, step: ReadyStep) {
        if self.step().is_none() {
            self.state = State::Ready(Box::new(step));
        }
    }

    pub fn ready_step(&self) -> Option<&ReadyStep> {
        if let State::Ready(step) = &self.state { Some(step) } else { None }
    }

    pub fn take_ready(&mut self) -> Option<Box<ReadyStep>> {
        self.ready_step()?;
        if let State::Ready(step) = std::mem::take(&mut self.state) { Some(step) } else { None }
    }

    pub fn begin(&mut self, step: RunningStep) {
        self.state = State::Running(Box::new(step));
    }

    #[inline]
    pub fn straight_walk(&mut self) -> Option<&mut StraightWalk> {
        if let State::Straight(_, walk) = &mut self.state { Some(walk) } else { None }
    }

    #[inline]
    pub fn walks_straight(&self) -> bool {
        matches!(self.state, State::Straight(..))
    }

    pub(super) fn begin_straight_walk(&mut self, walk: StraightWalk) {
        self.state = match std::mem::take(&mut self.state) {
            State::Running(step) => State::Straight(step, walk),
            other => other,
        };
    }

    #[inline]
    pub fn end_straight_walk(&mut self) {
        if self.walks_straight()
            && let State::Straight(step, _) = std::mem::take(&mut self.state)
        {
            self.state = State::Running(step);
        }
    }

    #[inline]
    pub fn is_decided(&self) -> bool {
        matches!(self.state, State::Decided(..))
    }

    pub fn verdict(&self) -> Option<&Ending> {
        match &self.state {
            State::Decided(_, Verdict::Told(ending)) => Some(ending),
            State::Decided(_, Verdict::Applied) => Some(&Ending::Success),
            _ => None,
        }
    }

    /// Whether the step has succeeded, and its effects have yet to be written.
    pub fn owes_effects(&self) -> bool {
        matches!(self.state, State::Decided(_, Verdict::Told(Ending::Success)))
    }

    pub fn has_had_effects(&self) -> bool {
        matches!(self.state, State::Decided(_, Verdict::Applied))
    }

    /// Settles how the step ends, unless that is settled already.
    pub fn decide(&mut self, ending: Ending) {
        if !self.is_decided() {
            self.overrule(ending);
        }
    }

    /// Settles it whatever was settled before.
    pub fn overrule(&mut self, ending: Ending) {
        self.set_verdict(Verdict::Told(ending));
    }

    pub fn note_effects_written(&mut self) {
        self.set_verdict(Verdict::Applied);
    }

    fn set_verdict(&mut self, verdict: Verdict) {
        self.state = match std::mem::take(&mut self.state) {
            State::Straight(step, _) | State::Running(step) | State::Decided(step, _) => {
                State::Decided(step, verdict)
            }
            other => other,
        };
    }

    /// Takes out a step that has been decided, at the time `now`.
    pub fn finish(&mut self, now: f64) -> Option<(Box<RunningStep>, Ending)> {
        let ending = self.verdict()?.clone();
        let State::Decided(step, _) = std::mem::take(&mut self.state) else { return None };
        if ending == Ending::Success {
            self.spare.note_end(now)
        } else {
            self.spare.clear()
        }
        Some((step, ending))
    }
}
