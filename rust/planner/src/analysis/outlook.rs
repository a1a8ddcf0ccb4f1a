//! Evaluates compiled expressions over ranges, so that the result covers many states at once.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::range::{Others, Range};
use super::supply::Supply;
use crate::expr::{Aggregate, Operator, Spatial};
use crate::host::{Host, NoHost};
use crate::model::{Name, ObjectId, Value};
use crate::state::{Scene, Store};
use crate::task::{Code, Member, is_set};

/// What effects may have done to one fact of any object.
#[derive(Clone, Debug, PartialEq)]
pub struct Drift {
    /// What it may have been set to.
    pub set: Range,
    pub may_rise: bool,
    pub may_fall: bool,
}

/// The values that each part of a state may have.
#[derive(Debug, Default)]
pub struct Bounds {
    /// The flags that may be on, and those that may be off.
    pub on: Vec<u64>,
    pub off: Vec<u64>,
    /// By word.
    pub slots: Vec<Range>,
    pub members: Vec<Drift>,
    /// The members that may rise on single objects and their lookalikes, beside what their drift says of all.
    pub risers: FxHashSet<(ObjectId, u32)>,
    pub supply: Option<Box<Supply>>,
}

impl Bounds {
    pub fn allows(&self, flag: u32, value: bool) -> bool {
        is_set(if value { &self.on } else { &self.off }, flag)
    }
}

/// Many states, with the meaning of the built-in names.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub scene: Scene<'a>,
    pub store: &'a Store,
    /// Without bounds, any state at all.
    pub bounds: Option<&'a Bounds>,
    /// Without a target, any.
    pub target: Option<&'a Value>,
    it: Option<ObjectId>,
}

impl<'a> Outlook<'a> {
    pub fn new(scene: Scene<'a>, store: &'a Store, bounds: Option<&'a Bounds>) -> Self {
        Self { scene, store, bounds, target: None, it: None }
    }

    pub fn at(self, target: &'a Value) -> Self {
        Self { target: Some(target), ..self }
    }

    pub fn may_hold(&self, code: &Code) -> bool {
        match (code, self.bounds) {
            (&Code::Flag(flag, value), Some(bounds)) => bounds.allows(flag, value),
            _ => self.range(code).may_be(true),
        }
    }

    pub fn range(&self, code: &Code) -> Range {
        self.store.charge(15);
        match code {
            Code::Constant(value) => Range::of(value),
            Code::Fixed(index) => self.store.fixed[*index].as_ref().map_or(Range::EMPTY, Range::of),
            &Code::Flag(flag, value) => {
                let allows = |value| self.bounds.is_none_or(|bounds| bounds.allows(flag, value));
                Range::truths(allows(value), allows(!value))
            }
            Code::Slot(word) => self.slot(*word),
            Code::Bounded(_, general) => {
                let range = self.range(general);
                Range::truths(range.may_be(true), range.may_be(false))
            }
            Code::FactOf(member) => self.member(member),
            Code::Target => self.target.map_or(Range::THINGS, Range::of),
            Code::It => self.it.map_or(Range::THINGS, |id| Range::of(&Value::Object(id))),
            Code::Here => Range::THINGS,
            Code::Distance => Range::between(0.0, f64::INFINITY),
            Code::Not(inner) => {
                let inner = self.range(inner);
                Range::truths(inner.may_be(false), inner.may_be(true))
            }
            Code::Binary(operator, sides) => {
                self.range(&sides[0]).apply(*operator, &self.range(&sides[1]))
            }
            Code::Logic(decisive, parts) => {
                let (mut decides, mut goes_on) = (false, true);
                for part in parts {
                    let part = self.range(part);
                    decides |= goes_on && part.may_be(*decisive);
                    goes_on &= part.may_be(!decisive);
                }
                if *decisive {
                    Range::truths(decides, goes_on)
                } else {
                    Range::truths(goes_on, decides)
                }
            }
            Code::If(parts) => {
                let condition = self.range(&parts[0]);
                let branch = |truth, code| {
                    if condition.may_be(truth) { self.range(code) } else { Range::EMPTY }
                };
                branch(true, &parts[1]).join(&branch(false, &parts[2]))
            }
            Code::Function(function, arguments) => {
                let ranges: SmallVec<[Range; 3]> =
                    arguments.iter().map(|code| self.range(code)).collect();
                Range::call(function, &ranges)
            }
            Code::Table(operation, arguments) => {
                Range::operate(operation, arguments.iter().map(|code| self.range(code)))
            }
            Code::Total(total) => match total.aggregate {
                Aggregate::Count => self.count(total.group, &total.term),
                Aggregate::Sum => self.sum(total.group, &total.term),
                Aggregate::Nearest => Range::THINGS.join(&Range::of(&Value::Null)),
            },
            Code::Spatial(spatial, arguments) => self.measure(*spatial, arguments),
            Code::Initial(_) | Code::Script(..) => Range::ANYTHING,
        }
    }

    /// Exact where each argument is one known thing, and otherwise all that the function can give.
    fn measure(&self, spatial: Spatial, arguments: &[Code]) -> Range {
        let ranges: SmallVec<[Range; 3]> = arguments.iter().map(|code| self.range(code)).collect();
        let any = match spatial {
            Spatial::AtTarget => return ranges[0].clone(),
            Spatial::Coordinate(_) => return ranges[1].join(&Range::NUMBERS),
            Spatial::Ring | Spatial::Scatter(_) | Spatial::OnMap => return Range::THINGS,
            Spatial::Random(_) => Range::between(0.0, 1.0),
            _ if ranges.iter().any(|it| it.others == Others::None) => return Range::EMPTY,
            Spatial::Sees { .. } => return Range::truths(true, true),
            Spatial::Distance | Spatial::Age => Range::between(0.0, f64::INFINITY),
            Spatial::Angle => Range::between(0.0, 180.0),
        };
        let only = |range: &Range| match &range.others {
            Others::One(value) if !range.has_numbers() => Some(value.clone()),
            _ => None,
        };
        let Some(values) = ranges.iter().map(only).collect::<Option<SmallVec<[Value; 3]>>>() else {
            return any;
        };
        let argument = |index: usize, _: &mut dyn Host| Ok(values[index].clone());
        spatial
            .apply(self.scene.snapshot, values.len(), &argument, &mut NoHost)
            .map_or(Range::EMPTY, |it| Range::of(&it))
    }

    fn slot(&self, word: usize) -> Range {
        self.bounds.map_or(Range::ANYTHING, |bounds| bounds.slots[word].clone())
    }

    pub fn member(&self, member: &Member) -> Range {
        let snapshot = self.scene.snapshot;
        let id = match self.range(&member.holder).others {
            Others::One(Value::Object(id)) => id,
            Others::One(Value::Table(_)) | Others::Many => return Range::ANYTHING,
            _ => return Range::EMPTY,
        };
        let Some(object) = snapshot.objects.get(id) else { return Range::EMPTY };
        let first = Range::of(object.facts.get(member.name).unwrap_or(&Value::Absent));
        match (member.index, self.bounds) {
            _ if id == snapshot.actor => member.own.map_or(first, |word| self.slot(word)),
            (None, _) => first,
            (Some(_), None) => Range::ANYTHING,
            (Some(index), Some(bounds)) => {
                let drift = &bounds.members[index as usize];
                let mut range = first.join(&drift.set);
                let may_rise =
                    drift.may_rise || bounds.risers.contains(&(snapshot.groups.model(id), index));
                if range.has_numbers() && (drift.may_fall || may_rise) {
                    range.low = if drift.may_fall { f64::NEG_INFINITY } else { range.low };
                    range.high = if may_rise { f64::INFINITY } else { range.high };
                    range.whole = false;
                }
                if let Some(supply) = &bounds.supply {
                    supply.limit_member((snapshot.groups.model(id), index), first.low, &mut range);
                }
                range
            }
        }
    }

    fn count(&self, group: Name, filter: &Code) -> Range {
        let members = self.scene.snapshot.known_members(group);
        let most = members.filter(|&id| Self { it: Some(id), ..*self }.may_hold(filter)).count();
        // A range cannot promise that a filter has an answer, so no member is sure to count.
        Range { whole: true, ..Range::between(0.0, most as f64) }
    }

    fn sum(&self, group: Name, term: &Code) -> Range {
        let members = self.scene.snapshot.known_members(group);
        let terms = members.map(|id| Self { it: Some(id), ..*self }.range(term));
        terms.fold(Range::of(&0.0.into()), |total, term| total.apply(Operator::Add, &term))
    }

    /// A line that a cost never falls below: its value at distance 0, and its slope.
    pub fn least_cost(&self, code: &Code) -> (f64, f64) {
        let scale = |code: &Code| {
            let range = self.range(code);
            (range.low == range.high && range.low > 0.0).then_some(range.low)
        };
        let scaled = |code: &Code, factor: f64| {
            let (base, slope) = self.least_cost(code);
            (base * factor, slope * factor)
        };
        let line = match code {
            Code::Distance => Some((0.0, 1.0)),
            Code::Binary(Operator::Add, sides) => {
                let [left, right] = sides.each_ref().map(|side| self.least_cost(side));
                Some((left.0 + right.0, left.1 + right.1))
            }
            Code::Binary(Operator::Multiply, sides) => {
                (0..2).find_map(|side| Some(scaled(&sides[1 - side], scale(&sides[side])?)))
            }
            Code::Binary(Operator::Divide, sides) => {
                scale(&sides[1]).map(|divisor| scaled(&sides[0], divisor.recip()))
            }
            _ => None,
        };
        line.unwrap_or_else(|| (self.range(code).low, 0.0))
    }
}
