//! Which changes of which facts can help an expression, and which effects make such changes.

pub use crate::expr::FactKey as Key;
use crate::expr::{Aggregate, Assign, Effect, Node, Operator};
use crate::model::Value;

/// A question about one value that always has an answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Truthy,
    Equals(Value),
}

impl Test {
    /// Reads a condition as a fact, a test of it, and the result that makes the condition true.
    pub fn of(node: &Node) -> Option<(&Node, Self, bool)> {
        let is_fact = |node: &Node| Key::of(node).is_some();
        if let Node::Not(inner) = node {
            return Self::of(inner).map(|(fact, test, result)| (fact, test, !result));
        }
        let Node::Binary(operator @ (Operator::Equal | Operator::NotEqual), sides) = node else {
            return is_fact(node).then_some((node, Self::Truthy, true));
        };
        let ([fact, Node::Constant(value)] | [Node::Constant(value), fact]) = &**sides else {
            return None;
        };
        is_fact(fact).then(|| (fact, Self::Equals(value.clone()), *operator == Operator::Equal))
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
    effect.value.root.as_constant().filter(|_| effect.assign == Assign::Set)
}

/// The constant that the effect adds.
pub fn increment(effect: &Effect) -> Option<f64> {
    let number = effect.value.root.as_constant()?.as_number()?;
    match effect.assign {
        Assign::Add => Some(number),
        Assign::Subtract => Some(-number),
        Assign::Set | Assign::Multiply => None,
    }
}

/// The parts of a condition that must all hold.
pub fn conjuncts(node: &Node) -> Vec<&Node> {
    if let Node::And(parts) = node {
        parts.iter().flat_map(conjuncts).collect()
    } else {
        vec![node]
    }
}

/// The facts that must hold an object for the node to have an answer.
pub fn holders<'a>(node: &'a Node, found: &mut Vec<&'a Node>) {
    if let Node::FactOf(holder, _) = node
        && Key::direct(holder).is_some()
    {
        found.push(holder);
    }
    node.strict_children().iter().for_each(|child| holders(child, found));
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
        if let Node::Not(inner) = node {
            self.condition(inner, !result);
        } else if let Node::And(parts) | Node::Or(parts) = node
            // Helping a nested part can expose a later one that has no answer.
            && !parts.iter().any(short_circuits)
        {
            parts.iter().for_each(|part| self.condition(part, result));
        } else if let Node::Binary(operator, sides) = node {
            let want = match operator {
                Operator::Greater | Operator::GreaterOrEqual => Want::Up,
                Operator::Less | Operator::LessOrEqual => Want::Down,
                _ => Want::Any,
            };
            let want = if result { want } else { want.reversed() };
            self.value(&sides[0], &want);
            self.value(&sides[1], &want.reversed());
        } else {
            self.value(node, &Want::Any);
        }
    }

    /// Adds the changes that can change a value as wanted.
    pub fn value(&mut self, node: &Node, want: &Want) {
        self.0.extend(Key::all(node).into_iter().map(|key| (key, want.clone())));
        match node {
            Node::Initial(..) => {}
            Node::Negate(inner) => self.value(inner, &want.reversed()),
            Node::Binary(Operator::Add, sides) => {
                sides.iter().for_each(|side| self.value(side, want));
            }
            Node::Binary(Operator::Subtract, sides) => {
                self.value(&sides[0], want);
                self.value(&sides[1], &want.reversed());
            }
            Node::Binary(..) => match scaled(node) {
                Some((factor, inner)) if factor < 0.0 => self.value(inner, &want.reversed()),
                Some((_, inner)) => self.value(inner, want),
                None => self.anything_beneath(node),
            },
            Node::Aggregate(Aggregate::Count, _, filter) => match want {
                Want::Up => self.condition(filter, true),
                // A filter with no answer counts as false too, so only a plain test has a direction.
                Want::Down if Test::of(filter).is_some() => self.condition(filter, false),
                Want::Down | Want::Passes(..) | Want::Any => self.anything_beneath(node),
            },
            Node::Aggregate(Aggregate::Sum, _, term) => self.value(term, want),
            Node::FactOf(..)
            | Node::Not(_)
            | Node::And(_)
            | Node::Or(_)
            | Node::If(_)
            | Node::Function(..)
            | Node::Table(..)
            | Node::Spatial(..)
            | Node::Aggregate(Aggregate::Nearest, ..)
            | Node::Script(..) => self.anything_beneath(node),
            Node::Constant(_)
            | Node::Fact(_)
            | Node::WorldFact(_)
            | Node::Actor
            | Node::Target
            | Node::It
            | Node::Here
            | Node::Speed
            | Node::Distance
            | Node::Delta => {}
        }
    }

    /// Whether the effect can make one of the changes.
    pub fn is_served_by(&self, effect: &Effect) -> bool {
        let written = Key::of(effect.written());
        let is_entry = effect.fact.root.as_entry().is_some();
        self.0
            .iter()
            .any(|(key, want)| written == Some(*key) && (is_entry || want.is_served_by(effect)))
    }

    fn anything_beneath(&mut self, node: &Node) {
        node.children().iter().for_each(|child| self.value(child, &Want::Any));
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
