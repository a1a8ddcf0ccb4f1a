//! The amounts that agents have set aside, and the facts as they look without them.
//!
//! The real facts never show a reservation. What is reserved of a number never exceeds it: when the
//! number falls, the latest reservations are cut.

use std::collections::BTreeMap;

use goap_planner::embed::{Facts, Name, ObjectId, Owner, Snapshot, TOLERANCE, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::WorldStore;
use crate::amounts::{Stock, Take};
use crate::ids::{AgentId, Holder, StepId, WorldId};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reservation {
    pub agent: AgentId,
    pub take: Take,
    /// Lower is earlier.
    pub rank: u64,
}

/// The reservations that an agent may count on: its own, and those for these steps of a crew's.
#[derive(Clone, Debug)]
pub(crate) struct Entitlement {
    pub agent: AgentId,
    pub steps: SmallVec<[(AgentId, StepId); 2]>,
}

impl Entitlement {
    fn covers(&self, it: &Reservation) -> bool {
        it.agent == self.agent || self.steps.contains(&(it.agent, it.take.step))
    }
}

#[derive(Debug, Default)]
pub(super) struct Reservations {
    /// The earliest first. No list is empty.
    lists: BTreeMap<Holder, Vec<Reservation>>,
    /// Where each agent has reserved. What it had there may since have been cut.
    holders: FxHashMap<AgentId, SmallVec<[Holder; 2]>>,
    last_rank: u64,
}

impl Reservations {
    pub fn len(&self) -> usize {
        self.lists.len() + self.holders.len()
    }

    fn on(&self, holder: Holder) -> &[Reservation] {
        self.lists.get(&holder).map_or(&[], Vec::as_slice)
    }

    fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.lists
            .keys()
            .filter_map(|it| if let Holder::Object(id) = it { Some(*id) } else { None })
    }

    fn holders_of(&self, agent: AgentId) -> &[Holder] {
        self.holders.get(&agent).map_or(&[], |it| it)
    }

    /// The holder's facts, less the reservations that pass a test.
    fn subtract(
        &self,
        holder: Holder,
        facts: &Facts,
        counts: impl Fn(&Reservation) -> bool,
    ) -> Facts {
        let mut left = facts.clone();
        for Reservation { take, .. } in self.on(holder).iter().filter(|it| counts(it)) {
            let mut value = left.value(take.stock.fact);
            take.stock.add_to(&mut value, -take.amount);
            left.set(take.stock.fact, value);
        }
        left
    }

    /// Cuts the latest of a fact's reservations down to what it now holds.
    pub fn fit(&mut self, holder: Holder, fact: Name, value: &Value) {
        let Some(list) = self.lists.get_mut(&holder) else { return };
        for at in 0..list.len() {
            let stock = &list[at].take.stock;
            if stock.fact == fact {
                let left = stock.amount_in(value) - total(&list[..at], stock);
                list[at].take.amount = list[at].take.amount.min(left).max(0.0);
            }
        }
        list.retain(|it| it.take.amount > TOLERANCE);
        if list.is_empty() {
            self.lists.remove(&holder);
        }
    }
}

fn total(list: &[Reservation], stock: &Stock) -> f64 {
    list.iter().filter(|it| it.take.stock == *stock).map(|it| it.take.amount).sum()
}

impl WorldStore {
    #[inline]
    pub(crate) fn has_reservations(&self) -> bool {
        !self.reservations.lists.is_empty()
    }

    #[inline]
    pub(crate) fn has_reserved(&self, agent: AgentId) -> bool {
        self.reservations.holders.contains_key(&agent)
    }

    pub(crate) fn reservations_of(
        &self,
        agent: AgentId,
    ) -> impl Iterator<Item = (Holder, &Reservation)> {
        let holders = self.reservations.holders_of(agent).iter();
        holders.flat_map(move |&holder| {
            self.reservations
                .on(holder)
                .iter()
                .filter(move |it| it.agent == agent)
                .map(move |it| (holder, it))
        })
    }

    /// How much of a fact is reserved, over all its entries if it is a table.
    pub fn reserved(&self, holder: Holder, fact: Name) -> f64 {
        let of_fact = self.reservations.on(holder).iter().filter(|it| it.take.stock.fact == fact);
        of_fact.map(|it| it.take.amount).sum()
    }

    /// What others have reserved of one holder's facts.
    pub(crate) fn withheld_of<'a>(
        &'a self,
        holder: Holder,
        own: &'a Entitlement,
    ) -> impl Iterator<Item = &'a Reservation> {
        self.reservations.on(holder).iter().filter(|it| !own.covers(it))
    }

    /// All that others have reserved in a world.
    pub(crate) fn withheld<'a>(
        &'a self,
        world: WorldId,
        own: &'a Entitlement,
    ) -> impl Iterator<Item = (Holder, &'a Reservation)> {
        let holders = self.reservations.lists.keys().copied().filter(move |holder| match *holder {
            Holder::World(id) => id == world,
            Holder::Object(id) => self.world_of(id) == Some(world),
        });
        holders.flat_map(|holder| self.withheld_of(holder, own).map(move |it| (holder, it)))
    }

    /// Sets these amounts aside for the agent, as far as they are there, in place of all that it had.
    /// Each has its rank, or else keeps the one that the agent had for that number.
    pub(crate) fn reserve(
        &mut self,
        (agent, world): (AgentId, WorldId),
        takes: Vec<(Take, Option<u64>)>,
    ) {
        let old: Vec<_> =
            self.reservations_of(agent).map(|(holder, it)| (holder, it.clone())).collect();
        let all = &mut self.reservations;
        for holder in all.holders.remove(&agent).into_iter().flatten() {
            all.lists.entry(holder).or_default().retain(|it| it.agent != agent);
            if all.on(holder).is_empty() {
                all.lists.remove(&holder);
            }
        }
        for (mut take, rank) in takes {
            let holder = Holder::of(take.stock.owner, world);
            let there = self
                .facts(holder)
                .map_or(0.0, |it| take.stock.amount_in(&it.value(take.stock.fact)));
            let all = &mut self.reservations;
            take.amount = take.amount.min(there - total(all.on(holder), &take.stock));
            if take.amount > TOLERANCE {
                let kept = old.iter().find(|it| it.1.take.stock == take.stock).map(|it| it.1.rank);
                let rank = rank.or(kept).unwrap_or(all.last_rank.saturating_add(1));
                all.last_rank = all.last_rank.max(rank);
                let list = all.lists.entry(holder).or_default();
                list.insert(
                    list.partition_point(|it| it.rank <= rank),
                    Reservation { agent, take, rank },
                );
                let holders = all.holders.entry(agent).or_default();
                holders.extend((!holders.contains(&holder)).then_some(holder));
            }
        }
        let new: Vec<_> =
            self.reservations_of(agent).map(|(holder, it)| (holder, it.clone())).collect();
        let sum = |list: &[(Holder, Reservation)], stock: &Stock| -> f64 {
            list.iter().filter(|it| it.1.take.stock == *stock).map(|it| it.1.take.amount).sum()
        };
        for (holder, Reservation { take: Take { stock, .. }, .. }) in old.iter().chain(&new) {
            if (sum(&old, stock) - sum(&new, stock)).abs() > TOLERANCE {
                self.announce_reservation(*holder, stock.fact);
            }
        }
        if !self.has_reservations() {
            self.objects.drop_remainders();
        }
    }

    /// Reservations are always the real ones, so they count against what is only believed as well.
    pub(crate) fn withhold_from_beliefs(
        &self,
        snapshot: &mut Snapshot,
        own: &Entitlement,
        is_believed: impl Fn(ObjectId) -> bool,
    ) {
        for id in self.reservations.objects().filter(|&id| is_believed(id)) {
            if let Some(facts) = snapshot.facts_mut(Owner::Object(id)) {
                *facts =
                    self.reservations.subtract(Holder::Object(id), facts, |it| !own.covers(it));
            }
        }
    }

    /// Takes out of a view of the real facts what others have reserved.
    pub(crate) fn withhold_reserved(
        &self,
        snapshot: &mut Snapshot,
        world: WorldId,
        own: &Entitlement,
    ) {
        let all = &self.reservations;
        snapshot.objects =
            self.objects.remainders_seen_by(snapshot.actor, all.objects(), |id, facts| {
                all.subtract(Holder::Object(id), facts, |_| true)
            });
        let agents = std::iter::once(own.agent).chain(own.steps.iter().map(|it| it.0));
        for &holder in agents.flat_map(|it| all.holders_of(it)) {
            if let Holder::Object(id) = holder
                && let Some((real, left)) =
                    self.facts(holder).zip(snapshot.facts_mut(Owner::Object(id)))
            {
                *left = all.subtract(holder, real, |it| !own.covers(it));
            }
        }
        snapshot.world = all.subtract(Holder::World(world), &snapshot.world, |it| !own.covers(it));
    }
}
