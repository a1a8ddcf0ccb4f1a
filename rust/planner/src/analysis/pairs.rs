//! Finds the pairs of flags that never hold together, as the `h²` heuristic does.
//!
//! Bounds on single facts miss that a key opens one door and is then gone. Here a literal is a flag
//! with a value, and an op may run only if every two literals that it needs have been seen together.
//! All other conditions are taken to hold, so the pairs cover each state that any plan reaches.

use super::Analysis;
use crate::state::{Setback, Store};
use crate::task::{Masks, Op, Task, is_set, ones};

/// The table grows with the square of the flags, to 512 KiB at this many.
const MAX_FLAGS: usize = 1024;

/// A set of literals is the words of the flags that are on, then those of the flags that are off.
#[derive(Debug, Default)]
pub struct Pairs {
    /// The words of flags in a state.
    words: usize,
    reached: Vec<u64>,
    /// By literal: those that may hold along with it.
    rows: Vec<u64>,
    /// The literals that may hold along with all that the op at hand needs.
    context: Vec<u64>,
    /// The set of ops that may run.
    used: Vec<u64>,
    next: usize,
    /// How many ops in a row have changed nothing.
    quiet: usize,
}

fn literals(masks: &Masks, words: usize) -> impl Iterator<Item = usize> {
    masks.0.iter().flat_map(move |&(word, on, off)| ones(word, on).chain(ones(words + word, off)))
}

impl Pairs {
    pub fn suit(task: &Task) -> bool {
        (2..=MAX_FLAGS).contains(&task.layout.flags.len())
    }

    pub fn begin(&mut self, task: &Task, start: &[u64]) {
        let flags = &start[..task.layout.flag_words];
        (self.words, self.next, self.quiet) = (flags.len(), 0, 0);
        self.reached.clear();
        self.reached.extend(flags.iter().copied().chain(flags.iter().map(|word| !word)));
        self.rows.clear();
        for literal in 0..self.reached.len() * 64 {
            let holds = is_set(&self.reached, literal as u32);
            self.rows.extend(self.reached.iter().map(|&word| if holds { word } else { 0 }));
        }
        self.used.clear();
        self.used.resize(task.ops.len().div_ceil(64), 0);
    }

    pub fn bytes(&self) -> usize {
        self.rows.capacity() * 8
    }

    /// Whether every two of a set of literals may hold together.
    pub fn admit(&self, literals: &[u64]) -> bool {
        let mut members = literals.iter().enumerate().flat_map(|(word, &bits)| ones(word, bits));
        members.all(|literal| {
            let row = &self.rows[literal * literals.len()..];
            literals.iter().zip(row).all(|(literals, row)| literals & !row == 0)
        })
    }

    /// Tries a few of the candidate ops, and says whether the pairs are final.
    pub fn advance(&mut self, task: &Task, store: &Store, candidates: &[u64]) -> bool {
        (0..8).any(|_| self.try_next(task, store, candidates))
    }

    fn try_next(&mut self, task: &Task, store: &Store, candidates: &[u64]) -> bool {
        if self.quiet >= task.ops.len() {
            return true;
        }
        let (index, op) = (self.next, &task.ops[self.next]);
        (self.next, self.quiet) = ((index + 1) % task.ops.len(), self.quiet + 1);
        store.charge(40 + 10 * self.words);
        if is_set(candidates, index as u32) && self.allows(&op.checks.flags) {
            self.used[index / 64] |= 1 << (index % 64);
            let added = self.apply(op);
            store.charge(3 * added);
            self.quiet = if added > 0 { 0 } else { self.quiet };
        }
        false
    }

    /// Whether every two of the literals may hold together. It leaves their `context`.
    fn allows(&mut self, needs: &Masks) -> bool {
        let Self { words, reached, rows, context, .. } = self;
        context.clone_from(reached);
        for literal in literals(needs, *words) {
            let row = &rows[literal * reached.len()..];
            context.iter_mut().zip(row).for_each(|(context, row)| *context &= row);
        }
        literals(needs, *words).all(|literal| is_set(context, literal as u32))
    }

    /// Pairs what the op sets with all that may hold after it, and counts the new pairs.
    fn apply(&mut self, op: &Op) -> usize {
        let Self { words, reached, rows, context: after, .. } = self;
        for &(word, on, off) in &op.sets.0 {
            after[word] = after[word] & !off | on;
            after[*words + word] = after[*words + word] & !on | off;
        }
        let (width, mut added) = (reached.len(), 0);
        for literal in literals(&op.sets, *words) {
            let (own_word, own_bit) = (literal / 64, 1 << (literal % 64));
            reached[own_word] |= own_bit;
            for (word, &bits) in after.iter().enumerate() {
                let new = bits & !rows[literal * width + word];
                rows[literal * width + word] |= new;
                ones(word, new).for_each(|other| rows[other * width + own_word] |= own_bit);
                added += new.count_ones() as usize;
            }
        }
        added
    }
}

impl Analysis {
    /// Goes on with the pairs, once the bounds are final. When they are too, it says whether the
    /// goal's flags may hold together, and if not, narrows the bounds so that they show the cause.
    pub fn advance_pairs(&mut self, task: &Task, store: &Store) -> Option<bool> {
        let Self { pairs, bounds, evidence, .. } = self;
        if !pairs.advance(task, store, &evidence.used) {
            return None;
        }
        if pairs.allows(&task.checks.flags) {
            return Some(true);
        }
        let (on, off) = pairs.reached.split_at(pairs.words);
        bounds.on.copy_from_slice(on);
        bounds.off.copy_from_slice(off);
        for (op, setback) in (0..).zip(&mut evidence.setbacks) {
            if is_set(&evidence.used, op) {
                *setback = Setback::default();
            }
        }
        evidence.used.clone_from(&pairs.used);
        Some(false)
    }
}
