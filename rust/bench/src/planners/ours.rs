//! This project's planner, driven as an agent drives it.

use std::sync::Arc;

use anyhow::{Result, ensure};
use goap_planner::embed::{Decision, Outcome, Progress, Replay, Search, Status, Task};

use crate::case::Case;

pub const NAME: &str = "goap-planner";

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

    pub fn plan(&mut self) -> Outcome {
        self.search.start(&self.task, &self.decision.snapshot, self.decision.options);
        loop {
            if let Progress::Done(outcome) = self.search.step(u32::MAX, &mut self.host) {
                return outcome;
            }
        }
    }
}
