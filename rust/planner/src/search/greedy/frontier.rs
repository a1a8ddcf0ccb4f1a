//! The steps that a greedy search has yet to try, in queues that take turns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::ground::OperatorId;
use crate::search::registry::StateId;

/// The extra turns that helpful steps get whenever the search comes closer to the goal.
const BOOST: i64 = 200;

#[derive(Clone, Copy, Debug)]
pub enum Queue {
    /// Steps that do something for the relaxed plan.
    Helpful,
    /// Steps from a state in which something holds that never held so near the goal.
    Novel,
    All,
}

/// The key, the order of arrival, the state and the operator, in 32 bits each.
type Item = Reverse<u128>;

#[derive(Debug, Default)]
pub struct Frontier {
    queues: [BinaryHeap<Item>; 3],
    turns: [i64; 3],
    arrivals: u32,
}

impl Frontier {
    pub fn clear(&mut self) {
        self.queues.iter_mut().for_each(BinaryHeap::clear);
        (self.turns, self.arrivals) = ([0; 3], 0);
    }

    pub fn bytes(&self) -> usize {
        self.queues.iter().map(BinaryHeap::len).sum::<usize>() * size_of::<Item>()
    }

    /// The key is not negative.
    pub fn push(&mut self, queue: Queue, key: f64, state: StateId, operator: OperatorId) {
        self.arrivals = self.arrivals.wrapping_add(1);
        let parts = [(key as f32).to_bits(), self.arrivals, state, operator];
        let item = parts.into_iter().fold(0, |item, part| item << 32 | u128::from(part));
        self.queues[queue as usize].push(Reverse(item));
    }

    pub fn boost(&mut self) {
        self.turns[Queue::Helpful as usize] = self.turns[Queue::All as usize] - BOOST;
    }

    fn due(&self) -> Option<usize> {
        (0..3).filter(|&it| !self.queues[it].is_empty()).min_by_key(|&it| self.turns[it])
    }

    pub fn peek(&self) -> Option<(StateId, OperatorId)> {
        let &Reverse(item) = self.queues[self.due()?].peek()?;
        Some(((item >> 32) as StateId, item as OperatorId))
    }

    pub fn pop(&mut self) {
        if let Some(queue) = self.due() {
            self.queues[queue].pop();
            self.turns[queue] += 1;
        }
    }
}
