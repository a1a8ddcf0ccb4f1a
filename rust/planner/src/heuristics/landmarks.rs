//! The cheap bound, at a few nanoseconds for each landmark. Admissible.
//!
//! An unmet goal must be met, and so must whatever all of its providers require, and so on back.
//! Each op's cost is shared out among the landmarks that it provides, so the shares add up even
//! when one step meets several.

use super::{Heuristic, gap, shortfall};
use crate::expand::Costs;
use crate::state::Frame;
use crate::task::{Landmark, Share, Task};

/// A bound on the floors of the steps still needed, and the set of landmarks that call for them.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub cost: f64,
    pub unmet: u64,
}

/// As `ceil`, which is a library call on the baseline of x86-64. The number is not negative.
#[inline(always)]
fn round_up(number: f64) -> f64 {
    /// Adding this leaves no bits for a fraction.
    const WHOLE: f64 = (1u64 << 52) as f64;
    if number >= WHOLE {
        return number.min(f64::MAX);
    }
    let nearest = number + WHOLE - WHOLE;
    if nearest < number { nearest + 1.0 } else { nearest }
}

/// `COUNTS` says whether a gap can be more than 0.
#[inline(always)]
fn walk_back<const COUNTS: bool>(
    task: &Task,
    shares: &[Share],
    goal: u64,
    mut gap: impl FnMut(&Landmark) -> Option<f64>,
) -> Estimate {
    let (mut open, mut seen, mut unmet) = (goal, goal, 0);
    let (mut sum, mut most) = (0.0, 0.0);
    let landmarks = &task.landmarks.all[..];
    let shares = &shares[..landmarks.len()];
    while open != 0 {
        let index = open.trailing_zeros() as usize;
        open &= open - 1;
        let (landmark, share) = (&landmarks[index], &shares[index]);
        let Some(gap) = gap(landmark) else { continue };
        let (mut part, mut cost) = (share.part, share.cost);
        if COUNTS && gap > share.gain && share.gain > 0.0 {
            let steps = round_up(gap / share.gain);
            (part, cost) = ((steps * part).max(gap * share.part_per_unit), steps * cost);
        }
        sum += part;
        most = if cost > most { cost } else { most };
        open |= landmark.requires & !seen;
        seen |= landmark.requires;
        unmet |= 1 << index;
    }
    Estimate { cost: if sum > most { sum } else { most }, unmet }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Landmarks {
    /// The set of the goal's landmarks that it starts from.
    pub goal: u64,
}

impl Landmarks {
    /// The bound for a task that has only flags.
    #[inline(always)]
    pub fn of_flags(self, task: &Task, shares: &[Share], state: &[u64]) -> f64 {
        let gap = |landmark: &Landmark| {
            let (word, bit, met) = landmark.flag?;
            let flags = if let [only] = state { *only } else { state[word] };
            (flags & bit != met).then_some(0.0)
        };
        walk_back::<false>(task, shares, self.goal, gap).cost
    }

    /// The bound for any task. It is infinite at a dead end.
    #[inline(always)]
    pub fn of_state(self, frame: &Frame<'_>, costs: &Costs) -> Estimate {
        let (task, words) = (frame.scene.task, frame.words);
        walk_back::<true>(task, costs.tables(task).1, self.goal, |landmark| match landmark {
            Landmark { counter: Some(it), .. } if !f64::from_bits(words[it.word]).is_nan() => {
                shortfall(it.sign * f64::from_bits(words[it.word]) + it.offset, it.margin)
            }
            &Landmark { flag: Some((word, bit, met)), .. } => {
                (words[word] & bit != met).then_some(0.0)
            }
            _ => general_gap(frame, landmark),
        })
    }
}

impl Heuristic for Landmarks {
    fn evaluate(&mut self, frame: &Frame<'_>, costs: &Costs) -> f64 {
        self.of_state(frame, costs).cost
    }

    fn work(&self) -> u64 {
        5 * u64::from(self.goal.count_ones())
    }
}

/// Kept apart, so that the loop over flags and counters stays small.
#[inline(never)]
fn general_gap(frame: &Frame<'_>, landmark: &Landmark) -> Option<f64> {
    gap(frame, &frame.scene.task.relaxed.needs[landmark.need].probe)
}
