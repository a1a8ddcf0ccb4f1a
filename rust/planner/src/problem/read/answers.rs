//! Loads what a host would answer: the costs of walks, script functions and lambdas.

use super::format::{CallEntry, DistanceEntry, Record, Spot, VerdictEntry};
use super::{Error, KeyPath, Loaded, Loader, not_negative};
use crate::host::Caller;
use crate::model::{Name, Owner, Position, Snapshot, Travel, Value};
use crate::problem::answers::{Answers, Call, Question, Walk, ends};
use crate::simulation::{Change, Simulation};

impl Loader<'_> {
    /// Loads the answers, and tells the snapshot how walks are costed.
    pub(super) fn answers(&self, snapshot: &mut Snapshot) -> Loaded<Answers> {
        let mut answers = Answers::default();
        snapshot.travel = self.walks(snapshot, &mut answers)?;
        self.calls(&self.file.calls, Caller::Goal, KeyPath::top("calls"), &mut answers)?;
        let actions = KeyPath::top("actions");
        for (action, entry) in self.file.actions.iter().enumerate() {
            let path = actions.index(action);
            self.calls(&entry.calls, Caller::Action(action), path.key("calls"), &mut answers)?;
            let lambdas = path.key("lambdas");
            for (lambda, verdicts) in entry.lambdas.iter().enumerate() {
                for (index, verdict) in verdicts.iter().enumerate() {
                    let (state, target) =
                        self.state(verdict, snapshot, lambdas.index(lambda).index(index))?;
                    let question = Question::new(action, lambda as u32, &state, &target);
                    answers.verdicts.insert(question, verdict.allows);
                }
            }
        }
        Ok(answers)
    }

    fn walks(&self, snapshot: &Snapshot, answers: &mut Answers) -> Loaded<Travel> {
        let list = KeyPath::top("distances");
        let mut least_per_unit: f64 = 1.0;
        for (index, entry) in self.file.distances.iter().enumerate() {
            let path = list.index(index);
            let from = self.position(&entry.from, snapshot, path.key("from"))?;
            let to = self.position(&entry.to, snapshot, path.key("to"))?;
            let walk = walk(entry, path)?;
            if let Some(distance) = walk.distance {
                // Where the two places are one this is NaN, which `min` passes over.
                least_per_unit = least_per_unit.min(distance / from.distance_to(to));
            }
            let walks = answers.walks.entry(ends(from, to)).or_default();
            if walks.iter().any(|earlier| earlier.only == walk.only) {
                return Err(Error::new(path, "this walk is listed twice. Remove one"));
            }
            walks.push(walk);
        }
        Ok(match self.file.least_per_unit {
            Some(given) => Travel::Paths {
                least_per_unit: not_negative(given.0, KeyPath::top("least_per_unit"))?,
            },
            None if answers.walks.is_empty() => Travel::Straight,
            None => Travel::Paths { least_per_unit },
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
            answers.calls.insert(call, (entry.fails != Some(true)).then_some(result));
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

fn walk(entry: &DistanceEntry, path: KeyPath<'_>) -> Loaded<Walk> {
    if entry.first.is_some() && entry.reach.is_none() {
        return Err(Error::new(path, "`first` needs `reach`. Add that, or remove `first`"));
    }
    let distance = entry.distance.map(|distance| not_negative(distance.0, path.key("distance")));
    Ok(Walk {
        only: entry.reach.map(|reach| (reach.0, entry.first == Some(true))),
        distance: distance.transpose()?,
    })
}
