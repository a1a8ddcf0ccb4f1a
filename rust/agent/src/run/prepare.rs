//! Clears a step to start. That asks for a path, and so happens while the agent thinks.

use std::rc::Rc;

use goap_planner::embed::{Leg, TOLERANCE, Value};

use super::routing::Lost;
use super::walk::Walk;
use super::{Departure, Phase};
use crate::agent::Trigger;
use crate::host::Whereabouts;
use crate::ids::AgentId;
use crate::plan::{Ending, Fault, Step};
use crate::session::{Flow, Session};

impl Session<'_> {
    /// Clears the plan's next step to start, with its path and its true `distance`.
    pub(crate) fn prepare_step(&mut self, id: AgentId) -> Flow {
        let agent = &self.agents[id];
        let Some(course) = agent.course().filter(|_| agent.run.is_none()) else { return Ok(()) };
        let (step, planned) =
            (course.plan.steps[course.next].clone(), course.distances[course.next]);
        let offers = &self.world(agent.world).offers;
        let found =
            agent.behaviors.as_ref().and_then(|it| it.find(step.action, &step.target, offers));
        let Some(action) = found.map(|(_, def)| def.clone()) else {
            return self.turn_back(id, "an action of the plan is gone or disabled".into());
        };
        if let Some(bar) = agent.memory.bar_on(step.action, &step.target, agent.clock) {
            return self.turn_back(id, format!("{} {bar}", action.name));
        }
        let game = self.game;
        let (from, is_at_target) = self.planning_position(id, game);
        let mut departure = Departure { step, action, from, distance: 0.0, walk: None };
        match self.survey(id, &mut departure, is_at_target) {
            Ok(()) => self.still(id)?,
            Err(Lost::ForNow) => {
                self.agents[id].mark(Trigger::Timer);
                return Ok(());
            }
            Err(Lost::NoPath) => {
                self.agents[id].footing = None;
                let why = self.no_path(&departure.action.name, &departure.step.target);
                return self.turn_back(id, why);
            }
        }
        if (departure.distance - planned).abs() > TOLERANCE
            && let Some(course) = self.agents[id].course_mut()
        {
            course.distances[course.next] = departure.distance;
            course.in_doubt |= departure.action.usable().is_some_and(|it| it.reads.uses_distance);
        }
        self.agents[id].departure = Some(Box::new(departure));
        Ok(())
    }

    /// Sends the step that has just started to another target.
    pub(super) fn redirect_step(&mut self, id: AgentId, target: Value) -> Flow {
        let agent = &self.agents[id];
        let Some(run) = agent.run.as_ref().filter(|run| run.step.target != target) else {
            return Ok(());
        };
        let (step, action) = (Step { target, ..run.step.clone() }, run.action.clone());
        let (from, is_at_target) = self.planning_position(id, self.game);
        let mut departure = Departure { step, action, from, distance: 0.0, walk: None };
        if self.survey(id, &mut departure, is_at_target).is_err() {
            let why = self.no_path(&departure.action.name, &departure.step.target);
            self.agents[id].decide(Ending::Failure(why));
        }
        let agent = &mut self.agents[id];
        let course = agent.intent.as_mut().and_then(|intent| intent.course.as_mut());
        let (Some(run), Some(course)) = (&mut agent.run, course) else { return Ok(()) };
        Rc::make_mut(&mut course.plan).steps[course.next].target = departure.step.target.clone();
        course.distances[course.next] = departure.distance;
        (run.step, run.distance) = (departure.step, departure.distance);
        run.needed.clear();
        if let Some(walk) = departure.walk {
            run.phase = Phase::Walking(walk);
        }
        let (plan, next) = (course.plan.clone(), course.next);
        if let Some(behaviors) = agent.behaviors.clone() {
            let mut claims = self.claims_of(id, &behaviors, &plan);
            claims.retain(|claim| claim.last_step >= next && self.may_claim(id, claim.object));
            claims.iter().for_each(|claim| self.claim(id, claim.object));
            self.agents[id].planned = claims;
            self.settle_claims(id);
        }
        self.list_needs(id);
        self.still(id)
    }

    /// Drops the plan, and makes the agent look for another at its next turn.
    pub(super) fn turn_back(&mut self, id: AgentId, why: String) -> Flow {
        self.agents[id].mark(Trigger::StepEnded);
        self.break_course(id, Fault::new(true, why))
    }

    /// Fills in a departure's walk and distance.
    fn survey(
        &mut self,
        id: AgentId,
        departure: &mut Departure,
        is_at_target: bool,
    ) -> Result<(), Lost> {
        let (game, from) = (self.game, departure.from);
        let Whereabouts::At(to) = self.locate_target(&departure.step.target, game) else {
            return Ok(());
        };
        let Some(reach) = self.reach_of(id, &departure.action) else {
            departure.distance = from.distance_to(to);
            return Ok(());
        };
        let here = if is_at_target { game.position(id).unwrap_or(from) } else { from };
        let mut walk = Walk::new(here, reach);
        let cost = self.find_route(id, &mut walk, (here, to), is_at_target)?;
        departure.walk = Some(walk);
        let leg = Leg { from, to, reach, is_first: false };
        departure.distance =
            if is_at_target { self.measure(id, &leg).unwrap_or(cost) } else { cost };
        Ok(())
    }
}
