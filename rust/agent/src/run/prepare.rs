//! Clears a step to start. That asks for a path, and so happens while the agent thinks.

use goap_planner::embed::{Leg, TOLERANCE};

use super::Departure;
use super::routing::Lost;
use super::walk::Walk;
use crate::agent::Trigger;
use crate::host::Whereabouts;
use crate::ids::AgentId;
use crate::plan::Fault;
use crate::session::{Flow, Session};

impl Session<'_> {
    /// Clears the plan's next step to start, with its path and its true `distance`.
    pub(crate) fn prepare_step(&mut self, id: AgentId) -> Flow {
        let agent = &self.agents[id];
        let is_ready =
            agent.run.is_none() && agent.intent.as_ref().is_some_and(|it| !it.wants_plan);
        let Some(course) = agent.course().filter(|_| is_ready) else { return Ok(()) };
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
