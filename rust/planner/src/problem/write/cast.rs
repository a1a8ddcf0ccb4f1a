//! The objects that can matter to a decision, each with a name of its own.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Action, Facts, Name, ObjectId, Owner, Snapshot, Targeting, Value};
use crate::problem::Answers;
use crate::problem::format::{Datum, Spot, Table};

pub(super) struct Cast<'a> {
    pub snapshot: &'a Snapshot,
    /// In the order of their ids, so that a loaded file orders them alike.
    names: BTreeMap<ObjectId, String>,
    /// Whether a table or a list has been written.
    pub has_collections: Cell<bool>,
}

impl<'a> Cast<'a> {
    /// Finds the actor, the targets, what the answers name, and all that their facts lead to.
    pub fn gather(
        actions: &[Arc<Action>],
        groups: &BTreeSet<&str>,
        snapshot: &'a Snapshot,
        answers: &Answers,
    ) -> Self {
        let mut pending = vec![snapshot.actor];
        pending.extend(groups.iter().flat_map(|group| snapshot.groups.members(Name::new(group))));
        pending.extend(actions.iter().filter_map(|action| match action.targeting {
            Targeting::Object(id) => Some(id),
            _ => None,
        }));
        pending.extend(held(&snapshot.world));
        pending.extend(snapshot.initial.iter().filter_map(|(_, value)| value.as_object()));
        pending.extend(named_in(answers));

        let mut found = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(snapshot.facts(Owner::Object(id)).into_iter().flat_map(held));
            }
        }
        Self { snapshot, names: unique_names(&found, snapshot), has_collections: Cell::new(false) }
    }

    pub fn ids(&self) -> impl Iterator<Item = ObjectId> {
        self.names.keys().copied()
    }

    pub fn name(&self, id: ObjectId) -> &str {
        &self.names[&id]
    }

    pub fn value(&self, value: &Value) -> Datum {
        self.has_collections.update(|it| it || matches!(value, Value::Table(_) | Value::List(_)));
        value
            .as_object()
            .map_or_else(|| Datum::Plain(value.clone()), |id| Datum::Object(self.name(id).into()))
    }

    /// A target; `None` if the value is no position and no object of the cast.
    pub fn spot(&self, target: &Value) -> Option<Spot> {
        match target {
            Value::Object(id) => self.names.get(id).cloned().map(Spot::Object),
            Value::Position(point) => Some(Spot::Point(*point)),
            _ => None,
        }
    }

    /// The facts, in alphabetical order.
    pub fn facts(&self, facts: &Facts) -> Table<Datum> {
        let named = facts.iter().map(|(name, value)| (name.as_str(), self.value(value)));
        named.collect::<BTreeMap<_, _>>().into_iter().collect()
    }
}

fn held(facts: &Facts) -> impl Iterator<Item = ObjectId> {
    facts.iter().filter_map(|(_, value)| value.as_object())
}

fn named_in(answers: &Answers) -> impl Iterator<Item = ObjectId> {
    let in_calls = answers
        .calls
        .iter()
        .flat_map(|(call, result)| call.arguments.iter().map(|argument| &argument.0).chain(result));
    let changes = answers.verdicts.keys().flat_map(|question| &question.changes);
    let targets = answers.verdicts.keys().map(|question| &question.target.0);
    let values = in_calls.chain(targets).chain(changes.clone().map(|(_, _, value)| &value.0));
    values.filter_map(Value::as_object).chain(changes.filter_map(|&(owner, ..)| match owner {
        Owner::Object(id) => Some(id),
        Owner::World => None,
    }))
}

fn unique_names(ids: &BTreeSet<ObjectId>, snapshot: &Snapshot) -> BTreeMap<ObjectId, String> {
    let own_name = |id| snapshot.objects.get(id).map_or("freed", |object| &*object.name);
    let in_use: FxHashSet<&str> = ids.iter().map(|&id| own_name(id)).collect();
    let mut last_number = FxHashMap::<&str, usize>::default();
    let mut unique = |own| {
        let number = last_number.entry(own).or_default();
        loop {
            *number += 1;
            let name = if *number == 1 { own.to_owned() } else { format!("{own}#{number}") };
            if *number == 1 || !in_use.contains(name.as_str()) {
                return name;
            }
        }
    };
    ids.iter().map(|&id| (id, unique(own_name(id)))).collect()
}
