//! Keeps an explanation on the item that is short, where one action serves every item.

use crate::expr::{Assign, Expr, FactKey, Node, Operator};
use crate::model::Snapshot;
use crate::task::{Check, Op, Task};

/// Whether the op is one of several that an action has become, one for each item or recipe.
pub fn is_variant(task: &Task, op: usize) -> bool {
    let mut neighbors = [op.wrapping_sub(1), op + 1].into_iter().filter_map(|it| task.ops.get(it));
    neighbors.any(|it| it.index == task.ops[op].index)
}

/// The part of a condition on a table that a check stands for, as " (bag.log >= 2)".
pub fn entry_in(snapshot: &Snapshot, check: &Check, condition: &Expr) -> Option<String> {
    let (sign, sides) = match &check.node {
        Node::Binary(Operator::GreaterOrEqual, sides) => (">=", sides),
        Node::Binary(Operator::Greater, sides) => (">", sides),
        _ => return None,
    };
    let name = sides[0].spell().filter(|it| it.contains('.') && !condition.text.contains(it))?;
    Some(format!(" ({name} {sign} {})", snapshot.describe(sides[1].as_constant()?)))
}

/// Whether the op writes a fact of the agent or the world that the check reads.
pub fn writes_own_part(op: &Op, check: &Check) -> bool {
    let mut facts = op.action.effects.iter().map(|it| &it.fact.root);
    facts.any(|fact| FactKey::direct(fact).is_some() && check.node.any(&|it| it == fact))
}

/// The arguments of a `min`, or else the node.
fn least_of(node: &Node) -> &[Node] {
    match node {
        Node::Function(function, arguments) if function.name() == "min" => arguments,
        other => std::slice::from_ref(other),
    }
}

/// Whether the check wants more of something, and the op does nothing to it but take some away.
pub fn only_draws_on(op: &Op, check: &Check) -> bool {
    let Node::Binary(Operator::Greater | Operator::GreaterOrEqual, sides) = &check.node else {
        return false;
    };
    let wanted = least_of(&sides[0]);
    let is_required = |amount: &Node| {
        let positive = [amount.clone(), Node::Constant(0.0.into())];
        let positive = Node::Binary(Operator::Greater, Box::new(positive));
        op.checks.all.iter().any(|it| it.node == positive)
    };
    let is_positive = |amount| is_required(amount) || least_of(amount).iter().all(is_required);
    let mut effects = op
        .action
        .effects
        .iter()
        .filter(|it| check.node.any(&|node| *node == it.fact.root))
        .peekable();
    effects.peek().is_some()
        && effects.all(|it| {
            wanted.contains(&it.fact.root)
                && it.assign == Assign::Subtract
                && is_positive(&it.value.root)
        })
}
