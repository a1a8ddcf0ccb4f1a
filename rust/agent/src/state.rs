//! Everything that the rules remember.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use goap_planner::embed::ObjectId;
use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use crate::agent::Agent;
use crate::behavior::Library;
use crate::board::{Board, Topic};
use crate::host::{Level, Message};
use crate::ids::{AgentId, NodeId, WorldId};
use crate::queue::Queue;
use crate::searching::Searches;
use crate::session::Request;
use crate::settings::Settings;
use crate::store::{Census, Grave, Records, Table, World};
use crate::think::Utilities;
use crate::trace::Watches;

/// Figures for monitors and benchmarks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    /// Agents in the game.
    pub agents: usize,
    /// Agents that ran a step in the last frame.
    pub running: usize,
    /// Agents waiting for their turn to think.
    pub queued: usize,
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

/// The agents, their objects and their worlds. No method of it runs script.
pub struct State {
    pub(crate) settings: Settings,
    pub(crate) agents: SlotMap<AgentId, Agent>,
    /// The agents in the order in which they came. Removed ones linger until the next frame.
    pub(crate) order: Vec<AgentId>,
    /// Those of them whose steps take the long way through this frame.
    pub(crate) steppers: Vec<AgentId>,
    pub(crate) worlds: SlotMap<WorldId, World>,
    pub(crate) default_world: WorldId,
    /// What the planner sees of each object.
    pub(crate) objects: Table,
    /// The rest that is known of each.
    pub(crate) records: Records,
    pub(crate) by_node: FxHashMap<NodeId, ObjectId>,
    /// The objects removed since every agent last read the board.
    pub(crate) graves: Vec<Grave>,
    pub(crate) census: Census,
    /// The agents that wait for a place, the longest waiter first.
    pub(crate) waiters: BTreeMap<u64, AgentId>,
    pub(crate) library: Library,
    pub(crate) board: Board,
    pub(crate) queue: Queue,
    pub(crate) searches: Searches,
    pub(crate) requests: VecDeque<Request>,
    /// Requests that wait for the next frame.
    pub(crate) postponed: VecDeque<Request>,
    /// The agents that have left the game in this frame, and may yet come back.
    pub(crate) departed: Vec<AgentId>,
    /// The goals that script is asking about just now, the outermost first.
    pub(crate) asking: Vec<(AgentId, NodeId)>,
    pub(crate) utilities: Utilities,
    /// How long a frame is at normal speed.
    pub(crate) normal_frame: f64,
    pub(crate) frame: u64,
    /// Rises whenever the scene may have moved on. What was read in this epoch is not read again.
    pub(crate) epoch: u64,
    serial: u64,
    pub(crate) stats: Stats,
    pub(crate) watches: Watches,
}

impl Default for State {
    fn default() -> Self {
        let mut worlds = SlotMap::with_key();
        Self {
            settings: Settings::default(),
            agents: SlotMap::with_key(),
            order: Vec::new(),
            steppers: Vec::new(),
            default_world: worlds.insert(World::default()),
            worlds,
            objects: Table::default(),
            records: Records::default(),
            by_node: FxHashMap::default(),
            graves: Vec::new(),
            census: Census::default(),
            waiters: BTreeMap::new(),
            library: Library::default(),
            board: Board::default(),
            queue: Queue::default(),
            searches: Searches::default(),
            requests: VecDeque::new(),
            postponed: VecDeque::new(),
            departed: Vec::new(),
            asking: Vec::new(),
            utilities: Utilities::default(),
            normal_frame: f64::INFINITY,
            frame: 0,
            epoch: 1,
            serial: 0,
            stats: Stats::default(),
            watches: Watches::default(),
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
            queued: self.queue.len(),
            path_queries: self.searches.paths.queries(),
            ..self.stats
        }
    }

    /// Joins the worker threads. They start again when next needed.
    pub fn stop_workers(&mut self) {
        self.resize_pool(0);
    }

    /// A map has changed, so walks are looked at again.
    pub fn map_changed(&mut self) {
        self.board.post(Topic::Map);
    }

    /// A goal, action or sensor has changed or is gone.
    pub fn behavior_changed(&mut self, node: NodeId) {
        if self.library.forget_node(node) {
            self.board.post(Topic::Rules);
        }
    }

    /// Goals, actions or sensors have come, gone or moved somewhere beneath a node.
    pub fn subtree_changed(&mut self, root: NodeId) {
        if self.library.forget_subtree(root) {
            self.board.post(Topic::Rules);
        }
    }

    /// A number that has not been given before.
    pub(crate) fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub(crate) fn say(&mut self, level: Level, node: Option<NodeId>, text: String) {
        self.library.messages.push(Message { level, node, text });
    }
}
