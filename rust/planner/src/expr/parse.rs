//! Reads expressions and effects.

use thiserror::Error;

use super::{Effect, Expr};

/// Which built-in names an expression may use where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// In a goal or a `target_fact`: no `target` and no `distance`.
    Goal,
    /// In an action that has no target: the same names as in a goal.
    Action,
    /// In an action that has a target.
    TargetedAction,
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

impl Expr {
    /// Parses a condition, a cost or a utility.
    pub fn parse(_text: &str, _scope: Scope) -> Result<Self, SyntaxError> {
        todo!()
    }
}

impl Effect {
    /// Parses an effect.
    pub fn parse(_text: &str, _scope: Scope) -> Result<Self, SyntaxError> {
        todo!()
    }
}

/// Finds an effect that writes the same fact as an earlier one, other than by `+=` and `-=`, and
/// returns its index with the error.
pub fn check_writes(_effects: &[Effect]) -> Result<(), (usize, SyntaxError)> {
    todo!()
}
