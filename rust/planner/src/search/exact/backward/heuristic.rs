//! Bounds the cost of getting from the start to a subgoal. Admissible.

use super::regression::Regression;
use crate::analysis::Bounds;
use crate::heuristics::Balance;
use crate::state::cell;
use crate::task::{Task, ones};

/// Larger linear programs would cost more than they save.
const MAX_CELLS: usize = 20_000;

#[derive(Debug, Default)]
pub struct Heuristic {
    /// The ops that can run, and their costs.
    ops: Vec<(usize, f64)>,
    /// By flag, the least share of an op's cost for giving it the value that it lacks at the start.
    shares: Vec<f64>,
    /// For each flag and then each slot, what each op adds to it. Empty if there is no slot.
    changes: Vec<f64>,
    /// By slot, whether it only ever changes by increments.
    is_summed: Vec<bool>,
    balance: Balance,
    /// Nanoseconds, by estimate, that the last bound took.
    pub work: u64,
}

impl Heuristic {
    pub fn begin(&mut self, task: &Task, start: &[u64], usable: &[u64], floors: &[f64]) {
        let (layout, flags) = (&task.layout, task.layout.flags.len());
        self.ops.clear();
        self.ops.extend(
            (0..usable.len()).flat_map(|word| ones(word, usable[word])).map(|op| (op, floors[op])),
        );
        let (count, rows) = (self.ops.len(), flags + layout.slots.len());
        self.shares.clear();
        self.shares.resize(flags, f64::INFINITY);
        self.is_summed.clear();
        self.is_summed.resize(layout.slots.len(), true);
        self.changes.clear();
        self.changes.resize(
            if layout.slots.is_empty() || rows * count > MAX_CELLS { 0 } else { rows * count },
            0.0,
        );
        for (column, &(op, cost)) in self.ops.iter().enumerate() {
            let op = &task.ops[op];
            let flipped = || {
                op.sets
                    .0
                    .iter()
                    .flat_map(|&(word, on, off)| ones(word, on & !start[word] | off & start[word]))
            };
            let share = cost / flipped().count() as f64;
            let mut add = |row: usize, change: f64| {
                if let Some(cell) = self.changes.get_mut(row * count + column) {
                    *cell += change;
                }
            };
            for flag in flipped() {
                self.shares[flag] = self.shares[flag].min(share);
                add(flag, 1.0);
            }
            for (word, kept, added) in op.counts.iter().copied() {
                self.is_summed[word - layout.flag_words] &= kept == 1.0;
                add(flags + word - layout.flag_words, added);
            }
        }
    }

    /// The bound, or `None` if the subgoal holds at the start.
    pub fn to(
        &mut self,
        task: &Task,
        bounds: &Bounds,
        subgoal: &[u64],
        start: &[u64],
    ) -> Option<f64> {
        let (layout, words) = (&task.layout, task.layout.flag_words);
        let unmet =
            |word: usize| subgoal[word] & !start[word] | subgoal[words + word] & start[word];
        let flags = || (0..words).flat_map(|word| ones(word, unmet(word)));
        let slots = || {
            layout.slot_words().map(|word| {
                (
                    word,
                    Regression::interval(subgoal, word),
                    cell::number(start[word]).unwrap_or_default(),
                )
            })
        };
        self.work = 100;
        if flags().next().is_none()
            && slots().all(|(_, (low, high), first)| low <= first && first <= high)
        {
            return None;
        }
        if self.changes.is_empty() {
            return Some(flags().fold(0.0, |sum, flag| sum + self.shares[flag]));
        }
        let row = |row: usize| &self.changes[row * self.ops.len()..][..self.ops.len()];
        self.balance.begin(self.ops.iter().map(|&(_, cost)| cost));
        flags().for_each(|flag| self.balance.require(row(flag), 1.0, 1.0));
        for (word, (low, high), first) in slots().filter(|&(word, ..)| self.is_summed[word - words])
        {
            let (changes, all) = (row(layout.flags.len() + word - words), &bounds.slots[word]);
            for (sign, least) in
                [(1.0, low.max(all.low) - first), (-1.0, first - high.min(all.high))]
            {
                if least.is_finite() {
                    self.balance.require(changes, sign, least);
                }
            }
        }
        self.work += 10 * self.balance.size() as u64;
        Some(self.balance.solve().max(0.0) + 0.0)
    }
}
