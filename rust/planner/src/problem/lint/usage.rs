//! What a problem declares, reads and writes, and who first mentions each.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::expr::{Dependency, FactKey, KnownFacts, Node, Operator};
use crate::model::{Action, Facts, Name, Targeting, Value};
use crate::problem::Decision;

/// A fact's name, and whether it is the world's. The agent's facts and those of objects are pooled,
/// since an expression may reach either through a fact.
pub(super) type Fact = (bool, &'static str);

/// Who first mentions something: an action, or else the goal.
pub(super) type Mentions<'a, T> = IndexMap<T, Option<&'a Action>>;

#[derive(Default)]
pub(super) struct Usage<'a> {
    pub declared: BTreeSet<Fact>,
    /// Those that are declared or written.
    pub known: KnownFacts,
    pub read: Mentions<'a, Fact>,
    pub written: Mentions<'a, Fact>,
    pub groups: Mentions<'a, Name>,
    pub functions: Mentions<'a, Name>,
    pub compared_texts: Mentions<'a, &'a str>,
    pub stored_texts: BTreeSet<&'a str>,
    /// The keys of the `initial(x)` that are read.
    pub initials: BTreeSet<&'a str>,
    /// Facts that start as text such as "5" or "false".
    pub look_alikes: BTreeSet<(Fact, &'a str)>,
}

impl<'a> Usage<'a> {
    pub fn of(decision: &'a Decision) -> Self {
        let mut usage = Self::default();
        usage.declare(true, &decision.snapshot.world);
        for (_, object) in decision.snapshot.objects.iter() {
            usage.declare(false, &object.facts);
        }
        for condition in &decision.goal.conditions {
            usage.read(&condition.root, None);
        }
        for action in &decision.actions {
            usage.action(action);
        }
        usage.known.extend(usage.declared.iter().chain(usage.written.keys()).map(key));
        usage
    }

    fn declare(&mut self, is_world: bool, facts: &'a Facts) {
        for (name, value) in facts.iter() {
            self.declared.insert((is_world, name.as_str()));
            if let Value::Table(table) = value {
                self.known.insert_table(key(&(is_world, name.as_str())));
                self.stored_texts.extend(
                    table.entries().iter().filter_map(|it| it.1.value.key().ok()).map(|it| &**it),
                );
            }
            if let Value::Text(text) = value {
                self.stored_texts.insert(text);
                let is_flag = matches!(&*text.to_lowercase(), "true" | "false" | "null");
                if is_flag || text.trim().parse().is_ok_and(f64::is_finite) {
                    self.look_alikes.insert(((is_world, name.as_str()), text));
                }
            }
        }
    }

    fn action(&mut self, action: &'a Action) {
        let who = Some(action);
        for expr in action.requires.iter().chain(&action.cost).chain(action.of_walk()) {
            self.read(&expr.root, who);
        }
        match &action.targeting {
            Targeting::Group(group) => _ = self.groups.entry(*group).or_insert(who),
            Targeting::Fact(it) | Targeting::Points(it) => self.read(&it.root, who),
            Targeting::None | Targeting::Object(_) => {}
        }
        for effect in &action.effects {
            if let Some(key) = effect.written().dependency().and_then(|it| self.known.fact_of(it)) {
                self.written.entry(pooled(key)).or_insert(who);
            }
            for holder in effect.fact.root.children() {
                self.read(holder, who);
            }
            self.read(&effect.value.root, who);
            effect.value.root.visit(&mut |node| self.stored_texts.extend(text_of(node)));
        }
    }

    fn read(&mut self, root: &'a Node, who: Option<&'a Action>) {
        for dependency in root.dependencies() {
            match dependency {
                Dependency::Fact(..) => {
                    if let Some(key) = self.known.fact_of(dependency) {
                        self.read.entry(pooled(key)).or_insert(who);
                    }
                }
                Dependency::Group(group) => _ = self.groups.entry(group).or_insert(who),
                Dependency::Initial(key, _) => _ = self.initials.insert(key),
                Dependency::Script(name, _) => _ = self.functions.entry(name).or_insert(who),
                Dependency::It
                | Dependency::Target
                | Dependency::Distance
                | Dependency::Here
                | Dependency::Surroundings
                | Dependency::Sight
                | Dependency::Chance
                | Dependency::Given => {}
            }
        }
        root.visit(&mut |node| {
            if let Node::Binary(Operator::Equal | Operator::NotEqual, sides) = node {
                for text in sides.iter().filter_map(text_of) {
                    self.compared_texts.entry(text).or_insert(who);
                }
            }
        });
    }
}

fn pooled(key: FactKey) -> Fact {
    (key.is_of_world(), key.name().as_str())
}

pub(super) fn key(&(is_world, name): &Fact) -> FactKey {
    if is_world { FactKey::World(Name::new(name)) } else { FactKey::Own(Name::new(name)) }
}

fn text_of(node: &Node) -> Option<&str> {
    if let Node::Constant(Value::Text(text)) = node { Some(text) } else { None }
}
