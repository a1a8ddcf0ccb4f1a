//! Evaluates compiled expressions in a packed state, by the rules of [`Simulation`].

use std::borrow::Cow;

use smallvec::SmallVec;

use super::store::Entry;
use super::{Scene, Store, cell};
use crate::expr::{Aggregate, NoAnswer, Operator, Spatial, TableOp, nearest};
use crate::host::{Host, Later, NoHost};
use crate::model::{ObjectId, Owner, Position, Value};
use crate::simulation::{Change, Context, Simulation};
use crate::task::{Code, Key, Member, Total, is_set};

type Answer<T> = Result<T, NoAnswer>;

/// A state, with the meaning of the built-in names.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub scene: Scene<'a>,
    pub store: &'a Store,
    pub words: &'a [u64],
    pub context: Context<'a>,
}

impl<'a> Frame<'a> {
    /// The state as the goal sees it.
    #[inline]
    pub fn new(scene: Scene<'a>, store: &'a Store, words: &'a [u64]) -> Self {
        Self { scene, store, words, context: Context::GOAL }
    }

    /// The state as a step of the op at this position sees it.
    #[inline]
    pub fn step(self, op: usize, target: &'a Value, distance: f64) -> Self {
        Self { context: Context::step(self.scene.task.ops[op].index, target, distance), ..self }
    }

    #[inline]
    pub fn walked_to(&self) -> Option<Position> {
        let place = self.store.unpack(self.words[self.scene.task.layout.walked_to?]);
        if let Value::Position(position) = *place { Some(position) } else { None }
    }

    #[inline]
    pub fn here(&self) -> Position {
        match self.context.is_at_target {
            true => self.scene.snapshot.at_target(self.context.target),
            false => self.walked_to().unwrap_or(self.scene.snapshot.here),
        }
    }

    #[inline]
    pub fn overlay(&self) -> &'a [Entry] {
        self.scene.task.layout.overlay.map_or(&[], |word| self.store.overlay(self.words[word]))
    }

    /// The whole state, as a lambda sees it.
    pub fn simulation(&self) -> Simulation<'a> {
        let Scene { task, snapshot } = self.scene;
        let mut state = Simulation { walked_to: self.walked_to(), ..Simulation::new(snapshot) };
        let slots = task.layout.slots.iter().zip(&self.words[task.layout.slot_words()]).map(
            |(key, &cell)| {
                let owner = if matches!(key, Key::World(_)) {
                    Owner::World
                } else {
                    Owner::Object(snapshot.actor)
                };
                (owner, key.name(), cell)
            },
        );
        let grounded = self.store.object_words.iter();
        let grounded = grounded.map(|(&(id, member), &word)| (id, member, self.words[word]));
        let members = self.overlay().iter().copied().chain(grounded).map(|(id, member, cell)| {
            (Owner::Object(id), task.layout.members[member as usize], cell)
        });
        for (owner, name, cell) in slots.chain(members) {
            let value = self.store.unpack(cell).into_owned();
            if snapshot.facts(owner).is_none_or(|facts| facts.value(name) != value) {
                state.changes.push(Change { owner, name, value });
            }
        }
        state
    }

    /// Whether a condition that calls no script holds.
    #[inline]
    pub fn passes(&self, code: &'a Code) -> bool {
        self.truth(code, &mut NoHost) == Ok(true)
    }

    /// Whether a condition holds. One with no answer does not.
    #[inline]
    pub fn holds(&self, code: &'a Code, host: &mut dyn Host) -> Result<bool, Later> {
        match self.truth(code, host) {
            Err(NoAnswer::Later) => Err(Later),
            result => Ok(result == Ok(true)),
        }
    }

    #[inline]
    pub fn truth(&self, code: &'a Code, host: &mut dyn Host) -> Answer<bool> {
        if let Code::Bounded(bound, _) = code
            && let Some(number) = cell::number(self.words[bound.word])
        {
            return Ok(bound.admits(number));
        }
        Ok(self.value(code, host)?.is_true())
    }

    #[inline]
    pub fn number(&self, code: &'a Code, host: &mut dyn Host) -> Answer<f64> {
        match code {
            Code::Constant(value) => value.number(),
            Code::Slot(word) => self.store.number(self.words[*word]).ok_or(NoAnswer::NotANumber),
            _ => self.value(code, host)?.number(),
        }
    }

    #[inline]
    pub fn value(&self, code: &'a Code, host: &mut dyn Host) -> Answer<Cow<'a, Value>> {
        match code {
            Code::Constant(value) => Ok(Cow::Borrowed(value)),
            Code::Fixed(index) => {
                self.store.fixed[*index].as_ref().map(Cow::Borrowed).map_err(|&cause| cause)
            }
            Code::Slot(word) => Ok(self.store.unpack(self.words[*word])),
            Code::Target => Ok(Cow::Borrowed(self.context.target)),
            _ => self.compute(code, host),
        }
    }

    fn compute(&self, code: &'a Code, host: &mut dyn Host) -> Answer<Cow<'a, Value>> {
        Ok(Cow::Owned(match code {
            Code::Constant(_) | Code::Fixed(_) | Code::Slot(_) | Code::Target => {
                return self.value(code, host);
            }
            Code::Flag(flag, value) => Value::Bool(is_set(self.words, *flag) == *value),
            Code::Bounded(_, general) => Value::Bool(self.value(general, host)?.is_true()),
            Code::FactOf(member) => match &*self.value(&member.holder, host)? {
                Value::Object(id) => return self.member(*id, member),
                Value::Table(table) => table.value(member.name.as_str()),
                _ => return Err(NoAnswer::ThroughNull(member.name)),
            },
            Code::It => self.context.it.map_or(Value::Null, Value::Object),
            Code::Here => Value::Position(self.here()),
            Code::Distance => Value::Number(self.context.distance),
            Code::Not(inner) => Value::Bool(!self.truth(inner, host)?),
            Code::Binary(operator @ (Operator::Equal | Operator::NotEqual), sides) => {
                let are_equal = match &**sides {
                    [Code::Here, place] | [place, Code::Here] => {
                        self.scene.snapshot.is_at(self.here(), &*self.value(place, host)?)
                    }
                    [left, right] => self.value(left, host)?.equals(&*self.value(right, host)?),
                };
                Value::Bool(are_equal == (*operator == Operator::Equal))
            }
            Code::Binary(operator, sides) => {
                let (left, right) = (self.number(&sides[0], host)?, self.number(&sides[1], host)?);
                operator.apply(&Value::Number(left), &Value::Number(right))?
            }
            Code::Logic(decisive, parts) => {
                for part in parts {
                    if self.truth(part, host)? == *decisive {
                        return Ok(Cow::Owned(Value::Bool(*decisive)));
                    }
                }
                Value::Bool(!decisive)
            }
            Code::If(parts) => {
                return self.value(&parts[if self.truth(&parts[0], host)? { 1 } else { 2 }], host);
            }
            Code::Function(function, arguments) => {
                let numbers = arguments.iter().map(|argument| self.number(argument, host));
                function.apply(&numbers.collect::<Answer<SmallVec<[f64; 4]>>>()?)?
            }
            Code::Table(operation, arguments) => self.operate(operation, arguments, host)?,
            Code::Spatial(spatial, arguments) => self.measure(*spatial, arguments, host)?,
            Code::Total(total) if total.aggregate == Aggregate::Nearest => {
                self.nearest(total, host)?
            }
            Code::Total(total) => Value::finite(self.total(total, host)?)?,
            Code::Initial(node) => {
                Simulation::new(self.scene.snapshot).evaluate(node, self.context, host)?
            }
            Code::Script(function, arguments) => {
                let values = arguments
                    .iter()
                    .map(|argument| Ok(self.value(argument, host)?.into_owned().or_null()));
                let values = values.collect::<Answer<SmallVec<[Value; 4]>>>()?;
                host.call(self.context.caller, *function, &values)?
                    .ok_or(NoAnswer::Script(*function))?
            }
        }))
    }

    #[inline(never)]
    fn operate(
        &self,
        operation: &TableOp,
        arguments: &'a [Code],
        host: &mut dyn Host,
    ) -> Answer<Value> {
        self.store.charge(30 * arguments.len());
        let values = arguments.iter().map(|it| self.value(it, host).map(Cow::into_owned));
        operation.apply(&values.collect::<Answer<SmallVec<[Value; 2]>>>()?)
    }

    #[inline(never)]
    fn measure(
        &self,
        spatial: Spatial,
        arguments: &'a [Code],
        host: &mut dyn Host,
    ) -> Answer<Value> {
        let is_at_target = self.context.is_at_target || spatial == Spatial::AtTarget;
        let frame = Self { context: Context { is_at_target, ..self.context }, ..*self };
        let argument = |index: usize, host: &mut dyn Host| {
            frame.value(&arguments[index], host).map(Cow::into_owned)
        };
        let value = spatial.apply(self.scene.snapshot, arguments.len(), &argument, host)?;
        self.store.charge(if let Value::List(points) = &value {
            200 * points.items().len()
        } else {
            40
        });
        Ok(value)
    }

    #[inline(never)]
    fn nearest(&self, total: &'a Total, host: &mut dyn Host) -> Answer<Value> {
        let snapshot = self.scene.snapshot;
        self.store.charge(30 * snapshot.groups.members(total.group).len());
        nearest(snapshot, (total.group, self.here()), |id| {
            Self { context: Context { it: Some(id), ..self.context }, ..*self }
                .truth(&total.term, host)
        })
    }

    fn total(&self, total: &'a Total, host: &mut dyn Host) -> Answer<f64> {
        let snapshot = self.scene.snapshot;
        let mut members = snapshot.known_members(total.group);
        let mut share = |id| {
            let frame = Self { context: Context { it: Some(id), ..self.context }, ..*self };
            self.store.charge(25);
            total.aggregate.share(frame.value(&total.term, host).as_deref())
        };
        match total.tally.and_then(|index| self.store.tally(index)) {
            Some(mut tally) => {
                self.store.charge(50 + snapshot.groups.members(total.group).len());
                tally.total(members, (self.overlay(), snapshot.actor), share)
            }
            None => members.try_fold(0.0, |sum, id| Ok(sum + share(id)?)),
        }
    }

    /// What the state holds for an object's fact, if it holds anything.
    #[inline]
    fn object_cell(&self, key: (ObjectId, u32)) -> Option<u64> {
        if let Some(&word) = self.store.object_words.get(&key) {
            return Some(self.words[word]);
        }
        let overlay = self.overlay();
        let at = overlay.binary_search_by_key(&key, |entry| (entry.0, entry.1)).ok()?;
        Some(overlay[at].2)
    }

    /// The object whose fact is meant.
    #[inline]
    pub fn holder(&self, member: &'a Member, host: &mut dyn Host) -> Answer<ObjectId> {
        self.value(&member.holder, host)?.as_object().ok_or(NoAnswer::ThroughNull(member.name))
    }

    #[inline]
    pub fn member(&self, id: ObjectId, member: &Member) -> Answer<Cow<'a, Value>> {
        let snapshot = self.scene.snapshot;
        let changed = if id == snapshot.actor {
            member.own.map(|word| self.words[word])
        } else {
            member.index.and_then(|index| self.object_cell((id, index)))
        };
        if let Some(cell) = changed {
            return Ok(self.store.unpack(cell));
        }
        let object = snapshot.objects.get(id).ok_or(NoAnswer::ThroughNull(member.name))?;
        Ok(Cow::Borrowed(object.facts.get(member.name).unwrap_or(&Value::Absent)))
    }
}
