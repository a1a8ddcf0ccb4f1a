//! An agent's reading of the board.

use crate::agent::Trigger;
use crate::board::Topic;
use crate::ids::AgentId;
use crate::state::State;

impl State {
    /// Marks the agent if anything that it depends on has changed since it last looked.
    #[inline]
    pub(crate) fn take_news(&mut self, id: AgentId) {
        let agent = &mut self.agents[id];
        let since = std::mem::replace(&mut agent.seen, self.board.now());
        if since != agent.seen && agent.listens & self.board.recent() != 0 {
            self.read_board(id, since);
        }
    }

    /// The same, for an agent that may have come to depend on more than it listens to.
    pub(crate) fn catch_up(&mut self, id: AgentId) {
        self.agents[id].tune_in();
        self.take_news(id);
    }

    fn read_board(&mut self, id: AgentId, since: u64) {
        if self.board.changed(Topic::Rules, since) && self.has_stale_behaviors(id) {
            self.agents[id].doubt(Trigger::Changed(Topic::Rules));
        }
        let Self { agents, board, records, graves, .. } = self;
        let agent = &mut agents[id];
        let first_change = |topics: &_| board.changes(topics, since).next().map(Trigger::Changed);
        if let Some(trigger) = agent.behaviors.as_ref().and_then(|it| first_change(&it.scoring)) {
            agent.mark(trigger);
        }
        agent.hope(first_change);

        let Some(intent) = &mut agent.intent else { return };
        let Some(course) = &mut intent.course else { return };
        let has_changed = |id: &_| records.get(*id).is_none_or(|record| record.changed_at > since);
        let touches_objects = || course.objects.iter().any(has_changed);
        let mut doubt = None;
        for topic in board.changes(&intent.compiled.relies_on, since) {
            course.is_unmeasured |= topic == Topic::Map;
            if !matches!(topic, Topic::ObjectFact(_)) || course.any_object || touches_objects() {
                doubt.get_or_insert(topic);
            }
        }
        if board.changed(Topic::Presence, since) && touches_objects() {
            doubt = Some(Topic::Presence);
            if let Some(run) = &mut agent.run {
                run.keep_remains(graves.iter().filter(|it| course.objects.contains(&it.id)));
            }
        }
        if let Some(topic) = doubt {
            agent.doubt(Trigger::Changed(topic));
        }
    }
}
