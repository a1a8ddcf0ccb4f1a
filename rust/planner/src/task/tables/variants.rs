//! Splits an action into one variant for each key and each recipe that it can meet.

use super::flow::Place;
use super::reads::{Exactly, Inexact, Rewriter, binary};
use super::syntax::may_be_table;
use super::writes::Writes;
use crate::expr::{Assign, Dependency, Expr, FactKey, Node, Operator, TableOp};
use crate::model::{Action, Exact, Snapshot, Targeting, Value};
use crate::task::wants::conjuncts;

/// The most variants of one action.
const MAX_VARIANTS: usize = 8192;

/// An action with no effects yet, and the effects.
pub type Variant = (Action, Writes);

/// An expression that picks the entries of a split table, and without whose answer the action
/// cannot run.
#[derive(Clone, PartialEq)]
struct Selector {
    node: Node,
    /// Whether it is a key, and not a whole table.
    is_key: bool,
}

impl Selector {
    /// Whether the action can run with this value. One of the wrong shape is left to the search
    /// with whole tables, which says what is wrong.
    fn admits(&self, value: &Value) -> Exactly<bool> {
        match value {
            Value::Null => Ok(false),
            Value::Absent => Ok(!self.is_key),
            Value::Text(_) if self.is_key => Ok(true),
            Value::Table(_) if !self.is_key => Ok(true),
            // An absent entry of a table.
            Value::Number(0.0) if self.is_key => Ok(false),
            _ => Err(Inexact),
        }
    }
}

impl Rewriter<'_, '_> {
    /// The variants of the action at this position.
    pub fn variants(&mut self, position: usize, action: &Action) -> Exactly<Vec<Variant>> {
        (self.place, self.bound) = (Place::of(position), Vec::new());
        let mut variants = Vec::new();
        for bound in self.bindings(position, action)? {
            let mut guards = Vec::new();
            self.bound.clear();
            for (node, value) in &bound {
                guards.push(self.guard(node, value)?);
            }
            self.bound = bound;
            let mut variant = Action { effects: Vec::new(), ..action.clone() };
            for expression in variant.expressions_mut() {
                *expression = self.expression(expression)?;
            }
            let mut writes = self.effects(&action.effects)?;
            variant.requires.extend(guards.into_iter().chain(writes.holders.drain(..)));
            variants.extend((!writes.is_contradictory).then_some((variant, writes)));
        }
        self.bound.clear();
        Ok(variants)
    }

    fn guard(&mut self, selector: &Node, value: &Value) -> Exactly<Expr> {
        let name = selector.spell().unwrap_or_else(|| "its key".into());
        let text = format!("{name} == {}", Snapshot::default().describe(value)).into();
        let (left, right) = (self.node(selector)?, Node::Constant(value.clone()));
        let root = match value {
            Value::Text(key) if !key.is_empty() => binary(Operator::Equal, left, right),
            _ => Node::Table(TableOp::Same, [left, right].into()),
        };
        Ok(Expr { text, root })
    }

    /// Each way in which the action's selectors can come out.
    fn bindings(&mut self, position: usize, action: &Action) -> Exactly<Vec<Vec<(Node, Value)>>> {
        let (mut of_target, mut groups) = (Vec::new(), Vec::new());
        for selector in self.selectors(action)? {
            if self.is_fixed_by_target(&selector.node) {
                of_target.push(selector);
            } else if self.known(&selector.node).is_none() {
                groups.extend(
                    self.survey.values(self.place, &selector.node).map(|it| (vec![selector], it)),
                );
            }
        }
        if !of_target.is_empty() && action.targeting != Targeting::None {
            let nodes = of_target.iter().map(|it| it.node.clone()).collect();
            groups.extend(self.survey.by_target(position, nodes).map(|it| (of_target, it)));
        }
        let mut all = vec![Vec::new()];
        for (selectors, choices) in groups {
            let mut rows = Vec::new();
            for row in choices.rows {
                let admitted = selectors.iter().zip(&row).map(|(it, value)| it.admits(&value.0));
                rows.extend(
                    admitted.collect::<Exactly<Vec<_>>>()?.iter().all(|it| *it).then_some(row),
                );
            }
            if all.len() * rows.len() > MAX_VARIANTS {
                return Err(Inexact);
            }
            // The order of a group's members must not pick the order of the variants.
            rows.sort_by_cached_key(|row| format!("{row:?}"));
            let extend = |bound: &Vec<_>, row: &Vec<Exact>| {
                let more =
                    selectors.iter().zip(row).map(|(it, value)| (it.node.clone(), value.0.clone()));
                bound.iter().cloned().chain(more).collect()
            };
            all = all.iter().flat_map(|bound| rows.iter().map(|row| extend(bound, row))).collect();
        }
        Ok(all)
    }

    fn selectors(&mut self, action: &Action) -> Exactly<Vec<Selector>> {
        let mut found = Vec::new();
        for condition in action.requires.iter().flat_map(|it| conjuncts(&it.root)) {
            self.find_selectors(condition, &mut found)?;
        }
        for effect in &action.effects {
            let operand = &effect.value.root;
            self.find_selectors(&effect.fact.root, &mut found)?;
            self.find_selectors(operand, &mut found)?;
            if effect.assign != Assign::Multiply
                && self.is_split(&effect.fact.root)?
                && !self.is_split(operand)?
            {
                note(&mut found, operand, false);
            }
        }
        Ok(found)
    }

    fn find_selectors(&mut self, node: &Node, found: &mut Vec<Selector>) -> Exactly<()> {
        if let Some((table, key)) = node.as_entry()
            && self.is_split(table)?
        {
            note(found, key, true);
        } else if let Node::Binary(operator, sides) = node
            && operator.is_ordering()
            && sides.iter().all(may_be_table)
        {
            match [self.is_split(&sides[0])?, self.is_split(&sides[1])?] {
                [true, false] => note(found, &sides[1], false),
                [false, true] => note(found, &sides[0], false),
                _ => {}
            }
        }
        node.strict_children().iter().try_for_each(|child| self.find_selectors(child, found))
    }

    /// Whether the node reads the target, and nothing that a plan changes.
    fn is_fixed_by_target(&mut self, node: &Node) -> bool {
        let mut facts = Vec::new();
        node.visit(&mut |part| facts.extend(FactKey::of(part).map(|_| part)));
        node.any(&|part| *part == Node::Target)
            && node.dependencies().all(|it| matches!(it, Dependency::Target | Dependency::Fact(..)))
            && facts.into_iter().all(|fact| !self.survey.is_written(self.place, fact))
    }
}

fn note(found: &mut Vec<Selector>, node: &Node, is_key: bool) {
    let selector = Selector { node: node.clone(), is_key };
    if node.as_constant().is_none() && !found.contains(&selector) {
        found.push(selector);
    }
}
