//! A step's frames, from its start until something ends it.

use goap_planner::embed::Position;

use super::{Departure, Phase, Run, is_within_reach};
use crate::agent::Course;
use crate::behavior::BehaviorSet;
use crate::host::{Event, Performed, Whereabouts};
use crate::ids::{AgentId, NodeId};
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
            Some(Phase::Awaiting) | None => {}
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

    fn begin(&mut self, id: AgentId, departure: Departure, delta: f64) -> Flow {
        self.take_news(id);
        if self.agents[id].course().is_some_and(|course| course.in_doubt)
            && let Err(fault) = self.check_course(id)?
        {
            return self.turn_back(id, fault.why);
        }
        let Departure { mut step, action, from, distance, walk } = departure;
        let planned = self.agents[id].course().and_then(Course::next_step);
        if let Some(planned) = planned.filter(|planned| planned.id == step.id) {
            step.target = planned.target.clone();
        }
        let (agent, hook) = (&mut self.agents[id], action.settings.hooks.start);
        let began = agent.clock - delta;
        agent.rejections = 0;
        if agent.settings.min_commit_time > 0.0 {
            agent.wake_at = agent.wake_at.min(began + agent.settings.min_commit_time);
        }
        let stays = walk.is_none();
        agent.run = Some(Run {
            phase: walk.map_or(Phase::Performing(0.0), Phase::Walking),
            step: step.clone(),
            action,
            began,
            from,
            distance,
            verdict: None,
            has_doomed_target: false,
            is_mute: false,
            head_start: 0.0,
            remains: Vec::new(),
            waived: Default::default(),
            leeway: None,
            sides: Vec::new(),
        });
        self.outside(|game| game.start(id, &step, hook));
        if hook && stays {
            self.note_doom(id);
            self.waive_own_spending(id);
        }
        self.still(id)?;
        if stays { self.announce_arrival(id) } else { Ok(()) }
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
        let (step, settings, outlives) =
            (run.step.clone(), run.action.settings, run.outlives_target());
        let whereabouts = self.locate_target(&step.target, game);
        let is_gone = matches!(whereabouts, Whereabouts::Gone | Whereabouts::Absent)
            || self.node_of_target(id).is_some_and(|node| !game.exists(node));
        if is_gone && !outlives {
            return self.turn_back(id, TARGET_GONE.into());
        }
        let performed = if settings.hooks.perform {
            self.guard_spending(id)?;
            if self.agents[id].run.is_none() {
                return Ok(());
            }
            let performed = self.outside(|game| game.perform(id, &step, delta));
            self.waive_own_spending(id);
            if !matches!(performed, Performed::Ended(_)) {
                self.note_doom(id);
            }
            performed
        } else if settings.duration < 0.0 && self.assignments_hold(id) {
            Performed::Ended(Ending::Success)
        } else {
            Performed::Running
        };
        let agent = &mut self.agents[id];
        let Some(run) = &mut agent.run else { return Ok(()) };
        if matches!(performed, Performed::Awaiting) {
            // What follows an `await` is part of the hook, and its writes look like anyone else's.
            let lines = run.guarded_lines();
            run.waived.extend(lines);
        }
        match (performed, &mut run.phase) {
            (Performed::Ended(ending), _) => agent.decide(ending),
            (Performed::Awaiting, phase) => *phase = Phase::Awaiting,
            (Performed::Running, Phase::Performing(time)) if !settings.hooks.perform => {
                *time += spare;
                let is_over = settings.duration >= 0.0 && has_come(settings.duration, *time);
                if settings.duration > 0.0
                    && (is_over || run.leeway.is_none())
                    && let Whereabouts::At(target) = whereabouts
                    && self.has_strayed(id, target)
                {
                    return self.turn_back(id, "its target is out of reach".into());
                }
                if is_over {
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

    fn node_of_target(&self, id: AgentId) -> Option<NodeId> {
        self.node_of(self.agents[id].run.as_ref()?.step.target.as_object()?)
    }

    /// After one of the step's hooks: notes whether it has done away with the target.
    fn note_doom(&mut self, id: AgentId) {
        if self.node_of_target(id).is_some_and(|node| self.game.is_leaving(node))
            && let Some(run) = &mut self.agents[id].run
        {
            run.has_doomed_target = true;
        }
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
