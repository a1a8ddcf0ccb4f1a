//! Which objects each agent has noticed.

use std::sync::Arc;

use goap_planner::embed::ObjectId;

use crate::agent::Trigger;
use crate::ids::AgentId;
use crate::state::State;

impl State {
    /// Lets the agent plan with an object, or stops it.
    pub fn set_known(&mut self, id: AgentId, object: ObjectId, is_known: bool) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        let known = agent.known.get_or_insert_default();
        if known.contains(&object) == is_known {
            return;
        }
        self.objects.share(object);
        let known = Arc::make_mut(known);
        if !is_known {
            known.remove(&object);
        } else if known.insert(object) && known.len().is_power_of_two() {
            known.retain(|id| self.records.get(*id).is_some());
        }
        if !agent.settings.knows_all_objects {
            agent.doubt(Trigger::Knowledge);
            agent.hope(|_| Some(Trigger::Knowledge));
        }
    }

    /// The objects that the agent has noticed.
    pub fn known(&self, id: AgentId) -> impl Iterator<Item = ObjectId> {
        let known = self.agents.get(id).and_then(|agent| agent.known.as_deref());
        known.into_iter().flatten().copied().filter(|id| self.records.get(*id).is_some())
    }

    /// Whether the agent has noticed the object.
    pub fn has_noticed(&self, id: AgentId, object: ObjectId) -> bool {
        self.agents.get(id).and_then(|it| it.known.as_ref()).is_some_and(|it| it.contains(&object))
    }
}
