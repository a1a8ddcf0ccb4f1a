//! Ways through doors, stairs and teleporters.
//!
//! Straight lines from the start bound the cost of getting through each portal. With those bounds a
//! search goes back from the target, and prices only the legs that could be part of the best way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use goap_planner::embed::{Bulk, Later, Leg, Position, Walked};

use crate::ids::NodeId;

/// A place from which paths go on somewhere else, at no cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Portal {
    /// Where it is.
    pub entry: Position,
    /// The room that it takes up there.
    pub bulk: Bulk,
    /// Where it leads.
    pub exit: Position,
    /// The game's nodes for the two.
    pub nodes: [NodeId; 2],
}

impl Portal {
    pub(super) fn leg(&self, from: Position, reach: f64) -> Leg {
        Leg { from, to: self.entry, reach, edges: Some(self.bulk) }
    }
}

/// The portals, and how near the walker goes to one.
type Portals<'a> = (&'a [Portal], f64);

#[derive(Debug, Default)]
pub(super) struct PortalSearch {
    from: Option<Position>,
    least_per_unit: f64,
    /// For each portal, the least that it can cost to get through it.
    bounds: Vec<f64>,
}

impl PortalSearch {
    fn straight(&self, leg: &Leg) -> f64 {
        if leg.from.shares_space(leg.to) {
            leg.straight().cost * self.least_per_unit
        } else {
            f64::INFINITY
        }
    }

    pub fn start(&mut self, (portals, reach): Portals<'_>, from: Position, least_per_unit: f64) {
        if self.from.replace(from) == Some(from) {
            return;
        }
        self.least_per_unit = least_per_unit;
        self.bounds = portals.iter().map(|it| self.straight(&it.leg(from, reach))).collect();
        let mut open: Vec<_> = (0..portals.len()).collect();
        while let Some(at) =
            (0..open.len()).min_by(|&a, &b| self.bounds[open[a]].total_cmp(&self.bounds[open[b]]))
        {
            let passed = open.swap_remove(at);
            for &next in &open {
                let bound = self.bounds[passed]
                    + self.straight(&portals[next].leg(portals[passed].exit, reach));
                self.bounds[next] = self.bounds[next].min(bound);
            }
        }
    }

    /// No way along a leg from the start costs less.
    pub fn least(&self, portals: &[Portal], leg: &Leg) -> f64 {
        let by_portal = portals
            .iter()
            .zip(&self.bounds)
            .map(|(it, bound)| bound + self.straight(&Leg { from: it.exit, ..*leg }));
        by_portal.fold(self.straight(leg), f64::min).min(f64::MAX)
    }

    /// The cheapest way along a leg from the start, and its first portal. `price` knows none.
    pub fn run(
        &self,
        (portals, reach): Portals<'_>,
        leg: &Leg,
        mut price: impl FnMut(&Leg) -> Result<Option<Walked>, Later>,
    ) -> Result<Option<(Walked, Option<Portal>)>, Later> {
        // A hop goes from the start or a portal's exit, to a portal's entry or the target.
        let hop = |from: Option<usize>, to: Option<usize>| {
            let from = from.map_or(leg.from, |it| portals[it].exit);
            to.map_or(Leg { from, ..*leg }, |it| portals[it].leg(from, reach))
        };
        let before = |from: Option<usize>| from.map_or(0.0, |it| self.bounds[it]);
        // What the way to the target comes to from each exit, once that is sure.
        let mut rests: Vec<Option<Walked>> = vec![None; portals.len()];
        // Bounds are floats of 0 or more, which order as their bits do. A hop that has been priced has its
        // index in `priced`.
        let mut open = BinaryHeap::new();
        let mut priced = Vec::new();
        let offer = |open: &mut BinaryHeap<_>, to: Option<usize>, rest: f64| {
            for from in [None].into_iter().chain((0..portals.len()).map(Some)) {
                let bound = before(from) + self.straight(&hop(from, to)) + rest;
                open.extend(bound.is_finite().then_some(Reverse((
                    bound.to_bits(),
                    from,
                    to,
                    None::<usize>,
                ))));
            }
        };
        offer(&mut open, None, 0.0);
        while let Some(Reverse((_, from, to, known))) = open.pop() {
            if from.is_some_and(|it| rests[it].is_some()) {
                continue;
            }
            let Some(known) = known else {
                let (Some(walked), after) = (price(&hop(from, to))?, to.and_then(|it| rests[it]))
                else {
                    continue;
                };
                let rest = after.map_or(walked, |it| Walked { cost: it.cost + walked.cost, ..it });
                open.push(Reverse((
                    (before(from) + rest.cost).to_bits(),
                    from,
                    to,
                    Some(priced.len()),
                )));
                priced.push(rest);
                continue;
            };
            let rest = priced[known];
            let Some(portal) = from else {
                // A search takes a cost of 0 to mean that the walker stays where it is.
                let cost = if to.is_some() { rest.cost.max(f64::MIN_POSITIVE) } else { rest.cost };
                return Ok(Some((Walked { cost, end: rest.end }, to.map(|it| portals[it]))));
            };
            rests[portal] = Some(rest);
            offer(&mut open, from, rest.cost);
        }
        Ok(None)
    }
}
