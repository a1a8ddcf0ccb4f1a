//! The cheap bound, at a few nanoseconds for each landmark. Admissible.
//!
//! An unmet goal must be met, and so must whatever all of its providers require, and so on back.
//! Each op's cost is shared out among the landmarks that it provides, so the shares add up even
//! when one step meets several.

use super::gap;
use crate::expand::{Costs, Targets};
use crate::state::Frame;
use crate::task::{Landmark, Share, Task, ones};

/// A bound on the floors of the steps still needed, and the set of landmarks that call for them.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub cost: f64,
    pub unmet: u64,
}

#[inline]
fn walk_back(
    task: &Task,
    shares: &[Share],
    goal: u64,
    mut gap: impl FnMut(usize) -> Option<f64>,
) -> Estimate {
    let (mut open, mut seen, mut unmet) = (goal, goal, 0);
    let (mut sum, mut most) = (0.0, 0.0);
    while open != 0 {
        let index = open.trailing_zeros() as usize;
        open &= open - 1;
        let Some(gap) = gap(index) else { continue };
        let share = &shares[index];
        let (mut part, mut cost) = (share.part, share.cost);
        if gap > share.gain && share.gain > 0.0 {
            let steps = (gap / share.gain).ceil().min(f64::MAX);
            (part, cost) = ((steps * part).max(gap * share.part_per_unit), steps * cost);
        }
        sum += part;
        most = if cost > most { cost } else { most };
        let requires = task.landmarks.all[index].requires;
        open |= requires & !seen;
        seen |= requires;
        unmet |= 1 << index;
    }
    Estimate { cost: if sum > most { sum } else { most }, unmet }
}

/// The bound for a task that has only flags.
#[inline]
pub fn of_flags(task: &Task, shares: &[Share], state: &[u64], goal: u64) -> f64 {
    let is_unmet = |index: usize| {
        task.landmarks.all[index].flag.is_some_and(|(word, bit, met)| state[word] & bit != met)
    };
    walk_back(task, shares, goal, |index| is_unmet(index).then_some(0.0)).cost
}

/// The bound for a set of the goal's landmarks. It is infinite at a dead end.
#[inline]
pub fn of_state(frame: &Frame<'_>, costs: &Costs, goal: u64) -> Estimate {
    let task = frame.scene.task;
    walk_back(task, costs.tables(task).1, goal, |index| match &task.landmarks.all[index] {
        &Landmark { flag: Some((word, bit, met)), .. } => {
            (frame.words[word] & bit != met).then_some(0.0)
        }
        landmark => gap(frame, &task.relaxed.needs[landmark.need].probe),
    })
}

/// A bound on what walking adds: the agent must come within reach of a provider of each landmark.
#[inline]
pub fn travel(frame: &Frame<'_>, costs: &Costs, targets: &mut Targets, unmet: u64) -> f64 {
    let (task, snapshot) = (frame.scene.task, frame.scene.snapshot);
    if costs.rate == 0.0 {
        return 0.0;
    }
    let mut farthest = 0.0f64;
    for landmark in ones(0, unmet & task.landmarks.distant) {
        let providers = &task.relaxed.needs[task.landmarks.all[landmark].need].providers;
        let walks = providers.iter().map(|&(op, _)| {
            targets.least_distance(frame, op)
                - task.ops[op].action.reach.unwrap_or(snapshot.default_reach).max(0.0)
        });
        farthest = farthest.max(walks.reduce(f64::min).unwrap_or_default());
    }
    farthest * costs.rate
}
