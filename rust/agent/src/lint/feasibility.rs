//! Proves that nothing can achieve a goal, whatever the game does around its agent.
//!
//! A fact is closed if only the agent's actions write it, and only from closed facts. Every
//! condition on anything else is taken to hold, so a goal that still has no plan never has one.

use goap_planner::embed::{Dependency, FactKey, Name, ShadowedFacts, Value};
use goap_planner::{ActionBuilder, Planner, Problem, Status};
use rustc_hash::FxHashSet;

use super::behavior::Behavior;
use super::{Holder, Survey};
use crate::behavior::{Field, Spec};

/// It runs at each edit. A proof that needs more than this is not found.
const MOST_EXPANSIONS: u64 = 500;

/// Of a crowd that shares a goal, how many are asked.
const MOST_USERS: usize = 4;

/// A sentence, if the behaviour is a goal that none of its agents can achieve.
pub(super) fn why_unachievable(survey: &Survey, goal: &Behavior) -> Option<String> {
    if !matches!(&goal.spec, Spec::Goal(it) if !it.disabled && !it.text.allow_partial) {
        return None;
    }
    if goal.needs().next().is_none() {
        return Some("This goal has no conditions, so it is always met.".into());
    }
    let mut cause = None;
    for agent in survey.users(goal.node).take(MOST_USERS) {
        let mut actions = survey.behaviors(agent);
        actions.retain(|it| it.is_action());
        // What a broken action would do is unknown, and it has a warning of its own.
        if actions.iter().any(|action| action.is_broken()) {
            return None;
        }
        let proof = refute(survey, agent, goal, &actions);
        cause = Some(proof.or_else(|| neglect(survey, goal, &actions))?);
    }
    cause.map(|it| format!("Nothing can achieve this goal: {}.", it.trim_end_matches('.')))
}

/// Says so if no action writes any fact of the goal's.
fn neglect(survey: &Survey, goal: &Behavior, actions: &[&Behavior]) -> Option<String> {
    let moves = |it| {
        matches!(
            it,
            Dependency::Here
                | Dependency::Script(..)
                | Dependency::Surroundings
                | Dependency::Sight
                | Dependency::Chance
        )
    };
    if goal.needs().flat_map(Field::dependencies).any(moves) {
        return None;
    }
    let mut names: Vec<_> = goal.needs().flat_map(Field::reads).map(FactKey::name).collect();
    let mut seen = FxHashSet::default();
    names.retain(|name| seen.insert(*name));
    let effects = actions.iter().flat_map(|it| &it.fields).filter_map(Field::effect);
    let holders = effects.flat_map(|it| it.fact.root.children().first()).filter_map(FactKey::of);
    let tables = holders.filter(|it| survey.known.is_table(*it));
    let mut written = actions.iter().flat_map(|action| action.writes()).chain(tables);
    let is_written = written.any(|fact| names.contains(&fact.name()))
        || names.iter().any(|name| survey.project.foreign.contains(name.as_str()));
    let names: Vec<_> = names.iter().map(|name| name.as_str()).collect();
    (!is_written && !names.is_empty())
        .then(|| format!("no action has an effect on {}", names.join(" or ")))
}

/// The planner's root cause, if the closed facts alone rule out a plan.
fn refute(
    survey: &Survey,
    agent: &Holder,
    goal: &Behavior,
    actions: &[&Behavior],
) -> Option<String> {
    let mut open = open_facts(survey, agent, actions);
    let mut problem = Problem::builder();
    for (name, value) in survey.declared(agent) {
        problem = match value {
            Ok(Value::Bool(flag)) => problem.fact(name, *flag),
            Ok(Value::Number(number)) => problem.fact(name, *number),
            Ok(Value::Text(text)) => problem.fact(name, &**text),
            Ok(Value::Null) => problem,
            _ => {
                open.insert(Name::new(name));
                problem
            }
        };
    }
    let effects = || actions.iter().flat_map(|it| it.fields_of("effects"));
    while let Some(fact) = effects().find_map(|field| {
        let FactKey::Own(name) = field.writes()? else { return None };
        (!open.contains(&name) && !is_closed(survey, field, &open)).then_some(name)
    }) {
        open.insert(fact);
    }
    let is_closed = |field: &&Field| is_closed(survey, field, &open);
    for (index, action) in actions.iter().enumerate() {
        let is_repeated = actions[..index].iter().any(|it| it.name() == action.name());
        let number = if is_repeated { format!("#{index}") } else { String::new() };
        let builder = ActionBuilder::new(&format!("{}{number}", action.name()));
        let builder = action.needs().filter(is_closed).fold(builder, |b, it| b.requires(&it.text));
        let effects = action.fields_of("effects").filter(is_closed);
        problem = problem.action(effects.fold(builder, |builder, it| builder.effect(&it.text)));
    }
    let problem = goal.needs().filter(is_closed).fold(problem, |p, it| p.goal(&it.text));
    let mut planner = Planner::new(&problem.build().ok()?);
    planner.options_mut().max_expansions = MOST_EXPANSIONS;
    let plan = planner.plan();
    (plan.status == Status::NoPlan).then_some(plan.reason)
}

/// The agent's facts that sensors, other agents or other actions may write.
fn open_facts(survey: &Survey, agent: &Holder, actions: &[&Behavior]) -> FxHashSet<Name> {
    let own = survey.own_behaviors(agent);
    let sensed = own.filter(|it| !it.is_action()).flat_map(Behavior::writes);
    let is_foreign = |it: &&Behavior| {
        let is_unused = || !it.is_offered() && survey.users(it.node).next().is_none();
        survey.project.scripts_set_behaviors
            && actions.iter().all(|own| own.node != it.node)
            && is_unused()
    };
    let foreign = survey.all_behaviors().filter(is_foreign).flat_map(Behavior::writes);
    let by_others = survey.all_behaviors().flat_map(Behavior::writes);
    let by_others = by_others.filter(|fact| matches!(fact, FactKey::Member(_)));
    // A built-in name may be a fact for one of a behaviour's agents and not for another.
    let built_in = ShadowedFacts::ALL.iter().map(Name::new);
    sensed.chain(foreign).chain(by_others).map(FactKey::name).chain(built_in).collect()
}

fn is_closed(survey: &Survey, field: &Field, open: &FxHashSet<Name>) -> bool {
    let is_closed = |name: Name| {
        let (project, text) = (&survey.project, name.as_str());
        !(open.contains(&name) || project.scripted.contains(text) || project.foreign.contains(text))
    };
    field.writes().is_none_or(|it| matches!(it, FactKey::Own(it) if is_closed(it)))
        && field.dependencies().all(|dependency| match dependency {
            Dependency::Fact(FactKey::Own(name), _) => is_closed(name),
            other => matches!(other, Dependency::Initial(..)),
        })
}
