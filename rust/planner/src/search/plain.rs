//! The first lane of a task with no targets, script or formulas. It is the search of `forward` with
//! all that such a task cannot use left out. `W` is as in [`Graph`](super::graph::Graph), and
//! `COUNTS` says whether the task has counters as well as flags.

use super::engine::Engine;
use super::graph::{Item, Node, NodeId, is_cheaper};
use super::run::{End, Turn};
use crate::expand::{Expander, Gap};
use crate::heuristics::landmarks;
use crate::model::Value;
use crate::report::Options;
use crate::state::{Cause, Frame, Scene, cell};
use crate::task::{Checks, Code, Op, Stage, ones};

/// With fewer applicable ops than this, trying them all is quicker than pruning.
const WORTH_PRUNING: u32 = 4;

/// The checks on counters that fail, by index.
#[inline]
fn failures<'a>(checks: &'a Checks, state: &'a [u64]) -> impl Iterator<Item = usize> {
    checks.at(Stage::State).filter(move |&check| {
        !matches!(&checks.all[check].code, Code::Bounded(bound, _) if bound.admits(f64::from_bits(state[bound.word])))
    })
}

/// Applies the op's effects on counters, and says whether they stay finite.
#[inline]
fn count(op: &Op, state: &mut [u64]) -> bool {
    op.counts.iter().all(|&(word, kept, added)| {
        let number = f64::from_bits(state[word]) * kept + added;
        state[word] = cell::from_number(number);
        number.is_finite()
    })
}

impl Engine {
    /// Whether the first lane can run here, which needs a number in every slot of the start.
    #[inline]
    pub(super) fn prepare_plain(&mut self, Scene { task, .. }: Scene<'_>) -> bool {
        let slots = &mut self.start[task.layout.slot_words()];
        let is_plain = task.is_simple && slots.iter().all(|&cell| cell::number(cell).is_some());
        if is_plain {
            slots.iter_mut().for_each(|cell| {
                *cell = cell::from_number(cell::number(*cell).unwrap_or_default())
            });
        }
        is_plain
    }

    #[inline]
    pub(super) fn forward_plain(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        allowance: u64,
    ) -> Turn {
        match (self.start.len(), scene.task.layout.slots.is_empty()) {
            (1, true) => self.run_plain::<1, false>(scene, options, allowance),
            (2, true) => self.run_plain::<2, false>(scene, options, allowance),
            (_, true) => self.run_plain::<0, false>(scene, options, allowance),
            (1, false) => self.run_plain::<1, true>(scene, options, allowance),
            (2, false) => self.run_plain::<2, true>(scene, options, allowance),
            (3, false) => self.run_plain::<3, true>(scene, options, allowance),
            (_, false) => self.run_plain::<0, true>(scene, options, allowance),
        }
    }

    #[inline(never)]
    fn run_plain<const W: usize, const COUNTS: bool>(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        allowance: u64,
    ) -> Turn {
        let until = if self.run.has_second_lane { self.lanes[1].work + 1 } else { self.run.due };
        let others = if self.run.has_second_lane { self.lanes[1].graph.bytes() } else { 0 };
        let room = Self::memory(options).saturating_sub(others);
        loop {
            let graph = &mut self.lanes[0].graph;
            let Some(Item::Node(id)) = graph.peek(self.run.bound) else { return Turn::Drained };
            let is_open = !graph.nodes[id as usize].is_closed;
            if is_open && self.run.expansions >= options.max_expansions {
                return Turn::Stopped(End::Expansions);
            }
            if is_open && graph.bytes() > room {
                return Turn::Stopped(End::Memory);
            }
            graph.pop();
            let work = if is_open { self.expand_plain::<W, COUNTS>(scene, id) } else { 20 };
            self.lanes[0].work += work;
            self.run.spent += work;
            if self.lanes[0].work >= until || self.run.spent >= allowance {
                return Turn::Going;
            }
        }
    }

    #[inline(always)]
    fn expand_plain<const W: usize, const COUNTS: bool>(
        &mut self,
        scene: Scene<'_>,
        parent: NodeId,
    ) -> u64 {
        let Self { run, lanes: [lane, _], expander, scratch, .. } = self;
        let Expander { costs, enabled, applicable, evidence, store, .. } = expander;
        let (task, graph) = (scene.task, &mut lane.graph);
        let (floors, shares) = costs.tables(task);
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
        let mut few = [0];
        let applicable = if let [enabled] = enabled[..] {
            few[0] = task.matcher.narrow_word(state, enabled);
            let (all, is_due) =
                (few[0], W == 1 && !COUNTS && !run.is_proved && run.expansions > run.prune_at);
            if is_due
                && all.count_ones() >= WORTH_PRUNING
                && let Some(stubborn) = &task.stubborn
            {
                few[0] = stubborn.prune(state[0], enabled, all);
                let has_paid = 3 * few[0].count_ones() <= 2 * all.count_ones();
                run.prune_pause = if has_paid { 0 } else { 2 * run.prune_pause + 2 };
                run.prune_at = run.expansions + run.prune_pause;
            }
            &few[..]
        } else {
            applicable.clone_from(enabled);
            task.matcher.narrow(state, applicable);
            applicable
        };
        for (word, &bits) in applicable.iter().enumerate() {
            for position in ones(word, bits) {
                let op = &task.ops[position];
                if W == 0 && !task.matcher.is_exact && !op.checks.flags.hold_in(state) {
                    continue;
                }
                if COUNTS && let Some(check) = failures(&op.checks, state).next() {
                    evidence.note(position, Cause::Check(check), &Value::Null, None);
                    continue;
                }
                evidence.note_use(position);
                next.copy_from_slice(state);
                op.sets.write_to(next);
                let g = base + floors[position];
                if !is_cheaper(g, run.bound)
                    || COUNTS && !count(op, next)
                    || !COUNTS && next == state
                {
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
                    None if COUNTS => {
                        node.h =
                            landmarks::of_state(&Frame::new(scene, store, next), costs, run.guide)
                                .cost;
                        graph.add::<W>(next, node, None)
                    }
                    None => {
                        node.h = landmarks::of_flags(task, shares, next, run.guide);
                        graph.add::<W>(next, node, None)
                    }
                };
                let is_goal = || {
                    task.checks.flags.hold_in(next) && failures(&task.checks, next).next().is_none()
                };
                if node.h == 0.0 && is_goal() {
                    (run.bound, run.best, run.best_node) = (g, (Gap::NONE, g), Some((0, id)));
                } else if is_cheaper(g + node.h, run.bound) {
                    graph.open(id, g, node.h);
                }
            }
        }
        // A large table no longer fits in the cache.
        let per_successor = if graph.nodes.len() > 50_000 { 110 } else { 50 };
        (50 + task.ops.len() * if COUNTS { 4 } else { 1 } / 2 + successors * per_successor) as u64
    }

    /// Notes which of the goal's checks the lane's states meet, which it has no time for as it runs.
    pub(super) fn review_plain(&mut self, Scene { task, .. }: Scene<'_>) {
        for check in task.checks.at(Stage::State) {
            let meets =
                |state: &[u64]| failures(&task.checks, state).all(|failure| failure != check);
            self.expander.evidence.met[check] |= self.lanes[0].graph.states().any(meets);
        }
    }
}
