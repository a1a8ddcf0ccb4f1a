//! The yardstick: a plain A* over bitsets, about as fast as plain search gets.
//!
//! All that depends on the problem alone is done beforehand and not timed: actions and facts that
//! cannot matter are removed, and even the start is packed. Buffers are reused, costs are whole
//! numbers, and there are no limits, pauses or explanations. Its heuristic is admissible: each
//! action's cost is shared among the goal facts that it meets, and the unmet facts' least shares
//! are added up.

use std::array::from_fn;

use goap_planner::embed::{Operator, Value};

use super::Solver;
use super::buckets::Buckets;
use super::flat::{self, Fact, Flat};

pub const NAME: &str = "bitset A*";

/// The parts into which a cost of 1 is divided.
const SHARES: u32 = 256;

/// A fact holding a value.
type Literal<'a> = (Fact, &'a Value);

/// The bits under `mask` have, or are given, the values in `bits`.
#[derive(Clone, Copy)]
struct Pattern<const W: usize> {
    mask: [u64; W],
    bits: [u64; W],
}

struct Action<const W: usize> {
    requires: Pattern<W>,
    effects: Pattern<W>,
    cost: u32,
}

#[derive(Clone, Copy)]
struct Node<const W: usize> {
    state: [u64; W],
    cost: u32,
    parent: u32,
    action: u32,
    /// Where the table names it.
    slot: u32,
}

struct Search<const W: usize> {
    actions: Vec<Action<W>>,
    goal: Pattern<W>,
    /// Each goal fact with its least share of an action's cost.
    shares: Vec<(Pattern<W>, u32)>,
    nodes: Vec<Node<W>>,
    /// Open addressing; each slot holds a node's index plus one.
    table: Vec<u32>,
    open: Buckets,
}

/// `None` unless every fact is a flag, or text, which takes one flag for each value.
pub fn solver(flat: &Flat) -> Option<Solver> {
    let only_flags = flat.start.values().all(|it| matches!(it, Value::Bool(_) | Value::Text(_)));
    (only_flags && flat.tests().all(|test| test.operator == Operator::Equal)).then_some(())?;
    let (actions, wanted) = relevant(flat);
    let mut bits = Vec::new();
    for bit in wanted.into_iter().map(|(fact, value)| (fact, bit_value(value))) {
        if !bits.contains(&bit) {
            bits.push(bit);
        }
    }
    match bits.len().div_ceil(64) {
        0..=1 => Some(packed::<1>(flat, &actions, &bits)),
        2 => Some(packed::<2>(flat, &actions, &bits)),
        3..=4 => Some(packed::<4>(flat, &actions, &bits)),
        5..=8 => Some(packed::<8>(flat, &actions, &bits)),
        _ => None,
    }
}

/// The value that a literal's bit stands for.
fn bit_value(value: &Value) -> &Value {
    if let Value::Bool(_) = value { &Value::Bool(true) } else { value }
}

fn provides(action: &flat::Action, wanted: Literal<'_>) -> bool {
    action.effects.iter().any(|change| (change.fact, &change.value) == wanted)
}

/// The actions that provide what the goal or another such action wants, and all that is wanted.
fn relevant(flat: &Flat) -> (Vec<&flat::Action>, Vec<Literal<'_>>) {
    let mut wanted: Vec<_> = flat.goal.iter().map(|test| (test.fact, &test.value)).collect();
    let mut kept = vec![false; flat.actions.len()];
    let mut next = 0;
    while let Some(&literal) = wanted.get(next) {
        for (action, kept) in flat.actions.iter().zip(&mut kept) {
            if !*kept && provides(action, literal) {
                *kept = true;
                wanted.extend(action.requires.iter().map(|test| (test.fact, &test.value)));
            }
        }
        next += 1;
    }
    (flat.actions.iter().zip(kept).filter(|it| it.1).map(|it| it.0).collect(), wanted)
}

fn packed<const W: usize>(flat: &Flat, actions: &[&flat::Action], bits: &[Literal<'_>]) -> Solver {
    let pattern = |literals: &mut dyn Iterator<Item = Literal<'_>>| {
        let mut pattern = Pattern { mask: [0; W], bits: [0; W] };
        for (fact, value) in literals {
            for (index, bit) in bits.iter().enumerate().filter(|(_, bit)| bit.0 == fact) {
                pattern.mask[index / 64] |= 1 << (index % 64);
                pattern.bits[index / 64] |= u64::from(bit.1 == value) << (index % 64);
            }
        }
        pattern
    };
    let action = |action: &&flat::Action| Action {
        requires: pattern(&mut action.requires.iter().map(|it| (it.fact, &it.value))),
        effects: pattern(&mut action.effects.iter().map(|it| (it.fact, &it.value))),
        cost: action.cost,
    };
    let goals = || flat.goal.iter().map(|test| (test.fact, &test.value));
    let share = |action: &&flat::Action| {
        action.cost * SHARES / goals().filter(|&goal| provides(action, goal)).count() as u32
    };
    let least_share = |goal| {
        let least = actions.iter().filter(|action| provides(action, goal)).map(share).min();
        (pattern(&mut [goal].into_iter()), least.unwrap_or(0))
    };
    let mut search = Search::<W> {
        actions: actions.iter().map(action).collect(),
        goal: pattern(&mut goals()),
        shares: goals().map(least_share).collect(),
        nodes: Vec::new(),
        table: vec![0; 256],
        open: Buckets::default(),
    };
    let start = pattern(&mut flat.start.iter().map(|(&fact, value)| (fact, value))).bits;
    Box::new(move || Some(std::hint::black_box(search.run(start))?.1.into()))
}

impl<const W: usize> Pattern<W> {
    #[inline]
    fn holds(&self, state: &[u64; W]) -> bool {
        (0..W).fold(0, |wrong, word| wrong | (state[word] & self.mask[word]) ^ self.bits[word]) == 0
    }

    #[inline]
    fn apply(&self, state: &[u64; W]) -> [u64; W] {
        from_fn(|word| state[word] & !self.mask[word] | self.bits[word])
    }
}

impl<const W: usize> Search<W> {
    /// The plan's actions and its cost.
    fn run(&mut self, start: [u64; W]) -> Option<(Vec<u32>, u32)> {
        for node in self.nodes.drain(..) {
            self.table[node.slot as usize] = 0;
        }
        self.open.clear();
        self.reach(Node { state: start, cost: 0, parent: 0, action: 0, slot: 0 });
        while let Some((total, parent)) = self.open.pop() {
            let Node { state, cost, .. } = self.nodes[parent as usize];
            if self.goal.holds(&state) {
                return Some((self.plan(parent), cost));
            }
            // A cheaper way here has been expanded since.
            if cost + self.estimate(&state) < total {
                continue;
            }
            for index in 0..self.actions.len() {
                let action = &self.actions[index];
                if action.requires.holds(&state) {
                    let (next, cost) = (action.effects.apply(&state), cost + action.cost);
                    if next != state {
                        self.reach(Node {
                            state: next,
                            cost,
                            parent,
                            action: index as u32,
                            slot: 0,
                        });
                    }
                }
            }
        }
        None
    }

    #[inline]
    fn estimate(&self, state: &[u64; W]) -> u32 {
        let unmet = self.shares.iter().map(|(goal, share)| share * u32::from(!goal.holds(state)));
        unmet.sum::<u32>().div_ceil(SHARES)
    }

    #[inline(always)]
    fn reach(&mut self, mut node: Node<W>) {
        let slot = self.find(&node.state);
        node.slot = slot as u32;
        match self.table[slot] as usize {
            0 => {
                self.nodes.push(node);
                self.table[slot] = self.nodes.len() as u32;
            }
            known if node.cost < self.nodes[known - 1].cost => self.nodes[known - 1] = node,
            _ => return,
        }
        let total = node.cost + self.estimate(&node.state);
        self.open.push(total, self.table[slot] - 1);
        if self.nodes.len() * 4 > self.table.len() {
            self.grow();
        }
    }

    /// The slot that names the state, or else the empty one that would.
    #[inline]
    fn find(&self, state: &[u64; W]) -> usize {
        let mix =
            |hash: u64, word: &u64| (hash.rotate_left(26) ^ word).wrapping_mul(0x9e3779b97f4a7c15);
        let mut slot =
            (state.iter().fold(0, mix) >> (self.table.len().leading_zeros() + 1)) as usize;
        while self.table[slot] != 0 && self.nodes[self.table[slot] as usize - 1].state != *state {
            slot = (slot + 1) & (self.table.len() - 1);
        }
        slot
    }

    #[cold]
    fn grow(&mut self) {
        self.table = vec![0; self.table.len() * 2];
        for index in 0..self.nodes.len() {
            let slot = self.find(&self.nodes[index].state);
            (self.table[slot], self.nodes[index].slot) = (index as u32 + 1, slot as u32);
        }
    }

    fn plan(&self, mut index: u32) -> Vec<u32> {
        let mut plan = Vec::with_capacity(16);
        while index != 0 {
            plan.push(self.nodes[index as usize].action);
            index = self.nodes[index as usize].parent;
        }
        plan.reverse();
        plan
    }
}
