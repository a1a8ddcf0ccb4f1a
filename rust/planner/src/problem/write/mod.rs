//! From a decision to a problem file that gives the same plan and cost.

mod answers;
mod cast;
mod json;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::format::{
    ActionEntry, BarEntry, BulkEntry, Cost, File, FootholdEntry, List, Number, ObjectEntry, Point,
    Record, SearchEntry, Table, Whole,
};
use super::{Answers, FORMAT};
use crate::expr::{Aggregate, Dependency, Expr, Node, ShadowedFacts, Spatial};
use crate::host::Caller;
use crate::model::{Action, Bulk, Goal, Name, ObjectId, Snapshot, Targeting, Text, Travel, Value};
use crate::options::{ALGORITHMS, Options};
use answers::Sorted;
use cast::Cast;
pub use json::{json_number, json_position};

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
    let (shadowed, needs_newest) = (shadowed(actions, goal), needs_newest(actions, goal));
    let cast = Cast::gather(actions, &groups, snapshot, answers);
    let answers = Sorted::new(answers, &cast);
    let actor = snapshot.objects.get(snapshot.actor).map(|actor| cast.facts(&actor.facts));
    let initial = snapshot.initial.iter().filter(|(key, _)| initial.contains(key));
    // Of two values for one key, the first counts.
    let initial = initial.rev().map(|(key, value)| (key.to_string(), cast.value(value)));
    let passages = actions.iter().find(|it| it.walks).map_or(&[][..], |it| &it.passages);
    let groups = groups.iter().map(|&group| {
        let name = Name::new(group);
        // A file has no beliefs, so a door that the agent takes to be open is no passage in it.
        let members = match passages.iter().any(|it| it.group == name) {
            true => snapshot.passages(name).collect(),
            false => snapshot.groups.members(name).to_vec(),
        };
        (group, members.iter().map(|&id| cast.name(id).into()).collect())
    });
    let entries = actions.iter().enumerate().map(|(index, it)| action(index, it, &cast, &answers));
    let least_per_unit = match snapshot.travel {
        Travel::Straight => None,
        Travel::Paths { least_per_unit } => Some(Number(least_per_unit.max(0.0))),
    };
    let expressions = || actions.iter().flat_map(|it| it.expressions()).chain(&goal.conditions);
    let is_random = expressions().any(|it| it.root.author().is_some());
    let has_ages =
        expressions().any(|it| it.root.any(&|it| matches!(it, Node::Spatial(Spatial::Age, _))));
    let seed = |seed: u32| is_random.then_some(Whole(seed.into()));
    let moves = snapshot.footholds.iter().flat_map(|it| it.moves());
    let objects = cast.ids().map(|id| {
        let age = snapshot.age(id).filter(|_| has_ages).map(Number);
        let serial = snapshot.objects.get(id).and_then(|it| seed(it.serial));
        Record(ObjectEntry { age, serial, ..object(id, &cast) })
    });
    let file = File {
        schema: None,
        format: Whole(1),
        name: Some(name.into()),
        source: None,
        state: actor.unwrap_or_default(),
        shadowed: shadowed.iter().map(String::from).collect(),
        world: cast.facts(&snapshot.world),
        actions: entries.collect(),
        goal: Some(texts(goal.conditions.iter().map(|condition| &condition.text))),
        goal_name: Some(goal.name.to_string()),
        max_steps: unless_zero(goal.max_steps),
        allow_partial: goal.allow_partial.then_some(true),
        initial: initial.collect(),
        actor: Some(cast.name(snapshot.actor).into()),
        here: Some(Point(snapshot.here)),
        stands_at: snapshot.stands_at.map(Point),
        speed: Some(Number(snapshot.speed)),
        reach: Some(Number(snapshot.default_reach.max(0.0))),
        objects: objects.collect(),
        groups: groups.collect(),
        passages: passages
            .iter()
            .map(|it| (it.group.as_str(), texts(it.passable_when.iter().map(|it| &it.text))))
            .collect(),
        distances: answers.distances(),
        least_per_unit,
        sights: answers.sights(),
        footholds: moves
            .map(|[from, to]| Record(FootholdEntry { from: Point(from), to: Point(to) }))
            .collect(),
        random_seed: seed(snapshot.chance.of_goals),
        actions_random_seed: seed(snapshot.chance.of_actions),
        goal_serial: author(goal.conditions.iter()),
        calls: answers.calls(Caller::Goal, goal.conditions.iter()),
        search: Some(search(options)),
        expect: None,
    };
    let has_new_keys = file.stands_at.is_some()
        || file.objects.iter().any(|it| it.bulk.is_some())
        || file.distances.iter().any(|it| it.end.is_some());
    let format =
        Whole(if needs_newest || has_new_keys || cast.has_collections.get() { FORMAT } else { 1 });
    json::to_text(File { format, ..file })
}

/// Whether the text says anything that version 1 could not.
fn needs_newest(actions: &[Arc<Action>], goal: &Goal) -> bool {
    let mut expressions = actions.iter().flat_map(|it| it.expressions()).chain(&goal.conditions);
    let has_new_keys = |it: &Arc<Action>| {
        !it.local_values.is_empty()
            || it.reach_from.is_some()
            || !it.passages.is_empty()
            || it.speed_from.is_some()
            || !it.requires_throughout.is_empty()
    };
    let is_new = |node: &Node| {
        matches!(
            node,
            Node::Table(..) | Node::Spatial(..) | Node::Aggregate(Aggregate::Nearest, ..)
        )
    };
    actions.iter().any(has_new_keys)
        || expressions.any(|it| it.text.contains('[') || it.root.any(&is_new))
}

fn author<'a>(mut expressions: impl Iterator<Item = &'a Expr>) -> Option<Whole> {
    expressions.find_map(|it| it.root.author()).map(|it| Whole(it.into()))
}

fn unless_zero(limit: u32) -> Option<Whole> {
    (limit > 0).then_some(Whole(limit.into()))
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

fn texts<'a>(texts: impl Iterator<Item = &'a Text>) -> List<String> {
    texts.map(|text| text.to_string()).collect()
}

fn action(
    index: usize,
    action: &Action,
    cast: &Cast<'_>,
    answers: &Sorted<'_>,
) -> Record<ActionEntry> {
    let bars = cast.snapshot.bars.iter().filter(|bar| bar.action == index).filter_map(|bar| {
        let target = match &bar.target {
            // An action with no target runs on null, so a bar on null bars it outright.
            Some(Value::Null) if action.targeting == Targeting::None => None,
            Some(target) => Some(cast.spot(target)?),
            None => None,
        };
        Some(Record(BarEntry { target, reason: Some(bar.reason.to_string()) }))
    });
    let (target_group, target_fact, target_object) = match &action.targeting {
        Targeting::None | Targeting::Points(_) => (None, None, None),
        Targeting::Group(group) => (Some(group.to_string()), None, None),
        Targeting::Fact(fact) => (None, Some(fact.text.to_string()), None),
        Targeting::Object(id) => (None, None, Some(cast.name(*id).into())),
    };
    let plain = action.requires.len() - action.requires_throughout.len();
    Record(ActionEntry {
        name: action.name.to_string(),
        local_values: texts(action.local_values.iter()),
        cost: action.cost.as_ref().filter(|_| !action.has_default_cost()).map(cost),
        reach_from: action.reach_from.as_ref().map(|it| it.text.to_string()),
        speed_from: action.speed_from.as_deref().map(String::from),
        requires: texts(action.requires[..plain].iter().map(|condition| &condition.text)),
        requires_throughout: texts(action.requires_throughout.iter().map(|it| &it.text)),
        target_points: action
            .targeting
            .expression()
            .filter(|_| target_fact.is_none())
            .map(|it| it.text.to_string()),
        serial: author(action.expressions()),
        effects: texts(action.effects.iter().map(|effect| &effect.text)),
        target_group,
        target_fact,
        target_object,
        max_targets: unless_zero(action.max_targets),
        claims_target: action.claims_target.then_some(true),
        walks: action.walks.then_some(true),
        reach: action.reach.map(|reach| Number(reach.max(0.0))),
        barred: bars.collect(),
        calls: answers.calls(Caller::Action(index), action.expressions()),
        lambdas: (0..action.lambdas).map(|lambda| answers.verdicts(index, lambda)).collect(),
    })
}

fn cost(cost: &Expr) -> Cost {
    match &cost.root {
        // The call keeps the value, and hides from the reader that it never changes.
        root if super::cost::fault(root).is_some() => {
            Cost::Expression(format!("initial({})", cost.text))
        }
        Node::Constant(Value::Number(cost)) => Cost::Number(*cost),
        _ => Cost::Expression(cost.text.to_string()),
    }
}

fn object(id: ObjectId, cast: &Cast<'_>) -> ObjectEntry {
    let (snapshot, name) = (cast.snapshot, cast.name(id).into());
    let Some(object) = snapshot.objects.get(id) else {
        return ObjectEntry { name, freed: Some(true), ..ObjectEntry::default() };
    };
    ObjectEntry {
        name,
        position: object.position.map(Point),
        bulk: object.bulk.as_deref().map(
            |&Bulk { spine, half_width, rounding, heights, is_link }| {
                Record(BulkEntry {
                    spine,
                    half_width,
                    rounding,
                    heights,
                    is_link: is_link.then_some(true),
                })
            },
        ),
        groups: List::default(),
        facts: if id == snapshot.actor { Table::default() } else { cast.facts(&object.facts) },
        claimed_by: snapshot.objects.claimed_by(id).map(|it| it.to_string()),
        claimed_by_actor: snapshot.claims.contains(&id).then_some(true),
        unnoticed: (!snapshot.knows(id)).then_some(true),
        absent: object.absent.then_some(true),
        ..ObjectEntry::default()
    }
}

fn search(options: Options) -> Record<SearchEntry> {
    let algorithm = ALGORITHMS.iter().find(|(_, algorithm)| *algorithm == options.algorithm);
    Record(SearchEntry {
        algorithm: algorithm.map(|&(name, _)| name.into()),
        weight: Some(Number(options.weight.max(1.0))),
        max_expansions: Some(Whole(options.max_expansions)),
        max_memory: Some(Whole(options.max_memory as u64)),
    })
}
