//! One best-first search from the start.
//!
//! A plan is noted when its last step is generated, and is the cheapest once nothing in the queue
//! has a lower key. A closed node is opened again if a cheaper way to it turns up, since the
//! bounds are admissible but need not be consistent.

use super::best::Best;
use super::effort::{Context, End, Turn};
use super::graph::{Detail, Edge, Graph, Item, NONE, Node, NodeId};
use crate::expand::{Arrival, Certainty, Expander, Gap, Successor};
use crate::heuristics::{Heuristic, Landmarks, travel};
use crate::host::{Host, Later};
use crate::search::is_cheaper;
use crate::state::Frame;

#[derive(Debug, Default)]
pub struct Lane {
    pub graph: Graph,
    /// Its work. Lanes take turns by this, so it counts nothing that pauses or `Later` affect.
    pub work: u64,
    /// Its place among the lanes.
    pub index: usize,
    /// The cheap bound, which every new node gets.
    pub landmarks: Landmarks,
    /// A stronger bound, which a node gets when it comes up. Until then it trusts its parent's.
    pub refinement: Option<Box<dyn Heuristic>>,
    /// No bound is above this. If it is finite, dead ends go last, and are not dropped.
    pub ceiling: f64,
    /// Whether `max_steps` has stopped it.
    pub has_cut_steps: bool,
}

impl Lane {
    /// Empties it, and opens the start. The start is expanded whatever its bound, so it needs none.
    #[inline]
    pub fn plant(&mut self, start: &[u64], weight: f64) {
        self.graph.reset(start.len(), weight);
        self.graph.details.push(Detail { arrival: Arrival::default(), depth: 0, twin: NONE });
        let root = self.graph.add(start, Node::new(0.0, 0.0, NONE, 0), None);
        self.graph.open(root, 0.0, 0.0);
    }

    /// Deals with the first item in the queue, if its key is below `cutoff`. Other lanes hold
    /// `other_bytes`.
    #[inline(never)]
    pub fn take_next(
        &mut self,
        context: &mut Context<'_>,
        best: &mut Best,
        (cutoff, other_bytes): (f64, usize),
        host: &mut dyn Host,
    ) -> Result<Turn, Later> {
        let graph = &mut self.graph;
        let work = match graph.peek(cutoff) {
            None => return Ok(Turn::Drained),
            Some(Item::Edge(index)) => self.follow(context, best, index, host)?,
            Some(Item::Node(id)) if graph.nodes[id as usize].is_closed => {
                graph.pop();
                30
            }
            Some(Item::Node(id))
                if self.refinement.is_some() && !graph.nodes[id as usize].is_refined =>
            {
                self.refine(context, id, best.bound)
            }
            Some(Item::Node(id)) => {
                let bytes = other_bytes + graph.bytes() + context.expander.bytes();
                if let Some(end) = context.effort.limit(bytes) {
                    return Ok(Turn::Stopped(end));
                }
                context.expander.room = context.effort.room(bytes).unwrap_or_default();
                match self.expand(context, best, id, host)? {
                    Some(work) => work,
                    None => return Ok(Turn::Stopped(End::Memory)),
                }
            }
        };
        self.work += work;
        context.effort.add(work);
        Ok(Turn::Going)
    }

    /// Raises a node's bound by the stronger heuristic, and queues it again.
    fn refine(&mut self, context: &mut Context<'_>, id: NodeId, bound: f64) -> u64 {
        let Self { graph, landmarks, refinement: Some(heuristic), .. } = self else { return 0 };
        let Expander { store, costs, targets, .. } = &mut *context.expander;
        let frame = Frame::new(context.scene, store, graph.states.get::<0>(id));
        let walks = travel(&frame, costs, targets, landmarks.of_state(&frame, costs).unmet);
        let refined = walks + heuristic.evaluate(&frame, costs);
        let node = &mut graph.nodes[id as usize];
        (node.h, node.is_refined) = (node.h.max(refined), true);
        let Node { g, h, .. } = *node;
        graph.pop();
        if is_cheaper(g + h, bound) {
            graph.open(id, g, h);
        }
        heuristic.work() + 100
    }

    /// Returns its work, unless the successors do not fit in memory.
    #[inline]
    fn expand(
        &mut self,
        context: &mut Context<'_>,
        best: &mut Best,
        id: NodeId,
        host: &mut dyn Host,
    ) -> Result<Option<u64>, Later> {
        let (graph, task) = (&mut self.graph, context.scene.task);
        if task.goal.max_steps > 0 && graph.details[id as usize].depth >= task.goal.max_steps {
            self.has_cut_steps = true;
            graph.pop();
            return Ok(Some(30));
        }
        let slack = best.bound - graph.nodes[id as usize].g;
        context.expander.expand(context.scene, graph.states.get::<0>(id), slack, host)?;
        if context.expander.is_full() {
            return Ok(None);
        }
        graph.pop();
        graph.nodes[id as usize].is_closed = true;
        context.effort.expansions += 1;
        self.absorb(context, best, id);
        let per_successor =
            60 + 4 * task.layout.width + if task.groups.is_empty() { 0 } else { 150 };
        let successors = context.expander.successors.len();
        // The budget is told what objects' facts really took. The clock must go by an estimate.
        context.effort.clock +=
            if task.layout.overlay.is_some() { 200 * successors as u64 } else { 0 };
        context.effort.clock += context.expander.looking as u64;
        Ok(Some((60 + 2 * task.ops.len() + per_successor * successors) as u64))
    }

    /// Asks for an edge's path, unless its end has meanwhile been reached for less than its bound.
    fn follow(
        &mut self,
        context: &mut Context<'_>,
        best: &mut Best,
        index: usize,
        host: &mut dyn Host,
    ) -> Result<u64, Later> {
        let (graph, scene) = (&mut self.graph, context.scene);
        let Edge { parent, arrival, .. } = graph.edges[index];
        let (state, expander) = (graph.states.get::<0>(parent), &mut *context.expander);
        expander.retake(scene, state, arrival, false, host)?;
        let g = graph.nodes[parent as usize].g + arrival.cost;
        let is_outdone = || {
            graph.states.find(&expander.states).is_some_and(|id| graph.nodes[id as usize].g <= g)
        };
        match expander.successors.first().map(|successor| successor.certainty) {
            Some(Certainty::State) if scene.task.goal.max_steps == 0 && is_outdone() => {
                expander.successors.clear()
            }
            Some(Certainty::State | Certainty::Bound) => {
                expander.retake(scene, state, arrival, true, host)?
            }
            _ => {}
        }
        graph.pop();
        self.absorb(context, best, parent);
        Ok(400)
    }

    /// Adds the expander's successors.
    #[inline]
    fn absorb(&mut self, context: &mut Context<'_>, best: &mut Best, parent: NodeId) {
        let (graph, scene) = (&mut self.graph, context.scene);
        let Expander { store, costs, targets, successors, states, .. } = &mut *context.expander;
        let (from, depth) =
            (graph.nodes[parent as usize], graph.details[parent as usize].depth + 1);
        let is_bounded = scene.task.goal.max_steps > 0;
        for (&Successor { arrival, certainty }, state) in
            successors.iter().zip(states.chunks_exact(scene.task.layout.width))
        {
            let g = (from.g + arrival.cost).min(f64::MAX / 4.0);
            if !is_cheaper(g, best.bound) {
                continue;
            }
            let mut bound = || {
                let frame = Frame::new(scene, store, state);
                let steps = self.landmarks.of_state(&frame, costs);
                (steps.cost + travel(&frame, costs, targets, steps.unmet)).min(self.ceiling)
            };
            let inherited =
                if self.refinement.is_some() { (from.h - arrival.cost).max(0.0) } else { 0.0 };
            let Certainty::Exact(gap) = certainty else {
                // The walk may end as much as its reach from where the state has it.
                let leeway = costs.rate * scene.snapshot.default_reach;
                let h = inherited.max(if certainty == Certainty::State {
                    bound() - leeway
                } else {
                    0.0
                });
                if is_cheaper(g + h, best.bound) {
                    graph.open_edge(Edge { parent, arrival, g, h });
                }
                continue;
            };
            let known = graph.states.find(state);
            let mut twins = std::iter::successors(known, |&id| {
                Some(graph.details[id as usize].twin).filter(|&id| id != NONE)
            });
            let is_as_good = |id: NodeId| {
                !is_cheaper(g, graph.nodes[id as usize].g)
                    && (!is_bounded || graph.details[id as usize].depth <= depth)
            };
            if twins.any(is_as_good) {
                continue;
            }
            let mut node = Node::new(g, 0.0, parent, arrival.op);
            if let Some(id) = known {
                Node { h: node.h, is_refined: node.is_refined, .. } = graph.nodes[id as usize];
            } else if gap != Gap::NONE {
                node.h = inherited.max(bound());
            }
            let id = match known.filter(|_| !is_bounded) {
                Some(id) => {
                    (graph.nodes[id as usize], graph.details[id as usize]) =
                        (node, Detail { arrival, depth, twin: NONE });
                    id
                }
                None => {
                    graph.details.push(Detail { arrival, depth, twin: known.unwrap_or(NONE) });
                    graph.add(state, node, known)
                }
            };
            if (gap, g) < (best.gap, best.cost) {
                (best.gap, best.cost, best.node) = (gap, g, Some((self.index, id)));
                best.found_at = context.effort.expansions;
            }
            if gap == Gap::NONE {
                best.bound = g;
            } else if is_cheaper(g + node.h, best.bound) {
                graph.open(id, g, node.h);
            }
        }
    }
}
