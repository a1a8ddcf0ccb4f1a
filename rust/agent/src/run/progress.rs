//! A running step as a save holds it, and how it is taken up again.

use std::rc::Rc;

use goap_planner::embed::Position;

use super::walk::Walk;
use super::{Departure, Phase, Run, is_within_reach};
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
    pub has_had_effects: bool,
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
            has_had_effects: self.has_had_effects,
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
        let departure =
            Departure { distance: step.distance, step, action, from: it.from, walk: None };
        agent.run = Some(Run {
            phase,
            verdict: it.verdict,
            has_had_effects: it.has_had_effects,
            has_doomed_target: it.has_doomed_target,
            // No hook is written to start without its target.
            is_mute: it.has_doomed_target,
            head_start: it.performed,
            remains: it.remains,
            ..Run::new(departure, agent.clock - it.elapsed)
        });
        self.list_needs(id);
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
        let has_sensors = agent.behaviors.as_ref().is_some_and(|it| !it.sensors.is_empty());
        // A save does not say who made a requirement false, so it is taken for the step's own doing.
        let before = (hooks.start || hooks.perform || has_sensors).then(|| self.before_hook(id));
        self.outside(|game| game.start(id, &step, hook));
        match before {
            Some(before) if hooks.start => self.after_hook(id, &before.with_all_met()),
            Some(before) => self.after_hook(id, &before),
            None => {}
        }
        if has_arrived && self.agents[id].is_live() {
            _ = self.announce_arrival(id);
        }
    }
}
