//! Finding nodes: by the ids that the rules keep, and by their place in the tree.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use goap_agent::NodeId;
use godot::obj::WithBaseField;
use godot::prelude::*;

use crate::nodes::{GoapAgent, GoapObject};

/// The id of the node whose method is running.
pub fn node_id(node: &impl WithBaseField) -> NodeId {
    id_of(&node.to_gd())
}

pub fn id_of<T: GodotClass>(node: &Gd<T>) -> NodeId {
    to_id(node.instance_id_unchecked())
}

/// The ids in an array of nodes, which may hold nulls and freed nodes too.
pub fn ids_in(nodes: &AnyArray) -> impl Iterator<Item = NodeId> {
    nodes.iter_shared().filter(Variant::booleanize).filter_map(|node| node.object_id()).map(to_id)
}

fn to_id(instance: InstanceId) -> NodeId {
    NodeId(instance.to_i64() as u64)
}

/// The node, if it has not been freed and is a `T`.
pub fn find<T: GodotClass>(node: NodeId) -> Option<Gd<T>> {
    let id = InstanceId::try_from_i64(node.0 as i64).filter(|id| id.lookup_validity())?;
    Gd::try_from_instance_id(id).ok()
}

/// The `actor_path` of each agent that has one, kept apart so that it can be read while the agent is bound.
static ACTOR_PATHS: Mutex<BTreeMap<u64, String>> = Mutex::new(BTreeMap::new());

fn actor_paths() -> MutexGuard<'static, BTreeMap<u64, String>> {
    ACTOR_PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn note_actor_path(agent: NodeId, path: &NodePath) {
    _ = if path.is_empty() {
        actor_paths().remove(&agent.0)
    } else {
        actor_paths().insert(agent.0, path.to_string())
    };
}

/// An agent's actor. Where its `actor_path` leads nowhere, that is its parent too.
pub fn actor_of(agent: &Gd<Node>) -> Option<Gd<Node>> {
    let path = actor_paths().get(&id_of(agent).0).cloned();
    let path = path.filter(|it| agent.is_inside_tree() || !it.starts_with('/'));
    path.and_then(|it| agent.get_node_or_null(it.as_str())).or_else(|| agent.get_parent())
}

/// The node that script means: a `GoapObject`'s parent, a `GoapAgent`'s actor, and any other itself.
pub fn subject(node: Gd<Node>) -> Gd<Node> {
    let owner = if node.is_dynamic_class_of::<GoapObject>() {
        node.get_parent()
    } else {
        node.is_dynamic_class_of::<GoapAgent>().then(|| actor_of(&node)).flatten()
    };
    owner.unwrap_or(node)
}

/// The nearest first.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |it| it.get_parent())
}

/// The children that are of the class.
pub fn children<T: Inherits<Node>>(node: &Gd<Node>) -> impl Iterator<Item = Gd<T>> + use<T> {
    let children: Vec<_> = node.get_children().iter_shared().collect();
    children.into_iter().filter_map(|child| child.try_cast().ok())
}

/// The node and those beneath it that are of the class, in the order of the tree.
pub fn descendants(root: &Gd<Node>, class: &str) -> Vec<Gd<Node>> {
    let found = root.find_children_ex("*").type_(class).owned(false).done();
    root.is_class(class).then(|| root.clone()).into_iter().chain(found.iter_shared()).collect()
}
