//! When a step that performs is over.

use std::cmp::Ordering;

use goap_planner::embed::{Assign, Leg};

use super::{FrameTime, RunningStep, Stage, StepRunner};
use crate::host::Performed;
use crate::movement::gap;
use crate::plan::Ending;
use crate::reason::Reason;
use crate::time::has_come;

impl RunningStep {
    /// Whether it has `=` effects, and each fact has reached or passed its value, given on which
    /// side of that each is now.
    pub fn has_met_assignments(&mut self, sides: Vec<Option<Ordering>>) -> bool {
        if self.sides.len() != sides.len() {
            self.sides.clone_from(&sides);
        }
        let effects = self.action().into_iter().flat_map(|action| &action.effects);
        let all = effects.zip(sides.iter().zip(&self.sides));
        let mut assignments = all.filter(|(effect, _)| effect.assign == Assign::Set).peekable();
        assignments.peek().is_some()
            && assignments.all(|(_, (&now, began))| {
                now.is_some_and(|now| now.is_eq() || *began == Some(now.reverse()))
            })
    }

    /// Whether its distance from its target counts in this frame, which may be its last.
    pub fn minds_distance(&self, is_over: bool) -> bool {
        self.timing().duration > 0.0 && (is_over || self.leeway.is_none())
    }

    /// Whether it is over twice its reach from its target. The first call is on arrival, and allows
    /// more where the walk has ended farther off than its reach.
    pub fn has_strayed(&mut self, leg: &Leg) -> bool {
        let leeway =
            *self.leeway.get_or_insert_with(|| leg.reach + leg.reach.max(gap(leg, leg.from)));
        gap(&Leg { reach: leeway, ..*leg }, leg.from) > leeway
    }
}

/// The time that it must take in this frame, of the `available` that its walk has left it.
fn least_time(step: &RunningStep, time: FrameTime, available: f64) -> Option<f64> {
    has_come(time.now, step.began() + time.delta).then(|| available.min(time.least))
}

impl StepRunner {
    /// Takes in what the step's script has come to.
    pub fn note_performed(&mut self, performed: Performed, time: FrameTime, available: f64) {
        let Some((step, spare)) = self.parts() else { return };
        match performed {
            Performed::Running => step.stage = Stage::Performing,
            Performed::Awaiting => step.stage = Stage::Awaiting,
            Performed::Ended(ending) => {
                spare.add(least_time(step, time, available).map_or(0.0, |least| available - least));
                self.decide(ending);
            }
        }
    }

    /// Counts time towards the step's duration, and says whether that is over.
    pub fn wait(&mut self, time: FrameTime, available: f64) -> bool {
        let Some((step, spare)) = self.parts() else { return false };
        let duration = step.timing().duration;
        step.performed += available + spare.take();
        let is_over = duration >= 0.0 && has_come(duration, step.performed);
        if is_over {
            spare.add(
                step.performed - duration.max(least_time(step, time, available).unwrap_or(0.0)),
            );
        }
        is_over
    }

    /// Fails the step if its time is up.
    #[inline]
    pub fn keep_deadline(&mut self, now: f64) {
        if self.step().and_then(RunningStep::deadline).is_some_and(|it| has_come(it, now)) {
            self.decide(Ending::Failure(Reason::TimedOut));
        }
    }
}
