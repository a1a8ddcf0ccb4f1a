//! A search, as a value that is started, stepped and finished.
//!
//! Most searches in a game end within microseconds, so a search starts with what is cheapest and
//! brings in more as it proves hard: first an analysis that may show the goal to be unreachable,
//! then a second lane with a stronger heuristic, then a finer analysis. `engine` holds that schedule.

mod backward;
mod closest;
mod engine;
mod finish;
mod forward;
mod graph;
mod plain;
mod run;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::host::Host;
use crate::model::Snapshot;
use crate::options::Options;
use crate::outcome::{Progress, WhyNot};
use crate::state::Scene;
use crate::task::Task;
use engine::Engine;
use run::Phase;

/// The most bytes that a released search keeps in each of its larger buffers.
const KEPT_BYTES: usize = 256 << 10;

/// A search and its buffers, which the next search reuses. It can move between threads.
#[derive(Debug, Default)]
pub struct Search {
    problem: Option<(Arc<Task>, Arc<Snapshot>)>,
    options: Options,
    engine: Engine,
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
        }
        self.options = options;
        self.engine.restart();
    }

    /// Does about `budget` simple expansions' worth of work. Where it pauses changes no result.
    ///
    /// # Panics
    ///
    /// If no search has been started since the last release. One that is done runs again.
    pub fn step(&mut self, budget: u32, host: &mut dyn Host) -> Progress {
        let (task, snapshot) =
            self.problem.as_ref().expect("a search is started before it is stepped");
        self.engine.step(Scene { task, snapshot }, &self.options, budget, host)
    }

    /// Why the finished search found no full plan.
    pub fn why_not(&self) -> Option<WhyNot> {
        self.engine.why_not.clone().filter(|_| self.engine.run.phase == Phase::Over)
    }

    /// Lets go of the task and the snapshot, and of buffers that have grown large.
    pub fn release(&mut self) {
        let engine = &mut self.engine;
        let graphs = engine.lanes.iter().map(|lane| lane.graph.reserved_bytes()).sum::<usize>();
        let others = [
            engine.expander.bytes(),
            engine.expander.targets.bytes(),
            engine.analysis.pairs.bytes(),
        ];
        if others.into_iter().fold(graphs, usize::max) > KEPT_BYTES {
            *engine = Engine::default();
        }
        engine.restart();
        engine.expander.store.clear();
        self.problem = None;
    }
}
