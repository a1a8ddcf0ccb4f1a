//! The states that one search has reached, each stored once and named by an id.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// Ids count up from 0.
pub type StateId = u32;

/// Up to this many words of states, reading them all is quicker than hashing.
const FEW_WORDS: usize = 24;

/// In methods, `W` is the width of a state if it is known when compiling, and else 0.
#[derive(Debug, Default)]
pub struct Registry {
    width: usize,
    count: StateId,
    states: Vec<u64>,
    table: HashTable<StateId>,
}

#[inline(always)]
fn hash(state: &[u64]) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let mix = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    // Two words go into each product, since each product waits for the one before.
    let (pairs, rest) = state.as_chunks::<2>();
    let hash = pairs.iter().fold(0x243F_6A88_85A3_08D3, |hash, [a, b]| mix(hash ^ a, ODD ^ b));
    mix(hash ^ rest.first().unwrap_or(&0), ODD)
}

#[inline]
fn row<const W: usize>(states: &[u64], width: usize, id: StateId) -> &[u64] {
    let width = if W == 0 { width } else { W };
    &states[id as usize * width..][..width]
}

#[inline]
fn are_equal(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |difference, (a, b)| difference | a ^ b) == 0
}

impl Registry {
    #[inline]
    pub fn reset(&mut self, width: usize) {
        (self.width, self.count) = (width, 0);
        self.states.clear();
        self.table.clear();
    }

    /// The bytes in use, which unlike those reserved do not depend on earlier searches.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.count as usize * (self.width * 8 + 12)
    }

    pub fn reserved_bytes(&self) -> usize {
        self.states.capacity() * 8
    }

    #[inline]
    pub fn get<const W: usize>(&self, id: StateId) -> &[u64] {
        row::<W>(&self.states, self.width, id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u64]> {
        self.states.chunks_exact(self.width.max(1))
    }

    /// The latest id of a state.
    #[inline]
    pub fn find(&self, state: &[u64]) -> Option<StateId> {
        self.table.find(hash(state), |&id| are_equal(self.get::<0>(id), state)).copied()
    }

    /// Gives a state a new id, which takes the place of its id `twin`.
    #[inline]
    pub fn add(&mut self, state: &[u64], twin: Option<StateId>) -> StateId {
        let id = self.push(state);
        let Self { table, states, width, .. } = self;
        match twin.and_then(|twin| table.find_mut(hash(state), |&other| other == twin)) {
            Some(entry) => *entry = id,
            None => {
                table.insert_unique(hash(state), id, |&id| hash(row::<0>(states, *width, id)));
            }
        }
        id
    }

    /// Adds the first state of a registry that grows by `intern`.
    #[inline]
    pub fn push(&mut self, state: &[u64]) -> StateId {
        self.states.extend(state.iter().copied());
        self.count += 1;
        self.count - 1
    }

    /// The id of a state, which is the next one if the state is new. It fills the table only once
    /// that pays, so it does not mix with `find` and `add`.
    #[inline(always)]
    pub fn intern<const W: usize>(&mut self, state: &[u64]) -> StateId {
        if self.table.is_empty() {
            if W > 0 && self.states.len() < FEW_WORDS {
                let known = self.states.chunks_exact(W).position(|other| are_equal(other, state));
                return known.map_or_else(|| self.push(state), |id| id as StateId);
            }
            self.fill_table();
        }
        let Self { table, states, width, count } = self;
        let stored = |id: &StateId| row::<W>(states, *width, *id);
        match table.entry(hash(state), |id| are_equal(stored(id), state), |id| hash(stored(id))) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                states.extend_from_slice(state);
                *count += 1;
                *entry.insert(*count - 1).get()
            }
        }
    }

    #[inline(never)]
    fn fill_table(&mut self) {
        let Self { table, states, width, count } = self;
        let hash = |id: &StateId| hash(row::<0>(states, *width, *id));
        for id in 0..*count {
            table.insert_unique(hash(&id), id, hash);
        }
    }
}
