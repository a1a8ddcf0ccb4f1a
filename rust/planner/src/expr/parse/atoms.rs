//! What operators join: literals, names, facts of objects, calls and brackets.

use super::grammar::{Level, Parsed, Parser, Tree};
use super::lexer::Kind;
use super::{Scope, advice};
use crate::expr::{Node, TableOp};
use crate::model::{Name, Value};

impl Parser<'_> {
    /// An atom, and any facts and entries reached through it.
    pub(super) fn path(&mut self) -> Parsed<Tree> {
        use Node::{Actor, Constant, Delta, Distance, Here, Speed};
        let first = self.next;
        let mut tree = self.atom()?;
        loop {
            if self.peek().source == "[" {
                tree = self.entry(tree)?;
                continue;
            } else if !self.eat(".") {
                return Ok(tree);
            }
            let name = self.fact_after_dot()?;
            let axis = self
                .axis(name)
                .filter(|_| !matches!(tree.node, Constant(_) | Speed | Distance | Delta));
            if let Some(axis) = axis {
                tree = self.coordinate(tree, name, axis)?;
                continue;
            } else if matches!(tree.node, Constant(_) | Here | Speed | Distance | Delta) {
                let message = "this is no object, so it has no facts to reach with `.`";
                return Err(self.error(first, message));
            }
            tree = if tree.node == Actor {
                Node::Fact(name).into()
            } else {
                self.branch(Node::FactOf(Box::new(tree.node), name), tree.height)?
            };
        }
    }

    fn entry(&mut self, table: Tree) -> Parsed<Tree> {
        let open = self.next;
        self.next += 1;
        let key = self.expression(Level::Conditional)?;
        self.close(open)?;
        if key.node.as_constant().is_some_and(|it| it.key().is_err()) {
            let message =
                "a table's key is text, as in `bag['log']`. To look in a list, write `in`";
            return Err(self.error(open + 1, message));
        }
        if matches!(table.node, Node::Constant(_) | Node::Actor | Node::Target | Node::It) {
            let message =
                "this is no table, so it has no entries. For a fact of an object, write `.`";
            return Err(self.error(open, message));
        }
        let height = table.height.max(key.height);
        self.branch(Node::Table(TableOp::Entry, [table.node, key.node].into()), height)
    }

    /// Expressions with commas between them, up to the bracket that matches the token at `open`.
    /// Also returns the height of the tallest.
    pub(super) fn items(&mut self, open: usize) -> Parsed<(Vec<Node>, usize)> {
        let (mut items, mut height) = (Vec::new(), 0);
        while !matches!(self.peek().source, ")" | "]") && self.peek().kind != Kind::End {
            let item = self.expression(Level::Conditional)?;
            height = height.max(item.height);
            items.push(item.node);
            if !self.eat(",") {
                break;
            }
        }
        self.close(open).map(|()| (items, height))
    }

    fn list(&mut self, open: usize) -> Parsed<Tree> {
        self.next += 1;
        let (items, height) = self.items(open)?;
        let constants: Option<Vec<_>> = items.iter().map(|it| it.as_constant().cloned()).collect();
        match constants.map(|values| TableOp::List.apply(&values)) {
            Some(Ok(list)) => Ok(Node::Constant(list).into()),
            Some(Err(cause)) => Err(self.error(open, cause.to_string())),
            None => self.branch(Node::Table(TableOp::List, items.into()), height),
        }
    }

    fn fact_after_dot(&mut self) -> Parsed<Name> {
        if self.peek().kind != Kind::Word {
            return Err(self.error(self.next, "the name of a fact must follow `.`"));
        }
        let name = self.peek().source;
        self.next += 1;
        if self.peek().source == "(" {
            let message = "objects have facts but no methods. Call a function of this node's \
                           script with the object, as in `is_open(target)`";
            return Err(self.error(self.next - 1, message));
        }
        Ok(Name::new(name))
    }

    fn atom(&mut self) -> Parsed<Tree> {
        let at = self.next;
        let constant = match (&self.peek().kind, self.peek().source) {
            (Kind::Number(number), digits) => {
                digits.replace('_', "").parse().map_or(Value::Number(*number), Value::int)
            }
            (Kind::Text(text), _) => text.as_str().into(),
            (_, "true") => true.into(),
            (_, "false") => false.into(),
            (_, "null") => Value::Null,
            (_, "(") => {
                self.next += 1;
                let inner = self.expression(Level::Conditional)?;
                return self.close(at).map(|()| inner);
            }
            (_, "[") => return self.list(at),
            (Kind::Symbol | Kind::End, _) | (_, "and" | "or" | "if" | "else") => {
                let before = at.checked_sub(1).map(|before| &self.tokens[before]);
                return Err(self.error(at, advice::missing_value(before, self.peek())));
            }
            (Kind::Word, _) => {
                self.next += 1;
                if self.eat("(") {
                    return self.call(at);
                }
                return self.local(at)?.map_or_else(|| self.name(at).map(Tree::from), Ok);
            }
        };
        self.next += 1;
        Ok(Node::Constant(constant).into())
    }

    /// Takes the bracket that matches the token at `open`.
    pub(super) fn close(&mut self, open: usize) -> Parsed<()> {
        let opening = self.tokens[open].source;
        let closing = if opening == "[" { "]" } else { ")" };
        if self.eat(closing) {
            Ok(())
        } else if self.peek().kind == Kind::End {
            Err(self.error(open, format!("this `{opening}` is never closed. Add `{closing}`")))
        } else {
            Err(self.error(self.next, advice::after_value(self.peek())))
        }
    }

    fn name(&mut self, at: usize) -> Parsed<Node> {
        let word = self.tokens[at].source;
        let has_target = self.scope == Scope::TargetedAction;
        let node = match word {
            "target" if has_target => Node::Target,
            "it" if self.within.has_it => return Ok(Node::It),
            "world" if self.eat(".") => Node::WorldFact(self.fact_after_dot()?),
            "actor" if self.peek().source == "." => Node::Actor,
            _ if self.shadowed.facts.contains(word) => Node::Fact(Name::new(word)),
            "distance" if has_target => Node::Distance,
            "delta" if self.scope == Scope::Sensor => Node::Delta,
            "actor" => Node::Actor,
            "here" => Node::Here,
            "speed" => Node::Speed,
            _ => {
                match advice::misused_name(word, self.peek(), self.scope, self.within.is_initial) {
                    Some(message) => return Err(self.error(at, message)),
                    None => Node::Fact(Name::new(word)),
                }
            }
        };
        if self.within.is_initial && matches!(node, Node::Target | Node::Distance) {
            return Err(self.error(at, advice::not_fixed(word)));
        }
        Ok(node)
    }
}
