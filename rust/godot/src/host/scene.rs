//! The answers that run no script.

use goap_agent::{ActionSpec, AgentId, NodeId, Scene, Spec, Whereabouts, guess_slot, prefetch};
use goap_planner::embed::{Bulk, Name, ObjectId, Position, stir, stir_text};
use godot::prelude::*;

use super::AgentBinding;
use super::bulk::measure;
use super::scripts::MoveMode;
use crate::nodes::{GoapAction, GoapAgent, GoapGoal, GoapObject, GoapSensor};
use crate::runtime::Runtime;
use crate::tree::{ancestors, find, id_of};
use crate::values::is_finite;

/// How many of a node's first bytes are fetched ahead of moving it.
const NODE_HEAD: usize = 128;

impl Scene for Runtime {
    fn exists(&self, node: NodeId) -> bool {
        InstanceId::try_from_i64(node.0 as i64).is_some_and(|id| id.lookup_validity())
    }

    fn locate(&self, object: ObjectId, node: NodeId) -> Whereabouts {
        match self.bodies.borrow_mut().get(object, node) {
            None => Whereabouts::Gone,
            Some((body, _)) if is_leaving(body.node()) => Whereabouts::Absent,
            Some((body, is_new)) => match self.place_of(body, is_new && !self.is_editor).map(|at| {
                self.passage_link(node).map_or(at, |it| Position { space: at.space, ..it.0 })
            }) {
                Some(at) if is_finite(at) => Whereabouts::At(at),
                Some(_) => Whereabouts::Absent,
                None => Whereabouts::Nowhere,
            },
        }
    }

    #[inline]
    fn position(&self, agent: AgentId) -> Option<Position> {
        let bindings = self.bindings.borrow();
        let binding = bindings.get(agent).filter(|binding| binding.in_tree)?;
        let space = if self.spaces.borrow().is_split() { binding.space } else { 0 };
        Some(Position { space, ..binding.body.position()? })
    }

    fn bulk(&self, node: NodeId) -> Option<Bulk> {
        let found = find::<Node>(node).filter(|it| it.is_inside_tree())?;
        self.passage_link(node).map(|it| it.1).or_else(|| measure(found))
    }

    /// A node in the tree leaves it before it is freed.
    fn watch(&self, id: NodeId) -> bool {
        let Some(mut node) = find::<Node>(id).filter(|it| it.is_inside_tree() && !self.is_editor)
        else {
            return false;
        };
        let listener = self.callbacks.on_exited(id);
        if !node.is_connected("tree_exited", &listener) {
            node.connect("tree_exited", &listener);
        }
        true
    }

    fn count_members(&self, group: Name) -> usize {
        let count = |it| {
            self.tree()
                .map_or(0, |tree| tree.get_node_count_in_group(&self.scripts.borrow_mut().text(it)))
        };
        group.spellings().map(count).sum::<i32>() as usize
    }

    #[inline]
    fn expect_walkers(&self, next: AgentId, later: AgentId) {
        if let Some(binding) = self.bindings.borrow().get(next) {
            prefetch(binding.body.address(), NODE_HEAD);
            prefetch(guess_slot((next, binding), later), size_of::<AgentBinding>());
        }
    }

    fn members(&self, group: Name, nodes: &mut Vec<NodeId>) {
        let Some(tree) = self.tree() else { return };
        for spelling in group.spellings() {
            let members = tree.get_nodes_in_group(&self.scripts.borrow_mut().text(spelling));
            nodes.extend(members.iter_shared().map(|node| id_of(&node)));
        }
    }

    fn is_member(&self, node: NodeId, group: Name) -> bool {
        let Some(node) = find::<Node>(node) else { return false };
        group
            .spellings()
            .into_iter()
            .any(|it| node.is_in_group(&self.scripts.borrow_mut().text(it)))
    }

    fn groups(&self, node: NodeId) -> Vec<Name> {
        let groups = find::<Node>(node).map(|it| it.get_groups()).unwrap_or_default();
        let names = groups.iter_shared().map(|it| it.to_string());
        names.filter(|it| !it.starts_with('_')).map(|it| Name::new(&it)).collect()
    }

    /// A name that the engine made up differs from run to run, so there its place counts.
    fn author(&self, node: NodeId) -> u32 {
        let lineage = std::iter::successors(find::<Node>(node), |it| it.get_parent());
        lineage.take(2).fold(0, |hash, node| match node.get_name().to_string() {
            name if name.starts_with('@') => {
                stir(hash, node.get_index_ex().include_internal(true).done() as u32)
            }
            name => stir_text(hash, &name),
        })
    }

    fn behaviors(&self, root: NodeId) -> Vec<NodeId> {
        let (mut found, mut open) = (Vec::new(), Vec::from_iter(find::<Node>(root)));
        while let Some(node) = open.pop() {
            if is_behavior(&node) || id_of(&node) == root && passage(&node).is_some() {
                found.push(id_of(&node));
            } else if is_owner(&node) && id_of(&node) != root {
                continue;
            }
            // A goal may bring its own actions, as internal children.
            let count = node.get_child_count_ex().include_internal(true).done();
            let child = |index| node.get_child_ex(index).include_internal(true).done();
            open.extend((0..count).rev().filter_map(child));
        }
        found
    }

    fn spec(&self, id: NodeId) -> Option<Spec> {
        let (mut node, listener) = (find::<Node>(id)?, self.callbacks.on_script_changed(id));
        if !node.is_connected("script_changed", &listener) {
            node.connect("script_changed", &listener);
        }
        (node.try_cast().map(|action| Spec::Action(self.action_spec(&action))))
            .or_else(|node| node.try_cast::<GoapGoal>().map(|it| Spec::Goal(it.bind().spec())))
            .or_else(|node| node.try_cast::<GoapSensor>().map(|it| Spec::Sensor(it.bind().spec())))
            .map_or_else(|node| passage(&node).map(Spec::Action), Some)
    }

    fn check_function(&self, node: NodeId, function: Name, arguments: usize) -> Result<(), String> {
        self.check_call(node, function, arguments)
    }

    fn shadowed_functions(&self, node: NodeId) -> Vec<&'static str> {
        let functions = &mut self.scripts.borrow_mut().functions;
        find::<Node>(node).map(|node| functions.shadowed_by(&node)).unwrap_or_default()
    }

    fn allowed_actions(&self, goal: NodeId) -> Vec<NodeId> {
        find::<GoapGoal>(goal).map(|goal| goal.bind().allowed_roots()).unwrap_or_default()
    }

    fn is_within(&self, node: NodeId, roots: &[NodeId]) -> bool {
        let is_beneath = |node: Gd<Node>| ancestors(&node).any(|it| roots.contains(&id_of(&it)));
        roots.contains(&node) || find(node).is_some_and(is_beneath)
    }

    fn is_blocked(&self, agent: AgentId) -> bool {
        let bindings = self.bindings.borrow();
        let binding = bindings.get(agent).filter(|binding| binding.in_tree);
        binding.is_some_and(|it| {
            it.gait
                .as_ref()
                .and_then(|it| it.slide)
                .is_some_and(|slide| slide.was_blocked(&it.body))
        })
    }

    fn is_queued(&self, node: NodeId) -> bool {
        find::<Node>(node).is_some_and(|node| node.is_queued_for_deletion())
    }

    fn is_object_leaving(&self, object: ObjectId, node: NodeId) -> bool {
        self.bodies
            .borrow()
            .known(object, node)
            .map_or_else(|| self.is_leaving(node), |body| !body.exists() || is_leaving(body.node()))
    }

    fn is_leaving(&self, node: NodeId) -> bool {
        find::<Node>(node).is_none_or(|node| is_leaving(&node))
    }
}

impl Runtime {
    fn action_spec(&self, action: &Gd<GoapAction>) -> ActionSpec {
        let mut spec = action.bind().spec();
        let move_mode = self.scripts.borrow_mut().move_mode(action.upcast_ref());
        spec.text.walks = move_mode != MoveMode::Stays;
        spec.settings.hooks.walk = move_mode == MoveMode::Custom;
        if spec.text.walks {
            let reach = action.get("reach").try_to_relaxed::<f64>().ok();
            spec.text.reach =
                reach.filter(|it| *it >= 0.0).map(|it| it.min(f32::MAX.into()).to_bits());
        }
        let owner = ancestors(action.upcast_ref()).find(is_owner);
        spec.text.offered = owner.is_some_and(|owner| owner.is_dynamic_class_of::<GoapObject>());
        spec
    }
}

fn passage(node: &Gd<Node>) -> Option<ActionSpec> {
    node.clone().try_cast::<GoapObject>().ok()?.bind().passage()
}

fn is_leaving(node: &Node) -> bool {
    !node.is_inside_tree() || node.is_queued_for_deletion()
}

fn is_behavior(node: &Gd<Node>) -> bool {
    node.is_dynamic_class_of::<GoapAction>()
        || node.is_dynamic_class_of::<GoapGoal>()
        || node.is_dynamic_class_of::<GoapSensor>()
}

/// Whether the behaviours beneath the node are its own.
pub(super) fn is_owner(node: &Gd<Node>) -> bool {
    node.is_dynamic_class_of::<GoapAgent>() || node.is_dynamic_class_of::<GoapObject>()
}
