//! What the exact search has spent, and what it may.

use super::graph::MAX_NODES;
use crate::expand::Expander;
use crate::options::Options;
use crate::state::Scene;

/// How far one call may go.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// The time on the clock at which its turn is over.
    pub until: u64,
    /// The same while it bounds what can be reached, if that is later.
    pub analysis_until: u64,
    pub expansions: u64,
    pub memory: usize,
    /// It stops once it has shown that no plan costs less than this.
    pub cost: f64,
}

impl Limits {
    #[inline]
    pub fn of(options: &Options) -> Self {
        let (expansions, memory) = (options.max_expansions, options.max_memory);
        Self { until: u64::MAX, analysis_until: 0, expansions, memory, cost: f64::INFINITY }
    }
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

/// What one piece of work came to.
pub enum Turn {
    Going,
    /// Nothing in the queue can improve on the best plan, at this weight.
    Drained,
    Stopped(End),
}

/// Work is in nanoseconds, by estimate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub limits: Limits,
    pub expansions: u64,
    /// The work of the whole search, but for any that pauses or `Later` affect.
    pub clock: u64,
    /// All the work of this call, and how much that may be.
    pub spent: u64,
    pub budget: u64,
}

impl Effort {
    #[inline]
    pub fn add(&mut self, work: u64) {
        self.clock += work;
        self.spent += work;
    }

    #[inline]
    pub fn is_turn_over(&self) -> bool {
        self.clock >= self.limits.until
    }

    #[inline]
    pub fn is_budget_spent(&self) -> bool {
        self.spent >= self.budget
    }

    /// The bytes left to a search that holds this many.
    #[inline]
    pub fn room(&self, bytes: usize) -> Option<usize> {
        self.limits.memory.min(MAX_NODES.saturating_mul(48)).checked_sub(bytes)
    }

    /// The limit that forbids another expansion to a search that holds this many bytes.
    #[inline]
    pub fn limit(&self, bytes: usize) -> Option<End> {
        if self.expansions >= self.limits.expansions {
            return Some(End::Expansions);
        }
        self.room(bytes).is_none().then_some(End::Memory)
    }
}

/// What each part of the exact search works with.
pub struct Context<'a> {
    pub scene: Scene<'a>,
    pub expander: &'a mut Expander,
    pub effort: &'a mut Effort,
}
