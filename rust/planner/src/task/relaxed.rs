//! The task as heuristics see it: needs, the ops that can meet each, and nothing ever undone.
//!
//! Conditions on targets, places and script are left out, which only makes the task easier. So are
//! those that would take too long to link: many conditions on a fact that many ops write would take
//! the square of the task's size.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::checks::{Check, Checks, Stage};
use super::code::{Code, Lowering, excess_range};
use super::gain::gain;
use super::op::Op;
use super::relevance::{Writers, is_arithmetic, writers};
use super::wants::{Key, Test, Want, Wants, assigned, holders};
use crate::expr::{Node, Operator};
use crate::model::{Action, Targeting, Value};

/// How many effects linking may look at: so many, and so many for each that the task has.
const ALLOWANCE: (usize, usize) = (200_000, 64);

/// A link is kept both ways, in lists that may have room for twice as many.
const LINK_BYTES: usize = 4 * size_of::<(usize, f64)>();

/// How to tell whether a state meets a need.
#[derive(Clone, Debug)]
pub enum Probe {
    Holds(Code),
    /// The first side must exceed the second by this much.
    Exceeds([Code; 2], f64),
}

/// Something that the goal or an op requires.
#[derive(Clone, Debug)]
pub struct Need {
    pub probe: Probe,
    /// The ops that can meet it, each with the most that one use closes the gap by.
    pub providers: Vec<(usize, f64)>,
    /// The ops that require it.
    pub users: Vec<usize>,
}

/// An op's side of the same relations.
#[derive(Clone, Debug, Default)]
pub struct Links {
    pub needs: Vec<usize>,
    pub provides: Vec<(usize, f64)>,
}

#[derive(Clone, Debug, Default)]
pub struct Relaxed {
    pub needs: Vec<Need>,
    pub ops: Vec<Links>,
    /// The goal's needs, each with the index of its condition.
    pub goal: Vec<(usize, usize)>,
}

impl Relaxed {
    /// Its links take `max_bytes` at most.
    pub fn new(ops: &[Op], goal: &Checks, lowering: &mut Lowering<'_>, max_bytes: usize) -> Self {
        let writers = writers(ops.iter().map(|op| &*op.action));
        let effects = |op: usize| ops[op].action.effects.len();
        let weight = |(key, writers): (&Key, &Vec<(usize, _)>)| {
            (*key, writers.iter().map(|it| effects(it.0)).sum())
        };
        let allowance = ALLOWANCE.0 + ALLOWANCE.1 * (0..ops.len()).map(effects).sum::<usize>();
        let mut builder = Builder {
            ops,
            weights: writers.iter().map(weight).collect(),
            allowance,
            links_left: max_bytes / LINK_BYTES,
            writers,
            lowering,
            needs: Vec::new(),
            known: FxHashMap::default(),
        };
        let mut relaxed = Self::default();
        for check in &goal.all {
            relaxed
                .goal
                .extend(builder.check(check).into_iter().map(|need| (need, check.condition)));
        }
        for op in ops {
            let mut needs: Vec<_> =
                op.checks.all.iter().flat_map(|check| builder.check(check)).collect();
            for holder in needed_holders(op) {
                if builder.lowering.layout.reads(holder).state {
                    needs.extend(builder.condition(holder));
                }
            }
            needs.sort_unstable();
            needs.dedup();
            relaxed.ops.push(Links { needs, provides: Vec::new() });
        }
        relaxed.needs = builder.needs;
        for (index, need) in relaxed.needs.iter().enumerate() {
            need.providers
                .iter()
                .for_each(|&(op, gain)| relaxed.ops[op].provides.push((index, gain)));
        }
        for (index, links) in relaxed.ops.iter().enumerate() {
            links.needs.iter().for_each(|&need| relaxed.needs[need].users.push(index));
        }
        relaxed
    }
}

/// The facts that must hold something for the op to run, beyond its checks on the state alone.
pub fn needed_holders(op: &Op) -> Vec<&Node> {
    let mut found = Vec::new();
    let hidden = op.checks.all.iter().filter(|check| check.stage > Stage::State);
    hidden.for_each(|check| holders(&check.node, &mut found));
    if let Targeting::Fact(fact) = &op.action.targeting {
        found.extend(Key::direct(&fact.root).map(|_| &fact.root));
    }
    found
}

/// The positions of the ops that can turn a condition from false to true, in order.
pub fn providers(condition: &Node, ops: &[Op], writers: &Writers<'_>) -> Vec<usize> {
    let mut wants = Wants::default();
    wants.condition(condition, true);
    let mut found = serving(&wants, writers);
    found.retain(|&op| !falsifies(&ops[op].action, condition));
    found
}

fn serving(wants: &Wants, writers: &Writers<'_>) -> Vec<usize> {
    let mut found = Vec::new();
    for (key, want) in &wants.0 {
        let effects = writers.get(key).into_iter().flatten();
        found.extend(effects.filter(|(_, effect)| want.is_served_by(effect)).map(|&(op, _)| op));
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// Whether the condition is sure to be false after the action.
fn falsifies(action: &Action, condition: &Node) -> bool {
    let mut objects = Vec::new();
    holders(condition, &mut objects);
    action.effects.iter().any(|effect| {
        let fact = &effect.fact.root;
        let Some(value) = assigned(effect).filter(|_| Key::direct(fact).is_some()) else {
            return false;
        };
        match (Test::of(condition), condition) {
            _ if objects.contains(&fact) => value.as_object().is_none(),
            (Some((tested, test, result)), _) => tested == fact && test.passes(value) != result,
            (None, Node::Binary(operator, sides)) => match &**sides {
                [held, Node::Target] | [Node::Target, held] if held == fact => {
                    *operator == Operator::Equal
                        && !matches!(value, Value::Object(_) | Value::Position(_))
                }
                [left, Node::Constant(right)] if left == fact => {
                    !operator.apply(value, right).is_ok_and(|result| result.is_true())
                }
                _ => false,
            },
            _ => false,
        }
    })
}

type Found = SmallVec<[usize; 2]>;

struct Builder<'a, 'b> {
    ops: &'a [Op],
    writers: Writers<'a>,
    /// By fact: how many effects its writers have.
    weights: FxHashMap<Key, usize>,
    allowance: usize,
    links_left: usize,
    lowering: &'a mut Lowering<'b>,
    needs: Vec<Need>,
    known: FxHashMap<Shape, Found>,
}

#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Flag(u32, bool),
    Other(String),
}

impl Builder<'_, '_> {
    fn check(&mut self, check: &Check) -> Found {
        let is_on_facts =
            check.stage == Stage::State && !self.lowering.layout.reads(&check.node).here;
        if is_on_facts || check.stage == Stage::Flag {
            self.condition(&check.node)
        } else {
            Found::new()
        }
    }

    fn condition(&mut self, node: &Node) -> Found {
        let flag = self.lowering.layout.flag(node);
        let work = self.work(node);
        if flag.is_none() && work > self.allowance {
            return Found::new();
        }
        let shape = flag.map_or_else(
            || Shape::Other(format!("{node:?}")),
            |(flag, value)| Shape::Flag(flag, value),
        );
        if let Some(found) = self.known.get(&shape) {
            return found.clone();
        }
        let Some(left) = self.allowance.checked_sub(work) else { return Found::new() };
        self.allowance = left;
        let first = self.needs.len();
        match comparison(node).filter(|_| flag.is_none()) {
            Some(([left, right], low, high)) => {
                self.exceeds([left, right], low);
                self.exceeds([right, left], -high);
            }
            None => {
                let providers = providers(node, self.ops, &self.writers);
                let probe = Probe::Holds(self.lowering.truth(node));
                let providers = providers.into_iter().map(|op| (op, f64::INFINITY)).collect();
                self.needs.push(Need { probe, providers, users: Vec::new() });
            }
        }
        let links = self.needs[first..].iter().map(|need| need.providers.len()).sum();
        let Some(left) = self.links_left.checked_sub(links) else {
            self.needs.truncate(first);
            self.allowance = 0;
            return Found::new();
        };
        self.links_left = left;
        self.known.entry(shape).or_insert((first..self.needs.len()).collect()).clone()
    }

    /// About how many effects linking the condition looks at.
    fn work(&self, node: &Node) -> usize {
        let (mut reads, mut effects) = (0usize, 0usize);
        for key in node.dependencies().flat_map(|dependency| dependency.facts()) {
            (reads, effects) =
                (reads + 1, effects.saturating_add(*self.weights.get(&key).unwrap_or(&0)));
        }
        effects.saturating_mul(reads)
    }

    /// Adds one side of a comparison. Even an assignment that falls short narrows the gap.
    fn exceeds(&mut self, sides: [&Node; 2], margin: f64) {
        if margin == f64::NEG_INFINITY {
            return;
        }
        let mut wants = Wants::default();
        wants.value(sides[0], &Want::Up);
        wants.value(sides[1], &Want::Down);
        let candidates = serving(&wants, &self.writers);
        let layout = self.lowering.layout;
        let providers = candidates.into_iter().filter_map(|op| {
            let action = &self.ops[op].action;
            let gain = gain(sides[0], 1.0, action, layout) + gain(sides[1], -1.0, action, layout);
            (gain > 0.0).then_some((op, gain))
        });
        let providers = providers.collect();
        let probe = Probe::Exceeds(sides.map(|side| self.lowering.value(side)), margin);
        self.needs.push(Need { probe, providers, users: Vec::new() });
    }
}

/// Reads a condition as two numbers and the range that their difference must lie in.
pub fn comparison(node: &Node) -> Option<([&Node; 2], f64, f64)> {
    let Node::Binary(operator, sides) = node else { return None };
    let (low, high, inside) = excess_range(*operator)?;
    let is_numeric = *operator != Operator::Equal || sides.iter().any(is_arithmetic);
    (inside && is_numeric).then(|| (sides.each_ref(), low, high))
}
