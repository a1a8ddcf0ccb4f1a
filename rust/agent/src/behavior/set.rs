//! All the goals, actions and sensors that one agent has. Agents that have the same share it.

use std::rc::Rc;
use std::sync::Arc;

use goap_planner::embed::{Action, Dependency, Name, ObjectId, ShadowedFacts, Targeting, Value};
use rustc_hash::FxHashSet;

use super::compiled::{CompiledBehaviors, CompiledGoal};
use super::library::{Behavior, Subtree, share};
use super::order::Ordered;
use super::rules::ActionRules;
use super::{ActionDef, Field, GoalDef, Library, Offers, SensorDef, Takeover};
use crate::host::Scene;
use crate::ids::NodeId;
use crate::topics::{Topic, Topics};

/// Which node runs one of the planner's actions.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Node(Rc<ActionDef>),
    /// The one that the target, a member of this group, brings.
    Group(Name),
}

/// One of the planner's actions.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub action: Arc<Action>,
    pub rules: Rc<ActionRules>,
    pub source: Source,
}

impl Slot {
    pub(super) fn key(&self) -> usize {
        Arc::as_ptr(&self.action).addr()
    }

    /// The group of the smart objects that share it.
    pub(super) fn group(&self) -> Option<Name> {
        if let Source::Group(group) = self.source { Some(group) } else { None }
    }

    /// The smart object that alone offers it.
    pub fn sole_target(&self) -> Option<ObjectId> {
        if let Targeting::Object(object) = self.action.targeting { Some(object) } else { None }
    }

    /// The node that runs it on a target.
    pub fn def<'a>(&'a self, target: &Value, offers: &'a Offers) -> Option<&'a Rc<ActionDef>> {
        match &self.source {
            Source::Node(def) => Some(def),
            Source::Group(group) => offers.member(*group, target.as_object()?),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BehaviorSet {
    /// In the order of the tree, the disabled and the broken too.
    pub goals: Vec<Rc<GoalDef>>,
    /// The usable ones, in the order of the compiled ones.
    pub actions: Vec<Slot>,
    /// Its own that are disabled or broken.
    pub unusable: Vec<Rc<ActionDef>>,
    pub sensors: Vec<Rc<SensorDef>>,
    /// The groups of the passages of its world.
    pub passages: Topics,
    pub compiled: Rc<CompiledBehaviors>,
    /// What the goals' scores depend on.
    pub scoring: Topics,
    /// The same of the goals that take over at once.
    pub alarms: Topics,
    /// Whether a score may change with no fact changing.
    pub is_polled: bool,
    pub scoring_uses_here: bool,
    /// Whether any expression calls a script function.
    pub calls_functions: bool,
    pub has_crews: bool,
    /// The built-in names that its expressions read as the agent's facts.
    pub shadowed: ShadowedFacts,
    pub ordered: Option<Ordered>,
    subtrees: Vec<Rc<Subtree>>,
    offers: u64,
}

impl BehaviorSet {
    pub fn is_stale(&self, offers: &Offers) -> bool {
        self.offers != offers.serial || self.subtrees.iter().any(|subtree| subtree.is_stale.get())
    }

    /// The same actions with one goal from elsewhere, to plan for that alone.
    pub fn for_guest(&self, goal: Rc<GoalDef>) -> Self {
        let actions = self.actions.iter().map(|slot| (slot.action.clone(), slot.rules.clone()));
        Self {
            compiled: Rc::new(CompiledBehaviors::new(
                [goal.rules.clone().ok()].into_iter(),
                actions,
            )),
            goals: vec![goal],
            ..self.clone()
        }
    }

    /// The nodes of all its sensors, the disabled too.
    pub fn sensor_nodes(&self) -> Vec<NodeId> {
        let all = self.subtrees.iter().flat_map(|it| &it.behaviors);
        all.filter_map(|it| if let Behavior::Sensor(def) = it { Some(def.node) } else { None })
            .collect()
    }

    pub fn goal_index(&self, node: NodeId) -> Option<usize> {
        self.goals.iter().position(|goal| goal.node == node)
    }

    /// The nodes at or beneath which a goal's actions must lie; none if any will do.
    pub fn allowed_actions(&self, goal: NodeId, scene: &dyn Scene) -> Vec<NodeId> {
        let may_restrict = self.goals.iter().any(|it| it.node == goal && it.settings.may_restrict);
        if may_restrict { scene.allowed_actions(goal) } else { Vec::new() }
    }

    pub fn compiled_goal(&self, goal: usize) -> Option<&Rc<CompiledGoal>> {
        self.compiled.compiled_goal(goal)
    }

    /// The expressions of each node that is in use and is no smart object's shared action.
    pub fn fields(&self) -> impl Iterator<Item = (NodeId, &[Field])> {
        let goals = self.goals.iter().filter_map(|it| Some((it.node, &it.usable()?.fields[..])));
        let sensors =
            self.sensors.iter().filter_map(|it| Some((it.node, &it.usable()?.fields[..])));
        let actions = self.actions.iter().filter_map(|slot| match &slot.source {
            Source::Node(def) => Some((def.node, &slot.rules.fields[..])),
            Source::Group(_) => None,
        });
        goals.chain(actions).chain(sensors)
    }

    /// The planner's index for an action node on a target, if the agent still has that action.
    pub fn find<'a>(
        &'a self,
        node: NodeId,
        target: &Value,
        offers: &'a Offers,
    ) -> Option<(usize, &'a Rc<ActionDef>)> {
        let at = |index: usize| {
            self.actions[index]
                .def(target, offers)
                .filter(|def| def.node == node)
                .map(|def| (index, def))
        };
        match &self.ordered {
            Some(Ordered { order, actions: Some([_, copy]) }) if order.covers(node, target) => {
                at(*copy)
            }
            Some(Ordered { actions: Some([_, copy]), .. }) => (0..*copy).find_map(at),
            _ => (0..self.actions.len()).find_map(at),
        }
    }
}

impl Library {
    /// The behaviour set of an agent with these subtrees. The second value must be held with it, for
    /// its subtrees that are empty, and so left out of what is shared.
    pub fn behavior_set(
        &mut self,
        roots: impl Iterator<Item = NodeId>,
        shadowed: ShadowedFacts,
        offers: &Offers,
        scene: &dyn Scene,
    ) -> (Rc<BehaviorSet>, Vec<Rc<Subtree>>) {
        let subtrees = roots.map(|root| self.subtree(root, shadowed, scene));
        let (empty, subtrees): (Vec<_>, Vec<_>) = subtrees.partition(|it| it.behaviors.is_empty());
        let key = subtrees.iter().map(|subtree| subtree.serial).chain([offers.serial]).collect();
        let key = (shadowed, key);
        let compiled = &mut self.compiled;
        let behaviors = share(&mut self.sets, key, |_| {
            let (goals, own, sensors) = sort(&subtrees);
            let slots = own.iter().filter_map(|def| {
                let rules = def.usable()?.clone();
                Some(Slot {
                    action: rules.action.clone(),
                    rules,
                    source: Source::Node(def.clone()),
                })
            });
            let (passages, mut actions): (Vec<_>, Vec<_>) = slots
                .chain(offers.slots(shadowed).iter().cloned())
                .partition(|it| it.rules.is_passage);
            let rules = || goals.iter().map(|goal| goal.rules.clone().ok());
            let key = rules().map(|rules| rules.map_or(0, |rules| Rc::as_ptr(&rules).addr()));
            let key = key.chain(actions.iter().chain(&passages).map(Slot::key)).collect();
            let parts = actions.iter().map(|slot| (slot.action.clone(), slot.rules.clone()));
            let kinds = passages.iter().filter_map(|it| Some((it.group()?, it.action.clone())));
            let compiled =
                share(compiled, key, |_| CompiledBehaviors::new(rules(), parts).through(kinds));
            actions
                .iter_mut()
                .zip(&compiled.actions)
                .for_each(|(slot, it)| slot.action = it.clone());
            let mut passage_groups = Topics::default();
            passages
                .iter()
                .filter_map(Slot::group)
                .for_each(|it| passage_groups.add(Topic::Group(it)));
            let mut behaviors = BehaviorSet {
                unusable: own.into_iter().filter(|def| def.usable().is_none()).collect(),
                has_crews: actions.iter().any(|slot| slot.rules.crew_size > 1),
                goals,
                passages: passage_groups,
                actions,
                sensors,
                compiled,
                scoring: Topics::default(),
                alarms: Topics::default(),
                is_polled: false,
                scoring_uses_here: false,
                calls_functions: false,
                ordered: None,
                shadowed,
                subtrees,
                offers: offers.serial,
            };
            behaviors.study_goals();
            let calls =
                |field: &Field| field.dependencies().any(|it| matches!(it, Dependency::Script(..)));
            let calls_functions = behaviors.fields().any(|(_, fields)| fields.iter().any(calls));
            behaviors.calls_functions = calls_functions;
            behaviors
        });
        (behaviors, empty)
    }
}

impl BehaviorSet {
    fn study_goals(&mut self) {
        for goal in &self.goals {
            let Some(rules) = goal.usable() else { continue };
            let reads = &rules.scoring;
            self.scoring.merge(&reads.topics);
            if goal.settings.takeover == Takeover::AtOnce {
                self.alarms.merge(&reads.topics);
            }
            self.scoring.any_own |= goal.settings.scripted || reads.uses_script;
            self.scoring_uses_here |= reads.uses_here;
            self.is_polled |= goal.settings.scripted || reads.uses_script || reads.uses_here;
        }
    }

    /// The bits of every topic that an agent with it always listens to.
    pub fn mask(&self) -> u64 {
        self.scoring.mask() | Topic::Rules.bit()
    }
}

type Sorted = (Vec<Rc<GoalDef>>, Vec<Rc<ActionDef>>, Vec<Rc<SensorDef>>);

/// The subtrees' behaviours by kind, each once.
fn sort(subtrees: &[Rc<Subtree>]) -> Sorted {
    let (mut goals, mut actions, mut sensors) = Sorted::default();
    let mut seen = FxHashSet::default();
    for behavior in subtrees.iter().flat_map(|subtree| &subtree.behaviors) {
        match behavior {
            Behavior::Goal(def) if seen.insert(def.node) => goals.push(def.clone()),
            Behavior::Action(def) if seen.insert(def.node) => actions.push(def.clone()),
            Behavior::Sensor(def) if def.usable().is_some() && seen.insert(def.node) => {
                sensors.push(def.clone());
            }
            _ => {}
        }
    }
    (goals, actions, sensors)
}
