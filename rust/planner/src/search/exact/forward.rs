//! Best-first search from the start.
//!
//! A plan is noted when its last step is generated, and is the cheapest once nothing in the queue
//! has a lower key. A closed node is opened again if a cheaper way to it turns up, since the
//! bounds are admissible but need not be consistent.

use super::Exact;
use super::graph::{Detail, Edge, Item, NONE, Node, NodeId};
use super::run::{End, Phase, Turn};
use crate::expand::{Arrival, Certainty, Costs, Expander, Gap, Successor, Targets};
use crate::heuristics::landmarks;
use crate::host::{Host, Later};
use crate::options::Options;
use crate::search::is_cheaper;
use crate::state::{Frame, Scene, Store};

/// In the closest phase, a state that cannot meet even the goal's reachable part goes last.
const LAST: f64 = 1e30;

/// The cheap bound in two parts: the steps' floors, and what walking adds.
#[inline]
fn estimate(
    scene: Scene<'_>,
    store: &Store,
    costs: &Costs,
    targets: &mut Targets,
    state: &[u64],
    guide: u64,
) -> (f64, f64) {
    let frame = Frame::new(scene, store, state);
    let steps = landmarks::of_state(&frame, costs, guide);
    (steps.cost, landmarks::travel(&frame, costs, targets, steps.unmet))
}

impl Exact {
    /// Empties a lane and opens the start in it.
    #[inline]
    pub(super) fn plant(&mut self, lane: usize) {
        let graph = &mut self.lanes[lane].graph;
        graph.reset(self.start.len(), self.run.weight);
        // The start is expanded whatever its bound, so it needs none.
        let node = Node::new(0.0, 0.0, NONE, 0);
        let root = if self.run.is_plain && lane == 0 {
            graph.nodes.push(node);
            graph.states.push(&self.start)
        } else {
            graph.details.push(Detail { arrival: Arrival::default(), depth: 0, twin: NONE });
            graph.add(&self.start, node, None)
        };
        graph.open(root, 0.0, 0.0);
    }

    /// With targets, the landmark-cut bound often sees no more than the cheap one does, and a
    /// second lane would only use up the expansions.
    pub(super) fn is_lm_cut_promising(&mut self, scene: Scene<'_>) -> bool {
        let (Expander { store, costs, .. }, task) = (&self.expander, scene.task);
        let frame = Frame::new(scene, store, &self.start);
        let cheap = landmarks::of_state(&frame, costs, self.run.guide).cost;
        task.groups.is_empty()
            || is_cheaper(cheap, self.lm_cut.evaluate(&frame, costs.tables(task).0))
    }

    #[inline]
    pub(super) fn forward(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        allowance: u64,
        host: &mut dyn Host,
    ) -> Result<Turn, Later> {
        let lane = usize::from(self.run.has_second_lane && self.lanes[1].work < self.lanes[0].work);
        if lane == 0 && self.run.is_plain {
            return Ok(self.forward_plain(scene, allowance));
        }
        let turn = self.take_next(scene, lane, self.cutoff(), host)?;
        // Where counters make the states endless, the queue never drains to show that targets lack.
        let is_stuck = !matches!(turn, Turn::Going | Turn::Stopped(End::Expansions))
            || self.run.expansions >= self.run.widen_at;
        if is_stuck
            && self.expander.has_cut_targets
            && self.run.bound.is_infinite()
            && self.run.expansions < self.limits.expansions
        {
            self.widen(scene, options);
            return Ok(Turn::Going);
        }
        Ok(turn)
    }

    /// Deals with the first item in a lane's queue, if its key is below `bound`.
    #[inline(never)]
    pub(super) fn take_next(
        &mut self,
        scene: Scene<'_>,
        lane: usize,
        bound: f64,
        host: &mut dyn Host,
    ) -> Result<Turn, Later> {
        let graph = &mut self.lanes[lane].graph;
        let work = match graph.peek(bound) {
            None => return Ok(Turn::Drained),
            Some(Item::Edge(index)) => self.follow(scene, lane, index, host)?,
            Some(Item::Node(id)) if graph.nodes[id as usize].is_closed => {
                graph.pop();
                30
            }
            Some(Item::Node(id)) if lane > 0 && !graph.nodes[id as usize].is_refined => {
                self.refine(scene, id)
            }
            Some(Item::Node(id)) => match self.limit(scene) {
                Some(end) => return Ok(Turn::Stopped(end)),
                None => self.expand(scene, lane, id, host)?,
            },
        };
        self.lanes[lane].work += work << lane;
        self.run.spent += work;
        self.run.clock += work;
        Ok(Turn::Going)
    }

    /// Raises a node's bound by the landmark-cut bound, and queues it again.
    fn refine(&mut self, scene: Scene<'_>, id: NodeId) -> u64 {
        let (graph, Expander { store, costs, targets, .. }) =
            (&mut self.lanes[1].graph, &mut self.expander);
        let state = graph.states.get::<0>(id);
        let (_, travel) = estimate(scene, store, costs, targets, state, self.run.guide);
        let bound = travel
            + self.lm_cut.evaluate(&Frame::new(scene, store, state), costs.tables(scene.task).0);
        let node = &mut graph.nodes[id as usize];
        (node.h, node.is_refined) = (node.h.max(bound), true);
        let Node { g, h, .. } = *node;
        graph.pop();
        if is_cheaper(g + h, self.run.bound) {
            graph.open(id, g, h);
        }
        self.lm_cut.work as u64 + 100
    }

    #[inline]
    fn expand(
        &mut self,
        scene: Scene<'_>,
        lane: usize,
        id: NodeId,
        host: &mut dyn Host,
    ) -> Result<u64, Later> {
        let graph = &mut self.lanes[lane].graph;
        let max_steps = scene.task.goal.max_steps;
        if max_steps > 0 && graph.details[id as usize].depth >= max_steps {
            self.run.has_cut_steps = true;
            graph.pop();
            return Ok(30);
        }
        let slack = self.run.bound - graph.nodes[id as usize].g;
        self.expander.expand(scene, graph.states.get::<0>(id), slack, host)?;
        graph.pop();
        graph.nodes[id as usize].is_closed = true;
        self.run.expansions += 1;
        self.absorb(scene, lane, id);
        self.run.clock += 2 * self.run.goal_work * self.expander.successors.len() as u64;
        let per_successor =
            60 + 4 * self.start.len() + if scene.task.groups.is_empty() { 0 } else { 150 };
        Ok((60 + 2 * scene.task.ops.len() + per_successor * self.expander.successors.len()) as u64)
    }

    /// Asks for an edge's path, unless its end has meanwhile been reached for less than its bound.
    fn follow(
        &mut self,
        scene: Scene<'_>,
        lane: usize,
        index: usize,
        host: &mut dyn Host,
    ) -> Result<u64, Later> {
        let graph = &mut self.lanes[lane].graph;
        let Edge { parent, arrival, .. } = graph.edges[index];
        let (state, expander) = (graph.states.get::<0>(parent), &mut self.expander);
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
        self.absorb(scene, lane, parent);
        Ok(400)
    }

    /// Adds the expander's successors to a lane.
    #[inline]
    fn absorb(&mut self, scene: Scene<'_>, lane: usize, parent: NodeId) {
        let Self { run, lanes, expander, start, .. } = self;
        let Expander { store, costs, targets, successors, states, .. } = expander;
        let graph = &mut lanes[lane].graph;
        let (from, depth) =
            (graph.nodes[parent as usize], graph.details[parent as usize].depth + 1);
        let (guide, is_bounded) = (run.guide, scene.task.goal.max_steps > 0);
        let ceiling = if run.phase == Phase::Closest { LAST } else { f64::INFINITY };
        for (&Successor { arrival, certainty }, state) in
            successors.iter().zip(states.chunks_exact(start.len()))
        {
            let g = (from.g + arrival.cost).min(f64::MAX / 4.0);
            if !is_cheaper(g, run.bound) {
                continue;
            }
            let mut bound = || {
                let (steps, travel) = estimate(scene, store, costs, targets, state, guide);
                (steps + travel).min(ceiling)
            };
            // The second lane refines a node only when it comes up, and until then trusts its parent.
            let inherited = if lane > 0 { (from.h - arrival.cost).max(0.0) } else { 0.0 };
            let Certainty::Exact(gap) = certainty else {
                let h = inherited.max(if certainty == Certainty::State { bound() } else { 0.0 });
                if is_cheaper(g + h, run.bound) {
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
            if (gap, g) < run.best {
                (run.best, run.best_node, run.best_at) =
                    ((gap, g), Some((lane, id)), run.expansions);
            }
            if gap == Gap::NONE {
                run.bound = g;
            } else if is_cheaper(g + node.h, run.bound) {
                graph.open(id, g, node.h);
            }
        }
    }
}
