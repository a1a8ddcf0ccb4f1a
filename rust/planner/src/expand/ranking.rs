//! Orders an op's targets by what they would cost, and asks for no more paths than that takes.
//!
//! Targets come in by their straight lines, which bound their costs. The best so far is given out
//! once no target that is still to come could beat it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{bar_passages, route};
use crate::host::{Host, Later, NoHost};
use crate::model::{Near, Travel, Value};
use crate::state::{Asker, Frame, Scene};
use crate::task::Price;

pub(super) struct Ranked {
    pub near: Near,
    /// Whether its rank is more than a bound.
    pub is_final: bool,
}

#[derive(Debug, Default)]
pub(super) struct Ranking {
    /// The bits of each rank and straight line, which order as such floats do, and the member.
    heap: BinaryHeap<Reverse<(u64, u64, usize, bool)>>,
    op: usize,
    reach: f64,
    /// The least that a path costs for each unit, if paths are asked for.
    per_unit: Option<f64>,
    /// No rank is below the first plus the second times the straight line.
    line: (f64, f64),
}

impl Ranking {
    /// `line` bounds the op's cost.
    pub fn begin(
        &mut self,
        Scene { task, snapshot }: Scene<'_>,
        position: usize,
        line: (f64, f64),
    ) {
        let op = &task.ops[position];
        self.heap.clear();
        self.per_unit = match snapshot.travel {
            Travel::Paths { least_per_unit } if op.action.walks => Some(least_per_unit.max(0.0)),
            _ => None,
        };
        (self.op, self.reach) = (position, op.action.most_reach(snapshot.default_reach));
        self.line = if op.ranks_by_cost { line } else { (0.0, self.per_unit.unwrap_or(1.0)) };
    }

    /// The best so far, unless the one that comes next may be better.
    #[inline]
    pub fn take_best(&mut self, coming: Option<Near>) -> Option<Ranked> {
        let &Reverse((rank, straight, member, is_final)) = self.heap.peek()?;
        let bound =
            |(way, _): Near| self.line.0 + if way > self.reach { self.line.1 * way } else { 0.0 };
        coming.is_none_or(|it| f64::from_bits(rank) <= bound(it)).then(|| self.heap.pop())?;
        Some(Ranked { near: (f64::from_bits(straight), member), is_final })
    }

    /// Takes in a target, by the least that its walk can be.
    pub fn add(&mut self, frame: &Frame<'_>, near: Near, target: &Value, host: &mut dyn Host) {
        let (leg, straight) = route(frame, self.op, target, &mut NoHost).unwrap_or_default();
        let least =
            leg.zip(self.per_unit).map(|(leg, per_unit)| host.least(&leg).max(straight * per_unit));
        self.push(frame, (near, target), least.unwrap_or(straight), least.is_none());
    }

    /// Takes a target in again by its path, and says whether it has one.
    pub fn price(
        &mut self,
        frame: &Frame<'_>,
        near: Near,
        target: &Value,
        host: &mut Asker<'_>,
    ) -> Result<bool, Later> {
        let leg = route(frame, self.op, target, host)?.0;
        bar_passages(frame, host)?;
        let cost = match leg {
            Some(leg) => host.estimate(&leg)?.map(|it| it.cost),
            None => Some(0.0),
        };
        Ok(cost.inspect(|&cost| self.push(frame, (near, target), cost, true)).is_some())
    }

    fn push(
        &mut self,
        frame: &Frame<'_>,
        (near, target): (Near, &Value),
        distance: f64,
        is_final: bool,
    ) {
        let op = &frame.scene.task.ops[self.op];
        frame.store.charge(60);
        let rank = match &op.price {
            Price::Formula(cost) if op.ranks_by_cost => {
                let cost = frame.step(self.op, target, distance).number(cost, &mut NoHost);
                cost.ok().filter(|cost| *cost >= 0.0).unwrap_or(f64::INFINITY)
            }
            _ => distance,
        };
        self.heap.push(Reverse(((rank + 0.0).to_bits(), near.0.to_bits(), near.1, is_final)));
    }
}
