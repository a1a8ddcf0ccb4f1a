//! Writes a host's answers, each beside the action or goal that asked.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::cast::Cast;
use crate::expr::{BuiltIn, Dependency, Expr};
use crate::host::Caller;
use crate::model::{Facts, Owner, Value};
use crate::problem::answers::{Answers, Call, Question};
use crate::problem::format::{
    CallEntry, DistanceEntry, List, Number, Point, Record, SightEntry, VerdictEntry,
};

/// Answers, sorted by who asked.
pub(super) struct Sorted<'a> {
    all: &'a Answers,
    cast: &'a Cast<'a>,
    calls: FxHashMap<Caller, Vec<(&'a Call, &'a Option<Value>)>>,
    verdicts: FxHashMap<(usize, u32), Vec<(&'a Question, bool)>>,
}

impl<'a> Sorted<'a> {
    pub fn new(all: &'a Answers, cast: &'a Cast<'a>) -> Self {
        let mut sorted = Self { all, cast, calls: <_>::default(), verdicts: <_>::default() };
        for (call, result) in &all.calls {
            sorted.calls.entry(call.caller).or_default().push((call, result));
        }
        for (question, &allows) in &all.verdicts {
            let asker = (question.action, question.lambda);
            sorted.verdicts.entry(asker).or_default().push((question, allows));
        }
        sorted
    }

    pub fn distances(&self) -> List<Record<DistanceEntry>> {
        let walks = self.all.walks.iter().flat_map(|([from, to], walks)| {
            walks.iter().filter_map(|walk| {
                Some(Record(DistanceEntry {
                    from: self.cast.spot(&from.0)?,
                    to: self.cast.spot(&to.0)?,
                    distance: walk.distance.map(|distance| Number(distance.max(0.0))),
                    reach: walk.reach.map(Number),
                    first: walk.is_first.then_some(true),
                    end: walk.end.map(Point),
                    barred: walk.barred.iter().map(|&id| self.cast.name(id).into()).collect(),
                }))
            })
        });
        walks.collect()
    }

    pub fn sights(&self) -> List<Record<SightEntry>> {
        let entries = self.all.sights.iter().filter_map(|([from, to], &clear)| {
            Some(Record(SightEntry {
                from: self.cast.spot(&from.0)?,
                to: self.cast.spot(&to.0)?,
                clear,
            }))
        });
        entries.collect()
    }

    pub fn calls<'e>(
        &self,
        caller: Caller,
        expressions: impl Iterator<Item = &'e Expr>,
    ) -> List<Record<CallEntry>> {
        let asked = self.calls.get(&caller).map_or(&[][..], Vec::as_slice);
        // Without an entry, a function that was never asked would be read as the built-in one.
        let mut unasked = BTreeSet::new();
        for dependency in expressions.flat_map(|it| it.root.dependencies()) {
            if let Dependency::Script(name, _) = dependency
                && BuiltIn::named(name.as_str()).is_some()
                && asked.iter().all(|(call, _)| call.function != name)
            {
                unasked.insert(name.as_str());
            }
        }
        let entry = |function: &str, arguments, result: Option<&Value>| {
            let (result, fails) =
                (result.map(|it| self.cast.value(it)), result.is_none().then_some(true));
            Record(CallEntry { function: function.into(), arguments, result, fails })
        };
        let calls = asked.iter().map(|(call, result)| {
            let arguments = call.arguments.iter().map(|argument| self.cast.value(&argument.0));
            entry(call.function.as_str(), arguments.collect(), result.as_ref())
        });
        calls.chain(unasked.into_iter().map(|name| entry(name, List::default(), None))).collect()
    }

    pub fn verdicts(&self, action: usize, lambda: u32) -> List<Record<VerdictEntry>> {
        let verdicts = self.verdicts.get(&(action, lambda)).into_iter().flatten();
        verdicts.map(|&(question, allows)| self.verdict(question, allows)).collect()
    }

    fn verdict(&self, question: &Question, allows: bool) -> Record<VerdictEntry> {
        let cast = self.cast;
        let mut changed = BTreeMap::<Owner, Facts>::new();
        for (owner, name, value) in &question.changes {
            changed.entry(*owner).or_default().set(*name, value.0.clone());
        }
        let mut take = |owner| cast.facts(&changed.remove(&owner).unwrap_or_default());
        let (state, world) = (take(Owner::Object(cast.snapshot.actor)), take(Owner::World));
        let objects = changed.iter().filter_map(|(owner, facts)| match owner {
            Owner::Object(id) => Some((cast.name(*id), cast.facts(facts))),
            Owner::World => None,
        });
        Record(VerdictEntry {
            target: cast.spot(&question.target.0),
            here: if let Value::Position(here) = question.here.0 {
                Some(Point(here))
            } else {
                None
            },
            state,
            world,
            objects: objects.collect(),
            allows,
        })
    }
}
