//! The end of a step. Every start comes through here exactly once.

use super::{Phase, Run, SpareTime};
use crate::agent::Trigger;
use crate::ids::AgentId;
use crate::plan::Ending;
use crate::session::{Flow, Session};
use crate::state::State;
use crate::trace::Sign;

impl Session<'_> {
    /// Ends the step if it has been told how, and its goal if that is then met.
    #[inline]
    pub(crate) fn honour_verdict(&mut self, id: AgentId) -> Flow {
        if self.agents[id].has_verdict { self.finish_step(id) } else { Ok(()) }
    }

    #[inline(never)]
    fn finish_step(&mut self, id: AgentId) -> Flow {
        self.end_step(id, Ending::Aborted(String::new()));
        self.still(id)?;
        if self.is_intent_met(id) { self.achieve(id) } else { self.still(id) }
    }

    /// Ends the running step, if there is one: as it has been told to, or else with `ending`.
    pub(crate) fn end_step(&mut self, id: AgentId, ending: Ending) {
        if self.agents[id].run.is_none() {
            return;
        }
        let game = self.game;
        self.sweep_orphans(game);
        self.catch_up(id);
        let agent = &mut self.agents[id];
        let Some(mut run) = agent.run.take() else { return };
        (agent.has_verdict, agent.glide) = (false, None);
        let elapsed = agent.clock - run.began;
        let was_told = run.verdict.is_some();
        let mut ending = run.verdict.take().unwrap_or(ending);
        if matches!(&run.phase, Phase::Walking(walk) if walk.has_moved) {
            self.outside(|game| game.stand(id));
        }
        if ending == Ending::Success && !run.has_had_effects {
            ending = self.succeed(id, &run);
        }
        if !run.action.settings.apply_effects
            && let Ok(rules) = &run.action.rules
        {
            self.carry_as_written(id, &rules.action);
        }
        self.trace(id, Sign::StepEnded(&run, &ending));
        match &ending {
            Ending::Success => self.move_on(id, &run),
            Ending::Failure(why) => self.bar(id, &run, why),
            Ending::Aborted(_) if was_told => {
                self.agents[id].drop_course();
                self.agents[id].mark(Trigger::StepEnded);
            }
            Ending::Aborted(_) => {}
        }
        if ending != Ending::Success {
            self.agents[id].spare = SpareTime::default();
        }
        let hook = run.action.settings.hooks.stop && !run.is_mute;
        self.outside(|game| game.stop(id, &run.step, &ending, elapsed, hook));
        if ending == Ending::Success {
            run.use_up_objects(game);
        }
    }

    /// Writes the effects of a step that has done its work, and says how it ends after all.
    pub(super) fn succeed(&mut self, id: AgentId, run: &Run) -> Ending {
        if let Some(why) = run.lost_race().or_else(|| self.shortage(id, run)) {
            return Ending::Aborted(why);
        }
        if run.action.settings.apply_effects
            && let Err(cause) = self.apply_effects(id, run)
        {
            return Ending::Failure(format!("an effect has no answer: {cause}"));
        }
        run.use_up_objects(self.game);
        Ending::Success
    }
}

impl State {
    fn move_on(&mut self, id: AgentId, run: &Run) {
        let agent = &mut self.agents[id];
        agent.memory.forgive(run.step.action, &run.step.target);
        (agent.spare.seconds, agent.spare.since) =
            (agent.spare.seconds.max(0.0), Some(agent.clock));
        let ended = agent.clock - agent.spare.seconds;
        agent.memory.cool(run.step.action, ended, run.action.settings.cooldown);
        if let Some(intent) = &mut agent.intent
            && let Some(course) = &mut intent.course
        {
            course.next += 1;
            let next = course.next;
            agent.planned.retain(|claim| claim.last_step >= next);
            intent.course.take_if(|course| course.is_broken || next == course.plan.steps.len());
        }
        agent.doubt(Trigger::StepEnded);
        // A search that began before the step ended would plan it again.
        self.cancel_search(id);
        self.settle_claims(id);
    }

    fn bar(&mut self, id: AgentId, run: &Run, why: &str) {
        let agent = &mut self.agents[id];
        let (now, delay) = (agent.clock, agent.settings.retry_delay);
        agent.memory.note_failure(run.step.action, &run.step.target, why, now, delay);
        agent.drop_course();
        agent.planned.clear();
        agent.mark(Trigger::StepEnded);
        self.cancel_search(id);
        self.settle_claims(id);
    }
}
