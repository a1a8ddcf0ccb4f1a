//! Rewrites effects: on a table that is split, into one for each entry, and on one that stays whole,
//! into a single assignment.

use super::reads::{Exactly, Form, Inexact, Rewriter, binary, text};
use super::syntax::{may_go_by_key, written_table};
use crate::expr::{Assign, Effect, Expr, Node, Operator, TableOp};
use crate::model::Value;

/// An action's effects, rewritten.
#[derive(Debug, Default)]
pub struct Writes {
    /// Each with whether it can be left out where nothing reads its fact.
    pub effects: Vec<(Effect, bool)>,
    /// The facts that must hold an object, for the sake of effects that may be left out.
    pub holders: Vec<Expr>,
    /// Whether two of them write one entry, so that the action can never run.
    pub is_contradictory: bool,
}

/// The writes to one table that stays whole.
struct Chain {
    /// The first of them, which lends its text.
    first: Effect,
    table: Node,
    kinds: Vec<(Assign, bool)>,
    arguments: Vec<Node>,
}

impl Writes {
    /// Adds an effect with the text of `like`. Additions to one entry become one.
    fn add(
        &mut self,
        like: &Effect,
        (fact, assign, value): (Node, Assign, Node),
        is_optional: bool,
    ) {
        let Some((earlier, was_optional)) =
            self.effects.iter_mut().find(|it| it.0.fact.root == fact)
        else {
            return self.effects.push((rewritten(like, fact, assign, value), is_optional));
        };
        self.is_contradictory |= !(earlier.assign.adds_up() && assign.adds_up());
        *was_optional &= is_optional;
        let operator = if earlier.assign == assign { Operator::Add } else { Operator::Subtract };
        let constants = earlier.value.root.as_constant().zip(value.as_constant());
        earlier.value.root = match constants.and_then(|(a, b)| operator.apply(a, b).ok()) {
            Some(sum) => Node::Constant(sum),
            None => binary(operator, earlier.value.root.clone(), value),
        };
    }
}

fn rewritten(like: &Effect, fact: Node, assign: Assign, value: Node) -> Effect {
    Effect {
        text: like.text.clone(),
        fact: Expr { text: like.fact.text.clone(), root: fact },
        assign,
        value: Expr { text: like.value.text.clone(), root: value },
    }
}

/// The key of an effect on an entry.
fn key_of(effect: &Effect) -> Option<Node> {
    match &effect.fact.root {
        Node::FactOf(_, name) => Some(text(&name.as_str().into())),
        root => root.as_entry().map(|entry| entry.1.clone()),
    }
}

impl Rewriter<'_, '_> {
    /// The table that the effect changes, and the key if it writes one entry.
    pub fn destination<'e>(
        &mut self,
        effect: &'e Effect,
    ) -> Exactly<Option<(&'e Node, Option<Node>)>> {
        let root = &effect.fact.root;
        if let Some(table) = written_table(effect)
            && (root.as_entry().is_some() || self.form(table)? != Form::NoTable)
        {
            return Ok(Some((table, key_of(effect))));
        }
        let is_table = self.is_split(root)?
            || may_go_by_key(effect)
                && (self.form(root)? != Form::NoTable
                    || self.form(&effect.value.root)? != Form::NoTable);
        Ok(is_table.then_some((root, None)))
    }

    pub fn effects(&mut self, effects: &[Effect]) -> Exactly<Writes> {
        let (mut writes, mut chains) = (Writes::default(), Vec::<Chain>::new());
        let destinations: Vec<_> =
            effects.iter().map(|it| self.destination(it)).collect::<Exactly<_>>()?;
        for (effect, destination) in effects.iter().zip(&destinations) {
            let root = &effect.fact.root;
            let is_beside_table = || destinations.iter().flatten().any(|it| it.0 == root);
            let Some((table, key)) =
                destination.clone().or_else(|| is_beside_table().then_some((root, None)))
            else {
                let (fact, value) = (self.beneath(root)?, self.node(&effect.value.root)?);
                writes.effects.push((rewritten(effect, fact, effect.assign, value), false));
                continue;
            };
            self.has_met_tables = true;
            if self.is_split(table)? {
                self.split(effect, (table, key), &mut writes)?;
                continue;
            }
            let table = self.beneath(table)?;
            let index = chains.iter().position(|it| it.table == table).unwrap_or_else(|| {
                let (first, arguments) = (effect.clone(), vec![table.clone()]);
                chains.push(Chain { first, table, kinds: Vec::new(), arguments });
                chains.len() - 1
            });
            chains[index].kinds.push((effect.assign, key.is_some()));
            if let Some(key) = key {
                // After a dot, an absent table has no answer.
                let parts = [self.node(root)?, self.node(&key)?, self.node(&key)?];
                let is_dot = matches!(root, Node::FactOf(..));
                chains[index].arguments.push(if is_dot {
                    Node::If(Box::new(parts))
                } else {
                    self.node(&key)?
                });
            }
            chains[index].arguments.push(self.node(&effect.value.root)?);
        }
        for Chain { first, table, kinds, arguments } in chains {
            let value = Node::Table(TableOp::Write(kinds.into()), arguments.into());
            writes.effects.push((rewritten(&first, table, Assign::Set, value), false));
        }
        Ok(writes)
    }

    fn split(
        &mut self,
        effect: &Effect,
        (table, key): (&Node, Option<Node>),
        writes: &mut Writes,
    ) -> Exactly<()> {
        let (assign, operand, total) =
            (effect.assign, &effect.value.root, self.entry(table, None)?);
        let Some(key) = key else { return self.split_whole(effect, total, writes) };
        if matches!(effect.fact.root, Node::FactOf(..)) {
            self.require_present(table)?;
        }
        let Some(Value::Text(key)) = self.known(&key) else { return Err(Inexact) };
        let (entry, value) = (self.entry(table, Some(&key))?, self.node(operand)?);
        let gain =
            |after| (total.clone(), Assign::Add, binary(Operator::Subtract, after, entry.clone()));
        let change_of_total = match assign {
            Assign::Add | Assign::Subtract => (total.clone(), assign, value.clone()),
            Assign::Set => gain(value.clone()),
            Assign::Multiply => gain(binary(Operator::Multiply, entry.clone(), value.clone())),
        };
        writes.add(effect, change_of_total, true);
        writes.add(effect, (entry, assign, value), false);
        Ok(())
    }

    fn split_whole(&mut self, effect: &Effect, total: Node, writes: &mut Writes) -> Exactly<()> {
        let (table, assign, operand) = (&effect.fact.root, effect.assign, &effect.value.root);
        // A table's keys include those of all that it is ever given.
        let keys = self.keys(if assign.adds_up() { operand } else { table })?;
        let known = self.known(operand).filter(|_| assign != Assign::Multiply).map(Node::Constant);
        if assign == Assign::Multiply {
            self.require_present(table)?;
        }
        if known.is_none() && self.survey.kinds(self.place, operand).unknown {
            return Err(Inexact);
        }
        let mut holders = Vec::from_iter(
            table.children().iter().chain(
                operand
                    .children()
                    .iter()
                    .filter(|_| known.is_none() && matches!(operand, Node::FactOf(..))),
            ),
        );
        holders.retain(|it| **it != Node::Target);
        for holder in holders {
            let text = holder.spell().map_or(effect.fact.text.clone(), Into::into);
            writes.holders.push(Expr { text, root: self.node(holder)? });
        }
        for key in keys.iter().map(Some).chain([None]) {
            let value = match assign {
                Assign::Multiply => self.node(operand)?,
                _ => self.entry(known.as_ref().unwrap_or(operand), key)?,
            };
            let fact = if key.is_some() { self.entry(table, key)? } else { total.clone() };
            writes.add(effect, (fact, assign, value), true);
        }
        Ok(())
    }
}
