//! Answers a search's questions from a file.
//!
//! Another algorithm asks other questions than the one that was recorded. A missing script answer
//! counts as a refusal, so that no plan relies on it, and a missing walk as a straight line.

use std::collections::BTreeSet;

use super::Decision;
use super::answers::{Call, Question, Walk, ends};
use crate::host::{Caller, Host, Later, Sight};
use crate::model::{Leg, Name, ObjectId, Travel, Value, Walked};
use crate::simulation::Simulation;

/// The host of a problem file.
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    decision: &'a Decision,
    barred: Box<[ObjectId]>,
    guessed_a_walk: bool,
    guessed_a_sight: bool,
    unanswered_functions: BTreeSet<&'static str>,
    /// Indices of actions.
    unanswered_lambdas: BTreeSet<usize>,
}

impl<'a> Replay<'a> {
    /// A host that answers as the decision's did.
    pub fn new(decision: &'a Decision) -> Self {
        let (unanswered_functions, unanswered_lambdas) = Default::default();
        Self {
            decision,
            barred: Box::default(),
            guessed_a_walk: false,
            guessed_a_sight: false,
            unanswered_functions,
            unanswered_lambdas,
        }
    }

    /// A sentence for each kind of question that the file could not answer, and what was assumed.
    pub fn assumptions(&self) -> Vec<String> {
        let walks = self.guessed_a_walk.then(|| {
            "`distances` lacks some walks that this search tried. Each was costed as a listed walk \
             between the same places, or else as a straight line"
                .to_owned()
        });
        let sights = self.guessed_a_sight.then(|| {
            "`sights` lacks some lines that this search looked along. They were taken to be clear".to_owned()
        });
        let functions = self.unanswered_functions.iter().map(|function| {
            format!("`calls` lacks some answers of {function}(). Those calls were taken to fail")
        });
        let lambdas = self.unanswered_lambdas.iter().map(|&action| {
            let name = &self.decision.actions[action].name;
            format!("the `lambdas` of {name} lack some states. They were taken to refuse those")
        });
        walks.into_iter().chain(sights).chain(functions).chain(lambdas).collect()
    }
}

impl Host for Replay<'_> {
    fn walk(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        let all = |from, to| self.decision.answers.walks.get(&ends(from, to)).into_iter().flatten();
        let listed = |from, to| all(from, to).filter(|it| it.barred == self.barred);
        let walked = |walk: &Walk| {
            let end = walk.end.filter(|_| walk.reach == Some(leg.reach)).unwrap_or(leg.to);
            walk.distance.map(|cost| Walked { cost, end })
        };
        let is_first = leg.from == self.decision.snapshot.here;
        let narrowed = listed(leg.from, leg.to).filter(|walk| walk.reach == Some(leg.reach));
        if let Some(walk) = narrowed.max_by_key(|walk| walk.is_first == is_first) {
            return Ok(walked(walk));
        }
        let (straight, mut either_way) =
            (leg.straight(), listed(leg.from, leg.to).chain(listed(leg.to, leg.from)));
        if straight.cost == 0.0 {
            return Ok(Some(straight));
        } else if let Some(walk) = either_way.find(|walk| walk.reach.is_none()) {
            return Ok(walked(walk));
        }
        self.guessed_a_walk = true;
        // A way that goes round more passages goes round these.
        let goes_round = |walk: &&Walk| {
            walk.distance.is_some() && self.barred.iter().all(|it| walk.barred.contains(it))
        };
        if let Some(walk) =
            all(leg.from, leg.to).find(goes_round).filter(|it| it.barred != self.barred)
        {
            return Ok(walked(walk));
        } else if !self.barred.is_empty()
            && listed(leg.from, leg.to).next().is_none()
            && all(leg.from, leg.to).next().is_some()
        {
            return Ok(None);
        }
        let per_unit = match self.decision.snapshot.travel {
            Travel::Paths { least_per_unit } => least_per_unit.max(1.0),
            Travel::Straight => 1.0,
        };
        Ok(listed(leg.from, leg.to)
            .next()
            .map_or(Some(Walked { cost: straight.cost * per_unit, ..straight }), walked))
    }

    fn bar(&mut self, passages: &[ObjectId]) {
        self.barred = passages.into();
    }

    /// Choosing among targets by straight lines is no guess that needs telling.
    fn estimate(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        let had_guessed = self.guessed_a_walk;
        self.walk(leg).inspect(|_| self.guessed_a_walk = had_guessed)
    }

    fn sees(&mut self, sight: &Sight) -> Result<Option<bool>, Later> {
        let listed = |from, to| self.decision.answers.sights.get(&ends(from, to)).copied();
        let answer = listed(sight.from, sight.to).or_else(|| listed(sight.to, sight.from));
        self.guessed_a_sight |= answer.is_none();
        Ok(answer.or(Some(true)))
    }

    fn call(
        &mut self,
        caller: Caller,
        function: Name,
        arguments: &[Value],
    ) -> Result<Option<Value>, Later> {
        let answer = self.decision.answers.calls.get(&Call::new(caller, function, arguments));
        if answer.is_none() {
            self.unanswered_functions.insert(function.as_str());
        }
        Ok(answer.cloned().flatten())
    }

    fn allows(
        &mut self,
        action: usize,
        lambda: u32,
        state: &Simulation<'_>,
        target: &Value,
    ) -> Result<bool, Later> {
        let question = Question::new(action, lambda, state, target);
        let answer = self.decision.answers.verdicts.get(&question);
        if answer.is_none() {
            self.unanswered_lambdas.insert(action);
        }
        Ok(answer == Some(&true))
    }
}
