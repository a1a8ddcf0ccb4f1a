//! The objects that lead somewhere else, as they were last read.

use std::sync::Arc;

use goap_agent::{NodeId, Portal};
use indexmap::IndexSet;

/// The most portals in a game.
const MOST: usize = 1024;

/// They are read again after this many frames, in case one has moved.
const POLL_FRAMES: u32 = 15;

#[derive(Default)]
pub struct Portals {
    markers: IndexSet<NodeId>,
    all: Arc<[Portal]>,
    /// For how many more frames they are not read.
    rest: u32,
}

impl Portals {
    /// Says whether a `GoapObject` is in the tree with a `portal_to`. The error is a sentence.
    pub fn set(&mut self, marker: NodeId, is_portal: bool) -> Result<(), String> {
        if is_portal && self.markers.len() >= MOST && !self.markers.contains(&marker) {
            return Err(format!("a game may have {MOST} portals, so this portal_to is not used."));
        }
        let is_news = if is_portal {
            self.markers.insert(marker)
        } else {
            self.markers.shift_remove(&marker)
        };
        if is_news {
            self.rest = 0;
        }
        Ok(())
    }

    pub fn all(&self) -> &Arc<[Portal]> {
        &self.all
    }

    /// The markers to read, if it is time to.
    pub fn take_due(&mut self, is_new_frame: bool) -> Option<Vec<NodeId>> {
        self.rest = if is_new_frame { self.rest.saturating_sub(1) } else { 0 };
        (self.rest == 0 && !(self.markers.is_empty() && self.all.is_empty())).then(|| {
            self.rest = POLL_FRAMES;
            self.markers.iter().copied().collect()
        })
    }

    /// Says whether they have changed.
    pub fn replace(&mut self, all: Vec<Portal>) -> bool {
        *std::mem::replace(&mut self.all, all.into()) != *self.all
    }
}
