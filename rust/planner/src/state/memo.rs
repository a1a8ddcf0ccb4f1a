//! Remembers the host's answers, so that it hears no question twice.
//!
//! When the host says `Later`, the expansion under way is dropped and later run again from its
//! start. The answers kept here bring it straight back to the open question.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::host::{Caller, Host, Later, Sight};
use crate::model::{Exact, Leg, Name, ObjectId, Value, Walked};
use crate::simulation::Simulation;

/// What a path query, a call into script and a ray are charged, in nanoseconds.
const PATH_WORK: u64 = 5_000;
const SCRIPT_WORK: u64 = 1_000;
const RAY_WORK: u64 = 2_000;

type LegKey = ([u32; 3], [u32; 3], u64, [u16; 2], bool, u32);
type SightKey = ([[u32; 3]; 2], [Option<ObjectId>; 2], bool);
type CallKey = (Caller, Name, SmallVec<[Exact; 4]>);

#[derive(Debug, Default)]
pub struct Memo {
    /// Each answer, and whether only a guest has asked for it.
    legs: FxHashMap<LegKey, (Option<Walked>, bool)>,
    /// Whether the search that asks is not the memo's owner. The owner does not see what a guest has
    /// learnt until it asks for that too, so a guest changes nothing in the order of its work.
    pub is_guest: bool,
    estimates: FxHashMap<LegKey, Option<Walked>>,
    calls: FxHashMap<CallKey, Option<Value>>,
    sights: FxHashMap<SightKey, Option<bool>>,
    /// What lambdas have said in the expansion under way, in the order of asking.
    verdicts: Vec<bool>,
    replayed: usize,
    /// Nanoseconds, by estimate, that the host has spent and the search has not been charged for.
    pub work: u64,
    /// Each set of passages that has been barred, and the index of the one that is now.
    barred: IndexSet<Box<[ObjectId]>, FxBuildHasher>,
    barred_now: u32,
    /// The state for which that was worked out, with the address of its store.
    pub barred_in: Option<(usize, Vec<u64>)>,
}

impl Memo {
    pub fn clear(&mut self) {
        self.legs.clear();
        self.estimates.clear();
        self.calls.clear();
        self.sights.clear();
        self.verdicts.clear();
        if !self.barred.is_empty() {
            (self.barred, self.barred_now, self.barred_in) = Default::default();
        }
    }

    fn key(&self, leg: &Leg) -> LegKey {
        let (ends, spaces) = ([leg.from.bits(), leg.to.bits()], [leg.from.space, leg.to.space]);
        (ends[0], ends[1], leg.reach.to_bits(), spaces, leg.edges.is_some(), self.barred_now)
    }

    /// The leg's cost, if the host has been asked.
    pub fn known(&self, leg: &Leg) -> Option<Option<Walked>> {
        let &(cost, is_guests) = self.legs.get(&self.key(leg))?;
        (self.is_guest || !is_guests).then_some(cost)
    }

    pub fn begin_expansion(&mut self) {
        self.replayed = 0;
    }

    pub fn end_expansion(&mut self) {
        self.verdicts.clear();
    }

    pub fn bytes(&self) -> usize {
        (self.legs.len() + self.estimates.len()) * 2 * size_of::<(LegKey, Option<Walked>, bool)>()
            + self.calls.len() * 2 * size_of::<CallKey>()
            + self.sights.len() * 2 * size_of::<SightKey>()
            + self.barred.len() * (64 + self.barred.first().map_or(0, |it| size_of_val(&**it)))
    }
}

/// A host behind a memo.
pub struct Asker<'a> {
    pub host: &'a mut dyn Host,
    pub memo: &'a mut Memo,
}

impl Asker<'_> {
    /// A host may have been made afresh since the passages were barred.
    fn pass_on_bars(&mut self) {
        if let Some(passages) = self.memo.barred.get_index(self.memo.barred_now as usize) {
            self.host.bar(passages);
        }
    }
}

impl Host for Asker<'_> {
    fn bar(&mut self, passages: &[ObjectId]) {
        self.memo.barred_in = None;
        let known = self.memo.barred.get_index_of(passages);
        self.memo.barred_now =
            known.unwrap_or_else(|| self.memo.barred.insert_full(passages.into()).0) as u32;
    }

    fn least(&mut self, leg: &Leg) -> f64 {
        self.host.least(leg)
    }

    fn estimate(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        let key = self.memo.key(leg);
        if let Some(&known) = self.memo.estimates.get(&key) {
            return Ok(known);
        }
        self.pass_on_bars();
        let walked = self.host.estimate(leg)?;
        self.memo.estimates.insert(key, walked);
        self.memo.work += PATH_WORK;
        Ok(walked)
    }

    fn walk(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        let key = self.memo.key(leg);
        if let Some((known, is_guests)) = self.memo.legs.get_mut(&key) {
            *is_guests &= self.memo.is_guest;
            return Ok(*known);
        }
        self.pass_on_bars();
        let distance = self.host.walk(leg)?;
        self.memo.legs.insert(key, (distance, self.memo.is_guest));
        self.memo.work += PATH_WORK;
        Ok(distance)
    }

    fn sees(&mut self, sight: &Sight) -> Result<Option<bool>, Later> {
        let key = ([sight.from.bits(), sight.to.bits()], sight.ends, sight.is_own);
        if let Some(&known) = self.memo.sights.get(&key) {
            return Ok(known);
        }
        let is_clear = self.host.sees(sight)?;
        self.memo.sights.insert(key, is_clear);
        self.memo.work += RAY_WORK;
        Ok(is_clear)
    }

    fn call(
        &mut self,
        caller: Caller,
        function: Name,
        arguments: &[Value],
    ) -> Result<Option<Value>, Later> {
        let key = (caller, function, arguments.iter().cloned().map(Exact).collect());
        if let Some(known) = self.memo.calls.get(&key) {
            return Ok(known.clone());
        }
        let result = self.host.call(caller, function, arguments)?;
        self.memo.calls.insert(key, result.clone());
        self.memo.work += SCRIPT_WORK;
        Ok(result)
    }

    fn allows(
        &mut self,
        action: usize,
        lambda: u32,
        state: &Simulation<'_>,
        target: &Value,
    ) -> Result<bool, Later> {
        if self.memo.replayed == self.memo.verdicts.len() {
            self.memo.verdicts.push(self.host.allows(action, lambda, state, target)?);
            self.memo.work += SCRIPT_WORK;
        }
        self.memo.replayed += 1;
        Ok(self.memo.verdicts[self.memo.replayed - 1])
    }
}
