//! A search, as a value that is started, stepped and finished.
//!
//! `exact` finds the cheapest plan, or shows that there is none. `inexact` grounds the task, finds
//! some plan with `greedy`, and makes it cheaper with `improve`. `race` runs the two in turns, and
//! `scheduler` says when, by the algorithm.

mod exact;
mod greedy;
mod improve;
mod inexact;
mod race;
mod registry;
mod replay;
mod scheduler;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::host::Host;
use crate::model::{Position, Snapshot};
use crate::options::{Algorithm, Options};
use crate::outcome::{Progress, Step, WhyNot};
use crate::state::Scene;
use crate::task::{Task, Unfolded};
use scheduler::Scheduler;

/// Whether a cost is lower by more than a rounding error.
#[inline]
fn is_cheaper(new: f64, old: f64) -> bool {
    new < old * (1.0 - 1e-14)
}

/// Whether a plan is better than another. The same steps in another order may add up differently.
fn is_clearly_cheaper(new: f64, old: f64) -> bool {
    new * (1.0 + 1e-9) < old
}

/// A search and its buffers, which the next search reuses. It can move between threads.
///
/// With `auto`, each [`Progress::Improved`] is a whole plan that can be used at once, and the caller
/// may stop there or step on. [`Progress::Done`] has the best plan again, or a cheaper one, and says
/// whether it is proven cheapest. Each outcome lists what the plans before it cost.
#[derive(Debug, Default)]
pub struct Search {
    problem: Option<(Arc<Task>, Arc<Snapshot>)>,
    /// What is searched in its place, if it uses tables.
    unfolded: Option<Unfolded>,
    options: Options,
    scheduler: Scheduler,
}

impl Search {
    /// Forgets any earlier search and begins another.
    #[inline]
    pub fn start(&mut self, task: &Arc<Task>, snapshot: &Arc<Snapshot>, options: Options) {
        let is_same = |old: &(Arc<Task>, Arc<Snapshot>)| {
            Arc::ptr_eq(&old.0, task) && Arc::ptr_eq(&old.1, snapshot)
        };
        if !self.problem.as_ref().is_some_and(is_same) {
            self.problem = Some((task.clone(), snapshot.clone()));
            self.unfolded = task.unfold(snapshot);
        }
        self.options = options;
        self.scheduler.restart();
    }

    /// Begins a search from the steps of an earlier plan, to mend it or to improve on it.
    ///
    /// Steps that no longer run are left out, and the search goes on from the end of the rest before
    /// it looks elsewhere. Only a step's action and target are read.
    ///
    /// It reports only plans that cost less than `bound`, which may be infinite. Without one, it
    /// ends in `NoPlan` if it has shown that there is none, and else in `Limit`. `greedy` ends with
    /// the first such plan, and every other algorithm runs as `auto`.
    pub fn start_from(
        &mut self,
        task: &Arc<Task>,
        snapshot: &Arc<Snapshot>,
        mut options: Options,
        earlier: &[Step],
        bound: f64,
    ) {
        if options.algorithm != Algorithm::Greedy {
            options.algorithm = Algorithm::Auto;
        }
        self.start(task, snapshot, options);
        let bound = if bound.is_nan() { f64::INFINITY } else { bound };
        let (task, snapshot) = self.unfolded.as_ref().map_or((task, snapshot), Unfolded::problem);
        self.scheduler.start_from(Scene { task, snapshot }, &options, earlier.to_vec(), bound);
    }

    /// Does about `budget` simple expansions' worth of work. Where it pauses changes no result.
    ///
    /// # Panics
    ///
    /// If no search has been started since the last release. One that is done runs again.
    pub fn step(&mut self, budget: u32, host: &mut dyn Host) -> Progress {
        let (task, snapshot) =
            self.problem.as_ref().expect("a search is started before it is stepped");
        let Some(unfolded) = &self.unfolded else {
            return self.scheduler.step(Scene { task, snapshot }, &self.options, budget, host);
        };
        let (host, (task, snapshot)) = (&mut unfolded.host(snapshot, host), unfolded.problem());
        self.scheduler.step(Scene { task, snapshot }, &self.options, budget, host)
    }

    /// Why the finished search found no full plan.
    pub fn why_not(&self) -> Option<WhyNot> {
        self.scheduler.why_not()
    }

    /// The points, and the targets chosen by place, that the exact search has tried so far, each with
    /// why it was refused, if it was. It must have been stepped.
    pub fn tried_places(&self) -> Vec<(Position, Option<String>)> {
        let Some((task, snapshot)) = &self.problem else { return Vec::new() };
        let (task, snapshot) = self.unfolded.as_ref().map_or((task, snapshot), Unfolded::problem);
        self.scheduler.exact.tried_places(Scene { task, snapshot })
    }

    /// Lets go of the task and the snapshot, and of buffers that have grown large.
    pub fn release(&mut self) {
        self.scheduler.release();
        (self.problem, self.unfolded) = (None, None);
    }
}
