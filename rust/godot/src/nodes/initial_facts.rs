//! The `initial_facts` of agents, objects and worlds.

use goap_agent::Holder;
use goap_planner::embed::Name;
use godot::prelude::*;

use super::warnings;
use crate::report;
use crate::runtime::{Runtime, runtime};

#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    /// Facts that script, or a sibling, has already written stay.
    Keep,
    Overwrite,
}

/// Writes the facts that `node` declares. A `NodePath` stands for the node that it leads to.
pub fn apply(
    runtime: &Runtime,
    node: &Node,
    facts: &AnyDictionary,
    holder: Holder,
    existing: Existing,
) {
    for (key, value) in facts.iter_shared() {
        let name = key.to_string();
        let is_present = || {
            runtime
                .state()
                .world()
                .facts(holder)
                .is_some_and(|it| it.get(Name::new(&name)).is_some())
        };
        if existing == Existing::Keep && is_present() {
            continue;
        }
        let written = match resolve(node, &name, value) {
            // `follow_paths` tries it again.
            Err(_) if !node.is_inside_tree() => continue,
            resolved => resolved.and_then(|it| runtime.write_fact(holder, &name, &it)),
        };
        if let Err(cause) = written
            && !runtime.is_editor
        {
            report::error_at(node, &format!("initial_facts: {cause}"));
        }
    }
}

/// Writes the paths that led nowhere while `node` was outside the tree.
pub fn follow_paths(runtime: &Runtime, node: &Node, facts: &AnyDictionary, holder: Holder) {
    let mut paths = VarDictionary::new();
    for (key, value) in facts.iter_shared().filter(|it| it.1.get_type() == VariantType::NODE_PATH) {
        paths.set(&key, &value);
    }
    apply(runtime, node, &paths, holder, Existing::Keep);
}

/// Takes in a new declaration. In the editor, a fact that is no longer declared is gone. In a game
/// it lives on.
pub fn replace(node: &Node, old: &AnyDictionary, new: &AnyDictionary, holder: Holder) {
    let runtime = runtime();
    if runtime.is_editor {
        warnings::note_edit();
        for (key, _) in old.iter_shared() {
            runtime.state().world_mut().erase_fact(holder, Name::new(&key.to_string()));
        }
    }
    apply(&runtime, node, new, holder, Existing::Overwrite);
}

/// The error is a sentence.
pub fn resolve(node: &Node, name: &str, value: Variant) -> Result<Variant, String> {
    if value.get_type() != VariantType::NODE_PATH {
        return Ok(value);
    }
    let path: NodePath = value.to();
    let found =
        (node.is_inside_tree() || !path.is_absolute()).then(|| node.get_node_or_null(&path));
    match found.flatten() {
        None if !path.is_empty() => {
            Err(format!("the fact \"{name}\" has the path \"{path}\", which leads to no node."))
        }
        found => Ok(found.to_variant()),
    }
}
