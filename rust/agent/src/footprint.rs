//! Counts what the rules hold on to, so that a leak shows.

use crate::state::State;

/// How many of each thing there are. An empty game has none.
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

impl State {
    /// What the rules hold on to now.
    pub fn footprint(&self) -> Footprint {
        Footprint {
            threads: self.searches.threads(),
            agents: self.agents.len() + self.order.len() + self.queue.len() + self.waiters.len(),
            objects: self.objects.iter().count()
                + self.by_node.len()
                + self.records.plain.len()
                + self.records.orphans.len()
                + self.graves.len(),
            worlds: self.worlds.len() - 1,
            behaviors: self.library.len(),
            requests: self.requests.len() + self.postponed.len(),
        }
    }
}
