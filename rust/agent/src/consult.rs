//! Answers that change nothing: an agent's goals, their utilities, and the plan for one.

use std::rc::Rc;

use goap_planner::embed::Status;

use crate::behavior::{Behavior, BehaviorSet};
use crate::ids::{AgentId, NodeId};
use crate::plan::Plan;
use crate::session::Session;
use crate::think::Scores;

/// How deep script may nest `plan_now` and `explain`.
const MOST_NESTED: usize = 4;

/// The answer beyond that.
pub const TOO_DEEP: &str = "script calls plan_now or explain from inside them, without end";

pub(crate) const NOT_READY: &str = "the navigation map is not ready yet";
pub(crate) const FOREIGN: &str =
    "it is not one of this agent's goals. Put it beneath the agent or its behaviors";

impl Session<'_> {
    /// Searches for a goal at once.
    pub fn plan_now(&mut self, id: AgentId, goal: NodeId) -> Plan {
        let plan = self.ask_about(id, goal, |session| session.search_now(id, goal));
        plan.unwrap_or_else(|| Plan::none(goal, TOO_DEEP))
    }

    /// Works on a question about a goal, unless script asks it from inside its own answer.
    pub(crate) fn ask_about<T>(
        &mut self,
        id: AgentId,
        goal: NodeId,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.asking.len() >= MOST_NESTED || self.asking.contains(&(id, goal)) {
            return None;
        }
        self.asking.push((id, goal));
        let answer = work(self);
        self.asking.pop();
        Some(answer)
    }

    pub(crate) fn search_now(&mut self, id: AgentId, goal: NodeId) -> Plan {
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
        self.agents.get(id)?;
        self.look_again();
        let behaviors = self.refresh_behaviors(id);
        self.utility_of(id, &behaviors, behaviors.goal_index(goal)?)
    }

    pub(crate) fn rate(&mut self, id: AgentId, goal: NodeId) -> Option<(Scores, usize)> {
        self.agents.get(id)?;
        self.look_again();
        let behaviors = self.refresh_behaviors(id);
        let index = behaviors.goal_index(goal)?;
        Some((self.rate_goals(id, &behaviors, true), index))
    }
}
