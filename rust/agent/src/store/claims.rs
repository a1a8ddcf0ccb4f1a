//! Who holds which places, and who waits for one.

use std::ops::Bound;

use goap_planner::embed::{Action, Name, Node, ObjectId, Value};
use smallvec::SmallVec;

use crate::agent::{Holdings, Trigger};
use crate::ids::AgentId;
use crate::state::State;

/// How many holders an explanation names.
const NAMED: usize = 3;

impl State {
    /// Sets how many agents may claim the object; 0 for any number. The latest lose what is cut.
    pub fn set_capacity(&mut self, id: ObjectId, capacity: u32) {
        let Some(record) = self.records.get_mut(id) else { return };
        record.capacity = capacity;
        while capacity > 0 && self.claimants(id).len() > capacity as usize {
            self.turn_out_latest(id);
        }
        self.show_holders(id);
        self.offer(id, 0);
    }

    /// Takes the place of the agent that claimed the object last, and offers it to nobody.
    pub(crate) fn turn_out_latest(&mut self, id: ObjectId) {
        let Some(agent) = self.records.get_mut(id).and_then(|it| it.claims.pop()) else { return };
        let agent = &mut self.agents[agent];
        agent.claims.retain(|claimed| *claimed != id);
        agent.planned.retain(|claim| claim.object != id);
        agent.carried.retain(|carried| carried.1 != id);
        agent.offer.take_if(|offer| *offer == id);
        agent.doubt(Trigger::ClaimLost);
    }

    /// The agents that hold the object's places.
    pub fn claimants(&self, id: ObjectId) -> &[AgentId] {
        self.records.get(id).map_or(&[], |record| &record.claims)
    }

    /// The objects in which the agent holds a place.
    pub fn claims(&self, id: AgentId) -> &[ObjectId] {
        self.agents.get(id).map_or(&[], |agent| &agent.claims)
    }

    /// Whether the agent has a place in the object, or could take one.
    pub(crate) fn may_claim(&self, agent: AgentId, id: ObjectId) -> bool {
        self.agents[agent].claims.contains(&id)
            || self.records.get(id).is_some_and(|record| !record.is_full())
    }

    /// Takes a place, if the agent has none there and one is free.
    pub(crate) fn claim(&mut self, agent: AgentId, id: ObjectId) {
        if !self.agents[agent].claims.contains(&id)
            && let Some(record) = self.records.get_mut(id).filter(|record| !record.is_full())
        {
            record.claims.push(agent);
            self.agents[agent].claims.push(id);
            self.show_holders(id);
        }
    }

    /// Notes that an effect puts the value in a fact of the agent's, which then keeps its claim.
    pub(crate) fn carry(&mut self, id: AgentId, name: Name, value: &Value) {
        let agent = &mut self.agents[id];
        // An object that is freed takes its claims with it.
        agent.carried.retain(|carried| agent.claims.contains(&carried.1));
        if let Some(object) = value.as_object()
            && agent.claims.contains(&object)
            && !agent.carried.contains(&(name, object))
        {
            agent.carried.push((name, object));
        }
    }

    /// Takes what is now in the facts that the action writes as put there by its effects.
    pub(crate) fn carry_as_written(&mut self, id: AgentId, action: &Action) {
        for effect in &action.effects {
            let actor = self.objects.get(self.agents[id].actor);
            if let Node::Fact(name) = effect.fact.root
                && !matches!(effect.value.root, Node::Constant(_))
                && let Some(value) = actor.and_then(|it| it.facts.get(name)).cloned()
            {
                self.carry(id, name, &value);
            }
        }
    }

    /// Frees the agent's places that no step still needs and that it does not carry.
    pub(crate) fn settle_claims(&mut self, id: AgentId) {
        let agent = &self.agents[id];
        if agent.claims.is_empty() {
            return;
        }
        let facts = self.objects.get(agent.actor).map(|actor| &actor.facts);
        let is_needed = |object: ObjectId| {
            agent.offer == Some(object)
                || agent.planned.iter().any(|claim| claim.object == object)
                || agent.carried.iter().any(|&(name, carried)| {
                    carried == object
                        && facts.and_then(|it| it.get(name)) == Some(&Value::Object(object))
                })
        };
        let freed: SmallVec<[_; 2]> =
            agent.claims.iter().copied().filter(|&object| !is_needed(object)).collect();
        freed.into_iter().for_each(|object| self.release(id, object, 0));
    }

    /// Frees all the agent's places, and takes it off the waiting list.
    pub(crate) fn release_all(&mut self, id: AgentId) {
        self.stop_waiting(id);
        self.agents[id].planned.clear();
        self.agents[id].offer = None;
        for object in self.agents[id].claims.clone() {
            self.release(id, object, 0);
        }
    }

    /// Gives an agent that has come back its places, even if they are being kept for others.
    pub(crate) fn take_back(&mut self, id: AgentId, holdings: Holdings) {
        for &object in &holdings.claims {
            let is_kept_for = |it: &&AgentId| self.agents[**it].offer == Some(object);
            if !self.may_claim(id, object)
                && self.claimants(object).last().filter(is_kept_for).is_some()
            {
                self.turn_out_latest(object);
            }
            self.claim(id, object);
        }
        let agent = &mut self.agents[id];
        (agent.planned, agent.carried) = (holdings.planned, holdings.carried);
        agent.planned.retain(|claim| agent.claims.contains(&claim.object));
        self.settle_claims(id);
    }

    /// Frees a place, and offers it to the waiters who came after `after`.
    fn release(&mut self, agent: AgentId, id: ObjectId, after: u64) {
        self.agents[agent].claims.retain(|claimed| *claimed != id);
        self.agents[agent].carried.retain(|carried| carried.1 != id);
        if let Some(record) = self.records.get_mut(id) {
            record.claims.retain(|holder| *holder != agent);
        }
        self.show_holders(id);
        self.offer(id, after);
    }

    pub(crate) fn start_waiting(&mut self, id: AgentId) {
        if self.agents[id].waiting_since.is_none() {
            let since = self.next_serial();
            self.agents[id].waiting_since = Some(since);
            self.waiters.insert(since, id);
        }
    }

    pub(crate) fn stop_waiting(&mut self, id: AgentId) {
        if let Some(since) = self.agents[id].waiting_since.take() {
            self.waiters.remove(&since);
        }
    }

    /// Keeps each free place for the longest waiter until it has thought, so that none jumps the
    /// line. An agent that may not think for a long time is woken, but gets no place kept.
    fn offer(&mut self, object: ObjectId, mut after: u64) {
        while let Some(record) = self.records.get(object).filter(|record| !record.is_full()) {
            let later = self.waiters.range((Bound::Excluded(after), Bound::Unbounded));
            let mut waiters = later.filter(|(_, id)| {
                let agent = &self.agents[**id];
                agent.world == record.world && agent.memory.waits_for(object)
            });
            let Some((&since, &id)) = waiters.next() else { return };
            after = since;
            let agent = &mut self.agents[id];
            agent.memory.retry_for(object);
            agent.mark(Trigger::PlaceFreed);
            if agent.is_ticking() && agent.offer.is_none() && !agent.claims.contains(&object) {
                agent.offer = Some(object);
                self.claim(id, object);
            }
        }
    }

    /// The agent has decided. If it has no use for the place kept for it, the next waiter gets it.
    pub(crate) fn answer_offer(&mut self, id: AgentId) {
        let agent = &mut self.agents[id];
        let since = agent.waiting_since.unwrap_or(0);
        if let Some(object) = agent.offer.take()
            && agent.planned.iter().all(|claim| claim.object != object)
        {
            self.release(id, object, since);
        }
        if !self.agents[id].memory.waits() {
            self.stop_waiting(id);
        }
    }

    /// Tells the planner's table who holds the object, while it is full.
    fn show_holders(&mut self, id: ObjectId) {
        let Some(record) = self.records.get(id) else { return };
        let name =
            |agent: &AgentId| Some(self.objects.get(self.agents[*agent].actor)?.name.clone());
        let holders = record.is_full().then(|| match &record.claims[..] {
            [only] => name(only).unwrap_or_default(),
            all => {
                let names = all.iter().take(NAMED).filter_map(name).map(|name| name.to_string());
                let mut names: Vec<_> = names.collect();
                let last = match all.len() - names.len() {
                    0 => names.pop().unwrap_or_default(),
                    more => format!("{more} more"),
                };
                format!("{} and {last}", names.join(", ")).into()
            }
        });
        if self.objects.get(id).is_some_and(|object| object.claimed_by != holders)
            && let Some(object) = self.objects.get_mut(id)
        {
            object.claimed_by = holders;
        }
    }
}
