//! The states that one search has reached, each stored once, and the queue of those still open.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::expand::Arrival;
use crate::search::is_cheaper;
use crate::search::registry::{Registry, StateId};

pub type NodeId = StateId;

/// The parent of a root.
pub const NONE: NodeId = NodeId::MAX;

/// Marks an entry in the queue as an index into `edges`.
const EDGE: u32 = 1 << 31;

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
    /// Whether `h` includes the lane's stronger bound.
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

#[derive(Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub details: Vec<Detail>,
    pub edges: Vec<Edge>,
    /// A node has the id of its state.
    pub states: Registry,
    /// What `h` is multiplied by in the queue.
    weight: f64,
    /// Ordered by `g + weight * h`, then by `h`, then by age.
    open: BinaryHeap<Reverse<u128>>,
}

impl Graph {
    #[inline]
    pub fn reset(&mut self, width: usize, weight: f64) {
        self.weight = weight;
        self.nodes.clear();
        self.details.clear();
        self.edges.clear();
        self.states.reset(width);
        self.open.clear();
    }

    /// The bytes in use, which unlike those reserved do not depend on earlier searches.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.nodes.len() * size_of::<Node>()
            + self.states.bytes()
            + self.details.len() * size_of::<Detail>()
            + self.edges.len() * size_of::<Edge>()
            + self.open.len() * size_of::<u128>()
    }

    pub fn reserved_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
            + self.details.capacity() * size_of::<Detail>()
            + self.edges.capacity() * size_of::<Edge>()
            + self.states.reserved_bytes()
            + self.open.capacity() * size_of::<u128>()
    }

    /// Adds a node for a state, which takes the place of `twin` in the registry.
    #[inline]
    pub fn add(&mut self, state: &[u64], node: Node, twin: Option<NodeId>) -> NodeId {
        self.nodes.push(node);
        self.states.add(state, twin)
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
