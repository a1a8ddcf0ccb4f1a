//! The warnings that the editor shows on nodes, and a count of edits, which tells it to look again.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use goap_agent::NodeId;
use godot::obj::WithBaseField;
use godot::prelude::*;

use crate::tree::{find, node_id};

/// The texts, by the id of their node.
pub type Warnings = BTreeMap<u64, Vec<String>>;

static WARNINGS: Mutex<Warnings> = Mutex::new(BTreeMap::new());
static EDITS: AtomicU32 = AtomicU32::new(0);

fn warnings() -> MutexGuard<'static, Warnings> {
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn of(node: &impl WithBaseField) -> PackedStringArray {
    warnings().get(&node_id(node).0).into_iter().flatten().map(GString::from).collect()
}

/// Replaces all warnings, and tells the scene tree of the nodes whose own have changed.
pub fn replace(new: Warnings) {
    let old = std::mem::replace(&mut *warnings(), new.clone());
    let changed = old.keys().chain(new.keys()).filter(|id| old.get(id) != new.get(id));
    for mut node in changed.filter_map(|&id| find::<Node>(NodeId(id))) {
        node.update_configuration_warnings();
    }
}

/// Something that warnings depend on has been set, perhaps by a tool script.
pub fn note_edit() {
    EDITS.fetch_add(1, Ordering::Relaxed);
}

pub fn edits() -> u32 {
    EDITS.load(Ordering::Relaxed)
}
