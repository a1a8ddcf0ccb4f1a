//! Keeps an agent's goals, actions and sensors in step with its nodes.

use std::rc::Rc;

use crate::agent::Trigger;
use crate::behavior::Repertoire;
use crate::board::Topic;
use crate::ids::AgentId;
use crate::session::Session;
use crate::state::State;

impl State {
    pub(crate) fn has_stale_repertoire(&self, id: AgentId) -> bool {
        let agent = &self.agents[id];
        let offers = &self.world(agent.world).offers;
        agent.needs_repertoire
            || agent.repertoire.as_ref().is_none_or(|repertoire| repertoire.is_stale(offers))
            || self.board.changed(Topic::Rules, agent.rules_read_at)
                && agent.empty_subtrees.iter().any(|subtree| subtree.is_stale.get())
    }
}

impl Session<'_> {
    /// The agent's repertoire, read again if it has changed.
    pub(crate) fn refresh_repertoire(&mut self, id: AgentId) -> Rc<Repertoire> {
        let game = self.game;
        let world = self.living_world(self.agents[id].world);
        self.refresh_offers(world, game);
        if self.has_stale_repertoire(id) {
            let State { agents, library, worlds, objects, board, .. } = &mut **self;
            let agent = &mut agents[id];
            let roots = std::iter::once(agent.node).chain(agent.settings.behaviors.iter().copied());
            let (repertoire, empty) = library.repertoire(roots, &worlds[world].offers, game);
            (agent.empty_subtrees, agent.needs_repertoire) = (empty, false);
            agent.rules_read_at = board.now();
            if repertoire.calls_functions {
                objects.share_all();
            }
            agent.take_on_sensors(&repertoire);
            if let Some(intent) = &mut agent.intent
                && let Some(index) = repertoire.goal_index(intent.goal)
                && let Some(play) = repertoire.play(index)
            {
                intent.play = play.clone();
            }
            // Once it is read again it is no longer stale, so the board's news of it would be missed.
            agent.doubt(Trigger::Changed(Topic::Rules));
            agent.hope(|_| Some(Trigger::Changed(Topic::Rules)));
            agent.repertoire = Some(repertoire);
            agent.tune_in();
        }
        let repertoire = self.agents[id].repertoire.clone().expect("it is not stale");
        if !repertoire.playbook.is_spelt.get() {
            self.check_spelling(id, &repertoire);
        }
        repertoire
    }
}
