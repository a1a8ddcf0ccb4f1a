//! Parsed expressions and effects.

#![warn(clippy::wildcard_enum_match_arm)]

use super::{Aggregate, Function, Spatial, TableOp};
use crate::model::{Name, Text, Value};

/// An operator that evaluates both of its sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// A node of the syntax tree. The parser bounds the depth, so recursion over it is safe.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// A literal.
    Constant(Value),
    /// `hunger`, or `actor.hunger`.
    Fact(Name),
    /// `world.is_night`.
    WorldFact(Name),
    /// `holding.kind`: a fact of the object that the node yields, or an entry of its table.
    FactOf(Box<Node>, Name),
    /// `actor`.
    Actor,
    /// `target`.
    Target,
    /// `it`, the member that the innermost [`Aggregate`] is looking at.
    It,
    /// `here`.
    Here,
    /// `speed`.
    Speed,
    /// `distance`.
    Distance,
    /// `delta`, in a sensor's effects.
    Delta,
    /// `not a`.
    Not(Box<Node>),
    /// `-a`.
    Negate(Box<Node>),
    /// `a + b`, `a < b` and the like.
    Binary(Operator, Box<[Node; 2]>),
    /// `a and b and c`, left to right, stopping at the first that is false.
    And(Vec<Node>),
    /// `a or b or c`, left to right, stopping at the first that is true.
    Or(Vec<Node>),
    /// `a if c else b`, stored as `[c, a, b]`.
    If(Box<[Node; 3]>),
    /// `min(a, b)` and the like, with a valid number of arguments.
    Function(&'static Function, Vec<Node>),
    /// `bag[key]`, `sum(bag)`, `kind in kinds` and the like.
    Table(TableOp, Box<[Node]>),
    /// `distance(a, b)`, `random()` and the like.
    Spatial(Spatial, Box<[Node]>),
    /// `count("loot", term)` and the like. The term of `count("loot")` is `true`.
    Aggregate(Aggregate, Name, Box<Node>),
    /// `initial(x)`, with a key that is the text of `x` whatever its spacing.
    Initial(Text, Box<Node>),
    /// A call to a method of the node's script, or else of the agent or its actor.
    Script(Name, Vec<Node>),
}

/// What a node makes of one of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Value,
    /// Only its truth matters.
    Condition,
    /// It is worked out for each member of a group, which it knows as `it`.
    Term(Aggregate),
    /// It is worked out in the state in which the goal was taken up.
    Initial,
}

impl Role {
    /// Whether only the child's truth matters.
    pub fn is_condition(self) -> bool {
        match self {
            Self::Condition => true,
            Self::Term(aggregate) => aggregate.takes_condition(),
            Self::Value | Self::Initial => false,
        }
    }
}

impl Node {
    /// The nodes directly beneath it.
    pub fn children(&self) -> &[Node] {
        match self {
            Self::FactOf(child, _)
            | Self::Not(child)
            | Self::Negate(child)
            | Self::Aggregate(_, _, child)
            | Self::Initial(_, child) => std::slice::from_ref(child),
            Self::Binary(_, sides) => &sides[..],
            Self::If(parts) => &parts[..],
            Self::Table(_, parts) | Self::Spatial(_, parts) => parts,
            Self::And(list) | Self::Or(list) | Self::Function(_, list) | Self::Script(_, list) => {
                list
            }
            Self::Constant(_)
            | Self::Fact(_)
            | Self::WorldFact(_)
            | Self::Actor
            | Self::Target
            | Self::It
            | Self::Here
            | Self::Speed
            | Self::Distance
            | Self::Delta => &[],
        }
    }

    /// The same, to be replaced.
    pub(crate) fn children_mut(&mut self) -> &mut [Node] {
        match self {
            Self::FactOf(child, _)
            | Self::Not(child)
            | Self::Negate(child)
            | Self::Aggregate(_, _, child)
            | Self::Initial(_, child) => std::slice::from_mut(child),
            Self::Binary(_, sides) => &mut sides[..],
            Self::If(parts) => &mut parts[..],
            Self::Table(_, parts) | Self::Spatial(_, parts) => parts,
            Self::And(list) | Self::Or(list) | Self::Function(_, list) | Self::Script(_, list) => {
                list
            }
            Self::Constant(_)
            | Self::Fact(_)
            | Self::WorldFact(_)
            | Self::Actor
            | Self::Target
            | Self::It
            | Self::Here
            | Self::Speed
            | Self::Distance
            | Self::Delta => &mut [],
        }
    }

    /// The same, each with its role.
    pub(crate) fn operands(&self) -> impl Iterator<Item = (&Node, Role)> {
        let (first, rest) = match self {
            Self::Not(_) | Self::And(_) | Self::Or(_) => (Role::Condition, Role::Condition),
            Self::If(_) => (Role::Condition, Role::Value),
            Self::Aggregate(aggregate, ..) => (Role::Term(*aggregate), Role::Value),
            Self::Initial(..) => (Role::Initial, Role::Value),
            Self::FactOf(..)
            | Self::Negate(_)
            | Self::Binary(..)
            | Self::Function(..)
            | Self::Table(..)
            | Self::Spatial(..)
            | Self::Script(..)
            | Self::Constant(_)
            | Self::Fact(_)
            | Self::WorldFact(_)
            | Self::Actor
            | Self::Target
            | Self::It
            | Self::Here
            | Self::Speed
            | Self::Distance
            | Self::Delta => (Role::Value, Role::Value),
        };
        self.children().iter().zip(std::iter::once(first).chain(std::iter::repeat(rest)))
    }

    /// The children without whose answer it never has one, in the state in which it is asked.
    pub(crate) fn strict_children(&self) -> &[Node] {
        match self {
            Self::And(_) | Self::Or(_) | Self::If(_) => &self.children()[..1],
            Self::Spatial(Spatial::Coordinate(_), _) => &[],
            Self::FactOf(..)
            | Self::Not(_)
            | Self::Negate(_)
            | Self::Binary(..)
            | Self::Function(..)
            | Self::Table(..)
            | Self::Spatial(..)
            | Self::Script(..) => self.children(),
            Self::Aggregate(..)
            | Self::Initial(..)
            | Self::Constant(_)
            | Self::Fact(_)
            | Self::WorldFact(_)
            | Self::Actor
            | Self::Target
            | Self::It
            | Self::Here
            | Self::Speed
            | Self::Distance
            | Self::Delta => &[],
        }
    }

    /// Its value, if it is a literal.
    pub fn as_constant(&self) -> Option<&Value> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    /// The table and the key, if it is `table[key]`.
    pub(crate) fn as_entry(&self) -> Option<(&Node, &Node)> {
        if let Self::Table(TableOp::Entry, parts) = self {
            Some((&parts[0], &parts[1]))
        } else {
            None
        }
    }

    /// How it is written, if it is a fact or `target`.
    pub(crate) fn spell(&self) -> Option<String> {
        if let Self::FactOf(holder, name) = self {
            Some(format!("{}.{name}", holder.spell()?))
        } else if let Self::WorldFact(name) = self {
            Some(format!("world.{name}"))
        } else if let Self::Fact(name) = self {
            Some(name.to_string())
        } else {
            (*self == Self::Target).then(|| "target".into())
        }
    }

    /// Visits it and every node beneath it.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Node)) {
        visitor(self);
        for child in self.children() {
            child.visit(visitor);
        }
    }

    /// Whether it has the same value for any two targets with the same facts.
    pub(crate) fn knows_target_by_facts(&self) -> bool {
        matches!(self, Self::FactOf(holder, _) if **holder == Self::Target)
            || !matches!(self, Self::Target | Self::Spatial(..))
                && self.children().iter().all(Self::knows_target_by_facts)
    }

    /// Says whose text it is, so that its random numbers differ from those of another node's.
    pub fn set_author(&mut self, author: u32) {
        if let Self::Spatial(Spatial::Random(draw) | Spatial::Scatter(draw), _) = self {
            draw.node = author;
        }
        self.children_mut().iter_mut().for_each(|child| child.set_author(author));
    }

    /// What [`Self::set_author`] said, if it draws a random number.
    pub(crate) fn author(&self) -> Option<u32> {
        if let Self::Spatial(Spatial::Random(draw) | Spatial::Scatter(draw), _) = self {
            return Some(draw.node);
        }
        self.children().iter().find_map(Self::author)
    }

    /// Whether it, or any node beneath it, passes the test.
    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }
}

/// An expression with the text that it was parsed from.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    /// The text, trimmed.
    pub text: Text,
    /// The tree.
    pub root: Node,
}

/// How an effect combines its value with the fact's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assign {
    /// `=`.
    Set,
    /// `+=` and `++`.
    Add,
    /// `-=` and `--`.
    Subtract,
    /// `*=`.
    Multiply,
}

impl Assign {
    /// Whether several such writes to one fact add up. Any other double write is an error.
    #[inline]
    pub(crate) fn adds_up(self) -> bool {
        matches!(self, Self::Add | Self::Subtract)
    }
}

/// A write to one fact.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// The whole text, trimmed.
    pub text: Text,
    /// The left side: a [`Node::Fact`], [`Node::WorldFact`] or [`Node::FactOf`], or an entry of one.
    pub fact: Expr,
    /// The operator.
    pub assign: Assign,
    /// The right side.
    pub value: Expr,
}
