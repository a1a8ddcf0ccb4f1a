//! The values that an expression can take in any state that plans reach, and perhaps some more.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::syntax::{may_be_table, may_go_by_key, written_table};
use crate::expr::{Aggregate, Assign, FactKey, Node, Spatial, TableOp};
use crate::model::{Action, Exact, Name, ObjectId, Owner, Snapshot, Table, Targeting, Text, Value};

/// How many facts deep a holder or a key is followed. `next = next.next` would never end.
const MAX_DEPTH: u32 = 5;

/// How many effects one question may follow.
const MAX_WRITERS: u32 = 100_000;

/// Where an expression stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    /// The position of the action that gives `target` its meaning.
    pub action: Option<usize>,
    /// The group that gives `it` its meaning.
    pub group: Option<Name>,
}

impl Place {
    pub fn of(action: usize) -> Self {
        Self { action: Some(action), group: None }
    }
}

/// Something that an expression can come to.
#[derive(Clone, Copy)]
pub enum Seen<'a> {
    Value(&'a Value),
    /// Its table gains this key, or with `None`, keys that cannot be told.
    Key(Option<&'a Text>),
    /// A plain value or a list that is worked out.
    Computed,
    NoAnswer,
    Unknown,
}

/// An effect, by the positions of its action and of itself, and whether it writes only an entry.
type Writer = (usize, usize, bool);

/// By a fact's name: the effects that may write it or its entries.
#[derive(Debug, Default)]
pub struct Sources {
    writers: FxHashMap<Name, Vec<Writer>>,
    changed_by_key: FxHashSet<Name>,
}

impl Sources {
    pub fn new(actions: &[Arc<Action>]) -> Self {
        let mut sources = Self::default();
        for (action, effects) in actions.iter().map(|it| &it.effects).enumerate() {
            for (at, effect) in effects.iter().enumerate() {
                for (fact, is_entry) in
                    [(Some(&effect.fact.root), false), (written_table(effect), true)]
                {
                    let Some(name) = fact.and_then(FactKey::of).map(FactKey::name) else {
                        continue;
                    };
                    sources.writers.entry(name).or_default().push((action, at, is_entry));
                    sources
                        .changed_by_key
                        .extend((is_entry || may_go_by_key(effect)).then_some(name));
                }
            }
        }
        sources
    }

    /// Whether an effect may change single entries of a table with this name.
    pub fn changes_by_key(&self, name: Name) -> bool {
        self.changed_by_key.contains(&name)
    }

    pub fn of(&self, name: Name) -> &[Writer] {
        self.writers.get(&name).map_or(&[], Vec::as_slice)
    }
}

pub struct Flow<'a> {
    pub actions: &'a [Arc<Action>],
    pub sources: &'a Sources,
    pub snapshot: &'a Snapshot,
}

type Sink<'s> = &'s mut dyn FnMut(Seen<'_>);

/// One pass over an expression and the effects that feed it.
struct Walk<'a> {
    flow: &'a Flow<'a>,
    depth: u32,
    allowance: u32,
    /// The writers that it has followed, each with whether only for tables.
    followed: FxHashSet<(Writer, bool)>,
    /// Whether the value is only added to another, so that nothing but a table's keys carry over.
    is_added: bool,
    /// Whether one member of a group may stand for its lookalikes.
    takes_samples: bool,
}

impl Flow<'_> {
    /// Tells `sink` of all that the node can come to.
    pub fn each(&self, place: Place, node: &Node, sink: Sink<'_>) {
        self.walk().each(place, node, sink);
    }

    /// The same, but of objects that look alike it may tell of only one.
    pub fn samples(&self, place: Place, node: &Node, sink: Sink<'_>) {
        Walk { takes_samples: true, ..self.walk() }.each(place, node, sink);
    }

    /// Tells `sink` of each owner that a fact can have, and says whether those are all.
    pub fn owners(&self, place: Place, fact: &Node, sink: &mut dyn FnMut(Owner)) -> bool {
        self.owners_by(Self::each, (place, fact), sink)
    }

    /// The same for the models of those owners.
    pub fn models(&self, place: Place, fact: &Node, sink: &mut dyn FnMut(Owner)) -> bool {
        self.owners_by(Self::samples, (place, fact), &mut |owner| sink(self.model(owner)))
    }

    pub fn model(&self, owner: Owner) -> Owner {
        match owner {
            Owner::Object(id) => Owner::Object(self.snapshot.groups.model(id)),
            Owner::World => owner,
        }
    }

    fn owners_by(
        &self,
        each: fn(&Self, Place, &Node, Sink<'_>),
        (place, fact): (Place, &Node),
        sink: &mut dyn FnMut(Owner),
    ) -> bool {
        let mut is_known = true;
        match fact {
            Node::FactOf(holder, _) => each(self, place, holder, &mut |seen| match seen {
                Seen::Value(Value::Object(id)) => sink(Owner::Object(*id)),
                Seen::Unknown => is_known = false,
                _ => {}
            }),
            Node::WorldFact(_) => sink(Owner::World),
            _ => sink(Owner::Object(self.snapshot.actor)),
        }
        is_known
    }

    fn walk(&self) -> Walk<'_> {
        Walk {
            flow: self,
            depth: 0,
            allowance: MAX_WRITERS,
            followed: FxHashSet::default(),
            is_added: false,
            takes_samples: false,
        }
    }
}

impl Walk<'_> {
    fn each(&mut self, place: Place, node: &Node, sink: Sink<'_>) {
        let Flow { actions, snapshot, .. } = *self.flow;
        let mut objects =
            |ids: &[ObjectId]| ids.iter().for_each(|&id| sink(Seen::Value(&Value::Object(id))));
        let members = |group| match self.takes_samples {
            true => snapshot.groups.samples(group),
            false => snapshot.groups.members(group),
        };
        match (node, place.action.map(|it| &actions[it].targeting)) {
            (Node::Constant(value), _) => sink(Seen::Value(value)),
            (Node::Actor, _) => objects(&[snapshot.actor]),
            (Node::It, _) => objects(place.group.map_or(&[], members)),
            (Node::Target, Some(Targeting::Group(group))) => objects(members(*group)),
            (Node::Target, Some(Targeting::Object(id))) => objects(&[*id]),
            (Node::Target, Some(Targeting::Fact(fact))) => {
                self.each(Place::default(), &fact.root, sink)
            }
            (Node::Fact(name), _) => {
                self.read(Owner::Object(snapshot.actor), *name, sink);
                self.stored(FactKey::Own(*name), sink);
            }
            (Node::WorldFact(name), _) => {
                self.read(Owner::World, *name, sink);
                self.stored(FactKey::World(*name), sink);
            }
            (Node::FactOf(holder, name), _) => self.member(place, holder, *name, sink),
            (Node::Table(TableOp::Entry, parts), _) => self.entries(place, &parts[0], sink),
            (Node::If(parts), _) => {
                sink(Seen::NoAnswer);
                parts[1..].iter().for_each(|part| self.each(place, part, sink));
            }
            (Node::Initial(key, inner), _) => match snapshot.initial.iter().find(|it| it.0 == *key)
            {
                Some((_, fixed)) => sink(Seen::Value(fixed)),
                None => self.each(place, inner, sink),
            },
            (Node::Aggregate(Aggregate::Nearest, group, _), _) => {
                objects(members(*group));
                sink(Seen::Value(&Value::Null));
            }
            (Node::Spatial(Spatial::Coordinate(_), parts), _) => {
                sink(Seen::Computed);
                self.each(place, &parts[1], sink);
            }
            (Node::Script(..), _) => sink(Seen::Unknown),
            _ => sink(Seen::Computed),
        }
    }

    fn read(&self, owner: Owner, name: Name, sink: Sink<'_>) {
        let facts = self.flow.snapshot.facts(owner);
        sink(
            facts.map_or(Seen::NoAnswer, |it| Seen::Value(it.get(name).unwrap_or(&Value::Absent))),
        );
    }

    /// A pass of its own over a holder or a key, whose values are not the node's. Only facts are read
    /// of a holder, so samples will do.
    fn aside(&mut self, place: Place, node: &Node, sink: Sink<'_>) {
        if self.depth == MAX_DEPTH {
            return sink(Seen::Unknown);
        }
        let (depth, allowance) = (self.depth + 1, self.allowance);
        let mut aside = Walk { depth, allowance, takes_samples: true, ..self.flow.walk() };
        aside.each(place, node, sink);
        self.allowance = aside.allowance;
    }

    fn member(&mut self, place: Place, holder: &Node, name: Name, sink: Sink<'_>) {
        let (reader, mut is_entry) = (self.flow.walk(), false);
        // A fact may be given one object many times over, and a group lists each once.
        let mut met = may_be_table(holder).then(IndexSet::<_, FxBuildHasher>::default);
        self.aside(place, holder, &mut |seen| match seen {
            Seen::Value(value @ Value::Object(id)) => {
                if met.as_mut().is_none_or(|met| met.insert(Exact(value.clone()))) {
                    reader.read(Owner::Object(*id), name, sink);
                }
            }
            Seen::Value(Value::Table(table)) => {
                is_entry = true;
                sink(Seen::Value(&table.value(name.as_str())));
            }
            Seen::Key(_) => {}
            Seen::Unknown => sink(seen),
            _ => sink(Seen::NoAnswer),
        });
        if is_entry && self.is_changed_by_key(holder) {
            sink(Seen::Computed);
        }
        self.stored(FactKey::Member(name), sink);
    }

    fn entries(&mut self, place: Place, table: &Node, sink: Sink<'_>) {
        sink(Seen::NoAnswer);
        if self.is_changed_by_key(table) {
            return sink(Seen::Computed);
        }
        sink(Seen::Value(&Value::Number(0.0)));
        self.aside(place, table, &mut |seen| match seen {
            Seen::Value(Value::Table(table)) => {
                table.entries().iter().for_each(|entry| sink(Seen::Value(&entry.1.value)));
            }
            Seen::Key(_) | Seen::Unknown => sink(Seen::Computed),
            _ => {}
        });
    }

    fn is_changed_by_key(&self, table: &Node) -> bool {
        FactKey::of(table).is_none_or(|key| self.flow.sources.changes_by_key(key.name()))
    }

    /// What effects may put in a fact.
    fn stored(&mut self, fact: FactKey, sink: Sink<'_>) {
        let Flow { actions, sources, .. } = *self.flow;
        for &writer @ (action, at, is_entry) in sources.of(fact.name()) {
            let (effect, place) = (&actions[action].effects[at], Place::of(action));
            let written = written_table(effect).filter(|_| is_entry).unwrap_or(&effect.fact.root);
            if FactKey::of(written).is_none_or(|it| it.is_of_world() != fact.is_of_world())
                || matches!(fact, FactKey::Own(_)) && !FactKey::all(written).contains(&fact)
                || !self.followed.insert((writer, self.is_added))
            {
                continue;
            }
            let Some(left) = self.allowance.checked_sub(1) else { return sink(Seen::Unknown) };
            self.allowance = left;
            match (&effect.fact.root, effect.assign) {
                (Node::FactOf(_, key), _) if is_entry => {
                    sink(Seen::Key(Some(&key.as_str().into())))
                }
                (Node::Table(_, parts), _) => {
                    sink(Seen::Value(&Value::Table(Table::default())));
                    self.aside(place, &parts[1], &mut |seen| match seen {
                        Seen::Value(Value::Text(key)) => sink(Seen::Key(Some(key))),
                        Seen::Computed | Seen::Unknown => sink(Seen::Key(None)),
                        _ => {}
                    });
                }
                (_, Assign::Set) => self.each(place, &effect.value.root, sink),
                (_, assign) if assign.adds_up() && may_be_table(&effect.value.root) => {
                    let was_added = std::mem::replace(&mut self.is_added, true);
                    self.each(place, &effect.value.root, &mut |seen| match seen {
                        Seen::Value(Value::Table(_)) | Seen::Key(_) | Seen::Unknown => sink(seen),
                        _ => {}
                    });
                    self.is_added = was_added;
                }
                _ => {}
            }
        }
    }
}
