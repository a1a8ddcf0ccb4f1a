//! A task and a snapshot together, as operators (an action with its target) over variables.
//!
//! A task leaves targets open, so it cannot tell one log from another. Here each fact of each
//! object that an operator touches has a word of its own, after the task's words, and each condition
//! is a need with the operators that can meet it. Only the inexact searches use this form. It may
//! lack an operator that a plan could use, so it proves nothing: that is the exact search's job.
//!
//! `builder` runs the stages: `instances` makes the operators, `conditions` their needs, `links`
//! what each provides, `prune` drops those that cannot run or cannot help, and `index` finds those
//! that are alike. `executor` runs them.

mod builder;
mod conditions;
mod executor;
mod index;
mod instances;
mod linear;
mod links;
mod lists;
mod need;
mod operator;
mod prune;
mod specialize;
mod table;
mod variables;

use std::ops::Range;

use crate::model::Value;
use crate::state::Frame;
use crate::task::Task;
pub use builder::Builder;
pub use executor::{Executor, Mode, Refusal, Scratch, Taken};
pub use lists::Lists;
pub use need::{Need, NeedId, Quantity};
pub use operator::{Link, Operator, OperatorId};

/// How many members of a group are grounded at least, for an action that sets no `max_targets`.
pub const BREADTH: usize = 128;

#[derive(Debug, Default)]
pub struct Ground {
    /// In the order of their ops, and then of their targets.
    pub operators: Vec<Operator>,
    pub needs: Vec<Need>,
    pub quantities: Vec<Quantity>,
    pub goal: NeedId,
    /// Whether the goal says more than its need does, and so must be evaluated too.
    pub is_goal_checked: bool,
    pub start: Vec<u64>,
    /// The needs that the goal or an operator has. A quota comes after its parts.
    pub wanted: Vec<NeedId>,
    /// By need: the operators that can meet it.
    pub achievers: Lists<Link>,
    /// By need: the operators that have it, and the quotas that it is part of.
    pub users: Lists<OperatorId>,
    pub quotas: Lists<NeedId>,
    /// By class: its operators.
    pub classes: Lists<OperatorId>,
    /// By op: its operators.
    pub by_op: Vec<Range<OperatorId>>,
    /// Whether a large group's farther members were left out.
    pub has_cut_targets: bool,
    /// Whether any operator walks.
    pub has_walks: bool,
    /// By estimate.
    pub bytes: usize,
}

impl Ground {
    #[inline]
    pub fn operator(&self, id: OperatorId) -> &Operator {
        &self.operators[id as usize]
    }

    /// The operator for a step of some earlier plan, or else one of its variants.
    pub fn find(&self, task: &Task, action: usize, target: &Value) -> Option<OperatorId> {
        let first = task.ops.partition_point(|op| op.index < action);
        let ops = (first..task.ops.len()).take_while(|&op| task.ops[op].index == action);
        ops.flat_map(|op| self.by_op[op].clone()).find(|&id| self.operator(id).target == *target)
    }

    /// The operators of the same action.
    #[inline]
    pub fn siblings(&self, id: OperatorId) -> Range<OperatorId> {
        self.by_op[self.operator(id).op].clone()
    }

    /// The operator's need for a quantity, and how much that asks for.
    pub fn threshold(&self, operator: &Operator, of: usize) -> Option<(NeedId, f64)> {
        operator.needs.iter().find_map(|&need| match self.needs[need as usize] {
            Need::AtLeast { quantity, least } if quantity == of => Some((need, least)),
            _ => None,
        })
    }

    #[inline(always)]
    pub fn holds(&self, need: NeedId, frame: &Frame<'_>) -> bool {
        match &self.needs[need as usize] {
            Need::Bits(bits) => bits.hold_in(frame.words),
            Need::AtLeast { quantity, least } => self.quantities[*quantity].value(frame) >= *least,
            other => self.holds_in_full(other, frame),
        }
    }

    fn holds_in_full(&self, need: &Need, frame: &Frame<'_>) -> bool {
        match need {
            Need::Quota { parts, count } => {
                let mut failures = parts.iter().filter(|&&part| !self.holds(part, frame));
                parts.len().checked_sub(*count).is_some_and(|spare| failures.nth(spare).is_none())
            }
            Need::Test { code, wanted } => frame.passes(code) == *wanted,
            Need::Bits(_) | Need::AtLeast { .. } => unreachable!("`holds` answers these"),
        }
    }

    /// Whether the operator's needs hold. One that is checked may still be refused.
    #[inline(always)]
    pub fn is_ready(&self, id: OperatorId, frame: &Frame<'_>) -> bool {
        self.operator(id).needs.iter().all(|&need| self.holds(need, frame))
    }
}
