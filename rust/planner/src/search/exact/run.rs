//! Where a search stands.

use super::graph::{Graph, NodeId};
use crate::expand::Gap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    Begin,
    /// Bounding what can be reached. If the search has ended already, this is how.
    Analyse(Option<End>),
    /// Finding the flags that exclude each other.
    Pairs,
    Forward,
    Backward,
    /// There is no plan, and it looks for the best partial one.
    Closest,
    Over,
}

/// Why a search stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Found,
    /// The analysis shows that the goal is out of reach.
    Unreachable,
    Exhausted,
    Expansions,
    Memory,
}

/// A best-first search. The first lane uses the cheap bound. On a hard problem a second one starts
/// with the landmark-cut bound and gets half as much time, since neither always wins.
#[derive(Debug, Default)]
pub struct Lane {
    pub graph: Graph,
    /// Its effort, doubled for the second. Lanes take turns by this, so it counts nothing that
    /// pauses or `Later` affect.
    pub work: u64,
}

/// What a search resets when it begins.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    pub phase: Phase,
    pub expansions: u64,
    /// Estimated nanoseconds spent in this call.
    pub spent: u64,
    pub clock: u64,
    /// What testing the goal takes beyond the usual, as when it counts a group.
    pub goal_work: u64,
    pub has_given_up: bool,
    /// The goal's landmarks that guide it.
    pub guide: u64,
    pub weight: f64,
    /// Whether the first lane runs in `plain`.
    pub is_plain: bool,
    /// Whether a pruned search has shown that there is no plan, and it now only gathers evidence.
    pub is_proved: bool,
    /// The expansion at which pruning is next tried, and the pause that it last earned by doing little.
    pub prune_at: u64,
    pub prune_pause: u64,
    pub has_second_lane: bool,
    pub is_analysed: bool,
    /// Whether the time for a second lane has come, with or without one.
    pub is_hard: bool,
    /// The first lane's work at which something else is next due.
    pub due: u64,
    /// The expansions at which `max_targets` widens, if there is no plan by then.
    pub widen_at: u64,
    /// The closest state so far, its cost, and its lane and node unless its steps are in `plan`.
    pub best: (Gap, f64),
    pub best_node: Option<(usize, NodeId)>,
    /// The expansions when it was found.
    pub best_at: u64,
    /// The cost of the best whole plan, and of the last that was reported.
    pub bound: f64,
    pub reported: f64,
    pub has_cut_steps: bool,
    /// In the closest phase: how the search for a whole plan ended, and the least possible gap.
    pub closest: Option<(End, Gap)>,
}

/// What one piece of work came to.
pub enum Turn {
    Going,
    /// Nothing in the queue can improve on the best plan, at this weight.
    Drained,
    Stopped(End),
}
