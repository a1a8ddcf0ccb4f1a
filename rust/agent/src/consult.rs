//! Answers that change nothing: an agent's goals, their utilities, and the plan for one.

use std::rc::Rc;

use goap_planner::embed::{Node, Status};

use crate::behavior::{Behavior, Play, Repertoire};
use crate::board::Topic;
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
        let repertoire = self.refresh_repertoire(id);
        let repertoire = self.with_goal(&repertoire, goal);
        let Some(index) = repertoire.goal_index(goal) else { return Plan::none(goal, FOREIGN) };
        if let Err(fault) = &repertoire.goals[index].rules {
            return Plan::none(goal, format!("it has a bad expression, in {fault}"));
        }
        let Some(mut inquiry) = self.inquire(id, &repertoire, index) else {
            return Plan { status: Status::Limit, ..Plan::none(goal, NOT_READY) };
        };
        let plan = match self.finish(&mut inquiry) {
            Ok(outcome) => self.make_plan(id, (goal, &repertoire), outcome),
            Err(cause) => Some(Plan::none(goal, self.report_panic(goal, &cause))),
        };
        let mut plan =
            plan.unwrap_or_else(|| Plan::none(goal, "a smart object left during the search"));
        if plan.status == Status::NoPlan {
            plan.reason += &self.unusable_actions(id, &repertoire, &inquiry.play);
        }
        plan
    }

    /// The repertoire, with a goal from elsewhere added if `goal` is one.
    fn with_goal(&mut self, repertoire: &Rc<Repertoire>, goal: NodeId) -> Rc<Repertoire> {
        let game = self.game;
        match repertoire.goal_index(goal).is_none().then(|| self.library.read(goal, game)) {
            Some(Some(Behavior::Goal(def))) => Rc::new(repertoire.for_guest(def)),
            _ => repertoire.clone(),
        }
    }

    /// A clause on each disabled or broken action that might have given the goal a plan.
    pub(crate) fn unusable_actions(
        &self,
        id: AgentId,
        repertoire: &Repertoire,
        play: &Play,
    ) -> String {
        let offered = &self.world(self.agents[id].world).offers.unusable;
        let is_needed = |fact: &Node| {
            play.relies_on.iter().any(|topic| match (topic, fact) {
                (Topic::WorldFact(read), Node::WorldFact(name)) => read == *name,
                (
                    Topic::Own(read) | Topic::ObjectFact(read),
                    Node::Fact(name) | Node::FactOf(_, name),
                ) => read == *name,
                _ => false,
            })
        };
        let clauses =
            repertoire.unusable.iter().chain(offered).filter_map(|def| match &def.rules {
                Err(fault) => {
                    Some(format!("; {} is out of use for a bad expression, in {fault}", def.name))
                }
                Ok(rules) => {
                    (rules.action.effects.iter().any(|effect| is_needed(&effect.fact.root)))
                        .then(|| format!("; {} might help, but is disabled", def.name))
                }
            });
        clauses.take(3).collect()
    }

    /// The agent's goals.
    pub fn goals(&mut self, id: AgentId) -> Vec<NodeId> {
        let repertoire = self.agents.contains_key(id).then(|| self.refresh_repertoire(id));
        repertoire.iter().flat_map(|it| &it.goals).map(|goal| goal.node).collect()
    }

    /// The utility that a goal has for the agent now, whether or not it could be pursued.
    pub fn utility(&mut self, id: AgentId, goal: NodeId) -> Option<f64> {
        let (scores, index) = self.rate(id, goal)?;
        Some(scores.goals[index].utility)
    }

    pub(crate) fn rate(&mut self, id: AgentId, goal: NodeId) -> Option<(Scores, usize)> {
        self.agents.get(id)?;
        self.look_again();
        let repertoire = self.refresh_repertoire(id);
        let index = repertoire.goal_index(goal)?;
        Some((self.rate_goals(id, &repertoire, true), index))
    }
}
