//! The linear program of a network, solved for one goal after another by the simplex method.

use super::network::Network;
use crate::simplex::{ZERO, pivot};
use crate::state::Store;

/// A search cannot pause in it, so it gives up on a larger table, or after visiting more cells.
const MOST_CELLS: usize = 1 << 17;
const MOST_WORK: usize = 1 << 24;

/// Its first rows must stay at 0 or more: one for each pool, and one for each flow that has a most.
/// The rest only follow what each pool gains and each flow carries.
pub struct Program<'a> {
    cells: Vec<f64>,
    width: usize,
    constraints: usize,
    pools: usize,
    spare: Vec<f64>,
    work: usize,
    store: &'a Store,
}

impl<'a> Program<'a> {
    /// It starts where nothing flows.
    pub fn new(network: &Network, store: &'a Store) -> Option<Self> {
        let (pools, flows) = (network.pools.len(), &network.flows);
        let capped = || flows.iter().enumerate().filter(|it| it.1.most.is_finite());
        let (width, constraints) = (1 + flows.len(), pools + capped().count());
        let size = width * (constraints + pools + flows.len());
        let mut cells = (size <= MOST_CELLS).then(|| vec![0.0; size])?;
        for (index, &stock) in network.pools.values().enumerate() {
            cells[index * width] = stock;
        }
        for (row, (index, flow)) in (pools..).zip(capped()) {
            (cells[row * width], cells[row * width + 1 + index]) = (flow.most, -1.0);
        }
        for (index, flow) in flows.iter().enumerate() {
            for &(pool, rate) in &flow.rates {
                cells[pool * width + 1 + index] = rate;
                cells[(constraints + pool) * width + 1 + index] = rate;
            }
            cells[(constraints + pools + index) * width + 1 + index] = 1.0;
        }
        store.charge(size);
        Some(Self { cells, width, constraints, pools, spare: Vec::new(), work: 0, store })
    }

    pub fn most_uses(&mut self, flow: usize) -> Option<f64> {
        self.maximize(self.constraints + self.pools + flow, 1.0)
    }

    /// The most that a pool can gain, or with a sign of -1 lose.
    pub fn most_change(&mut self, pool: usize, sign: f64) -> Option<f64> {
        self.maximize(self.constraints + pool, sign)
    }

    /// The greatest value of a row times `sign`, which may be infinite.
    fn maximize(&mut self, goal: usize, sign: f64) -> Option<f64> {
        let Self { cells, width, spare, work, .. } = self;
        let goal = goal * *width;
        while let Some(column) = (1..*width).find(|&it| sign * cells[goal + it] > ZERO) {
            let rows = (0..self.constraints).map(|it| it * *width);
            let room = |row: usize| cells[row].max(0.0) / -cells[row + column];
            let binding = rows.filter(|&row| cells[row + column] < -ZERO);
            let Some(row) = binding.min_by(|&a, &b| room(a).total_cmp(&room(b))) else {
                return Some(f64::INFINITY);
            };
            pivot(cells, *width, (row, column), spare);
            self.store.charge(cells.len() / 16);
            *work += cells.len() / 4;
            if *work > MOST_WORK {
                return None;
            }
        }
        Some(sign * cells[goal])
    }
}
