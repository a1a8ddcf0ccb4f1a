//! The passages that one walk may not cross.

use std::hash::BuildHasher;

use goap_planner::embed::Position;
use rustc_hash::FxBuildHasher;

use super::Path;
use super::geometry::between;
use crate::ids::NodeId;
use crate::settings::default_reach;

/// A door or the like. That of a link is at the link's middle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage {
    pub node: NodeId,
    pub at: Position,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Barred {
    pub passages: Vec<Passage>,
    /// Stands for their places. It is 0 for none.
    pub key: u64,
}

impl Barred {
    pub fn new(passages: Vec<Passage>) -> Self {
        let places: Vec<_> = passages.iter().map(|it| it.at.bits()).collect();
        let key = if places.is_empty() { 0 } else { FxBuildHasher.hash_one(places) | 1 };
        Self { passages, key }
    }

    /// Their places in the space of `at`.
    pub fn places(&self, at: Position) -> impl Iterator<Item = Position> + Clone {
        self.passages
            .iter()
            .map(|it| it.at)
            .filter(move |it| it.shares_space(at) && it.is_3d == at.is_3d)
    }

    /// Whether a path on a mesh takes a link that may be one of them.
    pub fn may_be_on(&self, path: &Path) -> bool {
        path.landings.iter().filter_map(|&it| path.points.get(it.checked_sub(1)?..=it)).any(
            |ends| {
                let middle = between(ends[0], ends[1], 0.5);
                self.places(middle)
                    .any(|it| super::is_within_reach(it, middle, 2.0 * default_reach(it.is_3d)))
            },
        )
    }
}
