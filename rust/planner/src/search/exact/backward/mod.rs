//! Best-first search from the goal, over subgoals, until one holds at the start.

mod heuristic;
mod obstacle;
mod regression;

use super::best::{Best, trace};
use super::effort::{Context, End, Turn};
use super::graph::{Graph, Item, NONE, Node, NodeId};
use crate::analysis::{Analysis, Pairs};
use crate::expand::Expander;
use crate::search::is_cheaper;
use crate::task::{Task, ones};
use heuristic::Heuristic;
pub use obstacle::obstacle;
use regression::Regression;

#[derive(Debug, Default)]
pub struct Backward {
    graph: Graph,
    regression: Regression,
    heuristic: Heuristic,
    /// Whether the goal's subgoals are in the graph, which waits for the pairs of flags.
    is_planted: bool,
}

impl Backward {
    /// The analysis has its final bounds.
    pub fn begin(&mut self, task: &Task, expander: &Expander, analysis: &mut Analysis) {
        self.regression.begin(task);
        let floors = expander.costs.tables(task).0;
        self.heuristic.begin(task, &expander.start, &analysis.evidence.used, floors);
        self.graph.reset(self.regression.width, 1.0);
        self.is_planted = false;
        if Pairs::suit(task) {
            analysis.pairs.begin(task, &expander.start);
        }
    }

    pub fn reserved_bytes(&self) -> usize {
        self.graph.reserved_bytes()
    }

    pub fn advance(
        &mut self,
        context: &mut Context<'_>,
        analysis: &mut Analysis,
        best: &mut Best,
    ) -> Turn {
        let (task, usable) = (context.scene.task, &analysis.evidence.used);
        if !self.is_planted {
            if !Pairs::suit(task) || analysis.pairs.advance(task, &context.expander.store, usable) {
                self.is_planted = true;
                self.regression.of_goal(task, analysis);
                self.absorb(context, analysis, best, Node::new(0.0, 0.0, NONE, 0));
            }
            return Turn::Going;
        }
        context.effort.add(100 + 30 * task.ops.len() as u64);
        let Some(Item::Node(id)) = self.graph.peek(best.bound) else { return Turn::Drained };
        let node = self.graph.nodes[id as usize];
        if let Some(end) = context.effort.limit(self.graph.bytes()).filter(|_| !node.is_closed) {
            return Turn::Stopped(end);
        }
        self.graph.pop();
        if node.is_closed {
            return Turn::Going;
        }
        self.graph.nodes[id as usize].is_closed = true;
        context.effort.expansions += 1;
        for position in (0..usable.len()).flat_map(|word| ones(word, usable[word])) {
            if context.effort.room(self.graph.bytes()).is_none() {
                return Turn::Stopped(End::Memory);
            }
            self.regression.through(
                task,
                analysis,
                &task.ops[position],
                self.graph.states.get::<0>(id),
            );
            let g = node.g + context.expander.costs.tables(task).0[position];
            self.absorb(context, analysis, best, Node::new(g, 0.0, id, position as u32));
        }
        Turn::Going
    }

    /// Adds the subgoals that were made last. `way` says how they were reached.
    fn absorb(
        &mut self,
        context: &mut Context<'_>,
        analysis: &Analysis,
        best: &mut Best,
        way: Node,
    ) {
        let (graph, task, g) = (&mut self.graph, context.scene.task, way.g);
        for subgoal in self.regression.subgoals.chunks_exact(self.regression.width) {
            let known = graph.states.find(subgoal);
            if known.is_some_and(|id| !is_cheaper(g, graph.nodes[id as usize].g)) {
                continue;
            }
            let estimate =
                self.heuristic.to(task, &analysis.bounds, subgoal, &context.expander.start);
            context.effort.add(self.heuristic.work);
            let node = Node { h: estimate.unwrap_or_default(), ..way };
            let id: NodeId = match known {
                _ if !is_cheaper(g + node.h, best.bound) => continue,
                Some(id) => {
                    graph.nodes[id as usize] = node;
                    id
                }
                None => graph.add(subgoal, node, None),
            };
            match estimate {
                Some(h) => graph.open(id, g, h),
                None => {
                    best.set_plan(g, None);
                    best.steps = trace(task, context.expander, graph, id);
                }
            }
        }
    }
}
