//! What a game may ask of an agent, and tell it.

use std::rc::Rc;

use goap_planner::embed::ObjectId;

use crate::agent::Trigger;
use crate::ids::{AgentId, NodeId, StepId, WorldId};
use crate::plan::{Ending, Plan, Step};
use crate::state::State;

impl State {
    /// Makes the agent search again, for the goal that it has and for those that had no plan.
    pub fn replan(&mut self, id: AgentId) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        agent.memory.retry_all();
        agent.want_plan(true);
        if let Some(inquiry) = &mut agent.inquiry {
            inquiry.is_void = true;
        }
        agent.mark(Trigger::Replan);
    }

    /// The world that the agent is in, or was last in.
    pub fn world_of(&self, id: AgentId) -> WorldId {
        self.living_world(self.agents.get(id).map_or(self.default_world, |agent| agent.world))
    }

    /// The world of the agent whose actor this is.
    pub fn world_of_actor(&self, actor: ObjectId) -> WorldId {
        let agent = self.records.get(actor).and_then(|record| record.agents.first());
        agent.map_or(self.default_world, |&id| self.world_of(id))
    }

    /// The agent's node, and its actor's.
    pub fn nodes_of(&self, id: AgentId) -> Option<(NodeId, NodeId)> {
        let agent = self.agents.get(id)?;
        Some((agent.node, self.node_of(agent.actor)?))
    }

    /// How fast the agent walks.
    pub fn speed(&self, id: AgentId) -> f64 {
        self.agents.get(id).map_or(0.0, |agent| agent.settings.speed)
    }

    /// The agent alone now walks on something else.
    pub fn terrain_changed(&mut self, id: AgentId) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        agent.doubt_distances();
        agent.doubt(Trigger::Settings);
        agent.hope(|_| Some(Trigger::Settings));
    }

    /// The goal that the agent pursues.
    pub fn current_goal(&self, id: AgentId) -> Option<NodeId> {
        Some(self.agents.get(id)?.intent.as_ref()?.goal)
    }

    /// The plan that it follows.
    pub fn current_plan(&self, id: AgentId) -> Option<&Rc<Plan>> {
        Some(&self.agents.get(id)?.course()?.plan)
    }

    /// The step that it runs.
    pub fn current_step(&self, id: AgentId) -> Option<&Step> {
        Some(&self.agents.get(id)?.run.as_ref()?.step)
    }

    /// For how long the step has run, if it is running.
    pub fn elapsed(&self, id: AgentId, step: StepId) -> Option<f64> {
        let agent = self.agents.get(id)?;
        agent.run.as_ref().filter(|run| run.step.id == step).map(|run| agent.clock - run.began)
    }

    /// Whether the step runs, and nothing has yet decided how it ends.
    pub fn is_step_active(&self, id: AgentId, step: StepId) -> bool {
        self.elapsed(id, step).is_some()
            && self.agents[id].is_live()
            && !self.agents[id].has_verdict
    }

    /// Tells a step how it ends, which it does at the agent's next turn. Only the first word counts.
    pub fn conclude(&mut self, id: AgentId, step: StepId, ending: Ending) {
        if self.is_step_active(id, step) {
            let loss = self.past_loss(id).filter(|_| ending == Ending::Success);
            self.agents[id].decide(loss.map_or(ending, Ending::Aborted));
        }
    }
}
