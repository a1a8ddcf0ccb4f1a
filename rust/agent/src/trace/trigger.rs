//! Why an agent thought, in words.

use goap_planner::embed::Name;

use super::facts::show;
use crate::decide::Trigger;
use crate::ids::{AgentId, Holder};
use crate::runtime::State;
use crate::topics::Topic;

/// `None` for a trigger that only carries on what another began.
pub(super) fn trigger_in_words(state: &State, id: AgentId, trigger: Trigger) -> Option<String> {
    let agent = state.agent(id);
    let value = |holder, name: Name| {
        show(state, id, &state.world().facts(holder).map(|it| it.value(name)).unwrap_or_default())
    };
    Some(match trigger {
        Trigger::SearchEnded | Trigger::Route | Trigger::StepEnded => return None,
        Trigger::Started => "the agent started".into(),
        Trigger::Changed(Topic::Own(name)) => {
            format!("{name} became {}", value(Holder::Object(agent.actor()), name))
        }
        Trigger::Changed(Topic::WorldFact(name)) => {
            format!("world.{name} became {}", value(Holder::World(state.world_of(id)), name))
        }
        Trigger::Changed(Topic::ObjectFact(name)) => format!("{name} of an object changed"),
        Trigger::Changed(Topic::Group(group)) => format!("the group \"{group}\" changed"),
        Trigger::Changed(Topic::Crews) => "a crew changed".into(),
        Trigger::Changed(Topic::Presence) => "an object of its plan left".into(),
        Trigger::Changed(Topic::Map) => "the navigation map changed".into(),
        Trigger::Changed(Topic::Rules) => "a goal, action or sensor changed".into(),
        Trigger::Timer if agent.selector().retries().iter().any(|it| !it.blocks(agent.now())) => {
            "it was time to try again".into()
        }
        Trigger::Timer if agent.behaviors().is_some_and(|it| it.is_polled) => {
            "its scores were polled".into()
        }
        Trigger::Timer => "a wait ended".into(),
        Trigger::PlaceFreed => "a place that it waited for came free".into(),
        Trigger::ClaimLost => "it lost a claim".into(),
        Trigger::Knowledge => "it noticed or forgot an object".into(),
        Trigger::Settings => "its settings changed".into(),
        Trigger::Replan => "replan() was called".into(),
    })
}
