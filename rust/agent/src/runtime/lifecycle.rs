//! The coming and going of agents and worlds.

use goap_planner::embed::ObjectId;

use super::agent::Place;
use super::state::Request;
use super::{Agent, State};
use crate::decide::Trigger;
use crate::ids::{AgentId, NodeId, WorldId};
use crate::plan::Ending;
use crate::reason::Reason;
use crate::settings::AgentSettings;

/// Multiples of this fall evenly over the unit interval, however many are taken.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

impl State {
    /// Makes an agent, out of the game as yet. Its facts are those of `actor`.
    pub fn add_agent(&mut self, node: NodeId, actor: ObjectId, settings: AgentSettings) -> AgentId {
        let id = self.agents.insert(Agent::new(node, actor, self.world.default_world(), settings));
        self.order.push(id);
        self.claims.add_agent(id);
        self.world.add_actor(actor, id);
        id
    }

    /// Ends an agent, once no script is running.
    pub fn remove_agent(&mut self, id: AgentId) {
        self.leave(id);
        self.stop_if_departed(id);
        self.requests.push_back(Request::RemoveAgent(id));
    }

    /// Ends a world, once no script is running.
    pub fn remove_world(&mut self, id: WorldId) {
        self.requests.push_back(Request::RemoveWorld(id));
    }

    /// Gives an agent another actor, whose facts become its own.
    pub fn set_actor(&mut self, id: AgentId, actor: ObjectId) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        self.world.remove_actor(agent.actor(), id);
        self.world.add_actor(actor, id);
        agent.set_actor(actor);
        self.stop_if_departed(id);
    }

    /// The agent has come into the game, in a world.
    pub fn enter(&mut self, id: AgentId, world: WorldId) {
        let world = self.world.living_world(world);
        let Some(agent) = self.agents.get_mut(id).filter(|it| !it.presence.is_inside()) else {
            return;
        };
        if agent.presence.move_to(Place::Inside) == Place::Outside {
            agent.set_phase(1.0 - (self.stats.agents as f64 * GOLDEN_RATIO).fract());
        }
        self.stats.agents += 1;
        agent.set_world(world);
        agent.runner.end_straight_walk();
        agent.invalidate_distances();
        agent.invalidate_plan(Trigger::Started);
        self.edit_claims(|claims, store| claims.unpark(id, |it| store.world_of(it) == Some(world)));
        self.settle_claims(id);
        self.settle_promises(id);
    }

    /// The agent has left the game. Its places are free at once. It goes on as before if it comes
    /// back before [`Self::stop_departed`].
    pub fn leave(&mut self, id: AgentId) {
        let Some(agent) = self.agents.get_mut(id).filter(|it| it.presence.is_inside()) else {
            return;
        };
        agent.presence.move_to(Place::Departed);
        self.stats.agents -= 1;
        self.departed.push(id);
        self.edit_claims(|claims, _| claims.park(id));
        self.settle_promises(id);
    }

    /// Stops the agents that have left the game and not come back. Call it as each frame ends.
    pub fn stop_departed(&mut self) {
        std::mem::take(&mut self.departed).into_iter().for_each(|id| self.stop_if_departed(id));
    }

    fn stop_if_departed(&mut self, id: AgentId) {
        if self.agents.get(id).is_some_and(|agent| agent.presence.place() == Place::Departed) {
            self.restart(id, Reason::AgentLeft);
        }
    }

    /// Stops or restarts the agent's time.
    pub fn set_paused(&mut self, id: AgentId, is_paused: bool) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        agent.presence.set_paused(is_paused);
        if is_paused {
            self.answer_offer(id);
        }
    }

    /// Changes the agent's settings.
    pub fn configure(&mut self, id: AgentId, settings: AgentSettings) {
        let Some(agent) = self.agents.get_mut(id).filter(|it| *it.settings() != settings) else {
            return;
        };
        let is_deactivated = agent.settings().active && !settings.active;
        agent.configure(settings);
        if is_deactivated {
            self.restart(id, Reason::AgentDeactivated);
        } else if agent.settings().manual {
            self.answer_offer(id);
        }
    }

    /// Starts afresh an agent that gets new facts, which its step's effects must not reach. It
    /// keeps what it has noticed until [`Self::forget_all`].
    pub fn reset(&mut self, id: AgentId) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        if !agent.runner.has_had_effects() {
            agent.runner.overrule(Ending::Aborted(Reason::AgentReset));
        }
        self.restart(id, Reason::AgentReset);
    }

    /// Stops whatever the agent does, so that it starts afresh if and when it is in play.
    pub(crate) fn restart(&mut self, id: AgentId, why: Reason) {
        if self.agents[id].presence.begin_stopping() {
            self.requests.push_back(Request::Stop(id, why));
        }
        self.edit_claims(|claims, _| claims.reset(id));
        self.settle_promises(id);
    }

    /// Joins the worker threads. They start again when next needed.
    pub fn stop_workers(&mut self) {
        let reports = self.searches.resize(0);
        self.deliver_reports(reports);
    }
}
