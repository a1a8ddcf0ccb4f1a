//! The landmark-cut bound, with numbers. Admissible.
//!
//! Each round finds a set of ops of which every plan must use some, counts the cheapest way to do
//! so, and takes that off their costs. An op that closes only a part of a numeric gap counts as
//! many times as it would have to run. A cut here is every op that enters the goal's zone, whether
//! or not the start reaches it from outside, which saves a pass and is still a landmark.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Heuristic, gap};
use crate::expand::Costs;
use crate::state::Frame;
use crate::task::{Relaxed, Task};

/// The supporter of an op that needs nothing, and of one that has not been reached.
const FREE: usize = usize::MAX - 1;
const UNREACHED: usize = usize::MAX;

/// A cost below this is spent.
const SPENT: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
struct NeedState {
    /// Its `h_max` under the costs that are left.
    cost: f64,
    gap: f64,
    /// The last round in which it lay in the goal's zone.
    zone: u32,
}

#[derive(Clone, Copy, Debug)]
struct OpState {
    cost: f64,
    /// Its dearest need, and what that costs.
    supporter: usize,
    support: f64,
    waiting_for: usize,
    /// While it is in the cut, the fewest times that it must run to enter the zone.
    times: f64,
}

#[derive(Debug, Default)]
pub struct LmCut {
    needs: Vec<NeedState>,
    ops: Vec<OpState>,
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    zone: Vec<usize>,
    cut: Vec<usize>,
    /// Nanoseconds, by estimate, that the last evaluation took.
    work: usize,
}

#[inline]
fn times(gap: f64, gain: f64) -> f64 {
    if gap > gain { (gap / gain).min(f64::MAX) } else { 1.0 }
}

impl Heuristic for LmCut {
    fn evaluate(&mut self, frame: &Frame<'_>, costs: &Costs) -> f64 {
        self.bound(frame, costs.tables(frame.scene.task).0)
    }

    fn work(&self) -> u64 {
        self.work as u64
    }
}

impl LmCut {
    /// The bound, given each op's floor. It is infinite at a dead end.
    fn bound(&mut self, frame: &Frame<'_>, floors: &[f64]) -> f64 {
        let Task { relaxed, .. } = frame.scene.task;
        self.work = (relaxed.needs.len() + relaxed.ops.len()) * 8;
        self.explore(frame, floors);
        let mut total = 0.0;
        for round in 1.. {
            let goals = relaxed.goal.iter().map(|&(need, _)| need);
            let Some((dearest, cost)) = self.dearest(goals).filter(|&(_, cost)| cost > 0.0) else {
                break;
            };
            if cost.is_infinite() {
                return cost;
            }
            self.find_cut(relaxed, dearest, round);
            let price = |&op: &usize| self.ops[op].cost * self.ops[op].times;
            let least = self.cut.iter().map(price).fold(f64::MAX, f64::min);
            total += least;
            for index in 0..self.cut.len() {
                let op = &mut self.ops[self.cut[index]];
                let left = op.cost - least / std::mem::replace(&mut op.times, f64::INFINITY);
                op.cost = if left > SPENT * op.cost { left } else { 0.0 };
                self.provide(relaxed, self.cut[index]);
            }
            self.lower(relaxed);
        }
        total
    }

    #[inline]
    fn dearest(&self, needs: impl Iterator<Item = usize>) -> Option<(usize, f64)> {
        needs
            .map(|need| (need, self.needs[need].cost))
            .reduce(|a, b| if b.1 >= a.1 { b } else { a })
    }

    /// Computes `h_max` from scratch.
    fn explore(&mut self, frame: &Frame<'_>, floors: &[f64]) {
        let relaxed = &frame.scene.task.relaxed;
        self.queue.clear();
        self.needs.clear();
        for (index, need) in relaxed.needs.iter().enumerate() {
            let gap = gap(frame, &need.probe);
            let cost = if gap.is_some() { f64::INFINITY } else { 0.0 };
            self.needs.push(NeedState { cost, gap: gap.unwrap_or_default(), zone: 0 });
            if gap.is_none() {
                self.queue.push(Reverse((0, index)));
            }
        }
        self.ops.clear();
        for (index, (links, &cost)) in relaxed.ops.iter().zip(floors).enumerate() {
            let waiting_for = links.needs.len() + usize::from(cost.is_infinite());
            let supporter = if waiting_for == 0 { FREE } else { UNREACHED };
            self.ops.push(OpState {
                cost,
                supporter,
                support: 0.0,
                waiting_for,
                times: f64::INFINITY,
            });
            if waiting_for == 0 {
                self.provide(relaxed, index);
            }
        }
        while let Some((need, cost)) = self.next_need(relaxed) {
            for &user in &relaxed.needs[need].users {
                let op = &mut self.ops[user];
                op.waiting_for -= 1;
                if op.waiting_for == 0 {
                    (op.supporter, op.support) = (need, cost);
                    self.provide(relaxed, user);
                }
            }
        }
    }

    /// Brings `h_max` up to date after some ops have become cheaper.
    fn lower(&mut self, relaxed: &Relaxed) {
        while let Some((need, cost)) = self.next_need(relaxed) {
            for &user in &relaxed.needs[need].users {
                if self.ops[user].supporter == need && self.ops[user].support > cost {
                    let dearest = self.dearest(relaxed.ops[user].needs.iter().copied());
                    let op = &mut self.ops[user];
                    (op.supporter, op.support) = dearest.unwrap_or((need, cost));
                    self.provide(relaxed, user);
                }
            }
        }
    }

    #[inline]
    fn next_need(&mut self, relaxed: &Relaxed) -> Option<(usize, f64)> {
        loop {
            let Reverse((bits, need)) = self.queue.pop()?;
            if self.needs[need].cost.to_bits() == bits {
                self.work += 25 + 2 * relaxed.needs[need].users.len();
                return Some((need, f64::from_bits(bits)));
            }
        }
    }

    #[inline]
    fn provide(&mut self, relaxed: &Relaxed, op: usize) {
        let OpState { cost, support, .. } = self.ops[op];
        self.work += 12;
        for &(index, gain) in &relaxed.ops[op].provides {
            let need = &mut self.needs[index];
            let total = (support + cost * times(need.gap, gain)).min(f64::MAX);
            if total < need.cost {
                need.cost = total;
                self.queue.push(Reverse((total.to_bits(), index)));
            }
        }
    }

    /// Marks the needs from which the goal is free, and collects the ops that lead into them.
    fn find_cut(&mut self, relaxed: &Relaxed, dearest: usize, round: u32) {
        self.zone.clear();
        self.cut.clear();
        self.zone.push(dearest);
        self.needs[dearest].zone = round;
        let mut next = 0;
        while let Some(&need) = self.zone.get(next) {
            for &(op, _) in &relaxed.needs[need].providers {
                let OpState { cost, supporter, .. } = self.ops[op];
                if cost == 0.0 && supporter < FREE && self.needs[supporter].zone != round {
                    self.needs[supporter].zone = round;
                    self.zone.push(supporter);
                }
            }
            self.work += 5 * relaxed.needs[need].providers.len();
            next += 1;
        }
        for &need in &self.zone {
            for &(index, gain) in &relaxed.needs[need].providers {
                let op = &mut self.ops[index];
                if op.supporter == FREE
                    || op.supporter != UNREACHED && self.needs[op.supporter].zone != round
                {
                    if op.times.is_infinite() {
                        self.cut.push(index);
                    }
                    op.times = op.times.min(times(self.needs[need].gap, gain));
                }
            }
        }
    }
}
