//! Shares one budget between the exact search and the inexact work, and keeps the best plan.
//!
//! Whose turn it is depends only on two clocks, which count estimated work and nothing that pauses
//! or `Later` affect. The exact search is never told to prune by the other's plans, only to stop
//! once it cannot beat them, so it does just what `astar` would.

use super::exact::{Exact, Limits, Report};
use super::inexact::Inexact;
use super::is_cheaper;
use crate::host::Host;
use crate::options::{Algorithm, Options};
use crate::outcome::{Outcome, Progress, Status, Step, WhyNot};
use crate::state::Scene;
use crate::why_not::bare;

/// The nanoseconds, by estimate, in one unit of a budget.
const UNIT: u64 = 200;

/// The work that `auto`'s exact search gets first. Most decisions in a game end within it.
const HEAD_START: u64 = 1_000_000;

/// The inexact work between two turns of the exact search.
const TURN: u64 = 200_000;

/// For this long, the search for a first plan gets most of the time. If it takes longer, there may
/// be no plan, which only the exact search can show.
const RUSH: u64 = 20_000_000;
const RUSH_SHARE: u64 = 8;

#[derive(Debug, Default)]
pub struct Scheduler {
    pub(super) exact: Exact,
    /// What only a search with inexact work needs. It is made when that begins.
    race: Option<Box<Race>>,
    /// What an anytime search's plans have cost.
    costs: Vec<f64>,
    is_over: bool,
}

#[derive(Debug)]
struct Race {
    inexact: Inexact,
    /// Only a plan that costs less than this is news.
    bound: f64,
    best: Option<Vec<Step>>,
    /// How the exact search ended, if that did not settle it.
    exact_end: Option<Outcome>,
    /// The exact search runs until its clock shows this, and then the other until its own shows that.
    exact_until: u64,
    inexact_until: u64,
}

impl Scheduler {
    #[inline]
    pub fn restart(&mut self) {
        self.exact.restart();
        self.costs.clear();
        (self.race, self.is_over) = (None, false);
    }

    /// Begins the inexact work, from some earlier steps or none.
    pub fn begin_race(&mut self, scene: Scene<'_>, earlier: Vec<Step>, bound: f64) {
        self.race = Some(Box::new(Race {
            inexact: Inexact::new(scene, earlier),
            bound,
            best: None,
            exact_end: None,
            exact_until: self.exact.clock(),
            inexact_until: TURN,
        }));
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
        let mut left = u64::from(budget) * UNIT;
        if self.race.is_none() {
            let until = match options.algorithm {
                Algorithm::Auto => HEAD_START,
                Algorithm::Greedy => 0,
                _ => u64::MAX,
            };
            let limits = Limits { until, ..Limits::of(options) };
            match self.exact.step(scene, options, limits, &mut left, host) {
                Report::Paused => return Progress::Paused,
                Report::Waiting => return Progress::Waiting,
                Report::Improved(outcome) => return Progress::Improved(self.record(outcome)),
                Report::Done(outcome) if until == u64::MAX || self.exact.is_settled() => {
                    self.is_over = true;
                    return Progress::Done(if self.costs.is_empty() {
                        outcome
                    } else {
                        self.record(outcome)
                    });
                }
                report => {
                    self.begin_race(scene, Vec::new(), f64::INFINITY);
                    if let Some(progress) = self.hear_exact(scene, options, report) {
                        return progress;
                    }
                }
            }
        }
        self.run_race(scene, options, left, host)
    }

    #[inline(never)]
    fn run_race(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        mut left: u64,
        host: &mut dyn Host,
    ) -> Progress {
        loop {
            let Some(race) = &mut self.race else { return Progress::Paused };
            let (inexact, exact) = (&mut race.inexact, &mut self.exact);
            // `greedy` has one limit on expansions for both.
            let shared = |other: u64| match options.algorithm {
                Algorithm::Greedy => options.max_expansions.saturating_sub(other),
                _ => options.max_expansions,
            };
            let is_spent = inexact.expansions() >= shared(exact.expansions())
                && !inexact.is_finishing_first_plan();
            if !inexact.is_over()
                && (is_spent || inexact.bytes() + exact.shared_bytes() > options.max_memory / 2)
            {
                inexact.stop();
            }
            let is_exact_due =
                race.exact_end.is_none() && (inexact.is_over() || exact.clock() < race.exact_until);
            let progress = if is_exact_due {
                let limits = Limits {
                    until: if inexact.is_over() { u64::MAX } else { race.exact_until },
                    expansions: shared(inexact.expansions()),
                    memory: options.max_memory.saturating_sub(inexact.bytes()),
                    cost: race.bound,
                };
                let report = exact.step(scene, options, limits, &mut left, host);
                self.hear_exact(scene, options, report)
            } else if inexact.is_over() {
                Some(self.finish(scene, false))
            } else {
                let before = inexact.clock();
                let Ok(plan) = inexact.advance(scene, host, exact.memo()) else {
                    return Progress::Waiting;
                };
                left = left.saturating_sub(
                    inexact.clock() - before + std::mem::take(&mut exact.memo().work),
                );
                if inexact.clock() >= race.inexact_until {
                    let is_rushed = race.best.is_none() && inexact.clock() < RUSH;
                    let work = inexact.clock() + TURN - race.inexact_until;
                    race.exact_until += if is_rushed { work / RUSH_SHARE } else { work };
                    race.inexact_until = inexact.clock() + TURN;
                }
                plan.and_then(|steps| self.offer(scene, options, steps))
            };
            match progress {
                Some(progress) => return progress,
                None if left == 0 => return Progress::Paused,
                None => {}
            }
        }
    }

    fn hear_exact(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        report: Report,
    ) -> Option<Progress> {
        let race = self.race.as_mut()?;
        match report {
            Report::Paused => Some(Progress::Paused),
            Report::Waiting => Some(Progress::Waiting),
            Report::NothingCheaper => Some(self.finish(scene, true)),
            // The exact search has a plan long before it has the proof.
            Report::TurnOver | Report::Improved(_) => {
                let is_news = options.algorithm != Algorithm::Greedy
                    && is_cheaper(self.exact.cost(), race.bound);
                let steps = is_news.then(|| self.exact.found(scene).steps)?;
                self.offer(scene, options, steps)
            }
            Report::Done(outcome) => {
                let is_found = outcome.status == Status::Found;
                // With more targets than the exact search tried, the other may have done better.
                let is_outdone = race.best.is_some()
                    && (!is_found || is_cheaper(race.bound * (1.0 + 1e-9), outcome.cost));
                let is_settled = self.exact.is_settled() && !is_outdone;
                let (steps, is_cheapest) =
                    (is_found.then(|| outcome.steps.clone()), outcome.is_cheapest);
                race.exact_end = Some(outcome);
                self.exact.free_graphs();
                let news = steps.filter(|steps| race.take(steps));
                if is_settled {
                    return Some(self.finish(scene, is_cheapest));
                }
                news.map(|_| self.announce(scene, options))
            }
        }
    }

    fn offer(&mut self, scene: Scene<'_>, options: &Options, steps: Vec<Step>) -> Option<Progress> {
        self.race.as_mut()?.take(&steps).then(|| self.announce(scene, options))
    }

    /// Reports the new best plan.
    fn announce(&mut self, scene: Scene<'_>, options: &Options) -> Progress {
        let outcome = self.outcome(false);
        if options.algorithm == Algorithm::Greedy || outcome.cost == 0.0 {
            return self.finish(scene, outcome.cost == 0.0);
        }
        Progress::Improved(self.record(outcome))
    }

    /// Ends the race. `is_proved` says that nothing is cheaper than its bound.
    fn finish(&mut self, scene: Scene<'_>, is_proved: bool) -> Progress {
        let mut outcome = self.outcome(is_proved);
        self.is_over = true;
        let Some(race) = self.race.take() else { return Progress::Done(outcome) };
        if race.best.is_some() {
            self.exact.why_not = None;
            return Progress::Done(self.record(outcome));
        }
        match race.exact_end {
            Some(end) if race.bound == f64::INFINITY || end.status == Status::NoPlan => {
                outcome = Outcome { expansions: outcome.expansions, ..end };
            }
            _ => {
                let (status, words) = match is_proved {
                    true => (Status::NoPlan, "no plan costs less than"),
                    false => (Status::Limit, "the search found no plan that costs less than"),
                };
                let bound = scene.snapshot.describe(&race.bound.into());
                (outcome.status, outcome.is_cheapest) = (status, false);
                outcome.reason = format!("{words} {bound}");
                self.exact.why_not = Some(bare(scene.task, &outcome.reason));
            }
        }
        Progress::Done(outcome)
    }

    /// The race's best plan.
    fn outcome(&self, is_cheapest: bool) -> Outcome {
        let race = self.race.as_deref();
        let steps = race.and_then(|race| race.best.clone()).unwrap_or_default();
        let expansions = self.exact.expansions() + race.map_or(0, |race| race.inexact.expansions());
        Outcome { is_cheapest, ..Outcome::found(steps, expansions) }
    }

    /// Adds an outcome to the history of costs, and the history to it.
    fn record(&mut self, mut outcome: Outcome) -> Outcome {
        self.costs.retain(|&cost| is_cheaper(outcome.cost, cost));
        outcome.earlier_costs.clone_from(&self.costs);
        self.costs.push(outcome.cost);
        outcome
    }
}

impl Race {
    /// Keeps a plan if it is the best so far, and says whether it is.
    fn take(&mut self, steps: &[Step]) -> bool {
        let cost = steps.iter().fold(0.0, |sum, step| sum + step.cost);
        let is_best = is_cheaper(cost * (1.0 + 1e-9), self.bound);
        if is_best {
            (self.best, self.bound) = (Some(steps.to_vec()), cost);
        }
        is_best
    }
}
