//! Reads an `AStarGrid2D`.

use std::f32::consts::SQRT_2;

use goap_agent::{GRID_STEPS, GridShape};
use godot::classes::AStarGrid2D;
use godot::classes::a_star_grid_2d::{CellShape, DiagonalMode, Heuristic};
use godot::prelude::*;

use super::graph::Overrides;

/// Its shape, and the id of its first cell. `None` while it waits for `update()`, or has no area.
pub fn read_shape(grid: &AStarGrid2D) -> Option<(GridShape, Vector2i)> {
    let (region, size) = (grid.get_region(), grid.get_cell_size());
    let has_area = region.size.x > 0 && region.size.y > 0 && (size.x * size.y).is_normal();
    (has_area && !grid.is_dirty()).then_some(())?;
    let (origin, half) = (grid.get_point_position(region.position), size / 2.0);
    let shape = GridShape {
        size: [region.size.x as u32, region.size.y as u32],
        origin: origin.is_finite().then_some([origin.x, origin.y])?,
        axes: match grid.get_cell_shape() {
            CellShape::ISOMETRIC_RIGHT => [[half.x, -half.y], [half.x, half.y]],
            CellShape::ISOMETRIC_DOWN => [[half.x, half.y], [-half.x, half.y]],
            _ => [[size.x, 0.0], [0.0, size.y]],
        },
        open_sides: match grid.get_diagonal_mode() {
            DiagonalMode::ALWAYS => 0,
            DiagonalMode::AT_LEAST_ONE_WALKABLE => 1,
            DiagonalMode::ONLY_IF_NO_OBSTACLES => 2,
            _ => 3,
        },
        diagonal_rate: match grid.get_default_compute_heuristic() {
            Heuristic::MANHATTAN => SQRT_2,
            Heuristic::CHEBYSHEV => 1.0 / SQRT_2,
            _ => 1.0,
        },
    };
    Some((shape, region.position))
}

/// A cell's weight and own rates. `None` if script has changed the grid's shape meanwhile.
#[inline]
pub fn read_cell(
    grid: &mut Gd<AStarGrid2D>,
    overrides: &Overrides,
    id: Vector2i,
) -> Option<(f32, Option<[f32; 8]>)> {
    if overrides.cost.is_some() && (grid.is_dirty() || !grid.is_in_boundsv(id)) {
        return None;
    }
    let weight =
        if grid.is_point_solid(id) { f32::INFINITY } else { grid.get_point_weight_scale(id) };
    let rates = overrides.cost.is_some().then(|| {
        let has_diagonals = grid.get_diagonal_mode() != DiagonalMode::NEVER;
        GRID_STEPS.map(|[x, y]| {
            let (next, is_diagonal) = (id + Vector2i::new(x, y), x != 0 && y != 0);
            if weight.is_infinite() || is_diagonal && !has_diagonals || !grid.is_in_boundsv(next) {
                return f32::INFINITY;
            }
            // Script counts in cells, and `distance` in pixels.
            let length = if is_diagonal { SQRT_2 } else { 1.0 };
            overrides
                .cost(grid, || [id.to_variant(), next.to_variant()])
                .map_or(1.0, |cost| cost / length)
        })
    });
    Some((if weight.is_nan() { f32::INFINITY } else { weight }, rates))
}
