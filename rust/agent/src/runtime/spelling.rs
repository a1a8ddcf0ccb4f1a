//! When the facts that an agent reads are checked for misspellings.

use goap_planner::embed::{Snapshot, Targeting};

use super::State;
use crate::behavior::{BehaviorSet, Source};
use crate::ids::AgentId;

/// How long after its start an agent's facts are checked for misspellings, in seconds, if it has
/// scripted sensors, beyond the longest of their intervals.
const SENSOR_GRACE: f64 = 0.1;

/// Warns of unknown facts of the agent and the world, once its sensors have had their say.
pub(super) fn check_spelling(state: &mut State, id: AgentId, behaviors: &BehaviorSet) {
    let agent = state.agent(id);
    let scripted = behaviors.sensors.iter().filter(|sensor| sensor.settings.scripted);
    let grace = scripted.map(|it| it.settings.interval + SENSOR_GRACE).fold(0.0, f64::max);
    if agent.age() < grace || behaviors.compiled.is_spelt.replace(true) {
        return;
    }
    for (node, fields) in behaviors.fields() {
        let library = state.world.library_mut();
        let messages = library.spelling.check(node, fields, false);
        library.messages.extend(messages);
    }
}

/// Warns of unknown facts of objects, once there are objects that could have declared them.
pub(super) fn check_object_spelling(
    state: &mut State,
    behaviors: &BehaviorSet,
    goal: usize,
    snapshot: &Snapshot,
) {
    let Some(compiled) = behaviors.compiled_goal(goal).filter(|it| !it.is_spelt.get()) else {
        return;
    };
    let mut groups = compiled.depends_on.groups().peekable();
    let slots = || compiled.task.relevant_actions().iter().map(|&it| &behaviors.actions[it]);
    let has_objects = groups.peek().is_some()
        || slots().any(|slot| matches!(slot.action.targeting, Targeting::Object(_)));
    if !has_objects || groups.any(|group| snapshot.groups.members(group).is_empty()) {
        return;
    }
    compiled.is_spelt.set(true);
    let def = &behaviors.goals[goal];
    let actions = slots().filter_map(|slot| match &slot.source {
        Source::Node(def) => Some((def.node, &slot.rules.fields)),
        Source::Group(_) => None,
    });
    for (node, fields) in actions.chain(def.usable().map(|rules| (def.node, &rules.fields))) {
        let library = state.world.library_mut();
        let messages = library.spelling.check(node, fields, true);
        library.messages.extend(messages);
    }
}
