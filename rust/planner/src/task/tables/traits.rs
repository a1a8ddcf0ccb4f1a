//! Finds what a goal and its actions can see of objects, from their text alone.

use std::sync::Arc;

use super::flow::Sources;
use crate::expr::{Expr, Node};
use crate::model::{Action, Goal, Targeting, Traits, Use};

pub fn traits(actions: &[Arc<Action>], goal: &Goal, sources: &Sources) -> Traits {
    let mut traits = Traits::default();
    let mut note_all = |expression: &Expr, how| note(&expression.root, how, sources, &mut traits);
    goal.conditions.iter().for_each(|it| note_all(it, Use::LookedThrough));
    for action in actions {
        let mut expressions = action.expressions();
        let conditions = expressions.by_ref().take(action.requires.len());
        conditions.for_each(|it| note_all(it, Use::LookedThrough));
        expressions.for_each(|it| note_all(it, Use::Compared));
    }
    traits.groups.extend(actions.iter().filter_map(|action| match action.targeting {
        Targeting::Group(group) => Some(group),
        _ => None,
    }));
    traits
}

/// `how` is what becomes of the node's value. Asking whether it is true tells no two objects apart.
fn note(node: &Node, how: Use, sources: &Sources, traits: &mut Traits) {
    match node {
        Node::FactOf(holder, name) => {
            let known = traits.facts.entry(*name).or_insert(how);
            *known = how.max(*known);
            let is_fixed = sources.of(*name).is_empty();
            let how = if is_fixed { Use::LookedThrough } else { Use::Compared };
            return note(holder, how, sources, traits);
        }
        Node::Aggregate(_, group, _) => _ = traits.groups.insert(*group),
        _ => {}
    }
    for (operand, role) in node.operands() {
        let how = if role.is_condition() { Use::LookedThrough } else { Use::Compared };
        note(operand, how, sources, traits);
    }
}
