//! The crate `goap`. It tests a number only with "at least", so a fact that has an upper bound
//! gets a twin that holds its negation.

use std::collections::{BTreeSet, HashMap};

use goap::prelude::{Action, Goal, Planner, State, StateOperation, StateVar};
use goap_planner::embed::{Operator, Value};

use super::Solver;
use super::flat::{self, Fact, Flat, Test};

struct Translation {
    /// Its fractions are thousandths.
    has_fractions: bool,
    twinned: BTreeSet<Fact>,
}

/// `None` if the crate cannot express the problem.
pub fn solver(flat: &Flat) -> Option<Solver> {
    let is_capped = |test: &&Test| {
        matches!(test.value, Value::Number(_)) && test.operator != Operator::GreaterOrEqual
    };
    let twinned = flat.tests().filter(is_capped).map(|test| test.fact).collect();
    let to = Translation { has_fractions: flat.has_fractions(), twinned };

    let start = flat.start.iter().flat_map(|(fact, value)| to.variables(fact, value));
    let start = State { vars: start.collect() };
    let actions = flat.actions.iter().map(|it| to.action(it)).collect::<Option<Vec<_>>>()?;
    let goal = Goal::from_state("goal", to.conditions(&flat.goal)?, 1);
    Some(Box::new(move || Some(Planner::new().plan(start.clone(), &goal, &actions).ok()?.cost)))
}

impl Translation {
    /// The fact with its value, and then its twin, if it has one.
    fn variables(&self, fact: Fact, value: &Value) -> Vec<(String, StateVar)> {
        let variable = |sign: f64| match *value {
            Value::Bool(flag) => StateVar::Bool(flag),
            Value::Number(number) if self.has_fractions => StateVar::from_f64(sign * number),
            Value::Number(number) => StateVar::I64((sign * number) as i64),
            Value::Text(ref text) => StateVar::String(text.to_string()),
            ref other => StateVar::String(format!("{other:?}")),
        };
        let twin = self.twinned.contains(fact).then(|| (format!("-{fact}"), variable(-1.0)));
        [(fact.into(), variable(1.0))].into_iter().chain(twin).collect()
    }

    fn conditions(&self, tests: &[Test]) -> Option<State> {
        let mut vars = HashMap::new();
        for test in tests {
            let both = self.variables(test.fact, &test.value);
            let wanted = match test.operator {
                Operator::Equal => &both[..],
                Operator::GreaterOrEqual => &both[..1],
                Operator::LessOrEqual => &both[1..],
                _ => return None,
            };
            for (name, value) in wanted.iter().cloned() {
                vars.insert(name, value).is_none().then_some(())?;
            }
        }
        Some(State { vars })
    }

    fn action(&self, action: &flat::Action) -> Option<Action> {
        let mut effects = HashMap::new();
        for change in &action.effects {
            for (name, value) in self.variables(change.fact, &change.value) {
                let operation = match value {
                    StateVar::I64(n) | StateVar::F64(n) if change.adds => StateOperation::Add(n),
                    value => StateOperation::Set(value),
                };
                effects.insert(name, operation).is_none().then_some(())?;
            }
        }
        let requires = self.conditions(&action.requires)?;
        Some(Action::from_parts(&action.name, action.cost.into(), requires, effects))
    }
}
