//! The coming and going of agents.

use goap_planner::embed::ObjectId;

use crate::agent::{Agent, Holdings, Trigger};
use crate::host::Event;
use crate::ids::{AgentId, NodeId, WorldId};
use crate::memory::Memory;
use crate::plan::Ending;
use crate::session::Session;
use crate::settings::AgentSettings;
use crate::state::State;

/// Multiples of this fall evenly over the unit interval, however many are taken.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

impl State {
    /// Makes an agent, out of the game as yet. Its facts are those of `actor`.
    pub fn add_agent(&mut self, node: NodeId, actor: ObjectId, settings: AgentSettings) -> AgentId {
        let id = self.agents.insert(Agent::new(node, actor, self.default_world, settings));
        self.order.push(id);
        self.join(id, actor);
        id
    }

    /// Ends an agent, once no script is running.
    pub fn remove_agent(&mut self, id: AgentId) {
        self.leave(id);
        self.stop_if_departed(id);
        self.requests.push_back(Box::new(move |session| {
            if let Some(agent) = session.agents.remove(id) {
                session.part_from(id, agent.actor);
                session.outside(|game| game.release(id));
            }
            if session.agents.is_empty() {
                session.forget_groups();
                session.library.spelling.forgive();
            }
        }));
    }

    /// Gives an agent another actor, whose facts become its own.
    pub fn set_actor(&mut self, id: AgentId, actor: ObjectId) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        let old = std::mem::replace(&mut agent.actor, actor);
        self.stop_if_departed(id);
        self.part_from(id, old);
        self.join(id, actor);
    }

    fn join(&mut self, id: AgentId, actor: ObjectId) {
        let Some(record) = self.records.get_mut(actor) else { return };
        if record.is_plain() && record.held_by.is_empty() {
            self.objects.withhold(actor);
        }
        record.agents.push(id);
    }

    fn part_from(&mut self, id: AgentId, actor: ObjectId) {
        if let Some(record) = self.records.get_mut(actor) {
            record.agents.retain(|other| *other != id);
        }
        self.watch_if_plain(actor);
    }

    /// The agent has come into the game, in a world.
    pub fn enter(&mut self, id: AgentId, world: WorldId) {
        let world = self.living_world(world);
        let Some(agent) = self.agents.get_mut(id).filter(|agent| !agent.in_game) else { return };
        let has_moved_world = std::mem::replace(&mut agent.world, world) != world;
        agent.in_game = true;
        self.stats.agents += 1;
        let agent = &mut self.agents[id];
        let Some(holdings) = agent.left.take() else {
            agent.phase = 1.0 - ((self.stats.agents - 1) as f64 * GOLDEN_RATIO).fract();
            return agent.mark(Trigger::Started);
        };
        (agent.glide, agent.needs_behaviors) = (None, true);
        agent.doubt_distances();
        agent.doubt(Trigger::Started);
        if has_moved_world {
            agent.footing = None;
        } else if agent.is_live() {
            self.take_back(id, *holdings);
        }
    }

    /// The agent has left the game. Its places are free at once. It goes on as before if it comes
    /// back before [`Session::stop_departed`].
    pub fn leave(&mut self, id: AgentId) {
        let Some(agent) = self.agents.get_mut(id).filter(|agent| agent.in_game) else { return };
        let (claims, planned) = (agent.claims.clone(), agent.planned.clone());
        agent.left = Some(Box::new(Holdings { claims, planned, carried: agent.carried.clone() }));
        agent.in_game = false;
        self.stats.agents -= 1;
        self.departed.push(id);
        self.release_all(id);
    }

    fn stop_if_departed(&mut self, id: AgentId) {
        if self.agents.get(id).is_some_and(|agent| agent.left.is_some()) {
            self.restart(id, "the agent left the tree");
        }
    }

    /// Stops or restarts the agent's time.
    pub fn set_paused(&mut self, id: AgentId, is_paused: bool) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        agent.is_paused = is_paused;
        if is_paused {
            self.answer_offer(id);
        }
    }

    /// Changes the agent's settings.
    pub fn configure(&mut self, id: AgentId, settings: AgentSettings) {
        let Some(agent) = self.agents.get_mut(id).filter(|it| it.settings != settings) else {
            return;
        };
        let old = std::mem::replace(&mut agent.settings, settings);
        (agent.is_active, agent.is_manual) = (agent.settings.active, agent.settings.manual);
        agent.doubt(if old.active { Trigger::Settings } else { Trigger::Started });
        agent.hope(|_| Some(Trigger::Settings));
        agent.glide = None;
        if old.behaviors != agent.settings.behaviors {
            agent.needs_behaviors = true;
        }
        if old.active && !agent.is_active {
            self.restart(id, "the agent was deactivated");
        } else if agent.is_manual {
            self.answer_offer(id);
        }
    }

    /// [`Self::restart`] for an agent that gets new facts, which its step's effects must not reach.
    pub fn reset(&mut self, id: AgentId) {
        const WHY: &str = "the agent was reset";
        if let Some(agent) = self.agents.get_mut(id)
            && let Some(run) = &mut agent.run
        {
            (run.verdict, agent.has_verdict) = (Some(Ending::Aborted(WHY.into())), true);
        }
        self.restart(id, WHY);
    }

    /// Stops whatever the agent does, so that it starts afresh if and when it is in play.
    pub fn restart(&mut self, id: AgentId, why: &'static str) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        agent.left = None;
        if !std::mem::replace(&mut agent.is_halting, true) {
            self.requests.push_back(Box::new(move |session| session.halt(id, why)));
        }
        self.release_all(id);
    }
}

impl Session<'_> {
    /// Stops the agents that have left the game and not come back. Call it as each frame ends.
    pub fn stop_departed(&mut self) {
        for id in std::mem::take(&mut self.departed) {
            self.stop_if_departed(id);
        }
    }

    /// Stops whatever the agent does, at once, and aborts its step even if that has a verdict.
    pub(crate) fn abandon(&mut self, id: AgentId, why: &str) {
        let agent = &mut self.agents[id];
        if let Some(run) = &mut agent.run {
            run.verdict = None;
        }
        agent.is_halting = true;
        self.halt(id, why);
    }

    fn halt(&mut self, id: AgentId, why: &str) {
        if !self.agents.contains_key(id) {
            return;
        }
        self.end_step(id, Ending::Aborted(why.into()));
        self.cancel_search(id);
        let agent = &mut self.agents[id];
        let had_goal = agent.intent.take().is_some();
        agent.memory = Memory::default();
        (agent.departure, agent.footing, agent.behaviors) = (None, None, None);
        agent.sensors.clear();
        agent.spare = Default::default();
        agent.started_at = agent.clock;
        (agent.wake_at, agent.sense_at) = (f64::INFINITY, f64::INFINITY);
        (agent.rejections, agent.detours, agent.is_halting) = (0, 0, false);
        agent.marked = Some(Trigger::Started);
        self.release_all(id);
        if had_goal {
            self.outside(|game| game.emit(id, Event::GoalChanged(None)));
        }
    }
}
