//! Reads the scene that is being edited into plain data, and answers what is asked of it later.

use goap_agent::lint::{BehaviorNode, Editor, Holder, Names, Project, SceneData, Vocabulary};
use goap_agent::{NodeId, Scene};
use goap_planner::embed::Name;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use rustc_hash::FxHashSet;

use crate::host::own_agent;
use crate::nodes::{GoapAgent, GoapObject, GoapWorld, initial_facts};
use crate::runtime::Runtime;
use crate::tree::{actor_of, ancestors, descendants, find, id_of, ids_in};

/// `index` is what `project_index.gd` has gathered.
pub fn read(runtime: &Runtime, root: &Gd<Node>, index: &VarDictionary) -> SceneData {
    // A script may have been given another base class.
    drop(runtime.scripts.take());
    let [goals, actions, sensors] =
        ["GoapGoal", "GoapAction", "GoapSensor"].map(|it| descendants(root, it));
    let passages = descendants(root, "GoapObject");
    let behaviors = [&goals, &actions, &sensors, &passages].into_iter().flatten();
    let behaviors = behaviors.filter_map(|node| behavior(runtime, root, node)).collect();
    let [agents, objects, worlds]: [Vec<_>; 3] = ["GoapAgent", "GoapObject", "GoapWorld"]
        .map(|it| descendants(root, it).iter().map(|it| holder(runtime, it)).collect());
    let mut groups = Names::new();
    let markers = objects.iter().flat_map(|it| [Some(it.node), it.parent]).flatten();
    for node in markers.filter_map(find::<Node>) {
        let names = node.get_groups();
        let names = names.iter_shared().map(|group| group.to_string());
        groups.extend(names.filter(|group| !group.starts_with('_')));
    }
    let mut project = project(index);
    project.scripted.extend(sensors.iter().flat_map(|sensor| exported_texts(sensor)));
    SceneData { root: id_of(root), behaviors, agents, objects, worlds, groups, project }
}

fn behavior(runtime: &Runtime, root: &Gd<Node>, node: &Gd<Node>) -> Option<BehaviorNode> {
    let is_open = |owner| owner == *root || root.is_editable_instance(&owner);
    Some(BehaviorNode {
        node: id_of(node),
        parent: node.get_parent().as_ref().map(id_of),
        spec: runtime.spec(id_of(node))?,
        functions: runtime.shadowed_functions(id_of(node)),
        is_shown: node == root || node.get_owner().is_some_and(is_open),
        is_beneath_object: ancestors(node).any(|it| it.is_dynamic_class_of::<GoapObject>()),
    })
}

fn holder(runtime: &Runtime, node: &Gd<Node>) -> Holder {
    let declared = node.get("initial_facts").try_to::<AnyDictionary>();
    let facts = declared.iter().flat_map(AnyDictionary::iter_shared).map(|(name, value)| {
        let name = name.to_string();
        let value = initial_facts::resolve(node, &name, value).and_then(|it| {
            runtime.to_value(&it).map_err(|it| format!("the fact \"{name}\" cannot hold {it}."))
        });
        (name, value)
    });
    let shared = node.get("behaviors").try_to::<AnyArray>();
    let own = (!node.is_dynamic_class_of::<GoapWorld>()).then(|| id_of(node));
    let roots = own.into_iter().chain(shared.iter().flat_map(ids_in));
    let mut seen = FxHashSet::default();
    let behaviors = roots.flat_map(|it| runtime.behaviors(it)).filter(|it| seen.insert(*it));
    Holder {
        node: id_of(node),
        parent: actor_of(node).as_ref().map(id_of),
        world: ancestors(node)
            .find(|it| it.is_dynamic_class_of::<GoapWorld>())
            .map(|it| id_of(&it)),
        facts: facts.collect(),
        behaviors: behaviors.collect(),
        must_notice: node.is_dynamic_class_of::<GoapAgent>()
            && !node.get("knows_all_objects").booleanize(),
    }
}

fn project(index: &VarDictionary) -> Project {
    let names = |key: &str| -> Names {
        let list = index.get(key).and_then(|it| it.try_to::<PackedStringArray>().ok());
        list.unwrap_or_default().as_slice().iter().map(GString::to_string).collect()
    };
    Project {
        facts: Vocabulary { own: names("own"), objects: names("objects"), world: names("world") },
        foreign: names("foreign"),
        scripted: names("scripted"),
        groups: names("groups"),
        scripted_groups: names("scripted_groups"),
        scripts_set_behaviors: !names("behaviors").is_empty(),
    }
}

/// The texts that a sensor's script exports, any of which may name a fact that it writes.
fn exported_texts(sensor: &Node) -> Vec<String> {
    let properties = sensor.get_script().map(|script| script.get_script_property_list());
    let exported = properties.iter().flat_map(Array::iter_shared).filter_map(|property| {
        let usage = property.get("usage")?.try_to::<i64>().ok()? as u64;
        let name = property.get("name")?.to_string();
        (usage & PropertyUsageFlags::EDITOR.ord() != 0).then(|| sensor.get(&name))
    });
    let is_text =
        |it: &Variant| matches!(it.get_type(), VariantType::STRING | VariantType::STRING_NAME);
    exported.filter(is_text).map(|text| text.to_string()).collect()
}

impl Editor for Runtime {
    fn check_function(&self, node: NodeId, function: Name, arguments: usize) -> Result<(), String> {
        Scene::check_function(self, node, function, arguments)
    }

    fn methods(&self, node: NodeId) -> Vec<String> {
        let agent = find::<Node>(node).and_then(|node| own_agent(&node));
        let actor = agent.as_ref().and_then(actor_of);
        let nodes = [find(node), agent, actor].into_iter().flatten();
        nodes.flat_map(|node| self.scripts.borrow_mut().functions.names(&node)).collect()
    }

    fn idle_source(&self, node: NodeId) -> Option<String> {
        let script = find::<Node>(node)?.get_script().filter(|script| !script.is_tool())?;
        Some(script.get_source_code().to_string())
    }

    fn any_member(&self, root: NodeId, group: &str) -> Option<String> {
        let (root, mut members) = (find::<Node>(root)?, Vec::new());
        self.members(Name::new(group), &mut members);
        let mut members = members.into_iter().filter_map(find::<Node>);
        Some(members.find(|it| *it == root || root.is_ancestor_of(it))?.get_name().to_string())
    }
}
