//! Removes needless steps: tries the plan without each step, and without those that then cannot run.

use crate::ground::{Executor, Mode};
use crate::host::Later;
use crate::search::replay::{Plan, Replay};

/// The steps that one trimming may replay. The work grows with the square of a plan's length, and
/// an agent is waiting.
const MAX_REPLAYED: usize = 400_000;

#[derive(Debug)]
pub struct Trimmer {
    pub plan: Plan,
    /// The step to try next. It works from the last to the first, so a step is tried once those
    /// that it served are gone.
    next: usize,
    replayed: usize,
}

impl Trimmer {
    pub fn new(plan: Plan) -> Self {
        Self { next: plan.steps.len(), plan, replayed: 0 }
    }

    /// Tries one step, and says whether it has finished.
    pub fn advance(
        &mut self,
        executor: &mut Executor<'_>,
        replay: &mut Replay,
        mode: Mode,
    ) -> Result<bool, Later> {
        let steps = &self.plan.steps;
        let Some(index) = self.next.checked_sub(1).filter(|_| self.replayed < MAX_REPLAYED) else {
            return Ok(true);
        };
        replay.begin(executor, &steps[..index]);
        replay.take_or_skip(executor, self.plan.operators().skip(index + 1), mode)?;
        let is_needless =
            replay.plan.cost <= self.plan.cost && executor.meets_goal(&replay.state, mode)?;
        self.replayed += steps.len();
        if is_needless {
            std::mem::swap(&mut self.plan, &mut replay.plan);
            self.next = index;
        } else {
            // To leave out any other of a run of equal steps comes to the same.
            let differs = |step: &crate::ground::Taken| step.operator != steps[index].operator;
            self.next = steps[..index].iter().rposition(differs).map_or(0, |other| other + 1);
        }
        Ok(false)
    }
}
