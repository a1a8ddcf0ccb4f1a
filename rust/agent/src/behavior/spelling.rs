//! Warns, once, of each fact that is read although nothing declares or writes it.

use goap_planner::embed::{Dependency, FactKey, KnownFacts, Name};

use super::Field;
use crate::host::{Level, Message};
use crate::ids::NodeId;

const REMEDY: &str = "If script writes it later, declare it in initial_facts.";

#[derive(Debug, Default)]
pub(crate) struct Spelling {
    known: KnownFacts,
    warned: KnownFacts,
}

impl Spelling {
    pub fn learn(&mut self, is_world: bool, name: Name) {
        self.known.insert(key(is_world, name));
    }

    pub fn learn_table(&mut self, is_world: bool, name: Name) {
        self.known.insert_table(key(is_world, name));
    }

    pub fn forget(&mut self, name: Name) {
        self.known.remove(name);
    }

    /// Lets each fact be warned of again, for a new scene.
    pub fn forgive(&mut self) {
        self.warned = KnownFacts::default();
    }

    pub(super) fn learn_effects(&mut self, fields: &[Field]) {
        self.known.extend(fields.iter().filter_map(Field::writes));
    }

    /// Checks the facts that a node reads: those of other objects, or else all the rest.
    pub fn check(&mut self, node: NodeId, fields: &[Field], of_objects: bool) -> Vec<Message> {
        let mut messages = Vec::new();
        for field in fields {
            for read in field.dependencies() {
                if let Dependency::Fact(_, holder) = read
                    && let Some(fact) = self.known.fact_of(read)
                    && holder.is_some() == of_objects
                    && !self.known.contains(fact)
                    && self.warned.insert(fact)
                {
                    let text =
                        format!("{}: {}", field.label(), self.known.no_such_fact(fact, REMEDY));
                    messages.push(Message { level: Level::Warning, node: Some(node), text });
                }
            }
        }
        messages
    }
}

fn key(is_world: bool, name: Name) -> FactKey {
    if is_world { FactKey::World(name) } else { FactKey::Own(name) }
}
