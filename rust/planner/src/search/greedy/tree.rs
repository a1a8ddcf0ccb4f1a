//! The states that a greedy search has reached, and the steps that led to each.

use crate::ground::Taken;
use crate::search::registry::{Registry, StateId};
use crate::search::replay::Plan;

pub const ROOT: StateId = 0;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// The steps from the root, and their cost.
    pub depth: usize,
    pub cost: f64,
    parent: StateId,
    /// Where its steps from the parent end in the list of all. They begin where the last node's end.
    steps_end: usize,
}

#[derive(Debug, Default)]
pub struct Tree {
    states: Registry,
    nodes: Vec<Node>,
    steps: Vec<Taken>,
    /// For each node a set of landmarks, which starts as its parent's.
    reached: Vec<u64>,
    set_words: usize,
}

impl Tree {
    pub fn reset(&mut self, start: &[u64], set_words: usize) {
        self.states.reset(start.len());
        self.states.add(start, None);
        self.nodes.clear();
        self.nodes.push(Node { depth: 0, cost: 0.0, parent: ROOT, steps_end: 0 });
        self.steps.clear();
        self.reached.clear();
        self.reached.resize(set_words, 0);
        self.set_words = set_words;
    }

    pub fn bytes(&self) -> usize {
        self.states.bytes()
            + self.nodes.len() * size_of::<Node>()
            + self.steps.len() * size_of::<Taken>()
            + self.reached.len() * 8
    }

    pub fn state(&self, id: StateId) -> &[u64] {
        self.states.get::<0>(id)
    }

    pub fn node(&self, id: StateId) -> Node {
        self.nodes[id as usize]
    }

    pub fn reached(&mut self, id: StateId) -> &mut [u64] {
        &mut self.reached[id as usize * self.set_words..][..self.set_words]
    }

    /// Adds the state that some steps lead to, unless it is known or costs `bound` or more.
    pub fn add(
        &mut self,
        parent: StateId,
        steps: &[Taken],
        state: &[u64],
        bound: f64,
    ) -> Option<StateId> {
        let Node { cost, depth, .. } = self.node(parent);
        let cost = steps.iter().fold(cost, |cost, step| cost + step.cost);
        if cost >= bound || self.states.find(state).is_some() {
            return None;
        }
        self.steps.extend_from_slice(steps);
        let first = parent as usize * self.set_words;
        self.reached.extend_from_within(first..first + self.set_words);
        self.nodes.push(Node {
            depth: depth + steps.len(),
            cost,
            parent,
            steps_end: self.steps.len(),
        });
        Some(self.states.add(state, None))
    }

    pub fn plan_to(&self, mut id: StateId) -> Plan {
        let mut plan = Plan { steps: Vec::new(), cost: self.node(id).cost };
        while id != ROOT {
            let steps = &self.steps[self.node(id - 1).steps_end..self.node(id).steps_end];
            plan.steps.extend(steps.iter().rev());
            id = self.node(id).parent;
        }
        plan.steps.reverse();
        plan
    }
}
