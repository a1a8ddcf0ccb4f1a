//! Works out which needs each operator can meet, and how much of each quantity it makes or uses.
//!
//! An effect such as `logs += min(target.n, 5)` has no one amount. It is run once, in a state that
//! meets the operator's needs, and what it does there is taken as typical.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::instances::Instance;
use super::lists::Lists;
use super::need::{Bits, Need, NeedId, Quantity};
use super::operator::{Assignment, Link, Operator};
use super::table::{NO_NEED, NeedTable};
use crate::host::NoHost;
use crate::state::{Frame, Pending, Scene, Store, cell};
use crate::task::ones;

#[derive(Debug, Default)]
pub struct Linker {
    /// By word: the needs that it have one value, and that it not have one.
    equals: Lists<NeedId>,
    differs: Lists<NeedId>,
    /// By word: the tests and the quantities that read it.
    tests: Lists<NeedId>,
    quantities: Lists<u32>,
    /// By quantity: its needs.
    thresholds: Lists<NeedId>,
    /// The states around the typical use.
    before: Vec<u64>,
    after: Vec<u64>,
    pending: Pending,
}

const WHOLLY: f32 = f32::INFINITY;
const PERHAPS: f32 = 0.0;

impl Linker {
    pub fn new(scene: Scene<'_>, table: &NeedTable, width: usize) -> Self {
        let needs = || (0..).zip(&table.needs);
        let cells = |is_equal: bool| {
            let entries = needs().filter_map(move |(id, need)| match need {
                Need::Bits(it)
                    if it.is_equal == is_equal && it.word >= scene.task.layout.flag_words =>
                {
                    Some((it.word as u32, id))
                }
                _ => None,
            });
            Lists::group(width, entries)
        };
        let thresholds = needs().filter_map(|(id, need)| match need {
            Need::AtLeast { quantity, .. } => Some((*quantity as u32, id)),
            _ => None,
        });
        Self {
            equals: cells(true),
            differs: cells(false),
            tests: Lists::group(width, table.test_words.iter().copied()),
            quantities: Lists::group(width, table.quantity_words.iter().copied()),
            thresholds: Lists::group(table.quantities.len(), thresholds),
            ..Self::default()
        }
    }

    pub fn link(
        &mut self,
        instance: &mut Instance,
        table: &NeedTable,
        (scene, store, start): (Scene<'_>, &mut Store, &[u64]),
    ) {
        let layout = &scene.task.layout;
        let walk = layout.walked_to.zip(instance.operator.place);
        let walk = walk.map(|(word, (_, bits))| Assignment { word, mask: u64::MAX, bits });
        let assignments: SmallVec<[_; 4]> =
            instance.operator.assignments.iter().copied().chain(walk).collect();
        for assignment in &assignments {
            self.link_assignment(assignment, &mut instance.operator, table, layout.flag_words);
        }
        for (index, &need) in instance.operator.needs.iter().take(32).enumerate() {
            if let Need::Bits(bits) = &table.needs[need as usize] {
                let breaks = |it: &Assignment| {
                    it.word == bits.word && it.mask & bits.mask != 0 && !bits.admit(it.bits)
                };
                instance.operator.spends |= u32::from(assignments.iter().any(breaks)) << index;
            }
        }
        let words = || written_words(instance).chain(walk.map(|walk| walk.word));
        let gather = |lists: &Lists<u32>| {
            let mut found: SmallVec<[u32; 8]> =
                words().flat_map(|word| lists.get(word as u32)).copied().collect();
            found.sort_unstable();
            found.dedup();
            found
        };
        let (tests, quantities) = (gather(&self.tests), gather(&self.quantities));
        let is_sampled = |&quantity: &u32| match &table.quantities[quantity as usize] {
            Quantity::Linear(terms) => terms.len() > 1 && !instance.operator.assignments.is_empty(),
            Quantity::Formula(_) => true,
        };
        let is_sampled =
            instance.operator.is_computed || !tests.is_empty() || quantities.iter().any(is_sampled);
        if is_sampled {
            self.sample(&instance.operator, table, (scene, store, start), walk);
        }
        let frames = [&self.before, &self.after].map(|state| Frame::new(scene, store, state));
        for formula in instance.formulas.iter().map(|formula| formula.0 as u32) {
            let needs = self.equals.get(formula).iter().chain(self.differs.get(formula));
            instance.operator.provides.extend(needs.map(|&id| Link { id, gain: PERHAPS }));
        }
        for id in tests {
            let Need::Test { code, wanted } = &table.needs[id as usize] else { continue };
            let gain = if frames[1].passes(code) == *wanted { WHOLLY } else { PERHAPS };
            instance.operator.provides.push(Link { id, gain });
        }
        for quantity in quantities {
            self.link_quantity(quantity as usize, instance, table, &frames, is_sampled);
        }
        let operator = &mut instance.operator;
        let own = |word: usize| word < layout.width;
        let stored = operator.assignments.iter().filter(|it| own(it.word)).map(|it| it.bits);
        let added = operator.additions.iter().filter(|it| own(it.0)).map(|it| it.1.to_bits());
        let computed = instance.formulas.iter().filter(|it| own(it.0)).map(|it| self.after[it.0]);
        operator.likeness = (stored.chain(added).chain(computed))
            .fold(operator.op as u64, |hash, word| FxBuildHasher.hash_one((hash, word)));
        store.charge(100 + 10 * operator.provides.len());
    }

    fn link_assignment(
        &self,
        &Assignment { word, mask, bits }: &Assignment,
        operator: &mut Operator,
        table: &NeedTable,
        flag_words: usize,
    ) {
        let mut provide = |id| operator.provides.push(Link { id, gain: WHOLLY });
        if word < flag_words {
            let need = |flag: usize| table.flags[flag][(bits >> (flag % 64) & 1) as usize];
            return ones(word, mask).map(need).filter(|&need| need != NO_NEED).for_each(provide);
        }
        let [equal, different] =
            [true, false].map(|is_equal| table.cells.get(&Bits::cell(word, bits, is_equal)));
        equal.copied().into_iter().for_each(&mut provide);
        let others = self.differs.get(word as u32).iter().filter(|&need| Some(need) != different);
        others.copied().for_each(provide);
    }

    fn link_quantity(
        &self,
        index: usize,
        instance: &mut Instance,
        table: &NeedTable,
        [before, after]: &[Frame<'_>; 2],
        is_sampled: bool,
    ) {
        let (quantity, operator) = (&table.quantities[index], &mut instance.operator);
        let least = |need: NeedId| match table.needs[need as usize] {
            Need::AtLeast { quantity, least } if quantity == index => Some(least),
            _ => None,
        };
        let thresholds = self.thresholds.get(index as u32).iter().copied();
        let terms = if let Quantity::Linear(terms) = quantity { &terms[..] } else { &[] };
        let is_stored = |word| operator.assignments.iter().find(|it| it.word == word);
        let sampled = || quantity.value(after) - quantity.value(before);
        let change = if let [(word, factor)] = *terms
            && let Some(stored) = is_stored(word)
        {
            let value = factor * before.store.number(stored.bits).unwrap_or(f64::NAN);
            let met = thresholds.filter(|&need| least(need).is_some_and(|least| value >= least));
            operator.provides.extend(met.clone().map(|id| Link { id, gain: WHOLLY }));
            operator.is_reset |= word < before.scene.task.layout.width;
            let own = operator.needs.iter().filter_map(|&need| least(need)).reduce(f64::max);
            match (own, met.filter_map(least).reduce(f64::min)) {
                (Some(own), _) if own > value && is_sampled => sampled(),
                (Some(own), _) if own > value => (value - own).floor(),
                (_, Some(lowest)) => (value - lowest).floor() + 1.0,
                _ => 0.0,
            }
        } else {
            let added = |word| operator.additions.iter().find(|it| it.0 == word).map(|it| it.1);
            let varies = |&(word, _): &(usize, f64)| {
                is_stored(word).is_some() || instance.formulas.iter().any(|it| it.0 == word)
            };
            let varies = terms.is_empty() || terms.iter().any(varies);
            let change = match varies {
                true => sampled(),
                false => terms.iter().filter_map(|&(word, by)| Some(by * added(word)?)).sum(),
            };
            if change > 0.0 || varies {
                let gain = if change > 0.0 { change as f32 } else { PERHAPS };
                operator.provides.extend(thresholds.map(|id| Link { id, gain }));
            }
            change
        };
        if change.is_finite() && change != 0.0 {
            operator.changes.push((index, change));
        }
    }

    /// Runs the operator in the first state, changed as little as its needs ask.
    fn sample(
        &mut self,
        operator: &Operator,
        table: &NeedTable,
        (scene, store, start): (Scene<'_>, &mut Store, &[u64]),
        walk: Option<Assignment>,
    ) {
        let Self { before, after, pending, .. } = self;
        start.clone_into(before);
        for &need in &operator.needs {
            match table.needs[need as usize] {
                Need::Bits(Bits { word, mask, bits, is_equal: true }) => {
                    before[word] = before[word] & !mask | bits;
                }
                Need::AtLeast { quantity, least } => {
                    if let Quantity::Linear(terms) = &table.quantities[quantity]
                        && let [(word, factor)] = terms[..]
                        && let Some(value) = store.number(before[word])
                        && factor * value < least
                    {
                        let enough = value + (least - factor * value).ceil() / factor;
                        before[word] =
                            cell::from_number(if enough.is_finite() { enough } else { value });
                    }
                }
                _ => {}
            }
        }
        after.clone_from(before);
        let frame = Frame::new(scene, store, before).step(operator.op, &operator.target, 0.0);
        if pending.run(&frame, &scene.task.ops[operator.op], after, &mut NoHost).is_ok() {
            pending.commit(scene, store, after);
        }
        walk.into_iter().for_each(|walk| after[walk.word] = walk.bits);
        store.charge(300 + start.len() / 2);
    }
}

/// The words that an instance's effects write.
pub fn written_words(instance: &Instance) -> impl Iterator<Item = usize> + Clone {
    let Instance { operator, formulas, .. } = instance;
    (operator.assignments.iter().map(|assignment| assignment.word))
        .chain(operator.additions.iter().map(|addition| addition.0))
        .chain(formulas.iter().map(|formula| formula.0))
}
