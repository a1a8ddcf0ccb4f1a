//! Tells agents what has changed, without anyone subscribing.
//!
//! Each change stamps its topic with a rising number, and each agent remembers the number that it
//! last saw. A mask of the topics stamped lately lets most agents pass with one comparison.

use goap_planner::embed::Name;
use rustc_hash::FxHashMap;

use crate::movement::MapChange;
use crate::topics::{Topic, Topics};

/// Beyond this many changes to parts of maps, looking at each costs more than new paths do.
const MOST_LOCAL: usize = 512;

#[derive(Debug, Default)]
pub(crate) struct ChangeLog {
    stamps: FxHashMap<Topic, u64>,
    now: u64,
    /// The bits of the topics posted in this frame and in the one before.
    recent: [u64; 2],
    /// The changes to parts of maps in those frames, each with its stamp, and how many are old.
    local: Vec<(u64, MapChange)>,
    old_local: usize,
    /// The stamp of the last change to a map that is not among them.
    whole_map: u64,
}

impl ChangeLog {
    pub(super) fn post(&mut self, topic: Topic) -> u64 {
        self.now += 1;
        self.stamps.insert(topic, self.now);
        self.recent[0] |= topic.bit();
        self.now
    }

    pub(super) fn forget(&mut self, name: Name) {
        self.stamps.remove(&Topic::WorldFact(name));
        self.stamps.remove(&Topic::ObjectFact(name));
    }

    /// With `None`, anything about a map may have changed.
    pub(super) fn post_map(&mut self, parts: Option<&[MapChange]>) {
        let stamp = self.post(Topic::Map);
        match parts.filter(|_| self.local.len() < MOST_LOCAL) {
            Some(parts) => self.local.extend(parts.iter().map(|&it| (stamp, it))),
            None => self.whole_map = stamp,
        }
    }

    /// The changes to maps since a stamp, unless one was not local.
    pub fn local_map_changes(&self, since: u64) -> Option<&[(u64, MapChange)]> {
        (self.whole_map <= since)
            .then(|| &self.local[self.local.partition_point(|it| it.0 <= since)..])
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    /// Every agent must read the log between two turns.
    pub(super) fn turn(&mut self) {
        self.recent = [0, self.recent[0]];
        self.local.drain(..self.old_local);
        self.old_local = self.local.len();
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
