//! What a host answered during a search, kept so that the search can be run again without it.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::host::{Caller, Host, Later, Sight};
use crate::model::{Exact, Leg, Name, ObjectId, Owner, Position, Snapshot, Value, Walked};
use crate::simulation::{Change, Simulation};

/// The most script answers that a recorder keeps, and the most lambda answers and walks.
const MAX_RECORDED: usize = 100_000;

type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// A host's answers, in the order in which they were first given.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub(super) walks: Map<[Exact; 2], SmallVec<[Walk; 1]>>,
    pub(super) sights: Map<[Exact; 2], bool>,
    pub(super) calls: Map<Call, Option<Value>>,
    pub(super) verdicts: Map<Question, bool>,
}

/// The cost of one way between two places.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Walk {
    /// The reach of the one leg that it answers. Without that it answers every leg between the two
    /// places, in either direction.
    pub reach: Option<f64>,
    /// Whether it answers only a plan's first walk.
    pub is_first: bool,
    pub distance: Option<f64>,
    /// Where it ends, if not at its target.
    pub end: Option<Position>,
    /// The passages that it may not cross, in order.
    pub barred: Box<[ObjectId]>,
}

/// A file has one space.
pub(super) fn ends(from: Position, to: Position) -> [Exact; 2] {
    [from, to].map(|end| Exact(Value::Position(Position { space: 0, ..end })))
}

/// A call to a script function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Call {
    pub caller: Caller,
    pub function: Name,
    pub arguments: SmallVec<[Exact; 2]>,
}

impl Call {
    pub fn new(caller: Caller, function: Name, arguments: &[Value]) -> Self {
        Self { caller, function, arguments: arguments.iter().cloned().map(Exact).collect() }
    }
}

/// A state that a lambda is asked about, as its differences from the start.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Question {
    pub action: usize,
    pub lambda: u32,
    pub target: Exact,
    /// Null where the agent has not moved.
    pub here: Exact,
    pub changes: Vec<(Owner, Name, Exact)>,
}

impl Question {
    /// One state gives one question, whichever steps led to it.
    pub fn new(action: usize, lambda: u32, state: &Simulation<'_>, target: &Value) -> Self {
        let start: &Snapshot = state.snapshot;
        let differs = |change: &&Change| {
            start.facts(change.owner).is_none_or(|facts| facts.value(change.name) != change.value)
        };
        let mut changes: Vec<_> = (state.changes.iter().filter(differs))
            .map(|change| (change.owner, change.name, Exact(change.value.clone())))
            .collect();
        changes.sort_unstable_by_key(|&(owner, name, _)| (owner, name));
        let here = state.walked_to.filter(|&here| here != start.here);
        let here = Exact(here.map_or(Value::Null, Value::Position));
        Self { action, lambda, target: Exact(target.clone()), here, changes }
    }
}

/// A host that passes each question on to another, and keeps the answer.
///
/// Make one for each call to `Search::step`, over the same [`Answers`].
pub struct Recorder<'a> {
    host: &'a mut dyn Host,
    answers: &'a mut Answers,
    barred: Box<[ObjectId]>,
}

impl<'a> Recorder<'a> {
    /// Adds what `host` answers to `answers`.
    pub fn new(host: &'a mut dyn Host, answers: &'a mut Answers) -> Self {
        Self { host, answers, barred: Box::default() }
    }

    fn keep(&mut self, leg: &Leg, walked: Option<Walked>, replaces: bool) {
        if self.answers.walks.len() < MAX_RECORDED {
            let walks = self.answers.walks.entry(ends(leg.from, leg.to)).or_default();
            let end = walked.filter(|it| it.cost > 0.0 && it.end != leg.to).map(|it| it.end);
            let walk = Walk {
                reach: Some(leg.reach),
                is_first: false,
                distance: walked.map(|it| it.cost),
                end,
                barred: self.barred.clone(),
            };
            match walks.iter_mut().find(|it| it.reach == walk.reach && it.barred == walk.barred) {
                Some(known) if replaces => *known = walk,
                Some(_) => {}
                None => walks.push(walk),
            }
        }
    }
}

impl Host for Recorder<'_> {
    fn walk(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        self.host.walk(leg).inspect(|&walked| self.keep(leg, walked, true))
    }

    fn bar(&mut self, passages: &[ObjectId]) {
        self.barred = passages.into();
        self.host.bar(passages);
    }

    fn least(&mut self, leg: &Leg) -> f64 {
        self.host.least(leg)
    }

    fn estimate(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        self.host.estimate(leg).inspect(|&walked| self.keep(leg, walked, false))
    }

    fn sees(&mut self, sight: &Sight) -> Result<Option<bool>, Later> {
        let answer = self.host.sees(sight)?;
        if let Some(is_clear) = answer.filter(|_| self.answers.sights.len() < MAX_RECORDED) {
            self.answers.sights.entry(ends(sight.from, sight.to)).or_insert(is_clear);
        }
        Ok(answer)
    }

    fn call(
        &mut self,
        caller: Caller,
        function: Name,
        arguments: &[Value],
    ) -> Result<Option<Value>, Later> {
        let result = self.host.call(caller, function, arguments)?;
        if self.answers.calls.len() < MAX_RECORDED {
            let call = Call::new(caller, function, arguments);
            self.answers.calls.entry(call).or_insert_with(|| result.clone());
        }
        Ok(result)
    }

    fn allows(
        &mut self,
        action: usize,
        lambda: u32,
        state: &Simulation<'_>,
        target: &Value,
    ) -> Result<bool, Later> {
        let allows = self.host.allows(action, lambda, state, target)?;
        if self.answers.verdicts.len() < MAX_RECORDED {
            let question = Question::new(action, lambda, state, target);
            self.answers.verdicts.entry(question).or_insert(allows);
        }
        Ok(allows)
    }
}
