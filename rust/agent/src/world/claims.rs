//! Who holds which places, and who waits for one.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound;

use goap_planner::embed::{Action, Facts, Name, Node, ObjectId, Text, Value};
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use smallvec::SmallVec;

use crate::ids::AgentId;

/// A place that a plan needs, until the step with an index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub object: ObjectId,
    pub last_step: usize,
}

/// What follows from a change of claims, for the runtime to carry out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ClaimEvent {
    /// The object has become full, or has other holders while it is, or is no longer.
    Holders(ObjectId),
    /// A place may be free, for the waiters after the one with this number.
    Vacated(ObjectId, u64),
    Lost(AgentId),
}

#[derive(Debug)]
struct Places {
    /// 0 for no limit.
    capacity: u32,
    /// The earliest first.
    holders: SmallVec<[AgentId; 1]>,
}

impl Default for Places {
    fn default() -> Self {
        Self { capacity: 1, holders: SmallVec::new() }
    }
}

/// An agent's places, and why it has them.
#[derive(Clone, Debug, Default)]
struct Holdings {
    held: SmallVec<[ObjectId; 2]>,
    planned: SmallVec<[Claim; 2]>,
    /// Its facts that an effect has put a claimed object in. Only these keep a claim past the plan.
    carried: Vec<(Name, ObjectId)>,
    /// A place that is kept for it until it has thought.
    kept: Option<ObjectId>,
    /// The object and the action of its crew, whose members share one place there.
    crew: Option<(ObjectId, Text)>,
}

impl Holdings {
    fn plans_for(&self, object: ObjectId) -> bool {
        self.planned.iter().any(|claim| claim.object == object)
    }

    fn forget(&mut self, object: ObjectId) {
        self.held.retain(|it| *it != object);
        self.planned.retain(|it| it.object != object);
        self.carried.retain(|it| it.1 != object);
        self.kept.take_if(|it| *it == object);
    }
}

#[derive(Debug, Default)]
struct Claimant {
    holdings: Holdings,
    /// Its number in the line of waiters.
    waits_as: Option<u64>,
}

#[derive(Debug, Default)]
pub(crate) struct Claims {
    places: FxHashMap<ObjectId, Places>,
    claimants: SecondaryMap<AgentId, Claimant>,
    /// The agents that wait for a place, the longest waiter first.
    waiters: BTreeMap<u64, AgentId>,
    tickets: u64,
    /// What agents held when they left the game, until they are back or have been stopped.
    parked: FxHashMap<AgentId, Holdings>,
    events: VecDeque<ClaimEvent>,
}

/// Places.
impl Claims {
    pub fn add_agent(&mut self, id: AgentId) {
        self.claimants.insert(id, Claimant::default());
    }

    pub fn remove_agent(&mut self, id: AgentId) {
        self.reset(id);
        self.claimants.remove(id);
    }

    /// An object that is freed takes its claims with it.
    pub fn remove_object(&mut self, object: ObjectId) {
        for holder in self.places.remove(&object).into_iter().flat_map(|it| it.holders) {
            self.claimants[holder].holdings.forget(object);
        }
    }

    #[inline]
    pub fn take_event(&mut self) -> Option<ClaimEvent> {
        self.events.pop_front()
    }

    /// How many entries it has for agents that wait or have left, and for objects.
    pub fn sizes(&self) -> (usize, usize) {
        (self.waiters.len() + self.parked.len(), self.places.len())
    }

    /// The latest holders lose what is cut.
    pub fn set_capacity(&mut self, object: ObjectId, capacity: u32) {
        self.places.entry(object).or_default().capacity = capacity;
        while self.is_overfull(object) {
            self.turn_out_latest(object);
        }
        self.events.extend([ClaimEvent::Holders(object), ClaimEvent::Vacated(object, 0)]);
    }

    /// Takes the place of the agent that claimed the object last, and offers it to nobody.
    pub fn turn_out_latest(&mut self, object: ObjectId) {
        if let Some(agent) = self.places.get_mut(&object).and_then(|it| it.holders.pop()) {
            self.claimants[agent].holdings.forget(object);
            self.events.push_back(ClaimEvent::Lost(agent));
        }
    }

    /// Turns out as many of the latest holders as it takes to give the agent a place.
    pub fn make_room(&mut self, id: AgentId, object: ObjectId) {
        while !self.has_room(id, object) {
            self.turn_out_latest(object);
        }
    }

    pub fn holders(&self, object: ObjectId) -> &[AgentId] {
        self.places.get(&object).map_or(&[], |places| &places.holders)
    }

    #[inline]
    pub fn held(&self, id: AgentId) -> &[ObjectId] {
        self.claimants.get(id).map_or(&[], |it| &it.holdings.held)
    }

    /// Those of its places that are more than kept for it.
    pub fn chosen(&self, id: AgentId) -> impl Iterator<Item = ObjectId> {
        let it = &self.claimants[id].holdings;
        it.held.iter().copied().filter(|&object| it.kept != Some(object) || it.plans_for(object))
    }

    fn crew_at(&self, id: AgentId, object: ObjectId) -> Option<&Text> {
        self.claimants[id].holdings.crew.as_ref().filter(|it| it.0 == object).map(|it| &it.1)
    }

    /// Whether one of these holders is in the agent's crew.
    fn shares_with(&self, id: AgentId, object: ObjectId, holders: &[AgentId]) -> bool {
        let crew = self.crew_at(id, object);
        crew.is_some() && holders.iter().any(|&it| self.crew_at(it, object) == crew)
    }

    /// Whether more than its capacity would be taken with `extra` more.
    fn exceeds(&self, object: ObjectId, extra: usize) -> bool {
        self.places.get(&object).is_some_and(|Places { capacity, holders }| {
            let taken = (0..holders.len())
                .filter(|&at| !self.shares_with(holders[at], object, &holders[..at]));
            *capacity > 0 && taken.count() + extra > *capacity as usize
        })
    }

    pub fn is_full(&self, object: ObjectId) -> bool {
        self.exceeds(object, 1)
    }

    fn is_overfull(&self, object: ObjectId) -> bool {
        self.exceeds(object, 0)
    }

    /// Whether the agent has a place in the object, or could take one.
    pub fn has_room(&self, id: AgentId, object: ObjectId) -> bool {
        self.held(id).contains(&object)
            || !self.is_full(object)
            || self.shares_with(id, object, self.holders(object))
    }

    /// Says with whom the agent shares a place. One that leaves a crew leaves its place to the rest.
    pub fn set_crew(&mut self, id: AgentId, crew: Option<(ObjectId, Text)>) {
        let old = std::mem::replace(&mut self.claimants[id].holdings.crew, crew);
        if let Some((object, _)) = old.filter(|it| self.is_overfull(it.0)) {
            self.release(id, object, 0);
            self.events.push_back(ClaimEvent::Lost(id));
        }
    }

    /// Takes a place, if the agent has none there and one is free.
    pub fn claim(&mut self, id: AgentId, object: ObjectId) {
        if !self.held(id).contains(&object) && self.has_room(id, object) {
            self.places.entry(object).or_default().holders.push(id);
            self.claimants[id].holdings.held.push(object);
            self.events.push_back(ClaimEvent::Holders(object));
        }
    }

    /// Takes the places that a plan needs, in place of those that an earlier one did.
    pub fn plan(&mut self, id: AgentId, claims: &[Claim]) {
        claims.iter().for_each(|claim| self.claim(id, claim.object));
        let holdings = &mut self.claimants[id].holdings;
        holdings.planned =
            claims.iter().copied().filter(|it| holdings.held.contains(&it.object)).collect();
    }

    /// The agent's plan has come to the step with this index.
    pub fn pass(&mut self, id: AgentId, next: usize) {
        self.claimants[id].holdings.planned.retain(|claim| claim.last_step >= next);
    }

    pub fn is_planned(&self, id: AgentId, object: ObjectId) -> bool {
        self.claimants[id].holdings.plans_for(object)
    }

    /// Notes that an effect puts the value in a fact of the agent's, which then keeps its claim.
    pub fn carry(&mut self, id: AgentId, name: Name, value: &Value) {
        let holdings = &mut self.claimants[id].holdings;
        if let Some(object) = value.as_object()
            && holdings.held.contains(&object)
            && !holdings.carried.contains(&(name, object))
        {
            holdings.carried.push((name, object));
        }
    }

    /// Takes what is now in the facts that the action writes as put there by its effects.
    pub fn carry_as_written(&mut self, id: AgentId, action: &Action, facts: &Facts) {
        for effect in &action.effects {
            if let Node::Fact(name) = effect.fact.root
                && !matches!(effect.value.root, Node::Constant(_))
                && let Some(value) = facts.get(name)
            {
                self.carry(id, name, value);
            }
        }
    }

    /// Frees the agent's places that no step still needs and that its facts do not carry.
    pub fn settle(&mut self, id: AgentId, facts: Option<&Facts>) {
        let it = &self.claimants[id].holdings;
        let holds =
            |name, object| facts.and_then(|it| it.get(name)) == Some(&Value::Object(object));
        let is_needed = |object: ObjectId| {
            it.kept == Some(object)
                || it.plans_for(object)
                || it
                    .carried
                    .iter()
                    .any(|&(name, carried)| carried == object && holds(name, object))
        };
        let freed: SmallVec<[_; 2]> =
            it.held.iter().copied().filter(|&it| !is_needed(it)).collect();
        freed.into_iter().for_each(|object| self.release(id, object, 0));
    }

    /// Frees all the agent's places, and takes it out of the line.
    pub fn reset(&mut self, id: AgentId) {
        self.parked.remove(&id);
        self.stop_waiting(id);
        for object in self.claimants[id].holdings.held.clone() {
            self.release(id, object, 0);
        }
    }

    /// [`Self::reset`] for an agent that may come back for them.
    pub fn park(&mut self, id: AgentId) {
        let holdings = Holdings { kept: None, ..self.claimants[id].holdings.clone() };
        self.reset(id);
        self.parked.insert(id, holdings);
    }

    /// Gives the agent back those of its places that it `wants`, even if they are kept for others.
    pub fn unpark(&mut self, id: AgentId, wants: impl Fn(ObjectId) -> bool) {
        let Some(Holdings { held, planned, carried, crew, .. }) = self.parked.remove(&id) else {
            return;
        };
        self.set_crew(id, crew);
        for object in held.into_iter().filter(|&object| wants(object)) {
            let is_only_kept = |it: &AgentId| self.claimants[*it].holdings.kept == Some(object);
            if self.is_full(object) && self.holders(object).last().is_some_and(is_only_kept) {
                self.turn_out_latest(object);
            }
            self.claim(id, object);
        }
        let holdings = &mut self.claimants[id].holdings;
        holdings.planned =
            planned.into_iter().filter(|it| holdings.held.contains(&it.object)).collect();
        holdings.carried = carried.into_iter().filter(|it| holdings.held.contains(&it.1)).collect();
    }

    fn release(&mut self, id: AgentId, object: ObjectId, after: u64) {
        self.claimants[id].holdings.forget(object);
        if let Some(places) = self.places.get_mut(&object) {
            places.holders.retain(|holder| *holder != id);
        }
        self.events.extend([ClaimEvent::Holders(object), ClaimEvent::Vacated(object, after)]);
    }
}

/// The line of waiters.
impl Claims {
    pub fn start_waiting(&mut self, id: AgentId) {
        if self.claimants[id].waits_as.is_none() {
            self.tickets += 1;
            self.claimants[id].waits_as = Some(self.tickets);
            self.waiters.insert(self.tickets, id);
        }
    }

    pub fn stop_waiting(&mut self, id: AgentId) {
        if let Some(ticket) = self.claimants[id].waits_as.take() {
            self.waiters.remove(&ticket);
        }
    }

    /// The waiters that came after the one with a number, each with its own.
    pub fn waiters(&self, after: u64) -> impl Iterator<Item = (u64, AgentId)> {
        self.waiters.range((Bound::Excluded(after), Bound::Unbounded)).map(|it| (*it.0, *it.1))
    }

    /// Keeps a free place for a waiter until it has thought, so that none jumps the line.
    pub fn keep_for(&mut self, id: AgentId, object: ObjectId) {
        let holdings = &mut self.claimants[id].holdings;
        if holdings.kept.is_none() && !holdings.held.contains(&object) {
            holdings.kept = Some(object);
            self.claim(id, object);
        }
    }

    /// The agent has decided. If it has no use for the place kept for it, the next waiter gets it.
    pub fn answer_offer(&mut self, id: AgentId) {
        let Claimant { holdings, waits_as } = &mut self.claimants[id];
        let after = waits_as.unwrap_or(0);
        if let Some(object) = holdings.kept.take().filter(|&it| !holdings.plans_for(it)) {
            self.release(id, object, after);
        }
    }
}
