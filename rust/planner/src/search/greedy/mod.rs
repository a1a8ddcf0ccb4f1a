//! Greedy best-first search over a grounded task, guided by relaxed plans.
//!
//! Expanding a state makes its relaxed plan and looks ahead along it. The state that this reaches
//! is expanded next, for as long as that comes closer. Single steps are queued with their parent's
//! estimate, and are taken, with their questions to the host, only when they come up. Of operators
//! that are alike only the nearest are queued, so running out of states proves nothing.

mod frontier;
mod lookahead;

use super::registry::{Registry, StateId};
use super::replay::{Plan, Replay};
use crate::ground::{Executor, Ground, Mode, OperatorId, Refusal, Taken};
use crate::heuristics::RelaxedPlan;
use crate::host::Later;
use frontier::{Frontier, Queue};
use lookahead::Lookahead;

/// How many operators of one class are queued from a state.
const ALIKE: u8 = 2;

/// What an operator's weight is multiplied by each time that the host turns it down.
const DISTRUST: f32 = 2.0;

/// How one search goes about it.
#[derive(Clone, Copy, Debug)]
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

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: Option<StateId>,
    /// Where its steps from the parent end in the list of all. They begin where the last node's end.
    steps_end: usize,
    depth: usize,
    cost: f64,
}

#[derive(Debug)]
pub struct Greedy {
    pub expansions: u64,
    /// Whether the start has no relaxed plan, or one that runs short of something.
    pub is_start_lacking: bool,
    style: Style,
    states: Registry,
    nodes: Vec<Node>,
    steps: Vec<Taken>,
    /// States to expand before any in the frontier, last first, each with the estimate that it must
    /// beat for its look-ahead to go first too.
    next: Vec<(StateId, f64)>,
    frontier: Frontier,
    relaxed: RelaxedPlan,
    lookahead: Lookahead,
    least_estimate: f64,
    /// By need: the least estimate of a state in which it held.
    novelty: Vec<f64>,
    /// By class: how many of its operators the state at hand has queued.
    queued: Vec<u8>,
    state: Vec<u64>,
}

impl Greedy {
    pub fn new() -> Self {
        Self {
            expansions: 0,
            is_start_lacking: false,
            style: Style::QUICKEST,
            states: Registry::default(),
            nodes: Vec::new(),
            steps: Vec::new(),
            next: Vec::new(),
            frontier: Frontier::default(),
            relaxed: RelaxedPlan::default(),
            lookahead: Lookahead::default(),
            least_estimate: f64::INFINITY,
            novelty: Vec::new(),
            queued: Vec::new(),
            state: Vec::new(),
        }
    }

    /// Forgets any earlier search. `weights` says what each operator counts for in an estimate.
    pub fn begin(&mut self, ground: &Ground, style: Style, weights: impl Iterator<Item = f64>) {
        (self.style, self.expansions, self.least_estimate) = (style, 0, f64::INFINITY);
        self.is_start_lacking = false;
        let list = &mut self.relaxed.exploration.weights;
        list.clear();
        list.extend(weights.map(|weight| (weight as f32).clamp(1e-9, 1e20)));
        self.novelty.clear();
        self.novelty.resize(ground.needs.len(), f64::INFINITY);
        self.queued.resize(ground.classes.count(), 0);
        self.frontier.clear();
        self.steps.clear();
        self.nodes.clear();
        self.nodes.push(Node { parent: None, steps_end: 0, depth: 0, cost: 0.0 });
        self.states.reset(ground.start.len());
        self.next = vec![(self.states.add(&ground.start, None), f64::INFINITY)];
    }

    /// Goes on from the end of some steps first. With `only`, it never goes back before that.
    pub fn resume(&mut self, replay: &Replay, only: bool) {
        if let Some(id) = self.add(0, &replay.plan.steps, &replay.state) {
            self.next.retain(|_| !only);
            self.next.push((id, f64::INFINITY));
        }
    }

    pub fn bytes(&self) -> usize {
        self.states.bytes()
            + self.frontier.bytes()
            + self.nodes.len() * size_of::<Node>()
            + self.steps.len() * size_of::<Taken>()
    }

    /// Expands one state, or takes one step. If that meets `Later`, nothing has changed.
    pub fn advance(&mut self, executor: &mut Executor<'_>) -> Result<Turn, Later> {
        if let Some(&(id, to_beat)) = self.next.last() {
            return self.expand(executor, id, to_beat);
        }
        let Some((parent, operator)) = self.frontier.peek() else { return Ok(Turn::Exhausted) };
        let mut state = std::mem::take(&mut self.state);
        self.states.get::<0>(parent).clone_into(&mut state);
        executor.charge(100 + 2 * state.len());
        match executor.step(operator, &mut state, Mode::Ask) {
            Err(Refusal::Later) => return Err(Later),
            Err(_) => self.distrust(operator),
            Ok(taken) => {
                let id = self.add(parent, &[taken], &state);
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
        let (ground, state) = (executor.ground, self.states.get::<0>(id));
        if executor.meets_goal(state, Mode::Ask)? {
            return Ok(Turn::Found(self.plan(id)));
        }
        let room = executor.max_steps().saturating_sub(self.nodes[id as usize].depth);
        let estimate = self.relaxed.evaluate(ground, &executor.frame(state)).filter(|_| room > 0);
        let looks_ahead = self.style.looks_ahead && estimate.is_some_and(|it| it < to_beat);
        if looks_ahead {
            self.lookahead.run(executor, &self.relaxed, state, room)?;
        }
        self.next.pop();
        self.expansions += 1;
        self.is_start_lacking |= id == 0 && (estimate.is_none() || self.relaxed.has_shortage);
        let Some(estimate) = estimate else { return Ok(Turn::Going) };
        self.queue_steps(ground, id, estimate);
        executor.charge(200 + 50 * self.relaxed.exploration.ready.len());
        if looks_ahead {
            let lookahead = std::mem::take(&mut self.lookahead);
            lookahead.refused.iter().for_each(|&operator| self.distrust(operator));
            let end = self.add(id, &lookahead.steps, &lookahead.state);
            self.next.extend(end.map(|end| (end, estimate)));
            self.lookahead = lookahead;
        }
        Ok(Turn::Going)
    }

    fn queue_steps(&mut self, ground: &Ground, id: StateId, estimate: f64) {
        if estimate < self.least_estimate {
            self.least_estimate = estimate;
            self.frontier.boost();
        }
        let mut is_novel = false;
        for &need in &self.relaxed.exploration.met {
            let least = &mut self.novelty[need as usize];
            is_novel |= estimate < *least;
            *least = least.min(estimate);
        }
        let mut ready = std::mem::take(&mut self.relaxed.exploration.ready);
        let (relaxed, here) = (&self.relaxed, self.relaxed.exploration.here);
        let price =
            |id: OperatorId| ground.operator(id).floor + ground.operator(id).travel_from(here);
        ready.sort_by_key(|&id| (relaxed.uses(id) == 0, price(id).to_bits()));
        ready.iter().for_each(|&id| self.queued[ground.operator(id).class as usize] = 0);
        for &step in &ready {
            let operator = ground.operator(step);
            let queued = &mut self.queued[operator.class as usize];
            // Script may tell apart what looks alike.
            if *queued >= ALIKE && !operator.is_checked {
                continue;
            }
            *queued = queued.saturating_add(1);
            let key = estimate + self.style.thrift * self.nodes[id as usize].cost;
            let helps = |need| relaxed.wants(need) && relaxed.exploration.cost(need) > 0.0;
            if relaxed.uses(step) > 0 || operator.provides.iter().any(|link| helps(link.id)) {
                self.frontier.push(Queue::Helpful, key, id, step);
            }
            if is_novel {
                self.frontier.push(Queue::Novel, key, id, step);
            }
            self.frontier.push(Queue::All, key, id, step);
        }
        self.relaxed.exploration.ready = ready;
    }

    fn distrust(&mut self, operator: OperatorId) {
        let weight = &mut self.relaxed.exploration.weights[operator as usize];
        *weight = (*weight * DISTRUST).min(1e20);
    }

    /// Adds the state that some steps lead to, unless it is known or too dear.
    fn add(&mut self, parent: StateId, steps: &[Taken], state: &[u64]) -> Option<StateId> {
        let Node { cost, depth, .. } = self.nodes[parent as usize];
        let cost = steps.iter().fold(cost, |cost, step| cost + step.cost);
        if cost >= self.style.bound || self.states.find(state).is_some() {
            return None;
        }
        self.steps.extend_from_slice(steps);
        let (steps_end, depth) = (self.steps.len(), depth + steps.len());
        self.nodes.push(Node { parent: Some(parent), steps_end, depth, cost });
        Some(self.states.add(state, None))
    }

    fn plan(&self, mut id: StateId) -> Plan {
        let mut plan = Plan { steps: Vec::new(), cost: self.nodes[id as usize].cost };
        while let Node { parent: Some(parent), steps_end, .. } = self.nodes[id as usize] {
            let steps = &self.steps[self.nodes[id as usize - 1].steps_end..steps_end];
            plan.steps.extend(steps.iter().rev());
            id = parent;
        }
        plan.steps.reverse();
        plan
    }
}
