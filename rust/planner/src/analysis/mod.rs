//! Proves goals unreachable without searching, even where counters make the states endless.
//!
//! It grows bounds on every fact until no op can push them further. The bounds cover each state
//! that any plan reaches, so a condition that fails throughout them can never hold.

mod growth;
mod outlook;
mod pairs;
mod range;
mod supply;

use crate::expr::Assign;
use crate::model::{Classes, ObjectId, Value};
use crate::state::{Cause, Evidence, Scene, Setback, Store};
use crate::task::{Aim, Code, Op, Place, Price, Stage, Write, is_set};
use outlook::Drift;
pub use outlook::{Bounds, Outlook};
pub use pairs::Pairs;
pub use range::{Others, Range};
use supply::Supply;

/// A slot that has grown this often by assignment is next given all that the assignment can ever
/// yield, and after twice as often, every number.
const PATIENCE: u32 = 6;

/// The analysis, as a value that is advanced one op at a time.
#[derive(Debug, Default)]
pub struct Analysis {
    pub bounds: Bounds,
    /// Which ops may run, and what stops the others.
    pub evidence: Evidence,
    pub pairs: Pairs,
    /// Whether it works out on which of its targets an op may raise a number. That takes a pass over
    /// the group in every round, and shows that felling trees gives no ore. If the goal then still seems
    /// within reach, it starts again with the limits that the supply sets.
    pub is_fine: bool,
    /// The first state, while it is fine.
    start: Vec<u64>,
    growths: Vec<u32>,
    next: usize,
    /// How many ops in a row have changed nothing.
    quiet: usize,
}

impl Analysis {
    pub fn begin(&mut self, scene: Scene<'_>, store: &Store, start: &[u64], is_fine: bool) {
        (self.is_fine, self.bounds.supply) = (is_fine, None);
        if is_fine {
            self.start = start.into();
        }
        self.reset(scene, store, start);
    }

    fn reset(&mut self, scene: Scene<'_>, store: &Store, start: &[u64]) {
        let (layout, bounds) = (&scene.task.layout, &mut self.bounds);
        bounds.risers.clear();
        bounds.on.clear();
        bounds.on.extend(&start[..layout.flag_words]);
        bounds.off.clear();
        bounds.off.extend(bounds.on.iter().map(|word| !word));
        bounds.slots.clear();
        bounds.slots.resize(layout.flag_words, Range::EMPTY);
        bounds.slots.extend(layout.slot_words().map(|word| Range::of(&store.unpack(start[word]))));
        bounds.members.clear();
        bounds.members.resize(
            layout.members.len(),
            Drift { set: Range::EMPTY, may_rise: false, may_fall: false },
        );
        self.growths.clear();
        self.growths.resize(layout.width, 0);
        self.evidence.reset(scene.task);
        (self.next, self.quiet) = (0, 0);
    }

    pub fn outlook<'a>(&'a self, scene: Scene<'a>, store: &'a Store) -> Outlook<'a> {
        Outlook::new(scene, store, Some(&self.bounds))
    }

    pub fn may_meet_goal(&self, scene: Scene<'_>, store: &Store) -> bool {
        let outlook = self.outlook(scene, store);
        scene.task.checks.all.iter().all(|check| outlook.may_hold(&check.code))
    }

    /// Starts again within the limits of the supply, if that is due, and says whether it has.
    fn limit_by_supply(&mut self, scene: Scene<'_>, store: &Store) -> bool {
        if !self.is_fine || self.bounds.supply.is_some() || !self.may_meet_goal(scene, store) {
            return false;
        }
        let supply = Supply::of(self.outlook(scene, store), &self.evidence, &self.start);
        let Some(supply) = supply else { return false };
        self.bounds.supply = Some(Box::new(supply));
        self.reset(scene, store, &self.start.clone());
        true
    }

    /// Tries a few of the enabled ops, and says whether the bounds are final.
    pub fn advance(&mut self, scene: Scene<'_>, store: &Store, enabled: &[u64]) -> bool {
        let ops = &scene.task.ops;
        for _ in 0..8 {
            if self.quiet >= ops.len() {
                return !self.limit_by_supply(scene, store);
            }
            let (index, op) = (self.next, &ops[self.next]);
            self.next = if index + 1 == ops.len() { 0 } else { index + 1 };
            self.quiet += 1;
            store.charge(10);
            let was_used = self.evidence.was_used(index);
            if !is_set(enabled, index as u32) || was_used && op.writes.is_empty() {
                continue;
            }
            if was_used || self.may_run(scene, store, index) {
                self.evidence.note_use(index);
                if self.apply(scene, store, op) {
                    self.quiet = 0;
                }
            }
            // Going through a whole group is enough for one call.
            if matches!(op.aim, Aim::Group(_)) {
                break;
            }
        }
        false
    }

    fn may_run(&mut self, scene: Scene<'_>, store: &Store, index: usize) -> bool {
        let outlook = Outlook::new(scene, store, Some(&self.bounds));
        let (op, evidence) = (&outlook.scene.task.ops[index], &mut self.evidence);
        let untargeted = &op.checks.all[..op.checks.at(Stage::State).end];
        if let Some(check) = untargeted.iter().position(|check| !outlook.may_hold(&check.code)) {
            evidence.note(index, Cause::Check(check), &Value::Null, None);
            return false;
        }
        // A variant's last check turns most targets away, and how far they get short of it may be no news.
        let guard = op.checks.at(Stage::Target).next_back().filter(|_| !op.weighs_places);
        let mut suits = |target: Option<&Value>| {
            if let Some((guard, target)) = guard.zip(target)
                && evidence.setbacks[index].cause >= Cause::Unqualified(guard)
                && !outlook.at(target).may_hold(&op.checks.all[guard].code)
            {
                return false;
            }
            let obstacle = obstacle(outlook, op, target);
            obstacle
                .inspect(|&cause| evidence.note(index, cause, target.unwrap_or(&Value::Null), None))
                .is_none()
        };
        let found = match &op.aim {
            Aim::Nothing => suits(Some(&Value::Null)),
            Aim::Points(points) => !outlook.range(points).is_empty() && suits(None),
            Aim::Fact(fact) => match outlook.range(fact).others {
                Others::None => false,
                Others::One(target) => suits(Some(&target)),
                Others::Many => suits(None),
            },
            _ => samples(outlook.scene, op).iter().any(|&id| suits(Some(&Value::Object(id)))),
        };
        if !found {
            evidence.note(index, Cause::NoTarget, &Value::Null, None);
        } else if self.bounds.supply.as_ref().is_some_and(|it| it.starves(index)) {
            // No one condition or target is to blame.
            evidence.setbacks[index] = Setback::default();
            return false;
        }
        found
    }

    /// Widens the bounds by the op's effects, and says whether they grew.
    fn apply(&mut self, scene: Scene<'_>, store: &Store, op: &Op) -> bool {
        let mut grew = false;
        for &(word, on, off) in &op.sets.0 {
            grew |= on & !self.bounds.on[word] | off & !self.bounds.off[word] != 0;
            self.bounds.on[word] |= on;
            self.bounds.off[word] |= off;
        }
        for write in &op.writes {
            let outlook = self.outlook(scene, store);
            match &write.place {
                Place::Slot(word) => {
                    let impatient = self.growths[*word] >= PATIENCE;
                    let result = growth::result(outlook, op, write, *word, impatient);
                    grew |= self.widen(store, *word, &result);
                }
                Place::Member(member) => {
                    let (operand, holder) =
                        (outlook.range(&write.value), outlook.range(&member.holder));
                    let actor = Others::One(Value::Object(scene.snapshot.actor));
                    if let Some(word) = member
                        .own
                        .filter(|_| holder.others == Others::Many || holder.others == actor)
                    {
                        grew |= self.widen(store, word, &Range::ANYTHING);
                    }
                    if let Some(index) = member.index {
                        let mut drift = self.bounds.members[index as usize].clone();
                        growth::drift(&mut drift, write, &operand);
                        let is_on_members =
                            matches!((&member.holder, &op.aim), (Code::Target, Aim::Group(_)));
                        if self.is_fine
                            && is_on_members
                            && drift.may_rise
                            && !self.bounds.members[index as usize].may_rise
                        {
                            drift.may_rise = false;
                            grew |= self.raise_on_targets(scene, store, op, index);
                        }
                        grew |= drift != self.bounds.members[index as usize];
                        self.bounds.members[index as usize] = drift;
                    }
                }
                Place::Unread(_) => {}
            }
        }
        grew
    }

    /// Lets a member rise on each target that the op may have, and says whether that is news.
    fn raise_on_targets(&mut self, scene: Scene<'_>, store: &Store, op: &Op, member: u32) -> bool {
        let outlook = self.outlook(scene, store);
        let riser = |&id: &ObjectId| (scene.snapshot.groups.model(id), member);
        let is_new = |id: &&ObjectId| {
            !self.bounds.risers.contains(&riser(id))
                && obstacle(outlook, op, Some(&Value::Object(**id))).is_none()
        };
        let new: Vec<_> = samples(scene, op).iter().filter(is_new).map(riser).collect();
        self.bounds.risers.extend(&new);
        !new.is_empty()
    }

    fn widen(&mut self, store: &Store, word: usize, result: &Range) -> bool {
        let limit = |range: &mut Range| {
            if let Some(supply) = &self.bounds.supply {
                supply.limit_slot(word, store.number(self.start[word]).unwrap_or(0.0), range);
            }
        };
        let old = &mut self.bounds.slots[word];
        let mut new = old.join(result);
        limit(&mut new);
        if new == *old {
            return false;
        }
        self.growths[word] += 1;
        if self.growths[word] > 2 * PATIENCE {
            new.low = if new.low < old.low { f64::NEG_INFINITY } else { new.low };
            new.high = if new.high > old.high { f64::INFINITY } else { new.high };
            limit(&mut new);
        }
        *old = new;
        true
    }
}

/// The objects that an op may target, if they are known in advance.
pub fn candidates<'a>(scene: Scene<'a>, op: &'a Op) -> &'a [ObjectId] {
    match &op.aim {
        Aim::Group(group) => scene.snapshot.groups.members(scene.task.groups[*group]),
        Aim::Object(id) => std::slice::from_ref(id),
        _ => &[],
    }
}

/// Its candidates by class, if it cannot tell lookalikes apart.
#[inline]
pub fn classes<'a>(scene: Scene<'a>, op: &Op) -> Option<&'a Classes> {
    let Aim::Group(group) = op.aim else { return None };
    scene.snapshot.groups.classes(scene.task.groups[group]).filter(|_| op.judges_by_facts)
}

/// Enough of its candidates to show how it fares with all, while none of them has been changed.
pub fn samples<'a>(scene: Scene<'a>, op: &'a Op) -> &'a [ObjectId] {
    classes(scene, op).map_or_else(|| candidates(scene, op), |it| &it.samples)
}

/// What is sure to stop the op at a target, or at any.
pub fn obstacle(outlook: Outlook<'_>, op: &Op, target: Option<&Value>) -> Option<Cause> {
    let outlook = target.map_or(outlook, |target| outlook.at(target));
    let unavailable = target
        .and_then(|target| outlook.scene.snapshot.availability(op.index, &op.action, target).err());
    let unavailable = unavailable.map(Cause::from);
    let fails =
        |stage| op.checks.at(stage).find(|&check| !outlook.may_hold(&op.checks.all[check].code));
    let has_no_answer = |write: &&Write| {
        let (value, before) = (
            outlook.range(&write.value),
            match &write.place {
                Place::Slot(word) => outlook.range(&Code::Slot(*word)),
                Place::Member(member) => outlook.member(member),
                Place::Unread(code) => outlook.range(code),
            },
        );
        let adds = write.assign != Assign::Set;
        value.is_empty()
            || before.is_empty()
            || adds && !(value.has_numbers() && before.has_numbers())
    };
    (unavailable.filter(|&cause| cause == Cause::NoTarget))
        .or_else(|| {
            fails(Stage::Target).or_else(|| fails(Stage::TargetInState)).map(Cause::Unqualified)
        })
        .or(unavailable)
        .or_else(|| fails(Stage::Script).map(Cause::Script))
        .or_else(|| fails(Stage::Distance).map(Cause::Distance))
        .or_else(|| {
            matches!(&op.price, Price::Formula(cost) if outlook.range(cost).high < 0.0)
                .then_some(Cause::Cost)
        })
        .or_else(|| op.writes.iter().find(has_no_answer).map(|write| Cause::Effect(write.effect)))
}
