//! Actions in the form that a search runs.

use std::ptr;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::checks::Checks;
use super::code::{Code, Lowering, Member};
use super::layout::is_kept;
use super::masks::Masks;
use super::relevance::{Relevance, collisions};
use super::wants::{Key, assigned};
use crate::expr::{Assign, Node, Operator};
use crate::model::{Action, Bar, Name, ObjectId, Snapshot, Targeting, Value};

/// Where an effect stores its value.
#[derive(Clone, Debug)]
pub enum Place {
    Slot(usize),
    Member(Member),
    /// Nowhere, since nothing reads it. The code gives the value that it starts with.
    Unread(Code),
}

/// An effect on anything but flags.
#[derive(Clone, Debug)]
pub struct Write {
    pub place: Place,
    pub assign: Assign,
    pub value: Code,
    /// Its index among the action's effects.
    pub effect: usize,
    /// The fact's name, if another write may turn out to go to the same fact.
    pub contested: Option<Name>,
}

/// A write of constants as `(word, kept, added)`: the slot becomes `kept * slot + added`.
pub type Count = (usize, f64, f64);

impl Write {
    pub fn as_count(&self) -> Option<Count> {
        let (Place::Slot(word), Code::Constant(value)) = (&self.place, &self.value) else {
            return None;
        };
        let number = value.as_float()?;
        match self.assign {
            Assign::Set => Some((*word, 0.0, number)),
            Assign::Add => Some((*word, 1.0, number)),
            Assign::Subtract => Some((*word, 1.0, -number)),
            Assign::Multiply => None,
        }
    }
}

/// An action's cost.
#[derive(Clone, Debug)]
pub enum Price {
    /// Not negative.
    Constant(f64),
    /// `1 + distance / speed`.
    Walk,
    Formula(Code),
}

/// Where an action's targets come from.
#[derive(Clone, Debug)]
pub enum Aim {
    Nothing,
    /// The group with this index in the task.
    Group(usize),
    Object(ObjectId),
    Fact(Code),
    /// Each position in the list that the code gives.
    Points(Box<Code>),
}

/// A compiled action. One op serves all of the action's targets.
#[derive(Clone, Debug)]
pub struct Op {
    /// The action's index in the caller's list.
    pub index: usize,
    pub action: Arc<Action>,
    pub checks: Checks,
    pub sets: Masks,
    /// The flags of the first word that it turns on, and off.
    pub first_sets: (u64, u64),
    pub writes: Vec<Write>,
    /// Those of the writes that only add or assign a constant number.
    pub counts: SmallVec<[Count; 3]>,
    pub price: Price,
    pub reach: Option<Code>,
    pub aim: Aim,
    /// Whether a farther target may cost less, in a way that can be told without script.
    pub ranks_by_cost: bool,
    /// Whether its targets are chosen by where they are, so that an explanation counts why each fails.
    pub weighs_places: bool,
    /// Whether it can run on either or neither of two targets with the same facts, paths and script aside.
    pub judges_by_facts: bool,
    /// Whether the state after it depends on `distance`.
    pub writes_distance: bool,
}

impl Op {
    pub fn new(
        index: usize,
        action: &Arc<Action>,
        relevance: &Relevance,
        lowering: &mut Lowering<'_>,
        groups: &mut IndexSet<Name, FxBuildHasher>,
    ) -> Self {
        let layout = lowering.layout;
        let (mut sets, mut writes, mut writes_distance) = (Masks::default(), Vec::new(), false);
        for (position, (effect, may_collide)) in
            action.effects.iter().zip(collisions(action)).enumerate()
        {
            if !is_kept(effect, relevance) {
                continue;
            }
            let fact = &effect.fact.root;
            let slot = Key::direct(fact).and_then(|key| layout.slot(key));
            let place = match (fact, slot, Key::direct(fact).zip(assigned(effect))) {
                (Node::FactOf(holder, name), ..) => Place::Member(lowering.member(holder, *name)),
                (_, Some(word), _) => Place::Slot(word),
                (_, None, Some((key, value))) => {
                    layout
                        .flags_of(key)
                        .for_each(|(flag, test)| sets.add(flag, test.passes(value)));
                    continue;
                }
                (_, None, None) => Place::Unread(lowering.value(fact)),
            };
            writes_distance |=
                layout.reads(fact).distance || layout.reads(&effect.value.root).distance;
            let contested = may_collide.then(|| Key::all(fact)[0].name());
            let value = lowering.value(&effect.value.root);
            writes.push(Write { place, assign: effect.assign, value, effect: position, contested });
        }
        let price = match action.cost.as_ref().map(|cost| lowering.value(&cost.root)) {
            None if action.walks => Price::Walk,
            None => Price::Constant(1.0),
            Some(Code::Constant(value)) if value.as_number().is_some_and(|cost| cost >= 0.0) => {
                Price::Constant(value.as_number().unwrap_or_default())
            }
            Some(code) => Price::Formula(code),
        };
        let aim = match &action.targeting {
            Targeting::None => Aim::Nothing,
            Targeting::Object(id) => Aim::Object(*id),
            Targeting::Fact(fact) => Aim::Fact(lowering.value(&fact.root)),
            Targeting::Points(points) => Aim::Points(lowering.value(&points.root).into()),
            Targeting::Group(group) => Aim::Group(groups.insert_full(*group).0),
        };
        let checks = Checks::new(&action.requires, lowering);
        let is_stored = |node: &Node| {
            *node == Node::Target && action.effects.iter().any(|it| ptr::eq(&it.value.root, node))
        };
        let counts = writes.iter().filter_map(Write::as_count).collect();
        Self {
            index,
            action: action.clone(),
            checks,
            first_sets: sets.0.iter().find(|mask| mask.0 == 0).map_or((0, 0), |it| (it.1, it.2)),
            sets,
            writes,
            counts,
            price,
            reach: action.reach_from.as_ref().map(|reach| lowering.value(&reach.root)),
            aim,
            ranks_by_cost: action.cost.as_ref().is_some_and(|cost| {
                !layout.reads(&cost.root).script && !favours_the_nearest(&cost.root)
            }),
            weighs_places: action.weighs_places(),
            judges_by_facts: action
                .expressions()
                .all(|it| it.root.knows_target_by_facts() || is_stored(&it.root)),
            writes_distance,
        }
    }

    /// The bar that covers all of its targets, if there is one.
    pub fn bar<'a>(&self, snapshot: &'a Snapshot) -> Option<&'a Bar> {
        let only = matches!(self.aim, Aim::Nothing).then_some(Value::Null);
        snapshot
            .bars
            .iter()
            .find(|bar| bar.action == self.index && (bar.target.is_none() || bar.target == only))
    }

    /// Whether it has no target and no lambda, and one cost.
    pub fn is_plain(&self) -> bool {
        matches!((&self.aim, &self.price), (Aim::Nothing, Price::Constant(_)))
            && self.action.lambdas == 0
    }
}

/// Whether a cost plainly depends on the target only by growing with `distance`.
fn favours_the_nearest(cost: &Node) -> bool {
    let is_positive = |node: &Node| {
        *node == Node::Speed || matches!(node, Node::Constant(Value::Number(it)) if *it > 0.0)
    };
    if let Node::Binary(operator, sides) = cost {
        let [left, right] = &**sides;
        match operator {
            Operator::Add => return favours_the_nearest(left) && favours_the_nearest(right),
            Operator::Multiply | Operator::Divide if is_positive(right) => {
                return favours_the_nearest(left);
            }
            Operator::Multiply if is_positive(left) => return favours_the_nearest(right),
            _ => {}
        }
    }
    *cost == Node::Distance || !cost.any(&|node| matches!(node, Node::Target | Node::Distance))
}
