//! A search, as a value that is started, stepped and finished.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::sync::Arc;

use crate::expr::{NoAnswer, Node};
use crate::host::{Host, Later};
use crate::model::{
    Action, Goal, Name, ObjectId, Position, Snapshot, Targeting, Unavailable, Value,
};
pub use crate::report::*;
use crate::simulation::{Changes, Context, Refusal, Simulation};

/// A goal and the actions that can matter to it, compiled once for any number of searches.
#[derive(Debug)]
pub struct Task {
    actions: Vec<Arc<Action>>,
    goal: Goal,
    relevant: Vec<usize>,
}

fn name(node: &Node) -> Option<Name> {
    match node {
        Node::Fact(name) | Node::WorldFact(name) | Node::FactOf(_, name) => Some(*name),
        _ => None,
    }
}

impl Task {
    /// Compiles it. The result depends on no snapshot.
    pub fn compile(actions: &[Arc<Action>], goal: &Goal) -> Self {
        let mut relevant: Vec<usize> = Vec::new();
        loop {
            let mut read = HashSet::new();
            let used = relevant.iter().flat_map(|&index| actions[index].expressions());
            for expression in used.chain(&goal.conditions) {
                expression.root.visit(&mut |node| read.extend(name(node)));
            }
            let all = relevant.iter().any(|&index| actions[index].lambdas > 0);
            let helps = |index: &usize| {
                let mut written = actions[*index].effects.iter().filter_map(|e| name(&e.fact.root));
                all || written.any(|name| read.contains(&name))
            };
            let next: Vec<_> = (0..actions.len()).filter(helps).collect();
            if next == relevant {
                return Self { actions: actions.to_vec(), goal: goal.clone(), relevant };
            }
            relevant = next;
        }
    }

    /// The indices of the actions that can matter to the goal, in order.
    pub fn relevant_actions(&self) -> &[usize] {
        &self.relevant
    }

    /// Whether a search may call a script function or a lambda.
    pub fn uses_script(&self) -> bool {
        let actions = || self.relevant.iter().map(|&index| &self.actions[index]);
        let mut all =
            actions().flat_map(|action| action.expressions()).chain(&self.goal.conditions);
        actions().any(|action| action.lambdas > 0)
            || all.any(|expression| expression.root.any(&|node| matches!(node, Node::Script(..))))
    }
}

#[derive(Clone, Debug, Default)]
struct Path {
    changes: Changes,
    walked_to: Option<Position>,
    steps: Vec<Step>,
    cost: f64,
}

/// A search and its buffers, which the next search reuses. It can move between threads.
#[derive(Debug, Default)]
pub struct Search {
    problem: Option<(Arc<Task>, Arc<Snapshot>, Options)>,
    paths: Vec<Path>,
    open: BinaryHeap<Reverse<(u64, usize)>>,
    closed: HashSet<String>,
    closest: Option<(usize, usize)>,
    claimed: Vec<ObjectId>,
    failure: Option<String>,
}

impl Search {
    /// Forgets any earlier search and begins another.
    pub fn start(&mut self, task: &Arc<Task>, snapshot: &Arc<Snapshot>, options: Options) {
        self.release();
        self.problem = Some((task.clone(), snapshot.clone(), options));
        self.paths.push(Path::default());
        self.open.push(Reverse((0, 0)));
    }

    /// Does about `budget` simple expansions' worth of work. Where it pauses changes no result.
    pub fn step(&mut self, budget: u32, host: &mut dyn Host) -> Progress {
        for _ in 0..budget.max(1) {
            match self.expand(host) {
                Ok(None) => {}
                Ok(Some(outcome)) => return Progress::Done(outcome),
                Err(Later) => return Progress::Waiting,
            }
        }
        Progress::Paused
    }

    fn outcome(&mut self, status: Status, path: usize, reason: String) -> Outcome {
        let failed = status != Status::Found;
        self.failure = failed.then(|| reason.clone());
        let claimed = if failed { self.claimed.clone() } else { Vec::new() };
        let Path { steps, cost, .. } = self.paths[path].clone();
        Outcome { status, steps, cost, expansions: self.closed.len() as u64, reason, claimed }
    }

    fn expand(&mut self, host: &mut dyn Host) -> Result<Option<Outcome>, Later> {
        let (task, snapshot, options) = self.problem.clone().expect("the search was started");
        let spent = self.closed.len() as u64 >= options.max_expansions
            || self.paths.len() * 400 > options.max_memory;
        let Some(&Reverse((_, id))) = self.open.peek().filter(|_| !spent) else {
            let texts: Vec<_> = task.goal.conditions.iter().map(|c| &*c.text).collect();
            let (status, reason) = match spent {
                true => (Status::Limit, "the search reached its limit".into()),
                false => (Status::NoPlan, format!("nothing provides {}", texts.join(" and "))),
            };
            return Ok(Some(match self.closest {
                Some((_, id)) if id > 0 && task.goal.allow_partial => {
                    self.outcome(Status::Partial, id, reason)
                }
                _ => self.outcome(status, 0, reason),
            }));
        };
        let path = self.paths[id].clone();
        let state =
            Simulation { snapshot: &snapshot, changes: path.changes, walked_to: path.walked_to };
        let mut facts: Vec<_> = state.changes.iter().map(|change| format!("{change:?}")).collect();
        facts.sort();
        let depth = path.steps.len().min(task.goal.max_steps as usize);
        let key = format!("{facts:?}{:?}{depth}", state.walked_to);
        if self.closed.contains(&key) {
            self.open.pop();
            return Ok(None);
        }
        let mut unmet = 0;
        for condition in &task.goal.conditions {
            unmet += usize::from(!state.holds(&condition.root, Context::GOAL, host)?);
        }
        if unmet == 0 {
            return Ok(Some(self.outcome(Status::Found, id, String::new())));
        }
        if self.closest.is_none_or(|(fewest, _)| unmet < fewest) {
            self.closest = Some((unmet, id));
        }
        let mut next = Vec::new();
        let may_go_on = task.goal.max_steps == 0 || depth < task.goal.max_steps as usize;
        for &index in task.relevant.iter().filter(|_| may_go_on) {
            let action = &task.actions[index];
            let targets = match &action.targeting {
                Targeting::None => vec![Value::Null],
                Targeting::Object(id) => vec![Value::Object(*id)],
                Targeting::Group(group) => {
                    snapshot.known_members(*group).map(Value::Object).collect()
                }
                Targeting::Fact(fact) => match state.evaluate(&fact.root, Context::GOAL, host) {
                    Err(NoAnswer::Later) => return Err(Later),
                    held => held.into_iter().collect(),
                },
            };
            for target in targets {
                if let Err(cause) = snapshot.availability(index, action, &target) {
                    let held = matches!(cause, Unavailable::Claimed(_));
                    let id = target.as_object().filter(|id| held && !self.claimed.contains(id));
                    self.claimed.extend(id);
                    continue;
                }
                let Some(distance) = state.distance(action, &target, host)? else { continue };
                let mut after = state.clone();
                match after.step(index, action, &target, host) {
                    Err(Refusal::Later) => return Err(Later),
                    Err(_) => {}
                    Ok(cost) => {
                        let mut steps = path.steps.clone();
                        steps.push(Step { action: index, target, cost, distance });
                        let Simulation { changes, walked_to, .. } = after;
                        next.push(Path { changes, walked_to, steps, cost: path.cost + cost });
                    }
                }
            }
        }
        self.open.pop();
        self.closed.insert(key);
        for path in next {
            self.open.push(Reverse((path.cost.to_bits(), self.paths.len())));
            self.paths.push(path);
        }
        Ok(None)
    }

    /// Why the finished search found no full plan.
    pub fn why_not(&self) -> Option<WhyNot> {
        let label = self.problem.as_ref()?.0.goal.name.to_string();
        let note = self.failure.clone()?;
        Some(WhyNot { kind: WhyNotKind::Goal, label, note, blocked: true, children: Vec::new() })
    }

    /// Lets go of the task and the snapshot, and of buffers that have grown large.
    pub fn release(&mut self) {
        *self = Self::default();
    }
}
