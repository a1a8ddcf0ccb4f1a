//! A grid of cells, square or slanted.

use goap_planner::embed::{Leg, Position};

use super::layout::{Access, Layout, Ticks, ticks, units};

/// The steps to a cell's neighbours: the four sides, then the four corners.
pub const GRID_STEPS: [[i32; 2]; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// Where a grid's cells lie, and how they join.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GridShape {
    /// How many columns and rows it has.
    pub size: [u32; 2],
    /// The position of the first cell.
    pub origin: [f32; 2],
    /// The way to the next column, and to the next row. They must not be parallel.
    pub axes: [[f32; 2]; 2],
    /// How many of the two cells beside a diagonal step must be open; 3 forbids such steps.
    pub open_sides: u8,
    /// What a diagonal step costs for each unit of its length.
    pub diagonal_rate: f32,
}

/// A grid, row after row.
#[derive(Clone, Debug)]
pub struct Grid {
    shape: GridShape,
    /// The length of each of [`GRID_STEPS`].
    lengths: [Ticks; 8],
    /// What entering each cell costs for each unit walked. It is infinite for a solid one.
    weights: Vec<f32>,
    /// Each cell's own factors for [`GRID_STEPS`]; empty if it has none.
    rates: Vec<[f32; 8]>,
    least_rate: f64,
}

impl Grid {
    /// One that is solid all over.
    pub fn new(shape: GridShape) -> Self {
        let [[a, b], [c, d]] = shape.axes.map(|axis| axis.map(f64::from));
        let lengths = GRID_STEPS
            .map(|step| step.map(f64::from))
            .map(|[x, y]| ticks((a * x + c * y).hypot(b * x + d * y)));
        let weights = vec![f32::INFINITY; shape.size[0] as usize * shape.size[1] as usize];
        Self { shape, lengths, weights, rates: Vec::new(), least_rate: 0.0 }
    }

    /// Its shape.
    pub fn shape(&self) -> &GridShape {
        &self.shape
    }

    /// A cell's weight, which is infinite if it is solid, and its own rates for [`GRID_STEPS`].
    pub fn cell(&self, index: usize) -> (f32, Option<[f32; 8]>) {
        (self.weights[index], self.rates.get(index).copied())
    }

    /// Changes them. No number may be negative or NaN, and all cells have rates or none has.
    pub fn set_cell(&mut self, index: usize, (weight, rates): (f32, Option<[f32; 8]>)) {
        self.weights[index] = weight;
        match rates {
            Some(rates) => {
                self.rates.resize(self.weights.len(), [f32::INFINITY; 8]);
                self.rates[index] = rates;
            }
            None => self.rates.clear(),
        }
    }

    /// Works out, and returns, the least that a unit of walking costs.
    pub(super) fn finish(&mut self) -> f64 {
        let least = |all: &[f32]| f64::from(all.iter().copied().fold(1.0, f32::min));
        let own = if self.rates.is_empty() {
            least(&[self.shape.diagonal_rate])
        } else {
            least(self.rates.as_flattened())
        };
        self.least_rate = least(&self.weights) * own;
        self.least_rate
    }

    fn coordinates(&self, point: u32) -> [i32; 2] {
        [(point % self.shape.size[0]) as i32, (point / self.shape.size[0]) as i32]
    }

    fn point(&self, [x, y]: [i32; 2]) -> Option<u32> {
        let [columns, rows] = self.shape.size;
        ((x as u32) < columns && (y as u32) < rows).then(|| y as u32 * columns + x as u32)
    }

    fn open_point(&self, cell: [i32; 2]) -> Option<u32> {
        self.point(cell).filter(|&point| self.weights[point as usize].is_finite())
    }

    /// How many columns and rows a way leads.
    fn in_cells(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [[a, b], [c, d]] = self.shape.axes.map(|axis| axis.map(f64::from));
        [x * d - y * c, y * a - x * b].map(|it| it / (a * d - b * c))
    }

    /// The cell whose point is nearest, which may be outside the grid.
    fn cell_at(&self, at: Position) -> [i32; 2] {
        let [x, y] = self.shape.origin;
        // A grid's points are at its cells' corners unless it has an offset, so a tie goes down.
        self.in_cells([f64::from(at.x - x), f64::from(at.y - y)]).map(|it| (it - 0.5).ceil() as i32)
    }

    pub(super) fn point_at(&self, at: Position) -> Option<u32> {
        self.point(self.cell_at(at))
    }

    pub(super) fn is_open_at(&self, at: Position) -> bool {
        self.open_point(self.cell_at(at)).is_some()
    }

    /// The sphere in which a cell's change from how it was in `old` counts, and whether it opens a way.
    pub(super) fn change(&self, old: &Self, index: usize) -> (Position, f64, bool) {
        let ((weight, rates), (old_weight, old_rates)) = (self.cell(index), old.cell(index));
        let is_cheaper =
            |(new, old): ([f32; 8], [f32; 8])| new.iter().zip(old).any(|it| *it.0 < it.1);
        let opens = weight < old_weight
            || rates.is_some() != old_rates.is_some()
            || rates.zip(old_rates).is_some_and(is_cheaper);
        // A diagonal step past its corner may have depended on it.
        (self.position(index as u32), units(self.lengths[0].max(self.lengths[1])) * 1.01, opens)
    }

    /// The open points in a box that holds a circle.
    fn open_points_around(&self, at: Position, radius: f64) -> impl Iterator<Item = u32> {
        let (centre, across, down) =
            (self.cell_at(at), self.in_cells([radius, 0.0]), self.in_cells([0.0, radius]));
        let [columns, rows] = [0, 1].map(|axis| {
            let span = (across[axis].hypot(down[axis]) + 1.0) as i32;
            centre[axis].saturating_sub(span).max(0)
                ..=centre[axis].saturating_add(span).min(self.shape.size[axis] as i32 - 1)
        });
        rows.flat_map(move |y| columns.clone().filter_map(move |x| self.open_point([x, y])))
    }

    fn nearest_open_point(&self, at: Position) -> Option<u32> {
        let mut radius = f64::from(self.shape.axes[0][0].hypot(self.shape.axes[0][1]));
        self.weights.iter().any(|weight| weight.is_finite()).then_some(())?;
        while radius.is_finite() {
            let near = self
                .open_points_around(at, radius)
                .map(|point| (self.position(point).distance_to(at), point));
            if let Some((_, point)) =
                near.filter(|it| it.0 <= radius).min_by(|a, b| a.0.total_cmp(&b.0))
            {
                return Some(point);
            }
            radius *= 2.0;
        }
        None
    }
}

impl Layout for Grid {
    fn len(&self) -> usize {
        self.weights.len()
    }

    fn position(&self, point: u32) -> Position {
        let ([x, y], GridShape { origin, axes: [across, down], .. }) =
            (self.coordinates(point).map(|it| it as f32), self.shape);
        Position::new_2d(
            origin[0] + x * across[0] + y * down[0],
            origin[1] + x * across[1] + y * down[1],
        )
    }

    #[inline]
    fn links(&self, point: u32, mut visit: impl FnMut(u32, Ticks)) {
        if self.weights[point as usize].is_infinite() {
            return;
        }
        let ([x, y], own) = (self.coordinates(point), self.rates.get(point as usize));
        let mut is_open = [false; 4];
        let count = if self.shape.open_sides > 2 { 4 } else { 8 };
        for (step, [dx, dy]) in GRID_STEPS.into_iter().enumerate().take(count) {
            let Some(next) = self.open_point([x + dx, y + dy]) else { continue };
            let usual = if step < 4 {
                is_open[step] = true;
                1.0
            } else if u8::from(is_open[step - 4]) + u8::from(is_open[(step - 3) % 4])
                >= self.shape.open_sides
            {
                self.shape.diagonal_rate
            } else {
                continue;
            };
            let rate = f64::from(own.map_or(usual, |it| it[step]))
                * f64::from(self.weights[next as usize]);
            if rate == 1.0 {
                visit(next, self.lengths[step]);
            } else if rate.is_finite() {
                visit(next, (self.lengths[step] as f64 * rate).ceil() as Ticks);
            }
        }
    }

    #[inline]
    fn estimate(&self, from: u32, to: u32) -> Ticks {
        let (from, to) = (self.coordinates(from), self.coordinates(to));
        let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
        let (across, down) = (u64::from(dx.unsigned_abs()), u64::from(dy.unsigned_abs()));
        let diagonals = if self.shape.open_sides > 2 { 0 } else { across.min(down) };
        let diagonal = self.lengths[if (dx < 0) == (dy < 0) { 4 } else { 5 }];
        let parts = [
            (diagonals, diagonal),
            (across - diagonals, self.lengths[0]),
            (down - diagonals, self.lengths[1]),
        ];
        (parts.iter().map(|&(count, length)| count as f64 * length as f64).sum::<f64>()
            * self.least_rate) as Ticks
    }

    fn start(&self, from: Position) -> Option<Access> {
        let point =
            self.open_point(self.cell_at(from)).or_else(|| self.nearest_open_point(from))?;
        Some(Access::at_point(self, point))
    }

    /// A target anywhere in an open cell is walked up to from that cell's point.
    fn end(&self, leg: &Leg) -> Option<Access> {
        let point = self.open_point(self.cell_at(leg.to))?;
        let gap = ticks(self.position(point).distance_to(leg.to));
        Some(Access { at: leg.to, points: [(point, gap)].into_iter().collect() })
    }

    /// With the default reach, a cell next to the target's own or to its body will do, however
    /// large the cells are.
    fn sides(&self, leg: &Leg) -> Vec<Access> {
        let (own, radius) = (self.cell_at(leg.to), leg.edges.map_or(0.0, |it| it.radius()));
        let is_beside = |&point: &u32| {
            let (at, [x, y]) = (self.position(point), self.coordinates(point));
            let is_next = (x - own[0]).abs() + (y - own[1]).abs() == 1 && self.point(own).is_some();
            let is_at_edge = leg.is_solid() && leg.spot(at).distance_to(at) <= self.zigzag();
            leg.edges.is_some() && (is_next || is_at_edge)
        };
        let sides = self.open_points_around(leg.to, radius + self.zigzag()).filter(is_beside);
        sides.map(|it| Access::at_point(self, it)).collect()
    }

    fn points_in_reach(&self, leg: &Leg) -> Vec<u32> {
        let radius = leg.reach + leg.edges.map_or(0.0, |it| it.radius());
        self.open_points_around(leg.to, radius)
            .filter(|&it| leg.is_near(self.position(it)))
            .collect()
    }

    fn zigzag(&self) -> f64 {
        0.99 * units(self.lengths[0].max(self.lengths[1]))
    }
}
