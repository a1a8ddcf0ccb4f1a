//! The search that proves its answer: the cheapest plan, or that there is none.
//!
//! Most searches in a game end within microseconds, so it starts with what is cheapest and brings in
//! more as the problem proves hard: first an analysis that may show the goal to be unreachable, then
//! a second lane with a stronger heuristic, then finer analyses. This file holds that order.

mod backward;
mod best;
mod closest;
mod effort;
mod ending;
mod failure;
mod forward;
mod graph;
mod lane;
mod plain;
#[cfg(test)]
mod probe;

use crate::analysis::{Analysis, Pairs};
use crate::expand::{Expander, Gap};
use crate::heuristics::{Landmarks, LmCut};
use crate::host::{Host, Later};
use crate::model::Travel;
use crate::options::{Algorithm, Options};
use crate::outcome::{Outcome, Step, WhyNot};
use crate::state::{Memo, Scene};
use backward::Backward;
use best::Best;
use closest::Closest;
pub use effort::Limits;
use effort::{Context, Effort, End, Turn};
use forward::Forward;
use plain::Plain;

/// The most bytes that a released search keeps in each of its larger buffers.
const KEPT_BYTES: usize = 256 << 10;

/// The work, in estimated nanoseconds, after which a search is worth an analysis of what it can
/// reach, a second lane, and an analysis of pairs of flags. All grow with the number of ops.
const BEFORE_ANALYSIS: (u64, u64) = (10_000, 1_000);
const BEFORE_SECOND_LANE: (u64, u64) = (1_000_000, 10_000);
const BEFORE_PAIRS: (u64, u64) = (5_000_000, 50_000);

/// The weights of an anytime search, in turn.
const ANYTIME_WEIGHTS: [f64; 4] = [2.0, 1.5, 1.25, 1.0];

/// Why a call returned.
pub enum Report {
    Paused,
    Waiting,
    TurnOver,
    /// No plan costs less than the limit.
    NothingCheaper,
    Improved(Outcome),
    Done(Outcome),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    #[default]
    Begin,
    /// Bounding what can be reached. If the search has ended already, this is how.
    Analyse(Option<End>),
    /// Finding the flags that exclude each other.
    Pairs,
    Forward,
    /// A pruned search has shown that there is no plan, and this one only gathers evidence.
    Rerun,
    Backward,
    Closest(Closest),
}

/// What is brought in next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Escalation {
    #[default]
    Analysis,
    SecondLane,
    Pairs,
}

#[derive(Debug, Default)]
pub struct Exact {
    /// Why it found no whole plan, once it is done.
    pub why_not: Option<WhyNot>,
    phase: Phase,
    /// What comes next, and the forward search's work at which it does.
    escalation: (Escalation, u64),
    effort: Effort,
    expander: Expander,
    best: Best,
    analysis: Analysis,
    forward: Forward,
    backward: Backward,
    /// The cost of the last plan that an anytime search reported.
    reported: f64,
    /// Why a backward search runs forward.
    fallback: Option<String>,
    has_given_up: bool,
}

impl Exact {
    #[inline]
    pub fn restart(&mut self) {
        (self.phase, self.fallback, self.why_not) = (Phase::Begin, None, None);
        (self.effort.clock, self.effort.expansions, self.has_given_up) = (0, 0, false);
        self.expander.memo.clear();
    }

    /// Lets go of buffers that have grown large, and of what the snapshot lent.
    /// See [`Search::tried_places`](super::Search::tried_places).
    pub fn tried_places(&self, scene: Scene<'_>) -> Vec<(crate::model::Position, Option<String>)> {
        let outlook = crate::analysis::Outlook::new(scene, &self.expander.store, None);
        crate::why_not::tried_places(outlook, &self.expander.evidence)
    }

    pub fn release(&mut self) {
        let sizes = [
            self.forward.reserved_bytes() + self.backward.reserved_bytes(),
            self.expander.reserved_bytes(),
            self.analysis.pairs.bytes(),
        ];
        if sizes.into_iter().any(|bytes| bytes > KEPT_BYTES) {
            *self = Self::default();
        }
        self.expander.store.clear();
    }

    /// Frees the states of a search that is done.
    pub fn free_states(&mut self) {
        (self.forward, self.expander.store, self.expander.states) = Default::default();
    }

    /// Its work so far, in estimated nanoseconds. Pauses and `Later` do not affect it.
    pub fn clock(&self) -> u64 {
        self.effort.clock
    }

    pub fn expansions(&self) -> u64 {
        self.effort.expansions
    }

    /// What its best whole plan costs; infinite without one.
    pub fn bound(&self) -> f64 {
        self.best.bound
    }

    /// The steps of its best plan, whole or not.
    #[inline]
    pub fn steps(&self, scene: Scene<'_>) -> Vec<Step> {
        self.forward.steps(scene.task, &self.expander, &self.best)
    }

    /// Whether it has ended at a limit.
    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// The host's answers, which other work on the same problem shares.
    pub fn memo(&mut self) -> &mut Memo {
        &mut self.expander.memo
    }

    pub fn memo_bytes(&self) -> usize {
        self.expander.memo.bytes()
    }

    /// Works until `budget`, in estimated nanoseconds, is used up. After `Done` it must be restarted.
    #[inline]
    pub fn step(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        limits: Limits,
        budget: &mut u64,
        host: &mut dyn Host,
    ) -> Report {
        (self.effort.limits, self.effort.spent, self.effort.budget) = (limits, 0, *budget);
        let report = loop {
            let is_analysis = matches!(self.phase, Phase::Analyse(_) | Phase::Pairs);
            let report = self.advance(scene, options, host);
            let work = self.expander.store.take_work();
            self.effort.spent += work + std::mem::take(&mut self.expander.memo.work);
            self.effort.clock += if is_analysis { work } else { 0 };
            match report {
                Err(Later) => break Report::Waiting,
                Ok(Some(report)) => break report,
                Ok(None) if self.effort.is_turn_over() && !self.may_finish_analysis() => {
                    break Report::TurnOver;
                }
                Ok(None) if self.effort.is_budget_spent() => break Report::Paused,
                Ok(None) => {}
            }
        };
        *budget = budget.saturating_sub(self.effort.spent);
        report
    }

    fn may_finish_analysis(&self) -> bool {
        matches!(self.phase, Phase::Analyse(_))
            && self.effort.clock < self.effort.limits.analysis_until
    }

    #[inline]
    fn advance(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        host: &mut dyn Host,
    ) -> Result<Option<Report>, Later> {
        let Self { expander, effort, best, forward, analysis, .. } = self;
        let (context, due) = (&mut Context { scene, expander, effort }, self.escalation.1);
        let turn = match self.phase {
            Phase::Begin => self.begin(scene, options, host)?,
            Phase::Analyse(end) => self.analyse(scene, options, end),
            Phase::Pairs => self.analyse_pairs(scene),
            Phase::Forward if forward.work() >= due => self.escalate(scene, options),
            Phase::Forward => forward.advance(context, best, due, host)?,
            Phase::Rerun => forward.advance(context, best, u64::MAX, host)?,
            Phase::Backward => self.backward.advance(context, analysis, best),
            Phase::Closest(closest) => closest.advance(forward, context, best, host)?,
        };
        Ok(match turn {
            Turn::Going => None,
            Turn::Drained => self.drained(scene, options),
            Turn::Stopped(end) => self.stop(scene, options, end).map(Report::Done),
        })
    }

    #[inline]
    fn begin(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        host: &mut dyn Host,
    ) -> Result<Turn, Later> {
        let (task, expander) = (scene.task, &mut self.expander);
        expander.begin(scene);
        let is_plain = Plain::prepare(task, &mut expander.start);
        let gap = match is_plain {
            true if task.checks.hold_plainly(&expander.start) => Gap::NONE,
            true => Gap::UNMEASURED,
            false => expander.gap_at_start(scene, host)?,
        };
        self.effort.spent += 100 + 10 * (task.ops.len() + task.layout.flags.len()) as u64;
        self.best.reset(gap);
        let is_costly = task.asks_host()
            || task.layout.walked_to.is_some() && scene.snapshot.travel != Travel::Straight;
        let is_backward = options.algorithm == Algorithm::Backward;
        let due = if is_costly || is_backward { 0 } else { allowed(BEFORE_ANALYSIS, scene) };
        (self.phase, self.escalation, self.reported) =
            (Phase::Forward, (Escalation::Analysis, due), f64::INFINITY);
        let goal = if options.algorithm == Algorithm::Dijkstra { 0 } else { task.landmarks.goal };
        let weight = match options.algorithm {
            Algorithm::Weighted if options.weight > 1.0 => options.weight.min(1e6),
            Algorithm::Anytime => ANYTIME_WEIGHTS[0],
            _ => 1.0,
        };
        self.forward.begin(
            &expander.start,
            Landmarks { goal },
            weight,
            is_plain,
            options.max_expansions,
        );
        if is_backward {
            self.fallback = backward::obstacle(scene, expander);
        }
        Ok(if gap == Gap::NONE { Turn::Stopped(End::Found) } else { Turn::Going })
    }

    fn escalate(&mut self, scene: Scene<'_>, options: &Options) -> Turn {
        let Self { expander, effort, .. } = self;
        match self.escalation.0 {
            Escalation::Analysis => self.begin_analysis(scene, None),
            Escalation::SecondLane => {
                self.escalation = (Escalation::Pairs, allowed(BEFORE_PAIRS, scene));
                if options.algorithm != Algorithm::Dijkstra {
                    self.forward.start_second_lane(
                        &Context { scene, expander, effort },
                        Box::<LmCut>::default(),
                    );
                }
                self.look_for_shortage(scene);
            }
            Escalation::Pairs => {
                self.escalation.1 = u64::MAX;
                let has_plan = self.best.bound.is_finite();
                if !has_plan && !scene.task.goal.allow_partial && Pairs::suit(scene.task) {
                    self.analysis.pairs.begin(scene.task, &expander.start);
                    self.phase = Phase::Pairs;
                }
            }
        }
        Turn::Going
    }

    /// Begins the fine analysis, unless it has run or cannot help, and says whether it has.
    pub fn look_for_shortage(&mut self, scene: Scene<'_>) -> bool {
        let task = scene.task;
        let is_due = self.phase == Phase::Forward
            && self.escalation.0 != Escalation::Analysis
            && !self.analysis.is_fine
            && !task.groups.is_empty()
            && !task.layout.members.is_empty()
            && !task.goal.allow_partial
            && self.best.bound.min(self.effort.limits.cost).is_infinite();
        if is_due {
            self.analysis.begin(scene, &self.expander.store, &self.expander.start, true);
            self.phase = Phase::Analyse(None);
        }
        is_due
    }

    fn begin_analysis(&mut self, scene: Scene<'_>, end: Option<End>) {
        self.analysis.begin(scene, &self.expander.store, &self.expander.start, false);
        self.phase = Phase::Analyse(end);
    }

    fn analyse(&mut self, scene: Scene<'_>, options: &Options, end: Option<End>) -> Turn {
        let expander = &self.expander;
        if !self.analysis.advance(scene, &expander.store, &expander.enabled) {
            return Turn::Going;
        }
        self.phase = Phase::Forward;
        if !self.analysis.is_fine {
            self.escalation = (Escalation::SecondLane, allowed(BEFORE_SECOND_LANE, scene));
        }
        if !self.analysis.may_meet_goal(scene, &expander.store) {
            return Turn::Stopped(End::Unreachable);
        }
        if end.is_none()
            && !self.analysis.is_fine
            && options.algorithm == Algorithm::Backward
            && self.fallback.is_none()
        {
            self.backward.begin(scene.task, expander, &mut self.analysis);
            self.phase = Phase::Backward;
        }
        end.map_or(Turn::Going, Turn::Stopped)
    }

    #[inline(never)]
    fn analyse_pairs(&mut self, scene: Scene<'_>) -> Turn {
        let Some(is_possible) = self.analysis.advance_pairs(scene.task, &self.expander.store)
        else {
            return Turn::Going;
        };
        self.phase = Phase::Forward;
        if is_possible { Turn::Going } else { Turn::Stopped(End::Unreachable) }
    }
}

fn allowed((base, per_op): (u64, u64), scene: Scene<'_>) -> u64 {
    base + per_op * scene.task.ops.len() as u64
}
