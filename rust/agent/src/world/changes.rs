//! Tells agents what has changed, without anyone subscribing.
//!
//! Each change stamps its topic with a rising number, and each agent remembers the number that it
//! last saw. A mask of the topics stamped lately lets most agents pass with one comparison.

use rustc_hash::FxHashMap;

use crate::topics::{Topic, Topics};

#[derive(Debug, Default)]
pub(crate) struct ChangeLog {
    stamps: FxHashMap<Topic, u64>,
    now: u64,
    /// The bits of the topics posted in this frame and in the one before.
    recent: [u64; 2],
}

impl ChangeLog {
    pub(super) fn post(&mut self, topic: Topic) -> u64 {
        self.now += 1;
        self.stamps.insert(topic, self.now);
        self.recent[0] |= topic.bit();
        self.now
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    /// Every agent must read the log between two turns.
    pub(super) fn turn(&mut self) {
        self.recent = [0, self.recent[0]];
    }

    pub fn recent(&self) -> u64 {
        self.recent[0] | self.recent[1]
    }

    pub fn changed(&self, topic: Topic, since: u64) -> bool {
        self.stamps.get(&topic).is_some_and(|&stamp| stamp > since)
    }

    /// Those of the topics that have changed since a stamp.
    pub fn changes<'a>(&'a self, topics: &'a Topics, since: u64) -> impl Iterator<Item = Topic> {
        topics.among(self.recent()).iter().copied().filter(move |&topic| self.changed(topic, since))
    }
}
