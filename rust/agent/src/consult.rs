//! Answers that change nothing: an agent's goals, their utilities, and the plan for one.

use std::rc::Rc;

use goap_planner::embed::Status;

use crate::behavior::{Behavior, BehaviorSet};
use crate::ids::{AgentId, NodeId};
use crate::plan::Plan;
use crate::session::Session;
use crate::think::Scores;

pub(crate) const NOT_READY: &str = "the navigation map is not ready yet";
pub(crate) const FOREIGN: &str =
    "it is not one of this agent's goals. Put it beneath the agent or its behaviors";

impl Session<'_> {
    /// Searches for a goal at once.
    pub fn plan_now(&mut self, id: AgentId, goal: NodeId) -> Plan {
        if !self.agents.contains_key(id) {
            return Plan::none(goal, "the agent is gone");
        }
        self.look_again();
        let behaviors = self.refresh_behaviors(id);
        let behaviors = self.with_goal(&behaviors, goal);
        let Some(index) = behaviors.goal_index(goal) else { return Plan::none(goal, FOREIGN) };
        if let Err(fault) = &behaviors.goals[index].rules {
            return Plan::none(goal, format!("it has a bad expression, in {fault}"));
        }
        let Some(mut inquiry) = self.inquire(id, &behaviors, index) else {
            return Plan { status: Status::Limit, ..Plan::none(goal, NOT_READY) };
        };
        let plan = match self.finish(&mut inquiry) {
            Ok(outcome) => self.make_plan(id, (goal, &behaviors), outcome),
            Err(cause) => Some(Plan::none(goal, self.report_panic(goal, &cause))),
        };
        let mut plan =
            plan.unwrap_or_else(|| Plan::none(goal, "a smart object left during the search"));
        if plan.status == Status::NoPlan {
            self.add_hints(id, &behaviors, &inquiry.compiled, &mut plan.reason);
        }
        plan
    }

    /// The behaviour set, with a goal from elsewhere added if `goal` is one.
    fn with_goal(&mut self, behaviors: &Rc<BehaviorSet>, goal: NodeId) -> Rc<BehaviorSet> {
        let game = self.game;
        match behaviors
            .goal_index(goal)
            .is_none()
            .then(|| self.library.read(goal, behaviors.shadowed, game))
        {
            Some(Some(Behavior::Goal(def))) => Rc::new(behaviors.for_guest(def)),
            _ => behaviors.clone(),
        }
    }

    /// The agent's goals.
    pub fn goals(&mut self, id: AgentId) -> Vec<NodeId> {
        let behaviors = self.agents.contains_key(id).then(|| self.refresh_behaviors(id));
        behaviors.iter().flat_map(|it| &it.goals).map(|goal| goal.node).collect()
    }

    /// The utility that a goal has for the agent now, whether or not it could be pursued.
    pub fn utility(&mut self, id: AgentId, goal: NodeId) -> Option<f64> {
        let (scores, index) = self.rate(id, goal)?;
        Some(scores.goals[index].utility)
    }

    pub(crate) fn rate(&mut self, id: AgentId, goal: NodeId) -> Option<(Scores, usize)> {
        self.agents.get(id)?;
        self.look_again();
        let behaviors = self.refresh_behaviors(id);
        let index = behaviors.goal_index(goal)?;
        Some((self.rate_goals(id, &behaviors, true), index))
    }
}
