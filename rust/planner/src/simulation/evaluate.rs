//! What expressions and effects come to in a state.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Change, Changes, Simulation};
use crate::expr::{
    Aggregate, Dependency, Draft, Effect, NoAnswer, Node, Operator, Spatial, nearest,
};
use crate::host::{Caller, Host, Later};
use crate::model::{Name, ObjectId, Owner, Position, Text, Value};

/// From this many members on, a group's totals are shared.
const LARGE_GROUP: usize = 32;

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
    /// Whether `here` is at the target.
    pub is_at_target: bool,
}

impl Context<'_> {
    /// The context of a goal's expressions.
    pub const GOAL: Context<'static> = Context {
        caller: Caller::Goal,
        target: &Value::Null,
        distance: 0.0,
        delta: 0.0,
        it: None,
        is_at_target: false,
    };
}

impl<'a> Context<'a> {
    /// The context of a step's expressions.
    pub fn step(action: usize, target: &'a Value, distance: f64) -> Self {
        Self { caller: Caller::Action(action), target, distance, ..Context::GOAL }
    }
}

impl Simulation<'_> {
    /// Evaluates an expression.
    pub fn evaluate(
        &self,
        node: &Node,
        context: Context<'_>,
        host: &mut dyn Host,
    ) -> Result<Value, NoAnswer> {
        let mut value = |node: &Node| self.evaluate(node, context, host);
        let read = |owner, name| self.fact(owner, name).ok_or(NoAnswer::ThroughNull(name));
        Ok(match node {
            Node::Constant(constant) => constant.clone(),
            Node::Fact(name) => read(Owner::Object(self.snapshot.actor), *name)?,
            Node::WorldFact(name) => read(Owner::World, *name)?,
            Node::FactOf(holder, name) => match value(holder)? {
                Value::Object(id) => read(Owner::Object(id), *name)?,
                Value::Table(table) => table.value(name.as_str()),
                _ => return Err(NoAnswer::ThroughNull(*name)),
            },
            Node::Table(operation, arguments) => operation
                .apply(&arguments.iter().map(value).collect::<Result<SmallVec<[_; 2]>, _>>()?)?,
            Node::Actor => Value::Object(self.snapshot.actor),
            Node::Target => context.target.clone(),
            Node::It => context.it.map_or(Value::Null, Value::Object),
            Node::Here => Value::Position(self.here_in(context)),
            Node::Spatial(spatial, arguments) => {
                let is_at_target = context.is_at_target || *spatial == Spatial::AtTarget;
                let argument = |index: usize, host: &mut dyn Host| {
                    self.evaluate(&arguments[index], Context { is_at_target, ..context }, host)
                };
                spatial.apply(self.snapshot, arguments.len(), &argument, host)?
            }
            Node::Aggregate(Aggregate::Nearest, group, term) => {
                nearest(self.snapshot, (*group, self.here_in(context)), |id| {
                    Ok(self.evaluate(term, Context { it: Some(id), ..context }, host)?.is_true())
                })?
            }
            Node::Speed => Value::Number(self.snapshot.speed),
            Node::Distance => Value::Number(context.distance),
            Node::Delta => Value::Number(context.delta),
            Node::Not(inner) => Value::Bool(!value(inner)?.is_true()),
            Node::Negate(inner) => Value::Number(0.0 - value(inner)?.number()?),
            Node::Binary(operator @ (Operator::Equal | Operator::NotEqual), sides)
                if sides.contains(&Node::Here) =>
            {
                let place = value(&sides[usize::from(sides[0] == Node::Here)])?;
                Value::Bool(
                    self.snapshot.is_at(self.here_in(context), &place)
                        == (*operator == Operator::Equal),
                )
            }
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
                function.apply(&numbers.collect::<Result<SmallVec<[f64; 4]>, _>>()?)?
            }
            Node::Aggregate(aggregate, group, term) => {
                let mut add_up = || {
                    let mut total = 0.0;
                    for id in self.snapshot.known_members(*group) {
                        let term = self.evaluate(term, Context { it: Some(id), ..context }, host);
                        total += aggregate.share(term.as_ref())?;
                    }
                    Ok::<_, NoAnswer>(total)
                };
                Value::finite(match self.members_alike_for_all(*group, term) {
                    Some(members) => {
                        let facts = || term.dependencies().flat_map(Dependency::facts);
                        let reads = || facts().map(|it| it.name()).collect();
                        self.snapshot.objects.totals().get_or_work_out(
                            members,
                            (node, reads),
                            add_up,
                        )?
                    }
                    None => add_up()?,
                })?
            }
            Node::Initial(key, inner) => {
                match self.snapshot.initial.iter().find(|fixed| fixed.0 == *key) {
                    Some((_, fixed)) => fixed.clone(),
                    None => Simulation::new(self.snapshot).evaluate(
                        inner,
                        Context { is_at_target: false, ..context },
                        host,
                    )?,
                }
            }
            Node::Script(function, arguments) => {
                let arguments: SmallVec<[Value; 4]> = arguments
                    .iter()
                    .map(|it| value(it).map(Value::or_null))
                    .collect::<Result<_, _>>()?;
                host.call(context.caller, *function, &arguments)?
                    .ok_or(NoAnswer::Script(*function))?
            }
        })
    }

    fn here_in(&self, context: Context<'_>) -> Position {
        if context.is_at_target { self.snapshot.at_target(context.target) } else { self.here() }
    }

    /// A large group's members, if the term comes to the same on them whoever asks.
    fn members_alike_for_all(&self, group: Name, term: &Node) -> Option<&Arc<[ObjectId]>> {
        let is_of_member = |it| matches!(it, Dependency::It | Dependency::Fact(_, Some(Node::It)));
        self.snapshot.groups.list(group).filter(|members| {
            members.len() >= LARGE_GROUP
                && self.snapshot.known.is_none()
                && self.changes.is_empty()
                && term.dependencies().all(is_of_member)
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

    /// Whose fact a node names, and which. For an entry of a table that is the table, with the key.
    fn locate(
        &self,
        node: &Node,
        context: Context<'_>,
        host: &mut dyn Host,
    ) -> Result<(Owner, Name, Option<Text>), NoAnswer> {
        let (table, key) = match node {
            Node::Fact(name) => return Ok((Owner::Object(self.snapshot.actor), *name, None)),
            Node::WorldFact(name) => return Ok((Owner::World, *name, None)),
            Node::FactOf(holder, name) => match self.evaluate(holder, context, host)? {
                Value::Object(id) => return Ok((Owner::Object(id), *name, None)),
                Value::Table(_) => (&**holder, name.as_str().into()),
                _ => return Err(NoAnswer::ThroughNull(*name)),
            },
            _ => {
                let (table, key) = node.as_entry().ok_or(NoAnswer::NotATable)?;
                (table, self.evaluate(key, context, host)?.key()?.clone())
            }
        };
        match self.locate(table, context, host)? {
            (owner, name, None) => Ok((owner, name, Some(key))),
            _ => Err(NoAnswer::NotATable),
        }
    }

    /// What the effects would write, each fact once.
    pub fn effects(
        &self,
        effects: &[Effect],
        context: Context<'_>,
        host: &mut dyn Host,
    ) -> Result<Changes, NoAnswer> {
        let mut drafts = SmallVec::<[(Owner, Name, Draft); 4]>::new();
        for Effect { fact, assign, value, .. } in effects {
            let (owner, name, key) = self.locate(&fact.root, context, host)?;
            let earlier = drafts.iter().position(|it| (it.0, it.1) == (owner, name));
            let index = earlier.unwrap_or(drafts.len());
            if earlier.is_none() {
                let before = self.fact(owner, name).ok_or(NoAnswer::ThroughNull(name))?;
                drafts.push((owner, name, Draft::new(before)));
            }
            let draft = &mut drafts[index].2;
            if !draft.admits(*assign, key.as_ref()) {
                return Err(NoAnswer::DoubleWrite(name));
            }
            draft.write(*assign, key.as_ref(), &self.evaluate(&value.root, context, host)?)?;
        }
        let change = |(owner, name, Draft { value, .. })| Change { owner, name, value };
        Ok(drafts.into_iter().map(change).collect())
    }
}
