//! Facts in words.

use goap_planner::embed::{Facts, ObjectId, Snapshot, Value};

use super::{Fact, FactSet};
use crate::behavior::Order;
use crate::ids::AgentId;
use crate::runtime::{State, view};

pub(super) const AGENT: &str = "agent";
pub(super) const WORLD: &str = "world";

/// The most objects whose facts a moment lists, and the most characters of a value.
const MOST_OBJECTS: usize = 16;
const MOST_CHARACTERS: usize = 1000;

/// What a value that is shown only in part ends with.
pub(super) const CUT: &str = "...";

/// Whether a text, in its quotes, is shown only in part.
pub(super) fn is_shortened(text: &str) -> bool {
    text.chars().nth(MOST_CHARACTERS - 2).is_some()
}

pub(super) fn shorten(text: String) -> String {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}{CUT}", &text[..end]),
        None => text,
    }
}

/// Puts `door_2` before `door_10`.
pub(super) fn order(name: &str) -> (&str, usize, &str) {
    (name.trim_end_matches(|it: char| it.is_ascii_digit()), name.len(), name)
}

pub(super) fn fact_set(snapshot: &Snapshot, owner: String, title: &str, facts: &Facts) -> FactSet {
    let fact = |(name, value): &(_, Value)| Fact {
        name: format!("{name}"),
        value: shorten(snapshot.describe(value)),
    };
    let mut facts: Vec<_> = facts.iter().filter(|it| !Order::is_its_fact(it.0)).map(fact).collect();
    facts.sort_unstable_by(|a, b| order(&a.name).cmp(&order(&b.name)));
    FactSet { owner, title: title.into(), facts }
}

/// A value as an explanation writes it.
pub(super) fn show(state: &State, id: AgentId, value: &Value) -> String {
    shorten(view(state, id, Default::default()).describe(value))
}

/// The facts of the agent, of its world, and of the objects that it holds or targets.
pub(super) fn fact_sets<'a>(
    state: &State,
    snapshot: &'a Snapshot,
    targets: impl Iterator<Item = &'a Value>,
) -> Vec<FactSet> {
    let Some(actor) = snapshot.objects.get(snapshot.actor) else { return Vec::new() };
    let mut sets = vec![
        fact_set(snapshot, AGENT.into(), &actor.name, &actor.facts),
        fact_set(snapshot, WORLD.into(), "World", &snapshot.world),
    ];
    let mut listed: Vec<ObjectId> = vec![snapshot.actor];
    for id in actor.facts.iter().map(|fact| &fact.1).chain(targets).filter_map(Value::as_object) {
        if listed.len() <= MOST_OBJECTS
            && !listed.contains(&id)
            && let Some(object) = snapshot.objects.get(id)
            && let Some(node) = state.world().node_of(id)
            && object.facts.iter().len() > 0
        {
            listed.push(id);
            sets.push(fact_set(snapshot, node.0.to_string(), &object.name, &object.facts));
        }
    }
    sets
}
