//! Decides which searches an algorithm runs, and keeps the history of their plans' costs.
//!
//! The exact search always begins. The released algorithms leave it at that. `auto` starts a race
//! once the problem has proved not to be small, and `greedy` at once.

use super::exact::{Exact, Limits, Report};
use super::is_cheaper;
use super::race::Race;
use crate::host::Host;
use crate::options::{Algorithm, Options};
use crate::outcome::{Outcome, Progress, Status, Step, WhyNot};
use crate::state::Scene;
use crate::task::Task;
use crate::why_not::bare;
use crate::wording::{counted, size};

/// The nanoseconds, by estimate, in one unit of a budget.
const UNIT: u64 = 200;

/// The work that `auto`'s exact search gets first. Most decisions in a game end within it.
const HEAD_START: u64 = 1_000_000;

/// By how much it may overrun that to finish its analysis. Among many targets, that is far the
/// quickest way to find that there is nothing to do.
const FOR_ANALYSIS: u64 = 8;

#[derive(Debug, Default)]
pub struct Scheduler {
    pub(super) exact: Exact,
    race: Option<Box<Race>>,
    /// What the plans that it has reported cost.
    costs: Vec<f64>,
    is_over: bool,
}

impl Scheduler {
    #[inline]
    pub fn restart(&mut self) {
        self.exact.restart();
        self.costs.clear();
        (self.race, self.is_over) = (None, false);
    }

    pub fn release(&mut self) {
        self.restart();
        self.exact.release();
    }

    /// Gives the exact search no head start.
    pub fn start_from(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        earlier: Vec<Step>,
        bound: f64,
    ) {
        self.race = Some(Box::new(Race::new(scene, options, &self.exact, earlier, bound)));
    }

    pub fn why_not(&self) -> Option<WhyNot> {
        self.exact.why_not.clone().filter(|_| self.is_over)
    }

    #[inline]
    pub fn step(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        budget: u32,
        host: &mut dyn Host,
    ) -> Progress {
        if self.is_over {
            self.restart();
        }
        if let Some(sizes) = scene.task.oversize {
            return self.refuse(scene.task, sizes);
        }
        let mut budget = u64::from(budget) * UNIT;
        if self.race.is_some() {
            return self.run_race(scene, options, None, budget, host);
        }
        let until = match options.algorithm {
            Algorithm::Auto => HEAD_START,
            Algorithm::Greedy => 0,
            _ => u64::MAX,
        };
        match self.exact.step(
            scene,
            options,
            Limits {
                until,
                analysis_until: until.saturating_mul(FOR_ANALYSIS),
                ..Limits::of(options)
            },
            &mut budget,
            host,
        ) {
            Report::Paused => Progress::Paused,
            Report::Waiting => Progress::Waiting,
            Report::Improved(outcome) => Progress::Improved(self.record(outcome)),
            Report::Done(outcome) if until == u64::MAX || !self.exact.has_given_up() => {
                self.end(outcome)
            }
            report => self.run_race(scene, options, Some(report), budget, host),
        }
    }

    /// `report` is how the exact search's head start ended, if it has just done so.
    #[inline(never)]
    fn run_race(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        report: Option<Report>,
        budget: u64,
        host: &mut dyn Host,
    ) -> Progress {
        let Self { exact, race, .. } = self;
        let race = race.get_or_insert_with(|| {
            Box::new(Race::new(scene, options, exact, Vec::new(), f64::INFINITY))
        });
        let news = report.and_then(|report| race.hear(exact, scene, report));
        match news.unwrap_or_else(|| race.step(exact, scene, options, budget, host)) {
            Progress::Improved(outcome) => Progress::Improved(self.record(outcome)),
            Progress::Done(outcome) => {
                self.race = None;
                self.end(outcome)
            }
            pause => pause,
        }
    }

    #[cold]
    fn refuse(&mut self, task: &Task, (bytes, limit): (usize, usize)) -> Progress {
        let actions = counted(task.relevant_actions().len() as u64, "action");
        let reason = format!(
            "the goal and its {actions} would take about {} to compile, and the memory limit is {}",
            size(bytes),
            size(limit)
        );
        self.exact.why_not = Some(bare(task, &reason));
        self.end(Outcome { status: Status::Limit, reason, ..Outcome::found(Vec::new(), 0) })
    }

    #[inline]
    fn end(&mut self, outcome: Outcome) -> Progress {
        self.is_over = true;
        let has_history = !self.costs.is_empty() && outcome.status == Status::Found;
        Progress::Done(if has_history { self.record(outcome) } else { outcome })
    }

    /// Adds an outcome to the history of costs, and the history to it.
    fn record(&mut self, mut outcome: Outcome) -> Outcome {
        self.costs.retain(|&cost| is_cheaper(outcome.cost, cost));
        outcome.earlier_costs.clone_from(&self.costs);
        self.costs.push(outcome.cost);
        outcome
    }
}
