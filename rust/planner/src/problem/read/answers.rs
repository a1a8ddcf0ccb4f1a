//! Loads what a host would answer: the costs of walks, script functions and lambdas.

use super::format::{CallEntry, DistanceEntry, Record, Spot, VerdictEntry};
use super::{Error, Loaded, Loader, Place, not_negative};
use crate::host::Caller;
use crate::model::{Name, Owner, Position, Snapshot, Travel, Value};
use crate::problem::answers::{Answers, Call, Question, Walk, ends};
use crate::simulation::{Change, Simulation};

impl Loader<'_> {
    /// Loads the answers, and tells the snapshot how walks are costed.
    pub(super) fn answers(&self, snapshot: &mut Snapshot) -> Loaded<Answers> {
        let mut answers = Answers::default();
        snapshot.travel = self.walks(snapshot, &mut answers)?;
        self.calls(&self.file.calls, Caller::Goal, Place::top("calls"), &mut answers)?;
        let actions = Place::top("actions");
        for (action, entry) in self.file.actions.iter().enumerate() {
            let place = actions.index(action);
            self.calls(&entry.calls, Caller::Action(action), place.key("calls"), &mut answers)?;
            let lambdas = place.key("lambdas");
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
        let list = Place::top("distances");
        let mut least_per_unit: f64 = 1.0;
        for (index, entry) in self.file.distances.iter().enumerate() {
            let place = list.index(index);
            let from = self.position(&entry.from, snapshot, place.key("from"))?;
            let to = self.position(&entry.to, snapshot, place.key("to"))?;
            let walk = walk(entry, place)?;
            if let Some(distance) = walk.distance {
                // Where the two places are one this is NaN, which `min` passes over.
                least_per_unit = least_per_unit.min(distance / from.distance_to(to));
            }
            let walks = answers.walks.entry(ends(from, to)).or_default();
            if walks.iter().any(|earlier| earlier.only == walk.only) {
                return Err(Error::new(place, "this walk is listed twice. Remove one"));
            }
            walks.push(walk);
        }
        Ok(match self.file.least_per_unit {
            Some(given) => Travel::Paths {
                least_per_unit: not_negative(given.0, Place::top("least_per_unit"))?,
            },
            None if answers.walks.is_empty() => Travel::Straight,
            None => Travel::Paths { least_per_unit },
        })
    }

    fn position(&self, spot: &Spot, snapshot: &Snapshot, place: Place<'_>) -> Loaded<Position> {
        match self.spot(spot, place)? {
            Value::Object(id) if id == snapshot.actor => Ok(snapshot.here),
            value => snapshot
                .position_of(&value)
                .ok_or_else(|| Error::new(place, "this object is nowhere. Give it a `position`")),
        }
    }

    fn calls(
        &self,
        entries: &[Record<CallEntry>],
        caller: Caller,
        list: Place<'_>,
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
        place: Place<'_>,
    ) -> Loaded<(Simulation<'s>, Value)> {
        let mut state = Simulation::new(snapshot);
        state.walked_to = verdict.here.map(|here| here.0);
        let mut tables = vec![
            (Owner::Object(snapshot.actor), self.facts(&verdict.state, place.key("state"))?),
            (Owner::World, self.facts(&verdict.world, place.key("world"))?),
        ];
        let objects = place.key("objects");
        for (name, facts) in verdict.objects.iter() {
            let place = objects.key(name);
            tables.push((Owner::Object(self.object(name, place)?), self.facts(facts, place)?));
        }
        for (owner, facts) in tables {
            let changes = facts.iter().cloned().map(|(name, value)| Change { owner, name, value });
            state.changes.extend(changes);
        }
        let target = verdict.target.as_ref().map(|spot| self.spot(spot, place.key("target")));
        Ok((state, target.transpose()?.unwrap_or_default()))
    }
}

fn walk(entry: &DistanceEntry, place: Place<'_>) -> Loaded<Walk> {
    if entry.first.is_some() && entry.reach.is_none() {
        return Err(Error::new(place, "`first` needs `reach`. Add that, or remove `first`"));
    }
    let distance = entry.distance.map(|distance| not_negative(distance.0, place.key("distance")));
    Ok(Walk {
        only: entry.reach.map(|reach| (reach.0, entry.first == Some(true))),
        distance: distance.transpose()?,
    })
}
