//! Puts back facts, and what each agent remembers.

use goap_planner::embed::{Name, ObjectId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tree;
use super::finder::Finder;
use super::format::{Facts, Mind, Save};
use super::knowledge::restore_lasting;
use super::pursuit::{announce_pursuit, restore_pursuit};
use super::scalars::Path;
use crate::behavior::{BehaviorSet, Order};
use crate::decide::BlockedAction;
use crate::host::Level;
use crate::ids::{AgentId, Holder, NodeId};
use crate::movement::LastArrival;
use crate::plan::{Ending, Step};
use crate::reason::Reason;
use crate::runtime::{Session, State, give_order, refresh_behaviors, stop_agent};
use crate::world::{Claim, Serials};

/// Script runs only before and after the state is written, so it never sees half a save.
pub(super) fn restore(session: &mut Session<'_>, save: &Save, tree: &dyn Tree) {
    let mut finder = session.outside(|_| Finder::new(save, tree));
    let ids: FxHashMap<_, _> = session.all_agents().map(|(id, it)| (it.node(), id)).collect();
    let mut seen = FxHashSet::default();
    let agents = save.agents.iter().filter_map(|(path, mind)| {
        let id = finder.node(path).and_then(|node| ids.get(&node).copied());
        Some((finder.expect(path, id).filter(|id| seen.insert(*id))?, mind))
    });
    let agents: Vec<_> = agents.collect();
    for &(id, _) in &agents {
        // What its step has come to belongs to the game that is being replaced.
        let agent = session.agent_mut(id);
        agent.runner.overrule(Ending::Aborted(Reason::SaveLoaded));
        agent.presence.begin_stopping();
        stop_agent(session, id, Reason::SaveLoaded);
    }
    session.look_again();
    restore_facts(session, save, &mut finder);
    restore_random_numbers(session, save, &mut finder);
    for &(id, mind) in &agents {
        restore_mind(session, id, mind, &mut finder);
    }
    if let Some(text) = finder.warning() {
        session.world_mut().say(Level::Warning, None, text);
    }
    for &(id, _) in &agents {
        announce_pursuit(session, id);
    }
}

fn restore_facts(session: &mut Session<'_>, save: &Save, finder: &mut Finder<'_>) {
    let tree = finder.tree();
    let (worlds, outer) = session.outside(|_| (tree.worlds(), tree.outer_world()));
    let mut holders = Vec::from_iter(
        outer.zip(save.world.as_ref()).map(|((node, id), facts)| (node, Holder::World(id), facts)),
    );
    for (path, facts) in &save.objects {
        let object = finder.object(session, path);
        holders.extend(object.map(|id| (session.world().node_of(id), Holder::Object(id), facts)));
    }
    for (path, facts) in &save.worlds {
        let world = finder.node(path).and_then(|node| worlds.iter().find(|it| it.0 == node));
        holders
            .extend(finder.expect(path, world).map(|it| (Some(it.0), Holder::World(it.1), facts)));
    }
    // A plain node that is not in the save had no facts then.
    let saved: FxHashSet<_> = holders.iter().map(|it| it.1).collect();
    for id in session.world().plain_objects() {
        let path = session.world().node_of(id).and_then(|node| tree.path_to(node)).map(Path);
        if path.is_some_and(|it| it.is_within_root()) && !saved.contains(&Holder::Object(id)) {
            session.world_mut().clear_facts(Holder::Object(id));
        }
    }
    for (node, holder, facts) in holders {
        replace_facts(session, (node, holder), facts, finder);
    }
}

/// The seed belongs to the whole game, so a save that leaves the world out does not change it.
fn restore_random_numbers(state: &mut State, save: &Save, finder: &mut Finder<'_>) {
    let Some(saved) = &save.random_numbers else { return };
    for (path, &serial) in &saved.serials {
        finder
            .object(state, path)
            .into_iter()
            .for_each(|id| state.world_mut().set_serial(id, serial));
    }
    if let Some([high, low]) = saved.seed {
        let seed = i64::from(high) << 32 | i64::from(low);
        state.world_mut().restore_serials(Serials { seed, next: saved.next_serial });
    }
}

/// A fact that has been declared since the save was made gets its initial value.
fn replace_facts(
    session: &mut Session<'_>,
    (node, holder): (Option<NodeId>, Holder),
    facts: &Facts,
    finder: &mut Finder<'_>,
) {
    let (old, is_new) = (session.world().facts(holder).cloned(), |name: &Name| {
        !facts.contains_key(&*name.to_string())
    });
    for &(name, _) in old.iter().flat_map(|it| it.iter()).filter(|fact| is_new(&fact.0)) {
        session.world_mut().erase_fact(holder, name);
    }
    if let Some(node) = node.filter(|&node| finder.tree().declared(node).iter().any(is_new)) {
        session.outside(|_| finder.tree().declare(node));
    }
    for (name, stored) in facts {
        let value = finder.value(session, stored);
        let mut store = session.world_mut();
        let name = store.fact_name(name);
        store.set_real(holder, name, stored.is_real());
        store.set_fact(holder, name, value);
    }
}

fn restore_mind(session: &mut Session<'_>, id: AgentId, mind: &Mind, finder: &mut Finder<'_>) {
    restore_lasting(session, id, mind, finder);
    if let Some((saved, action)) =
        mind.order.as_ref().and_then(|it| Some((it, finder.node(&it.action)?)))
    {
        // With its target missing it would be an order for any.
        let mut is_whole = true;
        let target = saved.target.value(|path| {
            let object = finder.object(session, path);
            is_whole = object.is_some();
            object.map_or(Value::Null, Value::Object)
        });
        if is_whole {
            give_order(session, id, Order { action, target, is_new: saved.new });
        }
    }
    let behaviors = refresh_behaviors(session, id);
    if let Some(goal) = &mind.goal {
        restore_pursuit(session, id, goal, &behaviors, finder);
    }
    if session.agent(id).presence.is_live() {
        let claims: Vec<_> =
            mind.claims.iter().filter_map(|it| finder.object(session, it)).collect();
        restore_claims(session, id, &claims, &behaviors);
        restore_memory(session, id, mind, finder);
    }
}

/// Gives the agent its places again, even if another has taken one since.
fn restore_claims(state: &mut State, id: AgentId, objects: &[ObjectId], behaviors: &BehaviorSet) {
    let planned = objects.iter().filter_map(|&object| {
        let (plan, is_on_it) =
            (state.agent(id).plan()?, |step: &Step| step.target.as_object() == Some(object));
        Some(Claim {
            object,
            last_step: plan.next_index() + plan.rest().iter().rposition(is_on_it)?,
        })
    });
    let planned: Vec<_> = planned.collect();
    let facts = state.own_facts(id).cloned().unwrap_or_default();
    state.edit_claims(|claims, _| {
        for &object in objects {
            claims.make_room(id, object);
            claims.claim(id, object);
        }
        claims.plan(id, &planned);
        // A save does not say what wrote a fact. A claim that no step needs can only be carried.
        for slot in &behaviors.actions {
            claims.carry_as_written(id, &slot.action, &facts);
        }
        for (name, value) in facts.iter() {
            if !value.as_object().is_some_and(|it| claims.is_planned(id, it)) {
                claims.carry(id, *name, value);
            }
        }
    });
    state.settle_claims(id);
}

fn restore_memory(state: &mut State, id: AgentId, mind: &Mind, finder: &mut Finder<'_>) {
    for (path, saved) in &mind.initials {
        if let Some(goal) = finder.node(path) {
            let initial = finder.initial(state, saved);
            state.agent_mut(id).selector_mut().keep_initial(goal, initial);
        }
    }
    let now = state.agent(id).now();
    for bar in &mind.bars {
        let Some(action) = finder.node(&bar.action) else { continue };
        let (target, reason) = (finder.value(state, &bar.target), bar.reason.as_str().into());
        let blocked =
            BlockedAction { action, target, until: now + bar.left.0, times: bar.failures, reason };
        state.agent_mut(id).selector_mut().bars_mut().add(blocked);
    }
    let agent = state.agent_mut(id);
    for (path, left) in &mind.cooldowns {
        if let Some(node) = finder.node(path) {
            agent.selector_mut().bars_mut().cool(node, now, left.0);
        }
    }
    for (path, saved) in &mind.sensors {
        if let Some(node) = finder.node(path) {
            agent.sensors.set_times(node, now, (saved.since.0, saved.left.0));
        }
    }
    agent.arrival = mind.footing.as_ref().map(|it| LastArrival {
        target: it.target.0,
        actor: it.actor.0,
        slack: it.slack.0,
        is_on_map: it.on_map,
    });
    agent.update_subscriptions();
}
