//! A path that is being walked, and how far along it the walker is.

use goap_planner::embed::Position;

use super::geometry::{HEADROOM, dot, levelled, offset};
use crate::settings::default_reach;

/// A walker that is this many metres below its path on a mesh has fallen off it.
const FALL: f32 = 4.0;

#[derive(Debug, Default)]
pub(super) struct Route {
    pub points: Vec<Position>,
    pub landings: Vec<usize>,
    pub next: usize,
    /// Where the target was when the path was found.
    pub target: Position,
    pub age: f64,
    pub is_on_graph: bool,
}

impl Route {
    /// Whether the way to the point at `index` is a link, or too steep and high to be walked.
    pub fn is_leap(&self, index: usize) -> bool {
        let Some(&[from, to]) = self.points.get(index.saturating_sub(1)..=index) else {
            return false;
        };
        let [x, y, z] = offset(from, to);
        from.is_3d && (self.landings.contains(&index) || y.abs() > x.hypot(z).max(HEADROOM))
    }

    pub fn is_far_above(&self, here: Position) -> bool {
        let mut ends = self.points.iter().skip(self.next.saturating_sub(1)).take(2).peekable();
        here.is_3d
            && !self.is_on_graph
            && ends.peek().is_some()
            && ends.all(|end| end.y - here.y > FALL)
    }

    /// Skips the corners that the walker is at, or has just gone by. On the ground its height does
    /// not count, since that is up to its shape and the floor, which a path only roughly follows.
    pub fn pass_corners(&mut self, here: Position, stride: f64) {
        let near = default_reach(here.is_3d);
        while let Some(&corner) = self.points.get(self.next) {
            let headroom = match self.next {
                0 => 2.0 * HEADROOM,
                next if self.is_leap(next) => HEADROOM,
                _ => f64::INFINITY,
            };
            let here = levelled(here, corner, headroom);
            let distance = here.distance_to(corner);
            let before = self.next.checked_sub(1).map(|index| self.points[index]);
            let is_past =
                before.is_some_and(|it| dot(offset(it, corner), offset(corner, here)) > 0.0);
            if distance > (stride / 2.0).min(near / 16.0) && !(is_past && distance <= near) {
                break;
            }
            self.next += 1;
        }
    }
}
