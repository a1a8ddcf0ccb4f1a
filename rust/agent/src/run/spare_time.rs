//! Time that is left over when a step ends goes to the next.
//!
//! A step takes at least one frame of a game that runs at normal speed. With that, the same work is
//! done in the same game time at any time scale.

use crate::ids::AgentId;
use crate::memory::TIME_TOLERANCE;
use crate::pace::Pace;
use crate::session::{Flow, Session};
use crate::state::State;

/// The most frames' worth of time that an agent may fall behind by, and then make up.
const MOST_FRAMES: f64 = 4.0;

/// The most steps that an agent adds to one frame.
const MOST_EXTRA_STEPS: usize = 256;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SpareTime {
    /// Below 0 where a cooldown has taken a part of the frame.
    pub seconds: f64,
    /// When the last step ended, unless the agent has been idle since.
    pub since: Option<f64>,
    /// Whether its searches must end within the frame to be of use.
    pub is_catching_up: bool,
}

impl State {
    /// The least time that a step takes, in a frame of `delta` seconds.
    pub(super) fn least_step_time(&self, id: AgentId, delta: f64) -> f64 {
        if self.agents[id].is_manual { delta } else { delta.min(self.normal_frame) }
    }

    /// Works out the time that a step which begins now has beside the frame's.
    pub(super) fn credit_step(&mut self, id: AgentId, delta: f64) {
        let least = self.least_step_time(id, delta);
        let agent = &mut self.agents[id];
        let Some(run) = &agent.run else { return };
        let waited = agent.spare.since.take().map_or(0.0, |since| (run.began - since).max(0.0));
        let lost = if delta > least { waited * (1.0 - least / delta) } else { 0.0 };
        let is_its = |node| {
            node == run.step.action || agent.intent.as_ref().is_some_and(|it| it.goal == node)
        };
        let cooled = agent.memory.cooldowns.iter().filter(|it| is_its(it.0));
        let most = cooled.map(|it| (agent.clock - it.1).max(0.0) + least - delta);
        let seconds = (agent.spare.seconds + lost).min(MOST_FRAMES * delta);
        agent.spare.seconds = most.fold(seconds, f64::min);
    }
}

impl Session<'_> {
    /// Runs more steps in this frame, while the agent is a whole frame behind. A walk waits for the
    /// next frame, since a body moves once in each.
    pub(crate) fn catch_up_on_steps(&mut self, id: AgentId, delta: f64, pace: Pace) -> Flow {
        for _ in 0..MOST_EXTRA_STEPS {
            let agent = &mut self.agents[id];
            if agent.run.is_some() || agent.spare.seconds < delta + TIME_TOLERANCE || pace.is_over()
            {
                break;
            }
            agent.spare.is_catching_up = true;
            self.think(id, pace);
            let agent = &mut self.agents[id];
            agent.spare.is_catching_up = false;
            if !agent.is_ticking()
                || agent.departure.as_ref().is_none_or(|it| it.walk.is_some() && it.distance > 0.0)
            {
                break;
            }
            agent.spare.seconds -= delta;
            self.run_step(id, delta)?;
        }
        Ok(())
    }
}
