//! A scene with its behaviours parsed, and who uses each.

use goap_planner::embed::{Assign, FactKey, KnownFacts, Name, ShadowedFacts, Value};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::behavior::Behavior;
use super::{Holder, Names, Project, SceneData, Vocabulary};
use crate::behavior::Field;
use crate::ids::NodeId;

/// A scene, ready for the editor's questions.
pub struct Survey {
    pub(super) root: NodeId,
    behaviors: IndexMap<NodeId, Behavior>,
    /// The scene's agents.
    pub agents: Vec<Holder>,
    /// The scene's objects.
    pub objects: Vec<Holder>,
    /// The scene's worlds.
    pub worlds: Vec<Holder>,
    pub(super) project: Project,
    /// Of the scene and the project.
    pub(super) facts: Vocabulary,
    /// The same.
    pub(super) known: KnownFacts,
    /// The names of the facts that the scene's expressions read.
    pub(super) read: Names,
    /// The groups of the scene's objects.
    pub(super) groups: Names,
    /// For each behaviour, the indices of its agents.
    users: FxHashMap<NodeId, Vec<usize>>,
}

impl Survey {
    /// Parses the scene's behaviours, and gathers the names that it uses.
    pub fn new(scene: SceneData) -> Self {
        let SceneData { root, behaviors, agents, objects, worlds, groups, project } = scene;
        let mut users = FxHashMap::<_, Vec<_>>::default();
        for (index, agent) in agents.iter().enumerate() {
            agent.behaviors.iter().for_each(|&node| users.entry(node).or_default().push(index));
        }
        let mut facts = project.facts.clone();
        let declared = |holders: &[Holder]| -> Names {
            holders.iter().flat_map(|it| &it.facts).map(|fact| fact.0.clone()).collect()
        };
        facts.own.extend(declared(&agents));
        facts.objects.extend(declared(&objects));
        facts.world.extend(declared(&worlds));
        let mut survey = Self {
            root,
            behaviors: IndexMap::new(),
            agents,
            objects,
            worlds,
            project,
            facts,
            known: KnownFacts::default(),
            read: Names::new(),
            groups,
            users,
        };
        let of_any_agent = survey.facts.own.iter().map(String::as_str).collect();
        for source in behaviors {
            let shadowed = survey.shadowed_facts(source.node).unwrap_or(of_any_agent);
            survey.add(Behavior::parse(source, shadowed));
        }
        let Vocabulary { own, objects, world } = &survey.facts;
        survey.known.extend(own.iter().chain(objects).map(|it| FactKey::Own(Name::new(it))));
        survey.known.extend(world.iter().map(|it| FactKey::World(Name::new(it))));
        survey.find_tables();
        survey
    }

    /// Any fact may be a table unless the scene shows what else it holds.
    fn find_tables(&mut self) {
        let is_table = |value: &Result<Value, _>| value.as_ref().is_ok_and(Value::is_table);
        let declared = || self.holders().flat_map(|it| &it.facts);
        let mut others: Names =
            declared().filter(|it| !is_table(&it.1)).map(|it| it.0.clone()).collect();
        let effects = self.all_behaviors().flat_map(|it| &it.fields).filter_map(Field::effect);
        let assigned = effects
            .filter(|it| it.assign == Assign::Set)
            .filter_map(|it| FactKey::of(&it.fact.root));
        others.extend(assigned.map(|fact| fact.name().to_string()));
        let tables = declared().filter(|it| is_table(&it.1)).map(|it| &it.0);
        let names: Vec<_> =
            self.read.difference(&others).chain(tables).map(|it| Name::new(it)).collect();
        for name in names {
            self.known.insert_table(FactKey::Own(name));
            self.known.insert_table(FactKey::World(name));
        }
    }

    pub(super) fn holders(&self) -> impl Iterator<Item = &Holder> {
        [&self.agents, &self.objects, &self.worlds].into_iter().flatten()
    }

    /// The keys of the scene's tables, those of the fact with this name first. `None` if the scene
    /// declares no such table.
    pub(super) fn keys(&self, name: &str) -> Option<Vec<String>> {
        let mut tables = Vec::new();
        for (fact, value) in self.holders().flat_map(|it| &it.facts) {
            if let Ok(Value::Table(table)) = value {
                tables.push((fact != name, table));
            }
        }
        tables.sort_by_key(|it| it.0);
        let keys = tables.iter().flat_map(|it| it.1.entries()).map(|it| it.0.to_string());
        tables.first().filter(|it| !it.0).map(|_| keys.collect())
    }

    /// The built-in names that the facts of the behaviour's agents take, if it has agents here.
    fn shadowed_facts(&self, node: NodeId) -> Option<ShadowedFacts> {
        let facts = self.users(node).flat_map(|agent| self.declared(agent));
        self.users(node).next().map(|_| facts.map(|fact| fact.0.as_str()).collect())
    }

    fn add(&mut self, behavior: Behavior) {
        for fact in behavior.writes() {
            let names = match fact {
                FactKey::Own(_) => &mut self.facts.own,
                FactKey::World(_) => &mut self.facts.world,
                FactKey::Member(_) => &mut self.facts.objects,
            };
            names.insert(fact.name().to_string());
        }
        self.read.extend(behavior.reads().map(|fact| fact.name().to_string()));
        self.behaviors.insert(behavior.node, behavior);
    }

    pub(super) fn behavior(&self, node: NodeId) -> Option<&Behavior> {
        self.behaviors.get(&node)
    }

    pub(super) fn all_behaviors(&self) -> impl Iterator<Item = &Behavior> {
        self.behaviors.values()
    }

    /// The agents that have the behaviour among their own.
    pub fn users(&self, node: NodeId) -> impl Iterator<Item = &Holder> {
        self.users.get(&node).into_iter().flatten().map(|&index| &self.agents[index])
    }

    /// The objects of the agent's world.
    pub fn neighbors<'a>(&'a self, agent: &'a Holder) -> impl Iterator<Item = &'a Holder> {
        self.objects.iter().filter(|object| object.world == agent.world)
    }

    /// The agent's initial facts, with those of the objects beside it.
    pub(super) fn declared<'a>(
        &'a self,
        agent: &'a Holder,
    ) -> impl Iterator<Item = &'a (String, Result<Value, String>)> {
        let siblings = self.objects.iter().filter(|object| object.parent == agent.parent);
        siblings.chain([agent]).flat_map(|it| &it.facts)
    }

    /// The behaviours beneath the holder, or in its `behaviors`.
    pub(super) fn own_behaviors<'a>(
        &'a self,
        holder: &'a Holder,
    ) -> impl Iterator<Item = &'a Behavior> {
        holder.behaviors.iter().filter_map(|&node| self.behavior(node))
    }

    /// The agent's own behaviours, and one of each action that smart objects offer it.
    pub(super) fn behaviors<'a>(&'a self, agent: &'a Holder) -> Vec<&'a Behavior> {
        let mut found: Vec<_> = self.own_behaviors(agent).collect();
        let others = self.neighbors(agent).filter(|object| object.parent != agent.parent);
        for offer in others.flat_map(|it| self.own_behaviors(it)) {
            if offer.is_offered() && found.iter().all(|other| other.spec != offer.spec) {
                found.push(offer);
            }
        }
        found
    }

    /// The node of each of those, with the facts that it reads.
    pub fn reads<'a>(&'a self, agent: &'a Holder) -> impl Iterator<Item = (NodeId, Vec<FactKey>)> {
        self.behaviors(agent).into_iter().map(|it| (it.node, it.reads().collect()))
    }
}
