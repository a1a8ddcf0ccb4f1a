//! What a compiled task will take in memory, estimated before it is built.

use super::checks::Check;
use super::code::Code;
use super::op::{Op, Write};
use crate::expr::{Expr, Node};
use crate::model::{Action, Goal};

/// A node is kept as it was parsed, as code, and again for the heuristics, each in a block of its own.
const NODE: usize = size_of::<Node>() + 2 * size_of::<Code>();

/// An op has rows in the matcher and in the relaxation too.
const OP: usize = size_of::<Op>() + 700;

pub fn estimate(actions: &[&Action], goal: &Goal) -> usize {
    let nodes = |expression: &Expr| {
        let mut count = 0;
        expression.root.visit(&mut |_| count += 1);
        count * NODE
    };
    let action = |action: &&Action| {
        OP + action.requires.len() * size_of::<Check>()
            + action.effects.len() * size_of::<Write>()
            + action.expressions().map(nodes).sum::<usize>()
    };
    let condition = |condition| size_of::<Check>() + 2 * nodes(condition);
    actions.iter().map(action).chain(goal.conditions.iter().map(condition)).sum()
}
