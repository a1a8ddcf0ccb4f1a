//! Keeps an agent's goals, actions and sensors in step with its nodes.

use std::rc::Rc;

use goap_planner::embed::{Snapshot, Targeting};

use crate::agent::Trigger;
use crate::behavior::{Repertoire, Source};
use crate::board::Topic;
use crate::ids::AgentId;
use crate::session::Session;
use crate::state::State;

/// How long after its start an agent's facts are checked for misspellings, in seconds, if it has
/// scripted sensors, beyond the longest of their intervals.
const SENSOR_GRACE: f64 = 0.1;

impl State {
    pub(crate) fn has_stale_repertoire(&self, id: AgentId) -> bool {
        let agent = &self.agents[id];
        let offers = &self.world(agent.world).offers;
        agent.needs_repertoire
            || agent.repertoire.as_ref().is_none_or(|repertoire| repertoire.is_stale(offers))
            || self.board.changed(Topic::Rules, agent.rules_read_at)
                && agent.empty_subtrees.iter().any(|subtree| subtree.is_stale.get())
    }

    /// Warns of unknown facts of the agent and the world, once its sensors have had their say.
    fn check_spelling(&mut self, id: AgentId, repertoire: &Repertoire) {
        let agent = &self.agents[id];
        let scripted = repertoire.sensors.iter().filter(|sensor| sensor.settings.scripted);
        let grace = scripted.map(|it| it.settings.interval + SENSOR_GRACE).fold(0.0, f64::max);
        if agent.clock - agent.started_at < grace || repertoire.playbook.is_spelt.replace(true) {
            return;
        }
        for (node, fields) in repertoire.fields() {
            let messages = self.library.spelling.check(node, fields, false);
            self.library.messages.extend(messages);
        }
    }

    /// Warns of unknown facts of objects, once there are objects that could have declared them.
    pub(crate) fn check_object_spelling(
        &mut self,
        repertoire: &Repertoire,
        goal: usize,
        snapshot: &Snapshot,
    ) {
        let Some(play) = repertoire.play(goal).filter(|it| !it.is_spelt.get()) else { return };
        let mut groups = play.depends_on.groups().peekable();
        let slots = || play.task.relevant_actions().iter().map(|&it| &repertoire.actions[it]);
        let has_objects = groups.peek().is_some()
            || slots().any(|slot| matches!(slot.action.targeting, Targeting::Object(_)));
        if !has_objects || groups.any(|group| snapshot.groups.members(group).is_empty()) {
            return;
        }
        play.is_spelt.set(true);
        let def = &repertoire.goals[goal];
        let actions = slots().filter_map(|slot| match &slot.source {
            Source::Node(def) => Some((def.node, &slot.rules.fields)),
            Source::Group(_) => None,
        });
        for (node, fields) in actions.chain(def.usable().map(|rules| (def.node, &rules.fields))) {
            let messages = self.library.spelling.check(node, fields, true);
            self.library.messages.extend(messages);
        }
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
