//! Keeps a `count` or a `sum` up to date from state to state, without reading every member.
//!
//! It serves a term that reads nothing in the state but the member's own facts. Two states then
//! differ only in the members on which their overlays differ, and one state is much like the last.

use rustc_hash::FxHashMap;

use super::store::Entry;
use crate::expr::NoAnswer;
use crate::model::ObjectId;

/// What one member adds to the total.
type Share = Result<f64, NoAnswer>;

#[derive(Debug, Default)]
pub struct Tally {
    is_loaded: bool,
    /// In the group's order, which is the order in which they are added up.
    shares: Vec<Share>,
    indices: FxHashMap<ObjectId, usize>,
    /// The overlay that the shares are for.
    overlay: Vec<Entry>,
}

impl Tally {
    pub fn clear(&mut self) {
        self.is_loaded = false;
    }

    pub fn bytes(&self) -> usize {
        self.shares.capacity() * (size_of::<Share>() + 24)
    }

    /// The total in the state with this overlay. The actor's facts are in none, so it is always read.
    pub fn total(
        &mut self,
        members: impl Iterator<Item = ObjectId>,
        (overlay, actor): (&[Entry], ObjectId),
        mut share: impl FnMut(ObjectId) -> Share,
    ) -> Share {
        if self.is_loaded {
            let Self { shares, indices, .. } = self;
            let mut update =
                |id| indices.get(&id).into_iter().for_each(|&at| shares[at] = share(id));
            for_differences(&self.overlay, overlay, &mut update);
            update(actor);
        } else {
            self.shares.clear();
            self.indices.clear();
            for id in members {
                self.indices.insert(id, self.shares.len());
                self.shares.push(share(id));
            }
            // A group that lists a member twice is read afresh each time.
            self.is_loaded = self.indices.len() == self.shares.len();
        }
        overlay.clone_into(&mut self.overlay);
        self.shares.iter().try_fold(0.0, |total, share| Ok(total + (*share)?))
    }
}

/// Visits the object of each entry that is in only one of two sorted lists.
fn for_differences(mut old: &[Entry], mut new: &[Entry], visit: &mut impl FnMut(ObjectId)) {
    while let ([first, old_rest @ ..], [second, new_rest @ ..]) = (old, new) {
        if first != second {
            visit(first.min(second).0);
        }
        old = if first <= second { old_rest } else { old };
        new = if second <= first { new_rest } else { new };
    }
    old.iter().chain(new).for_each(|entry| visit(entry.0));
}
