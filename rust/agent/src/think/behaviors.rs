//! Keeps an agent's goals, actions and sensors in step with its nodes.

use std::rc::Rc;

use goap_planner::embed::{Facts, ShadowedFacts};

use crate::agent::Trigger;
use crate::behavior::BehaviorSet;
use crate::board::Topic;
use crate::ids::{AgentId, Holder};
use crate::session::Session;
use crate::state::State;

impl State {
    pub(crate) fn has_stale_behaviors(&self, id: AgentId) -> bool {
        let agent = &self.agents[id];
        let offers = &self.world(agent.world).offers;
        agent.needs_behaviors
            || agent.behaviors.as_ref().is_none_or(|behaviors| behaviors.is_stale(offers))
            || self.board.changed(Topic::Rules, agent.rules_read_at)
                && agent.empty_subtrees.iter().any(|subtree| subtree.is_stale.get())
    }

    /// The built-in names that the agent's facts have taken. One stays taken until it starts afresh,
    /// so that removing a fact does not change what its expressions mean.
    fn shadowed_facts(&self, id: AgentId) -> ShadowedFacts {
        let agent = &self.agents[id];
        let facts = self.facts(Holder::Object(agent.actor)).into_iter().flat_map(Facts::iter);
        let taken = agent.behaviors.as_ref().map(|it| it.shadowed).unwrap_or_default();
        taken.union(facts.map(|(name, _)| name.as_str()).collect())
    }
}

impl Session<'_> {
    /// The agent's behaviour set, read again if it has changed.
    pub(crate) fn refresh_behaviors(&mut self, id: AgentId) -> Rc<BehaviorSet> {
        let game = self.game;
        let world = self.living_world(self.agents[id].world);
        self.refresh_offers(world, game);
        if self.has_stale_behaviors(id) {
            let shadowed = self.shadowed_facts(id);
            if self.worlds[world].offers.serve(shadowed) {
                self.worlds[world].offers_read_at = None;
                self.refresh_offers(world, game);
            }
            let State { agents, library, worlds, objects, board, .. } = &mut **self;
            let agent = &mut agents[id];
            let roots = std::iter::once(agent.node).chain(agent.settings.behaviors.iter().copied());
            let (behaviors, empty) =
                library.behavior_set(roots, shadowed, &worlds[world].offers, game);
            (agent.empty_subtrees, agent.needs_behaviors) = (empty, false);
            agent.rules_read_at = board.now();
            if behaviors.calls_functions {
                objects.share_all();
            }
            agent.take_on_sensors(&behaviors);
            if let Some(intent) = &mut agent.intent
                && let Some(index) = behaviors.goal_index(intent.goal)
                && let Some(compiled) = behaviors.compiled_goal(index)
            {
                intent.compiled = compiled.clone();
            }
            // Once it is read again it is no longer stale, so the board's news of it would be missed.
            agent.doubt(Trigger::Changed(Topic::Rules));
            agent.hope(|_| Some(Trigger::Changed(Topic::Rules)));
            agent.behaviors = Some(behaviors);
            agent.tune_in();
        }
        let behaviors = self.agents[id].behaviors.clone().expect("it is not stale");
        if !behaviors.compiled.is_spelt.get() {
            self.check_spelling(id, &behaviors);
        }
        behaviors
    }
}
