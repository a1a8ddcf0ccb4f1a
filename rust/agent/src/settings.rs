//! What a game may tune, for all agents and for each.

use std::time::Duration;

use goap_planner::embed::{Algorithm, Options};

use crate::ids::NodeId;

/// The most bytes that one search may hold for each expansion that it is allowed.
const BYTES_PER_EXPANSION: usize = 800;
const LEAST_SEARCH_MEMORY: usize = 16 << 20;
const MOST_SEARCH_MEMORY: usize = 1 << 30;

/// The settings that all agents share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How many threads search. With none, searches are sliced on the main thread.
    pub worker_threads: usize,
    /// How long a frame may spend on thinking.
    pub frame_budget: Duration,
    /// Whether every frame does all its thinking, however long that takes.
    pub deterministic: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { worker_threads: 1, frame_budget: Duration::from_millis(1), deterministic: false }
    }
}

/// One agent's settings. Times are in seconds of its own game time.
#[derive(Clone, Debug, PartialEq)]
pub struct AgentSettings {
    /// Whether it does anything.
    pub active: bool,
    /// Whether only `advance` moves it on.
    pub manual: bool,
    /// By how much a rival must exceed the current goal.
    pub switch_margin: f64,
    /// How long a step runs before a rival may interrupt it.
    pub min_commit_time: f64,
    /// How long a goal with no plan, or a step that failed, is left alone.
    pub retry_delay: f64,
    /// How often it looks for a cheaper plan than the one that it has; 0 for never.
    pub replan_interval: f64,
    /// How it searches.
    pub algorithm: Algorithm,
    /// The weight of a weighted search.
    pub weight: f64,
    /// When its searches give up.
    pub max_expansions: u64,
    /// Higher is served first.
    pub priority: i32,
    /// How fast it walks.
    pub speed: f64,
    /// Whether it lives in three dimensions.
    pub is_3d: bool,
    /// Whether it plans with objects that it has not noticed.
    pub knows_all_objects: bool,
    /// Whether it plans with objects as it last noticed them, unless it knows them all.
    pub uses_beliefs: bool,
    /// The subtrees that it takes goals, actions and sensors from, beside its own.
    pub behaviors: Vec<NodeId>,
}

impl Default for AgentSettings {
    fn default() -> Self {
        Self {
            active: true,
            manual: false,
            switch_margin: 0.05,
            min_commit_time: 0.0,
            retry_delay: 1.0,
            replan_interval: 0.0,
            algorithm: Algorithm::Auto,
            weight: 2.0,
            max_expansions: 20_000,
            priority: 0,
            speed: default_speed(false),
            is_3d: false,
            knows_all_objects: true,
            uses_beliefs: false,
            behaviors: Vec::new(),
        }
    }
}

impl AgentSettings {
    pub(crate) fn believes(&self) -> bool {
        self.uses_beliefs && !self.knows_all_objects
    }

    pub(crate) fn options(&self) -> Options {
        let expansions = usize::try_from(self.max_expansions).unwrap_or(usize::MAX);
        let mut options = Options::default();
        options.algorithm = self.algorithm;
        options.weight = self.weight;
        options.max_expansions = self.max_expansions;
        options.max_memory = (expansions.saturating_mul(BYTES_PER_EXPANSION))
            .clamp(LEAST_SEARCH_MEMORY, MOST_SEARCH_MEMORY);
        options
    }
}

/// A walking pace, in metres or pixels a second.
pub const fn default_speed(is_3d: bool) -> f64 {
    if is_3d { 3.0 } else { 100.0 }
}

/// An arm's length, in metres or pixels.
pub const fn default_reach(is_3d: bool) -> f64 {
    if is_3d { 1.0 } else { 16.0 }
}
