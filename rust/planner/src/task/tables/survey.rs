//! The questions that a rewriting puts to a snapshot, and their answers.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::flow::{Flow, Place, Seen, Sources};
use super::syntax::written_table;
use crate::expr::{FactKey, Node};
use crate::host::NoHost;
use crate::model::{Action, Exact, Name, Owner, Snapshot, Text, Value};
use crate::simulation::{Context, Simulation};

/// The kinds of value that an expression can take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Kinds {
    pub table: bool,
    pub absent: bool,
    pub other: bool,
    /// Whether script, or a long chain of facts, hides some.
    pub unknown: bool,
}

/// The values that some expressions can take together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    pub rows: IndexSet<Vec<Exact>, FxBuildHasher>,
    pub may_fail: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Question {
    Kinds(Place, Node),
    Keys(Place, Node),
    Values(Place, Node),
    ByTarget(usize, Vec<Node>),
    IsWritten(Place, Node),
}

#[derive(Clone, Debug, PartialEq)]
enum Answer {
    Kinds(Kinds),
    Keys(BTreeSet<Text>),
    Choices(Choices),
    Yes,
    /// Also where it cannot be told.
    No,
}

/// Questions in the order in which they were first asked, with their answers.
#[derive(Clone, Debug, Default)]
pub struct Transcript(Vec<(Arc<Question>, Answer)>);

pub struct Survey<'a> {
    flow: Flow<'a>,
    /// A rewriting asks the same for as long as it is told the same, so two transcripts that agree
    /// so far have the same next question.
    asked: Transcript,
    /// By a fact's name: the models of the owners on which effects write it, if that can be told.
    written: FxHashMap<Name, Option<FxHashSet<Owner>>>,
}

impl<'a> Survey<'a> {
    pub fn new(actions: &'a [Arc<Action>], sources: &'a Sources, snapshot: &'a Snapshot) -> Self {
        Self {
            flow: Flow { actions, sources, snapshot },
            asked: Transcript::default(),
            written: FxHashMap::default(),
        }
    }

    pub fn flow(&self) -> &Flow<'a> {
        &self.flow
    }

    pub fn transcript(&self) -> Transcript {
        self.asked.clone()
    }

    /// Whether this snapshot gives the same answers.
    pub fn agrees_with(&mut self, transcript: &Transcript) -> bool {
        transcript.0.iter().enumerate().all(|(index, (question, answer))| {
            if index == self.asked.0.len() {
                let own = self.work_out(question);
                self.asked.0.push((question.clone(), own));
            }
            self.asked.0[index].1 == *answer
        })
    }

    pub fn kinds(&mut self, place: Place, node: &Node) -> Kinds {
        match self.ask(Question::Kinds(narrow(place, node), node.clone())) {
            Answer::Kinds(kinds) => *kinds,
            _ => Kinds::default(),
        }
    }

    /// The keys of all the tables that the node can be. `None` unless those hold only numbers.
    pub fn keys(&mut self, place: Place, node: &Node) -> Option<Vec<Text>> {
        match self.ask(Question::Keys(narrow(place, node), node.clone())) {
            Answer::Keys(keys) => Some(keys.iter().cloned().collect()),
            _ => None,
        }
    }

    /// Each value that the node can take, in a row of its own.
    pub fn values(&mut self, place: Place, node: &Node) -> Option<Choices> {
        self.choices(Question::Values(narrow(place, node), node.clone()))
    }

    /// What nodes that no plan changes come to, for each target of the action at this position.
    pub fn by_target(&mut self, action: usize, nodes: Vec<Node>) -> Option<Choices> {
        self.choices(Question::ByTarget(action, nodes))
    }

    /// Whether an effect may write the fact on an owner that it can have.
    pub fn is_written(&mut self, place: Place, fact: &Node) -> bool {
        FactKey::of(fact).is_some_and(|key| !self.flow.sources.of(key.name()).is_empty())
            && *self.ask(Question::IsWritten(narrow(place, fact), fact.clone())) == Answer::Yes
    }

    fn choices(&mut self, question: Question) -> Option<Choices> {
        if let Answer::Choices(choices) = self.ask(question) { Some(choices.clone()) } else { None }
    }

    fn ask(&mut self, question: Question) -> &Answer {
        let index = self.asked.0.iter().position(|it| *it.0 == question).unwrap_or_else(|| {
            let answer = self.work_out(&question);
            self.asked.0.push((Arc::new(question), answer));
            self.asked.0.len() - 1
        });
        &self.asked.0[index].1
    }

    fn work_out(&mut self, question: &Question) -> Answer {
        let flow = &self.flow;
        match question {
            Question::Kinds(place, node) => Answer::Kinds(kinds(flow, *place, node)),
            Question::Keys(place, node) => {
                keys(flow, *place, node).map_or(Answer::No, Answer::Keys)
            }
            Question::Values(place, node) => choices(flow, (*place, node, false), |value, row| {
                row.push(Exact(value.clone()));
                true
            }),
            Question::ByTarget(action, nodes) => {
                let start = Simulation::new(flow.snapshot);
                let by_facts = nodes.iter().all(Node::knows_target_by_facts);
                choices(flow, (Place::of(*action), &Node::Target, by_facts), |target, row| {
                    let context = Context { target, ..Context::GOAL };
                    let values = nodes.iter().map(|it| start.evaluate(it, context, &mut NoHost));
                    row.extend(values.map_while(Result::ok).map(Exact));
                    row.len() == nodes.len()
                })
            }
            Question::IsWritten(place, fact) => {
                let Some(name) = FactKey::of(fact).map(FactKey::name) else { return Answer::No };
                let written = self.written.entry(name).or_insert_with(|| written_on(flow, name));
                let mut is_written = false;
                let is_known = flow.models(*place, fact, &mut |owner| {
                    is_written =
                        is_written || written.as_ref().is_none_or(|it| it.contains(&owner));
                });
                if is_written || !is_known { Answer::Yes } else { Answer::No }
            }
        }
    }
}

/// Leaves out what the node does not depend on, so that the question is asked once.
fn narrow(place: Place, node: &Node) -> Place {
    Place {
        action: place.action.filter(|_| node.any(&|it| *it == Node::Target)),
        group: place.group.filter(|_| node.any(&|it| *it == Node::It)),
    }
}

fn kinds(flow: &Flow<'_>, place: Place, node: &Node) -> Kinds {
    let mut kinds = Kinds::default();
    flow.samples(place, node, &mut |seen| match seen {
        Seen::Value(Value::Table(_)) => kinds.table = true,
        Seen::Value(Value::Absent) => kinds.absent = true,
        Seen::Value(_) | Seen::Computed => kinds.other = true,
        Seen::Unknown => kinds.unknown = true,
        Seen::Key(_) | Seen::NoAnswer => {}
    });
    kinds
}

fn keys(flow: &Flow<'_>, place: Place, node: &Node) -> Option<BTreeSet<Text>> {
    let (mut keys, mut is_known) = (BTreeSet::new(), true);
    let mut add = |key: &Text| _ = keys.contains(key) || keys.insert(key.clone());
    flow.samples(place, node, &mut |seen| match seen {
        Seen::Value(Value::Table(table)) if table.is_numeric() => {
            table.entries().iter().for_each(|entry| add(&entry.0));
        }
        Seen::Key(Some(key)) => add(key),
        Seen::Value(Value::Absent) | Seen::NoAnswer => {}
        _ => is_known = false,
    });
    is_known.then_some(keys)
}

/// The rows that `fill` makes of the node's values. It says whether a row has an answer.
fn choices(
    flow: &Flow<'_>,
    (place, node, takes_samples): (Place, &Node, bool),
    mut fill: impl FnMut(&Value, &mut Vec<Exact>) -> bool,
) -> Answer {
    let (mut choices, mut is_known, mut row) = (Choices::default(), true, Vec::new());
    let each = if takes_samples { Flow::samples } else { Flow::each };
    each(flow, place, node, &mut |seen| {
        row.clear();
        match seen {
            Seen::Value(value) if fill(value, &mut row) => {
                _ = choices.rows.contains(&row) || choices.rows.insert(row.clone());
            }
            Seen::Value(_) | Seen::NoAnswer => choices.may_fail = true,
            Seen::Key(_) if *node == Node::Target => {}
            Seen::Key(_) | Seen::Computed | Seen::Unknown => is_known = false,
        }
    });
    if is_known { Answer::Choices(choices) } else { Answer::No }
}

fn written_on(flow: &Flow<'_>, name: Name) -> Option<FxHashSet<Owner>> {
    let (mut owners, mut last) = (FxHashSet::default(), None);
    for &(action, at, is_entry) in flow.sources.of(name) {
        let effect = &flow.actions[action].effects[at];
        let fact = written_table(effect).filter(|_| is_entry).unwrap_or(&effect.fact.root);
        if last.replace((action, fact)) != Some((action, fact)) {
            flow.models(Place::of(action), fact, &mut |owner| _ = owners.insert(owner))
                .then_some(())?;
        }
    }
    Some(owners)
}
