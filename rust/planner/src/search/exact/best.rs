//! The best that the exact search has found: a whole plan, or else the closest state.

use super::graph::{Graph, NodeId};
use crate::expand::{Arrival, Expander, Gap};
use crate::model::Value;
use crate::outcome::Step;
use crate::state::cell;
use crate::task::Task;

#[derive(Debug, Default)]
pub struct Best {
    pub gap: Gap,
    pub cost: f64,
    /// The cost of the best whole plan; infinite without one.
    pub bound: f64,
    /// The expansions when it was found.
    pub found_at: u64,
    /// Its lane and node, unless its steps are in `steps`.
    pub node: Option<(usize, NodeId)>,
    pub steps: Vec<Step>,
}

impl Best {
    #[inline]
    pub fn reset(&mut self, gap: Gap) {
        (self.gap, self.cost, self.bound) = (gap, 0.0, f64::INFINITY);
        (self.found_at, self.node) = (0, None);
        self.steps.clear();
    }

    /// Takes a whole plan that is cheaper than any before.
    #[inline]
    pub fn set_plan(&mut self, cost: f64, node: Option<(usize, NodeId)>) {
        (self.gap, self.cost, self.bound, self.node) = (Gap::NONE, cost, cost, node);
    }
}

/// The steps between a node and its root, the node's own first.
#[inline]
pub fn trace(task: &Task, expander: &Expander, graph: &Graph, id: NodeId) -> Vec<Step> {
    let (length, floors) = (graph.ancestry(id).count(), expander.costs.tables(task).0);
    let step = |id: usize| match graph.details.get(id).map(|detail| detail.arrival) {
        Some(Arrival { op, target, cost, distance }) => {
            let target = expander.store.unpack(cell::from_id(target)).into_owned();
            Step { action: task.ops[op as usize].index, target, cost, distance }
        }
        None => {
            let op = graph.nodes[id].op as usize;
            let (action, cost) = (task.ops[op].index, floors[op]);
            Step { action, target: Value::Null, cost, distance: 0.0 }
        }
    };
    let mut ids = graph.ancestry(id);
    (0..length).map(|_| step(ids.next().unwrap_or_default())).collect()
}
