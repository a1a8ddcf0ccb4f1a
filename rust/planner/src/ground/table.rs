//! The needs and quantities of a grounded task, each kept once.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::need::{Bits, Need, NeedId, Quantity, Terms};
use crate::task::Code;

/// The needs that always hold, and that never do.
pub const ALWAYS: NeedId = 0;
pub const NEVER: NeedId = 1;

pub const NO_NEED: NeedId = NeedId::MAX;

#[derive(Debug, Default)]
pub struct NeedTable {
    pub needs: Vec<Need>,
    pub quantities: Vec<Quantity>,
    /// By flag: the needs that it be off, and on.
    pub flags: Vec<[NeedId; 2]>,
    pub cells: FxHashMap<Bits, NeedId>,
    /// The words that tests and quantities read, as `(word, index)`.
    pub test_words: Vec<(u32, NeedId)>,
    pub quantity_words: Vec<(u32, u32)>,
    /// What it holds beyond the lists above, by estimate.
    pub other_bytes: usize,
    thresholds: FxHashMap<(usize, u64), NeedId>,
    sums: FxHashMap<SmallVec<[(usize, u64); 1]>, usize>,
    formulas: FxHashMap<String, usize>,
}

impl NeedTable {
    pub fn new(flags: usize) -> Self {
        let needs = [0, 1].map(|count| Need::Quota { parts: Box::default(), count }).into();
        Self { needs, flags: vec![[NO_NEED; 2]; flags], ..Self::default() }
    }

    /// By estimate.
    pub fn bytes(&self) -> usize {
        let words = self.test_words.len() + self.quantity_words.len();
        self.needs.len() * 3 * size_of::<Need>() + words * 32 + self.other_bytes
    }

    pub fn formula(&mut self, code: Code, words: &[usize]) -> usize {
        let key = format!("{code:?}");
        let size = 3 * key.len();
        let index = *self.formulas.entry(key).or_insert(self.quantities.len());
        if index == self.quantities.len() {
            self.other_bytes += size;
            self.add_quantity(Quantity::Formula(Box::new(code)), words.iter().copied());
        }
        index
    }

    pub fn sum(&mut self, terms: Terms) -> usize {
        let key = terms.iter().map(|&(word, factor)| (word, factor.to_bits())).collect();
        let index = *self.sums.entry(key).or_insert(self.quantities.len());
        if index == self.quantities.len() {
            self.add_quantity(Quantity::Linear(terms.clone()), terms.iter().map(|term| term.0));
        }
        index
    }

    fn add_quantity(&mut self, quantity: Quantity, words: impl Iterator<Item = usize>) -> usize {
        let index = self.quantities.len();
        self.quantity_words.extend(words.map(|word| (word as u32, index as u32)));
        self.quantities.push(quantity);
        index
    }

    pub fn at_least(&mut self, quantity: usize, least: f64) -> NeedId {
        let Self { thresholds, needs, .. } = self;
        let known = thresholds.entry((quantity, least.to_bits()));
        *known.or_insert_with(|| push(needs, Need::AtLeast { quantity, least }))
    }

    pub fn flag(&mut self, flag: usize, value: bool) -> NeedId {
        let known = &mut self.flags[flag][usize::from(value)];
        if *known == NO_NEED {
            let (word, mask) = (flag / 64, 1 << (flag % 64));
            let bits = Bits { word, mask, bits: if value { mask } else { 0 }, is_equal: true };
            *known = push(&mut self.needs, Need::Bits(bits));
        }
        *known
    }

    pub fn cell(&mut self, word: usize, cell: u64, is_equal: bool) -> NeedId {
        let bits = Bits::cell(word, cell, is_equal);
        *self.cells.entry(bits).or_insert_with(|| push(&mut self.needs, Need::Bits(bits)))
    }

    pub fn test(&mut self, code: &Code, wanted: bool, words: &[usize]) -> NeedId {
        let need = push(&mut self.needs, Need::Test { code: Box::new(code.clone()), wanted });
        self.test_words.extend(words.iter().map(|&word| (word as u32, need)));
        self.other_bytes += 256;
        need
    }

    pub fn quota(&mut self, count: usize, mut parts: Vec<NeedId>) -> NeedId {
        let count = count.saturating_sub(parts.iter().filter(|&&part| part == ALWAYS).count());
        parts.retain(|&part| part > NEVER);
        self.other_bytes += 12 * parts.len();
        match parts[..] {
            _ if count == 0 => ALWAYS,
            _ if count > parts.len() => NEVER,
            [only] => only,
            _ => push(&mut self.needs, Need::Quota { parts: parts.into(), count }),
        }
    }
}

fn push(needs: &mut Vec<Need>, need: Need) -> NeedId {
    needs.push(need);
    needs.len() as NeedId - 1
}
