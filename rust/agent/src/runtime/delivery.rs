//! Changes to what agents share. Each ends by telling the agents that it concerns.

use std::ops::{Deref, DerefMut};

use goap_planner::embed::{Action, ObjectId, Text};

use super::State;
use super::queue::Place;
use crate::decide::Trigger;
use crate::ids::{AgentId, Holder};
use crate::search::Report;
use crate::world::{ClaimEvent, Claims, Notice, WorldStore};

/// How many holders an explanation names.
const NAMED: usize = 3;

/// The world store, open for changes. The agents hear of them when it is dropped.
pub struct WorldEdit<'a>(&'a mut State);

impl Deref for WorldEdit<'_> {
    type Target = WorldStore;

    fn deref(&self) -> &WorldStore {
        &self.0.world
    }
}

impl DerefMut for WorldEdit<'_> {
    fn deref_mut(&mut self) -> &mut WorldStore {
        &mut self.0.world
    }
}

impl Drop for WorldEdit<'_> {
    #[inline]
    fn drop(&mut self) {
        while let Some(notice) = self.0.world.take_notice() {
            self.0.deliver(notice);
        }
    }
}

impl State {
    /// The worlds, the objects and their facts, to be changed.
    #[inline]
    pub fn world_mut(&mut self) -> WorldEdit<'_> {
        WorldEdit(self)
    }

    fn deliver(&mut self, notice: Notice) {
        match notice {
            Notice::OwnFact { agent, name, is_new, held_object } => {
                self.agents[agent].hear_own_fact(name, is_new);
                if held_object {
                    self.settle_claims(agent);
                }
            }
            Notice::Removed(object) => {
                self.claims.remove_object(object);
                self.keep_believing(object);
            }
        }
    }

    #[inline]
    pub(crate) fn edit_claims(&mut self, edit: impl FnOnce(&mut Claims, &WorldStore)) {
        edit(&mut self.claims, &self.world);
        while let Some(event) = self.claims.take_event() {
            match event {
                ClaimEvent::Holders(object) => self.show_holders(object),
                ClaimEvent::Vacated(object, after) => self.offer(object, after),
                ClaimEvent::Lost(agent) => self.agents[agent].invalidate_plan(Trigger::ClaimLost),
            }
        }
    }

    /// Whether the agent has a place in the object, or could take one.
    pub(crate) fn may_claim(&self, id: AgentId, object: ObjectId) -> bool {
        self.world.node_of(object).is_some() && self.claims.has_room(id, object)
    }

    /// Frees the agent's places that no step still needs and that it does not carry.
    pub(crate) fn settle_claims(&mut self, id: AgentId) {
        let actor = Holder::Object(self.agents[id].actor());
        if !self.claims.held(id).is_empty() {
            self.edit_claims(|claims, store| claims.settle(id, store.facts(actor)));
        }
    }

    /// Takes what is now in the facts that the action writes as put there by its effects.
    pub(crate) fn carry_as_written(&mut self, id: AgentId, action: &Action) {
        if let Some(facts) = self.world.facts(Holder::Object(self.agents[id].actor())) {
            self.claims.carry_as_written(id, action, facts);
        }
    }

    /// The agent has decided, or will not for a while, so a place that is kept for it goes on.
    pub(super) fn answer_offer(&mut self, id: AgentId) {
        let waits = self.agents[id].selector().retries().waits_for_a_place();
        self.edit_claims(|claims, _| {
            claims.answer_offer(id);
            if !waits {
                claims.stop_waiting(id);
            }
        });
    }

    /// Wakes the longest waiter that could take each free place. One that may not think for a long
    /// time gets no place kept.
    fn offer(&mut self, object: ObjectId, mut after: u64) {
        let Some(world) = self.world.world_of(object) else { return };
        while !self.claims.is_full(object) {
            let is_waiting = |(_, id): &(u64, AgentId)| {
                let agent = &self.agents[*id];
                agent.world() == world && agent.selector().retries().waits_for(object)
            };
            let Some((ticket, id)) = self.claims.waiters(after).find(is_waiting) else { return };
            after = ticket;
            let agent = &mut self.agents[id];
            if !agent.selector_mut().retries_mut().retry_for(object) {
                continue;
            }
            agent.schedule.mark(Trigger::PlaceFreed);
            if agent.presence.is_ticking() {
                self.claims.keep_for(id, object);
            }
        }
    }

    /// Tells searches who holds the object, while it is full.
    fn show_holders(&mut self, object: ObjectId) {
        let holders =
            self.claims.is_full(object).then(|| self.name_agents(self.claims.holders(object)));
        self.world.show_holders(object, holders);
    }

    /// Their actors' names, as in "Ann, Bob and 3 more".
    pub(crate) fn name_agents(&self, agents: &[AgentId]) -> Text {
        let name = |id: &AgentId| Some(self.world.object(self.agents[*id].actor())?.name.clone());
        if let [only] = agents {
            return name(only).unwrap_or_default();
        }
        let mut names: Vec<_> =
            agents.iter().take(NAMED).filter_map(name).map(|it| it.to_string()).collect();
        let last = match agents.len() - names.len() {
            0 => names.pop().unwrap_or_default(),
            more => format!("{more} more"),
        };
        format!("{} and {last}", names.join(", ")).into()
    }

    /// Hands the workers' reports to their agents. One that waits for a plan has waited its turn.
    pub(super) fn deliver_reports(&mut self, reports: Vec<Report>) {
        let mut hearers = Vec::with_capacity(reports.len());
        for report in reports {
            let id = report.agent;
            let Some(agent) = self.agents.get_mut(id) else { continue };
            let Some(search) = agent.searches_mut().find(|it| it.is_told_of_in(&report)) else {
                continue;
            };
            let is_urgent = !search.is_improving();
            search.receive(report);
            agent.schedule.mark(Trigger::SearchEnded);
            hearers.extend((is_urgent && agent.presence.is_ticking()).then_some(id));
        }
        hearers.into_iter().rev().for_each(|id| self.enqueue(id, Place::Front));
    }
}
