//! Best-first search from the goal, over subgoals, until one holds at the start.

mod heuristic;
mod regression;

use super::Exact;
use super::graph::{Item, NONE, Node, NodeId};
use super::run::{Phase, Turn};
use crate::expand::Gap;
use crate::expr::Assign;
use crate::host::NoHost;
use crate::search::is_cheaper;
use crate::state::{Frame, Scene, cell};
use crate::task::{Check, Checks, Code, Op, Place, Stage, Task, Write, ones};
use heuristic::Heuristic;
use regression::Regression;

/// The most conditions on numbers in one list. Regression recurses once for each.
const MAX_COMPARISONS: usize = 256;

/// The most of them that exclude a number. Each doubles the subgoals of one expansion, within which
/// no limit is checked.
const MAX_EXCLUSIONS: usize = 10;

#[derive(Debug, Default)]
pub struct Backward {
    regression: Regression,
    heuristic: Heuristic,
    is_paired: bool,
}

/// Words for the conditions, if they are too many to regress.
fn excess(checks: &Checks) -> Option<String> {
    let comparisons = &checks.all[checks.at(Stage::State)];
    let excludes = |check: &&Check| matches!(check.code, Code::Bounded(it, _) if !it.inside && (it.high - it.low).is_finite());
    match (comparisons.len(), comparisons.iter().filter(excludes).count()) {
        (all, _) if all > MAX_COMPARISONS => Some(format!("{all} conditions on numbers")),
        (_, some) if some > MAX_EXCLUSIONS => {
            Some(format!("{some} conditions that exclude a number"))
        }
        _ => None,
    }
}

impl Exact {
    /// Why the task cannot be searched from the goal, if it cannot.
    pub(super) fn backward_obstacle(&self, scene: Scene<'_>) -> Option<String> {
        let (task, frame) = (scene.task, Frame::new(scene, &self.expander.store, &self.start));
        let is_number = |code: &Code| frame.number(code, &mut NoHost).is_ok();
        let can_undo = |write: &Write| match (&write.place, &write.value) {
            (Place::Unread(before), Code::Constant(value)) => {
                write.assign != Assign::Multiply && value.as_number().is_some() && is_number(before)
            }
            _ => write.as_count().is_some(),
        };
        let obstacle = |op: &Op| {
            let (name, action) = (&op.action.name, &op.action);
            let check = op.checks.all.iter().find(|check| !check.is_plain());
            let write = op.writes.iter().find(|write| !can_undo(write));
            (check.map(|check| {
                format!("{name}'s condition {}", action.requires[check.condition].text)
            }))
            .or_else(|| {
                write.map(|write| format!("{name}'s effect {}", action.effects[write.effect].text))
            })
            .or_else(|| {
                (!op.is_plain()).then(|| format!("{name}'s target, lambda or computed cost"))
            })
            .or_else(|| excess(&op.checks).map(|words| format!("{name}'s {words}")))
        };
        let check = task.checks.all.iter().find(|check| !check.is_plain());
        let mut slots = task.layout.slot_words().zip(&task.layout.slots);
        let text = slots.find(|&(word, _)| cell::number(self.start[word]).is_none());
        let obstacle = (check.map(|check| {
            format!("the goal's condition {}", task.goal.conditions[check.condition].text)
        }))
        .or_else(|| excess(&task.checks).map(|words| format!("the goal's {words}")))
        .or_else(|| task.ops.iter().find_map(obstacle))
        .or_else(|| text.map(|(_, key)| format!("{}, which holds no number", key.name())))
        .or_else(|| (task.goal.max_steps > 0).then(|| "max_steps".into()))?;
        Some(format!("backward search cannot handle {obstacle}, so astar ran instead"))
    }

    pub(super) fn begin_backward(&mut self, scene: Scene<'_>) {
        let (backward, usable) = (&mut self.backward, &self.analysis.evidence.used);
        backward.regression.begin(scene, &self.start);
        backward.heuristic.begin(
            scene.task,
            &self.start,
            usable,
            self.expander.costs.tables(scene.task).0,
        );
        backward.is_paired = false;
        self.lanes[0].graph.reset(backward.regression.width, 1.0);
        self.run.phase = Phase::Backward;
    }

    pub(super) fn backward(&mut self, scene: Scene<'_>) -> Turn {
        let task = scene.task;
        self.run.spent += 100 + 30 * task.ops.len() as u64;
        if !self.backward.is_paired {
            self.run.spent += (task.ops.len() * task.layout.flags.len()) as u64;
            self.backward.is_paired =
                !self.backward.regression.pair_flags(task, &self.analysis.evidence.used);
            if self.backward.is_paired {
                self.backward.regression.of_goal(task, &self.analysis.bounds);
                self.absorb_subgoals(task, 0.0, NONE, 0);
            }
            return Turn::Going;
        }
        let Some(Item::Node(id)) = self.lanes[0].graph.peek(self.run.bound) else {
            return Turn::Drained;
        };
        let node = self.lanes[0].graph.nodes[id as usize];
        if !node.is_closed
            && let Some(end) = self.limit(scene)
        {
            return Turn::Stopped(end);
        }
        self.lanes[0].graph.pop();
        if node.is_closed {
            return Turn::Going;
        }
        self.lanes[0].graph.nodes[id as usize].is_closed = true;
        self.run.expansions += 1;
        for word in 0..self.analysis.evidence.used.len() {
            for position in ones(word, self.analysis.evidence.used[word]) {
                let after = self.lanes[0].graph.states.get::<0>(id);
                self.backward.regression.through(
                    task,
                    &self.analysis.bounds,
                    &task.ops[position],
                    after,
                );
                let g = node.g + self.expander.costs.tables(task).0[position];
                self.absorb_subgoals(task, g, id, position as u32);
            }
        }
        Turn::Going
    }

    fn absorb_subgoals(&mut self, task: &Task, g: f64, parent: NodeId, op: u32) {
        let Self { run, backward, lanes: [lane, _], start, analysis, .. } = self;
        let graph = &mut lane.graph;
        for subgoal in backward.regression.subgoals.chunks_exact(backward.regression.width) {
            let known = graph.states.find(subgoal);
            if known.is_some_and(|id| !is_cheaper(g, graph.nodes[id as usize].g)) {
                continue;
            }
            let estimate = backward.heuristic.to(task, &analysis.bounds, subgoal, start);
            run.spent += backward.heuristic.work;
            let node = Node::new(g, estimate.unwrap_or_default(), parent, op);
            let id = match known {
                _ if !is_cheaper(g + node.h, run.bound) => continue,
                Some(id) => {
                    graph.nodes[id as usize] = node;
                    id
                }
                None => graph.add(subgoal, node, None),
            };
            match estimate {
                Some(h) => graph.open(id, g, h),
                None => (run.bound, run.best, run.best_node) = (g, (Gap::NONE, g), Some((0, id))),
            }
        }
    }
}
