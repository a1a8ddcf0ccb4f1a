//! Reads the scene that is being edited into plain data.

use goap_agent::{NodeId, Scene};
use goap_planner::embed::{Shadowed, Value};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use rustc_hash::{FxHashMap, FxHashSet};

use super::behavior::{Behavior, Fact};
use super::project::{Names, Project, Vocabulary};
use crate::nodes::{GoapSensor, GoapWorld, initial_facts};
use crate::runtime::Runtime;
use crate::tree::{ancestors, descendants, find, id_of, ids_in};

/// An agent, an object or a world.
pub struct Holder {
    pub node: NodeId,
    pub parent: Option<NodeId>,
    /// The `GoapWorld` above it.
    pub world: Option<NodeId>,
    /// Each initial fact, or a sentence on why it cannot be one.
    pub facts: Vec<(String, Result<Value, String>)>,
    /// The indices of the behaviours that it has.
    pub behaviors: Vec<usize>,
}

pub struct Survey {
    pub root: NodeId,
    pub behaviors: Vec<Behavior>,
    pub agents: Vec<Holder>,
    pub objects: Vec<Holder>,
    pub worlds: Vec<Holder>,
    pub project: Project,
    /// Of the scene and the project.
    pub facts: Vocabulary,
    /// The names of the facts that the scene's expressions read.
    pub read: Names,
    /// The groups of the scene's objects.
    pub groups: Names,
    indices: FxHashMap<NodeId, usize>,
    /// For each behaviour, the indices of its agents.
    users: FxHashMap<NodeId, Vec<usize>>,
}

impl Survey {
    pub fn take(runtime: &Runtime, root: &Gd<Node>, project: Project) -> Self {
        // A script may have been given another base class.
        drop(runtime.scripts.take());
        let nodes = ["GoapGoal", "GoapAction", "GoapSensor"].map(|it| descendants(root, it));
        let nodes = nodes.iter().flatten().map(id_of);
        let behaviors: Vec<_> = nodes
            .filter_map(|node| {
                Some(Behavior::parse(
                    node,
                    runtime.spec(node)?,
                    Shadowed {
                        functions: &runtime.shadowed_functions(node),
                        ..Shadowed::default()
                    },
                ))
            })
            .collect();
        let mut survey = Self {
            root: id_of(root),
            indices: behaviors.iter().enumerate().map(|(at, it)| (it.node, at)).collect(),
            behaviors,
            agents: Vec::new(),
            objects: Vec::new(),
            worlds: Vec::new(),
            facts: project.facts.clone(),
            project,
            read: Names::new(),
            groups: Names::new(),
            users: FxHashMap::default(),
        };
        [survey.agents, survey.objects, survey.worlds] = ["GoapAgent", "GoapObject", "GoapWorld"]
            .map(|it| descendants(root, it).iter().map(|it| survey.holder(runtime, it)).collect());
        for (index, agent) in survey.agents.iter().enumerate() {
            for &behavior in &agent.behaviors {
                survey.users.entry(survey.behaviors[behavior].node).or_default().push(index);
            }
        }
        survey.learn_names();
        survey
    }

    fn holder(&self, runtime: &Runtime, node: &Gd<Node>) -> Holder {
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
            parent: node.get_parent().as_ref().map(id_of),
            world: ancestors(node)
                .find(|it| it.is_dynamic_class_of::<GoapWorld>())
                .map(|it| id_of(&it)),
            facts: facts.collect(),
            behaviors: behaviors.filter_map(|it| self.indices.get(&it).copied()).collect(),
        }
    }

    fn learn_names(&mut self) {
        let declared = |holders: &[Holder]| -> Names {
            holders.iter().flat_map(|it| &it.facts).map(|fact| fact.0.clone()).collect()
        };
        self.facts.own.extend(declared(&self.agents));
        self.facts.objects.extend(declared(&self.objects));
        self.facts.world.extend(declared(&self.worlds));
        for behavior in &self.behaviors {
            for fact in behavior.writes() {
                let names = match fact {
                    Fact::Own(_) => &mut self.facts.own,
                    Fact::World(_) => &mut self.facts.world,
                    Fact::OfObject(_) => &mut self.facts.objects,
                };
                names.insert(fact.name().to_string());
            }
            let read = behavior.lines.iter().flat_map(|line| line.reads());
            self.read.extend(read.map(|fact| fact.name().to_string()));
            if let Some(sensor) = find::<GoapSensor>(behavior.node) {
                self.project.scripted.extend(exported_texts(sensor.upcast_ref()));
            }
        }
        let markers = self.objects.iter().flat_map(|it| [Some(it.node), it.parent]).flatten();
        for node in markers.filter_map(find::<Node>) {
            let groups = node.get_groups();
            let groups = groups.iter_shared().map(|group| group.to_string());
            self.groups.extend(groups.filter(|group| !group.starts_with('_')));
        }
    }

    pub fn behavior(&self, node: NodeId) -> Option<&Behavior> {
        self.indices.get(&node).map(|&index| &self.behaviors[index])
    }

    /// The agents that have the behaviour among their own.
    pub fn users(&self, node: NodeId) -> impl Iterator<Item = &Holder> {
        self.users.get(&node).into_iter().flatten().map(|&index| &self.agents[index])
    }

    /// The objects of the agent's world.
    pub fn neighbors<'a>(&'a self, agent: &'a Holder) -> impl Iterator<Item = &'a Holder> {
        self.objects.iter().filter(|object| object.world == agent.world)
    }

    /// The agent's own behaviours, and one of each action that smart objects offer it.
    pub fn behaviors<'a>(&'a self, agent: &'a Holder) -> Vec<&'a Behavior> {
        let mut found: Vec<_> = agent.behaviors.iter().map(|&at| &self.behaviors[at]).collect();
        let others = self.neighbors(agent).filter(|object| object.parent != agent.parent);
        for offer in others.flat_map(|it| &it.behaviors).map(|&at| &self.behaviors[at]) {
            if offer.is_offered() && found.iter().all(|other| other.spec != offer.spec) {
                found.push(offer);
            }
        }
        found
    }

    /// Whether the scene tree shows the node, which it does not inside a closed instance.
    pub fn is_shown(&self, node: NodeId) -> bool {
        let owner = find::<Node>(node).and_then(|node| node.get_owner());
        let shown = owner.zip(find::<Node>(self.root));
        node == self.root
            || shown.is_some_and(|(owner, root)| owner == root || root.is_editable_instance(&owner))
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
