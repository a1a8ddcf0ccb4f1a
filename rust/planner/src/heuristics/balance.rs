//! The least cost at which uses of ops, in any order and any fractions, add up to given net
//! changes. Admissible. It is a small linear program, solved by the dual simplex method, whose
//! value is a valid bound after any number of pivots.

use crate::simplex::{ZERO, pivot};

/// Deficits below this are rounding errors.
const MET: f64 = 1e-7;

/// A dictionary: each row is a constant and a factor for each op. The first row is the cost, and
/// each other must end up at 0 or more.
#[derive(Debug, Default)]
pub struct Balance {
    cells: Vec<f64>,
    columns: usize,
    spare: Vec<f64>,
}

impl Balance {
    pub fn begin(&mut self, costs: impl Iterator<Item = f64>) {
        self.cells.clear();
        self.cells.push(0.0);
        self.cells.extend(costs);
        self.columns = self.cells.len();
    }

    /// Requires the ops' changes, each times `sign`, to add up to `least` or more.
    pub fn require(&mut self, changes: &[f64], sign: f64, least: f64) {
        self.cells.push(-least);
        self.cells.extend(changes.iter().map(|change| change * sign));
    }

    pub fn size(&self) -> usize {
        self.cells.len()
    }

    /// The bound, which is infinite if the requirements contradict each other.
    pub fn solve(&mut self) -> f64 {
        let Self { cells, columns, spare } = self;
        for _ in 0..2 * cells.len() / *columns {
            let rows = (*columns..cells.len()).step_by(*columns);
            let worst = rows.min_by(|&a, &b| cells[a].total_cmp(&cells[b]));
            let Some(row) = worst.filter(|&row| cells[row] < -MET) else { break };
            let factors = &cells[row..row + *columns];
            let price = |column: usize| cells[column] / factors[column];
            let useful = (1..*columns).filter(|&column| factors[column] > ZERO);
            let Some(column) = useful.min_by(|&a, &b| price(a).total_cmp(&price(b))) else {
                let is_sure = factors[1..].iter().all(|&factor| factor <= 0.0);
                return if is_sure { f64::INFINITY } else { cells[0] };
            };
            pivot(cells, *columns, (row, column), spare);
        }
        cells[0]
    }
}
