//! What each need would cost if nothing were ever undone and no two needs shared a step: `h_add`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::ground::{Ground, Link, Need, NeedId, OperatorId};
use crate::model::Position;
use crate::state::Frame;

/// Sums stop here, so that what is reached is never infinitely dear.
const DEAREST: f32 = 1e30;

/// An operator that is only not known to be useless counts as this many.
const DOUBT: f32 = 8.0;

#[derive(Clone, Copy, Debug)]
struct NeedState {
    cost: f32,
    /// The operator that meets it for that cost. For a quota, how many parts it still lacks.
    supporter: u32,
}

#[derive(Clone, Copy, Debug)]
struct OperatorState {
    /// The sum of its needs' costs.
    cost: f32,
    missing: u32,
}

#[derive(Debug, Default)]
pub struct Exploration {
    /// By operator: what one use counts for, which is more than 0.
    pub weights: Vec<f32>,
    /// By quantity: its value in the state.
    pub values: Vec<f64>,
    /// The operators whose needs hold in the state, and the needs that do.
    pub ready: Vec<OperatorId>,
    pub met: Vec<NeedId>,
    pub here: Position,
    needs: Vec<NeedState>,
    operators: Vec<OperatorState>,
    queue: BinaryHeap<Reverse<u64>>,
    /// Nanoseconds, by estimate.
    work: usize,
}

impl Exploration {
    /// 0 if it holds, and infinite if it cannot be met.
    #[inline]
    pub fn cost(&self, need: NeedId) -> f32 {
        self.needs[need as usize].cost
    }

    /// The best operator for a need that is no quota, does not hold, and can be met.
    pub fn supporter(&self, need: NeedId) -> OperatorId {
        self.needs[need as usize].supporter
    }

    /// What the operator's needs cost, if they can be met.
    pub fn preparation(&self, id: OperatorId) -> Option<f32> {
        let operator = self.operators[id as usize];
        (operator.missing == 0).then_some(operator.cost)
    }

    pub fn explore(&mut self, ground: &Ground, frame: &Frame<'_>) {
        self.begin(ground, frame);
        // What holds is passed on first, so that `ready` is whole even if the rest is cut short.
        let mut next = 0;
        while let Some(&need) = self.met.get(next) {
            self.pass_on(ground, need, 0.0);
            next += 1;
        }
        while let Some(Reverse(key)) = self.queue.pop() {
            let (cost, need) = (f32::from_bits((key >> 32) as u32), key as NeedId);
            self.work += 20;
            // An amount may call for more operators than the cheapest, so numbers need them all.
            if need == ground.goal && ground.quantities.is_empty() {
                break;
            }
            if cost == self.cost(need) {
                self.pass_on(ground, need, cost);
            }
        }
        frame.store.charge(self.work);
    }

    fn begin(&mut self, ground: &Ground, frame: &Frame<'_>) {
        self.here = frame.here();
        self.work = 100 + 5 * ground.wanted.len() + 2 * ground.operators.len();
        self.queue.clear();
        self.ready.clear();
        self.met.clear();
        self.values.clear();
        self.values.extend(ground.quantities.iter().map(|quantity| quantity.value(frame)));
        self.needs.resize(ground.needs.len(), NeedState { cost: f32::INFINITY, supporter: 0 });
        for &id in &ground.wanted {
            let (holds, supporter) = match &ground.needs[id as usize] {
                Need::Quota { count, .. } => (*count == 0, *count as u32),
                Need::AtLeast { quantity, least } => (self.values[*quantity] >= *least, 0),
                Need::Bits(_) | Need::Test { .. } => (ground.holds(id, frame), 0),
            };
            let cost = if holds { 0.0 } else { f32::INFINITY };
            self.needs[id as usize] = NeedState { cost, supporter };
            if holds {
                self.met.push(id);
            }
        }
        self.operators.clear();
        let missing = ground.operators.iter().map(|operator| operator.needs.len() as u32);
        self.operators.extend(missing.map(|missing| OperatorState { cost: 0.0, missing }));
        for id in 0..self.operators.len() {
            if self.operators[id].missing == 0 {
                self.run(ground, id as OperatorId, 0.0);
            }
        }
    }

    /// Tells those that wait for a need what it has come to cost.
    #[inline]
    fn pass_on(&mut self, ground: &Ground, need: NeedId, cost: f32) {
        let users = ground.users.get(need);
        self.work += 3 * users.len();
        for &id in users {
            let operator = &mut self.operators[id as usize];
            (operator.cost, operator.missing) = (operator.cost + cost, operator.missing - 1);
            if let OperatorState { cost, missing: 0 } = *operator {
                self.run(ground, id, cost);
            }
        }
        for &quota in ground.quotas.get(need) {
            let lacking = &mut self.needs[quota as usize].supporter;
            *lacking = lacking.wrapping_sub(1);
            if *lacking == 0 {
                let parts = ground.needs[quota as usize].parts().iter().map(|&it| self.cost(it));
                match parts.filter(|&part| part <= cost).sum::<f32>().min(DEAREST) {
                    0.0 => {
                        self.needs[quota as usize].cost = 0.0;
                        self.met.push(quota);
                    }
                    total => self.lower(quota, total, 0),
                }
            }
        }
    }

    #[inline]
    fn run(&mut self, ground: &Ground, id: OperatorId, preparation: f32) {
        let (operator, weight) = (ground.operator(id), self.weights[id as usize]);
        if preparation == 0.0 {
            self.ready.push(id);
        }
        let base = preparation + operator.travel_from(self.here) as f32;
        self.work += 8 + 3 * operator.provides.len();
        for &Link { id: need, gain } in &operator.provides {
            let times = match gain {
                f32::INFINITY => 1.0,
                0.0 => DOUBT,
                _ => (self.gap(ground, need) as f32 / gain).max(1.0),
            };
            let cost = (base + weight * times).min(DEAREST);
            if cost < self.cost(need) {
                self.lower(need, cost, id);
            }
        }
    }

    fn gap(&self, ground: &Ground, need: NeedId) -> f64 {
        match ground.needs[need as usize] {
            Need::AtLeast { quantity, least } => least - self.values[quantity],
            _ => 0.0,
        }
    }

    #[inline]
    fn lower(&mut self, need: NeedId, cost: f32, supporter: OperatorId) {
        self.needs[need as usize] = NeedState { cost, supporter };
        // Numbers that are not negative are ordered as their bits are.
        self.queue.push(Reverse(u64::from(cost.to_bits()) << 32 | u64::from(need)));
    }
}
