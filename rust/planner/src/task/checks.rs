//! Conditions in the form that a search runs.

use super::code::{Bound, Code, Lowering};
use super::masks::Masks;
use super::wants::conjuncts;
use crate::expr::{Expr, Node};

/// When a check can be made. Cheaper and less particular checks come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Once in a search.
    Fixed,
    /// Along with other flags.
    Flag,
    /// Once in a state.
    State,
    /// Once for a target.
    Target,
    /// For a target in a state.
    TargetInState,
    /// By calling script.
    Script,
    /// When the walk is known.
    Distance,
}

const STAGES: usize = Stage::Distance as usize + 1;

/// One part of a condition.
#[derive(Clone, Debug)]
pub struct Check {
    pub code: Code,
    pub stage: Stage,
    /// The index of the condition that it is part of.
    pub condition: usize,
    pub node: Node,
}

impl Check {
    /// Whether it is fixed, a flag, or a slot against a constant.
    pub fn is_plain(&self) -> bool {
        self.stage == Stage::Fixed || matches!(self.code, Code::Flag(..) | Code::Bounded(..))
    }
}

/// Conditions that must all hold, split into checks and sorted by stage.
#[derive(Clone, Debug)]
pub struct Checks {
    pub all: Vec<Check>,
    pub flags: Masks,
    /// In a plain task, the checks of [`Stage::State`] once more, packed tight.
    bounds: Box<[Bound]>,
    starts: [usize; STAGES + 1],
}

impl Checks {
    pub fn new(conditions: &[Expr], lowering: &mut Lowering<'_>) -> Self {
        let (mut all, mut flags) = (Vec::new(), Masks::default());
        for (condition, expression) in conditions.iter().enumerate() {
            for node in conjuncts(&expression.root) {
                let (code, reads) = (lowering.truth(node), lowering.layout.reads(node));
                let stage = match (&code, reads.target, reads.state || reads.here) {
                    (&Code::Flag(flag, value), ..) => {
                        flags.add(flag, value);
                        Stage::Flag
                    }
                    _ if reads.distance => Stage::Distance,
                    _ if reads.script => Stage::Script,
                    (_, true, true) => Stage::TargetInState,
                    (_, true, false) => Stage::Target,
                    (_, false, true) => Stage::State,
                    (_, false, false) => Stage::Fixed,
                };
                all.push(Check { code, stage, condition, node: node.clone() });
            }
        }
        all.sort_by_key(|check| check.stage);
        let starts = std::array::from_fn(|stage| {
            all.partition_point(|check| (check.stage as usize) < stage)
        });
        let bound = |check: &Check| match check.code {
            Code::Bounded(bound, _) => Some(bound),
            _ => None,
        };
        Self { bounds: all.iter().filter_map(bound).collect(), all, flags, starts }
    }

    /// For a plain task with a number in every slot: the checks on counters that fail, by index.
    #[inline(always)]
    pub fn failures<'a>(&'a self, state: &'a [u64]) -> impl Iterator<Item = usize> {
        let fails = move |bound: &Bound| !bound.admits(f64::from_bits(state[bound.word]));
        let failing = self.bounds.iter().enumerate().filter(move |(_, bound)| fails(bound));
        failing.map(|(index, _)| self.starts[Stage::State as usize] + index)
    }

    /// For such a task and state: whether all hold, but for the fixed ones.
    #[inline(always)]
    pub fn hold_plainly(&self, state: &[u64]) -> bool {
        self.flags.hold_in(state) && self.failures(state).next().is_none()
    }

    /// The indices of one stage's checks.
    #[inline]
    pub fn at(&self, stage: Stage) -> std::ops::Range<usize> {
        self.starts[stage as usize]..self.starts[stage as usize + 1]
    }

    /// For each of `count` conditions, the index of its first check that fails.
    pub fn first_failures(
        &self,
        count: usize,
        fails: impl Fn(usize) -> bool,
    ) -> Vec<Option<usize>> {
        let mut firsts = vec![None; count];
        for (index, check) in self.all.iter().enumerate() {
            let first = &mut firsts[check.condition];
            *first = first.or_else(|| fails(index).then_some(index));
        }
        firsts
    }

    pub fn are_all_flags(&self) -> bool {
        self.at(Stage::Flag).len() == self.all.len()
    }
}
