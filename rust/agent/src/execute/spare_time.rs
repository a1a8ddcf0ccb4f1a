//! Time that is left over when a step ends goes to the next.
//!
//! A step takes at least one frame of a game that runs at normal speed. With that, the same work is
//! done in the same game time at any time scale.

use crate::time::TIME_TOLERANCE;

/// The most frames' worth of time that an agent may fall behind by, and then make up.
const MOST_FRAMES: f64 = 4.0;

/// One frame, in an agent's game time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameTime {
    /// Its end.
    pub now: f64,
    pub delta: f64,
    /// The least of it that a step takes.
    pub least: f64,
}

#[derive(Debug, Default)]
pub(crate) struct SpareTime {
    /// Below 0 where a cooldown has taken a part of the frame.
    seconds: f64,
    /// When the last step ended, unless the agent has been idle since.
    since: Option<f64>,
}

impl SpareTime {
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub(super) fn add(&mut self, seconds: f64) {
        self.seconds += seconds;
    }

    pub(super) fn take(&mut self) -> f64 {
        std::mem::take(&mut self.seconds)
    }

    pub(super) fn take_beyond(&mut self, kept: f64) -> f64 {
        let taken = (self.seconds - kept).max(0.0);
        self.seconds -= taken;
        taken
    }

    pub(super) fn note_end(&mut self, now: f64) {
        (self.seconds, self.since) = (self.seconds.max(0.0), Some(now));
    }

    /// A step begins in this frame. What it has waited for its plan counts as spare too, and it
    /// begins no sooner than a cooldown on it has ended.
    pub fn note_start(&mut self, time: FrameTime, cooled_at: Option<f64>) {
        let FrameTime { now, delta, least } = time;
        let waited = self.since.take().map_or(0.0, |since| (now - delta - since).max(0.0));
        let lost = if delta > least { waited * (1.0 - least / delta) } else { 0.0 };
        let most = cooled_at.map_or(f64::INFINITY, |it| (now - it).max(0.0) + least - delta);
        self.seconds = (self.seconds + lost).min(MOST_FRAMES * delta).min(most);
    }

    pub fn has_frame(&self, delta: f64) -> bool {
        self.seconds >= delta + TIME_TOLERANCE
    }

    pub fn spend_frame(&mut self, delta: f64) {
        self.seconds -= delta;
    }
}
