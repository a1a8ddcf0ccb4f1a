//! A step's frames, from its start until something ends it.

use goap_planner::embed::{Position, Value};

use super::{Departure, Phase, Run, is_within_reach};
use crate::agent::Course;
use crate::behavior::BehaviorSet;
use crate::host::{Event, Performed, Whereabouts};
use crate::ids::AgentId;
use crate::memory::has_come;
use crate::plan::Ending;
use crate::session::{Flow, Session};

pub(super) const TARGET_GONE: &str = "its target is gone";

impl Session<'_> {
    /// Runs the agent's step for one frame, beginning it if it is cleared to start.
    #[inline]
    pub(crate) fn run_step(&mut self, id: AgentId, delta: f64) -> Flow {
        let agent = &mut self.agents[id];
        if agent.run.is_none() {
            let Some(departure) = agent.departure.take() else { return Ok(()) };
            self.begin(id, *departure, delta)?;
        }
        self.stats.running += 1;
        let agent = &self.agents[id];
        match agent.run.as_ref().filter(|_| !agent.has_verdict).map(|run| &run.phase) {
            Some(Phase::Walking(_)) => self.walk(id, delta)?,
            Some(Phase::Performing(_)) => self.perform(id, delta, delta)?,
            Some(Phase::Awaiting) => {
                if let Some(why) = self.note_gone_objects(id).or_else(|| self.running_shortage(id))
                {
                    self.agents[id].decide(Ending::Aborted(why));
                }
            }
            None => {}
        }
        let agent = &mut self.agents[id];
        if let Some(run) = &agent.run
            && run.action.settings.timeout > 0.0
            && has_come(run.began + run.action.settings.timeout, agent.clock)
        {
            agent.decide(Ending::Failure("it timed out".into()));
        }
        self.honour_verdict(id)
    }

    fn begin(&mut self, id: AgentId, mut departure: Departure, delta: f64) -> Flow {
        self.take_news(id);
        if self.agents[id].course().is_some_and(|course| course.in_doubt)
            && let Err(fault) = self.check_course(id)?
        {
            return self.turn_back(id, fault.why);
        }
        let planned = self.agents[id].course().and_then(Course::next_step);
        if let Some(planned) = planned.filter(|planned| planned.id == departure.step.id) {
            departure.step.target = planned.target.clone();
        }
        let (agent, hook) = (&mut self.agents[id], departure.action.settings.hooks.start);
        let began = agent.clock - delta;
        agent.rejections = 0;
        if agent.settings.min_commit_time > 0.0 {
            agent.wake_at = agent.wake_at.min(began + agent.settings.min_commit_time);
        }
        let (step, stays) = (departure.step.clone(), departure.walk.is_none());
        agent.run = Some(Run::new(departure, began));
        self.credit_step(id, delta);
        self.list_needs(id);
        let before = hook.then(|| self.before_hook(id));
        self.outside(|game| game.start(id, &step, hook));
        before.inspect(|before| self.after_hook(id, before));
        self.still(id)?;
        if stays { self.announce_arrival(id) } else { self.heed_start(id) }
    }

    /// A step walks to the target that its `_start` wrote, and goes on if that broke later steps.
    fn heed_start(&mut self, id: AgentId) -> Flow {
        self.take_news(id);
        if self.agents[id].has_verdict || !self.agents[id].course().is_some_and(|it| it.in_doubt) {
            return Ok(());
        }
        if let Some(target @ (Value::Object(_) | Value::Position(_))) = self.target_fact(id) {
            self.redirect_step(id, target)?;
        }
        match (self.check_course(id)?, &mut self.agents[id]) {
            (Err(fault), _) if fault.is_at_hand => self.turn_back(id, fault.why)?,
            (Err(_), agent) => {
                agent.course_mut().into_iter().for_each(|course| course.is_broken = true);
                agent.run.iter_mut().for_each(|run| run.is_committed = true);
            }
            (Ok(()), _) => {}
        }
        Ok(())
    }

    /// Tells the game that the step is about to perform, unless it has been told how it ends.
    pub(super) fn announce_arrival(&mut self, id: AgentId) -> Flow {
        let agent = &self.agents[id];
        if let Some(step) =
            agent.run.as_ref().filter(|_| !agent.has_verdict).map(|run| run.step.clone())
        {
            self.outside(|game| game.emit(id, Event::StepArrived(&step)));
        }
        self.still(id)
    }

    /// Performs for a frame, of which `spare` seconds count towards the action's duration.
    #[inline(never)]
    pub(super) fn perform(&mut self, id: AgentId, delta: f64, spare: f64) -> Flow {
        let game = self.game;
        let Some(run) = &self.agents[id].run else { return Ok(()) };
        let (step, settings) = (run.step.clone(), run.action.settings);
        let is_first_frame = has_come(self.agents[id].clock, run.began + delta);
        let whereabouts = self.locate_target(&step.target, game);
        if let Some(why) = self.note_gone_objects(id) {
            return self.turn_back(id, why);
        }
        let performed = if settings.hooks.perform {
            self.guard_spending(id)?;
            if self.agents[id].run.is_none() {
                return Ok(());
            }
            let before = self.before_hook(id);
            let performed = self.outside(|game| game.perform(id, &step, delta));
            self.after_hook(id, &before);
            performed
        } else if settings.duration < 0.0 && self.assignments_hold(id) {
            Performed::Ended(Ending::Success)
        } else {
            Performed::Running
        };
        // A walk has paid the least time of a step already.
        let least = if is_first_frame { spare.min(self.least_step_time(id, delta)) } else { 0.0 };
        let agent = &mut self.agents[id];
        let Some(run) = &mut agent.run else { return Ok(()) };
        match (performed, &mut run.phase) {
            (Performed::Ended(ending), _) => {
                agent.spare.seconds += if is_first_frame { spare - least } else { 0.0 };
                agent.decide(ending);
            }
            (Performed::Awaiting, phase) => *phase = Phase::Awaiting,
            (Performed::Running, Phase::Performing(time)) if !settings.hooks.perform => {
                *time += spare + std::mem::take(&mut agent.spare.seconds);
                let is_over = settings.duration >= 0.0 && has_come(settings.duration, *time);
                let left_over = *time - settings.duration.max(least);
                if settings.duration > 0.0
                    && (is_over || run.leeway.is_none())
                    && let Whereabouts::At(target) = whereabouts
                    && self.has_strayed(id, target)
                {
                    return self.turn_back(id, "its target is out of reach".into());
                }
                if is_over {
                    self.agents[id].spare.seconds = left_over;
                    self.agents[id].decide(Ending::Success);
                }
            }
            (Performed::Running, _) => {}
        }
        Ok(())
    }

    /// Whether a walking step is over twice its reach from its target. The first call is on arrival,
    /// and allows more where the walk has ended farther off than its reach.
    fn has_strayed(&mut self, id: AgentId, target: Position) -> bool {
        let reach = self.agents[id].run.as_ref().and_then(|run| self.reach_of(id, &run.action));
        let Some(reach) = reach else { return false };
        let here = self.game.position(id);
        let (Some(here), Some(run)) = (here, &mut self.agents[id].run) else { return false };
        let leeway = *run.leeway.get_or_insert_with(|| {
            let is_close = is_within_reach(here, target, reach);
            reach + if is_close { reach } else { here.distance_to(target) }
        });
        !is_within_reach(here, target, leeway)
    }

    /// Aborts a performing step whose action or place the agent no longer has. Steps that have not
    /// come so far are judged with the rest of the plan.
    pub(crate) fn review_step(&mut self, id: AgentId, behaviors: &BehaviorSet) -> Flow {
        let agent = &self.agents[id];
        let Some(run) = &agent.run else { return Ok(()) };
        let found =
            behaviors.find(run.step.action, &run.step.target, &self.world(agent.world).offers);
        let why = match found {
            Some((index, action)) => {
                let target =
                    run.step.target.as_object().filter(|it| self.records.get(*it).is_some());
                let has_lost_place = behaviors.actions[index].action.claims_target
                    && target.is_some_and(|target| !self.may_claim(id, target));
                let action = action.clone();
                if let Some(run) = &mut self.agents[id].run {
                    run.action = action;
                }
                if !has_lost_place {
                    return Ok(());
                }
                "it has lost its place"
            }
            None if !self.game.exists(run.step.action) => "its action is gone",
            None if run.has_doomed_target || !agent.may_abort() => return Ok(()),
            None => "its action is gone or disabled",
        };
        self.turn_back(id, why.into())
    }
}
