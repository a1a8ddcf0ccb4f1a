//! Warns, once, of each fact that is read although nothing declares or writes it.

use goap_planner::embed::{Dependency, Expr, FactKey, Name, Node, Scope, Shadowed, nearest_name};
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
    FactKey::of(node).map(pooled)
}

fn pooled(key: FactKey) -> Fact {
    (key.is_of_world(), key.name())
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
    pub(super) fn salvage(&mut self, effects: &[String], shadowed: Shadowed<'_>) {
        let written = effects.iter().filter_map(|text| intended_fact(text, shadowed));
        self.known.extend(written.filter_map(|side| fact(&side.root)));
    }

    /// Checks the facts that a node reads: those of other objects, or else all the rest.
    pub fn check(&mut self, node: NodeId, fields: &[Field], of_objects: bool) -> Vec<Message> {
        let mut messages = Vec::new();
        for field in fields {
            for read in field.root.dependencies() {
                if let Dependency::Fact(key, holder) = read
                    && holder.is_some() == of_objects
                    && let fact = pooled(key)
                    && !self.known.contains(&fact)
                    && self.warned.insert(fact)
                {
                    let text = format!("{}: {}", field.label, self.advice(fact));
                    messages.push(Message { level: Level::Warning, node: Some(node), text });
                }
            }
        }
        messages
    }

    fn advice(&self, (is_world, name): Fact) -> String {
        let peers = self.known.iter().filter(|fact| fact.0 == is_world).map(|fact| fact.1.as_str());
        let is_elsewhere = self.known.contains(&(!is_world, name));
        let remedy = "If script writes it later, declare it in initial_facts.";
        no_such_fact((is_world, name.as_str()), peers, is_elsewhere, remedy)
    }
}

/// The left side of an effect, even of one that is broken further on.
pub fn intended_fact(effect: &str, shadowed: Shadowed<'_>) -> Option<Expr> {
    let fact = effect.split(['=', '+', '-', '*']).next()?;
    Expr::parse_shadowed(fact, Scope::TargetedAction, shadowed).ok()
}

/// Says that a fact is unknown, and what may have been meant: the same name with or without
/// `world.` if it `is_elsewhere`, or else the nearest of its `peers`. Failing both, the `remedy`.
pub fn no_such_fact<'a>(
    (is_world, name): (bool, &str),
    peers: impl Iterator<Item = &'a str>,
    is_elsewhere: bool,
    remedy: &str,
) -> String {
    let (prefix, other) = if is_world { ("world.", "") } else { ("", "world.") };
    let hint = match nearest_name(name, peers) {
        _ if is_elsewhere => format!("Did you mean \"{other}{name}\"?"),
        Some(near) => format!("Did you mean \"{prefix}{near}\"?"),
        None => remedy.into(),
    };
    format!("no fact \"{prefix}{name}\". {hint}")
}
