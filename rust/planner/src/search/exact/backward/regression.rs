//! Subgoals, and what must hold before an op for a subgoal to hold after it.
//!
//! A subgoal is a row of words: the flags that must be on, those that must be off, and the two
//! ends of an interval for each slot. What every reachable state meets is left out of it, and a
//! subgoal that none can meet is dropped.

use crate::analysis::{Analysis, Bounds, Pairs};
use crate::state::cell;
use crate::task::{Check, Checks, Code, Op, Stage, Task};

const INFINITY: f64 = f64::INFINITY;

#[derive(Debug, Default)]
pub struct Regression {
    flag_words: usize,
    pub width: usize,
    /// The subgoals made last, end to end.
    pub subgoals: Vec<u64>,
    scratch: Vec<u64>,
}

impl Regression {
    pub fn begin(&mut self, task: &Task) {
        self.flag_words = task.layout.flag_words;
        self.width = (2 * (self.flag_words + task.layout.slots.len())).max(1);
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
    pub fn of_goal(&mut self, task: &Task, analysis: &Analysis) {
        let mut subgoal = std::mem::take(&mut self.scratch);
        subgoal.clear();
        subgoal.resize(self.width, 0);
        task.layout
            .slot_words()
            .for_each(|word| Self::set_interval(&mut subgoal, word, -INFINITY, INFINITY));
        self.subgoals.clear();
        self.require(task, analysis, &task.checks, &mut subgoal);
        self.scratch = subgoal;
    }

    /// Makes the subgoals from which the op leads to `after`; none if it is of no help there.
    pub fn through(&mut self, task: &Task, analysis: &Analysis, op: &Op, after: &[u64]) {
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
            self.require(task, analysis, &op.checks, &mut before);
        }
        self.scratch = before;
    }

    fn require(&mut self, task: &Task, analysis: &Analysis, checks: &Checks, subgoal: &mut [u64]) {
        let words = self.flag_words;
        for &(word, on, off) in &checks.flags.0 {
            subgoal[word] |= on;
            subgoal[words + word] |= off;
        }
        let (on, off) = (&subgoal[..words], &subgoal[words..2 * words]);
        let bounds = &analysis.bounds;
        let is_possible = |word: usize| {
            on[word] & (off[word] | !bounds.on[word]) | off[word] & !bounds.off[word] == 0
        };
        if (0..words).all(is_possible)
            && (!Pairs::suit(task) || analysis.pairs.admit(&subgoal[..2 * words]))
        {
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
