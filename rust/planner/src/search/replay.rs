//! Runs a list of operators that may no longer fit together, and keeps the steps that do.

use crate::ground::{Executor, Mode, OperatorId, Refusal, Taken};
use crate::host::Later;

/// The most different operators that may wait for their needs at once.
const MAX_WAITING: usize = 6;

/// Steps over a grounded task.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub steps: Vec<Taken>,
    pub cost: f64,
}

impl Plan {
    pub fn operators(&self) -> impl Iterator<Item = OperatorId> {
        self.steps.iter().map(|step| step.operator)
    }

    pub fn bytes(&self) -> usize {
        self.steps.len() * size_of::<Taken>()
    }
}

/// The steps that have run, and the state after them.
#[derive(Debug, Default)]
pub struct Replay {
    pub plan: Plan,
    pub state: Vec<u64>,
    /// Operators that could not run in their turn, each with how many times it is owed.
    waiting: Vec<(OperatorId, usize)>,
}

impl Replay {
    /// Starts after some steps that are known to run from the start.
    pub fn begin(&mut self, executor: &mut Executor<'_>, steps: &[Taken]) {
        self.state.clone_from(&executor.ground.start);
        executor.charge(30 + self.state.len() / 4);
        steps.iter().for_each(|step| executor.repeat(step, &mut self.state));
        steps.clone_into(&mut self.plan.steps);
        self.plan.cost = steps.iter().fold(0.0, |cost, step| cost + step.cost);
        self.waiting.clear();
    }

    /// Takes a step if it can be taken, and says whether it was.
    #[inline]
    pub fn take(
        &mut self,
        executor: &mut Executor<'_>,
        id: OperatorId,
        mode: Mode,
    ) -> Result<bool, Later> {
        if self.plan.steps.len() >= executor.max_steps() {
            return Ok(false);
        }
        match executor.step(id, &mut self.state, mode) {
            Ok(taken) => {
                self.plan.steps.push(taken);
                self.plan.cost += taken.cost;
                Ok(true)
            }
            Err(Refusal::Later) => Err(Later),
            Err(Refusal::NotReady | Refusal::Refused) => Ok(false),
        }
    }

    /// Takes each step that can be taken in its turn, and leaves out the rest.
    pub fn take_or_skip(
        &mut self,
        executor: &mut Executor<'_>,
        operators: impl IntoIterator<Item = OperatorId>,
        mode: Mode,
    ) -> Result<(), Later> {
        operators.into_iter().try_for_each(|id| self.take(executor, id, mode).map(drop))
    }

    /// Takes each step in its turn, or else as soon after as it can run. It says whether they reach
    /// the goal for `most` or less.
    pub fn take_or_put_off(
        &mut self,
        executor: &mut Executor<'_>,
        operators: &[OperatorId],
        mode: Mode,
        most: f64,
    ) -> Result<bool, Later> {
        for &id in operators {
            if self.take(executor, id, mode)? {
                self.catch_up(executor, mode)?;
            } else if let Some(waiting) = self.waiting.iter_mut().find(|it| it.0 == id) {
                waiting.1 += 1;
            } else {
                self.waiting.push((id, 1));
            }
            if self.plan.cost > most || self.waiting.len() > MAX_WAITING {
                return Ok(false);
            }
        }
        executor.meets_goal(&self.state, mode)
    }

    fn catch_up(&mut self, executor: &mut Executor<'_>, mode: Mode) -> Result<(), Later> {
        let mut next = 0;
        while let Some(&(id, owed)) = self.waiting.get(next) {
            if !self.take(executor, id, mode)? {
                next += 1;
                continue;
            }
            self.waiting[next].1 -= 1;
            if owed == 1 {
                self.waiting.remove(next);
            }
            next = 0;
        }
        Ok(())
    }
}
