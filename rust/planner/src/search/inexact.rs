//! The work that finds plans without proof: grounding, a greedy search, and then improving.

use super::greedy::{Greedy, Style, Turn};
use super::improve::{Improvement, Improver};
use super::replay::Replay;
use crate::analysis::candidates;
use crate::expr::{Dependency, Expr};
use crate::ground::{BREADTH, Builder, Executor, Ground, Mode, Scratch};
use crate::host::{Host, Later};
use crate::outcome::Step;
use crate::state::{Asker, Memo, Scene};

/// What the members of each group that are grounded are multiplied by, if they do not suffice.
const WIDENING: usize = 8;

/// A goal that counts over no group is mostly met by what is near. So among very many targets, this
/// many of each group are tried first.
const NEAR_BREADTH: usize = 24;

/// With members left out, a search that takes this many expansions starts again with more.
const BEFORE_WIDENING: u64 = 500;
const BEFORE_LOOKING_FARTHER: u64 = 30;

/// Improving expands few states, so each so many nanoseconds of it, by estimate, count as one.
/// No one piece of it counts as more.
const EXPANSION: u64 = 8_000;

#[derive(Debug)]
enum Stage {
    Grounding(Box<Builder>),
    /// The task is grounded, and the greedy search has yet to begin.
    Grounded,
    Searching(Box<Greedy>),
    Improving(Box<Improver>),
    Over,
}

#[derive(Debug)]
pub struct Inexact {
    stage: Stage,
    ground: Ground,
    scratch: Scratch,
    breadth: usize,
    has_widened: bool,
    /// The steps of an earlier plan, to start from.
    earlier: Vec<Step>,
    /// Nanoseconds by estimate, of all its work and of improving. Pauses and `Later` change neither.
    clock: u64,
    improving: u64,
    expansions: u64,
}

impl Inexact {
    pub fn new(scene: Scene<'_>, earlier: Vec<Step>) -> Self {
        let mut scratch = Scratch::default();
        let counts =
            |it: &Expr| it.root.dependencies().any(|it| matches!(it, Dependency::Group(_)));
        let targets: usize = scene.task.ops.iter().map(|op| candidates(scene, op).len()).sum();
        let is_wide = targets <= 2 * BREADTH || scene.task.goal.conditions.iter().any(counts);
        let breadth = if is_wide { BREADTH } else { NEAR_BREADTH };
        Self {
            stage: Stage::Grounding(Box::new(Builder::new(scene, &mut scratch.store, breadth))),
            ground: Ground::default(),
            clock: scratch.store.take_work(),
            scratch,
            breadth,
            has_widened: false,
            earlier,
            improving: 0,
            expansions: 0,
        }
    }

    pub fn clock(&self) -> u64 {
        self.clock
    }

    pub fn expansions(&self) -> u64 {
        self.expansions + self.improving / EXPANSION
    }

    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Over)
    }

    /// Whether a first plan is harder to find than most, and so may not exist.
    pub fn is_struggling(&self) -> bool {
        !matches!(self.stage, Stage::Improving(_))
            && (self.has_widened || self.expansions >= BEFORE_LOOKING_FARTHER)
    }

    /// Whether it has found a plan that it has not handed out yet, and so should not be stopped.
    pub fn is_finishing_first_plan(&self) -> bool {
        matches!(&self.stage, Stage::Improving(improver) if improver.best().cost.is_infinite())
    }

    pub fn bytes(&self) -> usize {
        let stage = match &self.stage {
            Stage::Grounding(builder) => builder.bytes(),
            Stage::Searching(greedy) => greedy.bytes(),
            Stage::Improving(improver) => improver.bytes(),
            Stage::Grounded | Stage::Over => 0,
        };
        stage + self.ground.bytes + self.scratch.store.bytes()
    }

    /// Ends it, and frees its memory.
    pub fn stop(&mut self) {
        (self.stage, self.ground, self.scratch) =
            (Stage::Over, Ground::default(), Scratch::default());
    }

    /// Does a little, and returns a plan if it has a cheaper one than before. `room` is the
    /// bytes at which it would be stopped.
    pub fn advance(
        &mut self,
        scene: Scene<'_>,
        host: &mut dyn Host,
        memo: &mut Memo,
        room: usize,
    ) -> Result<Option<Vec<Step>>, Later> {
        if self.bytes() > room - room / 4 {
            match &mut self.stage {
                Stage::Searching(greedy) => greedy.make_room(),
                Stage::Improving(improver) => improver.end_rebuilding(),
                Stage::Grounding(_) | Stage::Grounded | Stage::Over => {}
            }
        }
        memo.begin_expansion();
        memo.is_guest = true;
        let result = self.advance_stage(scene, Asker { host, memo }, room);
        memo.is_guest = false;
        let work = 20 + self.scratch.store.take_work();
        let plan = result?;
        memo.end_expansion();
        self.clock += work;
        if !self.is_finishing_first_plan()
            && let Stage::Improving(improver) = &mut self.stage
        {
            improver.count_work(work);
            self.improving += if plan.is_none() { work.min(EXPANSION) } else { 0 };
        }
        Ok(plan)
    }

    fn advance_stage(
        &mut self,
        scene: Scene<'_>,
        host: Asker<'_>,
        room: usize,
    ) -> Result<Option<Vec<Step>>, Later> {
        let Self { stage, ground, scratch, .. } = self;
        if let Stage::Grounding(builder) = stage {
            if let Some(built) = builder.advance(scene, &mut scratch.store, room) {
                (*ground, *stage) = (built, Stage::Grounded);
            }
            return Ok(None);
        }
        let executor = &mut Executor {
            scene,
            ground,
            scratch,
            host: Asker { host: host.host, memo: host.memo },
        };
        match stage {
            Stage::Grounded => *stage = Stage::Searching(Box::new(begin(executor, &self.earlier)?)),
            Stage::Searching(greedy) => {
                let before = greedy.expansions();
                let turn = greedy.advance(executor)?;
                self.expansions += greedy.expansions() - before;
                let patience =
                    if self.breadth < BREADTH { BEFORE_LOOKING_FARTHER } else { BEFORE_WIDENING };
                let is_stuck = greedy.is_start_lacking() || greedy.expansions() >= patience;
                match turn {
                    Turn::Found(plan) => {
                        let greedy = std::mem::take(&mut **greedy);
                        *stage = Stage::Improving(Box::new(Improver::new(executor, plan, greedy)));
                    }
                    Turn::Exhausted if ground.has_cut_targets => self.widen(scene),
                    Turn::Going if ground.has_cut_targets && is_stuck => self.widen(scene),
                    Turn::Exhausted => self.stop(),
                    Turn::Going => {}
                }
            }
            Stage::Improving(improver) => match improver.advance(executor)? {
                Improvement::None => {}
                Improvement::Over => self.stop(),
                Improvement::Cheaper => {
                    let steps = improver.best().steps.iter().map(|step| {
                        let operator = ground.operator(step.operator);
                        let (action, target) =
                            (scene.task.ops[operator.op].index, operator.target.clone());
                        Step { action, target, cost: step.cost, distance: step.distance }
                    });
                    return Ok(Some(steps.collect()));
                }
            },
            Stage::Grounding(_) | Stage::Over => {}
        }
        Ok(None)
    }

    fn widen(&mut self, scene: Scene<'_>) {
        self.stop();
        self.has_widened = true;
        self.breadth =
            if self.breadth < BREADTH { BREADTH } else { self.breadth.saturating_mul(WIDENING) };
        let builder = Builder::new(scene, &mut self.scratch.store, self.breadth);
        self.stage = Stage::Grounding(Box::new(builder));
    }
}

/// Starts the search for a first plan, from the end of those earlier steps that still run.
fn begin(executor: &mut Executor<'_>, earlier: &[Step]) -> Result<Greedy, Later> {
    let (ground, task) = (executor.ground, executor.scene.task);
    let mut replay = Replay::default();
    replay.begin(executor, &[]);
    let operators = earlier.iter().filter_map(|step| ground.find(task, step.action, &step.target));
    replay.take_or_skip(executor, operators, Mode::Ask)?;
    // Every step counts for something, or a search would wander among those that cost nothing.
    let floors = || ground.operators.iter().map(|operator| operator.floor);
    let mean = floors().sum::<f64>() / ground.operators.len() as f64;
    let bias = if mean > 0.0 { mean } else { 1.0 };
    let mut greedy = Greedy::new(executor);
    greedy.begin(ground, Style::QUICKEST, floors().map(|floor| floor + bias));
    greedy.resume(ground, &replay, false);
    Ok(greedy)
}
