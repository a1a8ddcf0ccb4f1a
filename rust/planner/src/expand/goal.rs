//! How far a state is from the goal.

use smallvec::SmallVec;

use crate::expr::NoAnswer;
use crate::host::{Host, Later};
use crate::state::Frame;
use crate::task::Stage;

/// The goal's unmet conditions, then their numeric shortfall. The least is the closest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    pub unmet: u32,
    /// In millionths, so that rounding errors make no difference.
    shortfall: u64,
}

impl Gap {
    pub const NONE: Self = Self { unmet: 0, shortfall: 0 };

    /// The gap of a state that misses the goal, when nobody asks by how much.
    pub const UNMEASURED: Self = Self { unmet: u32::MAX, shortfall: 0 };

    /// The shortfall of a comparison that has no answer, so that losing the answer is no progress.
    pub const NO_ANSWER: f64 = 1e9;

    pub fn new(unmet: u32, shortfall: f64) -> Self {
        Self { unmet, shortfall: (shortfall * 1e6).round() as u64 }
    }

    /// The gap in a state. `met` learns which of the goal's checks hold there.
    #[inline]
    pub fn of(frame: &Frame<'_>, met: &mut [bool], host: &mut dyn Host) -> Result<Self, Later> {
        let task = frame.scene.task;
        if task.goal.allow_partial {
            return Self::measure(frame, met, host);
        }
        let mut holds = task.checks.flags.hold_in(frame.words);
        for (check, met) in task.checks.all.iter().zip(met) {
            if check.stage != Stage::Flag && (holds || !*met && check.stage != Stage::Script) {
                let passes = frame.holds(&check.code, host)?;
                *met |= passes;
                holds &= passes;
            }
        }
        Ok(if holds { Self::NONE } else { Self::UNMEASURED })
    }

    fn measure(frame: &Frame<'_>, met: &mut [bool], host: &mut dyn Host) -> Result<Self, Later> {
        let task = frame.scene.task;
        let (mut unmet, mut shortfall) = (SmallVec::<[usize; 16]>::new(), 0.0);
        for ((check, sides), met) in task.checks.all.iter().zip(&task.sides).zip(met) {
            if frame.holds(&check.code, host)? {
                *met = true;
                continue;
            }
            if !unmet.contains(&check.condition) {
                unmet.push(check.condition);
            }
            match sides.as_ref().map(|sides| sides.each_ref().map(|side| frame.number(side, host)))
            {
                Some([Ok(left), Ok(right)]) => shortfall += (left - right).abs(),
                Some([Err(NoAnswer::Later), _] | [_, Err(NoAnswer::Later)]) => return Err(Later),
                Some(_) => shortfall += Self::NO_ANSWER,
                None => {}
            }
        }
        Ok(Self::new(unmet.len() as u32, shortfall))
    }
}
