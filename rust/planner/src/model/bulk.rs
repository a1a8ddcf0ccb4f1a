//! The room that a solid body takes up.

use super::Position;

/// An upright box with rounded sides, which covers circles, capsules and rectangles exactly. The
/// default is a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bulk {
    /// The way from the body's position to either end of a line on the ground: x and y in 2D, and
    /// x and z in 3D.
    pub spine: [[f32; 2]; 2],
    /// How far the box reaches to either side of that line.
    pub half_width: f32,
    /// How much is added all round it.
    pub rounding: f32,
    /// How far its foot and its top are above its position, in 3D.
    pub heights: [f32; 2],
    /// Whether it is a link that bars the way, to whose ends any reach counts.
    pub is_link: bool,
}

impl Bulk {
    /// What a walk with this reach, or else the default one, counts it from.
    #[inline]
    pub fn edges(bulk: Option<&Self>, reach: Option<f64>) -> Option<Self> {
        Some(bulk.copied().unwrap_or_default()).filter(|it| reach.is_none() || it.is_link)
    }

    /// The point of a body at `at` that is nearest to `from`.
    pub fn nearest(&self, at: Position, from: Position) -> Position {
        let [[ax, ay], [bx, by]] = self.spine;
        let (x, y) =
            (from.x - at.x - ax, if at.is_3d { from.z - at.z } else { from.y - at.y } - ay);
        let length = (bx - ax).hypot(by - ay);
        let (cos, sin) =
            if length > 0.0 { ((bx - ax) / length, (by - ay) / length) } else { (1.0, 0.0) };
        let along = (x * cos + y * sin).min(length).max(0.0);
        let across = (y * cos - x * sin).min(self.half_width).max(-self.half_width);
        let (core_x, core_y) = (along * cos - across * sin, along * sin + across * cos);
        let share =
            (self.rounding / (x - core_x).hypot(y - core_y).max(f32::MIN_POSITIVE)).min(1.0);
        let (x, y) = (ax + core_x + (x - core_x) * share, ay + core_y + (y - core_y) * share);
        if at.is_3d {
            let height = from.y.min(at.y + self.heights[1]).max(at.y + self.heights[0]);
            Position { x: at.x + x, y: height, z: at.z + y, ..at }
        } else {
            Position { x: at.x + x, y: at.y + y, ..at }
        }
    }

    /// No part of it is farther from its position along the ground.
    pub fn radius(&self) -> f64 {
        let far = self.spine.map(|[x, y]| x.hypot(y));
        let is_centred = self.spine[0] == self.spine[1].map(|it| -it);
        let corner = if is_centred {
            far[0].hypot(self.half_width)
        } else {
            far[0].max(far[1]) + self.half_width
        };
        f64::from(corner + self.rounding)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_point_lies_on_the_edge_or_is_the_point_inside() {
        let wall = Bulk { spine: [[0.0, -50.0], [0.0, 50.0]], half_width: 5.0, ..Bulk::default() };
        let disc = Bulk { rounding: 10.0, ..Bulk::default() };
        let at = |x, y| Position::new_2d(x, y);
        for (bulk, from, nearest) in [
            (wall, at(130.0, 20.0), at(105.0, 20.0)),
            (wall, at(0.0, -90.0), at(95.0, -50.0)),
            (wall, at(101.0, 3.0), at(101.0, 3.0)),
            (disc, at(130.0, 40.0), at(106.0, 8.0)),
            (Bulk::default(), at(7.0, 7.0), at(100.0, 0.0)),
        ] {
            assert!(bulk.nearest(at(100.0, 0.0), from).distance_to(nearest) < 1e-3, "{from}");
        }
    }
}
