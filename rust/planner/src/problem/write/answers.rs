//! Writes a host's answers, each beside the action or goal that asked.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::cast::Cast;
use super::json::{Entry, number};
use crate::expr::{BuiltIn, Dependency, Expr};
use crate::host::Caller;
use crate::model::{Facts, Owner, Value};
use crate::problem::answers::{Answers, Call, Question};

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

    pub fn distances(&self) -> Json {
        let walks = self.all.walks.iter().flat_map(|([from, to], walks)| {
            walks.iter().map(|walk| {
                Entry::default()
                    .with("from", self.cast.value(&from.0))
                    .with("to", self.cast.value(&to.0))
                    .with("distance", walk.distance.map(|distance| number(distance.max(0.0))))
                    .with_any("reach", walk.only.map(|(reach, _)| number(reach)))
                    .with_any("first", walk.only.map(|(_, is_first)| is_first))
            })
        });
        walks.collect()
    }

    pub fn calls<'e>(&self, caller: Caller, expressions: impl Iterator<Item = &'e Expr>) -> Json {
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
        let unasked =
            unasked.into_iter().map(|it| Entry::default().with("function", it).with("fails", true));
        let calls = asked.iter().map(|(call, result)| {
            let arguments = call.arguments.iter().map(|argument| self.cast.value(&argument.0));
            let entry = Entry::default()
                .with("function", call.function.as_str())
                .with_any("arguments", Json::from_iter(arguments));
            match result {
                Some(result) => entry.with("result", self.cast.value(result)),
                None => entry.with("fails", true),
            }
        });
        calls.chain(unasked).collect()
    }

    pub fn verdicts(&self, action: usize, lambda: u32) -> Json {
        let verdicts = self.verdicts.get(&(action, lambda)).into_iter().flatten();
        verdicts.map(|&(question, allows)| self.verdict(question, allows)).collect()
    }

    fn verdict(&self, question: &Question, allows: bool) -> Entry {
        let cast = self.cast;
        let mut changed = BTreeMap::<Owner, Facts>::new();
        for (owner, name, value) in &question.changes {
            changed.entry(*owner).or_default().set(*name, value.0.clone());
        }
        let mut take = |owner| changed.remove(&owner).map(|facts| cast.facts(&facts));
        let (state, world) = (take(Owner::Object(cast.snapshot.actor)), take(Owner::World));
        let objects = changed.iter().filter_map(|(owner, facts)| match owner {
            Owner::Object(id) => Some((cast.name(*id), cast.facts(facts))),
            Owner::World => None,
        });
        Entry::default()
            .with_any("target", cast.spot(&question.target.0))
            .with_any("here", cast.spot(&question.here.0))
            .with_any("state", state)
            .with_any("world", world)
            .with_any("objects", Json::from_iter(objects))
            .with("allows", allows)
    }
}
