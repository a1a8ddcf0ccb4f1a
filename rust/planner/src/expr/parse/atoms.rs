//! What operators join: literals, names, facts of objects, calls and brackets.

use super::grammar::{Level, Parsed, Parser, Tree};
use super::lexer::Kind;
use super::{Scope, advice};
use crate::expr::Node;
use crate::model::{Name, Value};

impl Parser<'_> {
    /// An atom, and any facts reached through it.
    pub(super) fn path(&mut self) -> Parsed<Tree> {
        use Node::{Actor, Constant, Delta, Distance, Here, Speed};
        let first = self.next;
        let mut tree = self.atom()?;
        while self.eat(".") {
            let name = self.fact_after_dot()?;
            if matches!(tree.node, Constant(_) | Here | Speed | Distance | Delta) {
                let message = "this is no object, so it has no facts to reach with `.`";
                return Err(self.error(first, message));
            }
            tree = if tree.node == Actor {
                Node::Fact(name).into()
            } else {
                self.branch(Node::FactOf(Box::new(tree.node), name), tree.height)?
            };
        }
        Ok(tree)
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
            (Kind::Symbol | Kind::End, _) | (_, "and" | "or" | "if" | "else") => {
                let before = at.checked_sub(1).map(|before| &self.tokens[before]);
                return Err(self.error(at, advice::missing_value(before, self.peek())));
            }
            (Kind::Word, _) => {
                self.next += 1;
                return if self.eat("(") { self.call(at) } else { self.name(at).map(Tree::from) };
            }
        };
        self.next += 1;
        Ok(Node::Constant(constant).into())
    }

    /// Takes the `)` that matches the token at `open`.
    pub(super) fn close(&mut self, open: usize) -> Parsed<()> {
        if self.eat(")") {
            Ok(())
        } else if self.peek().kind == Kind::End {
            Err(self.error(open, "this `(` is never closed. Add `)`"))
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
