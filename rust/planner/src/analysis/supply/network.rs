//! Gathers the stocks that a task has, and the flows between them.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::changes::{Change, Doubts, Stock};
use crate::analysis::{Outlook, candidates, classes, obstacle, samples};
use crate::expr::{Assign, Dependency, FactKey, Node};
use crate::host::NoHost;
use crate::model::{ObjectId, Owner, Value};
use crate::simulation::{self, Context, Simulation};
use crate::state::{Evidence, Scene};
use crate::task::{Aim, Code, Op, Place, Stage};

/// A stock, added up over the objects of one kind. A slot's kind is 0.
pub type Pool = (Stock, u32);

/// By the index of a pool, the bits of what it gains.
type Rates = SmallVec<[(usize, u64); 4]>;

pub struct Flow {
    op: usize,
    /// By the index of a pool, what it gains for each unit of the flow.
    pub rates: Vec<(usize, f64)>,
    /// Whether a unit is one use of the op, and not a part of an amount that varies.
    pub is_counted: bool,
    pub most: f64,
}

#[derive(Default)]
pub struct Network {
    /// Each with what it holds at the start.
    pub pools: IndexMap<Pool, f64, FxBuildHasher>,
    pub flows: Vec<Flow>,
    pub kinds: FxHashMap<ObjectId, u32>,
    /// The pools from which an op may take more than its flows say.
    leaking: FxHashSet<usize>,
}

/// An op by its position, and a target that it may have if those can be listed.
type Use = (usize, Option<Value>);

fn list_uses(outlook: Outlook<'_>, evidence: &Evidence) -> Vec<Use> {
    let mut uses = Vec::new();
    let ops = outlook.scene.task.ops.iter().enumerate();
    for (position, op) in ops.filter(|it| evidence.was_used(it.0) && !it.1.writes.is_empty()) {
        if matches!(op.aim, Aim::Group(_) | Aim::Object(_)) {
            let targets = samples(outlook.scene, op).iter().map(|&id| Value::Object(id));
            let fit = targets.filter(|it| obstacle(outlook, op, Some(it)).is_none());
            uses.extend(fit.map(|it| (position, Some(it))));
        } else {
            uses.push((position, None));
        }
    }
    uses
}

/// Whether the op can run only once on a target, since it spoils a fact that it needs and that
/// nothing restores.
fn is_once_only(scene: Scene<'_>, op: &Op, target: &Value) -> bool {
    let Some(id) = target.as_object() else { return false };
    let spoils = |index: u32, node: &Node| {
        let name = scene.task.layout.members[index as usize];
        let is_of_it = |it| match it {
            Dependency::Fact(key, holder) => {
                key == FactKey::Member(name) && holder == Some(&Node::Target)
            }
            other => other == Dependency::Target,
        };
        let fails_with = |value: &Value| {
            let change =
                simulation::Change { owner: Owner::Object(id), name, value: value.clone() };
            let state =
                Simulation { changes: smallvec![change], ..Simulation::new(scene.snapshot) };
            state.holds(node, Context { target, ..Context::GOAL }, &mut NoHost) == Ok(false)
        };
        let mut writes =
            scene.task.ops.iter().flat_map(|op| &op.writes).filter(
                |it| matches!(&it.place, Place::Member(member) if member.index == Some(index)),
            );
        node.knows_target_by_facts()
            && node.dependencies().all(is_of_it)
            && writes.all(|it| {
                it.assign == Assign::Set
                    && matches!(&it.value, Code::Constant(value) if fails_with(value))
            })
    };
    op.writes.iter().filter_map(Stock::written_by).any(|stock| {
        let mut checks = op.checks.all[op.checks.at(Stage::TargetInState)].iter();
        matches!(stock, Stock::Member(index) if checks.any(|it| spoils(index, &it.node)))
    })
}

impl Network {
    pub fn of(outlook: Outlook<'_>, evidence: &Evidence, start: &[u64]) -> Self {
        let (scene, uses) = (outlook.scene, list_uses(outlook, evidence));
        let mut network = Self::default();
        network.sort_into_kinds(scene, &uses);
        let population = population(scene, &uses);
        let (stocks, mut doubts) = network.take_stock(outlook, start, &population);
        let changes = loop {
            let known = doubts.len();
            let of_use = |(op, target): &Use| {
                doubts.changes(
                    target.as_ref().map_or(outlook, |it| outlook.at(it)),
                    &scene.task.ops[*op],
                )
            };
            let changes: Vec<_> = uses.iter().map(of_use).collect();
            changes.iter().for_each(|it| open_endless(it, &mut doubts));
            if doubts.len() == known {
                break changes;
            }
        };
        let mut flows = IndexMap::<(usize, bool, Rates), f64, FxBuildHasher>::default();
        for ((position, target), changes) in uses.iter().zip(&changes) {
            let op = &scene.task.ops[*position];
            let model = target
                .as_ref()
                .and_then(Value::as_object)
                .map(|it| scene.snapshot.groups.model(it));
            let most = match target.as_ref().zip(model).filter(|it| is_once_only(scene, op, it.0)) {
                Some((_, model)) if classes(scene, op).is_some() => population[&model],
                Some(_) => 1.0,
                None => f64::INFINITY,
            };
            let kind = model.map_or(0, |it| network.kinds[&it]);
            let (counted, varying) = network.rates(changes, kind, &stocks);
            *flows.entry((*position, true, counted)).or_default() += most;
            flows.extend(varying.into_iter().map(|it| ((*position, false, it), f64::INFINITY)));
        }
        let flow = |((op, is_counted, rates), most): ((usize, bool, Rates), f64)| {
            let rates = rates.into_iter().map(|it| (it.0, f64::from_bits(it.1))).collect();
            Flow { op, rates, is_counted, most }
        };
        network.flows = flows.into_iter().map(flow).collect();
        network
    }

    /// Objects are of one kind if the same ops may use them.
    fn sort_into_kinds(&mut self, scene: Scene<'_>, uses: &[Use]) {
        let mut numbers = FxHashMap::default();
        let models = uses.iter().filter_map(|(op, target)| {
            Some((*op, scene.snapshot.groups.model(target.as_ref()?.as_object()?)))
        });
        let mut seen = FxHashSet::default();
        for (op, model) in models.filter(|it| seen.insert(*it)) {
            let (kind, next) = (self.kinds.entry(model).or_insert(0), numbers.len() as u32 + 1);
            *kind = *numbers.entry((*kind, op)).or_insert(next);
        }
    }

    /// What each pool holds at the start, and what that alone says of the numbers.
    fn take_stock(
        &self,
        Outlook { scene, store, .. }: Outlook<'_>,
        start: &[u64],
        population: &IndexMap<ObjectId, f64, FxBuildHasher>,
    ) -> (FxHashMap<Pool, f64>, Doubts) {
        let (mut stocks, mut doubts) = (FxHashMap::default(), Doubts::default());
        let mut add = |pool: Pool, value: &Value, count: f64| match value.as_number() {
            Some(number) if (0.0..1e12).contains(&number) => {
                *stocks.entry(pool).or_insert(0.0) += number * count;
                doubts.fractional.extend((number.fract() != 0.0).then_some(pool.0));
            }
            _ => _ = doubts.open.insert(pool.0),
        };
        for word in scene.task.layout.slot_words() {
            add((Stock::Slot(word), 0), &store.unpack(start[word]), 1.0);
        }
        for (model, &count) in population {
            let facts = scene.snapshot.facts(Owner::Object(*model));
            let Some((facts, &kind)) = facts.zip(self.kinds.get(model)) else { continue };
            for (index, &name) in (0..).zip(&scene.task.layout.members) {
                add((Stock::Member(index), kind), &facts.value(name), count);
            }
            store.charge(30 * scene.task.layout.members.len());
        }
        (stocks, doubts)
    }

    /// The rates of one use of an op, and those of each amount that it moves and that varies.
    fn rates(
        &mut self,
        changes: &[Change<'_>],
        kind: u32,
        stocks: &FxHashMap<Pool, f64>,
    ) -> (Rates, Vec<Rates>) {
        let (mut counted, mut varying) = (Rates::new(), Vec::<(&Node, Rates)>::new());
        for change in changes {
            let pool = (change.stock, if let Stock::Slot(_) = change.stock { 0 } else { kind });
            let index = self.pools.insert_full(pool, stocks[&pool]).0;
            if is_moved(change, changes) {
                let at = varying.iter().position(|it| it.0 == change.amount).unwrap_or_else(|| {
                    varying.push((change.amount, Rates::new()));
                    varying.len() - 1
                });
                varying[at].1.push((index, change.sign.to_bits()));
            } else if change.sign > 0.0 {
                counted.push((index, change.range.high.to_bits()));
            } else {
                counted.push((index, (-change.range.low).to_bits()));
                self.leaking.extend((change.range.low < change.range.high).then_some(index));
            }
        }
        (counted, varying.into_iter().map(|it| it.1).collect())
    }

    /// Whether any flow adds to the pool, and whether any takes from it.
    pub fn directions(&self, pool: usize) -> [bool; 2] {
        let rates = || self.flows.iter().flat_map(|it| &it.rates).filter(|it| it.0 == pool);
        [rates().any(|it| it.1 > 0.0), self.leaks(pool) || rates().any(|it| it.1 < 0.0)]
    }

    pub fn leaks(&self, pool: usize) -> bool {
        self.leaking.contains(&pool)
    }

    /// The ops that cannot be used once, on any target.
    pub fn starved_ops(&self) -> FxHashSet<usize> {
        let counted = || self.flows.iter().filter(|it| it.is_counted);
        let fed: FxHashSet<_> = counted().filter(|it| it.most >= 1.0).map(|it| it.op).collect();
        counted().map(|it| it.op).filter(|op| !fed.contains(op)).collect()
    }
}

/// Whether its amount varies, and goes from one stock to another.
fn is_moved(change: &Change<'_>, all: &[Change<'_>]) -> bool {
    let alike = || all.iter().filter(|it| it.amount == change.amount);
    alike().any(|it| it.range.low < it.range.high)
        && alike().any(|it| it.sign > 0.0)
        && alike().any(|it| it.sign < 0.0)
}

/// A gain of no known size, that nothing pays for, leaves its stock with no bound.
fn open_endless(changes: &[Change<'_>], doubts: &mut Doubts) {
    let endless = changes.iter().filter(|it| it.sign > 0.0 && it.range.high > 1e12);
    doubts.open.extend(endless.filter(|it| !is_moved(it, changes)).map(|it| it.stock));
}

/// By model: how many objects it stands for.
fn population(scene: Scene<'_>, uses: &[Use]) -> IndexMap<ObjectId, f64, FxBuildHasher> {
    let (mut lists, mut seen, mut counts) =
        (FxHashSet::default(), FxHashSet::default(), IndexMap::default());
    let all = uses.iter().map(|it| candidates(scene, &scene.task.ops[it.0]));
    for &id in all.filter(|it| lists.insert(it.as_ptr())).flatten().filter(|&&id| seen.insert(id)) {
        *counts.entry(scene.snapshot.groups.model(id)).or_insert(0.0) += 1.0;
    }
    counts
}
