//! Everything that the rules remember.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use goap_planner::embed::Facts;
use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use super::agent::List;
use super::queue::{Place, Queue};
use super::{Agent, Session, Sign};
use crate::behavior::ActionDef;
use crate::decide::{Trigger, Utility};
use crate::execute::FrameTime;
use crate::ids::{AgentId, Holder, NodeId, StepId, WorldId};
use crate::movement::PathService;
use crate::plan::Step;
use crate::reason::Reason;
use crate::search::SearchScheduler;
use crate::settings::Settings;
use crate::world::{Claims, Crews, WorldStore};

/// Figures for monitors and benchmarks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    /// Agents in the game.
    pub agents: usize,
    /// Agents that ran a step in the last frame.
    pub running: usize,
    /// Agents waiting for their turn to think.
    pub queued: usize,
    /// Searches for a first plan that are with the workers.
    pub running_searches: usize,
    /// Searches that have ended, ever.
    pub searches: u64,
    /// Those of them that a worker thread took part in.
    pub searches_on_workers: u64,
    /// Paths that the game has been asked for, ever.
    pub path_queries: u64,
    /// How long the last frame thought.
    pub think_time: Duration,
    /// How long the last frame took in all.
    pub frame_time: Duration,
}

/// How many of each thing the rules hold on to, so that a leak shows. An empty game has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// Worker threads.
    pub threads: usize,
    /// Entries for agents: their own, and their places in queues.
    pub agents: usize,
    /// Entries for objects, living or lately removed.
    pub objects: usize,
    /// Worlds beside the default one.
    pub worlds: usize,
    /// Goals, actions and sensors that have been read, and what has been compiled from them.
    pub behaviors: usize,
    /// Work that has been put off.
    pub requests: usize,
}

/// Work that is put off until no script is running.
pub(super) enum Request {
    Stop(AgentId, Reason),
    RemoveAgent(AgentId),
    RemoveWorld(WorldId),
    Other(Box<dyn FnOnce(&mut Session<'_>)>),
}

/// What script is asking about just now, from inside other script.
#[derive(Default)]
pub(super) struct Questions {
    /// The goals of `plan_now` and `explain`, the outermost first.
    pub goals: Vec<(AgentId, NodeId)>,
    /// The utilities that have been asked for while script works one out.
    pub utilities: FxHashMap<(AgentId, NodeId), Utility>,
}

/// The agents, their objects and their worlds. No method of it runs script.
pub struct State {
    pub(super) settings: Settings,
    pub(super) agents: SlotMap<AgentId, Agent>,
    /// The agents in the order in which they came. Removed ones linger until the next frame.
    pub(super) order: Vec<AgentId>,
    /// Those that have left the game in this frame, and may yet come back.
    pub(super) departed: Vec<AgentId>,
    /// Those whose steps take the long way through this frame.
    pub(super) steppers: Vec<AgentId>,
    /// Those whose step's own script is running, and the last whose script has ended.
    pub(super) in_script: Vec<AgentId>,
    pub(super) improvers: VecDeque<AgentId>,
    pub(super) queue: Queue,
    /// Those that have a long search to begin once the workers have room.
    pub(super) line: Queue,
    is_lines_turn: bool,
    /// Facts, objects and claims are changed through `delivery`, which tells the agents concerned.
    pub(super) world: WorldStore,
    pub(super) claims: Claims,
    pub(super) crews: Crews,
    pub(super) paths: Rc<PathService>,
    pub(super) searches: SearchScheduler,
    pub(super) requests: VecDeque<Request>,
    /// Requests that wait for the next frame.
    pub(super) postponed: VecDeque<Request>,
    pub(super) questions: Questions,
    pub(super) frame: u64,
    /// How long a frame is at normal speed.
    pub(super) normal_frame: f64,
    pub(super) stats: Stats,
    steps_made: u64,
}

impl Default for State {
    fn default() -> Self {
        let paths = Rc::new(PathService::default());
        Self {
            settings: Settings::default(),
            agents: SlotMap::with_key(),
            order: Vec::new(),
            departed: Vec::new(),
            steppers: Vec::new(),
            in_script: Vec::new(),
            improvers: VecDeque::new(),
            queue: Queue::default(),
            line: Queue::default(),
            is_lines_turn: false,
            world: WorldStore::default(),
            claims: Claims::default(),
            crews: Crews::default(),
            searches: SearchScheduler::new(paths.costs().clone()),
            paths,
            requests: VecDeque::new(),
            postponed: VecDeque::new(),
            questions: Questions::default(),
            frame: 0,
            normal_frame: f64::INFINITY,
            stats: Stats::default(),
            steps_made: 0,
        }
    }
}

impl State {
    /// The settings that all agents share.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes them, from the next frame on.
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = settings;
    }

    /// The present figures.
    pub fn stats(&self) -> Stats {
        Stats {
            queued: self.queue.len() + self.line.len(),
            running_searches: self.searches.running(),
            path_queries: self.paths.costs().queries(),
            ..self.stats
        }
    }

    /// What the rules hold on to now.
    pub fn footprint(&self) -> Footprint {
        let ((objects, worlds), (waiters, places)) = (self.world.sizes(), self.claims.sizes());
        let lists =
            self.order.len() + self.stats().queued + self.improvers.len() + self.departed.len();
        Footprint {
            threads: self.searches.threads(),
            agents: self.agents.len() + lists + waiters,
            objects: objects + places + self.crews.jobs().len(),
            worlds,
            behaviors: self.world.library().len(),
            requests: self.requests.len() + self.postponed.len(),
        }
    }

    /// The worlds, the objects and their facts.
    #[inline]
    pub fn world(&self) -> &WorldStore {
        &self.world
    }

    pub(crate) fn all_claims(&self) -> &Claims {
        &self.claims
    }

    /// An agent that has not been removed. Only serving a request removes one.
    #[inline]
    pub(crate) fn agent(&self, id: AgentId) -> &Agent {
        &self.agents[id]
    }

    #[inline]
    pub(crate) fn agent_mut(&mut self, id: AgentId) -> &mut Agent {
        &mut self.agents[id]
    }

    pub(crate) fn has_agent(&self, id: AgentId) -> bool {
        self.agents.contains_key(id)
    }

    /// In the order in which they came.
    pub(crate) fn all_agents(&self) -> impl Iterator<Item = (AgentId, &Agent)> {
        self.order.iter().filter_map(|&id| Some((id, self.agents.get(id)?)))
    }

    pub(crate) fn own_facts(&self, id: AgentId) -> Option<&Facts> {
        self.world.facts(Holder::Object(self.agents[id].actor()))
    }

    /// The planner's index and the node of a step's action, if the agent still has it.
    pub(crate) fn action_of(&self, id: AgentId, step: &Step) -> Option<(usize, &Rc<ActionDef>)> {
        let agent = &self.agents[id];
        agent.behaviors()?.find(step.action, &step.target, self.world.offers(agent.world()))
    }

    pub(crate) fn new_step_id(&mut self) -> StepId {
        self.steps_made += 1;
        StepId(self.steps_made)
    }

    #[inline]
    pub(crate) fn read_changes(&mut self, id: AgentId) {
        self.agents[id].read_changes(&self.world);
    }

    /// The agent whose turn it is to think, and the list that it leaves.
    pub(super) fn next_thinker(&mut self) -> Option<(AgentId, List)> {
        // The two take turns, or the plans that have come back would grow stale behind the line.
        self.is_lines_turn = !self.is_lines_turn || self.queue.len() == 0;
        if !self.is_lines_turn || self.line.len() == 0 || !self.searches.has_room() {
            return self.queue.pop(self.frame);
        }
        let (id, _) = self.line.pop(self.frame)?;
        self.agents.get_mut(id).into_iter().for_each(|it| it.schedule.mark(Trigger::Timer));
        Some((id, List::Line))
    }

    pub(super) fn enqueue(&mut self, id: AgentId, place: Place) {
        let agent = &mut self.agents[id];
        if agent.schedule.set_in(place.list(), true) {
            self.queue.push(id, agent.priority(), place, self.frame);
        }
    }

    /// The frame of `delta` seconds that the agent's clock has just passed.
    #[inline]
    pub(super) fn frame_time(&self, id: AgentId, delta: f64) -> FrameTime {
        let agent = &self.agents[id];
        let least = if agent.presence.is_manual() { delta } else { delta.min(self.normal_frame) };
        FrameTime { now: agent.now(), delta, least }
    }

    #[inline]
    pub(super) fn notify(&self, id: AgentId, sign: Sign<'_>) {
        if let Some(observer) = &self.agents[id].observer {
            observer.note(self, id, sign);
        }
    }
}
