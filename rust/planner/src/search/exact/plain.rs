//! The first lane of a task with no targets, script or formulas. It is the search of `forward` with
//! all that such a task cannot use left out. `W` is as in the registry, and
//! `COUNTS` says whether the task has counters as well as flags.

use super::Exact;
use super::graph::{Item, Node, NodeId};
use super::run::{End, Phase, Turn};
use crate::expand::{Expander, Gap};
use crate::heuristics::landmarks;
use crate::model::Value;
use crate::search::is_cheaper;
use crate::state::{Cause, Frame, Scene, cell};
use crate::task::{Op, Stage, ones};

/// With fewer applicable ops than this, trying them all is quicker than pruning.
const WORTH_PRUNING: u32 = 4;

/// Applies the op's effects on counters, and says whether they stay finite.
#[inline(always)]
fn count(op: &Op, state: &mut [u64]) -> bool {
    op.counts.iter().all(|&(word, kept, added)| {
        let number = f64::from_bits(state[word]) * kept + added;
        state[word] = cell::from_number(number);
        number.is_finite()
    })
}

impl Exact {
    /// Whether the first lane can run here, which needs a number in every slot of the start.
    #[inline]
    pub(super) fn prepare_plain(&mut self, Scene { task, .. }: Scene<'_>) -> bool {
        if task.has_only_flags {
            return true;
        }
        let slots = &mut self.start[task.layout.slot_words()];
        let is_plain = task.is_plain && slots.iter().all(|&cell| cell::number(cell).is_some());
        if is_plain {
            slots.iter_mut().for_each(|cell| {
                *cell = cell::from_number(cell::number(*cell).unwrap_or_default())
            });
        }
        is_plain
    }

    #[inline]
    pub(super) fn forward_plain(&mut self, scene: Scene<'_>, allowance: u64) -> Turn {
        match (self.start.len(), scene.task.layout.slots.is_empty()) {
            (1, true) => self.run_plain::<1, false>(scene, allowance),
            (2, true) => self.run_plain::<2, false>(scene, allowance),
            (_, true) => self.run_plain::<0, false>(scene, allowance),
            (1, false) => self.run_plain::<1, true>(scene, allowance),
            (2, false) => self.run_plain::<2, true>(scene, allowance),
            (3, false) => self.run_plain::<3, true>(scene, allowance),
            (4, false) => self.run_plain::<4, true>(scene, allowance),
            (5, false) => self.run_plain::<5, true>(scene, allowance),
            (6, false) => self.run_plain::<6, true>(scene, allowance),
            (7, false) => self.run_plain::<7, true>(scene, allowance),
            (8, false) => self.run_plain::<8, true>(scene, allowance),
            (_, false) => self.run_plain::<0, true>(scene, allowance),
        }
    }

    #[inline(never)]
    fn run_plain<const W: usize, const COUNTS: bool>(
        &mut self,
        scene: Scene<'_>,
        allowance: u64,
    ) -> Turn {
        let until = if self.run.has_second_lane { self.lanes[1].work + 1 } else { u64::MAX };
        let until = until.min(self.run.due);
        let others = if self.run.has_second_lane { self.lanes[1].graph.bytes() } else { 0 };
        let room = self.memory().saturating_sub(others);
        loop {
            let graph = &mut self.lanes[0].graph;
            let Some(Item::Node(id)) = graph.peek(self.run.bound.min(self.limits.cost)) else {
                return Turn::Drained;
            };
            let is_open = !graph.nodes[id as usize].is_closed;
            if is_open && self.run.expansions >= self.limits.expansions {
                return Turn::Stopped(End::Expansions);
            }
            if is_open && graph.bytes() > room {
                return Turn::Stopped(End::Memory);
            }
            graph.pop();
            let work = if is_open { self.expand_plain::<W, COUNTS>(scene, id) } else { 20 };
            self.lanes[0].work += work;
            self.run.spent += work;
            self.run.clock += work;
            if self.lanes[0].work >= until
                || self.run.clock >= self.limits.until
                || self.run.spent >= allowance
            {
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
        state.copy_from_slice(graph.states.get::<W>(parent));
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
                if !matches!(W, 1 | 2) && !task.matcher.is_exact && !op.checks.flags.hold_in(state)
                {
                    continue;
                }
                if COUNTS && let Some(check) = op.checks.failures(state).next() {
                    if !evidence.was_used(position) {
                        evidence.note(position, Cause::Check(check), &Value::Null, None);
                    }
                    continue;
                }
                evidence.note_use(position);
                next.copy_from_slice(state);
                if W == 1 || W > 0 && task.layout.flag_words <= 1 {
                    next[0] = next[0] & !op.first_sets.1 | op.first_sets.0;
                } else {
                    op.sets.write_to(next);
                }
                let g = base + floors[position];
                if !is_cheaper(g, run.bound)
                    || COUNTS && !count(op, next)
                    || !COUNTS && next == state
                {
                    continue;
                }
                successors += 1;
                let id = graph.states.intern::<W>(next);
                let node = |h| Node::new(g, h, parent, position as u32);
                let h = match graph.nodes.get_mut(id as usize) {
                    Some(known) if !is_cheaper(g, known.g) => continue,
                    Some(known) => {
                        *known = node(known.h);
                        known.h
                    }
                    None => {
                        let h = if COUNTS {
                            let frame = Frame::new(scene, store, next);
                            landmarks::of_state(&frame, costs, run.guide).cost
                        } else {
                            landmarks::of_flags(task, shares, next, run.guide)
                        };
                        graph.nodes.push(node(h));
                        h
                    }
                };
                if h == 0.0 && task.checks.hold_plainly(next) {
                    (run.bound, run.best, run.best_node) = (g, (Gap::NONE, g), Some((0, id)));
                } else if is_cheaper(g + h, run.bound) {
                    graph.open(id, g, h);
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
            let meets = |state: &[u64]| task.checks.failures(state).all(|failure| failure != check);
            self.expander.evidence.met[check] |= meets(&self.start)
                || self.run.phase == Phase::Forward && self.lanes[0].graph.states.iter().any(meets);
        }
    }
}
