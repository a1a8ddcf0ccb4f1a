//! Keeps an agent's goals, actions and sensors in step with its nodes.

use std::rc::Rc;

use goap_planner::embed::{Facts, ShadowedFacts};

use super::spelling::check_spelling;
use super::{Session, State};
use crate::behavior::BehaviorSet;
use crate::ids::AgentId;

/// The agent's behaviours, read again if they have changed.
pub(crate) fn refresh_behaviors(session: &mut Session<'_>, id: AgentId) -> Rc<BehaviorSet> {
    let (scene, world) = (session.scene(), session.agent(id).world());
    session.world.refresh_offers(world, scene);
    let State { agents, world: store, .. } = &mut **session;
    let agent = &mut agents[id];
    agent.knowledge.settle(agent.settings().believes(), agent.actor(), store, scene);
    let agent = session.agent(id);
    let behaviors = match agent.behaviors().filter(|_| !agent.has_stale_behaviors(&session.world)) {
        Some(behaviors) => behaviors.clone(),
        None => {
            let shadowed = shadowed_facts(session, id);
            let State { agents, world: store, .. } = &mut **session;
            let agent = &mut agents[id];
            let roots =
                std::iter::once(agent.node()).chain(agent.settings().behaviors.iter().copied());
            let (mut behaviors, empty) = store.behavior_set(world, roots, shadowed, scene);
            if let Some(order) = agent.order() {
                behaviors = Rc::new(behaviors.with_order(order, store.offers(world)));
            }
            agent.set_behaviors(behaviors.clone(), empty, store.changes().now());
            behaviors
        }
    };
    if !behaviors.compiled.is_spelt.get() {
        check_spelling(session, id, &behaviors);
    }
    behaviors
}

/// The built-in names that the agent's facts have taken. One stays taken until it starts afresh,
/// so that removing a fact does not change what its expressions mean.
fn shadowed_facts(state: &State, id: AgentId) -> ShadowedFacts {
    let facts = state.own_facts(id).into_iter().flat_map(Facts::iter);
    let taken = state.agent(id).behaviors().map(|it| it.shadowed).unwrap_or_default();
    taken.union(facts.filter_map(|(name, _)| name.lasting()).collect())
}
