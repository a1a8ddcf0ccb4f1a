//! Loads what a host would answer: the costs of walks, script functions and lambdas.

use std::collections::BTreeSet;

use super::format::{CallEntry, DistanceEntry, Record, Spot, VerdictEntry};
use super::{Error, KeyPath, Loaded, Loader, not_negative};
use crate::host::Caller;
use crate::model::{Name, ObjectId, Owner, Position, Snapshot, TOLERANCE, Travel, Value};
use crate::problem::answers::{Answers, Call, Question, Walk, ends};
use crate::simulation::{Change, Simulation};

impl Loader<'_> {
    /// Loads the answers, and tells the snapshot how walks are costed.
    pub(super) fn answers(&self, snapshot: &mut Snapshot) -> Loaded<Answers> {
        let mut answers = Answers::default();
        snapshot.travel = self.walks(snapshot, &mut answers)?;
        let sights = KeyPath::top("sights");
        for (index, entry) in self.file.sights.iter().enumerate() {
            let path = sights.index(index);
            let from = self.position(&entry.from, snapshot, path.key("from"))?;
            let to = self.position(&entry.to, snapshot, path.key("to"))?;
            if answers.sights.insert(ends(from, to), entry.clear) == Some(!entry.clear) {
                return Err(contradiction("line", path));
            }
        }
        self.calls(&self.file.calls, Caller::Goal, KeyPath::top("calls"), &mut answers)?;
        let actions = KeyPath::top("actions");
        for (action, entry) in self.file.actions.iter().enumerate() {
            let path = actions.index(action);
            self.calls(&entry.calls, Caller::Action(action), path.key("calls"), &mut answers)?;
            let lambdas = path.key("lambdas");
            for (lambda, verdicts) in entry.lambdas.iter().enumerate() {
                for (index, verdict) in verdicts.iter().enumerate() {
                    let list = lambdas.index(lambda);
                    let (state, target) = self.state(verdict, snapshot, list.index(index))?;
                    let question = Question::new(action, lambda as u32, &state, &target);
                    if answers.verdicts.insert(question, verdict.allows) == Some(!verdict.allows) {
                        return Err(contradiction("state", list.index(index)));
                    }
                }
            }
        }
        Ok(answers)
    }

    fn walks(&self, snapshot: &Snapshot, answers: &mut Answers) -> Loaded<Travel> {
        let list = KeyPath::top("distances");
        let given =
            self.file.least_per_unit.map(|it| not_negative(it.0, KeyPath::top("least_per_unit")));
        let given = given.transpose()?;
        let mut least_per_unit: f64 = 1.0;
        for (index, entry) in self.file.distances.iter().enumerate() {
            let path = list.index(index);
            let from = self.position(&entry.from, snapshot, path.key("from"))?;
            let to = self.position(&entry.to, snapshot, path.key("to"))?;
            let barred = entry.barred.iter().map(|name| self.object(name, path.key("barred")));
            let barred = barred.collect::<Loaded<BTreeSet<_>>>()?.into_iter().collect();
            let (walk, straight) = (walk(entry, barred, path)?, from.distance_to(to));
            if let Some(distance) = walk.distance {
                // Where the two places are one this is NaN, which `min` passes over.
                least_per_unit = least_per_unit.min(distance / straight);
            }
            if let Some(message) = unheeded(&walk, straight, given) {
                return Err(Error::new(path, message));
            }
            let walks = answers.walks.entry(ends(from, to)).or_default();
            match walks.iter().find(|earlier| {
                (earlier.reach, earlier.is_first, &earlier.barred)
                    == (walk.reach, walk.is_first, &walk.barred)
            }) {
                None => walks.push(walk),
                Some(earlier) if *earlier == walk => {}
                Some(_) => return Err(contradiction("pair of positions", path)),
            }
        }
        Ok(match given {
            None if answers.walks.is_empty() => Travel::Straight,
            _ => Travel::Paths { least_per_unit: given.unwrap_or(least_per_unit) },
        })
    }

    fn position(&self, spot: &Spot, snapshot: &Snapshot, path: KeyPath<'_>) -> Loaded<Position> {
        match self.spot(spot, path)? {
            Value::Object(id) if id == snapshot.actor => Ok(snapshot.here),
            value => snapshot
                .position_of(&value)
                .ok_or_else(|| Error::new(path, "this object is nowhere. Give it a `position`")),
        }
    }

    fn calls(
        &self,
        entries: &[Record<CallEntry>],
        caller: Caller,
        list: KeyPath<'_>,
        answers: &mut Answers,
    ) -> Loaded<()> {
        for (index, entry) in entries.iter().enumerate() {
            let value = |datum| self.value(datum, list.index(index));
            let arguments = entry.arguments.iter().map(value).collect::<Loaded<Vec<_>>>()?;
            let result = entry.result.as_ref().map_or(Ok(Value::Null), value)?;
            let call = Call::new(caller, Name::new(&entry.function), &arguments);
            let fails = entry.fails == Some(true);
            if fails && entry.result.is_some() {
                let message = "it has a `result` and `fails`. Remove one";
                return Err(Error::new(list.index(index), message));
            }
            let answer = (!fails).then_some(result);
            if answers.calls.insert(call, answer.clone()).is_some_and(|earlier| earlier != answer) {
                return Err(contradiction("call", list.index(index)));
            }
        }
        Ok(())
    }

    /// The state and the target that a verdict is about.
    fn state<'s>(
        &self,
        verdict: &VerdictEntry,
        snapshot: &'s Snapshot,
        path: KeyPath<'_>,
    ) -> Loaded<(Simulation<'s>, Value)> {
        let mut state = Simulation::new(snapshot);
        state.walked_to = verdict.here.map(|here| here.0);
        let mut tables = vec![
            (Owner::Object(snapshot.actor), self.facts(&verdict.state, path.key("state"))?),
            (Owner::World, self.facts(&verdict.world, path.key("world"))?),
        ];
        let objects = path.key("objects");
        for (name, facts) in verdict.objects.iter() {
            let path = objects.key(name);
            tables.push((Owner::Object(self.object(name, path)?), self.facts(facts, path)?));
        }
        for (owner, facts) in tables {
            let changes = facts.iter().cloned().map(|(name, value)| Change { owner, name, value });
            state.changes.extend(changes);
        }
        let target = verdict.target.as_ref().map(|spot| self.spot(spot, path.key("target")));
        Ok((state, target.transpose()?.unwrap_or_default()))
    }
}

fn contradiction(question: &str, path: KeyPath<'_>) -> Error {
    Error::new(path, format!("an earlier entry has another answer for this {question}. Remove one"))
}

/// Why a search would pass over a listed walk. One that a game recorded replays as it ran there.
fn unheeded(walk: &Walk, straight: f64, least_per_unit: Option<f64>) -> Option<&'static str> {
    let least = straight * least_per_unit.unwrap_or(0.0) - TOLERANCE;
    if walk.reach.is_some() {
        None
    } else if straight == 0.0 && walk.distance != Some(0.0) {
        Some("both ends are at one position, so the agent would not walk. Move them apart")
    } else if walk.distance.is_some_and(|distance| distance < least) {
        Some("this is less than `least_per_unit` times the straight line. Lower that, or remove it")
    } else {
        None
    }
}

fn walk(entry: &DistanceEntry, barred: Box<[ObjectId]>, path: KeyPath<'_>) -> Loaded<Walk> {
    for (key, is_given) in [("first", entry.first.is_some()), ("end", entry.end.is_some())] {
        if is_given && entry.reach.is_none() {
            return Err(Error::new(
                path,
                format!("`{key}` needs `reach`. Add that, or remove `{key}`"),
            ));
        }
    }
    let distance = entry.distance.map(|distance| not_negative(distance.0, path.key("distance")));
    Ok(Walk {
        reach: entry.reach.map(|reach| reach.0),
        is_first: entry.first == Some(true),
        end: entry.end.map(|end| end.0),
        barred,
        distance: distance.transpose()?,
    })
}
