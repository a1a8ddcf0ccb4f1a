//! From a decision to a problem file that gives the same plan and cost.

mod answers;
mod cast;
mod json;

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value as Json;

use super::{Answers, FORMAT};
use crate::expr::{Dependency, Expr, Node, ShadowedFacts};
use crate::host::Caller;
use crate::model::{Action, Goal, Name, ObjectId, Snapshot, Targeting, Text, Travel, Value};
use crate::options::{ALGORITHMS, Options};
use answers::Sorted;
use cast::Cast;
use json::{Entry, number, position};

/// Writes a decision as a problem file. `answers` are those that a [`Recorder`](super::Recorder)
/// kept during its search.
///
/// Only objects that can matter are written. Those that share a name get `#2`, `#3` and so on.
pub fn export(
    name: &str,
    actions: &[Arc<Action>],
    goal: &Goal,
    snapshot: &Snapshot,
    options: Options,
    answers: &Answers,
) -> String {
    let (groups, initial) = mentions(actions, goal);
    let shadowed = shadowed(actions, goal);
    let cast = Cast::gather(actions, &groups, snapshot, answers);
    let answers = Sorted::new(answers, &cast);
    let actor = snapshot.objects.get(snapshot.actor).map(|actor| cast.facts(&actor.facts));
    let initial = snapshot.initial.iter().filter(|(key, _)| initial.contains(key));
    // Of two values for one key, the first counts.
    let initial = initial.rev().map(|(key, value)| (key.to_string(), cast.value(value)));
    let groups = groups.iter().map(|&group| {
        let members = snapshot.groups.members(Name::new(group));
        (group, members.iter().map(|&id| cast.name(id)).collect::<Json>())
    });
    let actions = actions.iter().enumerate().map(|(index, it)| action(index, it, &cast, &answers));
    let least_per_unit = match snapshot.travel {
        Travel::Straight => None,
        Travel::Paths { least_per_unit } => Some(number(least_per_unit.max(0.0))),
    };
    Entry::default()
        .with("format", FORMAT)
        .with("name", name)
        .with("goal_name", &*goal.name)
        .with("goal", texts(goal.conditions.iter().map(|condition| &condition.text)))
        .with_any("max_steps", (goal.max_steps > 0).then_some(goal.max_steps))
        .with_any("allow_partial", goal.allow_partial)
        .with_any("initial", Json::from_iter(initial))
        .with("actor", cast.name(snapshot.actor))
        .with_any("state", actor)
        .with_any("shadowed", Json::from_iter(shadowed.iter()))
        .with_any("world", cast.facts(&snapshot.world))
        .with("here", position(snapshot.here))
        .with("speed", number(snapshot.speed))
        .with("reach", number(snapshot.default_reach.max(0.0)))
        .with_any("actions", Json::from_iter(actions))
        .with_any("objects", Json::from_iter(cast.ids().map(|id| object(id, &cast))))
        .with_any("groups", Json::from_iter(groups))
        .with_any("least_per_unit", least_per_unit)
        .with_any("distances", answers.distances())
        .with_any("calls", answers.calls(Caller::Goal, goal.conditions.iter()))
        .with("search", search(options))
        .into_file()
}

/// The groups, and the keys of `initial`, that the actions and the goal name.
fn mentions<'a>(
    actions: &'a [Arc<Action>],
    goal: &'a Goal,
) -> (BTreeSet<&'static str>, BTreeSet<&'a Text>) {
    let (mut groups, mut initial) = (BTreeSet::new(), BTreeSet::new());
    for action in actions {
        if let Targeting::Group(group) = action.targeting {
            groups.insert(group.as_str());
        }
    }
    for expr in actions.iter().flat_map(|action| action.expressions()).chain(&goal.conditions) {
        for dependency in expr.root.dependencies() {
            if let Dependency::Group(group) = dependency {
                groups.insert(group.as_str());
            } else if let Dependency::Initial(key, _) = dependency {
                initial.insert(key);
            }
        }
    }
    (groups, initial)
}

/// The built-in names that the expressions use for facts of the agent, and never for the built-in.
fn shadowed(actions: &[Arc<Action>], goal: &Goal) -> ShadowedFacts {
    let (mut facts, mut built_in) = (Vec::new(), Vec::new());
    for expr in actions.iter().flat_map(|action| action.expressions()).chain(&goal.conditions) {
        expr.root.visit(&mut |node| match node {
            Node::Fact(name) => facts.push(name.as_str()),
            Node::Speed => built_in.push("speed"),
            Node::Distance => built_in.push("distance"),
            Node::Here => built_in.push("here"),
            Node::Actor => built_in.push("actor"),
            _ => {}
        });
    }
    let built_in = ShadowedFacts::from_iter(built_in);
    ShadowedFacts::from_iter(facts).iter().filter(|name| !built_in.contains(name)).collect()
}

fn texts<'a>(texts: impl Iterator<Item = &'a Text>) -> Json {
    texts.map(|text| &**text).collect()
}

fn action(index: usize, action: &Action, cast: &Cast<'_>, answers: &Sorted<'_>) -> Entry {
    let entry = Entry::default()
        .with("name", &*action.name)
        .with_any("cost", action.cost.as_ref().map(cost))
        .with_any("requires", texts(action.requires.iter().map(|condition| &condition.text)))
        .with_any("effects", texts(action.effects.iter().map(|effect| &effect.text)));
    let entry = match &action.targeting {
        Targeting::None => entry,
        Targeting::Group(group) => entry.with("target_group", group.as_str()),
        Targeting::Fact(fact) => entry.with("target_fact", &*fact.text),
        Targeting::Object(id) => entry.with("target_object", cast.name(*id)),
    };
    let bars = cast.snapshot.bars.iter().filter(|bar| bar.action == index).filter_map(|bar| {
        let target = match &bar.target {
            // An action with no target runs on null, so a bar on null bars it outright.
            Some(Value::Null) if action.targeting == Targeting::None => None,
            Some(target) => Some(cast.spot(target)?),
            None => None,
        };
        Some(Entry::default().with_any("target", target).with("reason", &*bar.reason))
    });
    entry
        .with_any("max_targets", (action.max_targets > 0).then_some(action.max_targets))
        .with_any("claims_target", action.claims_target)
        .with_any("walks", action.walks)
        .with_any("reach", action.reach.map(|reach| number(reach.max(0.0))))
        .with_any("barred", Json::from_iter(bars))
        .with_any("calls", answers.calls(Caller::Action(index), action.expressions()))
        .with_any(
            "lambdas",
            Json::from_iter((0..action.lambdas).map(|n| answers.verdicts(index, n))),
        )
}

fn cost(cost: &Expr) -> Json {
    match &cost.root {
        // The call keeps the value, and hides from the reader that it never changes.
        root if super::cost::fault(root).is_some() => format!("initial({})", cost.text).into(),
        Node::Constant(Value::Number(cost)) => number(*cost),
        _ => (*cost.text).into(),
    }
}

fn object(id: ObjectId, cast: &Cast<'_>) -> Entry {
    let snapshot = cast.snapshot;
    let entry = Entry::default().with("name", cast.name(id));
    let Some(object) = snapshot.objects.get(id) else { return entry.with("freed", true) };
    entry
        .with_any("position", object.position.map(position))
        .with_any("facts", (id != snapshot.actor).then(|| cast.facts(&object.facts)))
        .with_any("claimed_by", object.claimed_by.as_deref())
        .with_any("claimed_by_actor", snapshot.claims.contains(&id))
        .with_any("unnoticed", !snapshot.knows(id))
        .with_any("absent", object.absent)
}

fn search(options: Options) -> Entry {
    let algorithm = ALGORITHMS.iter().find(|(_, algorithm)| *algorithm == options.algorithm);
    Entry::default()
        .with_any("algorithm", algorithm.map(|&(name, _)| name))
        .with("weight", number(options.weight.max(1.0)))
        .with("max_expansions", options.max_expansions)
        .with("max_memory", options.max_memory)
}
