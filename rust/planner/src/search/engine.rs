//! The buffers of a search, and the order of its phases.

use super::backward::Backward;
use super::graph::{Graph, MAX_NODES, is_cheaper};
use super::run::{End, Lane, Phase, Run, Turn};
use crate::analysis::{Analysis, Pairs};
use crate::expand::{Expander, Gap};
use crate::heuristics::LmCut;
use crate::host::{Host, Later};
use crate::model::Travel;
use crate::options::{Algorithm, Options};
use crate::outcome::{Outcome, Progress, Step, WhyNot};
use crate::state::Scene;

/// The nanoseconds, by estimate, in one unit of a budget.
const UNIT: u64 = 200;

/// The work, in estimated nanoseconds, after which a search is worth an analysis of what it can
/// reach, a second lane, and an analysis of pairs of flags. All grow with the number of ops.
const BEFORE_ANALYSIS: (u64, u64) = (10_000, 1_000);
const BEFORE_SECOND_LANE: (u64, u64) = (1_000_000, 10_000);
const BEFORE_PAIRS: (u64, u64) = (5_000_000, 50_000);

/// The weights of an anytime search, in turn.
const ANYTIME_WEIGHTS: [f64; 4] = [2.0, 1.5, 1.25, 1.0];

/// What `max_targets` is multiplied by each time that it widens.
const WIDENING: usize = 4;

#[derive(Debug, Default)]
pub struct Engine {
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

impl Engine {
    #[inline]
    pub fn restart(&mut self) {
        (self.run.phase, self.fallback, self.why_not) = (Phase::Begin, None, None);
        self.plan.clear();
        self.expander.memo.clear();
    }

    pub fn step(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        budget: u32,
        host: &mut dyn Host,
    ) -> Progress {
        let allowance = u64::from(budget) * UNIT;
        self.run.spent = 0;
        loop {
            let progress = self.advance(scene, options, allowance, host);
            self.run.spent +=
                self.expander.store.take_work() + std::mem::take(&mut self.expander.memo.work);
            match progress {
                Err(Later) => return Progress::Waiting,
                Ok(Some(progress)) => return progress,
                Ok(None) if self.run.spent >= allowance => return Progress::Paused,
                Ok(None) => {}
            }
        }
    }

    #[inline]
    fn advance(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        allowance: u64,
        host: &mut dyn Host,
    ) -> Result<Option<Progress>, Later> {
        let turn = match self.run.phase {
            Phase::Begin => self.begin(scene, options, host)?,
            Phase::Analyse(end) => {
                return Ok(self.analyse(scene, options, end).map(Progress::Done));
            }
            Phase::Pairs => self.analyse_pairs(scene),
            Phase::Forward if self.lanes[0].work >= self.run.due => self.escalate(scene, options),
            Phase::Forward => self.forward(scene, options, allowance, host)?,
            Phase::Backward => self.backward(scene, options),
            Phase::Closest => self.closest(scene, options, host)?,
            Phase::Over => {
                self.restart();
                Turn::Going
            }
        };
        Ok(match turn {
            Turn::Going => None,
            Turn::Drained => self.drained(scene, options),
            Turn::Stopped(end) => self.stop(scene, options, end).map(Progress::Done),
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
        let is_costly = task.uses_script()
            || task.layout.walked_to.is_some() && scene.snapshot.travel != Travel::Straight;
        self.run = Run {
            phase: Phase::Forward,
            is_plain,
            spent: 100 + 10 * (task.ops.len() + task.layout.flags.len()) as u64,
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
    fn drained(&mut self, scene: Scene<'_>, options: &Options) -> Option<Progress> {
        let end = if self.run.bound.is_finite() { End::Found } else { End::Exhausted };
        if end == End::Found && options.algorithm == Algorithm::Anytime && self.run.weight > 1.0 {
            return self.tighten(scene);
        }
        self.stop(scene, options, end).map(Progress::Done)
    }

    /// Moves an anytime search on to its next weight, with all that it has learnt.
    fn tighten(&mut self, scene: Scene<'_>) -> Option<Progress> {
        self.run.weight =
            ANYTIME_WEIGHTS.into_iter().find(|&weight| weight < self.run.weight).unwrap_or(1.0);
        for lane in &mut self.lanes[..=usize::from(self.run.has_second_lane)] {
            self.run.spent += 10 * lane.graph.reweigh(self.run.weight) as u64;
        }
        let outcome = self.found(scene);
        let is_news = is_cheaper(outcome.cost, self.run.reported);
        self.run.reported = self.run.reported.min(outcome.cost);
        is_news.then_some(Progress::Improved(outcome))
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

    /// The limit that forbids another expansion.
    #[inline]
    pub(super) fn limit(&self, scene: Scene<'_>, options: &Options) -> Option<End> {
        if self.run.expansions >= options.max_expansions {
            return Some(End::Expansions);
        }
        let shared = if scene.task.has_only_flags { 0 } else { self.expander.bytes() };
        let bytes = shared + self.graphs().map(Graph::bytes).sum::<usize>();
        (bytes > Self::memory(options)).then_some(End::Memory)
    }

    #[inline]
    pub(super) fn memory(options: &Options) -> usize {
        options.max_memory.min(MAX_NODES.saturating_mul(48))
    }
}

fn allowed((base, per_op): (u64, u64), scene: Scene<'_>) -> u64 {
    base + per_op * scene.task.ops.len() as u64
}
