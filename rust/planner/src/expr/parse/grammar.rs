//! Operators, by precedence climbing. The levels are GDScript's.

use std::cell::OnceCell;

use super::lexer::{Kind, Token, tokens};
use super::{MAX_DEPTH, Scope, Shadowed, SyntaxError, advice};
use crate::expr::{Expr, Node, Operator, TableOp};
use crate::model::Value;

/// `x in [a, b]` is read as `x == a or x == b` up to this many items, so that a search sees each.
const MAX_SPELT_OUT: usize = 32;

pub(super) type Parsed<T> = Result<T, SyntaxError>;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
}

/// A node, with the number of levels in it.
pub(super) struct Tree {
    pub node: Node,
    pub height: usize,
}

impl From<Node> for Tree {
    fn from(node: Node) -> Self {
        Self { node, height: 0 }
    }
}

/// What the calls around a place make of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Within {
    /// Whether an aggregate has given `it` a meaning.
    pub has_it: bool,
    pub is_initial: bool,
    /// How many aggregates are open.
    pub aggregates: usize,
}

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub scope: Scope,
    pub shadowed: Shadowed<'a>,
    pub tokens: Vec<Token<'a>>,
    /// The index of the next token. It never passes the last.
    pub next: usize,
    pub within: Within,
    /// How many nodes local values have added.
    pub expansion: usize,
    /// A hash of the text, once a random number has needed it.
    pub fingerprint: OnceCell<u32>,
    nesting: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, scope: Scope, shadowed: Shadowed<'a>) -> Parsed<Self> {
        let tokens = tokens(text)?;
        Ok(Self {
            text,
            scope,
            shadowed,
            tokens,
            next: 0,
            within: Within::default(),
            expansion: 0,
            fingerprint: OnceCell::new(),
            nesting: 0,
        })
    }

    pub fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next]
    }

    /// Takes the next token if it is spelt `source`.
    pub fn eat(&mut self, source: &str) -> bool {
        let matches = self.peek().source == source;
        self.next += usize::from(matches);
        matches
    }

    /// An error at the token with this index.
    pub fn error(&self, token: usize, message: impl Into<String>) -> SyntaxError {
        SyntaxError::at(self.text, self.tokens[token].offset, message)
    }

    /// The text from the token with this index to the last one taken.
    pub fn source_from(&self, first: usize) -> &'a str {
        let last = &self.tokens[self.next - 1];
        &self.text[self.tokens[first].offset..last.offset + last.source.len()]
    }

    /// Parses all that is left as one expression.
    pub fn rest(&mut self) -> Parsed<Expr> {
        let first = self.next;
        let root = self.expression(Level::Conditional)?.node;
        if self.peek().kind != Kind::End {
            return Err(self.error(self.next, advice::after_value(self.peek())));
        }
        Ok(Expr { text: self.source_from(first).into(), root })
    }

    /// Parses for as long as the operators bind at least as tightly as `least`.
    pub fn expression(&mut self, least: Level) -> Parsed<Tree> {
        if self.nesting > MAX_DEPTH {
            return Err(self.too_deep());
        }
        self.nesting += 1;
        let mut left = self.prefixed()?;
        while let Some(level) = self.next_level().filter(|&level| level >= least) {
            left = match level {
                Level::Conditional => self.conditional(left),
                Level::Or | Level::And => self.junction(left, level),
                _ if matches!(self.peek().source, "in" | "not") => self.membership(left),
                _ => self.binary(left, level),
            }?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    /// A node whose tallest child has `height` levels.
    pub fn branch(&self, node: Node, height: usize) -> Parsed<Tree> {
        if height < MAX_DEPTH {
            Ok(Tree { node, height: height + 1 })
        } else {
            Err(self.too_deep())
        }
    }

    fn too_deep(&self) -> SyntaxError {
        let message = format!(
            "it passes the limit of {MAX_DEPTH} levels of brackets and operators. Split it up"
        );
        self.error(self.next, message)
    }

    fn prefixed(&mut self) -> Parsed<Tree> {
        if self.eat("not") || self.eat("!") {
            let inner = self.expression(Level::Not)?;
            self.branch(Node::Not(Box::new(inner.node)), inner.height)
        } else if self.eat("-") {
            let inner = self.expression(Level::Sign)?;
            match inner.node {
                Node::Constant(Value::Number(n)) => Ok(Node::Constant((0.0 - n).into()).into()),
                Node::Constant(Value::LargeInt(n)) => Ok(Node::Constant(Value::int(-n)).into()),
                node => self.branch(Node::Negate(Box::new(node)), inner.height),
            }
        } else if self.eat("+") {
            self.expression(Level::Sign)
        } else {
            self.path()
        }
    }

    fn conditional(&mut self, then: Tree) -> Parsed<Tree> {
        self.next += 1;
        let condition = self.expression(Level::Or)?;
        if !self.eat("else") {
            let message = match self.peek().kind {
                Kind::End => "this `if` has no `else`. Write `a if condition else b`".into(),
                _ => advice::after_value(self.peek()),
            };
            return Err(self.error(self.next, message));
        }
        let otherwise = self.expression(Level::Conditional)?;
        let height = condition.height.max(then.height).max(otherwise.height);
        self.branch(Node::If(Box::new([condition.node, then.node, otherwise.node])), height)
    }

    fn junction(&mut self, first: Tree, level: Level) -> Parsed<Tree> {
        let (mut parts, mut height) = (vec![first.node], first.height);
        while level_of(self.peek().source) == Some(level) {
            self.next += 1;
            let part = self.expression(level.tighter())?;
            height = height.max(part.height);
            parts.push(part.node);
        }
        self.branch(if level == Level::Or { Node::Or(parts) } else { Node::And(parts) }, height)
    }

    fn binary(&mut self, left: Tree, level: Level) -> Parsed<Tree> {
        let (operator, _) = operator_of(self.peek().source).expect("it has a binary level");
        self.next += 1;
        let right = self.expression(level.tighter())?;
        if level == Level::Comparison {
            self.refuse_chain()?;
        }
        let height = left.height.max(right.height);
        self.branch(Node::Binary(operator, Box::new([left.node, right.node])), height)
    }

    fn membership(&mut self, item: Tree) -> Parsed<Tree> {
        let is_negated = self.eat("not");
        self.next += 1;
        let (at, whole) = (self.next, self.expression(Level::Sum)?);
        self.refuse_chain()?;
        let height = item.height.max(whole.height);
        let items = match &whole.node {
            Node::Constant(Value::List(list)) => {
                list.items().iter().map(|it| Node::Constant(it.value.clone())).collect()
            }
            Node::Constant(_) => {
                return Err(
                    self.error(at, "a list must follow `in`, as in `kind in ['log', 'ore']`")
                );
            }
            Node::Table(TableOp::List, items) => items.to_vec(),
            _ => Vec::new(),
        };
        let is_name = item.node.spell().is_some() || item.node == Node::It;
        let test = if is_name && (1..=MAX_SPELT_OUT).contains(&items.len()) {
            let equals = |it| Node::Binary(Operator::Equal, Box::new([item.node.clone(), it]));
            self.branch(Node::Or(items.into_iter().map(equals).collect()), height + 1)?
        } else {
            self.branch(Node::Table(TableOp::Contains, [item.node, whole.node].into()), height)?
        };
        if is_negated { self.branch(Node::Not(Box::new(test.node)), test.height) } else { Ok(test) }
    }

    fn refuse_chain(&self) -> Parsed<()> {
        if self.next_level() == Some(Level::Comparison) {
            let message = "comparisons cannot be chained. Write `a < b and b < c`";
            return Err(self.error(self.next, message));
        }
        Ok(())
    }

    /// The level of the operator that comes next, if one does.
    fn next_level(&self) -> Option<Level> {
        match self.peek().source {
            "not" if self.tokens[self.next + 1].source == "in" => Some(Level::Comparison),
            source => level_of(source),
        }
    }
}

impl Level {
    fn tighter(self) -> Self {
        match self {
            Self::Conditional => Self::Or,
            Self::Or => Self::And,
            Self::And => Self::Not,
            Self::Not => Self::Comparison,
            Self::Comparison => Self::Sum,
            Self::Sum => Self::Product,
            Self::Product | Self::Sign => Self::Sign,
        }
    }
}

fn level_of(source: &str) -> Option<Level> {
    match source {
        "if" => Some(Level::Conditional),
        "in" => Some(Level::Comparison),
        "or" | "||" => Some(Level::Or),
        "and" | "&&" => Some(Level::And),
        _ => operator_of(source).map(|(_, level)| level),
    }
}

fn operator_of(source: &str) -> Option<(Operator, Level)> {
    Some(match source {
        "==" => (Operator::Equal, Level::Comparison),
        "!=" => (Operator::NotEqual, Level::Comparison),
        "<" => (Operator::Less, Level::Comparison),
        "<=" => (Operator::LessOrEqual, Level::Comparison),
        ">" => (Operator::Greater, Level::Comparison),
        ">=" => (Operator::GreaterOrEqual, Level::Comparison),
        "+" => (Operator::Add, Level::Sum),
        "-" => (Operator::Subtract, Level::Sum),
        "*" => (Operator::Multiply, Level::Product),
        "/" => (Operator::Divide, Level::Product),
        "%" => (Operator::Remainder, Level::Product),
        _ => return None,
    })
}
