//! An action with its target, and with a value for each fact through which it reaches an object.

use std::ops::Range;

use smallvec::SmallVec;

use super::need::NeedId;
use crate::model::{Position, Value};

pub type OperatorId = u32;

/// Gives some bits of a word a constant value.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Assignment {
    pub word: usize,
    pub mask: u64,
    pub bits: u64,
}

/// One side of "this operator can meet that need".
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    /// The need or the operator on the other side.
    pub id: u32,
    /// How much of a gap one use closes: infinite if all of it, and 0 if it is only not ruled out.
    pub gain: f32,
}

#[derive(Debug, Default)]
pub struct Operator {
    /// The position of its op in the task.
    pub op: usize,
    pub target: Value,
    /// Its target's turn among its op's.
    pub rank: u32,
    /// The operators with the same op and target, itself among them. One at most is ready.
    pub variants: Range<OperatorId>,
    /// Where it walks to, and the cell that says so.
    pub place: Option<(Position, u64)>,
    /// Its cost in the first state with no walk, and what each unit of distance adds.
    pub floor: f64,
    pub slope: f64,
    pub needs: SmallVec<[NeedId; 4]>,
    pub assignments: SmallVec<[Assignment; 2]>,
    pub additions: SmallVec<[(usize, f64); 1]>,
    /// Whether it has other effects than those, and so runs as its op does.
    pub is_computed: bool,
    /// Whether its op's conditions say more than its needs, and so must be evaluated too.
    pub is_checked: bool,
    pub provides: SmallVec<[Link; 2]>,
    /// What one typical use adds to each quantity.
    pub changes: SmallVec<[(usize, f64); 1]>,
    /// As bits, those of its first needs that it makes false.
    pub spends: u32,
    /// Whether it fills or empties one of the agent's numbers, which is best left until it must.
    pub is_reset: bool,
    /// A hash of its op and of what it does to the agent.
    pub likeness: u64,
    /// Operators that do the same for the goal, such as taking one log or another, share a class.
    pub class: u32,
    /// Whether it uses up something that nothing restores, and so can run only once.
    pub is_single_use: bool,
}

impl Operator {
    #[inline]
    pub fn change(&self, quantity: usize) -> f64 {
        self.changes.iter().find(|change| change.0 == quantity).map_or(0.0, |change| change.1)
    }

    /// What the straight walk from a place adds to its cost.
    #[inline]
    pub fn travel_from(&self, from: Position) -> f64 {
        self.place.map_or(0.0, |(to, _)| self.slope * from.distance_to(to))
    }

    /// Its needs, each with whether it makes that false.
    #[inline]
    pub fn spending(&self) -> impl Iterator<Item = (NeedId, bool)> {
        (0..)
            .zip(&self.needs)
            .map(|(index, &need)| (need, index < 32 && self.spends >> index & 1 != 0))
    }
}
