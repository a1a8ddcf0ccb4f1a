//! Every goal, action and sensor that some agent uses, read from its node once until it changes.

use std::cell::Cell;
use std::hash::Hash;
use std::rc::{Rc, Weak};

use goap_planner::embed::{Dependency, Name, Shadowed, ShadowedFacts, Targeting};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use weak_table::WeakValueHashMap;

use super::compiled::{CompiledBehaviors, CompiledKey};
use super::rules::{ActionRules, GoalRules, Parsed, SensorRules};
use super::set::BehaviorSet;
use super::{
    ActionSettings, ActionText, Field, GoalSpec, GoalText, Listening, SensorSpec, SensorText, Spec,
    Spelling, Takeover,
};
use crate::host::{Level, Message, Scene};
use crate::ids::NodeId;

/// Shares one value among all who ask for the same key, for as long as any of them holds it.
pub(super) type Shared<K, V> = WeakValueHashMap<K, Weak<V>, FxBuildHasher>;

pub(super) fn share<K: Hash + Eq, V>(
    table: &mut Shared<K, V>,
    key: K,
    make: impl FnOnce(&K) -> V,
) -> Rc<V> {
    table.get(&key).unwrap_or_else(|| {
        let value = Rc::new(make(&key));
        table.insert(key, value.clone());
        value
    })
}

/// The outcome of parsing one text, which many nodes may have.
#[derive(Debug)]
pub(crate) struct Entry<R> {
    rules: Parsed<Rc<R>>,
    /// Whether a fault has been reported, so that a crowd of one scene reports it once.
    reported: Cell<bool>,
}

/// One node, as it was when last read.
#[derive(Debug)]
pub(crate) struct Def<R, S> {
    pub node: NodeId,
    pub name: Box<str>,
    pub disabled: bool,
    pub rules: Parsed<Rc<R>>,
    pub settings: S,
    _entry: Rc<Entry<R>>,
}

impl<R, S> Def<R, S> {
    /// The rules, if the node is in use.
    pub fn usable(&self) -> Option<&Rc<R>> {
        self.rules.as_ref().ok().filter(|_| !self.disabled)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GoalSettings {
    pub cooldown: f64,
    pub takeover: Takeover,
    pub scripted: bool,
    pub has_curve: bool,
    pub may_restrict: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SensorSettings {
    pub interval: f64,
    pub scripted: bool,
    pub listening: Option<Listening>,
}

pub(crate) type GoalDef = Def<GoalRules, GoalSettings>;
pub(crate) type ActionDef = Def<ActionRules, ActionSettings>;
pub(crate) type SensorDef = Def<SensorRules, SensorSettings>;

impl GoalDef {
    /// The goal that stands for an order to do this action.
    pub(super) fn of_order(node: NodeId, rules: GoalRules) -> Self {
        let (name, entry) = ((*rules.goal.name).into(), Rc::new(entry(Ok(rules))));
        let settings = GoalSettings { takeover: Takeover::AtOnce, ..GoalSettings::default() };
        Self { node, name, disabled: false, rules: entry.rules.clone(), settings, _entry: entry }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Behavior {
    Goal(Rc<GoalDef>),
    Action(Rc<ActionDef>),
    Sensor(Rc<SensorDef>),
}

/// The behaviours beneath one node.
#[derive(Debug)]
pub(crate) struct Subtree {
    pub serial: u64,
    pub behaviors: Vec<Behavior>,
    pub is_stale: Cell<bool>,
}

/// A node's text, the built-in names in it that facts and the node's script have taken, and what
/// tells its random numbers from others.
type Key<T> = (T, ShadowedFacts, Vec<&'static str>, u32);

/// The nodes, as they read for agents whose facts have taken certain built-in names.
#[derive(Default)]
struct Nodes {
    /// Each node, with the roots of the subtrees that hold it.
    behaviors: FxHashMap<NodeId, (Behavior, Vec<NodeId>)>,
    subtrees: Shared<NodeId, Subtree>,
}

impl Nodes {
    fn forget_subtree(&mut self, root: NodeId) -> bool {
        self.subtrees.remove(&root).inspect(|subtree| subtree.is_stale.set(true)).is_some()
    }

    fn forget_node(&mut self, node: NodeId) -> bool {
        let Some((_, roots)) = self.behaviors.remove(&node) else { return false };
        roots.into_iter().filter(|&root| self.forget_subtree(root)).count() > 0
    }
}

#[derive(Default)]
pub(crate) struct Library {
    nodes: FxHashMap<ShadowedFacts, Nodes>,
    goals: Shared<Key<GoalText>, Entry<GoalRules>>,
    actions: Shared<Key<ActionText>, Entry<ActionRules>>,
    sensors: Shared<Key<SensorText>, Entry<SensorRules>>,
    pub(super) compiled: Shared<CompiledKey, CompiledBehaviors>,
    pub(super) sets: Shared<(ShadowedFacts, Vec<u64>), BehaviorSet>,
    serial: u64,
    /// Whether any text may draw a random number.
    pub is_random: bool,
    pub spelling: Spelling,
    pub messages: Vec<Message>,
}

impl Library {
    /// Forgets what lies beneath a node, and says whether anybody was using it.
    pub fn forget_subtree(&mut self, root: NodeId) -> bool {
        self.nodes.values_mut().fold(false, |was_used, it| it.forget_subtree(root) | was_used)
    }

    /// Forgets what a node says, and says whether anybody was using it.
    pub fn forget_node(&mut self, node: NodeId) -> bool {
        self.nodes.values_mut().fold(false, |was_used, it| it.forget_node(node) | was_used)
    }

    /// How many nodes and compiled sets of rules it holds.
    pub fn len(&self) -> usize {
        let nodes = self.nodes.values().map(|it| it.behaviors.len() + it.subtrees.values().count());
        nodes.sum::<usize>() + self.compiled.values().count()
    }

    /// The groups that any goal, action or sensor names.
    pub fn groups(&self) -> FxHashSet<Name> {
        let mut groups = FxHashSet::default();
        for rules in self.goals.values().filter_map(|it| it.rules.clone().ok()) {
            groups.extend(rules.scoring.topics.groups());
        }
        for rules in self.sensors.values().filter_map(|it| it.rules.clone().ok()) {
            groups.extend(rules.reads.topics.groups());
        }
        for rules in self.actions.values().filter_map(|it| it.rules.clone().ok()) {
            groups.extend(rules.reads.topics.groups());
            if let Targeting::Group(group) = rules.action.targeting {
                groups.insert(group);
            }
        }
        groups
    }

    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub fn subtree(
        &mut self,
        root: NodeId,
        facts: ShadowedFacts,
        scene: &dyn Scene,
    ) -> Rc<Subtree> {
        if let Some(subtree) = self.nodes.entry(facts).or_default().subtrees.get(&root) {
            return subtree;
        }
        let nodes = scene.behaviors(root).into_iter();
        let behaviors = nodes.filter_map(|node| self.behavior(node, root, facts, scene)).collect();
        let subtree = Subtree { serial: self.next_serial(), behaviors, is_stale: Cell::new(false) };
        let subtree = Rc::new(subtree);
        self.nodes.entry(facts).or_default().subtrees.insert(root, subtree.clone());
        subtree
    }

    fn behavior(
        &mut self,
        node: NodeId,
        root: NodeId,
        facts: ShadowedFacts,
        scene: &dyn Scene,
    ) -> Option<Behavior> {
        if !self.nodes[&facts].behaviors.contains_key(&node) {
            let behavior = self.read(node, facts, scene)?;
            self.nodes.get_mut(&facts)?.behaviors.insert(node, (behavior, Vec::new()));
        }
        let (behavior, roots) = self.nodes.get_mut(&facts)?.behaviors.get_mut(&node)?;
        if !roots.contains(&root) {
            roots.push(root);
        }
        Some(behavior.clone())
    }

    /// Reads a node that no subtree need hold.
    pub fn read(
        &mut self,
        node: NodeId,
        facts: ShadowedFacts,
        scene: &dyn Scene,
    ) -> Option<Behavior> {
        let mut reading =
            Reading { node, scene, messages: &mut self.messages, spelling: &mut self.spelling };
        let (spec, functions) = (scene.spec(node)?, scene.shadowed_functions(node));
        // Text that has no use for a name is the same rules for agents with and without that fact.
        let mentions = |name: &&str| spec.expressions().any(|(.., text)| text.contains(name));
        let facts = facts.iter().filter(mentions).collect();
        let is_random = ["random", "scatter"].iter().any(mentions);
        let author = if is_random { scene.author(node) } else { 0 };
        self.is_random |= is_random;
        // What even a broken node means to write is known, so that its one fault gets one message.
        let mut parse = || {
            let mut fields =
                Field::parse_all(&spec, Shadowed { facts, functions: &functions, locals: &[] });
            fields.iter_mut().for_each(|it| it.set_author(author));
            reading.spelling.learn_effects(&fields);
            fields
        };
        Some(match &spec {
            Spec::Goal(goal) => {
                let key = (goal.text.clone(), facts, functions.clone(), author);
                let entry =
                    share(&mut self.goals, key, |_| entry(GoalRules::new(&goal.text, parse())));
                let GoalSpec { cooldown, takeover, scripted, has_curve, may_restrict, .. } = *goal;
                let settings =
                    GoalSettings { cooldown, takeover, scripted, has_curve, may_restrict };
                Behavior::Goal(reading.def(&spec, settings, entry, |it| &it.fields))
            }
            Spec::Action(action) => {
                let key = (action.text.clone(), facts, functions.clone(), author);
                let entry = share(&mut self.actions, key, |_| {
                    entry(ActionRules::new(&action.text, parse()))
                });
                Behavior::Action(reading.def(&spec, action.settings, entry, |it| &it.fields))
            }
            Spec::Sensor(sensor) => {
                let key = (sensor.text.clone(), facts, functions.clone(), author);
                let entry = share(&mut self.sensors, key, |_| entry(SensorRules::new(parse())));
                let SensorSpec { interval, scripted, listening, .. } = *sensor;
                listening
                    .and_then(|it| it.fact)
                    .into_iter()
                    .for_each(|fact| reading.spelling.learn(false, fact));
                let settings = SensorSettings { interval, scripted, listening };
                Behavior::Sensor(reading.def(&spec, settings, entry, |it| &it.fields))
            }
        })
    }
}

fn entry<R>(rules: Parsed<R>) -> Entry<R> {
    Entry { rules: rules.map(Rc::new), reported: Cell::new(false) }
}

struct Reading<'a> {
    node: NodeId,
    scene: &'a dyn Scene,
    messages: &'a mut Vec<Message>,
    spelling: &'a mut Spelling,
}

impl Reading<'_> {
    fn def<R, S>(
        &mut self,
        spec: &Spec,
        settings: S,
        entry: Rc<Entry<R>>,
        fields: impl Fn(&R) -> &[Field],
    ) -> Rc<Def<R, S>> {
        let rules = entry.rules.clone().and_then(|rules| {
            fields(&rules).iter().try_for_each(|field| self.check_functions(field))?;
            Ok(rules)
        });
        if let Err(fault) = &rules
            && !entry.reported.replace(true)
        {
            let text = fault.clone();
            self.messages.push(Message { level: Level::Error, node: Some(self.node), text });
        }
        let (name, disabled) = (spec.name().into(), spec.is_disabled());
        Rc::new(Def { node: self.node, name, disabled, rules, settings, _entry: entry })
    }

    fn check_functions(&self, field: &Field) -> Parsed<()> {
        for dependency in field.dependencies() {
            if let Dependency::Script(function, arguments) = dependency
                && let Err(message) =
                    self.scene.check_function(self.node, function, arguments.len())
            {
                return Err(field.describe(&field.error_at(function.as_str(), message)));
            }
        }
        Ok(())
    }
}
