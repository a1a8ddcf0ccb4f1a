//! Warns, once, of each fact that is read although nothing declares or writes it.

use goap_planner::embed::{Expr, Name, Node, Scope, nearest_name};
use rustc_hash::FxHashSet;

use super::rules::Field;
use crate::host::{Level, Message};
use crate::ids::NodeId;

/// A fact's name, and whether it is the world's. Those of agents and objects are pooled, since an
/// expression can reach either through a fact.
type Fact = (bool, Name);

#[derive(Debug, Default)]
pub(crate) struct Spelling {
    known: FxHashSet<Fact>,
    warned: FxHashSet<Fact>,
}

fn fact(node: &Node) -> Option<Fact> {
    match node {
        Node::Fact(name) | Node::FactOf(_, name) => Some((false, *name)),
        Node::WorldFact(name) => Some((true, *name)),
        _ => None,
    }
}

impl Spelling {
    pub fn learn(&mut self, is_world: bool, name: Name) {
        self.known.insert((is_world, name));
    }

    /// Lets each fact be warned of again, for a new scene.
    pub fn forgive(&mut self) {
        self.warned.clear();
    }

    pub(super) fn learn_effects(&mut self, fields: &[Field]) {
        let written = fields.iter().filter(|field| field.is_written);
        self.known.extend(written.filter_map(|field| fact(&field.root)));
    }

    /// Learns what a broken node means to write, so that its one fault gets one message.
    pub(super) fn salvage(&mut self, effects: &[String]) {
        let sides = effects.iter().filter_map(|text| text.split(['=', '+', '-', '*']).next());
        let written = sides.filter_map(|side| Expr::parse(side, Scope::TargetedAction).ok());
        self.known.extend(written.filter_map(|side| fact(&side.root)));
    }

    /// Checks the facts that a node reads: those of other objects, or else all the rest.
    pub fn check(&mut self, node: NodeId, fields: &[Field], of_objects: bool) -> Vec<Message> {
        let mut messages = Vec::new();
        for field in fields {
            field.root.visit(&mut |read| {
                if let Some(fact) = fact(read)
                    && matches!(read, Node::FactOf(..)) == of_objects
                    && !self.known.contains(&fact)
                    && self.warned.insert(fact)
                {
                    let text = format!("{}: {}", field.label, self.advice(fact));
                    messages.push(Message { level: Level::Warning, node: Some(node), text });
                }
            });
        }
        messages
    }

    fn advice(&self, (is_world, name): Fact) -> String {
        let (prefix, other) = if is_world { ("world.", "") } else { ("", "world.") };
        let peers = self.known.iter().filter(|fact| fact.0 == is_world).map(|fact| fact.1.as_str());
        let hint = match nearest_name(name.as_str(), peers) {
            _ if self.known.contains(&(!is_world, name)) => {
                format!("Did you mean \"{other}{name}\"?")
            }
            Some(near) => format!("Did you mean \"{prefix}{near}\"?"),
            None => "If script writes it later, declare it in initial_facts.".into(),
        };
        format!("no fact \"{prefix}{name}\". {hint}")
    }
}
