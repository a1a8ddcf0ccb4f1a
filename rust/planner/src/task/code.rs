//! Expressions with their facts resolved to places in a packed state.

use rustc_hash::FxHashMap;

use super::layout::{Flag, Layout, Reads};
use super::wants::Key;
use crate::expr::{Aggregate, Function, Node, Operator, Spatial, TableOp};
use crate::model::{Name, TOLERANCE, Value};

/// A compiled [`Node`].
#[derive(Clone, Debug)]
pub enum Code {
    Constant(Value),
    /// The value with this index among those that a search works out at its start.
    Fixed(usize),
    /// Whether the flag has this value.
    Flag(Flag, bool),
    /// The value in this word.
    Slot(usize),
    /// A slot compared with a constant, and the comparison in full for a slot that is no number.
    Bounded(Bound, Box<Code>),
    FactOf(Box<Member>),
    Target,
    It,
    Here,
    Distance,
    Not(Box<Code>),
    Binary(Operator, Box<[Code; 2]>),
    /// `and` if the decisive value is false, `or` if it is true.
    Logic(bool, Vec<Code>),
    If(Box<[Code; 3]>),
    Function(&'static Function, Vec<Code>),
    Table(TableOp, Box<[Code]>),
    Spatial(Spatial, Box<[Code]>),
    Total(Box<Total>),
    /// An `initial(x)` that depends on the step.
    Initial(Box<Node>),
    Script(Name, Vec<Code>),
}

/// Says that a slot's excess over `offset` lies inside, or outside, `low..=high`.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub word: usize,
    pub offset: f64,
    pub low: f64,
    pub high: f64,
    pub inside: bool,
}

impl Bound {
    #[inline]
    pub fn admits(&self, number: f64) -> bool {
        let excess = number - self.offset;
        ((self.low <= excess) & (excess <= self.high)) == self.inside
    }

    /// The numbers whose excess lies in `low..=high`, but for rounding.
    pub fn interval(&self) -> (f64, f64) {
        // A strict bound is one step from the tolerance, which the sum would round away.
        let (least, most) = (self.offset + self.low, self.offset + self.high);
        (
            if self.low > 0.0 { least.next_up() } else { least },
            if self.high < 0.0 { most.next_down() } else { most },
        )
    }
}

/// A `count`, a `sum` or a `nearest`.
#[derive(Clone, Debug)]
pub struct Total {
    pub aggregate: Aggregate,
    pub group: Name,
    pub term: Code,
    /// The index of its tally, if the term reads nothing in the state but the member's own facts.
    pub tally: Option<u32>,
}

/// A fact of the object that `holder` yields.
#[derive(Clone, Debug)]
pub struct Member {
    pub holder: Code,
    pub name: Name,
    /// Its index among the members that change.
    pub index: Option<u32>,
    /// Its word, should the object be the actor.
    pub own: Option<usize>,
}

/// What `left - right` must lie in, or out of, for a comparison to hold.
pub fn excess_range(operator: Operator) -> Option<(f64, f64, bool)> {
    Some(match operator {
        Operator::Equal => (-TOLERANCE, TOLERANCE, true),
        Operator::NotEqual => (-TOLERANCE, TOLERANCE, false),
        Operator::Less => (f64::NEG_INFINITY, (-TOLERANCE).next_down(), true),
        Operator::LessOrEqual => (f64::NEG_INFINITY, TOLERANCE, true),
        Operator::Greater => (TOLERANCE.next_up(), f64::INFINITY, true),
        Operator::GreaterOrEqual => (-TOLERANCE, f64::INFINITY, true),
        _ => return None,
    })
}

/// Turns nodes into code.
pub struct Lowering<'a> {
    pub layout: &'a Layout,
    /// The expressions that keep one value throughout a search.
    pub fixed: Vec<Node>,
    fixed_by_shape: FxHashMap<String, usize>,
    pub tallies: FxHashMap<String, u32>,
}

impl<'a> Lowering<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            fixed: Vec::new(),
            fixed_by_shape: FxHashMap::default(),
            tallies: FxHashMap::default(),
        }
    }

    /// Code whose truth is the node's.
    pub fn truth(&mut self, node: &Node) -> Code {
        if let Some((flag, value)) = self.layout.flag(node) {
            return Code::Flag(flag, value);
        }
        match self.value(node) {
            Code::Slot(word) => {
                let bound =
                    Bound { word, offset: 0.0, low: -TOLERANCE, high: TOLERANCE, inside: false };
                Code::Bounded(bound, Box::new(Code::Slot(word)))
            }
            code => code,
        }
    }

    /// Code whose value is the node's.
    pub fn value(&mut self, node: &Node) -> Code {
        if let Node::Constant(value) = node {
            return Code::Constant(value.clone());
        }
        if self.layout.is_fixed(node) {
            return Code::Fixed(self.fix(node));
        }
        if let Some(key) = Key::direct(node) {
            return Code::Slot(
                self.layout.slot(key).expect("a fact read for its value has a slot"),
            );
        }
        if let Some((flag, value)) = self.layout.flag(node) {
            return Code::Flag(flag, value);
        }
        match node {
            Node::FactOf(holder, name) => Code::FactOf(Box::new(self.member(holder, *name))),
            Node::Target => Code::Target,
            Node::It => Code::It,
            Node::Here => Code::Here,
            Node::Distance => Code::Distance,
            Node::Not(inner) => match self.truth(inner) {
                Code::Bounded(bound, general) => Code::Bounded(
                    Bound { inside: !bound.inside, ..bound },
                    Box::new(Code::Not(general)),
                ),
                inner => Code::Not(Box::new(inner)),
            },
            Node::Negate(inner) => {
                let sides = [Code::Constant(0.0.into()), self.value(inner)];
                Code::Binary(Operator::Subtract, Box::new(sides))
            }
            Node::Binary(operator, sides) => {
                binary(*operator, sides.each_ref().map(|side| self.value(side)))
            }
            Node::And(parts) | Node::Or(parts) => {
                let parts = parts.iter().map(|part| self.truth(part)).collect();
                Code::Logic(matches!(node, Node::Or(_)), parts)
            }
            Node::If(parts) => Code::If(Box::new([
                self.truth(&parts[0]),
                self.value(&parts[1]),
                self.value(&parts[2]),
            ])),
            Node::Function(function, arguments) => Code::Function(function, self.values(arguments)),
            Node::Table(operation, arguments) => {
                Code::Table(operation.clone(), self.values(arguments).into())
            }
            Node::Aggregate(aggregate, group, term) => {
                let tally =
                    (*aggregate != Aggregate::Nearest).then(|| self.tally(node, term)).flatten();
                let term =
                    if aggregate.takes_condition() { self.truth(term) } else { self.value(term) };
                Code::Total(Box::new(Total { aggregate: *aggregate, group: *group, term, tally }))
            }
            Node::Spatial(spatial, arguments) => {
                Code::Spatial(*spatial, self.values(arguments).into())
            }
            Node::Script(function, arguments) => Code::Script(*function, self.values(arguments)),
            Node::Initial(..) => Code::Initial(Box::new(node.clone())),
            Node::Constant(_)
            | Node::Fact(_)
            | Node::WorldFact(_)
            | Node::Actor
            | Node::Speed
            | Node::Delta => unreachable!("it is fixed, or has a slot"),
        }
    }

    pub fn member(&mut self, holder: &Node, name: Name) -> Member {
        let index = self.layout.members.get_index_of(&name).map(|index| index as u32);
        let own = self.layout.slot(Key::Own(name)).filter(|_| *holder != Node::Target);
        Member { holder: self.value(holder), name, index, own }
    }

    fn values(&mut self, nodes: &[Node]) -> Vec<Code> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn tally(&mut self, total: &Node, term: &Node) -> Option<u32> {
        let is_on_state_alone =
            self.layout.reads(total) == Reads { state: true, ..Reads::default() };
        let next = self.tallies.len() as u32;
        (is_on_state_alone && self.layout.depends_on_member_alone(term))
            .then(|| *self.tallies.entry(format!("{total:?}")).or_insert(next))
    }

    fn fix(&mut self, node: &Node) -> usize {
        *self.fixed_by_shape.entry(format!("{node:?}")).or_insert_with(|| {
            self.fixed.push(node.clone());
            self.fixed.len() - 1
        })
    }
}

fn binary(operator: Operator, sides: [Code; 2]) -> Code {
    let bound = excess_range(operator).and_then(|(low, high, inside)| match &sides {
        [Code::Slot(word), Code::Constant(value)] => {
            Some(Bound { word: *word, offset: value.as_float()?, low, high, inside })
        }
        [Code::Constant(value), Code::Slot(word)] => {
            Some(Bound { word: *word, offset: value.as_float()?, low: -high, high: -low, inside })
        }
        _ => None,
    });
    let general = Code::Binary(operator, Box::new(sides));
    match bound {
        Some(bound) => Code::Bounded(bound, Box::new(general)),
        None => general,
    }
}
