//! Everything that one agent knows at one moment.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{
    Action, Bulk, Chance, Facts, Footholds, Groups, Item, Leg, Name, ObjectId, Objects, Owner,
    Position, Targeting, Text, Value,
};

/// How the cost of a walk is found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Travel {
    /// It is the length of the straight line.
    #[default]
    Straight,
    /// The host is asked.
    Paths {
        /// No answer is below this times the straight line, unless it is 0 for a target within
        /// reach. Answers need not be symmetric, nor obey the triangle inequality.
        least_per_unit: f64,
    },
}

/// An action that the agent may not use for now.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    /// The action's index.
    pub action: usize,
    /// The one target that is barred, or `None` for all.
    pub target: Option<Value>,
    /// Why, as words that follow the action's name: "is cooling down".
    pub reason: Text,
}

/// Why an action cannot use a target, whatever the facts are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unavailable<'a> {
    /// The value is no object or position, or the object is gone, or it is the actor itself.
    NoTarget,
    /// The agent has not noticed it.
    Unnoticed,
    /// Others, named here, hold all its places.
    Claimed(&'a Text),
    /// The action is barred on it.
    Barred(&'a Bar),
}

/// The immutable start of a search. A clone shares nearly everything.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Every object, the actor among them.
    pub objects: Objects,
    /// The groups of the agent's world.
    pub groups: Groups,
    /// The world's facts.
    pub world: Facts,
    /// The object whose facts are the agent's.
    pub actor: ObjectId,
    /// Where the agent plans from.
    pub here: Position,
    /// Where it stands, if that is only near `here`.
    pub stands_at: Option<Position>,
    /// The agent's speed.
    pub speed: f64,
    /// The reach of actions that give none.
    pub default_reach: f64,
    /// How walks are costed.
    pub travel: Travel,
    /// The objects that the agent has noticed, or `None` if it knows them all.
    pub known: Option<Arc<BTreeSet<ObjectId>>>,
    /// When it last noticed each object, by the clock that now says `now`.
    pub noticed_at: Option<Arc<BTreeMap<ObjectId, f64>>>,
    /// The agent's time.
    pub now: f64,
    /// What `random()` comes from.
    pub chance: Chance,
    /// The map that `target_points` are moved onto. Without one they stay where they are.
    pub footholds: Option<Arc<Footholds>>,
    /// The objects in which this agent holds a place.
    pub claims: SmallVec<[ObjectId; 2]>,
    /// The actions that it may not use.
    pub bars: Vec<Bar>,
    /// Fixed values of `initial(x)`, by the key of `x`. Any other is `x` in this snapshot.
    pub initial: SmallVec<[(Text, Value); 1]>,
    /// Set where no fact is known to hold a table, which spares a search the looking.
    pub lacks_tables: bool,
}

impl Snapshot {
    /// The owner's facts; `None` if it is an object that is gone.
    #[inline]
    pub fn facts(&self, owner: Owner) -> Option<&Facts> {
        match owner {
            Owner::World => Some(&self.world),
            Owner::Object(id) => self.objects.get(id).map(|object| &object.facts),
        }
    }

    /// The same, to be written. Clones of the snapshot keep what they had.
    pub fn facts_mut(&mut self, owner: Owner) -> Option<&mut Facts> {
        match owner {
            Owner::World => Some(&mut self.world),
            Owner::Object(id) => self.objects.get_mut(id).map(|object| &mut object.facts),
        }
    }

    /// Whether the agent may plan with the object.
    #[inline]
    pub(crate) fn knows(&self, id: ObjectId) -> bool {
        self.known.as_ref().is_none_or(|known| known.contains(&id))
    }

    /// The seconds since the agent noticed the object, if it has.
    pub fn age(&self, id: ObjectId) -> Option<f64> {
        Some(self.now - self.noticed_at.as_ref()?.get(&id)?)
    }

    /// Where `here` is at the end of a walk to the target.
    pub(crate) fn at_target(&self, target: &Value) -> Position {
        self.position_of(target).unwrap_or(self.here)
    }

    /// The members of a group that `count` sees: those known and in the game.
    pub(crate) fn known_members(&self, group: Name) -> impl Iterator<Item = ObjectId> {
        let in_game = |id| self.objects.get(id).is_some_and(|object| !object.absent);
        let members = self.groups.members(group).iter().copied();
        members.filter(move |&id| self.knows(id) && in_game(id))
    }

    /// Where a target is, if it is anywhere.
    #[inline]
    pub fn position_of(&self, target: &Value) -> Option<Position> {
        match target {
            Value::Object(id) => self.objects.get(*id)?.position,
            Value::Position(position) => Some(position.as_place()),
            _ => None,
        }
    }

    /// The way to a target with this reach, or else the default one, if the target is anywhere.
    #[inline]
    fn leg_to(&self, from: Position, target: &Value, reach: Option<f64>) -> Option<Leg> {
        let (to, bulk) = match target {
            Value::Object(id) => {
                self.objects.get(*id).and_then(|it| Some((it.position?, it.bulk.as_deref())))?
            }
            _ => (self.position_of(target)?, None),
        };
        let edges = Bulk::edges(bulk, reach);
        Some(Leg { from, to, reach: reach.unwrap_or(self.default_reach), edges })
    }

    /// The walk that a step with this reach needs after a walk to `walked_to`, if it may need one,
    /// and its length in a straight line. Only the host can tell whether a wall parts the agent
    /// from a target that is near.
    #[inline]
    pub(crate) fn leg(
        &self,
        walked_to: Option<Position>,
        target: &Value,
        reach: Option<f64>,
    ) -> Option<(Leg, f64)> {
        let mut leg = self.leg_to(walked_to.unwrap_or(self.here), target, reach)?;
        if let Some(at) = self.stands_at.filter(|&at| walked_to.is_none() && leg.is_near(at)) {
            leg.from = at;
        }
        let straight = leg.straight().cost;
        let may_be_walled_off =
            reach.is_none() && self.travel != Travel::Straight && leg.from != leg.to;
        (straight > 0.0 || may_be_walled_off).then_some((leg, straight))
    }

    /// `here == place`, which holds within the default reach.
    pub(crate) fn is_at(&self, here: Position, place: &Value) -> bool {
        self.leg_to(here, place, None)
            .is_some_and(|leg| Leg { reach: leg.reach + super::TOLERANCE, ..leg }.is_near(here))
    }

    /// Says whether the action at `index` may use `target`, which is null if it has none.
    pub fn availability(
        &self,
        index: usize,
        action: &Action,
        target: &Value,
    ) -> Result<(), Unavailable<'_>> {
        match (&action.targeting, target) {
            (Targeting::None, _)
            | (Targeting::Fact(_) | Targeting::Points(_), Value::Position(_)) => {}
            (targeting, &Value::Object(id)) => {
                let object =
                    self.objects.get(id).filter(|object| !object.absent && id != self.actor);
                object.ok_or(Unavailable::NoTarget)?;
                if !matches!(targeting, Targeting::Fact(_)) && !self.knows(id) {
                    return Err(Unavailable::Unnoticed);
                }
                if action.claims_target
                    && let Some(holders) = self.objects.claimed_by(id)
                    && !self.claims.contains(&id)
                {
                    return Err(Unavailable::Claimed(holders));
                }
            }
            _ => return Err(Unavailable::NoTarget),
        }
        let applies =
            |bar: &&Bar| bar.action == index && bar.target.as_ref().is_none_or(|t| t == target);
        self.bars.iter().find(applies).map_or(Ok(()), |bar| Err(Unavailable::Barred(bar)))
    }

    /// A value as an explanation writes it.
    pub fn describe(&self, value: &Value) -> String {
        match value {
            Value::Null | Value::Absent => "null".into(),
            Value::LargeInt(whole) => whole.to_string(),
            Value::Bool(flag) => flag.to_string(),
            Value::Number(number) if number.abs() >= 1e12 => format!("{number:e}"),
            Value::Number(number) => ((number * 1e6).round() / 1e6 + 0.0).to_string(),
            Value::Text(text) => format!("\"{text}\""),
            Value::Position(position) => position.to_string(),
            Value::Object(id) => {
                self.objects.get(*id).map_or("a freed object", |object| &object.name).into()
            }
            Value::Table(table) => {
                let entry = |(key, item): &(Text, Item)| {
                    format!("\"{key}\": {}", self.describe(&item.value))
                };
                format!("{{{}}}", Vec::from_iter(table.entries().iter().map(entry)).join(", "))
            }
            Value::List(list) => {
                let items = list.items().iter().map(|item| self.describe(&item.value));
                format!("[{}]", Vec::from_iter(items).join(", "))
            }
        }
    }
}
