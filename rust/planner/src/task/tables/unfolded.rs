//! The rewritten task, and a snapshot with the facts that stand for entries.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Unfolding;
use super::flow::{Flow, Place};
use super::reads::{Entries, Exactly, Rewriter};
use super::survey::Survey;
use super::variants::Variant;
use crate::expr::{Assign, Draft, Effect, Expr, FactKey, Node, TableOp};
use crate::host::{Caller, Host, Later, Sight};
use crate::model::{Action, Goal, Leg, Name, ObjectId, Owner, Snapshot, Text, Value, Walked};
use crate::simulation::{Change, Changes, Simulation};
use crate::task::Task;
use crate::task::relevance::Relevance;

/// A task in which no table changes by key.
#[derive(Debug)]
pub(super) struct Flat {
    task: Arc<Task>,
    entries: Entries,
    /// By a table's name: those of its entries that the task uses.
    used: IndexMap<Name, Vec<(Name, Option<Text>)>, FxBuildHasher>,
    sites: Vec<(Place, Node)>,
}

impl Flat {
    /// `None` if there is nothing to rewrite.
    pub fn new(source: &Unfolding, survey: &mut Survey<'_>) -> Option<Self> {
        let mut attempt = |may_split| Self::attempt(source, Rewriter::new(survey, may_split)).ok();
        attempt(true).or_else(|| attempt(false)).flatten()
    }

    fn attempt(source: &Unfolding, mut rewriter: Rewriter<'_, '_>) -> Exactly<Option<Self>> {
        let conditions = source.goal.conditions.iter().map(|it| rewriter.expression(it));
        let goal = Goal { conditions: conditions.collect::<Exactly<_>>()?, ..source.goal.clone() };
        let (mut variants, mut indices) = (Vec::new(), Vec::new());
        for (position, action) in source.actions.iter().enumerate() {
            variants.extend(rewriter.variants(position, action)?);
            indices.resize(variants.len(), source.indices[position]);
        }
        rewriter.finish()?;
        if !rewriter.has_met_tables {
            return Ok(None);
        }
        let (actions, relevance) = drop_idle_effects(&variants, &goal);
        let mut task = Task::build(&actions, &goal, relevance, source.max_memory);
        task.ops.iter_mut().for_each(|op| op.index = indices[op.index]);
        let mut mentioned = FxHashSet::default();
        for expression in
            task.ops.iter().flat_map(|op| op.action.expressions()).chain(&goal.conditions)
        {
            expression
                .root
                .visit(&mut |node| mentioned.extend(FactKey::of(node).map(FactKey::name)));
        }
        let Rewriter { entries, sites, .. } = rewriter;
        let mut used = IndexMap::<_, Vec<_>, _>::default();
        for (name, (table, key)) in entries.iter().filter(|it| mentioned.contains(it.0)) {
            used.entry(*table).or_default().push((*name, key.clone()));
        }
        Ok(Some(Self { task: Arc::new(task), entries, used, sites }))
    }
}

/// The variants with those of their optional effects that matter to the goal, and what is relevant
/// among them. An effect that nothing reads would still make all that it reads relevant.
fn drop_idle_effects(variants: &[Variant], goal: &Goal) -> (Vec<Arc<Action>>, Relevance) {
    let keys = |effect: &Effect| FactKey::all(&effect.fact.root);
    let mut live = FxHashSet::default();
    loop {
        let actions = variants.iter().map(|(action, writes)| {
            let is_kept =
                |it: &&(Effect, bool)| !it.1 || keys(&it.0).iter().any(|key| live.contains(key));
            let mut effects: Vec<_> =
                writes.effects.iter().filter(is_kept).map(|it| it.0.clone()).collect();
            // A walk with no effects at all is taken for a way of getting somewhere.
            if let Some((first, _)) = writes.effects.first().filter(|_| effects.is_empty()) {
                let fact = Expr { root: Node::Fact(Name::new("")), ..first.fact.clone() };
                let value = Expr { root: Node::Constant(Value::Absent), ..first.value.clone() };
                effects.push(Effect { text: first.text.clone(), fact, assign: Assign::Set, value });
            }
            Arc::new(Action { effects, ..action.clone() })
        });
        let actions: Vec<_> = actions.collect();
        let (relevance, known) = (Relevance::of(&actions, goal), live.len());
        let optional = variants.iter().flat_map(|it| &it.1.effects).filter(|it| it.1);
        live.extend(optional.flat_map(|it| keys(&it.0)).filter(|&key| relevance.tracks(key)));
        if live.len() == known {
            return (actions, relevance);
        }
    }
}

/// What a search runs in place of a task and a snapshot that use tables.
#[derive(Debug)]
pub struct Unfolded {
    flat: Arc<Flat>,
    snapshot: Arc<Snapshot>,
}

impl Unfolded {
    pub(super) fn new(flat: &Arc<Flat>, flow: &Flow<'_>) -> Self {
        let (mut owners, mut tables) = (FxHashSet::default(), FxHashSet::default());
        for (place, site) in &flat.sites {
            let table = FactKey::of(site).map(FactKey::name);
            if let Some(table) = table.filter(|it| flat.used.contains_key(it)) {
                flow.owners(*place, site, &mut |owner| {
                    owners.insert(owner);
                    tables.insert((flow.model(owner), table));
                });
            }
        }
        // Lookalikes share their model's facts, since the search reads none in which they differ.
        let (mut snapshot, mut unfolded) = (flow.snapshot.clone(), FxHashMap::default());
        for (model, table) in tables {
            let Some(facts) = flow.snapshot.facts(model) else { continue };
            let (whole, entries) = (facts.value(table), flat.used[&table].iter());
            let entries = entries.map(|(name, key)| (*name, read(&whole, key.as_ref())));
            unfolded.entry(model).or_insert_with(|| facts.clone()).extend(entries);
        }
        for owner in owners {
            if let Some((old, new)) =
                snapshot.facts_mut(owner).zip(unfolded.get(&flow.model(owner)))
            {
                old.clone_from(new);
            }
        }
        Self { flat: flat.clone(), snapshot: Arc::new(snapshot) }
    }

    pub fn problem(&self) -> (&Arc<Task>, &Arc<Snapshot>) {
        (&self.flat.task, &self.snapshot)
    }

    /// A host that shows lambdas the tables of `original`, and not the facts that stand for entries.
    pub fn host<'a>(&'a self, original: &'a Snapshot, host: &'a mut dyn Host) -> impl Host {
        Folding { entries: &self.flat.entries, original, host }
    }
}

/// A total that has no answer is the table itself, which is no number.
fn read(whole: &Value, key: Option<&Text>) -> Value {
    let value = match key {
        Some(key) => whole.table().map(|table| table.value(key)),
        None => TableOp::Total.apply(std::slice::from_ref(whole)),
    };
    value.unwrap_or_else(|_| whole.clone())
}

struct Folding<'a> {
    entries: &'a Entries,
    original: &'a Snapshot,
    host: &'a mut dyn Host,
}

impl Host for Folding<'_> {
    fn walk(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        self.host.walk(leg)
    }

    fn estimate(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        self.host.estimate(leg)
    }

    fn bar(&mut self, passages: &[ObjectId]) {
        self.host.bar(passages);
    }

    fn least(&mut self, leg: &Leg) -> f64 {
        self.host.least(leg)
    }

    fn sees(&mut self, sight: &Sight) -> Result<Option<bool>, Later> {
        self.host.sees(sight)
    }

    fn call(
        &mut self,
        caller: Caller,
        function: Name,
        arguments: &[Value],
    ) -> Result<Option<Value>, Later> {
        self.host.call(caller, function, arguments)
    }

    fn allows(
        &mut self,
        action: usize,
        lambda: u32,
        state: &Simulation<'_>,
        target: &Value,
    ) -> Result<bool, Later> {
        let mut folded =
            Simulation { snapshot: self.original, changes: Changes::new(), ..state.clone() };
        for change in &state.changes {
            match self.entries.get(&change.name) {
                None => folded.changes.push(change.clone()),
                Some((table, Some(key))) => {
                    write_entry(&mut folded, (change.owner, *table), key, &change.value)
                }
                Some((_, None)) => {}
            }
        }
        self.host.allows(action, lambda, &folded, target)
    }
}

fn write_entry(
    state: &mut Simulation<'_>,
    (owner, name): (Owner, Name),
    key: &Text,
    value: &Value,
) {
    let mut draft = Draft::new(state.fact(owner, name).unwrap_or_default());
    if draft.write(Assign::Set, Some(key), value).is_ok() {
        state.changes.retain(|old| (old.owner, old.name) != (owner, name));
        state.changes.push(Change { owner, name, value: draft.value });
    }
}
