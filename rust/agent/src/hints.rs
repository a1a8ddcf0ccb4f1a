//! Causes of a missing plan that lie outside what the planner is shown.

use goap_planner::embed::{Name, Node};

use crate::behavior::{BehaviorSet, CompiledGoal};
use crate::board::Topic;
use crate::host::MeshContact;
use crate::ids::AgentId;
use crate::session::Session;

impl Session<'_> {
    /// Adds a clause for each such cause to the `reason` why a goal has no plan.
    pub(crate) fn add_hints(
        &self,
        id: AgentId,
        behaviors: &BehaviorSet,
        compiled: &CompiledGoal,
        reason: &mut String,
    ) {
        let hints = [
            self.off_the_mesh(id, reason),
            self.groups_elsewhere(id, compiled, reason),
            self.unusable_actions(id, behaviors, compiled),
        ];
        reason.extend(hints);
    }

    fn off_the_mesh(&self, id: AgentId, reason: &str) -> String {
        match reason.contains(" has no path to ").then(|| self.game.mesh_contact(id)) {
            Some(MeshContact::NoMesh) => {
                "; the navigation mesh is empty, as it is until it is baked".into()
            }
            Some(MeshContact::OffMesh) => "; the actor is not on the navigation mesh".into(),
            Some(MeshContact::OnMesh) | None => String::new(),
        }
    }

    fn groups_elsewhere(&self, id: AgentId, compiled: &CompiledGoal, reason: &str) -> String {
        let own = &self.world(self.agents[id].world).groups;
        let is_elsewhere = |&group: &Name| {
            own.members(group).is_empty()
                && self.worlds.values().any(|world| !world.groups.members(group).is_empty())
                && reason.contains(&format!("\"{group}\""))
        };
        let groups = compiled.depends_on.groups().filter(is_elsewhere);
        groups.map(|it| format!("; the objects of \"{it}\" are in another GoapWorld")).collect()
    }

    /// A clause on each disabled or broken action that might have given the goal a plan.
    fn unusable_actions(
        &self,
        id: AgentId,
        behaviors: &BehaviorSet,
        compiled: &CompiledGoal,
    ) -> String {
        let offered = self.world(self.agents[id].world).offers.unusable(behaviors.shadowed);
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
        let clauses = behaviors.unusable.iter().chain(offered).filter_map(|def| match &def.rules {
            Err(fault) => {
                Some(format!("; {} is out of use for a bad expression, in {fault}", def.name))
            }
            Ok(rules) => (rules.action.effects.iter().any(|effect| is_needed(&effect.fact.root)))
                .then(|| format!("; {} might help, but is disabled", def.name)),
        });
        clauses.take(3).collect()
    }
}
