//! The states that one search has reached, each stored once, and the queue of those still open.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::expand::Arrival;

pub type NodeId = u32;

/// The parent of a root.
pub const NONE: NodeId = NodeId::MAX;

/// Marks an entry in the queue as an index into `edges`.
const EDGE: u32 = 1 << 31;

/// Up to this many words of states, reading them all is quicker than hashing.
const FEW_WORDS: usize = 24;

/// The most nodes that ids can tell apart, with room for one more expansion.
pub const MAX_NODES: usize = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// The cost of the best known way here, and a bound on the rest.
    pub g: f64,
    pub h: f64,
    pub parent: NodeId,
    pub op: u32,
    pub is_closed: bool,
    /// Whether `h` includes the landmark-cut bound, which is computed only when the node comes up.
    pub is_refined: bool,
}

/// The rest of what is known of a node, outside the plain lane.
#[derive(Clone, Copy, Debug)]
pub struct Detail {
    pub arrival: Arrival,
    pub depth: u32,
    /// Under `max_steps`, an earlier node of the same state. A dearer but shorter way may matter.
    pub twin: NodeId,
}

/// A step whose path has not been asked for, with bounds on its `g` and `h`.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub parent: NodeId,
    pub arrival: Arrival,
    pub g: f64,
    pub h: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Item {
    Node(NodeId),
    Edge(usize),
}

/// In methods, `W` is the width of a state if it is known when compiling, and else 0.
#[derive(Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub details: Vec<Detail>,
    pub edges: Vec<Edge>,
    width: usize,
    /// What `h` is multiplied by in the queue.
    weight: f64,
    states: Vec<u64>,
    table: HashTable<NodeId>,
    /// Ordered by `g + weight * h`, then by `h`, then by age.
    open: BinaryHeap<Reverse<u128>>,
}

#[inline(always)]
fn hash(state: &[u64]) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let mix = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    // Two words go into each product, since each product waits for the one before.
    let (pairs, rest) = state.as_chunks::<2>();
    let hash = pairs.iter().fold(0x243F_6A88_85A3_08D3, |hash, [a, b]| mix(hash ^ a, ODD ^ b));
    mix(hash ^ rest.first().unwrap_or(&0), ODD)
}

#[inline]
fn row<const W: usize>(states: &[u64], width: usize, id: NodeId) -> &[u64] {
    let width = if W == 0 { width } else { W };
    &states[id as usize * width..][..width]
}

#[inline]
fn are_equal(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |difference, (a, b)| difference | a ^ b) == 0
}

/// Whether a cost is lower by more than a rounding error.
#[inline]
pub fn is_cheaper(new: f64, old: f64) -> bool {
    new < old * (1.0 - 1e-14)
}

impl Graph {
    #[inline]
    pub fn reset(&mut self, width: usize, weight: f64) {
        (self.width, self.weight) = (width, weight);
        self.nodes.clear();
        self.details.clear();
        self.edges.clear();
        self.states.clear();
        self.table.clear();
        self.open.clear();
    }

    /// The bytes in use, which unlike those reserved do not depend on earlier searches.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.nodes.len() * (size_of::<Node>() + self.width * 8 + 12)
            + self.details.len() * size_of::<Detail>()
            + self.edges.len() * size_of::<Edge>()
            + self.open.len() * size_of::<u128>()
    }

    pub fn reserved_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
            + self.details.capacity() * size_of::<Detail>()
            + self.edges.capacity() * size_of::<Edge>()
            + self.states.capacity() * 8
            + self.open.capacity() * size_of::<u128>()
    }

    #[inline]
    pub fn state<const W: usize>(&self, id: NodeId) -> &[u64] {
        row::<W>(&self.states, self.width, id)
    }

    pub fn states(&self) -> impl Iterator<Item = &[u64]> {
        self.states.chunks_exact(self.width.max(1))
    }

    /// The latest node of a state.
    #[inline]
    pub fn find(&self, state: &[u64]) -> Option<NodeId> {
        self.table.find(hash(state), |&id| are_equal(self.state::<0>(id), state)).copied()
    }

    /// The node of a state. If it has none, the caller must push one, which this id then names.
    /// It fills the table only once that pays, so it does not mix with `find` and `add`.
    #[inline(always)]
    pub fn intern<const W: usize>(&mut self, state: &[u64]) -> NodeId {
        if self.table.is_empty() {
            if W > 0 && self.states.len() < FEW_WORDS {
                let mut rows = self.states.chunks_exact(W);
                let known = rows.position(|other| are_equal(other, state));
                return known.unwrap_or_else(|| {
                    self.states.extend_from_slice(state);
                    self.nodes.len()
                }) as NodeId;
            }
            self.fill_table();
        }
        let Self { table, states, width, nodes, .. } = self;
        let stored = |id: &NodeId| row::<W>(states, *width, *id);
        match table.entry(hash(state), |id| are_equal(stored(id), state), |id| hash(stored(id))) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                states.extend_from_slice(state);
                *entry.insert(nodes.len() as NodeId).get()
            }
        }
    }

    #[inline(never)]
    fn fill_table(&mut self) {
        let Self { table, states, width, nodes, .. } = self;
        let hash = |id: &NodeId| hash(row::<0>(states, *width, *id));
        for id in 0..nodes.len() as NodeId {
            table.insert_unique(hash(&id), id, hash);
        }
    }

    /// Adds the first node of a graph that grows by `intern`.
    #[inline]
    pub fn add_root(&mut self, state: &[u64], node: Node) -> NodeId {
        self.nodes.push(node);
        self.states.extend(state.iter().copied());
        0
    }

    /// Adds a node for a state, which takes the place of `twin` in the table.
    #[inline]
    pub fn add(&mut self, state: &[u64], node: Node, twin: Option<NodeId>) -> NodeId {
        let id = self.nodes.len() as NodeId;
        self.nodes.push(node);
        self.states.extend_from_slice(state);
        let Self { table, states, width, .. } = self;
        match twin.and_then(|twin| table.find_mut(hash(state), |&other| other == twin)) {
            Some(entry) => *entry = id,
            None => {
                table.insert_unique(hash(state), id, |&id| hash(row::<0>(states, *width, id)));
            }
        }
        id
    }

    #[inline]
    fn key(&self, g: f64, h: f64, tag: u32) -> Reverse<u128> {
        // Numbers that are not negative are ordered as their bits are.
        let ties = u64::from((h as f32).to_bits()) << 32 | u64::from(tag);
        Reverse(u128::from((g + self.weight * h).to_bits()) << 64 | u128::from(ties))
    }

    #[inline(always)]
    pub fn open(&mut self, id: NodeId, g: f64, h: f64) {
        self.open.push(self.key(g, h, id));
    }

    pub fn open_edge(&mut self, edge: Edge) {
        self.open.push(self.key(edge.g, edge.h, self.edges.len() as u32 | EDGE));
        self.edges.push(edge);
    }

    /// The first in the queue, if its key is below the bound.
    #[inline]
    pub fn peek(&self, bound: f64) -> Option<Item> {
        let &Reverse(key) = self.open.peek()?;
        is_cheaper(f64::from_bits((key >> 64) as u64), bound).then(|| item(key))
    }

    #[inline]
    pub fn pop(&mut self) {
        self.open.pop();
    }

    /// Orders the queue by another weight, and returns its length.
    pub fn reweigh(&mut self, weight: f64) -> usize {
        self.weight = weight;
        let mut keys = std::mem::take(&mut self.open).into_vec();
        for key in &mut keys {
            let (g, h) = match item(key.0) {
                Item::Node(id) => (self.nodes[id as usize].g, self.nodes[id as usize].h),
                Item::Edge(index) => (self.edges[index].g, self.edges[index].h),
            };
            *key = self.key(g, h, key.0 as u32);
        }
        self.open = keys.into();
        self.open.len()
    }

    /// The nodes from this one back to its root, which is left out.
    #[inline]
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = usize> {
        let mut next = id as usize;
        std::iter::from_fn(move || {
            let parent = self.nodes[next].parent;
            (parent != NONE).then(|| std::mem::replace(&mut next, parent as usize))
        })
    }
}

#[inline]
fn item(key: u128) -> Item {
    let tag = key as u32;
    if tag & EDGE == 0 { Item::Node(tag) } else { Item::Edge((tag & !EDGE) as usize) }
}

impl Node {
    #[inline]
    pub fn new(g: f64, h: f64, parent: NodeId, op: u32) -> Self {
        Self { g, h, parent, op, is_closed: false, is_refined: false }
    }
}
