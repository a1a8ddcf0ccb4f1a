//! A goal and its actions, compiled without a snapshot.
//!
//! `relevance` drops what cannot matter, `layout` packs the facts that are left, `code`, `checks`
//! and `op` rewrite the actions over that packing, and `relaxed` and `landmarks` prepare the
//! heuristics. Nothing is grounded: one op serves every target, so a task is as large as its text.
//! Where facts turn out to be tables, `tables` makes another task for the search to run.

mod checks;
mod code;
mod gain;
mod landmarks;
mod layout;
mod masks;
mod matcher;
mod op;
mod relaxed;
mod relevance;
mod size;
mod stubborn;
mod tables;
mod wants;

use std::sync::Arc;

use crate::expr::Node;
use indexmap::IndexSet;

use crate::model::{Action, Goal, Name, Snapshot};
use crate::options::Options;
pub use checks::{Check, Checks, Stage};
use code::Lowering;
pub use code::{Code, Member, Total, excess_range};
use landmarks::Landmarks;
pub use landmarks::{Landmark, Share};
pub use layout::{Layout, is_set};
pub use masks::Masks;
use matcher::Matcher;
pub use matcher::ones;
pub use op::{Aim, Op, Place, Price, Write};
pub use relaxed::{Probe, Relaxed, comparison, needed_holders, providers};
use relevance::Relevance;
pub use relevance::{Writers, writers};
use stubborn::Stubborn;
pub use tables::Unfolded;
use tables::Unfolding;
pub use wants::{Key, Test, Wants, holders};

/// A goal and the actions that can matter to it, compiled once for any number of searches.
#[derive(Clone, Debug)]
pub struct Task {
    pub(crate) goal: Goal,
    pub(crate) checks: Checks,
    /// For each of the goal's checks that compares numbers, its two sides.
    pub(crate) sides: Vec<Option<[Code; 2]>>,
    pub(crate) ops: Vec<Op>,
    pub(crate) layout: Layout,
    /// What [`Code::Fixed`] refers to.
    pub(crate) fixed: Vec<Node>,
    /// How many tallies its totals have.
    pub(crate) tallies: usize,
    pub(crate) groups: Vec<Name>,
    /// Each group of passages, with whether its member can be passed, and whether a state can change that.
    pub(crate) passages: Vec<(Name, Code)>,
    pub(crate) passages_vary: bool,
    pub(crate) matcher: Matcher,
    pub(crate) relaxed: Relaxed,
    pub(crate) landmarks: Landmarks,
    /// Each op's cost and each landmark's share, if all costs are constants.
    pub(crate) constant_costs: Option<(Vec<f64>, Vec<Share>)>,
    /// Whether it has nothing but flags, counters and constants, and wants a whole plan of any length.
    pub(crate) is_plain: bool,
    /// Whether it is plain, and has only flags.
    pub(crate) has_only_flags: bool,
    pub(crate) stubborn: Option<Box<Stubborn>>,
    /// Whether some op has a check that is made once in a search.
    pub(crate) has_fixed_checks: bool,
    /// If it was too large to compile: the bytes that it would take, and its limit. It is then empty.
    pub(crate) oversize: Option<(usize, usize)>,
    /// Set if what matters to it may use tables.
    unfolding: Option<Arc<Unfolding>>,
    relevant: Vec<usize>,
    asks: Asks,
}

impl Task {
    /// Compiles it within the default limit on memory.
    pub fn compile(actions: &[Arc<Action>], goal: &Goal) -> Self {
        Self::compile_within(actions, goal, Options::default().max_memory)
    }

    /// Compiles it. The result depends on no snapshot. If it would take more than `max_memory` bytes,
    /// nothing is compiled, and each search of it ends at once in `Limit` and says why.
    pub fn compile_within(actions: &[Arc<Action>], goal: &Goal, max_memory: usize) -> Self {
        let relevance = Relevance::of(actions, goal);
        let relevant = tables::widen(actions, goal).unwrap_or_else(|| relevance.actions.clone());
        let Some(unfolding) = Unfolding::new(actions, &relevant, goal, max_memory) else {
            return Self::build(actions, goal, relevance, max_memory);
        };
        let task = match unfolding.is_needed() {
            true => Self::empty(goal),
            false => Self::build(actions, goal, relevance, max_memory),
        };
        let asks = Asks::of(relevant.iter().map(|&index| &*actions[index]), goal);
        Self { unfolding: Some(Arc::new(unfolding)), relevant, asks, ..task }
    }

    /// One with nothing to run.
    fn empty(goal: &Goal) -> Self {
        let task = Self::compile(&[], &Goal::default());
        Self { goal: Goal { name: goal.name.clone(), ..Goal::default() }, ..task }
    }

    /// Compiles it as if no fact were a table.
    fn build(
        actions: &[Arc<Action>],
        goal: &Goal,
        relevance: Relevance,
        max_memory: usize,
    ) -> Self {
        let relevant: Vec<&Action> =
            relevance.actions.iter().map(|&index| &*actions[index]).collect();
        let bytes = size::estimate(&relevant, goal);
        if bytes > max_memory {
            return Self {
                oversize: Some((bytes, max_memory)),
                relevant: relevance.actions,
                ..Self::empty(goal)
            };
        }
        let layout = Layout::new(&relevant, goal, &relevance);
        let (mut lowering, mut groups) = (Lowering::new(&layout), IndexSet::default());
        let ops: Vec<_> = (relevance.actions.iter())
            .map(|&index| Op::new(index, &actions[index], &relevance, &mut lowering, &mut groups))
            .collect();
        let passages =
            relevant.iter().flat_map(|it| Some(&it.passages).filter(|it| !it.is_empty())).next();
        let passages = || passages.into_iter().flatten();
        let passages_vary =
            passages().map(|it| layout.reads(it.term())).any(|it| it.state || it.here);
        let passages = passages().map(|it| (it.group, lowering.truth(it.term()))).collect();
        let checks = Checks::new(&goal.conditions, &mut lowering);
        let sides = (checks.all.iter())
            .map(|check| {
                comparison(&check.node).map(|(sides, ..)| sides.map(|side| lowering.value(side)))
            })
            .collect();
        let relaxed = Relaxed::new(&ops, &checks, &mut lowering, max_memory - bytes);
        let landmarks = Landmarks::new(&relaxed, &ops, goal.conditions.len());
        let costs: Option<Vec<_>> = (ops.iter())
            .map(|op| if let Price::Constant(cost) = op.price { Some(cost) } else { None })
            .collect();
        let constant_costs = costs.map(|costs| {
            let shares = landmarks.shares(&relaxed, &costs).collect();
            (costs, shares)
        });
        let is_plain = ops.iter().all(|op| op.is_plain() && op.counts.len() == op.writes.len())
            && ops.iter().flat_map(|op| &op.checks.all).chain(&checks.all).all(Check::is_plain)
            && checks.at(Stage::Fixed).is_empty()
            && goal.max_steps == 0
            && !goal.allow_partial;
        let has_only_flags = is_plain
            && layout.slots.is_empty()
            && checks.are_all_flags()
            && ops.iter().all(|op| op.checks.are_all_flags());
        let stubborn = (has_only_flags && layout.width == 1 && ops.len() <= 64)
            .then(|| Box::new(Stubborn::new(&ops, &checks.flags)));
        Self {
            goal: goal.clone(),
            checks,
            sides,
            tallies: lowering.tallies.len(),
            fixed: lowering.fixed,
            groups: groups.into_iter().collect(),
            passages,
            passages_vary,
            oversize: None,
            matcher: Matcher::new(&ops, layout.flags.len()),
            relaxed,
            landmarks,
            constant_costs,
            is_plain,
            has_only_flags,
            stubborn,
            has_fixed_checks: ops.iter().any(|op| !op.checks.at(Stage::Fixed).is_empty()),
            relevant: relevance.actions,
            asks: Asks::of(relevant.iter().copied(), goal),
            unfolding: None,
            ops,
            layout,
        }
    }

    /// The task for another list of actions, if the same ones of them matter, so that nothing need
    /// be compiled.
    pub fn reuse(self: &Arc<Self>, actions: &[Arc<Action>]) -> Option<Arc<Self>> {
        let goal = self.unfolding.as_ref().map_or(&self.goal, |it| it.goal());
        let relevant =
            tables::widen(actions, goal).unwrap_or_else(|| Relevance::of(actions, goal).actions);
        if let Some(unfolding) = &self.unfolding {
            return (relevant == self.relevant && unfolding.is_of(actions)).then(|| self.clone());
        }
        let is_same = |(op, &index): (&Op, &usize)| Arc::ptr_eq(&op.action, &actions[index]);
        if self.oversize.is_some()
            || relevant.len() != self.ops.len()
            || !self.ops.iter().zip(&relevant).all(is_same)
        {
            return None;
        }
        let mut task = self.clone();
        if relevant != self.relevant {
            let task = Arc::make_mut(&mut task);
            task.ops.iter_mut().zip(&relevant).for_each(|(op, &index)| op.index = index);
            task.relevant = relevant;
        }
        Some(task)
    }

    /// What to search in place of this task and snapshot, if they use tables.
    #[inline]
    pub(crate) fn unfold(&self, snapshot: &Snapshot) -> Option<Unfolded> {
        self.unfolding
            .as_ref()
            .filter(|it| it.is_needed() || !snapshot.lacks_tables)?
            .unfold(snapshot)
    }

    /// The indices of the actions that can matter to the goal, in order.
    pub fn relevant_actions(&self) -> &[usize] {
        &self.relevant
    }

    /// Whether a search may call a script function or a lambda.
    pub fn uses_script(&self) -> bool {
        self.asks.script
    }

    /// Whether it may ask for a ray.
    pub fn uses_sight(&self) -> bool {
        self.asks.sight
    }

    /// Whether it may do either.
    pub(crate) fn asks_host(&self) -> bool {
        self.asks.script || self.asks.sight
    }
}

/// What a search may ask its host, beside paths.
#[derive(Clone, Copy, Debug)]
struct Asks {
    script: bool,
    sight: bool,
}

impl Asks {
    fn of<'a>(mut actions: impl Iterator<Item = &'a Action> + Clone, goal: &Goal) -> Self {
        let any = |test: fn(&Node) -> bool| {
            goal.conditions.iter().any(|it| test(&it.root))
                || actions.clone().flat_map(Action::expressions).any(|it| test(&it.root))
        };
        let (sight, calls) = (any(Node::uses_sight), any(Node::calls_script));
        Self { script: calls || actions.any(|action| action.lambdas > 0), sight }
    }
}
