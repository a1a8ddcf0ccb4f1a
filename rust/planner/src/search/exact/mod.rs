//! The search that proves its answer: the cheapest plan, or that there is none.
//!
//! Most searches in a game end within microseconds, so it starts with what is cheapest and brings in
//! more as the problem proves hard: first an analysis that may show the goal to be unreachable, then
//! a second lane with a stronger heuristic, then a finer analysis.

mod backward;
mod closest;
mod finish;
mod forward;
mod graph;
mod plain;
pub(super) mod run;

use super::is_cheaper;
use crate::analysis::{Analysis, Pairs};
use crate::expand::{Expander, Gap};
use crate::heuristics::LmCut;
use crate::host::{Host, Later};
use crate::model::Travel;
use crate::options::{Algorithm, Options};
use crate::outcome::{Outcome, Step, WhyNot};
use crate::state::{Memo, Scene};
use backward::Backward;
use graph::{Graph, MAX_NODES};
use run::{End, Lane, Phase, Run, Turn};

/// The most bytes that a released search keeps in each of its larger buffers.
const KEPT_BYTES: usize = 256 << 10;

/// The work, in estimated nanoseconds, after which a search is worth an analysis of what it can
/// reach, a second lane, and an analysis of pairs of flags. All grow with the number of ops.
const BEFORE_ANALYSIS: (u64, u64) = (10_000, 1_000);
const BEFORE_SECOND_LANE: (u64, u64) = (1_000_000, 10_000);
const BEFORE_PAIRS: (u64, u64) = (5_000_000, 50_000);

/// The weights of an anytime search, in turn.
const ANYTIME_WEIGHTS: [f64; 4] = [2.0, 1.5, 1.25, 1.0];

/// What `max_targets` is multiplied by each time that it widens.
const WIDENING: usize = 4;

/// How far one call may go.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// The time on its clock at which its turn is over.
    pub until: u64,
    pub expansions: u64,
    pub memory: usize,
    /// It stops once it has shown that no plan costs less than this.
    pub cost: f64,
}

impl Limits {
    #[inline]
    pub fn of(options: &Options) -> Self {
        let (expansions, memory) = (options.max_expansions, options.max_memory);
        Self { until: u64::MAX, expansions, memory, cost: f64::INFINITY }
    }
}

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

#[derive(Debug, Default)]
pub struct Exact {
    pub limits: Limits,
    pub run: Run,
    pub expander: Expander,
    pub analysis: Analysis,
    pub lm_cut: LmCut,
    pub backward: Backward,
    pub lanes: [Lane; 2],
    pub start: Vec<u64>,
    pub scratch: Vec<u64>,
    /// The best plan, once its graph is no longer needed.
    pub plan: Vec<Step>,
    /// Why a backward search runs forward.
    pub fallback: Option<String>,
    pub why_not: Option<WhyNot>,
}

impl Exact {
    #[inline]
    pub fn restart(&mut self) {
        (self.run.phase, self.fallback, self.why_not) = (Phase::Begin, None, None);
        (self.run.clock, self.run.expansions, self.run.bound) = (0, 0, f64::INFINITY);
        self.plan.clear();
        self.expander.memo.clear();
    }

    /// Lets go of buffers that have grown large, and of what the snapshot lent.
    pub fn release(&mut self) {
        let graphs = self.lanes.iter().map(|lane| lane.graph.reserved_bytes()).sum::<usize>();
        let others =
            [self.expander.bytes(), self.expander.targets.bytes(), self.analysis.pairs.bytes()];
        if others.into_iter().fold(graphs, usize::max) > KEPT_BYTES {
            *self = Self::default();
        }
        self.expander.store.clear();
    }

    /// Frees the states of a search that is done.
    pub fn free_graphs(&mut self) {
        (self.lanes, self.expander.store) = Default::default();
    }

    /// Its work so far, in estimated nanoseconds. Pauses and `Later` do not affect it.
    pub fn clock(&self) -> u64 {
        self.run.clock
    }

    pub fn expansions(&self) -> u64 {
        self.run.expansions
    }

    /// What its best whole plan costs; infinite without one.
    pub fn cost(&self) -> f64 {
        self.run.bound
    }

    /// Whether a search that is done ended by itself, and not at a limit.
    pub fn is_settled(&self) -> bool {
        !self.run.has_given_up
    }

    /// The host's answers, which other work on the same problem shares.
    pub fn memo(&mut self) -> &mut Memo {
        &mut self.expander.memo
    }

    pub fn shared_bytes(&self) -> usize {
        self.expander.memo.bytes()
    }

    /// Works until `budget`, in estimated nanoseconds, is used up.
    #[inline]
    pub fn step(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        limits: Limits,
        budget: &mut u64,
        host: &mut dyn Host,
    ) -> Report {
        (self.limits, self.run.spent) = (limits, 0);
        let report = loop {
            let is_analysis = matches!(self.run.phase, Phase::Analyse(_) | Phase::Pairs);
            let report = self.advance(scene, options, *budget, host);
            let work = self.expander.store.take_work();
            self.run.spent += work + std::mem::take(&mut self.expander.memo.work);
            self.run.clock += if is_analysis { work } else { 0 };
            match report {
                Err(Later) => break Report::Waiting,
                Ok(Some(report)) => break report,
                Ok(None) if self.run.clock >= limits.until => break Report::TurnOver,
                Ok(None) if self.run.spent >= *budget => break Report::Paused,
                Ok(None) => {}
            }
        };
        *budget = budget.saturating_sub(self.run.spent);
        report
    }

    #[inline]
    fn advance(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        allowance: u64,
        host: &mut dyn Host,
    ) -> Result<Option<Report>, Later> {
        let turn = match self.run.phase {
            Phase::Begin => self.begin(scene, options, host)?,
            Phase::Analyse(end) => {
                return Ok(self.analyse(scene, options, end).map(Report::Done));
            }
            Phase::Pairs => self.analyse_pairs(scene),
            Phase::Forward if self.lanes[0].work >= self.run.due => self.escalate(scene, options),
            Phase::Forward => self.forward(scene, options, allowance, host)?,
            Phase::Backward => self.backward(scene),
            Phase::Closest => self.closest(scene, options, host)?,
            Phase::Over => {
                self.restart();
                Turn::Going
            }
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
        let task = scene.task;
        self.expander.begin(scene, &mut self.start);
        let is_plain = self.prepare_plain(scene);
        let gap = match is_plain {
            true if task.checks.hold_plainly(&self.start) => Gap::NONE,
            true => Gap::UNMEASURED,
            false => self.expander.gap(scene, &self.start, host)?,
        };
        let goal_work = if is_plain { 0 } else { self.expander.store.take_work() };
        let is_costly = task.uses_script()
            || task.layout.walked_to.is_some() && scene.snapshot.travel != Travel::Straight;
        self.run = Run {
            phase: Phase::Forward,
            is_plain,
            goal_work,
            spent: 100 + goal_work + 10 * (task.ops.len() + task.layout.flags.len()) as u64,
            guide: if options.algorithm == Algorithm::Dijkstra { 0 } else { task.landmarks.goal },
            weight: match options.algorithm {
                Algorithm::Weighted if options.weight > 1.0 => options.weight.min(1e6),
                Algorithm::Anytime => ANYTIME_WEIGHTS[0],
                _ => 1.0,
            },
            due: if is_costly || options.algorithm == Algorithm::Backward {
                0
            } else {
                allowed(BEFORE_ANALYSIS, scene)
            },
            widen_at: options.max_expansions / 2,
            best: (gap, 0.0),
            bound: f64::INFINITY,
            reported: f64::INFINITY,
            ..Run::default()
        };
        self.lanes.iter_mut().for_each(|lane| lane.work = 0);
        if options.algorithm == Algorithm::Backward {
            self.fallback = self.backward_obstacle(scene);
        }
        if gap == Gap::NONE {
            return Ok(Turn::Stopped(End::Found));
        }
        self.plant(0);
        Ok(Turn::Going)
    }

    /// Starts the analysis, after that the second lane, and last the analysis of pairs.
    fn escalate(&mut self, scene: Scene<'_>, options: &Options) -> Turn {
        if self.run.is_hard {
            self.run.due = u64::MAX;
            let is_open = self.run.bound.is_infinite() && !scene.task.goal.allow_partial;
            if is_open && Pairs::suit(scene.task) {
                self.analysis.pairs.begin(scene.task, &self.start);
                self.run.phase = Phase::Pairs;
            }
        } else if self.run.is_analysed {
            (self.run.is_hard, self.run.due) = (true, allowed(BEFORE_PAIRS, scene));
            if options.algorithm != Algorithm::Dijkstra && self.is_lm_cut_promising(scene) {
                (self.run.has_second_lane, self.lanes[1].work) = (true, self.lanes[0].work);
                self.plant(1);
            }
        } else {
            self.begin_analysis(scene, None);
        }
        Turn::Going
    }

    #[inline(never)]
    fn analyse_pairs(&mut self, scene: Scene<'_>) -> Turn {
        let Some(is_possible) = self.analysis.advance_pairs(scene.task, &self.expander.store)
        else {
            return Turn::Going;
        };
        self.run.phase = Phase::Forward;
        if is_possible { Turn::Going } else { Turn::Stopped(End::Unreachable) }
    }

    pub(super) fn begin_analysis(&mut self, scene: Scene<'_>, end: Option<End>) {
        self.analysis.begin(scene, &self.expander.store, &self.start);
        self.run.phase = Phase::Analyse(end);
    }

    fn analyse(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        end: Option<End>,
    ) -> Option<Outcome> {
        if !self.analysis.advance(scene, &self.expander.store, &self.expander.enabled) {
            return None;
        }
        (self.run.is_analysed, self.run.due, self.run.phase) =
            (true, allowed(BEFORE_SECOND_LANE, scene), Phase::Forward);
        let outlook = self.analysis.outlook(scene, &self.expander.store);
        let is_possible = scene.task.checks.all.iter().all(|check| outlook.may_hold(&check.code));
        let end = if is_possible { end } else { Some(End::Unreachable) };
        if end.is_none() && options.algorithm == Algorithm::Backward && self.fallback.is_none() {
            self.begin_backward(scene);
        }
        self.stop(scene, options, end?)
    }

    #[inline]
    fn drained(&mut self, scene: Scene<'_>, options: &Options) -> Option<Report> {
        if self.cutoff() < self.run.bound {
            return Some(Report::NothingCheaper);
        }
        let end = if self.run.bound.is_finite() { End::Found } else { End::Exhausted };
        if end == End::Found && options.algorithm == Algorithm::Anytime && self.run.weight > 1.0 {
            return self.tighten(scene);
        }
        self.stop(scene, options, end).map(Report::Done)
    }

    /// Moves an anytime search on to its next weight, with all that it has learnt.
    fn tighten(&mut self, scene: Scene<'_>) -> Option<Report> {
        self.run.weight =
            ANYTIME_WEIGHTS.into_iter().find(|&weight| weight < self.run.weight).unwrap_or(1.0);
        for lane in &mut self.lanes[..=usize::from(self.run.has_second_lane)] {
            self.run.spent += 10 * lane.graph.reweigh(self.run.weight) as u64;
        }
        let outcome = self.found(scene);
        let is_news = is_cheaper(outcome.cost, self.run.reported);
        self.run.reported = self.run.reported.min(outcome.cost);
        is_news.then_some(Report::Improved(outcome))
    }

    /// Starts again with more targets.
    pub(super) fn widen(&mut self, scene: Scene<'_>, options: &Options) {
        self.save_plan(scene);
        self.expander.breadth = self.expander.breadth.saturating_mul(WIDENING);
        self.expander.has_cut_targets = false;
        self.run.widen_at =
            self.run.expansions + options.max_expansions.saturating_sub(self.run.expansions) / 2;
        for lane in 0..=usize::from(self.run.has_second_lane) {
            self.plant(lane);
        }
    }

    #[inline]
    pub(super) fn graphs(&self) -> impl Iterator<Item = &Graph> {
        self.lanes[..=usize::from(self.run.has_second_lane)].iter().map(|lane| &lane.graph)
    }

    /// The cost that a state must be able to beat for the search to go on. Where targets have been
    /// left out, it goes on to a plan of its own, for which it may have to try more of them.
    #[inline]
    fn cutoff(&self) -> f64 {
        if self.expander.has_cut_targets {
            self.run.bound
        } else {
            self.run.bound.min(self.limits.cost)
        }
    }

    /// The limit that forbids another expansion.
    #[inline]
    fn limit(&self, scene: Scene<'_>) -> Option<End> {
        if self.run.expansions >= self.limits.expansions {
            return Some(End::Expansions);
        }
        let shared = if scene.task.has_only_flags { 0 } else { self.expander.bytes() };
        let bytes = shared + self.graphs().map(Graph::bytes).sum::<usize>();
        (bytes > self.memory()).then_some(End::Memory)
    }

    #[inline]
    fn memory(&self) -> usize {
        self.limits.memory.min(MAX_NODES.saturating_mul(48))
    }
}

fn allowed((base, per_op): (u64, u64), scene: Scene<'_>) -> u64 {
    base + per_op * scene.task.ops.len() as u64
}
