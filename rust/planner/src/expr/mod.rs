//! The expression language: its syntax tree and parser, the meaning of its operators and built-in
//! functions, and what an expression depends on.
//!
//! Other modules do not tell kinds of node apart unless they evaluate or compile them. They ask
//! for [`Node::dependencies`], or for the [`Role`] of each child.

mod builtins;
mod collections;
mod dependencies;
mod interval;
mod known_facts;
mod minimum;
mod operators;
mod parse;
mod spatial;
mod tree;

pub use builtins::{Aggregate, BuiltIn, Function};
pub(crate) use collections::Draft;
pub use collections::TableOp;
pub(crate) use dependencies::Moment;
pub use dependencies::{Dependency, FactKey};
pub use interval::Interval;
pub use known_facts::KnownFacts;
pub use operators::NoAnswer;
pub use parse::{Local, Scope, Shadowed, ShadowedFacts, SyntaxError, check_writes};
pub(crate) use parse::{MAX_EXPANSION, WALKING_COST};
pub(crate) use spatial::nearest;
pub use spatial::{Draw, MAX_POINTS, Spatial};
pub(crate) use tree::Role;
pub use tree::{Assign, Effect, Expr, Node, Operator};
