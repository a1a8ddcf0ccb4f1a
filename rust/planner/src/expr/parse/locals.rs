//! An action's local values, such as `n = min(target.n, 5)`.
//!
//! The parser puts a copy of the value's tree wherever the name stands, so nothing that evaluates or
//! compiles an expression knows of them.

use super::grammar::{Parsed, Parser, Tree};
use super::lexer::Kind;
use super::{MAX_AGGREGATES, Scope, Shadowed, ShadowedFacts, SyntaxError, advice};
use crate::expr::{Dependency, Expr, Node, Role};
use crate::model::{Text, Value};

/// The most local values of one action.
const MAX_LOCALS: usize = 64;

/// The most nodes that local values may add to one expression. Each line could double the last.
pub(crate) const MAX_EXPANSION: usize = 2000;

const KEYWORDS: [&str; 9] = ["true", "false", "null", "not", "and", "or", "if", "else", "in"];

/// What an action that walks costs, unless it says.
pub(crate) const WALKING_COST: &str = "1 + distance / speed";

/// A name that stands for an expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    name: Text,
    /// `None` while the lines above it are being read.
    value: Option<Node>,
}

impl Local {
    /// Parses an action's lines, each of which may use those above it. Gives the values for its other
    /// expressions, and what came of each line.
    pub fn parse_all<'a>(
        lines: impl Iterator<Item = &'a str> + Clone,
        scope: Scope,
        shadowed: Shadowed<'_>,
    ) -> (Vec<Self>, Vec<Result<Expr, SyntaxError>>) {
        let named = |line| Self { name: Self::name_in(line).into(), value: None };
        let mut locals: Vec<_> = lines.clone().take(MAX_LOCALS).map(named).collect();
        let results = lines.enumerate().map(|(at, line)| {
            if at >= MAX_LOCALS {
                let message = format!("an action may have {MAX_LOCALS} local values. Merge some");
                return Err(SyntaxError { column: 1, message });
            }
            let parser = Parser::new(line, scope, Shadowed { locals: &locals, ..shadowed });
            let result = parser.and_then(|mut parser| parser.definition(at));
            // The lines that use a broken one have no fault of their own.
            let stand_in = |_| Node::Not(Box::new(Node::Constant(Value::Null)));
            locals[at].value = Some(result.as_ref().map_or_else(stand_in, |it| it.root.clone()));
            result
        });
        let results = results.collect();
        (locals, results)
    }

    /// The name that a line defines, or means to.
    pub fn name_in(line: &str) -> &str {
        line.split('=').next().unwrap_or_default().trim()
    }

    /// What `speed` means in the cost of an action that has a speed of its own.
    pub fn speed(value: &Expr) -> Self {
        let mut floored = Expr::parse("max(speed, 0)", Scope::Goal).expect("it is sound").root;
        floored.children_mut()[0] = value.root.clone();
        Self { name: "speed".into(), value: Some(floored) }
    }

    /// The default cost of such an action.
    pub fn walking_cost(speed: &Expr) -> Result<Expr, SyntaxError> {
        let shadowed = Shadowed { locals: &[Self::speed(speed)], ..Shadowed::default() };
        Expr::parse_shadowed(WALKING_COST, Scope::TargetedAction, shadowed)
    }
}

impl Expr {
    /// Refuses it as a reach if it reads `distance`, which depends on the reach.
    pub fn as_reach(self) -> Result<Self, SyntaxError> {
        if self.root.dependencies().any(|it| it == Dependency::Distance) {
            let message = "`distance` depends on the reach, so the reach cannot depend on it";
            return Err(SyntaxError { column: 1, message: message.into() });
        }
        Ok(self)
    }
}

/// The levels of nodes beneath it, and the most aggregates among them that are around one another.
fn depths(node: &Node) -> (usize, usize) {
    node.operands().fold((0, 0), |most, (child, role)| {
        let (levels, aggregates) = depths(child);
        let aggregates = aggregates + usize::from(matches!(role, Role::Term(_)));
        (most.0.max(levels + 1), most.1.max(aggregates))
    })
}

impl Parser<'_> {
    /// Parses the line that defines the local value with this index.
    fn definition(&mut self, index: usize) -> Parsed<Expr> {
        let name = self.peek().source;
        if self.peek().kind != Kind::Word || self.tokens[1].source != "=" {
            let message = "a local value is a name, `=` and a value, as in `n = min(target.n, 5)`";
            return Err(self.error(0, message));
        }
        if KEYWORDS.contains(&name) || ShadowedFacts::ALL.contains(name) {
            return Err(self.error(0, format!("`{name}` is built in. Choose another name")));
        }
        if self.shadowed.locals[..index].iter().any(|it| *it.name == *name) {
            return Err(self.error(0, format!("`{name}` is already defined above")));
        }
        self.next = 2;
        self.rest()
    }

    /// The value of the name at `at`, if it is a local one.
    pub(super) fn local(&mut self, at: usize) -> Parsed<Option<Tree>> {
        let word = self.tokens[at].source;
        let Some(local) = self.shadowed.locals.iter().find(|it| *it.name == *word) else {
            return Ok(None);
        };
        let Some(node) = &local.value else {
            let message = format!(
                "`{word}` has no value yet, since a line may use only those above it. For the \
                 agent's fact, write `actor.{word}`"
            );
            return Err(self.error(at, message));
        };
        node.visit(&mut |_| self.expansion += 1);
        let (height, aggregates) = depths(node);
        let is_of_target = node.any(&|it| matches!(it, Node::Target | Node::Distance));
        let message = if self.expansion > MAX_EXPANSION {
            format!("its local values pass the limit of {MAX_EXPANSION} terms. Keep one in a fact")
        } else if aggregates + self.within.aggregates > MAX_AGGREGATES {
            advice::too_many_aggregates()
        } else if is_of_target && self.within.is_initial {
            advice::not_fixed(word)
        } else if is_of_target && self.scope != Scope::TargetedAction {
            format!("`{word}` depends on the target, so it cannot choose the target")
        } else {
            return Ok(Some(Tree { node: node.clone(), height }));
        };
        Err(self.error(at, message))
    }

    /// Refuses an effect whose left side, just taken, is a local value and no more.
    pub(super) fn refuse_local_write(&self) -> Parsed<()> {
        let word = self.source_from(0);
        if self.shadowed.locals.iter().any(|it| *it.name == *word) {
            let message = format!(
                "`{word}` is a local value, which no effect can write. For the agent's fact, write \
                 `actor.{word}`"
            );
            return Err(self.error(0, message));
        }
        Ok(())
    }
}
