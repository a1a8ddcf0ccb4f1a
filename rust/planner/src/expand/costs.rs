//! The least that each op can cost in one search.

use crate::analysis::Outlook;
use crate::model::Travel;
use crate::state::{Scene, Store};
use crate::task::{Price, Share, Task, is_set};

#[derive(Debug, Default)]
pub struct Costs {
    /// By op: the least cost at distance 0, or infinity if it is ruled out. Empty if the task's
    /// constant costs hold.
    floors: Vec<f64>,
    shares: Vec<Share>,
    /// By op: the least that a walk adds for each unit of straight line.
    slopes: Vec<f64>,
    /// The least slope of any op that walks.
    pub rate: f64,
}

impl Costs {
    #[inline]
    pub fn begin(&mut self, scene: Scene<'_>, store: &Store, enabled: &[u64], all_enabled: bool) {
        self.floors.clear();
        self.slopes.clear();
        self.rate = 0.0;
        if !all_enabled || scene.task.constant_costs.is_none() {
            self.work_out(scene, store, enabled);
        }
    }

    fn work_out(&mut self, scene: Scene<'_>, store: &Store, enabled: &[u64]) {
        let Scene { task, snapshot } = scene;
        let per_unit = match snapshot.travel {
            Travel::Straight => 1.0,
            Travel::Paths { least_per_unit } => least_per_unit.max(0.0),
        };
        let mut rate = f64::INFINITY;
        for (position, op) in task.ops.iter().enumerate() {
            let (floor, slope) = match &op.price {
                Price::Constant(cost) => (*cost, 0.0),
                Price::Walk if snapshot.speed > 0.0 => (1.0, snapshot.speed.recip()),
                Price::Walk => (0.0, 0.0),
                Price::Formula(cost) => Outlook::new(scene, store, None).least_cost(cost),
            };
            let slope = if op.action.walks { slope * per_unit } else { 0.0 };
            let is_usable = floor >= 0.0 && floor.is_finite() && slope.is_finite();
            let (floor, slope) = if is_usable { (floor, slope) } else { (0.0, 0.0) };
            let is_enabled = is_set(enabled, position as u32);
            self.floors.push(if is_enabled { floor } else { f64::INFINITY });
            self.slopes.push(slope);
            if op.action.walks && is_enabled {
                rate = rate.min(slope);
            }
        }
        self.rate = if rate.is_finite() { rate } else { 0.0 };
        self.shares.clear();
        self.shares.extend(task.landmarks.shares(&task.relaxed, &self.floors));
    }

    /// The floors by op, and the shares by landmark.
    #[inline]
    pub fn tables<'a>(&'a self, task: &'a Task) -> (&'a [f64], &'a [Share]) {
        match &task.constant_costs {
            Some((costs, shares)) if self.floors.is_empty() => (costs, shares),
            _ => (&self.floors, &self.shares),
        }
    }

    /// The op's floor and slope.
    pub fn line(&self, task: &Task, op: usize) -> (f64, f64) {
        (self.tables(task).0[op], self.slopes.get(op).copied().unwrap_or_default())
    }
}
