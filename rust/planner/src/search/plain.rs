//! The first lane of a task that has only flags and constant costs. It is the search of `forward`
//! with all that such a task cannot use left out, and with the width of a state compiled in.

use super::engine::{Engine, Turn};
use super::graph::{Item, Node, NodeId, is_cheaper};
use crate::expand::{Expander, Gap};
use crate::heuristics::landmarks;
use crate::report::Options;
use crate::state::Scene;
use crate::task::ones;

impl Engine {
    #[inline]
    pub(super) fn forward_plain(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        allowance: u64,
    ) -> Turn {
        match self.start.len() {
            1 => self.run_plain::<1>(scene, options, allowance),
            2 => self.run_plain::<2>(scene, options, allowance),
            _ => self.run_plain::<0>(scene, options, allowance),
        }
    }

    fn run_plain<const W: usize>(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        allowance: u64,
    ) -> Turn {
        let until = if self.run.has_second_lane { self.lanes[1].work + 1 } else { self.run.due };
        loop {
            let Some(Item::Node(id)) = self.lanes[0].graph.peek(self.run.bound) else {
                return Turn::Drained;
            };
            let is_open = !self.lanes[0].graph.nodes[id as usize].is_closed;
            if is_open && let Some(end) = self.limit(scene, options) {
                return Turn::Stopped(end);
            }
            self.lanes[0].graph.pop();
            let work = if is_open { self.expand_plain::<W>(scene, id) } else { 20 };
            self.lanes[0].work += work;
            self.run.spent += work;
            if self.lanes[0].work >= until || self.run.spent >= allowance {
                return Turn::Going;
            }
        }
    }

    #[inline]
    fn expand_plain<const W: usize>(
        &mut self,
        Scene { task, .. }: Scene<'_>,
        parent: NodeId,
    ) -> u64 {
        let Self { run, lanes: [lane, _], expander, scratch, .. } = self;
        let Expander { costs, enabled, applicable, evidence, .. } = expander;
        let (graph, (floors, shares)) = (&mut lane.graph, costs.tables(task));
        let (mut state, mut next) = ([0; W], [0; W]);
        let (state, next) = if W == 0 {
            scratch.resize(2 * task.layout.width, 0);
            scratch.split_at_mut(task.layout.width)
        } else {
            (&mut state[..], &mut next[..])
        };
        state.copy_from_slice(graph.state::<W>(parent));
        let node = &mut graph.nodes[parent as usize];
        node.is_closed = true;
        let (base, mut successors) = (node.g, 0);
        run.expansions += 1;
        let mut few = [enabled.first().copied().unwrap_or_default()];
        let applicable = if enabled.len() == 1 {
            &mut few[..]
        } else {
            applicable.clone_from(enabled);
            applicable
        };
        task.matcher.narrow(state, applicable);
        for (word, &bits) in applicable.iter().enumerate() {
            for position in ones(word, bits) {
                let op = &task.ops[position];
                if W == 0 && !task.matcher.is_exact && !op.checks.flags.hold_in(state) {
                    continue;
                }
                evidence.note_use(position);
                next.copy_from_slice(state);
                op.sets.write_to(next);
                let g = (base + floors[position]).min(f64::MAX / 4.0);
                if next == state || !is_cheaper(g, run.bound) {
                    continue;
                }
                successors += 1;
                let mut node = Node::new(g, 0.0, parent, position as u32);
                let id = match graph.find::<W>(next) {
                    Some(id) if !is_cheaper(g, graph.nodes[id as usize].g) => continue,
                    Some(id) => {
                        node.h = graph.nodes[id as usize].h;
                        graph.nodes[id as usize] = node;
                        id
                    }
                    None => {
                        node.h = landmarks::of_flags(task, shares, next, run.guide);
                        graph.add::<W>(next, node, None)
                    }
                };
                if node.h == 0.0 && task.checks.flags.hold_in(next) {
                    (run.bound, run.best, run.best_node) = (g, (Gap::NONE, g), Some((0, id)));
                } else if is_cheaper(g + node.h, run.bound) {
                    graph.open(id, g, node.h);
                }
            }
        }
        // A large table no longer fits in the cache.
        let per_successor = if graph.nodes.len() > 50_000 { 100 } else { 40 };
        (40 + task.ops.len() / 4 + successors * per_successor) as u64
    }
}
