//! Finds a row of polygons to a target. It weighs them as the navigation server does, by where
//! each is entered, so that it mostly finds the same row.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use goap_planner::embed::Position;

use super::graph::{Gate, Graph};
use crate::movement::geometry::nearest_on_stretch;

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    cost: f32,
    entry: Position,
    /// The cell before it, and which of that one's gates leads here.
    parent: Option<(u32, u32)>,
    stamp: u32,
}

#[derive(Debug, Default)]
pub(super) struct CorridorSearch {
    visits: Vec<Visit>,
    /// The bits of the estimated total, of the estimate and of the cost, which order as the floats do.
    open: BinaryHeap<Reverse<(u32, u32, u32, u32)>>,
    stamp: u32,
}

impl CorridorSearch {
    /// Searches towards `aim`, and returns the first cell that is an end. `barred` are owners of links.
    pub fn run(
        &mut self,
        (graph, layers, barred): (&Graph, u32, &[u32]),
        (start, at): (u32, Position),
        aim: Position,
        is_end: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        if self.stamp == u32::MAX {
            *self = Self::default();
        }
        self.stamp += 1;
        self.visits.resize(graph.cells.len(), Visit::default());
        self.visits[start as usize] =
            Visit { cost: 0.0, entry: at, parent: None, stamp: self.stamp };
        self.open.clear();
        self.open.push(Reverse((0, 0, 0, start)));
        while let Some(Reverse((_, _, cost, index))) = self.open.pop() {
            let (visit, cell) = (self.visits[index as usize], &graph.cells[index as usize]);
            if cost != visit.cost.to_bits() {
                continue;
            } else if is_end(index) {
                return Some(index);
            }
            for (number, gate) in (0..).zip(&cell.gates) {
                let next = &graph.cells[gate.to as usize];
                let entry = nearest_on_stretch(visit.entry, gate.ends[0], gate.ends[1]);
                let toll = if next.owner == cell.owner { 0.0 } else { next.toll.enter };
                let cost =
                    visit.cost + (visit.entry.distance_to(entry) * cell.toll.travel + toll) as f32;
                let known = &mut self.visits[gate.to as usize];
                let is_open = next.layers & layers != 0
                    && !(next.corners.is_empty() && barred.contains(&next.owner));
                if is_open && (known.stamp != self.stamp || cost < known.cost) {
                    *known =
                        Visit { cost, entry, parent: Some((index, number)), stamp: self.stamp };
                    let rest = (entry.distance_to(aim) * next.toll.travel) as f32;
                    self.open.push(Reverse((
                        (cost + rest).to_bits(),
                        rest.to_bits(),
                        cost.to_bits(),
                        gate.to,
                    )));
                }
            }
        }
        None
    }

    /// Whether the last search came to the cell.
    pub fn has_reached(&self, cell: u32) -> bool {
        self.visits[cell as usize].stamp == self.stamp
    }

    /// The gates that lead to a cell which it came to, in order.
    pub fn gates_to(&self, graph: &Graph, cell: u32) -> Vec<Gate> {
        let parents = std::iter::successors(self.visits[cell as usize].parent, |it| {
            self.visits[it.0 as usize].parent
        });
        let mut gates: Vec<_> =
            parents.map(|(cell, gate)| graph.cells[cell as usize].gates[gate as usize]).collect();
        gates.reverse();
        gates
    }
}
