//! Tries independent steps in one order only, by weak stubborn sets.
//!
//! The set starts with the providers of one unmet goal flag. An op in it that cannot run brings in
//! the providers of one flag that it lacks, and one that can run brings in the ops that it would
//! disable or undo. Any plan's first step from the set can then be moved to the front at no cost,
//! so the other ops can wait. It is built only where a set of ops and a state are one word each.

use super::masks::Masks;
use super::matcher::ones;
use super::op::Op;

/// Flags that are on, and flags that are off.
type Pair = (u64, u64);

#[derive(Clone, Debug)]
pub struct Stubborn {
    goal: Pair,
    /// By op: what it needs, and the ops that it disables or undoes.
    ops: [(Pair, u64); 64],
    /// By flag: the ops that turn it on, and those that turn it off.
    providers: [[u64; 2]; 64],
}

fn pair(masks: &Masks) -> Pair {
    masks.0.first().map_or((0, 0), |&(_, on, off)| (on, off))
}

impl Stubborn {
    pub fn new(ops: &[Op], goal: &Masks) -> Self {
        let mut tables = Self { goal: pair(goal), ops: [((0, 0), 0); 64], providers: [[0; 2]; 64] };
        for (index, op) in ops.iter().enumerate() {
            let (on, off) = pair(&op.sets);
            let opposes = |masks: &Masks| on & pair(masks).1 | off & pair(masks).0 != 0;
            let hindered = (0..)
                .zip(ops)
                .filter(|(_, other)| opposes(&other.checks.flags) || opposes(&other.sets));
            tables.ops[index] =
                (pair(&op.checks.flags), hindered.fold(0, |set, (other, _)| set | 1 << other));
            ones(0, on).for_each(|flag| tables.providers[flag][0] |= 1 << index);
            ones(0, off).for_each(|flag| tables.providers[flag][1] |= 1 << index);
        }
        tables
    }

    /// The providers of the first flag that the state lacks.
    #[inline]
    fn enablers(&self, (on, off): Pair, state: u64) -> u64 {
        let flag = (on & !state | off & state).trailing_zeros() % 64;
        self.providers[flag as usize][(state >> flag & 1) as usize]
    }

    /// Those of the applicable ops that must be tried in a state that misses the goal.
    #[inline]
    pub fn prune(&self, state: u64, enabled: u64, applicable: u64) -> u64 {
        let mut set = self.enablers(self.goal, state) & enabled;
        let mut open = set;
        while open != 0 && applicable & !set != 0 {
            let op = open.trailing_zeros() % 64;
            let (needs, hindered) = self.ops[op as usize];
            let more =
                if applicable >> op & 1 != 0 { hindered } else { self.enablers(needs, state) }
                    & enabled;
            open = open & (open - 1) | more & !set;
            set |= more;
        }
        set & applicable
    }
}
