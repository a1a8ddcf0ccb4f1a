//! The first lane of a task with no targets, script or formulas. It is the search of `lane` with
//! all that such a task cannot use left out. `W` is as in the registry, and
//! `COUNTS` says whether the task has counters as well as flags.

use super::best::Best;
use super::effort::{Context, End, Turn};
use super::graph::{Graph, Item, NONE, Node, NodeId};
use super::lane::Lane;
use crate::expand::Expander;
use crate::model::Value;
use crate::search::is_cheaper;
use crate::state::{Cause, Frame, cell};
use crate::task::{Op, Task, ones};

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

#[derive(Debug, Default)]
pub struct Plain {
    scratch: Vec<u64>,
    /// The expansion at which pruning is next tried, and the pause that it last earned by doing little.
    prune_at: u64,
    prune_pause: u64,
}

impl Plain {
    /// Whether a search can run here, which needs a number in every slot of the start.
    #[inline]
    pub fn prepare(task: &Task, start: &mut [u64]) -> bool {
        if task.has_only_flags {
            return true;
        }
        let slots = &mut start[task.layout.slot_words()];
        let is_plain = task.is_plain && slots.iter().all(|&cell| cell::number(cell).is_some());
        if is_plain {
            slots.iter_mut().for_each(|cell| {
                *cell = cell::from_number(cell::number(*cell).unwrap_or_default())
            });
        }
        is_plain
    }

    /// With `prunes`, independent steps may be tried in one order only.
    #[inline]
    pub fn begin(&mut self, prunes: bool) {
        (self.prune_at, self.prune_pause) = (if prunes { 0 } else { u64::MAX }, 0);
    }

    /// Empties a graph, and opens the start in it.
    #[inline]
    pub fn plant(graph: &mut Graph, start: &[u64], weight: f64) {
        graph.reset(start.len(), weight);
        graph.nodes.push(Node::new(0.0, 0.0, NONE, 0));
        let root = graph.states.push(start);
        graph.open(root, 0.0, 0.0);
    }

    /// Expands states until the lane's work is `until`, or the call's budget or turn is over. Other
    /// lanes hold `other_bytes`.
    #[inline]
    pub fn run(
        &mut self,
        lane: &mut Lane,
        context: &mut Context<'_>,
        best: &mut Best,
        until: u64,
        other_bytes: usize,
    ) -> Turn {
        let layout = &context.scene.task.layout;
        let run = match (layout.width, layout.slots.is_empty()) {
            (1, true) => Self::run_as::<1, false>,
            (2, true) => Self::run_as::<2, false>,
            (_, true) => Self::run_as::<0, false>,
            (1, false) => Self::run_as::<1, true>,
            (2, false) => Self::run_as::<2, true>,
            (3, false) => Self::run_as::<3, true>,
            (4, false) => Self::run_as::<4, true>,
            (5, false) => Self::run_as::<5, true>,
            (6, false) => Self::run_as::<6, true>,
            (7, false) => Self::run_as::<7, true>,
            (8, false) => Self::run_as::<8, true>,
            (_, false) => Self::run_as::<0, true>,
        };
        let room = context.effort.room(other_bytes).unwrap_or_default();
        run(self, lane, context, best, until, room)
    }

    #[inline(never)]
    fn run_as<const W: usize, const COUNTS: bool>(
        &mut self,
        lane: &mut Lane,
        context: &mut Context<'_>,
        best: &mut Best,
        until: u64,
        room: usize,
    ) -> Turn {
        let effort = &*context.effort;
        let left = (effort.limits.until.saturating_sub(effort.clock))
            .min(effort.budget.saturating_sub(effort.spent));
        let (before, until) = (lane.work, until.min(lane.work.saturating_add(left)));
        let turn = loop {
            let (graph, effort) = (&mut lane.graph, &*context.effort);
            let cutoff =
                if best.bound < effort.limits.cost { best.bound } else { effort.limits.cost };
            let Some(Item::Node(id)) = graph.peek(cutoff) else { break Turn::Drained };
            let is_open = !graph.nodes[id as usize].is_closed;
            if is_open && effort.expansions >= effort.limits.expansions {
                break Turn::Stopped(End::Expansions);
            }
            if is_open && graph.bytes() > room {
                break Turn::Stopped(End::Memory);
            }
            graph.pop();
            let work = if is_open {
                self.expand::<W, COUNTS>(lane, context, best, id, room)
            } else {
                Some(20)
            };
            let Some(work) = work else { break Turn::Stopped(End::Memory) };
            lane.work += work;
            if lane.work >= until {
                break Turn::Going;
            }
        };
        context.effort.add(lane.work - before);
        turn
    }

    /// Returns its work, unless the successors do not fit in memory.
    #[inline(always)]
    fn expand<const W: usize, const COUNTS: bool>(
        &mut self,
        lane: &mut Lane,
        context: &mut Context<'_>,
        best: &mut Best,
        parent: NodeId,
        room: usize,
    ) -> Option<u64> {
        let Expander { costs, enabled, applicable, evidence, store, .. } = &mut *context.expander;
        let (scene, effort, scratch) = (context.scene, &mut *context.effort, &mut self.scratch);
        let (task, graph, landmarks) = (scene.task, &mut lane.graph, lane.landmarks);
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
        effort.expansions += 1;
        let mut few = [0];
        let applicable = if let [enabled] = enabled[..] {
            few[0] = task.matcher.narrow_word(state, enabled);
            let (all, is_due) = (few[0], W == 1 && !COUNTS && effort.expansions > self.prune_at);
            if is_due
                && all.count_ones() >= WORTH_PRUNING
                && let Some(stubborn) = &task.stubborn
            {
                few[0] = stubborn.prune(state[0], enabled, all);
                let has_paid = 3 * few[0].count_ones() <= 2 * all.count_ones();
                self.prune_pause = if has_paid { 0 } else { 2 * self.prune_pause + 2 };
                self.prune_at = effort.expansions + self.prune_pause;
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
                if !is_cheaper(g, best.bound)
                    || COUNTS && !count(op, next)
                    || !COUNTS && next == state
                {
                    continue;
                }
                // Only wide states can take much memory in one expansion.
                if W == 0 && graph.bytes() > room {
                    return None;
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
                            landmarks.of_state(&frame, costs).cost
                        } else {
                            landmarks.of_flags(task, shares, next)
                        };
                        graph.nodes.push(node(h));
                        h
                    }
                };
                if h == 0.0 && task.checks.hold_plainly(next) {
                    best.set_plan(g, Some((0, id)));
                } else if is_cheaper(g + h, best.bound) {
                    graph.open(id, g, h);
                }
            }
        }
        // A large table no longer fits in the cache.
        let per_successor = if graph.nodes.len() > 50_000 { 110 } else { 50 };
        let per_successor = per_successor + if W == 0 { task.layout.width / 2 } else { 0 };
        Some(
            (50 + task.ops.len() * if COUNTS { 4 } else { 1 } / 2 + successors * per_successor)
                as u64,
        )
    }
}
