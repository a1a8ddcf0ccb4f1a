//! The crate `dogoap`.

use dogoap::prelude::{Action, Compare, Datum, Effect, Goal, LocalState, Mutator, make_plan};
use goap_planner::embed::{Operator, Value};

use super::Solver;
use super::flat::{self, Change, Flat, Test};

/// `None` if the crate cannot express the problem.
pub fn solver(flat: &Flat) -> Option<Solver> {
    let (constants, has_fractions) = (flat.constants(), flat.has_fractions());
    let datum = |value: &Value| match *value {
        Value::Bool(flag) => Some(Datum::Bool(flag)),
        Value::Number(number) if has_fractions => Some(Datum::F64(number)),
        Value::Number(number) => Some(Datum::I64(number as i64)),
        _ => constants.iter().position(|(_, known)| known == value).map(Datum::Enum),
    };
    let compare = |test: &Test| {
        let compare = match test.operator {
            Operator::Equal => Compare::Equals,
            Operator::NotEqual => Compare::NotEquals,
            Operator::LessOrEqual => Compare::LessThanEquals,
            Operator::GreaterOrEqual => Compare::GreaterThanEquals,
            _ => return None,
        };
        Some((test.fact.to_owned(), compare(datum(&test.value)?)))
    };
    let mutator = |change: &Change| {
        let mutator = if change.adds { Mutator::Increment } else { Mutator::Set };
        Some(mutator(change.fact.into(), datum(&change.value)?))
    };
    let action = |action: &flat::Action| {
        let mutators = action.effects.iter().map(mutator).collect::<Option<_>>()?;
        Some(Action {
            key: action.name.clone(),
            preconditions: action.requires.iter().map(compare).collect::<Option<_>>()?,
            effects: vec![Effect {
                mutators,
                cost: action.cost as usize,
                ..Effect::new(&action.name)
            }],
        })
    };

    let data = flat.start.iter().map(|(&fact, value)| Some((fact.to_owned(), datum(value)?)));
    let start = LocalState { data: data.collect::<Option<_>>()? };
    let actions = flat.actions.iter().map(action).collect::<Option<Vec<_>>>()?;
    let goal = Goal { requirements: flat.goal.iter().map(compare).collect::<Option<_>>()? };
    // Its goals hold one condition for each fact.
    (goal.requirements.len() == flat.goal.len()).then_some(())?;
    Some(Box::new(move || make_plan(&start, &actions, &goal).map(|(_, cost)| cost as f64)))
}
