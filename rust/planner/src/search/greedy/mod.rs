//! Greedy best-first search over a grounded task, guided by relaxed plans and landmarks.
//!
//! Expanding a state makes its relaxed plan and looks ahead along it. The state that this reaches
//! is expanded next, for as long as that comes closer. Single steps are queued with their parent's
//! estimate, and are taken, with their questions to the host, only when they come up. Of operators
//! that are alike only the nearest are queued, so running out of states proves nothing.

mod frontier;
mod lookahead;
mod tree;

use super::registry::StateId;
use super::replay::{Plan, Replay};
use crate::ground::{Executor, Ground, Mode, OperatorId, Refusal, Taken};
use crate::heuristics::{LandmarkCount, RelaxedPlan};
use crate::host::Later;
use frontier::{Estimates, Frontier};
use lookahead::Lookahead;
use tree::{ROOT, Tree};

/// What an operator's weight is multiplied by each time that the host turns it down.
const DISTRUST: f32 = 2.0;

/// How one search goes about it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub looks_ahead: bool,
    /// How much the cost so far counts beside the estimate.
    pub thrift: f64,
    /// It drops states that cost this much to reach.
    pub bound: f64,
}

impl Style {
    /// For a first plan.
    pub const QUICKEST: Self = Self { looks_ahead: true, thrift: 0.0, bound: f64::INFINITY };
}

pub enum Turn {
    Going,
    Found(Plan),
    Exhausted,
}

#[derive(Debug, Default)]
pub struct Greedy {
    expansions: u64,
    is_start_lacking: bool,
    style: Style,
    tree: Tree,
    /// States to expand before any in the frontier, last first, each with the estimate that it must
    /// beat to be looked ahead from.
    next: Vec<(StateId, f64)>,
    frontier: Frontier,
    relaxed: RelaxedPlan,
    landmarks: LandmarkCount,
    lookahead: Lookahead,
    state: Vec<u64>,
}

impl Greedy {
    /// It serves any number of searches of the executor's task.
    pub fn new(executor: &Executor<'_>) -> Self {
        let landmarks =
            LandmarkCount::new(executor.ground, &executor.frame(&executor.ground.start));
        Self { landmarks, ..Self::default() }
    }

    /// Forgets any earlier search. `weights` says what each operator counts for in an estimate.
    pub fn begin(&mut self, ground: &Ground, style: Style, weights: impl Iterator<Item = f64>) {
        (self.style, self.expansions, self.is_start_lacking) = (style, 0, false);
        let list = &mut self.relaxed.exploration.weights;
        list.clear();
        list.extend(weights.map(|weight| (weight as f32).clamp(1e-9, 1e20)));
        self.frontier.reset(ground);
        self.tree.reset(&ground.start, self.landmarks.words());
        self.next = vec![(ROOT, f64::INFINITY)];
    }

    /// Goes on from the end of some steps first. With `only`, it never goes back before that.
    pub fn resume(&mut self, ground: &Ground, replay: &Replay, only: bool) {
        if let Some(id) = self.add(ground, ROOT, &replay.plan.steps, &replay.state) {
            self.next.retain(|_| !only);
            self.next.push((id, f64::INFINITY));
        }
    }

    /// Drops the least promising steps, if steps are what most of its memory holds.
    pub fn make_room(&mut self) {
        if self.frontier.bytes() > self.tree.bytes() {
            self.frontier.halve();
        }
    }

    /// Frees its states. It must begin again before it goes on.
    pub fn forget(&mut self) {
        (self.tree, self.frontier) = Default::default();
    }

    pub fn expansions(&self) -> u64 {
        self.expansions
    }

    /// Whether the start has no relaxed plan, or one that runs short of something.
    pub fn is_start_lacking(&self) -> bool {
        self.is_start_lacking
    }

    pub fn bytes(&self) -> usize {
        self.tree.bytes() + self.frontier.bytes()
    }

    /// Expands one state, or takes one step. If that meets `Later`, nothing has changed.
    pub fn advance(&mut self, executor: &mut Executor<'_>) -> Result<Turn, Later> {
        if let Some(&(id, to_beat)) = self.next.last() {
            return self.expand(executor, id, to_beat);
        }
        let Some((parent, operator)) = self.frontier.peek() else { return Ok(Turn::Exhausted) };
        let mut state = std::mem::take(&mut self.state);
        self.tree.state(parent).clone_into(&mut state);
        executor.charge(100 + 2 * state.len());
        match executor.step(operator, &mut state, Mode::Ask) {
            Err(Refusal::Later) => return Err(Later),
            Err(_) => self.distrust(operator),
            Ok(taken) => {
                let id = self.add(executor.ground, parent, &[taken], &state);
                self.next.extend(id.map(|id| (id, f64::INFINITY)));
            }
        }
        self.state = state;
        self.frontier.pop();
        Ok(Turn::Going)
    }

    fn expand(
        &mut self,
        executor: &mut Executor<'_>,
        id: StateId,
        to_beat: f64,
    ) -> Result<Turn, Later> {
        let (ground, state, node) = (executor.ground, self.tree.state(id), self.tree.node(id));
        if executor.meets_goal(state, Mode::Ask)? {
            return Ok(Turn::Found(self.tree.plan_to(id)));
        }
        let room = executor.max_steps().saturating_sub(node.depth);
        let estimate = self.relaxed.evaluate(ground, &executor.frame(state)).filter(|_| room > 0);
        let looks_ahead = self.style.looks_ahead && estimate.is_some_and(|it| it < to_beat);
        if looks_ahead {
            self.lookahead.run(executor, &self.relaxed, state, room)?;
        }
        self.next.pop();
        self.expansions += 1;
        self.is_start_lacking |= id == ROOT && (estimate.is_none() || self.relaxed.has_shortage);
        let Some(plan) = estimate else { return Ok(Turn::Going) };
        let holds = |need| self.relaxed.exploration.cost(need) == 0.0;
        let estimates =
            Estimates { plan, landmarks: self.landmarks.evaluate(holds, self.tree.reached(id)) };
        self.frontier.add(ground, &self.relaxed, id, estimates, self.style.thrift * node.cost);
        executor.charge(200 + 70 * self.relaxed.exploration.ready.len());
        if looks_ahead {
            let lookahead = std::mem::take(&mut self.lookahead);
            lookahead.refused.iter().for_each(|&operator| self.distrust(operator));
            let end = self.add(ground, id, &lookahead.steps, &lookahead.state);
            self.next.extend(end.map(|end| (end, plan)));
            self.lookahead = lookahead;
        }
        Ok(Turn::Going)
    }

    fn distrust(&mut self, operator: OperatorId) {
        let weight = &mut self.relaxed.exploration.weights[operator as usize];
        *weight = (*weight * DISTRUST).min(1e20);
    }

    fn add(
        &mut self,
        ground: &Ground,
        parent: StateId,
        steps: &[Taken],
        state: &[u64],
    ) -> Option<StateId> {
        let id = self.tree.add(parent, steps, state, self.style.bound)?;
        self.landmarks.pass(ground, steps, self.tree.reached(id));
        Some(id)
    }
}
