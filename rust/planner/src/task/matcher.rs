//! Finds all the ops whose flags hold in a state at once, by table look-up.

use super::op::Op;

/// Later words of flags are not tabled, which keeps the tables linear in the number of ops.
const MAX_WORDS: usize = 4;

/// For each four flags and each value that they can have, the set of ops that accept it.
#[derive(Clone, Debug, Default)]
pub struct Matcher {
    rows: Vec<u64>,
    nibbles: usize,
    /// Whether every flag is tabled, so that a match needs no second look.
    pub is_exact: bool,
}

impl Matcher {
    pub fn new(ops: &[Op], flags: usize) -> Self {
        let (nibbles, words) = (flags.div_ceil(4).min(MAX_WORDS * 16), ops.len().div_ceil(64));
        let mut rows = vec![u64::MAX; nibbles * 16 * words];
        for (index, op) in ops.iter().enumerate() {
            for &(word, on, off) in op.checks.flags.0.iter().filter(|mask| mask.0 < MAX_WORDS) {
                for nibble in (0..16).filter(|nibble| (on | off) >> (nibble * 4) & 15 != 0) {
                    let (on, off) = (on >> (nibble * 4) & 15, off >> (nibble * 4) & 15);
                    for value in (0..16).filter(|value| value & on != on || value & off != 0) {
                        let row = (word * 16 + nibble) * 16 + value as usize;
                        rows[row * words + index / 64] &= !(1 << (index % 64));
                    }
                }
            }
        }
        Self { rows, nibbles, is_exact: flags <= MAX_WORDS * 64 }
    }

    /// As [`Matcher::narrow`], for a task whose set of ops is one word.
    #[inline]
    pub fn narrow_word(&self, state: &[u64], mut ops: u64) -> u64 {
        for (rows, mut flags) in self.rows.as_chunks::<16>().0.chunks(16).zip(state.iter().copied())
        {
            for row in rows {
                ops &= row[flags as usize & 15];
                flags >>= 4;
            }
        }
        ops
    }

    /// Removes from a set of ops those that the state's flags rule out.
    #[inline]
    pub fn narrow(&self, state: &[u64], ops: &mut [u64]) {
        let row =
            |nibble: usize| nibble * 16 + (state[nibble / 16] >> (nibble % 16 * 4) & 15) as usize;
        for nibble in 0..self.nibbles {
            let accepted = &self.rows[row(nibble) * ops.len()..][..ops.len()];
            ops.iter_mut().zip(accepted).for_each(|(ops, accepted)| *ops &= accepted);
        }
    }
}

/// The indices of the bits that are set in the word with this index.
#[inline]
pub fn ones(word: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| word * 64 + bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
