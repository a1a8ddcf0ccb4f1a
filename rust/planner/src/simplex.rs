//! The simplex method's one step, on a dictionary: rows of a constant and a factor for each variable.

/// Entries nearer to zero than this are rounding errors.
pub const ZERO: f64 = 1e-9;

/// Swaps the variable of the row that starts at `row` with that of a column. `spare` is a buffer.
pub fn pivot(cells: &mut [f64], width: usize, (row, column): (usize, usize), spare: &mut Vec<f64>) {
    spare.clear();
    spare.extend_from_slice(&cells[row..row + width]);
    let scale = -std::mem::replace(&mut spare[column], -1.0).recip();
    spare.iter_mut().for_each(|cell| *cell *= scale);
    for other in cells.chunks_exact_mut(width).filter(|other| other[column] != 0.0) {
        let factor = std::mem::take(&mut other[column]);
        other.iter_mut().zip(&*spare).for_each(|(cell, pivot)| *cell += factor * pivot);
    }
    cells[row..row + width].copy_from_slice(spare);
}
