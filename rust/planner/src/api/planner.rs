//! Plans one problem any number of times.

use std::sync::Arc;

use super::{FactValue, Problem};
use crate::model::{Name, Value};
use crate::options::Options;
use crate::outcome::{Progress, Status};
use crate::problem::{Decision, Replay};
use crate::search::Search;
use crate::task::Task;

/// A compiled problem, with buffers that each search reuses. It can move between threads.
#[derive(Debug)]
pub struct Planner {
    decision: Decision,
    task: Arc<Task>,
    search: Search,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// How the search ended.
    pub status: Status,
    /// The steps in order; none if there is no plan, or if the goal already holds.
    pub steps: Vec<PlanStep>,
    /// The sum of the steps' costs.
    pub cost: f64,
    /// Whether the search has shown that no plan costs less, among the targets that it tried.
    pub is_cheapest: bool,
    /// How many states the search expanded.
    pub expansions: u64,
    /// Without a full plan, the root cause in words. With one, it is empty unless the search has
    /// something to add, such as that it stopped before it knew the plan to be the cheapest.
    pub reason: String,
    /// What was assumed where the problem's file lacked a distance or a script's answer.
    pub assumptions: Vec<String>,
}

/// One step of a [`Plan`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlanStep {
    /// The action's name.
    pub action: String,
    /// The target, if the action has one: an object's name, or a position such as `(3, 4)`.
    pub target: Option<String>,
    /// What the step costs where it runs.
    pub cost: f64,
}

impl Planner {
    /// Compiles the problem.
    pub fn new(problem: &Problem) -> Self {
        let decision = problem.0.clone();
        let task = compile(&decision);
        Self { decision, task, search: Search::default() }
    }

    /// The settings of later searches. They start as the problem's.
    ///
    /// ```
    /// # use goap_planner::{Algorithm, Planner, Problem};
    /// # let mut planner = Planner::new(&Problem::builder().goal("true").build()?);
    /// planner.options_mut().algorithm = Algorithm::Weighted;
    /// planner.options_mut().max_expansions = 10_000;
    /// # Ok::<(), goap_planner::Error>(())
    /// ```
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.decision.options
    }

    /// Changes one of the agent's facts at the start of later searches. Nothing is compiled again.
    ///
    /// A fact that shares a built-in name, such as `speed`, must be among the problem's own facts
    /// for expressions to read it by that name.
    pub fn set_fact(&mut self, name: &str, value: impl Into<FactValue>) {
        let snapshot = Arc::make_mut(&mut self.decision.snapshot);
        let actor = snapshot.objects.get_mut(snapshot.actor).expect("a problem has an actor");
        actor.facts.set(Name::new(name), value.into().0);
    }

    /// Searches until it has an answer or reaches a limit of its [`Options`].
    pub fn plan(&mut self) -> Plan {
        if self.task.oversize.is_some_and(|(_, limit)| limit != self.decision.options.max_memory) {
            self.task = compile(&self.decision);
        }
        let Decision { actions, snapshot, options, .. } = &self.decision;
        let mut host = Replay::new(&self.decision);
        self.search.start(&self.task, snapshot, *options);
        let outcome = loop {
            if let Progress::Done(outcome) = self.search.step(u32::MAX, &mut host) {
                break outcome;
            }
        };
        let steps = outcome.steps.iter().map(|step| PlanStep {
            action: actions[step.action].name.to_string(),
            target: (step.target != Value::Null).then(|| snapshot.describe(&step.target)),
            cost: step.cost,
        });
        Plan {
            status: outcome.status,
            steps: steps.collect(),
            cost: outcome.cost,
            is_cheapest: outcome.is_cheapest,
            expansions: outcome.expansions,
            reason: outcome.reason,
            assumptions: host.assumptions(),
        }
    }
}

fn compile(decision: &Decision) -> Arc<Task> {
    Arc::new(Task::compile_within(&decision.actions, &decision.goal, decision.options.max_memory))
}
