//! The agents that wait to think: high priorities first, and nobody for ever.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound;

use super::agent::List;
use crate::ids::AgentId;

/// After this many frames of waiting, an agent shares the turns with those ahead of it.
const PATIENCE: u64 = 30;

/// How many long searches of one priority take turns. More would only hold more memory.
const LONG_SEATS: usize = 4;

/// Where an agent joins its lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Back,
    /// It has waited once already, to start the search that is now over.
    Front,
    /// Behind all other short work: its search is for a goal that had no plan.
    Retry,
    /// Behind all short work: its search has turned out long.
    Long,
    /// Its long search has just had a turn.
    LongAgain,
}

impl Place {
    pub fn list(self) -> List {
        if self.rank() > 0 { List::LongQueue } else { List::Queue }
    }

    fn rank(self) -> u8 {
        match self {
            Self::Back | Self::Front => 0,
            Self::Retry => 1,
            Self::Long | Self::LongAgain => 2,
        }
    }
}

type Lane = (u8, Reverse<i32>);

#[derive(Debug, Default)]
pub(super) struct Queue {
    /// No lane is empty. Each entry has the frame in which it joined.
    lanes: BTreeMap<Lane, VecDeque<(AgentId, u64)>>,
    /// The lane that was last asked for an overdue agent.
    cursor: Option<Lane>,
    overdue_turn: bool,
    len: usize,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, agent: AgentId, priority: i32, place: Place, frame: u64) {
        let lane = self.lanes.entry((place.rank(), Reverse(priority))).or_default();
        let since = lane.front().map_or(frame, |first| first.1);
        match place {
            Place::Back | Place::Retry | Place::Long => lane.push_back((agent, frame)),
            Place::Front => lane.push_front((agent, since)),
            Place::LongAgain => lane.insert(lane.len().min(LONG_SEATS - 1), (agent, frame)),
        }
        self.len += 1;
    }

    pub fn pop(&mut self, frame: u64) -> Option<(AgentId, List)> {
        self.overdue_turn = !self.overdue_turn;
        let overdue = if self.overdue_turn { self.overdue_lane(frame) } else { None };
        let key = overdue.or_else(|| self.lanes.keys().next().copied())?;
        let lane = self.lanes.get_mut(&key)?;
        let (agent, _) = lane.pop_front()?;
        if lane.is_empty() {
            self.lanes.remove(&key);
        }
        self.len -= 1;
        Some((agent, if key.0 > 0 { List::LongQueue } else { List::Queue }))
    }

    /// Moves the cursor on by one lane, and returns that lane if its first has waited too long.
    fn overdue_lane(&mut self, frame: u64) -> Option<Lane> {
        if self.lanes.len() < 2 {
            return None;
        }
        let after = self.cursor.map_or(Bound::Unbounded, Bound::Excluded);
        let next = self.lanes.range((after, Bound::Unbounded)).next();
        let (&key, lane) = next.or_else(|| self.lanes.iter().next())?;
        self.cursor = Some(key);
        (frame - lane.front()?.1 >= PATIENCE).then_some(key)
    }
}

#[cfg(test)]
mod tests {
    use slotmap::SlotMap;

    use super::*;

    #[test]
    fn high_priorities_go_first_and_a_low_one_is_served_under_endless_load() {
        let mut ids = SlotMap::<AgentId, ()>::with_key();
        let (low, high) = (ids.insert(()), ids.insert(()));
        let mut queue = Queue::default();
        queue.push(low, 0, Place::Back, 0);
        let served = (0..100).find(|&frame| {
            queue.push(high, 9, Place::Back, frame);
            queue.pop(frame).is_some_and(|it| it.0 == low)
        });
        assert!(served.is_some_and(|frame| (PATIENCE..PATIENCE + 5).contains(&frame)));
    }
}
