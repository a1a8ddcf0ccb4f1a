//! Which objects an agent has noticed.

use std::collections::BTreeSet;
use std::sync::Arc;

use goap_planner::embed::ObjectId;

use super::WorldStore;

#[derive(Debug, Default)]
pub(crate) struct Knowledge(Option<Arc<BTreeSet<ObjectId>>>);

impl Knowledge {
    pub fn has(&self, object: ObjectId) -> bool {
        self.0.as_ref().is_some_and(|known| known.contains(&object))
    }

    /// Says whether that is a change.
    pub fn set(&mut self, object: ObjectId, is_known: bool, store: &mut WorldStore) -> bool {
        if self.has(object) == is_known {
            return false;
        }
        store.share(object);
        let known = Arc::make_mut(self.0.get_or_insert_default());
        if !is_known {
            known.remove(&object);
        } else if known.insert(object) && known.len().is_power_of_two() {
            known.retain(|id| store.node_of(*id).is_some());
        }
        true
    }

    /// Some of them may be gone.
    pub fn iter(&self) -> impl Iterator<Item = ObjectId> {
        self.0.iter().flat_map(|known| known.iter().copied())
    }

    /// As a snapshot holds it.
    pub fn shared(&self) -> Arc<BTreeSet<ObjectId>> {
        self.0.clone().unwrap_or_default()
    }

    pub fn reset(&mut self) {
        self.0 = None;
    }
}
