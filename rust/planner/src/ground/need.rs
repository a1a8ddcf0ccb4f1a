//! Conditions on variables, in the forms that a relaxed plan can reason about.

use smallvec::SmallVec;

use crate::host::NoHost;
use crate::state::Frame;
use crate::task::Code;

pub type NeedId = u32;

#[derive(Debug)]
pub enum Need {
    Bits(Bits),
    AtLeast {
        quantity: usize,
        least: f64,
    },
    /// At least `count` of the parts hold. It stands for `and`, `or` and `count`.
    Quota {
        parts: Box<[NeedId]>,
        count: usize,
    },
    /// Anything else that depends on the state alone.
    Test {
        code: Box<Code>,
        wanted: bool,
    },
}

impl Need {
    /// A quota's parts.
    pub fn parts(&self) -> &[NeedId] {
        if let Self::Quota { parts, .. } = self { parts } else { &[] }
    }
}

/// A flag's value, or a variable that has, or has not, one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits {
    pub word: usize,
    pub mask: u64,
    pub bits: u64,
    pub is_equal: bool,
}

impl Bits {
    pub fn cell(word: usize, cell: u64, is_equal: bool) -> Self {
        Self { word, mask: u64::MAX, bits: cell, is_equal }
    }

    #[inline(always)]
    pub fn admit(&self, word: u64) -> bool {
        (word & self.mask == self.bits) == self.is_equal
    }

    #[inline(always)]
    pub fn hold_in(&self, state: &[u64]) -> bool {
        self.admit(state[self.word])
    }
}

/// Variables, each with its factor.
pub type Terms = SmallVec<[(usize, f64); 1]>;

/// A number of which needs want enough. An upper bound is a need for enough of the negative.
#[derive(Debug)]
pub enum Quantity {
    Linear(Terms),
    Formula(Box<Code>),
}

impl Quantity {
    /// NaN, which meets no need, if it has no answer.
    #[inline]
    pub fn value(&self, frame: &Frame<'_>) -> f64 {
        match self {
            Self::Linear(terms) => terms.iter().fold(0.0, |sum, &(word, factor)| {
                sum + factor * frame.store.number(frame.words[word]).unwrap_or(f64::NAN)
            }),
            Self::Formula(code) => frame.number(code, &mut NoHost).unwrap_or(f64::NAN),
        }
    }
}
