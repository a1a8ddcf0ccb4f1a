//! Tests and writes of many flags at once.

use smallvec::SmallVec;

use super::layout::{Flag, locate};

/// Flags that are on and flags that are off, as `(word, on, off)`.
#[derive(Clone, Debug, Default)]
pub struct Masks(pub SmallVec<[(usize, u64, u64); 1]>);

impl Masks {
    pub(super) fn add(&mut self, flag: Flag, value: bool) {
        let (word, bit) = locate(flag);
        let (on, off) = if value { (bit, 0) } else { (0, bit) };
        match self.0.iter_mut().find(|mask| mask.0 == word) {
            Some(mask) => *mask = (word, mask.1 | on, mask.2 | off),
            None => self.0.push((word, on, off)),
        }
    }

    #[inline]
    pub fn hold_in(&self, words: &[u64]) -> bool {
        self.0.iter().all(|&(word, on, off)| (!words[word] & on) | (words[word] & off) == 0)
    }

    #[inline]
    pub fn write_to(&self, words: &mut [u64]) {
        for &(word, on, off) in &self.0 {
            words[word] = words[word] & !off | on;
        }
    }
}
