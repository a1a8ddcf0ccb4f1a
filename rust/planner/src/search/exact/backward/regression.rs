//! Subgoals, and what must hold before an op for a subgoal to hold after it.
//!
//! A subgoal is a row of words: the flags that must be on, those that must be off, and the two
//! ends of an interval for each slot. What every reachable state meets is left out of it, and a
//! subgoal that none can meet is dropped.

use crate::analysis::Bounds;
use crate::state::{Scene, cell};
use crate::task::{Check, Checks, Code, Op, Stage, Task, is_set, ones};

const INFINITY: f64 = f64::INFINITY;

/// Pairs of flags are tabled for tasks of up to this many words of flags.
const MAX_PAIRED_WORDS: usize = 8;

#[derive(Debug, Default)]
pub struct Regression {
    flag_words: usize,
    pub width: usize,
    /// The subgoals made last, end to end.
    pub subgoals: Vec<u64>,
    /// For each flag, the flags that may be on together with it; empty if that is not worked out.
    partners: Vec<u64>,
    scratch: Vec<u64>,
}

impl Regression {
    pub fn begin(&mut self, Scene { task, .. }: Scene<'_>, start: &[u64]) {
        self.flag_words = task.layout.flag_words;
        self.width = (2 * (self.flag_words + task.layout.slots.len())).max(1);
        self.partners.clear();
        if self.flag_words <= MAX_PAIRED_WORDS {
            let on = &start[..self.flag_words];
            for flag in 0..task.layout.flags.len() as u32 {
                self.partners
                    .extend(on.iter().map(|&word| if is_set(on, flag) { word } else { 0 }));
            }
        }
    }

    /// Extends the pairs of flags that may be on together by one use of each op, as in `h²`, and
    /// says whether they grew.
    pub fn pair_flags(&mut self, task: &Task, usable: &[u64]) -> bool {
        let (words, mut grew) = (self.flag_words, false);
        let flags = self.partners.len() / words.max(1);
        if flags == 0 {
            return false;
        }
        for op in
            (0..usable.len()).flat_map(|word| ones(word, usable[word])).map(|op| &task.ops[op])
        {
            let needed = || op.checks.flags.0.iter().flat_map(|&(word, on, _)| ones(word, on));
            let with = &mut self.scratch;
            with.clear();
            with.resize(words, 0);
            for flag in
                (0..flags).filter(|&flag| is_set(&self.partners[flag * words..], flag as u32))
            {
                with[flag / 64] |= 1 << (flag % 64);
            }
            for flag in needed() {
                with.iter_mut()
                    .zip(&self.partners[flag * words..])
                    .for_each(|(with, partners)| *with &= partners);
            }
            if !needed().all(|flag| is_set(with, flag as u32)) {
                continue;
            }
            op.sets.write_to(with);
            for added in op.sets.0.iter().flat_map(|&(word, on, _)| ones(word, on)) {
                for (word, &with) in with.iter().enumerate() {
                    for other in ones(word, with & !self.partners[added * words + word]) {
                        self.partners[added * words + word] |= 1 << (other % 64);
                        self.partners[other * words + added / 64] |= 1 << (added % 64);
                        grew = true;
                    }
                }
            }
        }
        grew
    }

    /// The interval of the slot that has this word in a state.
    pub fn interval(subgoal: &[u64], word: usize) -> (f64, f64) {
        (f64::from_bits(subgoal[2 * word]), f64::from_bits(subgoal[2 * word + 1]))
    }

    fn set_interval(subgoal: &mut [u64], word: usize, low: f64, high: f64) {
        (subgoal[2 * word], subgoal[2 * word + 1]) =
            (cell::from_number(low), cell::from_number(high));
    }

    /// Makes the goal's subgoals.
    pub fn of_goal(&mut self, task: &Task, bounds: &Bounds) {
        let mut subgoal = std::mem::take(&mut self.scratch);
        subgoal.clear();
        subgoal.resize(self.width, 0);
        task.layout
            .slot_words()
            .for_each(|word| Self::set_interval(&mut subgoal, word, -INFINITY, INFINITY));
        self.subgoals.clear();
        self.require(task, bounds, &task.checks, &mut subgoal);
        self.scratch = subgoal;
    }

    /// Makes the subgoals from which the op leads to `after`; none if it is of no help there.
    pub fn through(&mut self, task: &Task, bounds: &Bounds, op: &Op, after: &[u64]) {
        self.subgoals.clear();
        let words = self.flag_words;
        let clashes = |&(word, on, off): &(usize, u64, u64)| {
            on & after[words + word] | off & after[word] != 0
        };
        let mut helps = op
            .sets
            .0
            .iter()
            .any(|&(word, on, off)| on & after[word] | off & after[words + word] != 0);
        if op.sets.0.iter().any(clashes) || !helps && op.counts.is_empty() {
            return;
        }
        let mut before = std::mem::take(&mut self.scratch);
        before.clear();
        before.extend_from_slice(after);
        for &(word, on, off) in &op.sets.0 {
            before[word] &= !on;
            before[words + word] &= !off;
        }
        let mut is_possible = true;
        for (word, kept, added) in op.counts.iter().copied() {
            let (low, high) = Self::interval(&before, word);
            if kept == 0.0 {
                is_possible &= low <= added && added <= high;
                helps |= low.is_finite() || high.is_finite();
                Self::set_interval(&mut before, word, -INFINITY, INFINITY);
            } else {
                helps |= added > 0.0 && low.is_finite() || added < 0.0 && high.is_finite();
                Self::set_interval(&mut before, word, low - added, high - added);
            }
        }
        if helps && is_possible {
            self.require(task, bounds, &op.checks, &mut before);
        }
        self.scratch = before;
    }

    fn require(&mut self, task: &Task, bounds: &Bounds, checks: &Checks, subgoal: &mut [u64]) {
        let words = self.flag_words;
        for &(word, on, off) in &checks.flags.0 {
            subgoal[word] |= on;
            subgoal[words + word] |= off;
        }
        let (on, off) = (&subgoal[..words], &subgoal[words..2 * words]);
        let is_paired = |flag: usize| {
            on.iter().zip(&self.partners[flag * words..]).all(|(on, partners)| on & !partners == 0)
        };
        let is_possible = |word: usize| {
            on[word] & (off[word] | !bounds.on[word]) | off[word] & !bounds.off[word] == 0
                && (self.partners.is_empty() || ones(word, on[word]).all(is_paired))
        };
        if (0..words).all(is_possible) {
            self.confine(task, bounds, &checks.all[checks.at(Stage::State)], subgoal);
        }
    }

    /// Narrows the intervals by each check in turn. One that excludes a number splits the subgoal.
    fn confine(&mut self, task: &Task, bounds: &Bounds, checks: &[Check], subgoal: &mut [u64]) {
        let Some((Check { code: Code::Bounded(bound, _), .. }, rest)) = checks.split_first() else {
            return self.emit(task, bounds, subgoal);
        };
        let (low, high) = Self::interval(subgoal, bound.word);
        let (least, most) = bound.interval();
        let parts: &[_] = match bound.inside {
            true => &[(least, most)],
            false => &[(-INFINITY, least.next_down()), (most.next_up(), INFINITY)],
        };
        for &(least, most) in
            parts.iter().filter(|(least, most)| *least < f64::MAX && *most > f64::MIN)
        {
            if low.max(least) <= high.min(most) {
                Self::set_interval(subgoal, bound.word, low.max(least), high.min(most));
                self.confine(task, bounds, rest, subgoal);
            }
        }
        Self::set_interval(subgoal, bound.word, low, high);
    }

    fn emit(&mut self, task: &Task, bounds: &Bounds, subgoal: &[u64]) {
        let subgoals = &mut self.subgoals;
        let first = subgoals.len();
        subgoals.extend_from_slice(subgoal);
        for word in task.layout.slot_words() {
            let ((low, high), all) = (Self::interval(subgoal, word), &bounds.slots[word]);
            let part = all.within(low, high);
            if !part.has_numbers() {
                subgoals.truncate(first);
                break;
            }
            let low = if part.low > all.low { part.low } else { -INFINITY };
            let high = if part.high < all.high { part.high } else { INFINITY };
            Self::set_interval(&mut subgoals[first..], word, low, high);
        }
    }
}
