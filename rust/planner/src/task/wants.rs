//! Which changes of which facts can help an expression, and which effects make such changes.

use smallvec::{SmallVec, smallvec};

use crate::expr::{Assign, Effect, Node, Operator};
use crate::model::{Name, Value};

/// A fact, as far as it can be told without a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Own(Name),
    World(Name),
    /// The fact of this name on any other object.
    Member(Name),
}

impl Key {
    /// The fact that the node names outright.
    pub fn direct(node: &Node) -> Option<Self> {
        match node {
            Node::Fact(name) => Some(Self::Own(*name)),
            Node::WorldFact(name) => Some(Self::World(*name)),
            _ => None,
        }
    }

    /// Every fact that the node may name. Any holder but `target` may turn out to be the actor.
    pub fn all(node: &Node) -> SmallVec<[Self; 2]> {
        match node {
            Node::FactOf(holder, name) if **holder == Node::Target => {
                smallvec![Self::Member(*name)]
            }
            Node::FactOf(_, name) => smallvec![Self::Member(*name), Self::Own(*name)],
            _ => Self::direct(node).into_iter().collect(),
        }
    }

    pub fn name(self) -> Name {
        let (Self::Own(name) | Self::World(name) | Self::Member(name)) = self;
        name
    }
}

/// A question about one value that always has an answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Truthy,
    Equals(Value),
}

impl Test {
    /// Reads a condition as a fact, a test of it, and the result that makes the condition true.
    pub fn of(node: &Node) -> Option<(&Node, Self, bool)> {
        let is_fact = |node: &Node| !Key::all(node).is_empty();
        match node {
            Node::Not(inner) => Self::of(inner).map(|(fact, test, result)| (fact, test, !result)),
            Node::Binary(operator @ (Operator::Equal | Operator::NotEqual), sides) => {
                let ([fact, Node::Constant(value)] | [Node::Constant(value), fact]) = &**sides
                else {
                    return None;
                };
                let result = *operator == Operator::Equal;
                is_fact(fact).then(|| (fact, Self::Equals(value.clone()), result))
            }
            _ => is_fact(node).then_some((node, Self::Truthy, true)),
        }
    }

    #[inline]
    pub fn passes(&self, value: &Value) -> bool {
        match self {
            Self::Truthy => value.is_true(),
            Self::Equals(other) => value.equals(other),
        }
    }

    /// Whether a value can come closer to passing without passing.
    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Equals(Value::Number(_)))
    }
}

/// A change of a fact that can help.
#[derive(Clone, Debug, PartialEq)]
pub enum Want {
    Passes(Test, bool),
    Up,
    Down,
    Any,
}

impl Want {
    /// Whether the effect, which writes the wanted fact, can make the change.
    pub fn is_served_by(&self, effect: &Effect) -> bool {
        match (self, assigned(effect), increment(effect)) {
            (Self::Passes(test, result), Some(value), _) => test.passes(value) == *result,
            (Self::Up, _, Some(change)) => change > 0.0,
            (Self::Down, _, Some(change)) => change < 0.0,
            _ => true,
        }
    }

    fn reversed(&self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            _ => Self::Any,
        }
    }
}

/// The constant that the effect assigns.
pub fn assigned(effect: &Effect) -> Option<&Value> {
    match (effect.assign, &effect.value.root) {
        (Assign::Set, Node::Constant(value)) => Some(value),
        _ => None,
    }
}

/// The constant that the effect adds.
pub fn increment(effect: &Effect) -> Option<f64> {
    match (effect.assign, &effect.value.root) {
        (Assign::Add, Node::Constant(value)) => value.as_number(),
        (Assign::Subtract, Node::Constant(value)) => value.as_number().map(|number| -number),
        _ => None,
    }
}

/// The parts of a condition that must all hold.
pub fn conjuncts(node: &Node) -> Vec<&Node> {
    match node {
        Node::And(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![node],
    }
}

/// The facts that must hold an object for the node to have an answer.
pub fn holders<'a>(node: &'a Node, found: &mut Vec<&'a Node>) {
    match node {
        Node::FactOf(holder, _) if Key::direct(holder).is_some() => found.push(holder),
        Node::And(_) | Node::Or(_) | Node::If(_) => holders(&node.children()[0], found),
        Node::Count(..) | Node::Initial(..) => {}
        _ => node.children().iter().for_each(|child| holders(child, found)),
    }
}

/// The changes that can help some expressions.
#[derive(Debug, Default)]
pub struct Wants(pub Vec<(Key, Want)>);

impl Wants {
    /// Adds the changes that can give a condition this result.
    pub fn condition(&mut self, node: &Node, result: bool) {
        if let Some((fact, test, passes)) = Test::of(node) {
            let want =
                if test.is_numeric() { Want::Any } else { Want::Passes(test, passes == result) };
            return self.value(fact, &want);
        }
        match node {
            Node::Not(inner) => self.condition(inner, !result),
            // Helping a nested part can expose a later one that has no answer.
            Node::And(parts) | Node::Or(parts) if !parts.iter().any(short_circuits) => {
                parts.iter().for_each(|part| self.condition(part, result));
            }
            Node::Binary(operator, sides) => {
                let want = match operator {
                    Operator::Greater | Operator::GreaterOrEqual => Want::Up,
                    Operator::Less | Operator::LessOrEqual => Want::Down,
                    _ => Want::Any,
                };
                let want = if result { want } else { want.reversed() };
                self.value(&sides[0], &want);
                self.value(&sides[1], &want.reversed());
            }
            _ => self.value(node, &Want::Any),
        }
    }

    /// Adds the changes that can change a value as wanted.
    pub fn value(&mut self, node: &Node, want: &Want) {
        self.0.extend(Key::all(node).into_iter().map(|key| (key, want.clone())));
        match (node, want) {
            (Node::Initial(..), _) => {}
            (Node::Negate(inner), _) => self.value(inner, &want.reversed()),
            (Node::Binary(Operator::Add, sides), _) => {
                sides.iter().for_each(|side| self.value(side, want));
            }
            (Node::Binary(Operator::Subtract, sides), _) => {
                self.value(&sides[0], want);
                self.value(&sides[1], &want.reversed());
            }
            (Node::Count(_, filter), Want::Up) => self.condition(filter, true),
            // A filter with no answer counts as false too, so only a plain test has a direction.
            (Node::Count(_, filter), Want::Down) if Test::of(filter).is_some() => {
                self.condition(filter, false);
            }
            _ => match scaled(node) {
                Some((factor, inner)) if factor < 0.0 => self.value(inner, &want.reversed()),
                Some((_, inner)) => self.value(inner, want),
                None => node.children().iter().for_each(|child| self.value(child, &Want::Any)),
            },
        }
    }
}

/// Reads a node as a constant times something.
pub fn scaled(node: &Node) -> Option<(f64, &Node)> {
    let Node::Binary(Operator::Multiply, sides) = node else { return None };
    let ([Node::Constant(factor), inner] | [inner, Node::Constant(factor)]) = &**sides else {
        return None;
    };
    Some((factor.as_number()?, inner))
}

fn short_circuits(node: &Node) -> bool {
    node.any(&|node| matches!(node, Node::And(_) | Node::Or(_)))
}
