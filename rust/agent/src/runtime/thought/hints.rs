//! Why a search found no plan, with the causes that lie outside what the planner is shown.

use goap_planner::embed::{Node, ObjectId, Obstacle, Outcome, Simulation, Value};

use super::withheld::reservation_hints;
use crate::behavior::{BehaviorSet, CompiledGoal};
use crate::host::{Level, MeshContact};
use crate::ids::{AgentId, NodeId};
use crate::reason::{Cause, FailedSearch, Hint, NoPlan};
use crate::runtime::views::jobs_for;
use crate::runtime::{Session, State, view};

use crate::topics::Topic;

/// The most actions that are named.
const MOST_ACTIONS: usize = 3;

pub(crate) fn failed_search(
    session: &mut Session<'_>,
    id: AgentId,
    (behaviors, compiled): (&BehaviorSet, &CompiledGoal),
    outcome: &Outcome,
) -> NoPlan {
    let (world, obstacle) = (session.agent(id).world(), outcome.obstacle);
    let mut hints = Vec::from_iter(match obstacle {
        Some(Obstacle::NoPath) => match session.outside(|game| game.mesh_contact(id)) {
            MeshContact::NoMesh => Some(Hint::NoMesh),
            MeshContact::OffMesh => Some(Hint::OffMesh),
            MeshContact::OnMesh => group_in_other_space(session, id, compiled),
        },
        Some(Obstacle::NoTarget(Some(group))) => {
            let store = session.world();
            (store.members(world, group).is_empty() && store.has_members_anywhere(group))
                .then_some(Hint::GroupElsewhere(group))
        }
        _ => None,
    });
    if obstacle == Some(Obstacle::NoPath) {
        hints.extend(barred_passages(session, id, behaviors));
    }
    hints.extend(unusable_actions(session, id, behaviors, compiled).take(MOST_ACTIONS));
    if matches!(obstacle, None | Some(Obstacle::MissingFact | Obstacle::NoTarget(_))) {
        hints.extend(reservation_hints(session, id, compiled, |it| {
            outcome.reason.contains(it.key.as_deref().unwrap_or(it.fact.as_str()))
        }));
    }
    let cause = match Cause::of_search(outcome).unwrap_or(Cause::Limit) {
        Cause::Barred
            if jobs_for(session, id, behaviors, compiled).iter().any(|job| !job.is_open_to(id)) =>
        {
            Cause::Claimed
        }
        cause => cause,
    };
    NoPlan::Searched(FailedSearch { cause, obstacle, words: outcome.reason.clone(), hints })
}

/// The nearest passages that are barred now.
fn barred_passages(session: &mut Session<'_>, id: AgentId, behaviors: &BehaviorSet) -> Vec<Hint> {
    let Some(action) =
        behaviors.actions.iter().map(|it| &it.action).find(|it| !it.passages.is_empty())
    else {
        return Vec::new();
    };
    let snapshot = view(session, id, session.scene().position(id).unwrap_or_default());
    let asker = (id, behaviors, session.agent(id).node());
    let mut barred = session
        .evaluate(asker, |host| Simulation::new(&snapshot).barred(action, host))
        .unwrap_or_default();
    barred.sort_by_key(|&it| {
        snapshot.position_of(&Value::Object(it)).map(|at| at.distance_to(snapshot.here).to_bits())
    });
    let hint = |object: &ObjectId| {
        let kind =
            action.passages.iter().find(|it| snapshot.groups.members(it.group).contains(object))?;
        Some(Hint::Barred {
            passage: snapshot.objects.get(*object)?.name.clone(),
            condition: kind.count.text.clone(),
        })
    };
    barred.iter().take(MOST_ACTIONS).filter_map(hint).collect()
}

fn group_in_other_space(
    session: &Session<'_>,
    id: AgentId,
    compiled: &CompiledGoal,
) -> Option<Hint> {
    let (here, store) = (session.scene().position(id)?, session.world());
    let is_apart = |id: &ObjectId| {
        store.object(*id).and_then(|it| it.position).is_some_and(|it| !it.shares_space(here))
    };
    let mut groups = compiled.depends_on.groups();
    groups
        .find(|&it| store.members(session.agent(id).world(), it).iter().any(is_apart))
        .map(Hint::OtherSpace)
}

/// Tells the developer too.
pub(in crate::runtime) fn panicked_search(
    state: &mut State,
    goal: NodeId,
    words: String,
) -> NoPlan {
    let why = NoPlan::Panicked(words);
    state.world.say(Level::Error, Some(goal), format!("{why}. Please report this as a bug."));
    why
}

/// The disabled or broken actions that might have given the goal a plan.
fn unusable_actions<'a>(
    state: &'a State,
    id: AgentId,
    behaviors: &'a BehaviorSet,
    compiled: &'a CompiledGoal,
) -> impl Iterator<Item = Hint> {
    let offered = state.world.offers(state.agent(id).world()).unusable(behaviors.shadowed);
    let is_needed = |fact: &Node| {
        compiled.relies_on.iter().any(|topic| match (topic, fact) {
            (Topic::WorldFact(read), Node::WorldFact(name)) => read == *name,
            (
                Topic::Own(read) | Topic::ObjectFact(read),
                Node::Fact(name) | Node::FactOf(_, name),
            ) => read == *name,
            _ => false,
        })
    };
    behaviors.unusable.iter().chain(offered).filter_map(move |def| match &def.rules {
        Err(fault) => Some(Hint::BadAction { action: def.name.clone(), fault: fault.to_string() }),
        Ok(rules) => (rules.action.effects.iter().any(|effect| is_needed(effect.written())))
            .then(|| Hint::DisabledAction(def.name.clone())),
    })
}
