//! What follows a hook's `await` is part of the hook.

use super::guard::Before;
use super::{Phase, Run};
use crate::host::Performed;
use crate::ids::{AgentId, StepId};
use crate::plan::Ending;
use crate::session::Session;

/// Script that is going on after an `await`.
#[derive(Debug)]
pub struct Resumption {
    agent: AgentId,
    /// The step whose guard it is under, how that stood, and whether the script is its hook.
    guard: Option<(StepId, Before, bool)>,
}

impl Session<'_> {
    /// A hook of `step`, or with `None` a sensor, is about to go on. `None` if it must not, since
    /// its step is to be aborted. Otherwise [`Self::resumed`] must follow.
    pub fn resume(&mut self, id: AgentId, step: Option<StepId>) -> Option<Resumption> {
        let running = self.current_step(id).map(|it| it.id);
        let Some(running) = running.filter(|&it| step.is_none_or(|step| step == it)) else {
            return Some(Resumption { agent: id, guard: None });
        };
        let game = self.game;
        self.sweep_orphans(game);
        self.catch_up(id);
        let is_out = !self.agents[id].is_live() && step.is_some();
        let why = is_out.then(|| "the agent left the game".into());
        if let Some(why) = why.or_else(|| self.past_loss(id)).or_else(|| self.running_shortage(id))
        {
            self.agents[id].decide(Ending::Aborted(why));
        }
        if step.is_none() {
            let guard = Some((running, self.before_sensors(id), false));
            return Some(Resumption { agent: id, guard });
        }
        let verdict = &self.agents[id].run.as_ref()?.verdict;
        verdict.as_ref().is_none_or(|it| *it == Ending::Success).then_some(())?;
        Some(Resumption { agent: id, guard: Some((running, self.before_hook(id), true)) })
    }

    /// The script has returned or awaits again. `performed` is what a `_perform` has come to.
    pub fn resumed(&mut self, resumption: Resumption, performed: Option<Performed>) {
        let Resumption { agent: id, guard } = resumption;
        let running = self.current_step(id).map(|it| it.id);
        let Some((_, before, is_hook)) = guard.filter(|it| Some(it.0) == running) else { return };
        if !is_hook {
            return self.after_sensors(id, &before);
        }
        self.after_hook(id, &before);
        let agent = &mut self.agents[id];
        match (performed, &mut agent.run) {
            (Some(Performed::Ended(ending)), _) => agent.decide(ending),
            (Some(Performed::Running), Some(run)) => run.phase = Phase::Performing(0.0),
            _ => {}
        }
        self.apply_early(id);
    }

    /// Gives a step that has succeeded its effects before its turn, since its script has already
    /// changed the game, and the next `await` to resume must find the facts as they now are.
    fn apply_early(&mut self, id: AgentId) {
        let agent = &self.agents[id];
        let is_due = |run: &&Run| {
            run.verdict == Some(Ending::Success) && !run.has_had_effects && !run.is_in_script
        };
        if agent.is_ticking() && agent.run.as_ref().filter(is_due).is_some() {
            let game = self.game;
            self.sweep_orphans(game);
            self.catch_up(id);
            let Some(run) = self.agents[id].run.as_ref().map(Run::outline) else { return };
            let ending = self.succeed(id, &run);
            if let Some(run) = &mut self.agents[id].run {
                (run.has_had_effects, run.verdict) = (true, Some(ending));
            }
        }
    }
}
