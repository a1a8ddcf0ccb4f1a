//! Makes a plan cheaper, in rounds.
//!
//! A round either anneals the plan's order and targets, or rebuilds a part of it by search. What it
//! comes up with is trimmed, and if that looks cheaper than the best plan, it is verified: run by the
//! actions' own rules, with every path asked for. Only a verified plan leaves here.

mod anneal;
mod edits;
mod rebuild;
mod trim;

use fastrand::Rng;

use super::greedy::{Greedy, Turn};
use super::is_clearly_cheaper;
use super::replay::{Plan, Replay};
use crate::ground::{Executor, Mode};
use crate::host::Later;
use anneal::Annealer;
use trim::Trimmer;

/// The edits for each visit in the first annealing, and in the longest.
const EFFORT: (usize, usize) = (40, 800);

/// The nanoseconds, by estimate, that it goes on for each step of its plan without finding a cheaper.
const PATIENCE: u64 = 5_000_000;

/// How often the first plan is trimmed before it is taken as it is.
const MAX_RETRIES: u32 = 16;

/// The next round may start from a plan that is up to this much dearer than the best.
const LENIENCE: f64 = 0.1;

#[derive(Debug)]
enum Stage {
    /// Between rounds.
    Idle,
    Anneal(Box<Annealer>),
    /// With the expansions that it may use.
    Rebuild(u64),
    Trim(Trimmer),
    Verify(Plan),
}

pub enum Improvement {
    None,
    /// The best plan is a new one.
    Cheaper,
    /// It has given up.
    Over,
}

#[derive(Debug)]
pub struct Improver {
    stage: Stage,
    /// The first plan, until some form of it is verified.
    first: Option<Plan>,
    retries: u32,
    best: Plan,
    /// What the next round starts from. It may be dearer than the best, to get away from it.
    current: Plan,
    greedy: Greedy,
    replay: Replay,
    random: Rng,
    /// How much longer than straight lines the best plan's paths are.
    detour: f64,
    effort: usize,
    /// The work spent on rounds of annealing, and of rebuilding.
    spent: [u64; 2],
    is_rebuilding: bool,
    /// The sum of those when the best plan was found.
    improved_at: u64,
}

impl Improver {
    /// Takes a plan that runs, and the search that found it for its buffers.
    pub fn new(executor: &Executor<'_>, plan: Plan, greedy: Greedy) -> Self {
        Self {
            stage: Stage::Trim(Trimmer::new(plan.clone())),
            detour: detour(executor, &plan),
            first: Some(plan),
            retries: 0,
            best: Plan { steps: Vec::new(), cost: f64::INFINITY },
            current: Plan { steps: Vec::new(), cost: f64::INFINITY },
            greedy,
            replay: Replay::default(),
            random: Rng::with_seed(1),
            effort: EFFORT.0,
            spent: [0; 2],
            is_rebuilding: false,
            improved_at: 0,
        }
    }

    pub fn best(&self) -> &Plan {
        &self.best
    }

    pub fn bytes(&self) -> usize {
        self.greedy.bytes() + 8 * self.first.as_ref().unwrap_or(&self.current).bytes()
    }

    /// Gives up a round of rebuilding, and with it most of its memory.
    pub fn end_rebuilding(&mut self) {
        if let Stage::Rebuild(_) = self.stage {
            self.greedy.forget();
            self.stage = Stage::Idle;
        }
    }

    /// Is told what the last call to `advance` took.
    pub fn count_work(&mut self, work: u64) {
        self.spent[usize::from(self.is_rebuilding)] += work;
    }

    /// Does a little. If that meets `Later`, nothing has changed.
    pub fn advance(&mut self, executor: &mut Executor<'_>) -> Result<Improvement, Later> {
        let random = self.random.clone();
        self.advance_stage(executor).inspect_err(|_| self.random = random)
    }

    fn advance_stage(&mut self, executor: &mut Executor<'_>) -> Result<Improvement, Later> {
        let (replay, random, greedy) = (&mut self.replay, &mut self.random, &mut self.greedy);
        let guess = Mode::Guess(self.detour);
        match &mut self.stage {
            Stage::Idle => return self.begin_round(executor),
            Stage::Anneal(annealer) => {
                if annealer.advance(executor, replay, random, guess)? {
                    self.stage = Stage::Trim(Trimmer::new(std::mem::take(&mut annealer.best)));
                }
            }
            Stage::Rebuild(most) => match greedy.advance(executor)? {
                Turn::Going if greedy.expansions() < *most => {}
                Turn::Going | Turn::Exhausted => self.stage = Stage::Idle,
                Turn::Found(plan) => self.stage = Stage::Trim(Trimmer::new(plan)),
            },
            Stage::Trim(trimmer) => {
                if trimmer.advance(executor, replay, guess)? {
                    let plan = std::mem::take(&mut trimmer.plan);
                    self.consider(plan);
                }
            }
            Stage::Verify(plan) => {
                replay.begin(executor, &[]);
                replay.take_or_skip(executor, plan.operators(), Mode::Verify)?;
                let is_valid = executor.meets_goal(&replay.state, Mode::Verify)?;
                let was_guess = plan.steps.iter().any(|step| step.is_guess);
                return Ok(self.conclude(executor, is_valid, was_guess));
            }
        }
        Ok(Improvement::None)
    }

    fn begin_round(&mut self, executor: &mut Executor<'_>) -> Result<Improvement, Later> {
        let [annealing, rebuilding] = self.spent;
        let patience = (PATIENCE * self.best.steps.len() as u64).max(self.improved_at);
        if self.best.steps.is_empty() || annealing + rebuilding > self.improved_at + patience {
            return Ok(Improvement::Over);
        }
        // Edits are mostly about the route.
        let is_rebuilding = match executor.ground.has_walks {
            true => annealing > 4 * rebuilding,
            false => 4 * annealing > rebuilding,
        };
        if is_rebuilding {
            let buffers = (&mut self.greedy, &mut self.replay);
            let most = rebuild::begin(executor, buffers, &self.current, &mut self.random)?;
            self.stage = Stage::Rebuild(most);
        } else {
            let heat = if self.effort == EFFORT.0 {
                0.0
            } else {
                0.3 + 4.0 * self.random.f64() * self.random.f64()
            };
            let annealer = Annealer::new(executor, &self.current, self.effort, heat);
            self.stage = Stage::Anneal(Box::new(annealer));
            if executor.ground.has_walks {
                self.effort = (3 * self.effort).min(EFFORT.1);
            }
        }
        self.is_rebuilding = is_rebuilding;
        Ok(Improvement::None)
    }

    /// Decides what becomes of a round's plan.
    fn consider(&mut self, plan: Plan) {
        self.stage = Stage::Idle;
        if is_clearly_cheaper(plan.cost, self.best.cost) {
            self.stage = Stage::Verify(plan);
        } else if plan.cost
            <= self.current.cost.max(self.best.cost * (1.0 + LENIENCE * self.random.f64()))
        {
            self.current = plan;
        }
    }

    fn conclude(
        &mut self,
        executor: &Executor<'_>,
        is_valid: bool,
        was_guess: bool,
    ) -> Improvement {
        self.stage = Stage::Idle;
        if is_valid && is_clearly_cheaper(self.replay.plan.cost, self.best.cost) {
            self.best.clone_from(&self.replay.plan);
            self.current.clone_from(&self.best);
            (self.first, self.detour) = (None, detour(executor, &self.best));
            self.improved_at = self.spent.iter().sum();
            return Improvement::Cheaper;
        }
        // A short cut had no path. That is known now, so trimming again will avoid it.
        self.retries = self.retries.saturating_add(1);
        match self.first.clone().filter(|_| was_guess) {
            Some(first) if self.retries < MAX_RETRIES => {
                self.stage = Stage::Trim(Trimmer::new(first))
            }
            Some(first) => self.stage = Stage::Verify(first),
            None => {}
        }
        Improvement::None
    }
}

fn detour(executor: &Executor<'_>, plan: &Plan) -> f64 {
    let (mut here, mut walked, mut straight) = (executor.scene.snapshot.here, 0.0, 0.0);
    for step in plan.steps.iter().filter(|step| step.distance > 0.0) {
        if let Some((place, _)) = executor.ground.operator(step.operator).place {
            (walked, straight) = (walked + step.distance, straight + here.distance_to(place));
            here = place;
        }
    }
    if straight > 0.0 { walked / straight } else { 1.0 }
}
