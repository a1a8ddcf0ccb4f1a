//! Bounds numbers by what there is to make them from: three berries make no meal of four.
//!
//! The bounds of the analysis know that taking a berry raises a bag's count, but not that berries
//! run out. Here each number that can never fall below 0 is a stock, and each op a flow that takes
//! from some stocks and gives to others. In whatever order the ops run, their flows leave no stock
//! below 0, which is a linear program. The objects that the same ops may use share their stocks.
//!
//! `changes` reads what an effect does to a stock, `network` gathers the flows, and `program` solves.

mod changes;
mod network;
mod program;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Outlook, Range};
use crate::model::ObjectId;
use crate::state::Evidence;
use changes::Stock;
use network::{Network, Pool};
use program::Program;

/// How often the counts of uses are rounded down and the program is solved again.
const ROUNDS: usize = 4;

/// How far the number of one agent or object can get.
#[derive(Clone, Copy, Debug)]
struct Limit {
    fall: f64,
    rise: f64,
    most: f64,
}

#[derive(Debug, Default)]
pub struct Supply {
    limits: FxHashMap<Pool, Limit>,
    /// By model: the number of the set of ops that may use it.
    kinds: FxHashMap<ObjectId, u32>,
    /// The ops that there is too little for, though each of their conditions may hold by itself.
    starved: FxHashSet<usize>,
}

/// Leaves a whole number whole, and gives any other some room for the tolerance of comparisons.
fn loosen(bound: f64) -> f64 {
    if (bound - bound.round()).abs() < 1e-7 { bound.round() } else { bound + 1e-3 }
}

impl Supply {
    /// `outlook` has final bounds, and `evidence` the ops that may run. `None` if it is too much work.
    pub fn of(outlook: Outlook<'_>, evidence: &Evidence, start: &[u64]) -> Option<Self> {
        let mut network = Network::of(outlook, evidence, start);
        let mut program = Program::new(&network, outlook.store)?;
        for _ in 0..ROUNDS {
            let mut is_tighter = false;
            for (index, flow) in network.flows.iter_mut().enumerate().filter(|it| it.1.is_counted) {
                let uses = program.most_uses(index)?;
                flow.most = loosen(uses).floor();
                is_tighter |= flow.most < uses - 1e-6;
            }
            if !is_tighter {
                break;
            }
            program = Program::new(&network, outlook.store)?;
        }
        let mut limits = FxHashMap::default();
        for (index, (&pool, &stock)) in network.pools.iter().enumerate() {
            let [is_fed, is_drawn] = network.directions(index);
            let mut change = |sign| program.most_change(index, sign).map(loosen);
            let rise = if is_fed { change(1.0)? } else { 0.0 };
            let only_falls = is_drawn && !is_fed && !network.leaks(index);
            let fall = if only_falls { change(-1.0)? } else { f64::INFINITY };
            // What goes round may all end up on one object.
            let own_rise = if is_drawn && is_fed { f64::INFINITY } else { rise };
            limits.insert(pool, Limit { fall, rise: own_rise, most: stock + rise });
        }
        Some(Self { limits, starved: network.starved_ops(), kinds: network.kinds })
    }

    pub fn starves(&self, op: usize) -> bool {
        self.starved.contains(&op)
    }

    /// Narrows the range of a slot that began at `first`.
    pub fn limit_slot(&self, word: usize, first: f64, range: &mut Range) {
        self.limit((Stock::Slot(word), 0), first, range);
    }

    /// The same for a member of the object with this model.
    pub fn limit_member(&self, (model, member): (ObjectId, u32), first: f64, range: &mut Range) {
        if let Some(&kind) = self.kinds.get(&model) {
            self.limit((Stock::Member(member), kind), first, range);
        }
    }

    fn limit(&self, pool: Pool, first: f64, range: &mut Range) {
        if let Some(limit) = self.limits.get(&pool) {
            range.low = range.low.max((first - limit.fall).max(0.0));
            range.high = range.high.min((first + limit.rise).min(limit.most));
        }
    }
}
