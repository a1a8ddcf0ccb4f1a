//! What agents notice, forget and tell each other.

use goap_planner::embed::{Change, Object, ObjectId, Owner};

use super::State;
use crate::decide::{Luck, Trigger};
use crate::host::Scene;
use crate::ids::{AgentId, Holder, NodeId};
use crate::time::TIME_TOLERANCE;
use crate::topics::Topic;
use crate::world::{Belief, Hold};

impl State {
    /// Lets the agent plan with an object, and with beliefs, as that is at this moment.
    pub fn notice(&mut self, id: AgentId, object: ObjectId, scene: &dyn Scene) {
        self.take_in(id, object, 0.0, None, scene);
    }

    /// Passes on what one agent knows of an object, unless the other's news is fresher.
    pub fn share_belief(&mut self, [from, to]: [AgentId; 2], object: ObjectId, scene: &dyn Scene) {
        let age = |id| {
            let agent = self.agents.get(id)?;
            Some(agent.now() - agent.knowledge.noticed_at(object)?)
        };
        if let Some(own) = age(from)
            .filter(|&own| from != to && age(to).is_none_or(|it| own <= it + TIME_TOLERANCE))
        {
            let belief = self.agents[from].knowledge.beliefs().and_then(|it| it.get(object));
            self.take_in(to, object, own, belief, scene);
        }
    }

    /// Without a belief, it looks for itself.
    pub(crate) fn take_in(
        &mut self,
        id: AgentId,
        object: ObjectId,
        age: f64,
        belief: Option<Belief>,
        scene: &dyn Scene,
    ) {
        let Self { agents, world, .. } = self;
        let Some(agent) = agents.get_mut(id) else { return };
        let mut is_news = agent.knowledge.learn(object, agent.now() - age, world);
        if agent.settings().believes() && object != agent.actor() {
            let mut belief = belief.or_else(|| world.look_at(object, scene));
            // What lies in another `GoapWorld` is in none of its groups.
            if agent.presence.is_inside()
                && world.world_of(object).is_some_and(|it| it != agent.world())
            {
                belief.iter_mut().for_each(|it| it.groups.clear());
            }
            is_news |= agent.knowledge.believe(object, belief);
            agent.runner.end_straight_walk();
        }
        if is_news && !agent.settings().knows_all_objects {
            agent.reconsider(Trigger::Knowledge);
        }
    }

    /// Stops the agent planning with an object.
    pub fn forget(&mut self, id: AgentId, object: ObjectId) {
        if let Some(agent) = self.agents.get_mut(id)
            && agent.knowledge.forget(object)
            && !agent.settings().knows_all_objects
        {
            agent.reconsider(Trigger::Knowledge);
        }
    }

    /// Makes the agent forget every object.
    pub fn forget_all(&mut self, id: AgentId) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        if agent.knowledge.iter().next().is_some() {
            agent.reconsider(Trigger::Knowledge);
        }
        agent.knowledge.reset();
    }

    /// The objects that the agent has noticed, each with its node. That may have been freed, if the
    /// agent still believes in it.
    pub fn known(&self, id: AgentId) -> impl Iterator<Item = (ObjectId, NodeId)> {
        self.agents.get(id).into_iter().flat_map(|agent| {
            let node = |object| {
                self.world.node_of(object).or_else(|| agent.knowledge.beliefs()?.node(object))
            };
            agent.knowledge.iter().filter_map(move |object| Some((object, node(object)?)))
        })
    }

    /// Whether the agent has noticed the object.
    pub fn has_noticed(&self, id: AgentId, object: ObjectId) -> bool {
        self.agents.get(id).is_some_and(|agent| agent.knowledge.has(object))
    }

    /// What the agent believes of the object, if it has any belief of it.
    #[inline]
    pub(crate) fn belief(&self, id: AgentId, object: ObjectId) -> Option<&Object> {
        self.agents[id].knowledge.beliefs()?.object(object)
    }

    /// The agent knows what its own effects have written.
    #[inline]
    pub(super) fn note_own_changes(&mut self, id: AgentId, changes: &[Change]) {
        if let Some(beliefs) = self.agents[id].knowledge.beliefs_mut() {
            changes.iter().for_each(|it| beliefs.note_write(it.owner, it.name, &it.value));
        }
    }

    /// An object has been freed. The facts that held it are null, but not to those who believe in it.
    pub(super) fn keep_believing(&mut self, object: ObjectId) {
        let Some(removed) = self.world.removed().iter().rfind(|it| it.id == object) else { return };
        for &(holder, fact) in &removed.held_by {
            let (owner, agents) = match holder {
                Holder::Object(actor) => {
                    (Owner::Object(actor), self.world.agents_of(actor).to_vec())
                }
                Holder::World(world) => (
                    Owner::World,
                    self.agents.iter().filter(|it| it.1.world() == world).map(|it| it.0).collect(),
                ),
            };
            for id in agents {
                self.agents[id]
                    .knowledge
                    .beliefs_mut()
                    .into_iter()
                    .for_each(|it| it.hold(Hold { owner, fact, object }));
            }
        }
    }

    /// Starts every agent's random numbers afresh.
    pub fn set_random_seed(&mut self, seed: i64) {
        self.world.set_random_seed(seed);
        for agent in self.agents.values_mut() {
            agent.luck = Luck::default();
            agent.reconsider(Trigger::Changed(Topic::Rules));
        }
    }
}
