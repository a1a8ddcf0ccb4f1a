//! The search from the start, in one lane or two.
//!
//! The first lane has only the cheap bound. On a hard problem a second one starts with a stronger
//! heuristic and gets half as much time, since neither always wins.

use super::best::{Best, trace};
use super::effort::{Context, End, Turn};
use super::graph::Graph;
use super::lane::Lane;
use super::plain::Plain;
use crate::expand::Expander;
use crate::heuristics::{Heuristic, Landmarks};
use crate::host::{Host, Later};
use crate::outcome::Step;
use crate::search::is_cheaper;
use crate::state::Frame;
use crate::task::Task;

/// What `max_targets` is multiplied by each time that it widens.
const WIDENING: usize = 4;

/// Where dead ends are kept, this is their bound.
const LAST: f64 = 1e30;

#[derive(Debug, Default)]
pub struct Forward {
    lanes: [Lane; 2],
    has_second_lane: bool,
    /// The first lane's work when the second began.
    second_from: u64,
    plain: Plain,
    /// Whether the first lane runs in `plain`.
    is_plain: bool,
    weight: f64,
    /// The expansions at which `max_targets` widens, if there is no plan by then.
    widen_at: u64,
}

impl Forward {
    #[inline]
    pub fn begin(
        &mut self,
        start: &[u64],
        landmarks: Landmarks,
        weight: f64,
        is_plain: bool,
        max_expansions: u64,
    ) {
        let first = &mut self.lanes[0];
        (first.work, first.landmarks, first.ceiling) = (0, landmarks, f64::INFINITY);
        self.lanes.iter_mut().for_each(|lane| lane.has_cut_steps = false);
        (self.weight, self.is_plain, self.has_second_lane) = (weight, is_plain, false);
        self.widen_at = max_expansions / 2;
        self.plain.begin(true);
        self.plant(start);
    }

    #[inline]
    fn plant(&mut self, start: &[u64]) {
        if self.is_plain {
            Plain::plant(&mut self.lanes[0].graph, start, self.weight);
        } else {
            self.lanes[0].plant(start, self.weight);
        }
        if self.has_second_lane {
            self.lanes[1].plant(start, self.weight);
        }
    }

    /// The first lane's work.
    #[inline]
    pub fn work(&self) -> u64 {
        self.lanes[0].work
    }

    pub fn weight(&self) -> f64 {
        self.weight
    }

    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    pub fn has_cut_steps(&self) -> bool {
        self.lanes.iter().any(|lane| lane.has_cut_steps)
    }

    /// Whether the first lane has states left to expand.
    pub fn is_open(&self) -> bool {
        self.lanes[0].graph.peek(f64::INFINITY).is_some()
    }

    pub fn graphs(&self) -> impl Iterator<Item = &Graph> {
        self.lanes[..=usize::from(self.has_second_lane)].iter().map(|lane| &lane.graph)
    }

    pub fn reserved_bytes(&self) -> usize {
        self.lanes.iter().map(|lane| lane.graph.reserved_bytes()).sum()
    }

    /// Starts the second lane. With targets, a stronger heuristic often sees no more than the cheap
    /// one does, and then it starts none, which would only use up the expansions.
    pub fn start_second_lane(&mut self, context: &Context<'_>, mut heuristic: Box<dyn Heuristic>) {
        let Expander { store, costs, start, .. } = &*context.expander;
        let (frame, mut landmarks) =
            (Frame::new(context.scene, store, start), self.lanes[0].landmarks);
        if context.scene.task.groups.is_empty()
            || is_cheaper(landmarks.evaluate(&frame, costs), heuristic.evaluate(&frame, costs))
        {
            (self.has_second_lane, self.second_from) = (true, self.work());
            let lane = &mut self.lanes[1];
            (lane.index, lane.work, lane.ceiling) = (1, 0, f64::INFINITY);
            (lane.landmarks, lane.refinement) = (landmarks, Some(heuristic));
            lane.plant(start, self.weight);
        }
    }

    /// The cost that a state must be able to beat for the search to go on. Where targets have been
    /// left out, it goes on to a plan of its own, for which it may have to try more of them.
    #[inline]
    pub fn cutoff(context: &Context<'_>, best: &Best) -> f64 {
        if context.expander.has_cut_targets {
            best.bound
        } else {
            best.bound.min(context.effort.limits.cost)
        }
    }

    /// Works for a while in the lane whose turn it is, and no longer than until the first lane's
    /// work is `due`.
    #[inline]
    pub fn advance(
        &mut self,
        context: &mut Context<'_>,
        best: &mut Best,
        due: u64,
        host: &mut dyn Host,
    ) -> Result<Turn, Later> {
        let [first, second] = &mut self.lanes;
        let (first_until, second_bytes) = match self.has_second_lane {
            true => (self.second_from + 2 * second.work + 1, second.graph.bytes()),
            false => (u64::MAX, 0),
        };
        let cutoff = Self::cutoff(context, best);
        let turn = if first.work >= first_until {
            second.take_next(context, best, (cutoff, first.graph.bytes()), host)?
        } else if self.is_plain {
            return Ok(self.plain.run(first, context, best, first_until.min(due), second_bytes));
        } else {
            first.take_next(context, best, (cutoff, second_bytes), host)?
        };
        // Where counters make the states endless, the queue never drains to show that targets lack.
        let effort = &context.effort;
        let is_stuck = !matches!(turn, Turn::Going | Turn::Stopped(End::Expansions))
            || effort.expansions >= self.widen_at;
        if is_stuck
            && context.expander.has_cut_targets
            && best.bound.is_infinite()
            && effort.expansions < effort.limits.expansions
        {
            self.widen(context, best);
            return Ok(Turn::Going);
        }
        Ok(turn)
    }

    /// Deals with one item of the first lane, if its key is below `cutoff`.
    pub fn advance_below(
        &mut self,
        context: &mut Context<'_>,
        best: &mut Best,
        cutoff: f64,
        host: &mut dyn Host,
    ) -> Result<Turn, Later> {
        self.lanes[0].take_next(context, best, (cutoff, 0), host)
    }

    /// Starts again with more targets.
    pub fn widen(&mut self, context: &mut Context<'_>, best: &mut Best) {
        self.save(context, best);
        let Context { expander, effort, .. } = context;
        (expander.breadth, expander.has_cut_targets) =
            (expander.breadth.saturating_mul(WIDENING), false);
        self.widen_at =
            effort.expansions + effort.limits.expansions.saturating_sub(effort.expansions) / 2;
        self.plant(&expander.start);
    }

    /// Starts again in one lane, and tries independent steps in every order.
    pub fn restart_unpruned(&mut self, start: &[u64]) {
        self.has_second_lane = false;
        self.plain.begin(false);
        self.plant(start);
    }

    /// Starts again in one lane that keeps dead ends, guided only by these of the goal's landmarks.
    pub fn restart_for_closest(&mut self, context: &Context<'_>, best: &mut Best, guide: u64) {
        self.save(context, best);
        self.lanes[0].landmarks.goal &= guide;
        (self.lanes[0].ceiling, self.weight, self.has_second_lane) = (LAST, 1.0, false);
        self.plant(&context.expander.start);
    }

    /// Goes on at another weight, with all that it has learnt, and returns the work of that.
    pub fn reweigh(&mut self, weight: f64) -> u64 {
        self.weight = weight;
        let lanes = &mut self.lanes[..=usize::from(self.has_second_lane)];
        lanes.iter_mut().map(|lane| 10 * lane.graph.reweigh(weight) as u64).sum()
    }

    /// Copies the best plan out of its graph, which is about to be reused.
    fn save(&self, context: &Context<'_>, best: &mut Best) {
        (best.steps, best.node) = (self.steps(context.scene.task, context.expander, best), None);
    }

    #[inline]
    pub fn steps(&self, task: &Task, expander: &Expander, best: &Best) -> Vec<Step> {
        let Some((lane, id)) = best.node else { return best.steps.clone() };
        let mut steps = trace(task, expander, &self.lanes[lane].graph, id);
        steps.reverse();
        steps
    }

    /// Gives the second lane every turn, and says whether there is one.
    #[cfg(test)]
    pub fn favour_second_lane(&mut self) -> bool {
        self.lanes[0].work = if self.has_second_lane { u64::MAX / 2 } else { self.work() };
        self.has_second_lane
    }
}
