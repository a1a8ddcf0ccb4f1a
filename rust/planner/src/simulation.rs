//! The meaning of a plan: a snapshot, and steps applied to it one by one.
//!
//! This is the plain definition, which agents use to score goals, recheck plans and compute real
//! effects. A search runs a compiled form of the same rules, and is tested against this one.

use smallvec::SmallVec;

use crate::expr::{Assign, Effect, NoAnswer, Node};
use crate::host::{Caller, Host, Later, Leg};
use crate::model::{Action, Name, ObjectId, Owner, Position, Snapshot, Targeting, Travel, Value};

/// A fact with a new value.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// Whose fact it is.
    pub owner: Owner,
    /// Which fact.
    pub name: Name,
    /// What it now holds.
    pub value: Value,
}

/// The facts that a few steps write.
pub type Changes = SmallVec<[Change; 4]>;

/// What the built-in names mean in one evaluation.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// Whose script functions are called.
    pub caller: Caller,
    /// `target`.
    pub target: &'a Value,
    /// `distance`.
    pub distance: f64,
    /// `delta`.
    pub delta: f64,
    /// `it`.
    pub it: Option<ObjectId>,
}

impl Context<'_> {
    /// The context of a goal's expressions.
    pub const GOAL: Context<'static> =
        Context { caller: Caller::Goal, target: &Value::Null, distance: 0.0, delta: 0.0, it: None };
}

impl<'a> Context<'a> {
    /// The context of a step's expressions.
    pub fn step(action: usize, target: &'a Value, distance: f64) -> Self {
        Self { caller: Caller::Action(action), target, distance, ..Context::GOAL }
    }
}

/// Why a step cannot be taken in some state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// The target is gone, unnoticed, claimed or barred, or its fact no longer holds it.
    Target,
    /// No path comes within reach.
    NoPath,
    /// The requirement with this index is false or has no answer.
    Requirement(usize),
    /// The lambda with this index refuses.
    Lambda(u32),
    /// The cost is negative or has no answer.
    Cost,
    /// An effect has no answer.
    Effect(NoAnswer),
    /// The host will answer later.
    Later,
}

impl From<Later> for Refusal {
    fn from(_: Later) -> Self {
        Self::Later
    }
}

/// A state that steps lead to.
#[derive(Clone, Debug)]
pub struct Simulation<'a> {
    /// Where it began.
    pub snapshot: &'a Snapshot,
    /// The facts written since, each once.
    pub changes: Changes,
    /// The target that the agent last walked to, if it has walked.
    pub walked_to: Option<Position>,
}

impl<'a> Simulation<'a> {
    /// The state before any step.
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, changes: Changes::new(), walked_to: None }
    }

    /// Where the agent stands.
    pub fn here(&self) -> Position {
        self.walked_to.unwrap_or(self.snapshot.here)
    }

    /// A fact's value; `None` if its owner is gone.
    pub fn fact(&self, owner: Owner, name: Name) -> Option<Value> {
        match self.changes.iter().find(|change| change.name == name && change.owner == owner) {
            Some(change) => Some(change.value.clone()),
            None => self.snapshot.facts(owner).map(|facts| facts.value(name)),
        }
    }

    /// Evaluates an expression.
    pub fn evaluate(
        &self,
        node: &Node,
        context: Context<'_>,
        host: &mut dyn Host,
    ) -> Result<Value, NoAnswer> {
        let mut value = |node: &Node| self.evaluate(node, context, host);
        Ok(match node {
            Node::Constant(constant) => constant.clone(),
            Node::Fact(_) | Node::WorldFact(_) | Node::FactOf(..) => {
                let (owner, name) = self.locate(node, context, host)?;
                self.fact(owner, name).ok_or(NoAnswer::ThroughNull(name))?
            }
            Node::Actor => Value::Object(self.snapshot.actor),
            Node::Target => context.target.clone(),
            Node::It => context.it.map_or(Value::Null, Value::Object),
            Node::Here => Value::Position(self.here()),
            Node::Speed => Value::Number(self.snapshot.speed),
            Node::Distance => Value::Number(context.distance),
            Node::Delta => Value::Number(context.delta),
            Node::Not(inner) => Value::Bool(!value(inner)?.is_true()),
            Node::Negate(inner) => Value::Number(0.0 - value(inner)?.number()?),
            Node::Binary(operator, sides) => {
                operator.apply(&value(&sides[0])?, &value(&sides[1])?)?
            }
            Node::And(parts) | Node::Or(parts) => {
                let decisive = matches!(node, Node::Or(_));
                for part in parts {
                    if value(part)?.is_true() == decisive {
                        return Ok(Value::Bool(decisive));
                    }
                }
                Value::Bool(!decisive)
            }
            Node::If(parts) => {
                let branch = if value(&parts[0])?.is_true() { 1 } else { 2 };
                value(&parts[branch])?
            }
            Node::Function(function, arguments) => {
                let numbers = arguments.iter().map(|argument| value(argument)?.number());
                Value::finite(function.apply(&numbers.collect::<Result<SmallVec<[f64; 4]>, _>>()?))?
            }
            Node::Count(group, filter) => {
                let mut count = 0.0;
                for id in self.snapshot.known_members(*group) {
                    if self.holds(filter, Context { it: Some(id), ..context }, host)? {
                        count += 1.0;
                    }
                }
                Value::Number(count)
            }
            Node::Initial(key, inner) => {
                match self.snapshot.initial.iter().find(|fixed| fixed.0 == *key) {
                    Some((_, fixed)) => fixed.clone(),
                    None => Simulation::new(self.snapshot).evaluate(inner, context, host)?,
                }
            }
            Node::Script(function, arguments) => {
                let arguments: SmallVec<[Value; 4]> =
                    arguments.iter().map(value).collect::<Result<_, _>>()?;
                host.call(context.caller, *function, &arguments)?
                    .ok_or(NoAnswer::Script(*function))?
            }
        })
    }

    /// Whether a condition holds. One with no answer does not.
    pub fn holds(
        &self,
        node: &Node,
        context: Context<'_>,
        host: &mut dyn Host,
    ) -> Result<bool, Later> {
        match self.evaluate(node, context, host) {
            Err(NoAnswer::Later) => Err(Later),
            result => Ok(result.is_ok_and(|value| value.is_true())),
        }
    }

    /// Whose fact a node names, and which.
    pub fn locate(
        &self,
        node: &Node,
        context: Context<'_>,
        host: &mut dyn Host,
    ) -> Result<(Owner, Name), NoAnswer> {
        match node {
            Node::Fact(name) => Ok((Owner::Object(self.snapshot.actor), *name)),
            Node::WorldFact(name) => Ok((Owner::World, *name)),
            Node::FactOf(holder, name) => {
                let object = self.evaluate(holder, context, host)?.as_object();
                Ok((Owner::Object(object.ok_or(NoAnswer::ThroughNull(*name))?), *name))
            }
            _ => unreachable!("the parser allows only a fact on the left of an effect"),
        }
    }

    /// What the effects would write, each fact once.
    pub fn effects(
        &self,
        effects: &[Effect],
        context: Context<'_>,
        host: &mut dyn Host,
    ) -> Result<Changes, NoAnswer> {
        let mut changes = Changes::new();
        let mut adds_up = SmallVec::<[bool; 8]>::new();
        for effect in effects {
            let (owner, name) = self.locate(&effect.fact.root, context, host)?;
            let adds = matches!(effect.assign, Assign::Add | Assign::Subtract);
            let earlier =
                changes.iter().position(|change| change.name == name && change.owner == owner);
            let before = match earlier {
                Some(index) if adds && adds_up[index] => changes[index].value.clone(),
                Some(_) => return Err(NoAnswer::DoubleWrite(name)),
                None => self.fact(owner, name).ok_or(NoAnswer::ThroughNull(name))?,
            };
            let operand = self.evaluate(&effect.value.root, context, host)?;
            let value = match effect.assign {
                Assign::Set => operand,
                Assign::Add => Value::finite(before.number()? + operand.number()?)?,
                Assign::Subtract => Value::finite(before.number()? - operand.number()?)?,
                Assign::Multiply => Value::finite(before.number()? * operand.number()?)?,
            };
            match earlier {
                Some(index) => changes[index].value = value,
                None => {
                    changes.push(Change { owner, name, value });
                    adds_up.push(adds);
                }
            }
        }
        Ok(changes)
    }

    /// Where the action would walk to reach `target`; `None` if it stays where it is.
    pub fn leg(&self, action: &Action, target: &Value) -> Option<Leg> {
        let (from, to) = (self.here(), self.snapshot.position_of(target)?);
        let reach = action.reach.unwrap_or(self.snapshot.default_reach);
        let walks = action.walks && from.distance_to(to) > reach;
        walks.then_some(Leg { from, to, reach, is_first: self.walked_to.is_none() })
    }

    /// The step's `distance`; `None` if no path comes within reach.
    pub fn distance(
        &self,
        action: &Action,
        target: &Value,
        host: &mut dyn Host,
    ) -> Result<Option<f64>, Later> {
        if !action.walks {
            let to = self.snapshot.position_of(target);
            return Ok(Some(to.map_or(0.0, |to| self.here().distance_to(to))));
        }
        match (self.leg(action, target), self.snapshot.travel) {
            (None, _) => Ok(Some(0.0)),
            (Some(leg), Travel::Straight) => Ok(Some(leg.from.distance_to(leg.to))),
            (Some(leg), Travel::Paths { .. }) => host.distance(&leg),
        }
    }

    /// Checks everything that a step needs, given its distance, and returns its cost.
    pub fn permits(
        &self,
        index: usize,
        action: &Action,
        target: &Value,
        distance: f64,
        host: &mut dyn Host,
    ) -> Result<f64, Refusal> {
        let context = Context::step(index, target, distance);
        self.snapshot.availability(index, action, target).map_err(|_| Refusal::Target)?;
        if let Targeting::Fact(fact) = &action.targeting {
            match self.evaluate(&fact.root, context, host) {
                Err(NoAnswer::Later) => return Err(Refusal::Later),
                held if held.as_ref() != Ok(target) => return Err(Refusal::Target),
                _ => {}
            }
        }
        for (position, requirement) in action.requires.iter().enumerate() {
            if !self.holds(&requirement.root, context, host)? {
                return Err(Refusal::Requirement(position));
            }
        }
        for lambda in 0..action.lambdas {
            if !host.allows(index, lambda, self, target)? {
                return Err(Refusal::Lambda(lambda));
            }
        }
        let cost = match &action.cost {
            Some(cost) => self.evaluate(&cost.root, context, host).and_then(|value| value.number()),
            None if action.walks && distance > 0.0 => Ok(1.0 + distance / self.snapshot.speed),
            None => Ok(1.0),
        };
        match cost {
            Ok(cost) if cost >= 0.0 && cost.is_finite() => Ok(cost),
            Err(NoAnswer::Later) => Err(Refusal::Later),
            _ => Err(Refusal::Cost),
        }
    }

    /// Moves to the state after a step, without asking whether the step is permitted.
    pub fn apply(
        &mut self,
        index: usize,
        action: &Action,
        target: &Value,
        distance: f64,
        host: &mut dyn Host,
    ) -> Result<(), Refusal> {
        let changes =
            match self.effects(&action.effects, Context::step(index, target, distance), host) {
                Ok(changes) => changes,
                Err(NoAnswer::Later) => return Err(Refusal::Later),
                Err(cause) => return Err(Refusal::Effect(cause)),
            };
        if let Some(leg) = self.leg(action, target) {
            self.walked_to = Some(leg.to);
        }
        for change in changes {
            self.changes.retain(|old| old.name != change.name || old.owner != change.owner);
            self.changes.push(change);
        }
        Ok(())
    }

    /// Takes a step if it can be taken, and returns its cost.
    pub fn step(
        &mut self,
        index: usize,
        action: &Action,
        target: &Value,
        host: &mut dyn Host,
    ) -> Result<f64, Refusal> {
        let distance = self.distance(action, target, host)?.ok_or(Refusal::NoPath)?;
        let cost = self.permits(index, action, target, distance, host)?;
        self.apply(index, action, target, distance, host)?;
        Ok(cost)
    }
}
