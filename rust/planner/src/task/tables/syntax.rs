//! What the text alone tells of tables. `a >= b`, `a += b` and `a.b` read the same for other values.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::expr::{Assign, Effect, Expr, FactKey, Node, Operator, Spatial, TableOp};
use crate::model::{Action, Goal, Name};
use crate::task::relevance::Relevance;

/// Whether the node's value can be a table.
pub fn may_be_table(node: &Node) -> bool {
    match node {
        Node::If(parts) => parts[1..].iter().any(may_be_table),
        Node::Spatial(Spatial::Coordinate(_), _) => true,
        Node::Initial(_, inner) => may_be_table(inner),
        _ => FactKey::of(node).is_some() || matches!(node, Node::Script(..)),
    }
}

/// The fact whose entry the effect writes, if that is a table.
pub fn written_table(effect: &Effect) -> Option<&Node> {
    match &effect.fact.root {
        Node::FactOf(holder, _) => FactKey::of(holder).map(|_| &**holder),
        root => root.as_entry().map(|entry| entry.0),
    }
}

/// Whether the effect goes key by key, if its fact is a table.
pub fn may_go_by_key(effect: &Effect) -> bool {
    effect.assign == Assign::Multiply || effect.assign.adds_up() && may_be_table(&effect.value.root)
}

pub fn may_use_tables<'a>(mut actions: impl Iterator<Item = &'a Action>, goal: &Goal) -> bool {
    let is_suspect = |expression: &Expr| {
        expression.root.any(&|node| match node {
            Node::Table(operation, _) => *operation != TableOp::List,
            Node::FactOf(holder, _) => may_be_table(holder),
            Node::Binary(operator, sides) => {
                operator.is_ordering() && sides.iter().all(may_be_table)
            }
            _ => false,
        })
    };
    goal.conditions.iter().any(is_suspect)
        || actions
            .any(|it| it.expressions().any(is_suspect) || it.effects.iter().any(may_go_by_key))
}

/// The indices of the actions that can matter if the facts whose entries they write are tables.
/// `None` if that adds nothing.
pub fn widen(actions: &[Arc<Action>], goal: &Goal) -> Option<Vec<usize>> {
    let effects = || actions.iter().flat_map(|action| &action.effects);
    effects().find_map(written_table)?;
    let mut taken_whole = FxHashSet::default();
    for action in actions {
        let values = action.effects.iter().map(|effect| &effect.value);
        let numbers = action.cost.iter().chain(action.of_walk());
        for expression in action.requires.iter().chain(numbers).chain(values) {
            note_whole(&expression.root, &mut taken_whole);
        }
    }
    goal.conditions.iter().for_each(|it| note_whole(&it.root, &mut taken_whole));
    // `bag.log += 1` is seen by `bag.log` as it stands. For all else it must count as writing `bag`.
    let as_whole = |effect: &Effect| {
        let table = written_table(effect)?;
        let is_seen = effect.fact.root.as_entry().is_some()
            || taken_whole.contains(&FactKey::of(table)?.name());
        is_seen.then(|| {
            let parts = effect.fact.root.children().iter().chain([&effect.value.root]).cloned();
            let value =
                Expr { root: Node::Table(TableOp::List, parts.collect()), ..effect.value.clone() };
            let fact = Expr { root: table.clone(), ..effect.fact.clone() };
            Effect { text: effect.text.clone(), fact, assign: Assign::Set, value }
        })
    };
    effects().find_map(as_whole)?;
    let widened = actions.iter().map(|action| {
        let effects =
            action.effects.iter().cloned().chain(action.effects.iter().filter_map(as_whole));
        Arc::new(Action { effects: effects.collect(), ..Action::clone(action) })
    });
    Some(Relevance::of(&widened.collect::<Vec<_>>(), goal).actions)
}

/// Notes the facts that are read in a way that could tell two tables apart.
fn note_whole(node: &Node, names: &mut FxHashSet<Name>) {
    names.extend(FactKey::of(node).map(FactKey::name));
    let only_refers = match node {
        Node::Binary(Operator::Equal | Operator::NotEqual, sides) => {
            !sides.iter().all(may_be_table)
        }
        _ => matches!(node, Node::FactOf(..)),
    };
    node.children().iter().for_each(|child| note_beneath(child, only_refers, names));
}

fn note_beneath(node: &Node, only_refers: bool, names: &mut FxHashSet<Name>) {
    match FactKey::of(node).filter(|_| only_refers) {
        Some(_) => node.children().iter().for_each(|holder| note_beneath(holder, true, names)),
        None => note_whole(node, names),
    }
}
