//! The steps that a greedy search has yet to try, in queues that take turns.
//!
//! Each of two heuristics has a queue of all steps, and one of the steps that help the relaxed plan.
//! A fifth has the steps from novel states: those in which something holds that never held so near
//! the goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::ground::{Ground, OperatorId};
use crate::heuristics::RelaxedPlan;
use crate::search::registry::StateId;

/// The extra turns that helpful steps get whenever the search comes closer to the goal.
const BOOST: i64 = 50;

/// How many operators of one class are queued from a state.
const ALIKE: u8 = 2;

#[derive(Clone, Copy, Debug)]
enum Queue {
    HelpfulByPlan,
    HelpfulByLandmarks,
    Novel,
    ByPlan,
    ByLandmarks,
}

const QUEUES: usize = Queue::ByLandmarks as usize + 1;

/// The key, the order of arrival, the state and the operator, in 32 bits each.
type Item = Reverse<u128>;

/// How far from the goal a state looks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimates {
    pub plan: f64,
    pub landmarks: usize,
}

#[derive(Debug, Default)]
pub struct Frontier {
    queues: [BinaryHeap<Item>; QUEUES],
    turns: [i64; QUEUES],
    arrivals: u32,
    least: Estimates,
    /// By need: the least estimate of a state in which it held.
    novelty: Vec<f64>,
    /// By class: how many of its operators the state at hand has queued.
    queued: Vec<u8>,
    order: Vec<OperatorId>,
}

impl Frontier {
    pub fn reset(&mut self, ground: &Ground) {
        self.queues.iter_mut().for_each(BinaryHeap::clear);
        (self.turns, self.arrivals) = ([0; QUEUES], 0);
        self.least = Estimates { plan: f64::INFINITY, landmarks: usize::MAX };
        self.novelty.clear();
        self.novelty.resize(ground.needs.len(), f64::INFINITY);
        self.queued.resize(ground.classes.count(), 0);
    }

    pub fn bytes(&self) -> usize {
        self.queues.iter().map(BinaryHeap::len).sum::<usize>() * size_of::<Item>()
    }

    /// Queues the steps from the state that the relaxed plan was made in. `handicap` is added to its
    /// estimate by that plan.
    pub fn add(
        &mut self,
        ground: &Ground,
        relaxed: &RelaxedPlan,
        state: StateId,
        estimates: Estimates,
        handicap: f64,
    ) {
        let is_novel = self.note(relaxed, estimates);
        let by_plan = estimates.plan + handicap;
        // The fraction breaks ties.
        let by_landmarks =
            estimates.landmarks as f64 + estimates.plan / (estimates.plan + self.least.plan + 1e-9);
        let mut order = std::mem::take(&mut self.order);
        order.clone_from(&relaxed.exploration.ready);
        let price = |id| {
            ground.operator(id).floor + ground.operator(id).travel_from(relaxed.exploration.here)
        };
        order.sort_by_key(|&id| (relaxed.uses(id) == 0, price(id).to_bits()));
        order.iter().for_each(|&id| self.queued[ground.operator(id).class as usize] = 0);
        for &id in &order {
            let operator = ground.operator(id);
            let queued = &mut self.queued[operator.class as usize];
            // Script may tell apart what looks alike.
            if *queued >= ALIKE && !operator.is_checked {
                continue;
            }
            *queued = queued.saturating_add(1);
            let helps = |need| relaxed.wants(need) && relaxed.exploration.cost(need) > 0.0;
            if relaxed.uses(id) > 0 || operator.provides.iter().any(|link| helps(link.id)) {
                self.push(Queue::HelpfulByPlan, by_plan, state, id);
                self.push(Queue::HelpfulByLandmarks, by_landmarks, state, id);
            }
            if is_novel {
                self.push(Queue::Novel, by_plan, state, id);
            }
            self.push(Queue::ByPlan, by_plan, state, id);
            self.push(Queue::ByLandmarks, by_landmarks, state, id);
        }
        self.order = order;
    }

    /// Takes note of a state's progress, and says whether it is novel.
    fn note(&mut self, relaxed: &RelaxedPlan, Estimates { plan, landmarks }: Estimates) -> bool {
        if plan < self.least.plan || landmarks < self.least.landmarks {
            for queue in [Queue::HelpfulByPlan, Queue::HelpfulByLandmarks] {
                self.turns[queue as usize] = self.turns[Queue::ByPlan as usize] - BOOST;
            }
        }
        self.least = Estimates {
            plan: self.least.plan.min(plan),
            landmarks: self.least.landmarks.min(landmarks),
        };
        let mut is_novel = false;
        for &need in &relaxed.exploration.met {
            let least = &mut self.novelty[need as usize];
            is_novel |= plan < *least;
            *least = least.min(plan);
        }
        is_novel
    }

    /// The key is not negative.
    fn push(&mut self, queue: Queue, key: f64, state: StateId, operator: OperatorId) {
        self.arrivals = self.arrivals.wrapping_add(1);
        let parts = [(key as f32).to_bits(), self.arrivals, state, operator];
        let item = parts.into_iter().fold(0, |item, part| item << 32 | u128::from(part));
        self.queues[queue as usize].push(Reverse(item));
    }

    /// Keeps the better half of each queue.
    pub fn halve(&mut self) {
        for queue in self.queues.iter_mut().filter(|queue| queue.len() > 1) {
            let mut items = std::mem::take(queue).into_vec();
            let kept = items.len() / 2;
            items.select_nth_unstable_by_key(kept, |item| item.0);
            items.truncate(kept);
            items.shrink_to_fit();
            *queue = items.into();
        }
    }

    fn due(&self) -> Option<usize> {
        (0..QUEUES).filter(|&it| !self.queues[it].is_empty()).min_by_key(|&it| self.turns[it])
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
