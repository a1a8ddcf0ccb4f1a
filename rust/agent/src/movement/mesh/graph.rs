//! Joins a map's polygons and links by the navigation server's rules.

use goap_planner::embed::Position;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{MeshSource, Toll};
use crate::movement::box_tree::BoxTree;
use crate::movement::geometry::{between, dot, nearest_on_stretch, offset, turn};

/// The stretch through which one polygon leads to another: its left end, and then its right.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub to: u32,
    pub ends: [Position; 2],
}

/// A polygon, or a link, which has no corners.
#[derive(Debug)]
pub(super) struct Cell {
    pub corners: SmallVec<[Position; 4]>,
    pub gates: Vec<Gate>,
    /// Its region, or its link's number after those of the regions.
    pub owner: u32,
    pub layers: u32,
    pub toll: Toll,
}

#[derive(Debug)]
pub(super) struct Graph {
    pub cells: Vec<Cell>,
    tree: BoxTree<u32>,
}

/// One side of a polygon.
#[derive(Clone, Copy)]
struct Edge {
    cell: u32,
    ends: [Position; 2],
}

impl Cell {
    /// Its point that is nearest to `to`.
    pub fn nearest(&self, to: Position) -> Position {
        let (first, count) = (self.corners[0], self.corners.len());
        let inside =
            self.corners[1..].windows(2).find_map(|it| on_triangle(to, [first, it[0], it[1]]));
        inside.unwrap_or_else(|| {
            let sides = (0..count)
                .map(|it| nearest_on_stretch(to, self.corners[it], self.corners[(it + 1) % count]));
            sides
                .map(|it| (it.distance_to(to), it))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map_or(first, |it| it.1)
        })
    }
}

/// The point of a triangle that is straight above or below `at`, if there is one.
fn on_triangle(at: Position, [a, b, c]: [Position; 3]) -> Option<Position> {
    let area = turn(a, b, c);
    let shares = [turn(at, b, c) / area, turn(a, at, c) / area, turn(a, b, at) / area];
    shares.iter().all(|&it| it >= 0.0 && it.is_finite()).then(|| {
        let height = dot(shares, [a.y, b.y, c.y].map(f64::from)) as f32;
        Position { y: if at.is_3d { height } else { at.y }, ..at }
    })
}

/// Pairs up edges with the same ends, and returns those that are left alone.
fn merge(cells: &mut [Cell], edges: impl Iterator<Item = Edge>, size: [f32; 3]) -> Vec<Edge> {
    let mut pairs = IndexMap::<_, (Edge, bool), FxBuildHasher>::default();
    for edge in edges {
        let mut key = edge
            .ends
            .map(|at| [at.x / size[0], at.y / size[1], at.z / size[2]].map(|it| it.floor() as i32));
        key.sort_unstable();
        match pairs.get_mut(&key) {
            None => _ = pairs.insert(key, (edge, false)),
            Some((other, is_paired @ false)) => {
                join(cells, other.cell, edge.cell, edge.ends);
                join(cells, edge.cell, other.cell, other.ends);
                *is_paired = true;
            }
            Some(_) => {}
        }
    }
    pairs.into_values().filter(|it| !it.1).map(|it| it.0).collect()
}

fn join(cells: &mut [Cell], from: u32, to: u32, [a, b]: [Position; 2]) {
    let cell = &mut cells[from as usize];
    let side: f64 = cell.corners.iter().map(|&corner| turn(corner, a, b)).sum();
    cell.gates.push(Gate { to, ends: if side > 0.0 { [b, a] } else { [a, b] } });
}

/// Where two edges run side by side within the margin, if they do.
fn overlap([a, b]: [Position; 2], other: [Position; 2], margin: f64) -> Option<[Position; 2]> {
    let way = offset(a, b);
    let [first, second] = other.map(|it| dot(way, offset(a, it)) / dot(way, way));
    (first.max(second) >= 0.0 && first.min(second) <= 1.0).then_some(())?;
    let middle = |share: f64, own_end: Position, limit: f64| {
        let is_beside = (0.0..=1.0).contains(&share);
        let theirs = if is_beside {
            own_end
        } else {
            between(other[0], other[1], (limit - first) / (second - first))
        };
        let ours = between(a, b, share.clamp(0.0, 1.0));
        (ours.distance_to(theirs) <= margin).then(|| between(ours, theirs, 0.5))
    };
    Some([middle(first, other[0], 1.0)?, middle(second, other[1], 0.0)?])
}

impl Graph {
    pub fn new(source: &MeshSource) -> Self {
        let (mut cells, mut outer) = (Vec::new(), Vec::new());
        for (owner, region) in (0..).zip(&source.regions) {
            let (first, layers, toll) = (cells.len() as u32, region.layers, region.toll);
            let polygons = &region.polygons.corners;
            cells.extend(polygons.iter().map(|it| Cell {
                corners: it.clone(),
                gates: Vec::new(),
                owner,
                layers,
                toll,
            }));
            let edges = (first..).zip(polygons).flat_map(|(cell, it)| {
                (0..it.len()).map(move |at| Edge { cell, ends: [it[at], it[(at + 1) % it.len()]] })
            });
            outer.extend(merge(&mut cells, edges, source.cell));
        }
        let mut free = merge(&mut cells, outer.into_iter(), source.cell);
        free.retain(|it| {
            source.regions.len() > 1
                && source.regions[cells[it.cell as usize].owner as usize].joins_near_edges
        });
        let near = BoxTree::new(free.iter().map(|it| (it, it.ends)));
        for &Edge { cell, ends: [a, b] } in &free {
            near.visit(
                between(a, b, 0.5),
                a.distance_to(b) / 2.0 + source.edge_margin,
                |other, _| {
                    if cells[cell as usize].owner != cells[other.cell as usize].owner
                        && let Some(ends) = overlap([a, b], other.ends, source.edge_margin)
                    {
                        join(&mut cells, cell, other.cell, ends);
                    }
                },
            );
        }
        let tree = BoxTree::new(
            (0..).zip(&cells).map(|(index, cell)| (index, cell.corners.iter().copied())),
        );
        let mut graph = Self { cells, tree };
        graph.add_links(source);
        graph
    }

    fn add_links(&mut self, source: &MeshSource) {
        for (owner, link) in (source.regions.len() as u32..).zip(&source.links) {
            let foot = |end| {
                self.nearest(end, |_| true).filter(|it| it.1.distance_to(end) < source.link_radius)
            };
            let [Some(start), Some(end)] = link.ends.map(foot) else { continue };
            for [from, to] in
                [[start, end], [end, start]].into_iter().take(1 + usize::from(link.is_two_way))
            {
                let (own, gates) =
                    (self.cells.len() as u32, vec![Gate { to: to.0, ends: [to.1; 2] }]);
                self.cells[from.0 as usize].gates.push(Gate { to: own, ends: [from.1; 2] });
                self.cells.push(Cell {
                    corners: SmallVec::new(),
                    gates,
                    owner,
                    layers: link.layers,
                    toll: link.toll,
                });
            }
        }
    }

    /// The nearest of the polygons that will do, with its nearest point. Of equals it is the first.
    pub fn nearest(
        &self,
        to: Position,
        will_do: impl Fn(&Cell) -> bool,
    ) -> Option<(u32, Position)> {
        let mut best: Option<(u32, Position)> = None;
        self.tree.visit(to, f64::INFINITY, |&index, radius| {
            let cell = &self.cells[index as usize];
            let Some(at) = will_do(cell).then(|| cell.nearest(to)) else { return };
            if (at.distance_to(to), index) < (*radius, best.map_or(u32::MAX, |it| it.0)) {
                (best, *radius) = (Some((index, at)), at.distance_to(to));
            }
        });
        best
    }

    /// Visits the polygons that may come within a radius.
    pub fn around(&self, at: Position, radius: f64, mut visit: impl FnMut(u32, &Cell)) {
        self.tree.visit(at, radius, |&index, _| visit(index, &self.cells[index as usize]));
    }
}
