//! What a game may ask of an agent, and tell it.

use std::rc::Rc;

use goap_planner::embed::ObjectId;

use super::State;
use crate::decide::Trigger;
use crate::ids::{AgentId, NodeId, StepId, WorldId};
use crate::plan::{Ending, Plan, Step};

impl State {
    /// Makes the agent search again, for the goal that it has and for those that had no plan.
    pub fn replan(&mut self, id: AgentId) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        agent.selector_mut().retries_mut().retry_all();
        agent.selector_mut().want_plan(true);
        *agent.search_mut() = None;
        agent.postponed_mut().clear();
        agent.schedule.mark(Trigger::Replan);
    }

    /// The world that the agent is in, or was last in.
    pub fn world_of(&self, id: AgentId) -> WorldId {
        self.world.living_world(self.agents.get(id).map(|agent| agent.world()).unwrap_or_default())
    }

    /// The world of the agent whose actor this is.
    pub fn world_of_actor(&self, actor: ObjectId) -> WorldId {
        self.world_of(self.world.agent_of(actor).unwrap_or_default())
    }

    /// The agent's node, and its actor's.
    pub fn nodes_of(&self, id: AgentId) -> Option<(NodeId, NodeId)> {
        let agent = self.agents.get(id)?;
        Some((agent.node(), self.world.node_of(agent.actor())?))
    }

    /// The nodes of the agents in the game.
    pub fn agent_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.agents.values().filter(|it| it.presence.is_inside()).map(|agent| agent.node())
    }

    /// How fast the agent walks.
    pub fn speed(&self, id: AgentId) -> f64 {
        self.agents.get(id).map_or(0.0, |agent| agent.speed())
    }

    /// The agent alone now walks on something else.
    pub fn terrain_changed(&mut self, id: AgentId) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        agent.invalidate_distances();
        agent.reconsider(Trigger::Settings);
    }

    /// The goal that the agent pursues.
    pub fn current_goal(&self, id: AgentId) -> Option<NodeId> {
        self.agents.get(id)?.selector().goal()
    }

    /// The plan that it follows.
    pub fn current_plan(&self, id: AgentId) -> Option<&Rc<Plan>> {
        Some(self.agents.get(id)?.plan()?.plan())
    }

    /// The step that it runs.
    pub fn current_step(&self, id: AgentId) -> Option<&Step> {
        Some(self.agents.get(id)?.runner.step()?.step())
    }

    /// For how long the step has run, if it is running.
    pub fn elapsed(&self, id: AgentId, step: StepId) -> Option<f64> {
        let agent = self.agents.get(id)?;
        agent.runner.step().filter(|it| it.step().id == step).map(|it| agent.now() - it.began())
    }

    /// Whether the step runs, and nothing has yet decided how it ends.
    pub fn is_step_active(&self, id: AgentId, step: StepId) -> bool {
        let agent = self.agents.get(id).filter(|agent| agent.presence.is_live());
        agent.and_then(|it| it.runner.active_step()).is_some_and(|it| it.step().id == step)
    }

    /// Tells a step how it ends, which it does at the agent's next turn. Only the first word counts.
    pub fn conclude(&mut self, id: AgentId, step: StepId, ending: Ending) {
        if self.is_step_active(id, step) {
            let runner = &mut self.agents[id].runner;
            let step = runner.step().filter(|_| ending == Ending::Success);
            runner.decide(
                step.and_then(|it| it.needs().past_loss(&self.world))
                    .map_or(ending, Ending::Aborted),
            );
        }
    }

    /// Sets how many agents may claim the object; 0 for any number. The latest lose what is cut.
    pub fn set_capacity(&mut self, object: ObjectId, capacity: u32) {
        if self.world.node_of(object).is_some() {
            self.edit_claims(|claims, _| claims.set_capacity(object, capacity));
        }
    }

    /// The agents that hold the object's places.
    pub fn claimants(&self, object: ObjectId) -> &[AgentId] {
        self.claims.holders(object)
    }

    /// The objects in which the agent holds a place.
    pub fn claims(&self, id: AgentId) -> &[ObjectId] {
        self.claims.held(id)
    }
}
