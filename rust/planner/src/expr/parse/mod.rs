//! Reads expressions and effects: `lexer` cuts the text into tokens, `grammar`, `atoms` and `call`
//! build the tree, and `advice` words what went wrong.

mod advice;
mod atoms;
mod call;
mod effect;
mod grammar;
mod lexer;
mod locals;
mod places;
mod shadowed;

use thiserror::Error;

use super::{Effect, Expr};
pub use effect::check_writes;
use grammar::Parser;
pub use locals::Local;
pub(crate) use locals::{MAX_EXPANSION, WALKING_COST};
pub use shadowed::{Shadowed, ShadowedFacts};

/// The longest expression, in bytes.
const MAX_LENGTH: usize = 65_536;

/// The most levels of brackets and operators, which makes recursion over a tree safe.
const MAX_DEPTH: usize = 200;

/// The most aggregates around one another. Each multiplies the work by the size of its group.
const MAX_AGGREGATES: usize = 2;

/// Which built-in names an expression may use where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// In a goal or a `target_fact`: no `target` and no `distance`.
    Goal,
    /// In an action that has no target: the same names as in a goal.
    Action,
    /// In an action that has a target.
    TargetedAction,
    /// In a `target_points`: a goal's names, `ring` and `scatter`.
    Points,
    /// In a sensor: a goal's names, and `delta`.
    Sensor,
}

/// What is wrong with an expression's text.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("column {column}: {message}")]
pub struct SyntaxError {
    /// Where, in characters from 1.
    pub column: usize,
    /// The cause and the likely fix.
    pub message: String,
}

impl SyntaxError {
    fn at(text: &str, offset: usize, message: impl Into<String>) -> Self {
        Self { column: text[..offset].chars().count() + 1, message: message.into() }
    }
}

impl Expr {
    /// Parses a condition, a cost or a utility.
    pub fn parse(text: &str, scope: Scope) -> Result<Self, SyntaxError> {
        Self::parse_shadowed(text, scope, Shadowed::default())
    }

    /// Parses it where some built-in names mean something else.
    pub fn parse_shadowed(
        text: &str,
        scope: Scope,
        shadowed: Shadowed<'_>,
    ) -> Result<Self, SyntaxError> {
        let mut parser = Parser::new(text, scope, shadowed)?;
        let expr = parser.rest()?;
        if scope == Scope::Points { parser.points(expr) } else { Ok(expr) }
    }
}

impl Effect {
    /// Parses an effect.
    pub fn parse(text: &str, scope: Scope) -> Result<Self, SyntaxError> {
        Self::parse_shadowed(text, scope, Shadowed::default())
    }

    /// Parses it where some built-in names mean something else.
    pub fn parse_shadowed(
        text: &str,
        scope: Scope,
        shadowed: Shadowed<'_>,
    ) -> Result<Self, SyntaxError> {
        Parser::new(text, scope, shadowed)?.effect()
    }
}
