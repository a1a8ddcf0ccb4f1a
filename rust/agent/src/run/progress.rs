//! A running step as a save holds it, and how it is taken up again.

use std::rc::Rc;

use goap_planner::embed::Position;

use super::walk::Walk;
use super::{Phase, Run, is_within_reach};
use crate::behavior::ActionDef;
use crate::host::Whereabouts;
use crate::ids::AgentId;
use crate::plan::{Ending, Step};
use crate::session::Session;
use crate::store::Grave;

pub(crate) struct Progress {
    pub elapsed: f64,
    pub from: Position,
    pub has_arrived: bool,
    /// The seconds that count towards its duration.
    pub performed: f64,
    pub verdict: Option<Ending>,
    pub has_doomed_target: bool,
    pub remains: Vec<Grave>,
}

impl Run {
    pub fn progress(&self, now: f64) -> Progress {
        Progress {
            elapsed: now - self.began,
            from: self.from,
            has_arrived: !self.is_walking(),
            performed: if let Phase::Performing(time) = self.phase {
                time
            } else {
                self.head_start
            },
            verdict: self.verdict.clone(),
            has_doomed_target: self.has_doomed_target,
            remains: self.remains.clone(),
        }
    }
}

impl Session<'_> {
    /// Makes a step the running one. [`Self::start_again`] must follow before it can be stopped.
    pub(crate) fn take_up(&mut self, id: AgentId, step: Step, action: Rc<ActionDef>, it: Progress) {
        let game = self.game;
        let mut phase = Phase::Performing(it.performed);
        if let (Some(reach), Some(here), Whereabouts::At(to)) =
            (self.reach_of(id, &action), game.position(id), self.locate_target(&step.target, game))
            && !(it.has_arrived && is_within_reach(here, to, reach))
        {
            phase = Phase::Walking(Walk::waiting(here, to, reach));
        }
        let agent = &mut self.agents[id];
        agent.has_verdict = it.verdict.is_some();
        agent.run = Some(Run {
            phase,
            distance: step.distance,
            step,
            action,
            began: agent.clock - it.elapsed,
            from: it.from,
            verdict: it.verdict,
            has_doomed_target: it.has_doomed_target,
            // No hook is written to start without its target.
            is_mute: it.has_doomed_target,
            head_start: it.performed,
            remains: it.remains,
            waived: Default::default(),
            leeway: None,
            sides: Vec::new(),
        });
    }

    /// Starts the step that was taken up, or drops it if script has since stopped the agent.
    pub(crate) fn start_again(&mut self, id: AgentId) {
        let agent = &mut self.agents[id];
        if !(agent.is_live() || agent.in_game && agent.has_verdict) {
            (agent.run, agent.has_verdict) = (None, false);
        }
        let Some(run) = &agent.run else { return };
        let (step, hook) = (run.step.clone(), run.action.settings.hooks.start && !run.is_mute);
        let has_arrived = !run.is_walking();
        let hooks = run.action.settings.hooks;
        self.outside(|game| game.start(id, &step, hook));
        // A save does not say who made a requirement false.
        let has_sensors =
            self.agents[id].behaviors.as_ref().is_some_and(|it| !it.sensors.is_empty());
        if hooks.start || hooks.perform || has_sensors {
            self.waive_own_spending(id);
        }
        if has_arrived && self.agents[id].is_live() {
            _ = self.announce_arrival(id);
        }
    }
}
