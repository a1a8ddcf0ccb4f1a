//! Runs the exact search and the inexact work in turns, and keeps the best plan of either.
//!
//! Whose turn it is depends only on two clocks, which count estimated work and nothing that pauses
//! or `Later` affect. The exact search is never told to prune by the other's plans, only to stop
//! once it cannot beat them, so it does just what `astar` would.

use super::exact::{Exact, Limits, Report};
use super::inexact::Inexact;
use super::is_clearly_cheaper;
use crate::host::Host;
use crate::options::{Algorithm, Options};
use crate::outcome::{Outcome, Progress, Status, Step};
use crate::state::Scene;
use crate::why_not::bare;

/// The inexact work between two turns of the exact search, in estimated nanoseconds.
const TURN: u64 = 200_000;

/// For this long, the search for a first plan gets so many times the exact search's time. If it
/// takes longer, there may be no plan, which only the exact search can show.
const RUSH: u64 = 20_000_000;
const RUSH_SHARE: u64 = 8;

#[derive(Debug)]
pub struct Race {
    inexact: Inexact,
    /// Whether the first plan ends it. Both searches then share one limit on expansions.
    is_greedy: bool,
    /// Only a plan that costs less than this is news.
    bound: f64,
    best: Option<Vec<Step>>,
    /// How the exact search ended.
    exact_end: Option<Outcome>,
    /// The exact search runs until its clock shows this, and then the other until its own shows that.
    exact_until: u64,
    inexact_until: u64,
}

impl Race {
    /// The inexact work goes first, from some earlier steps or none.
    pub fn new(
        scene: Scene<'_>,
        options: &Options,
        exact: &Exact,
        earlier: Vec<Step>,
        bound: f64,
    ) -> Self {
        Self {
            inexact: Inexact::new(scene, earlier),
            is_greedy: options.algorithm == Algorithm::Greedy,
            bound,
            best: None,
            exact_end: None,
            exact_until: exact.clock(),
            inexact_until: TURN,
        }
    }

    /// Works until there is news, or `budget`, in estimated nanoseconds, is used up.
    pub fn step(
        &mut self,
        exact: &mut Exact,
        scene: Scene<'_>,
        options: &Options,
        mut budget: u64,
        host: &mut dyn Host,
    ) -> Progress {
        loop {
            self.enforce_limits(exact, options);
            let is_exact_due = self.inexact.is_over() || exact.clock() < self.exact_until;
            let progress = if is_exact_due && self.exact_end.is_none() {
                let limits = Limits {
                    until: if self.inexact.is_over() { u64::MAX } else { self.exact_until },
                    analysis_until: u64::MAX,
                    expansions: self.expansions_beside(self.inexact.expansions(), options),
                    memory: options.max_memory.saturating_sub(self.inexact.bytes()),
                    cost: self.bound,
                };
                let report = exact.step(scene, options, limits, &mut budget, host);
                self.hear(exact, scene, report)
            } else if self.inexact.is_over() {
                Some(self.finish(exact, scene, false))
            } else {
                self.advance_inexact(exact, scene, options, &mut budget, host)
            };
            match progress {
                Some(progress) => return progress,
                None if budget == 0 => return Progress::Paused,
                None => {}
            }
        }
    }

    /// One search's limit, given what the other has used.
    fn expansions_beside(&self, other: u64, options: &Options) -> u64 {
        options.max_expansions.saturating_sub(if self.is_greedy { other } else { 0 })
    }

    /// The inexact work may take half of the memory while the exact search runs, which has whatever
    /// that leaves.
    fn inexact_room(&self, exact: &Exact, options: &Options) -> usize {
        let share = options.max_memory / if self.exact_end.is_some() { 1 } else { 2 };
        share.saturating_sub(exact.memo_bytes())
    }

    fn enforce_limits(&mut self, exact: &Exact, options: &Options) {
        let is_spent = self.inexact.expansions()
            >= self.expansions_beside(exact.expansions(), options)
            && !self.inexact.is_finishing_first_plan();
        let is_full = self.inexact.bytes() > self.inexact_room(exact, options);
        if !self.inexact.is_over() && (is_spent || is_full) {
            self.inexact.stop();
        }
    }

    fn advance_inexact(
        &mut self,
        exact: &mut Exact,
        scene: Scene<'_>,
        options: &Options,
        budget: &mut u64,
        host: &mut dyn Host,
    ) -> Option<Progress> {
        let (before, room) = (self.inexact.clock(), self.inexact_room(exact, options));
        let Ok(plan) = self.inexact.advance(scene, host, exact.memo(), room) else {
            return Some(Progress::Waiting);
        };
        let now = self.inexact.clock();
        *budget = budget.saturating_sub(now - before + std::mem::take(&mut exact.memo().work));
        if now >= self.inexact_until {
            let work = now + TURN - self.inexact_until;
            self.exact_until += match self.best {
                // Its expansions are quicker, and would use up a shared limit.
                _ if self.is_greedy
                    && exact.expansions() * RUSH_SHARE > self.inexact.expansions() =>
                {
                    0
                }
                None if now < RUSH => work / RUSH_SHARE,
                _ => work,
            };
            self.inexact_until = now + TURN;
        }
        let is_in_doubt = self.bound.is_infinite() && self.inexact.is_struggling();
        if is_in_doubt && self.exact_end.is_none() && exact.look_for_shortage(scene) {
            self.exact_until = self.exact_until.max(exact.clock() + 1);
        }
        self.take(plan?).then(|| self.announce(exact, scene))
    }

    /// Acts on what the exact search has said.
    pub fn hear(
        &mut self,
        exact: &mut Exact,
        scene: Scene<'_>,
        report: Report,
    ) -> Option<Progress> {
        match report {
            Report::Paused => Some(Progress::Paused),
            Report::Waiting => Some(Progress::Waiting),
            Report::NothingCheaper => Some(self.finish(exact, scene, true)),
            // It has a plan long before it has the proof.
            Report::TurnOver | Report::Improved(_) => {
                let is_news = !self.is_greedy && is_clearly_cheaper(exact.bound(), self.bound);
                (is_news && self.take(exact.steps(scene))).then(|| self.announce(exact, scene))
            }
            Report::Done(outcome) => {
                let is_found = outcome.status == Status::Found;
                // With more targets than the exact search tried, the other may have done better.
                let is_outdone = self.best.is_some()
                    && (!is_found || is_clearly_cheaper(self.bound, outcome.cost));
                let is_news = is_found && self.take(outcome.steps.clone());
                let is_cheapest = outcome.is_cheapest;
                self.exact_end = Some(outcome);
                exact.free_states();
                if !exact.has_given_up() && !is_outdone {
                    return Some(self.finish(exact, scene, is_cheapest));
                }
                is_news.then(|| self.announce(exact, scene))
            }
        }
    }

    /// Keeps a plan if it is the best so far, and says whether it is.
    fn take(&mut self, steps: Vec<Step>) -> bool {
        let cost = steps.iter().fold(0.0, |sum, step| sum + step.cost);
        let is_best = is_clearly_cheaper(cost, self.bound);
        if is_best {
            (self.best, self.bound) = (Some(steps), cost);
        }
        is_best
    }

    fn announce(&mut self, exact: &mut Exact, scene: Scene<'_>) -> Progress {
        if self.is_greedy || self.bound == 0.0 {
            return self.finish(exact, scene, self.bound == 0.0);
        }
        Progress::Improved(self.outcome(exact))
    }

    fn outcome(&self, exact: &Exact) -> Outcome {
        Outcome::found(
            self.best.clone().unwrap_or_default(),
            exact.expansions() + self.inexact.expansions(),
        )
    }

    /// `is_proved` says that nothing is cheaper than the bound.
    fn finish(&mut self, exact: &mut Exact, scene: Scene<'_>, is_proved: bool) -> Progress {
        let outcome = self.outcome(exact);
        Progress::Done(match self.exact_end.take() {
            _ if self.best.is_some() => {
                exact.why_not = None;
                Outcome { is_cheapest: is_proved, ..outcome }
            }
            Some(end) if self.bound == f64::INFINITY || end.status == Status::NoPlan => {
                Outcome { expansions: outcome.expansions, ..end }
            }
            _ => {
                let (status, words) = match is_proved {
                    true => (Status::NoPlan, "no plan costs less than"),
                    false => (Status::Limit, "the search found no plan that costs less than"),
                };
                let reason = format!("{words} {}", scene.snapshot.describe(&self.bound.into()));
                exact.why_not = Some(bare(scene.task, &reason));
                Outcome { status, reason, ..outcome }
            }
        })
    }
}
