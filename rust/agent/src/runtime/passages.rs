//! Which passages an agent's walks may not cross.

use std::rc::Rc;
use std::sync::Arc;

use goap_planner::embed::{ObjectId, Position, Simulation};
use rustc_hash::FxHashMap;

use super::views::{locate_groups, own_reach, planning_position, view};
use super::{Session, State};
use crate::behavior::BehaviorSet;
use crate::ids::AgentId;
use crate::movement::Passage;
use crate::plan::Step;

/// The agent's behaviours, if its world has any passages.
#[inline]
fn with_passages(state: &State, id: AgentId) -> Option<&Rc<BehaviorSet>> {
    state.agent(id).behaviors().filter(|it| it.passages.mask() != 0)
}

#[inline]
pub(super) fn has_passages(state: &State, id: AgentId) -> bool {
    with_passages(state, id).is_some()
}

/// Each, with where it is now.
fn placed(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &BehaviorSet,
) -> impl Iterator<Item = (ObjectId, Passage)> {
    locate_groups(session, id, &behaviors.passages);
    let (store, world) = (&session.world, session.agent(id).world());
    let passage = |&id: &ObjectId| {
        Some((id, Passage { node: store.node_of(id)?, at: store.object(id)?.position? }))
    };
    behaviors.passages.groups().flat_map(move |it| store.members(world, it)).filter_map(passage)
}

/// Where they are.
pub(super) fn passages(
    session: &mut Session<'_>,
    id: AgentId,
) -> Option<Arc<FxHashMap<ObjectId, Passage>>> {
    let behaviors = with_passages(session, id)?.clone();
    Some(Arc::new(placed(session, id, &behaviors).collect()))
}

/// Those that are barred to each of these steps, if the first were taken now. It is empty if the
/// world has none.
pub(super) fn barred_along(
    session: &mut Session<'_>,
    id: AgentId,
    steps: &[Step],
) -> Vec<Vec<ObjectId>> {
    let Some(behaviors) = with_passages(session, id).cloned() else {
        return Vec::new();
    };
    locate_groups(session, id, &behaviors.passages);
    let indices: Vec<_> = steps.iter().map(|it| session.action_of(id, it).map(|it| it.0)).collect();
    let snapshot = view(session, id, planning_position(session, id).0);
    session.evaluate((id, &behaviors, session.agent(id).node()), |host| {
        let mut state = Simulation::new(&snapshot);
        let barred = |(step, index): (&Step, Option<usize>)| {
            let action = &behaviors.actions[index?].action;
            let barred = state.barred(action, host).ok();
            // A step that cannot be taken is for the plan's check to find.
            _ = state.apply(index?, action, &step.target, step.distance, host);
            barred
        };
        steps.iter().zip(indices).map(barred).map(Option::unwrap_or_default).collect()
    })
}

/// An agent with beliefs looks at the passages that it comes near, before it can cross them.
pub(super) fn notice_passages(session: &mut Session<'_>, id: AgentId, here: Position, stride: f64) {
    let (near, scene) = (2.0 * (own_reach(session, id) + stride), session.scene());
    let Some(behaviors) = with_passages(session, id).cloned() else { return };
    for (object, passage) in placed(session, id, &behaviors).collect::<Vec<_>>() {
        let bulk = session.world.object(object).and_then(|it| it.bulk.as_deref());
        let spot = bulk.map_or(passage.at, |it| it.nearest(passage.at, here));
        if spot.shares_space(here) && spot.distance_to(here) <= near {
            session.notice(id, object, scene);
        }
    }
}
