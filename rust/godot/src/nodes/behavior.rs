//! What goals, actions and sensors have in common: telling the rules that they have changed.

use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;

use super::warnings;
use crate::report;
use crate::runtime::existing;
use crate::tree::{ancestors, id_of, node_id};

/// One of the node's properties has changed.
pub fn changed(node: &impl WithBaseField<Base = Node>) {
    warnings::note_edit();
    match existing() {
        Some(runtime) => runtime.state().world_mut().behavior_changed(node_id(node)),
        // Another thread may build a scene, but no agent would hear of its change to one in play.
        None if node.base().is_inside_tree() => _ = report::is_on_main_thread(),
        None => {}
    }
}

/// Some notifications come while the node is being made or unmade, and cannot be asked anything.
pub fn notified(node: &impl WithBaseField<Base = Node>, what: NodeNotification) {
    use NodeNotification as N;
    let Some(runtime) = existing() else { return };
    match what {
        N::PREDELETE | N::UNPARENTED | N::EXIT_TREE | N::PATH_RENAMED => changed(node),
        N::PARENTED | N::ENTER_TREE => {
            let mut state = runtime.state();
            state.world_mut().behavior_changed(node_id(node));
            for ancestor in ancestors(&node.base()) {
                state.world_mut().subtree_changed(id_of(&ancestor));
            }
        }
        _ => {}
    }
}

/// What plans and explanations call the node. A name that the engine made up says nothing.
pub fn name(node: &Node) -> String {
    let name = node.get_name().to_string();
    if !name.is_empty() && !name.starts_with('@') {
        return name;
    }
    let file = node.get_script().map(|script| script.get_path().get_file().get_basename());
    file.filter(|file| !file.is_empty())
        .map_or(node.get_class(), |file| file.to_pascal_case())
        .to_string()
}

pub fn lines(texts: &PackedStringArray) -> Vec<String> {
    texts.as_slice().iter().map(GString::to_string).collect()
}
