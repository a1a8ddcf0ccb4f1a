//! The needs that every plan must meet, found by chaining back from the goal.

use super::code::Code;
use super::layout::locate;
use super::op::{Aim, Op};
use super::relaxed::{Probe, Relaxed};

/// A set of landmarks is one word.
const MAX_LANDMARKS: usize = 64;

/// A need that, whenever it is wanted and unmet, takes at least one more step.
#[derive(Clone, Debug)]
pub struct Landmark {
    pub need: usize,
    /// The landmarks that all of its providers require.
    pub requires: u64,
    /// For a flag: its word, its bit, and what the masked word is when the need is met.
    pub flag: Option<(usize, u64, u64)>,
    pub counter: Option<Counter>,
}

/// A need that `sign * slot + offset` be `margin` or more.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    pub word: usize,
    pub sign: f64,
    pub offset: f64,
    pub margin: f64,
}

impl Counter {
    fn of(probe: &Probe) -> Option<Self> {
        let &Probe::Exceeds(ref sides, margin) = probe else { return None };
        let (word, sign, value) = match sides {
            [Code::Slot(word), Code::Constant(value)] => (*word, 1.0, value),
            [Code::Constant(value), Code::Slot(word)] => (*word, -1.0, value),
            _ => return None,
        };
        Some(Self { word, sign, offset: -sign * value.as_number()?, margin })
    }
}

/// The least that a landmark adds to a plan.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// The least cost of a provider.
    pub cost: f64,
    /// The least part of a provider's cost that is this landmark's own.
    pub part: f64,
    /// The least such part for each unit of gap closed.
    pub part_per_unit: f64,
    /// The most of the gap that one step closes.
    pub gain: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Landmarks {
    pub all: Vec<Landmark>,
    /// The landmarks that each of the goal's conditions stands for.
    pub by_condition: Vec<u64>,
    pub goal: u64,
    /// Those whose providers all walk to a target that is known in advance.
    pub distant: u64,
    /// How many landmarks each op provides.
    served: Vec<u32>,
}

impl Landmarks {
    pub fn new(relaxed: &Relaxed, ops: &[Op], conditions: usize) -> Self {
        let mut landmarks = Self {
            by_condition: vec![0; conditions],
            served: vec![0; ops.len()],
            ..Self::default()
        };
        for &(need, condition) in &relaxed.goal {
            let bit = landmarks.add(need, relaxed);
            landmarks.by_condition[condition] |= bit;
            landmarks.goal |= bit;
        }
        let mut next = 0;
        while let Some(landmark) = landmarks.all.get(next) {
            let providers = || relaxed.needs[landmark.need].providers.iter().map(|&(op, _)| op);
            let first = providers().next().map_or(&[][..], |op| &relaxed.ops[op].needs);
            let is_shared = |need: &usize| {
                providers().all(|op| relaxed.ops[op].needs.binary_search(need).is_ok())
            };
            let shared: Vec<_> = first.iter().copied().filter(is_shared).collect();
            let walks = |op: usize| {
                ops[op].action.walks && matches!(ops[op].aim, Aim::Group(_) | Aim::Object(_))
            };
            landmarks.distant |= u64::from(providers().all(walks)) << next;
            providers().for_each(|op| landmarks.served[op] += 1);
            for need in shared {
                landmarks.all[next].requires |= landmarks.add(need, relaxed);
            }
            next += 1;
        }
        landmarks
    }

    /// The need's bit, or 0 if there is no room for it.
    fn add(&mut self, need: usize, relaxed: &Relaxed) -> u64 {
        let index =
            self.all.iter().position(|landmark| landmark.need == need).unwrap_or(self.all.len());
        if index == MAX_LANDMARKS {
            return 0;
        }
        if index == self.all.len() {
            let flag = match relaxed.needs[need].probe {
                Probe::Holds(Code::Flag(flag, value)) => {
                    let (word, bit) = locate(flag);
                    Some((word, bit, if value { bit } else { 0 }))
                }
                _ => None,
            };
            let counter = Counter::of(&relaxed.needs[need].probe);
            self.all.push(Landmark { need, requires: 0, flag, counter });
        }
        1 << index
    }

    /// Splits each op's least cost evenly among the landmarks that it provides.
    pub fn shares<'a>(
        &'a self,
        relaxed: &'a Relaxed,
        costs: &'a [f64],
    ) -> impl Iterator<Item = Share> {
        self.all.iter().map(move |landmark| {
            let none = f64::INFINITY;
            let mut share = Share { cost: none, part: none, part_per_unit: none, gain: 0.0 };
            for &(op, gain) in &relaxed.needs[landmark.need].providers {
                if costs[op].is_finite() {
                    let part = costs[op] / f64::from(self.served[op]);
                    share.cost = share.cost.min(costs[op]);
                    share.part = share.part.min(part);
                    share.part_per_unit = share.part_per_unit.min(part / gain);
                    share.gain = share.gain.max(gain);
                }
            }
            share
        })
    }
}
