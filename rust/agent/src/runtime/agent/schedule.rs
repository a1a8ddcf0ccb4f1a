//! An agent's clock, and when it is next worked on.

use crate::decide::Trigger;
use crate::time::has_come;
use crate::world::ChangeLog;

/// The lists that an agent may be in, once each.
#[derive(Clone, Copy)]
pub(crate) enum List {
    /// Those that wait to think.
    Queue,
    /// Those whose retry or long search waits for a turn. News puts such an agent in the queue as well.
    LongQueue,
    /// Those that wait for the workers to have room.
    Line,
    /// Those whose step has run in this frame, or is to.
    Steppers,
    /// Those that search on the main thread for a cheaper plan, or for a postponed one.
    Improvers,
    /// Those that must look at what their goals lacked.
    Lookers,
}

#[derive(Debug)]
pub(crate) struct Schedule {
    /// Its game time.
    clock: f64,
    /// When it next thinks, if nothing changes.
    wake_at: f64,
    /// The log's stamp when it last read it.
    seen: u64,
    /// The bits of the topics that it listens to, or more.
    topics: u64,
    /// Why it thinks at its next turn, if it does.
    trigger: Option<Trigger>,
    lists: [bool; 6],
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            clock: 0.0,
            wake_at: f64::INFINITY,
            seen: 0,
            topics: u64::MAX,
            trigger: None,
            lists: [false; 6],
        }
    }
}

impl Schedule {
    /// Time goes on, and it thinks as a new agent would.
    pub fn reset(&mut self) {
        (self.wake_at, self.trigger) = (f64::INFINITY, Some(Trigger::Started));
    }

    #[inline]
    pub fn now(&self) -> f64 {
        self.clock
    }

    #[inline]
    pub fn tick(&mut self, delta: f64) {
        self.clock += delta;
        if has_come(self.wake_at, self.clock) {
            self.wake_at = f64::INFINITY;
            self.mark(Trigger::Timer);
        }
    }

    /// Makes it think at its next turn.
    #[inline]
    pub fn mark(&mut self, trigger: Trigger) {
        if self.trigger.is_none_or(|first| first == Trigger::Timer) {
            self.trigger = Some(trigger);
        }
    }

    #[inline]
    pub fn trigger(&self) -> Option<Trigger> {
        self.trigger
    }

    pub fn take_trigger(&mut self) -> Option<Trigger> {
        self.trigger.take()
    }

    pub fn wake_at(&mut self, time: f64) {
        self.wake_at = time;
    }

    pub fn wake_by(&mut self, time: f64) {
        self.wake_at = self.wake_at.min(time);
    }

    #[inline]
    pub fn is_in(&self, list: List) -> bool {
        self.lists[list as usize]
    }

    /// Says whether that is a change.
    #[inline]
    pub fn set_in(&mut self, list: List, is_in: bool) -> bool {
        std::mem::replace(&mut self.lists[list as usize], is_in) != is_in
    }

    pub(super) fn listen(&mut self, topics: u64) {
        self.topics = topics;
    }

    /// The stamp since which something may have changed that it listens to. It has then seen all.
    #[inline]
    pub(super) fn take_unseen(&mut self, log: &ChangeLog) -> Option<u64> {
        let since = std::mem::replace(&mut self.seen, log.now());
        (since != self.seen && self.topics & log.recent() != 0).then_some(since)
    }
}
