//! A path that is being walked, and how far along it the walker is.

use goap_planner::embed::Position;

use super::geometry::{HEADROOM, dot, levelled, nearest_on_stretch, offset};
use crate::host::Way;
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
    /// What a unit of it costs, on average.
    pub rate: f64,
    pub zigzag: f64,
    /// How far its end is from the target.
    pub gap: f64,
}

impl Route {
    pub fn way(&self) -> Way {
        match (self.is_leap(self.next), self.is_on_graph) {
            (true, _) => Way::Leap,
            (_, true) => Way::Line,
            _ if self.landings.contains(&self.next) => Way::Link,
            _ => Way::Mesh,
        }
    }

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
            if distance > (stride / 2.0).min(near / 16.0)
                && !(is_past && distance <= near.max(stride))
            {
                break;
            }
            self.next += 1;
        }
    }

    /// Leaves out the points at which a 2D path does not turn. A tile map has one for each cell.
    pub fn straighten(&mut self) {
        let (mut kept, landings) = (0, std::mem::take(&mut self.landings));
        for index in 1..self.points.len() {
            let (before, point) = (self.points[kept], self.points[index]);
            let is_on_the_way =
                |&after| nearest_on_stretch(point, before, after).distance_to(point) < 0.01;
            let [lands, takes_off] = [index, index + 1].map(|it| landings.contains(&it));
            if lands || takes_off || !self.points.get(index + 1).is_some_and(is_on_the_way) {
                kept += 1;
                self.landings.extend(lands.then_some(kept));
                self.points[kept] = point;
            }
        }
        self.points.truncate(kept + 1);
    }

    /// Passes the next corner if it is near. A 2D mesh, such as a tile map's, may reach right up to
    /// the walls, and then a body comes no nearer to a corner than its own width allows.
    pub fn brush_corner(&mut self, here: Position) -> bool {
        let is_corner = !here.is_3d && !self.is_on_graph && self.next + 1 < self.points.len();
        let is_near =
            is_corner && self.points[self.next].distance_to(here) <= 2.0 * default_reach(false);
        self.next += usize::from(is_near);
        is_near
    }

    pub fn rest(&self) -> &[Position] {
        self.points.get(self.next..).unwrap_or_default()
    }

    /// Passes the next corner for a walker that others have pushed nearer to the stretch after it.
    pub fn catch_up(&mut self, here: Position) {
        let gap = |end: usize| {
            let ends = self
                .points
                .get(end.checked_sub(1)?..=end)
                .filter(|_| !self.landings.contains(&end))?;
            Some(nearest_on_stretch(here, ends[0], ends[1]).distance_to(here))
        };
        let is_near = |next: f64| {
            next < 2.0 * default_reach(here.is_3d)
                && self.points[self.next].distance_to(here) < 3.0 * default_reach(here.is_3d)
        };
        let is_past = gap(self.next)
            .zip(gap(self.next + 1))
            .is_some_and(|(own, next)| next < own && is_near(next));
        self.next += usize::from(is_past);
    }

    /// The index of the first point whose stretch comes within a sphere.
    pub fn first_near(&self, centre: Position, radius: f64) -> Option<usize> {
        let start = |end: usize| self.points[end.saturating_sub(1)];
        (self.next..self.points.len()).find(|&end| {
            nearest_on_stretch(centre, start(end), self.points[end]).distance_to(centre) <= radius
        })
    }
}
