//! What operators join: literals, names, facts of objects, calls and brackets.

use super::grammar::{Level, Parsed, Parser, Tree};
use super::lexer::Kind;
use super::{MAX_COUNTS, Scope, advice};
use crate::expr::{Function, Node};
use crate::model::{Name, Text, Value};

impl Parser<'_> {
    /// An atom, and any facts reached through it.
    pub(super) fn path(&mut self) -> Parsed<Tree> {
        let first = self.next;
        let mut tree = self.atom()?;
        while self.eat(".") {
            let name = self.fact_after_dot()?;
            tree = match tree.node {
                Node::Actor => Node::Fact(name).into(),
                Node::Constant(_) | Node::Here | Node::Speed | Node::Distance | Node::Delta => {
                    let message = "this is no object, so it has no facts to reach with `.`";
                    return Err(self.error(first, message));
                }
                holder => self.branch(Node::FactOf(Box::new(holder), name), tree.height)?,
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
    fn close(&mut self, open: usize) -> Parsed<()> {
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
            "distance" if has_target => Node::Distance,
            "delta" if self.scope == Scope::Sensor => Node::Delta,
            "it" if self.in_count => return Ok(Node::It),
            "world" if self.eat(".") => Node::WorldFact(self.fact_after_dot()?),
            "actor" if self.peek().source == "." => Node::Actor,
            _ if self.shadowed.contains(&word) => Node::Fact(Name::new(word)),
            "actor" => Node::Actor,
            "here" => Node::Here,
            "speed" => Node::Speed,
            _ => match advice::misused_name(word, self.peek(), self.scope, self.in_initial) {
                Some(message) => return Err(self.error(at, message)),
                None => Node::Fact(Name::new(word)),
            },
        };
        if self.in_initial && matches!(node, Node::Target | Node::Distance) {
            return Err(self.error(at, advice::not_fixed(word)));
        }
        Ok(node)
    }

    /// Parses a call whose name is at `at` and whose `(` has been taken.
    fn call(&mut self, at: usize) -> Parsed<Tree> {
        let word = self.tokens[at].source;
        let outer = (self.in_count, self.in_initial, self.counts);
        match word {
            "count" if self.counts == MAX_COUNTS => {
                let message = format!(
                    "it passes the limit of {MAX_COUNTS} levels of `count`. Keep a count in a fact"
                );
                return Err(self.error(at, message));
            }
            "count" => (self.in_count, self.counts) = (true, self.counts + 1),
            "initial" => (self.in_count, self.in_initial) = (false, true),
            _ => {}
        }
        let (mut arguments, mut height) = (Vec::new(), 0);
        while self.peek().source != ")" && self.peek().kind != Kind::End {
            let argument = self.expression(Level::Conditional)?;
            height = height.max(argument.height);
            arguments.push(argument.node);
            if !self.eat(",") {
                break;
            }
        }
        (self.in_count, self.in_initial, self.counts) = outer;
        self.close(at + 1)?;
        let node = match word {
            "count" => count(arguments),
            "initial" => initial(arguments, self.key(at + 2, self.next - 1)),
            _ => function(word, arguments),
        };
        self.branch(node.map_err(|message| self.error(at, message))?, height)
    }

    /// The tokens in a range, with spaces only where two words would otherwise join.
    fn key(&self, first: usize, end: usize) -> Text {
        let (mut key, mut after_word) = (String::new(), false);
        for token in &self.tokens[first..end] {
            let is_word = token.kind != Kind::Symbol;
            if after_word && is_word {
                key.push(' ');
            }
            key.push_str(token.source);
            after_word = is_word;
        }
        key.trim_end_matches(',').into()
    }
}

fn count(arguments: Vec<Node>) -> Result<Node, String> {
    let mut arguments = arguments.into_iter();
    match (arguments.next(), arguments.next(), arguments.next()) {
        (Some(Node::Constant(Value::Text(group))), filter, None) => {
            let filter = filter.unwrap_or(Node::Constant(true.into()));
            Ok(Node::Count(Name::new(&group), Box::new(filter)))
        }
        _ => Err("`count` takes a group's name in quotes and, optionally, a condition, as in \
                  `count(\"loot\", it.kind == kind)`"
            .into()),
    }
}

fn initial(arguments: Vec<Node>, key: Text) -> Result<Node, String> {
    match <[Node; 1]>::try_from(arguments) {
        Ok([inner]) => Ok(Node::Initial(key, Box::new(inner))),
        Err(all) => Err(advice::argument_count("initial", "1 argument", all.len(), "gold")),
    }
}

fn function(name: &str, arguments: Vec<Node>) -> Result<Node, String> {
    let (function, allowed, wanted, example) = match name {
        "min" => (Function::Min, 2..=usize::MAX, "2 or more arguments", "a, b"),
        "max" => (Function::Max, 2..=usize::MAX, "2 or more arguments", "a, b"),
        "abs" => (Function::Abs, 1..=1, "1 argument", "x"),
        "floor" => (Function::Floor, 1..=1, "1 argument", "x"),
        "ceil" => (Function::Ceil, 1..=1, "1 argument", "x"),
        "clamp" => (Function::Clamp, 3..=3, "3 arguments", "x, low, high"),
        _ => return Ok(Node::Script(Name::new(name), arguments)),
    };
    if allowed.contains(&arguments.len()) {
        Ok(Node::Function(function, arguments))
    } else {
        Err(advice::argument_count(name, wanted, arguments.len(), example))
    }
}
