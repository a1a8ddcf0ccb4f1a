//! How far each op ever got, which is what an explanation is made from.

use crate::expr::NoAnswer;
use crate::model::{Unavailable, Value};
use crate::task::{Task, is_set};

/// The most targets of one op whose setbacks are kept.
pub const MOST_TARGETS: usize = 256;

/// What stopped an op, in the order in which it meets these obstacles. Numbers are indices of its
/// checks, lambdas or effects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// Its flags never held, or it was ruled out from the start.
    #[default]
    Untried,
    Check(usize),
    NoTarget,
    Unqualified(usize),
    Unnoticed,
    Claimed,
    Barred,
    Script(usize),
    Lambda(u32),
    NoPath,
    Distance(usize),
    Cost,
    Effect(usize),
    /// Nothing did. This is said of single targets, and never of an op.
    Passed,
}

impl From<Unavailable<'_>> for Cause {
    fn from(unavailable: Unavailable<'_>) -> Self {
        match unavailable {
            Unavailable::NoTarget => Self::NoTarget,
            Unavailable::Unnoticed => Self::Unnoticed,
            Unavailable::Claimed(_) => Self::Claimed,
            Unavailable::Barred(_) => Self::Barred,
        }
    }
}

/// The last obstacle that an op reached, and where it first did.
#[derive(Clone, Debug, Default)]
pub struct Setback {
    pub cause: Cause,
    pub target: Value,
    pub no_answer: Option<NoAnswer>,
    /// For an op that weighs places: the last obstacle that it reached at each target.
    pub by_target: Option<Vec<(Value, Cause)>>,
}

#[derive(Debug, Default)]
pub struct Evidence {
    /// By op. A task that has only flags needs none.
    pub setbacks: Vec<Setback>,
    /// The set of ops that have run.
    pub used: Vec<u64>,
    /// For each of the goal's checks but the flags, whether it has ever held.
    pub met: Vec<bool>,
}

impl Evidence {
    #[inline]
    pub fn reset(&mut self, task: &Task) {
        self.used.clear();
        // For the usual single word, `resize` would call `memset`.
        match task.ops.len().div_ceil(64) {
            1 => self.used.push(0),
            words => self.used.resize(words, 0),
        }
        self.setbacks.clear();
        self.met.clear();
        if !task.has_only_flags {
            self.setbacks.extend(task.ops.iter().map(|op| Setback {
                by_target: op.weighs_places.then(Vec::new),
                ..Setback::default()
            }));
            self.met.resize(task.checks.all.len(), false);
        }
    }

    #[inline]
    pub fn note(&mut self, op: usize, cause: Cause, target: &Value, no_answer: Option<NoAnswer>) {
        let Some(setback) = self.setbacks.get_mut(op) else { return };
        if setback.cause < cause {
            (setback.cause, setback.target, setback.no_answer) = (cause, target.clone(), no_answer);
        }
        self.note_target(op, cause, target);
    }

    #[inline]
    pub fn note_target(&mut self, op: usize, cause: Cause, target: &Value) {
        let all = self.setbacks.get_mut(op).and_then(|it| it.by_target.as_mut());
        if let Some(all) = all.filter(|_| *target != Value::Null) {
            match all.iter().position(|it| it.0 == *target) {
                Some(at) => all[at].1 = cause.max(all[at].1),
                None => all.extend((all.len() < MOST_TARGETS).then(|| (target.clone(), cause))),
            }
        }
    }

    #[inline]
    pub fn note_use(&mut self, op: usize) {
        self.used[op / 64] |= 1 << (op % 64);
    }

    #[inline]
    pub fn was_used(&self, op: usize) -> bool {
        is_set(&self.used, op as u32)
    }
}
