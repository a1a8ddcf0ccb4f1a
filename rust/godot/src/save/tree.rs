//! Godot's tree around the root of a save.

use std::cell::RefCell;

use goap_agent::{Child, NodeId, Tree, WorldId};
use goap_planner::embed::Name;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::nodes::{GoapAgent, GoapObject, GoapWorld};
use crate::runtime::runtime;
use crate::tree::{ancestors, children, descendants, find, id_of};

pub struct Root {
    /// By id, since a load that a hook asks for may outlive it.
    node: NodeId,
    /// What each scene calls its root, by the scene's path.
    root_names: RefCell<FxHashMap<String, Option<String>>>,
}

impl Root {
    pub fn new(node: &Gd<Node>) -> Self {
        Self { node: id_of(node), root_names: RefCell::default() }
    }
}

fn is_goap(node: &Gd<Node>) -> bool {
    node.is_dynamic_class_of::<GoapAgent>()
        || node.is_dynamic_class_of::<GoapObject>()
        || node.is_dynamic_class_of::<GoapWorld>()
        || node.get_children().iter_shared().any(|child| is_goap(&child))
}

/// The node, and the children that may declare facts for it.
fn declarers(node: NodeId) -> impl Iterator<Item = Gd<Node>> {
    let node = find::<Node>(node);
    let parts = node.clone().into_iter().flat_map(|it| children::<Node>(&it));
    let is_part = |it: &Gd<Node>| {
        it.is_dynamic_class_of::<GoapAgent>() || it.is_dynamic_class_of::<GoapObject>()
    };
    let world = node.filter(|it| it.is_dynamic_class_of::<GoapWorld>());
    world.into_iter().chain(parts.filter(is_part))
}

impl Tree for Root {
    fn path_to(&self, node: NodeId) -> Option<String> {
        let (root, node) = (find::<Node>(self.node)?, find::<Node>(node)?);
        let lineage = std::iter::once(node.clone()).chain(ancestors(&node));
        let is_doomed = lineage
            .take_while(|it| *it != root && !it.is_ancestor_of(&root))
            .any(|it| it.is_queued_for_deletion());
        let is_related = root == node
            || root.is_ancestor_of(&node)
            || root.is_inside_tree() && node.is_inside_tree();
        (is_related && !is_doomed).then(|| root.get_path_to(&node).to_string())
    }

    fn nodes(&self) -> Vec<NodeId> {
        let (mut all, mut open) = (Vec::new(), Vec::from_iter(find::<Node>(self.node)));
        while let Some(node) = open.pop() {
            all.push(id_of(&node));
            open.extend(node.get_children_ex().include_internal(true).done().iter_shared());
        }
        all
    }

    fn find(&self, path: &str) -> Option<NodeId> {
        Some(id_of(&find::<Node>(self.node)?.get_node_or_null(path)?))
    }

    fn children(&self, parent: NodeId) -> Vec<Child> {
        let child = |node: Gd<Node>| {
            let class = node.get_class().to_string();
            let script = node.get_script().map(|it| it.get_path());
            let files = [Some(node.get_scene_file_path()), script];
            Child {
                node: id_of(&node),
                name: node.get_name().to_string(),
                kind: files
                    .into_iter()
                    .flatten()
                    .find(|it| !it.is_empty())
                    .map_or(class.clone(), |it| it.to_string()),
                class,
                is_goap: is_goap(&node),
                is_queued: node.is_queued_for_deletion(),
            }
        };
        let all = find::<Node>(parent).map(|it| it.get_children_ex().include_internal(true).done());
        all.iter().flat_map(Array::iter_shared).map(child).collect()
    }

    fn name_of(&self, node: NodeId) -> String {
        find::<Node>(node).map(|it| it.get_name().to_string()).unwrap_or_default()
    }

    fn declared(&self, node: NodeId) -> Vec<Name> {
        let all = declarers(node).filter_map(|node| {
            // `get` would ask the node's script first.
            (node.try_cast::<GoapAgent>().map(|it| it.bind().initial_facts.clone()))
                .or_else(|node| {
                    node.try_cast::<GoapWorld>().map(|it| it.bind().initial_facts.clone())
                })
                .or_else(|node| {
                    node.try_cast::<GoapObject>().map(|it| it.bind().initial_facts.clone())
                })
                .ok()
        });
        let keys = |facts: VarDictionary| {
            facts.iter_shared().map(|it| Name::new(&it.0.to_string())).collect::<Vec<_>>()
        };
        all.flat_map(keys).collect()
    }

    fn root_name(&self, node: NodeId) -> Option<String> {
        let path = Some(find::<Node>(node)?.get_scene_file_path().to_string())
            .filter(|it| !it.is_empty())?;
        let known = self.root_names.borrow().get(&path).cloned();
        known.unwrap_or_else(|| {
            let state = try_load::<PackedScene>(&path).ok().and_then(|scene| scene.get_state());
            let name = state.map(|it| it.get_node_name(0).to_string());
            self.root_names.borrow_mut().insert(path, name.clone());
            name
        })
    }

    fn declare(&self, node: NodeId) {
        let runtime = runtime();
        for node in declarers(node) {
            _ = (node.try_cast::<GoapAgent>().map(|it| it.bind().declare(&runtime)))
                .or_else(|node| node.try_cast::<GoapWorld>().map(|it| it.bind().declare(&runtime)))
                .or_else(|node| {
                    node.try_cast::<GoapObject>()
                        .map(|it| it.bind().declare(&runtime, it.bind().attach(&runtime)))
                });
        }
    }

    fn worlds(&self) -> Vec<(NodeId, WorldId)> {
        let Some(root) = find::<Node>(self.node) else { return Vec::new() };
        let worlds =
            descendants(&root, "GoapWorld").into_iter().filter_map(|it| it.try_cast().ok());
        worlds.map(|it: Gd<GoapWorld>| (id_of(&it), it.bind().id(&runtime()))).collect()
    }

    fn outer_world(&self) -> Option<(Option<NodeId>, WorldId)> {
        let root = find::<Node>(self.node).filter(|it| !it.is_dynamic_class_of::<GoapWorld>())?;
        Some(match ancestors(&root).find_map(|it| it.try_cast::<GoapWorld>().ok()) {
            Some(world) => (Some(id_of(&world)), world.bind().id(&runtime())),
            None => (None, runtime().state().world().default_world()),
        })
    }
}
