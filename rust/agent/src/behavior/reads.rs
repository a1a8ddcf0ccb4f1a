//! What a set of expressions depends on.

use goap_planner::embed::{Dependency, Effect, FactKey, Node};

use crate::topics::{Topic, Topics};

#[derive(Clone, Debug, Default)]
pub(crate) struct Reads {
    pub topics: Topics,
    /// The expressions that yield the objects whose facts are read or written.
    pub holders: Vec<Node>,
    /// Whether facts are read of objects that `holders` cannot name.
    pub any_object: bool,
    /// Whether it needs to know where the agent is, or where the objects in its facts are.
    pub uses_here: bool,
    /// Whether it may change as things move or time passes.
    pub uses_surroundings: bool,
    pub uses_chance: bool,
    pub uses_distance: bool,
    pub uses_script: bool,
}

impl Reads {
    pub fn add(&mut self, root: &Node) {
        for dependency in root.dependencies() {
            match dependency {
                Dependency::Fact(key, holder) => {
                    self.topics.add(match key {
                        FactKey::Own(name) => Topic::Own(name),
                        FactKey::World(name) => Topic::WorldFact(name),
                        FactKey::Member(name) => Topic::ObjectFact(name),
                    });
                    holder.into_iter().for_each(|holder| self.add_holder(holder));
                }
                Dependency::Group(group) => self.topics.add(Topic::Group(group)),
                Dependency::Here => self.uses_here = true,
                Dependency::Surroundings | Dependency::Sight => {
                    (self.uses_here, self.uses_surroundings) = (true, true)
                }
                Dependency::Chance => self.uses_chance = true,
                Dependency::Distance => self.uses_distance = true,
                Dependency::Script(..) => self.uses_script = true,
                Dependency::Initial(..)
                | Dependency::It
                | Dependency::Target
                | Dependency::Given => {}
            }
        }
    }

    /// The fact that an effect writes is not among its reads: it matters only to those that read it.
    pub fn add_effect(&mut self, effect: &Effect) {
        self.add(&effect.value.root);
        effect.fact.root.children().iter().for_each(|part| self.add(part));
        if let Node::FactOf(holder, _) = &effect.fact.root {
            self.add_holder(holder);
        }
    }

    pub fn uses_world(&self) -> bool {
        self.topics.iter().any(|it| matches!(it, Topic::WorldFact(_)))
    }

    fn add_holder(&mut self, holder: &Node) {
        if holder.dependencies().any(|it| matches!(it, Dependency::It | Dependency::Script(..))) {
            self.any_object = true;
        } else if !self.holders.contains(holder) {
            self.holders.push(holder.clone());
        }
    }
}
