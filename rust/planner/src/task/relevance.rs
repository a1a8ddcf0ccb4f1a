//! Finds the actions and facts that can matter to a goal, by chaining back from it.
//!
//! An action matters only if it moves a fact the way that something wants. Taking every other
//! action out of a plan leaves each condition at least as true, and the plan no dearer.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::wants::{Key, Want, Wants, conjuncts};
use crate::expr::{Aggregate, Assign, Dependency, Effect, Node, Operator, TableOp};
use crate::model::{Action, Goal, Value};

/// A fact that is wanted in more ways than this is wanted in every way, since each way takes a pass
/// over its writers.
const MAX_WANTS: usize = 64;

/// The effects that may write each fact, with their actions' indices.
pub type Writers<'a> = FxHashMap<Key, Vec<(usize, &'a Effect)>>;

pub fn writers<'a>(actions: impl Iterator<Item = &'a Action>) -> Writers<'a> {
    let mut writers = Writers::default();
    for (index, action) in actions.enumerate() {
        for effect in &action.effects {
            for key in Key::all(&effect.fact.root) {
                writers.entry(key).or_default().push((index, effect));
            }
        }
    }
    writers
}

/// What can matter.
pub struct Relevance {
    /// Indices, in order.
    pub actions: Vec<usize>,
    /// A lambda can read any fact, so nothing is left out.
    pub sees_all: bool,
    wanted: FxHashMap<Key, Vec<Want>>,
}

impl Relevance {
    pub fn of(actions: &[Arc<Action>], goal: &Goal) -> Self {
        let writers = writers(actions.iter().map(|action| &**action));
        let spoils = |(_, effect): &(usize, &Effect)| {
            effect.assign == Assign::Set && !is_number(&effect.value.root)
        };
        let spoilt = writers.iter().filter(|(_, effects)| effects.iter().any(spoils));
        let mut chain = Chain {
            actions,
            may_be_no_number: spoilt.map(|(&key, _)| key).collect(),
            writers: &writers,
            taken: vec![false; actions.len()],
            wanted: FxHashMap::default(),
            pending: Wants::default(),
            walking: Walking::Idle,
            sees_all: false,
        };
        for condition in &goal.conditions {
            chain.require(&condition.root);
        }
        chain.finish();
        let Chain { taken, wanted, sees_all, .. } = chain;
        let actions = (0..actions.len()).filter(|&index| sees_all || taken[index]).collect();
        Self { actions, sees_all, wanted }
    }

    /// Whether anything that matters reads the fact.
    pub fn tracks(&self, key: Key) -> bool {
        self.sees_all || self.wanted.contains_key(&key)
    }
}

/// How much it matters where the agent stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Walking {
    Idle,
    /// Only walks at the usual rate depend on it, and a detour at that rate is no short cut.
    Costs,
    Matters,
}

struct Chain<'a> {
    actions: &'a [Arc<Action>],
    writers: &'a Writers<'a>,
    may_be_no_number: FxHashSet<Key>,
    taken: Vec<bool>,
    wanted: FxHashMap<Key, Vec<Want>>,
    pending: Wants,
    walking: Walking,
    sees_all: bool,
}

impl Chain<'_> {
    fn finish(&mut self) {
        loop {
            while let Some((key, want)) = self.pending.0.pop() {
                self.want(key, want);
            }
            let before = self.walking;
            for (index, action) in self.actions.iter().enumerate() {
                let is_a_way_there = action.effects.is_empty() || !walks_at_usual_rate(action);
                let moves =
                    before == Walking::Matters || before == Walking::Costs && is_a_way_there;
                if action.walks && moves {
                    self.take(index);
                }
            }
            if self.pending.0.is_empty() && before == self.walking {
                return;
            }
        }
    }

    fn want(&mut self, key: Key, want: Want) {
        let wants = self.wanted.entry(key).or_default();
        if wants.contains(&want) || wants.contains(&Want::Any) {
            return;
        }
        let (is_first, want) =
            (wants.is_empty(), if wants.len() < MAX_WANTS { want } else { Want::Any });
        wants.push(want.clone());
        for &(index, effect) in self.writers.get(&key).into_iter().flatten() {
            // After such an effect, a change the wrong way may turn out to have helped.
            let scrambles = match want {
                Want::Passes(..) => effect.assign != Assign::Set,
                _ => effect.assign == Assign::Multiply,
            };
            if scrambles {
                self.pending.0.push((key, Want::Any));
            }
            if want.is_served_by(effect) {
                self.take(index);
            }
            // An action that is taken later finds the fact wanted, and reads the value then.
            if is_first && self.taken[index] {
                self.read(&effect.value.root);
            }
        }
    }

    fn take(&mut self, index: usize) {
        if std::mem::replace(&mut self.taken[index], true) {
            return;
        }
        let action = &self.actions[index];
        self.sees_all |= action.lambdas > 0;
        action.requires.iter().for_each(|condition| self.require(&condition.root));
        if let Some(targets) = action.targeting.expression() {
            self.read(&targets.root);
        }
        if action.walks {
            let usual = walks_at_usual_rate(action);
            self.walking = self.walking.max(if usual { Walking::Costs } else { Walking::Matters });
        }
        action.of_walk().for_each(|it| self.read(&it.root));
        match &action.cost {
            Some(cost) if action.walks => self.pending.value(&cost.root, &Want::Any),
            Some(cost) => self.read(&cost.root),
            None => {}
        }
        for (effect, may_collide) in action.effects.iter().zip(collisions(action)) {
            self.take_effect(effect, may_collide);
        }
    }

    /// Even an effect that nothing reads must have an answer.
    fn take_effect(&mut self, effect: &Effect, may_collide: bool) {
        let keys = Key::all(&effect.fact.root);
        effect.fact.root.children().iter().for_each(|holder| self.read(holder));
        if keys.iter().any(|key| self.wanted.contains_key(key)) || !always_answers(effect) {
            self.read(&effect.value.root);
        }
        for key in keys {
            if may_collide || effect.assign != Assign::Set && self.may_be_no_number.contains(&key) {
                self.pending.0.push((key, Want::Any));
            }
        }
    }

    fn require(&mut self, condition: &Node) {
        self.note_place(condition);
        conjuncts(condition).into_iter().for_each(|part| self.pending.condition(part, true));
    }

    fn read(&mut self, node: &Node) {
        self.note_place(node);
        self.pending.value(node, &Want::Any);
    }

    fn note_place(&mut self, node: &Node) {
        if reads_place(node) {
            self.walking = Walking::Matters;
        }
    }
}

/// Whether the effect stores a plain value, which it can always do if it can find the fact.
pub fn always_answers(effect: &Effect) -> bool {
    let value = &effect.value.root;
    effect.assign == Assign::Set && value.children().is_empty()
}

/// For each of the action's effects, whether another may turn out to write the same fact.
pub fn collisions(action: &Action) -> impl Iterator<Item = bool> {
    let is_direct = |effect: &Effect| Key::direct(&effect.fact.root).is_some();
    // By fact: how many effects may write it through an object, and how many name it outright.
    let mut counts = FxHashMap::<Key, [usize; 2]>::default();
    if !action.effects.iter().all(is_direct) {
        for effect in &action.effects {
            for key in Key::all(&effect.fact.root) {
                counts.entry(key).or_default()[usize::from(is_direct(effect))] += 1;
            }
        }
    }
    action.effects.iter().map(move |effect| {
        let collides = |&[indirect, direct]: &[usize; 2]| indirect > 0 && indirect + direct > 1;
        Key::all(&effect.fact.root).iter().any(|key| counts.get(key).is_some_and(collides))
    })
}

/// Whether the node's value, if it has one, is sure to work in arithmetic.
fn is_number(node: &Node) -> bool {
    is_arithmetic(node) || matches!(node, Node::Constant(value) if value.as_number().is_some())
}

/// Whether the node plainly stands for a quantity.
pub fn is_arithmetic(node: &Node) -> bool {
    use Operator::{Add, Divide, Multiply, Remainder, Subtract};
    matches!(
        node,
        Node::Constant(Value::Number(_))
            | Node::Binary(Add | Subtract | Multiply | Divide | Remainder, _)
            | Node::Negate(_)
            | Node::Function(..)
            | Node::Aggregate(Aggregate::Count | Aggregate::Sum, ..)
            | Node::Table(TableOp::Total, _)
    )
}

fn reads_place(node: &Node) -> bool {
    node.dependencies().any(|it| matches!(it, Dependency::Here | Dependency::Distance))
}

/// Whether the cost is `distance / speed` plus something that does not depend on the place. An
/// action's own speed counts as `speed`, or a limp would make every errand near the way matter to
/// every goal.
fn walks_at_usual_rate(action: &Action) -> bool {
    fn is_usual(node: &Node, has_own_speed: bool) -> bool {
        let Node::Binary(operator, sides) = node else { return false };
        let is_speed = sides[1] == Node::Speed || has_own_speed && !reads_place(&sides[1]);
        let is_sum =
            |side: usize| is_usual(&sides[side], has_own_speed) && !reads_place(&sides[1 - side]);
        *operator == Operator::Divide && sides[0] == Node::Distance && is_speed
            || *operator == Operator::Add && (0..2).any(is_sum)
    }
    action.cost.as_ref().is_none_or(|cost| is_usual(&cost.root, action.speed_from.is_some()))
}
