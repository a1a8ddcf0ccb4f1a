//! The expression language: its syntax tree, its parser and the meaning of its operators.

mod operators;
mod parse;
mod tree;

pub use operators::NoAnswer;
pub use parse::{Scope, SyntaxError, check_writes};
pub use tree::{Assign, Effect, Expr, Function, Node, Operator};
