//! This project's planner, driven as an agent drives it.

use std::sync::Arc;

use anyhow::{Result, ensure};
use goap_planner::Algorithm;
use goap_planner::embed::{
    Context, Decision, Host, Outcome, Progress, Replay, Search, Simulation, Status, TOLERANCE, Task,
};

use crate::case::Case;

pub const NAME: &str = "goap-planner";

/// The problem under an agent's default limits.
pub fn as_in_a_game(decision: &Decision, algorithm: Algorithm) -> Decision {
    let mut decision = decision.clone();
    let options = &mut decision.options;
    (options.algorithm, options.max_expansions, options.max_memory) = (algorithm, 20_000, 16 << 20);
    decision
}

pub fn meets_goal(decision: &Decision, state: &Simulation<'_>, host: &mut dyn Host) -> bool {
    decision.goal.conditions.iter().all(|it| state.holds(&it.root, Context::GOAL, host) == Ok(true))
}

pub struct Ours<'a> {
    decision: &'a Decision,
    task: Arc<Task>,
    search: Search,
    host: Replay<'a>,
}

impl<'a> Ours<'a> {
    pub fn new(decision: &'a Decision) -> Self {
        let task = Arc::new(Task::compile(&decision.actions, &decision.goal));
        Self { decision, task, search: Search::default(), host: Replay::new(decision) }
    }

    /// A planner that has already given the case's known answer once, and so is warm.
    pub fn checked(case: &'a Case) -> Result<Self> {
        let mut ours = Self::new(&case.decision);
        let Outcome { status, cost, .. } = ours.plan();
        let is_right =
            status != Status::Limit && case.accepts((status == Status::Found).then_some(cost));
        ensure!(is_right, "{NAME} is wrong on {}: {status:?}, cost {cost}", case.name);
        Ok(ours)
    }

    /// The last plan, once its steps have been seen to reach the goal at its cost.
    pub fn replayed(&mut self) -> Result<Outcome> {
        let (outcome, Decision { name, actions, snapshot, .. }) = (self.plan(), self.decision);
        ensure!(outcome.status == Status::Found, "{name} has no plan: {}", outcome.reason);
        let (mut state, host) = (Simulation::new(snapshot), &mut self.host);
        let steps = outcome
            .steps
            .iter()
            .map(|it| state.step(it.action, &actions[it.action], &it.target, host));
        let cost: Result<f64, _> = steps.sum();
        let is_right = cost.is_ok_and(|cost| (cost - outcome.cost).abs() <= TOLERANCE);
        ensure!(
            is_right && meets_goal(self.decision, &state, host),
            "the plan for {name} does not replay"
        );
        Ok(outcome)
    }

    /// Searches only until it has a plan.
    pub fn first_plan(&mut self) -> Outcome {
        self.search.start(&self.task, &self.decision.snapshot, self.decision.options);
        loop {
            if let Progress::Improved(outcome) | Progress::Done(outcome) =
                self.search.step(u32::MAX, &mut self.host)
            {
                return outcome;
            }
        }
    }

    pub fn plan(&mut self) -> Outcome {
        self.search.start(&self.task, &self.decision.snapshot, self.decision.options);
        loop {
            if let Progress::Done(outcome) = self.search.step(u32::MAX, &mut self.host) {
                return outcome;
            }
        }
    }
}
