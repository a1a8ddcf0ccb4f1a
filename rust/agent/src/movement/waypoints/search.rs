//! A* that can be turned towards one target after another, and keeps all that it has settled.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::layout::{Layout, Ticks};

const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    cost: Ticks,
    parent: u32,
    /// Twice the number of the search that reached it, plus 1 once its cost is final.
    stamp: u32,
}

#[derive(Debug, Default)]
pub(super) struct PathSearch {
    version: u32,
    sources: Vec<(u32, Ticks)>,
    visits: Vec<Visit>,
    /// By estimated total, and of equals the one that has come farthest.
    open: BinaryHeap<(Reverse<Ticks>, Ticks, u32)>,
    aim: Option<u32>,
    stamp: u32,
}

impl PathSearch {
    /// Whether it began at these points of this state of the map.
    pub fn is_from(&self, version: u32, sources: &[(u32, Ticks)]) -> bool {
        self.version == version && self.sources == sources
    }

    pub fn restart(&mut self, layout: &impl Layout, version: u32, sources: &[(u32, Ticks)]) {
        if self.stamp > u32::MAX - 4 {
            *self = Self::default();
        }
        self.visits.resize(layout.len(), Visit::default());
        self.open.clear();
        self.version = version;
        (self.sources, self.aim, self.stamp) = (sources.into(), None, self.stamp + 2);
        for &(point, cost) in sources {
            self.visits[point as usize] = Visit { cost, parent: NOWHERE, stamp: self.stamp };
            self.open.push((Reverse(cost), cost, point));
        }
    }

    /// The cost of the cheapest path to a point. After `patience` points it asks `is_hopeless`.
    pub fn cost_to(
        &mut self,
        layout: &impl Layout,
        aim: u32,
        patience: usize,
        is_hopeless: impl Fn() -> bool,
    ) -> Option<Ticks> {
        let (visits, reached, settled) = (&mut self.visits, self.stamp, self.stamp + 1);
        let entry = |point, cost: Ticks| {
            (Reverse(cost.saturating_add(layout.estimate(point, aim))), cost, point)
        };
        let mut expansions = 0;
        while visits[aim as usize].stamp != settled {
            if expansions == patience && is_hopeless() {
                return None;
            }
            if self.aim.replace(aim) != Some(aim) {
                let open = std::mem::take(&mut self.open).into_iter();
                let open = open.filter(|it| visits[it.2 as usize].stamp == reached);
                self.open = open.map(|(_, cost, point)| entry(point, cost)).collect();
            }
            let (_, cost, point) = self.open.pop()?;
            if std::mem::replace(&mut visits[point as usize].stamp, settled) == settled {
                continue;
            }
            expansions += 1;
            layout.links(point, |next, link| {
                let (cost, visit) = (cost.saturating_add(link), &mut visits[next as usize]);
                if visit.stamp < reached || visit.stamp == reached && cost < visit.cost {
                    *visit = Visit { cost, parent: point, stamp: reached };
                    self.open.push(entry(next, cost));
                }
            });
        }
        Some(visits[aim as usize].cost)
    }

    /// The points that lead to a settled one, in order.
    pub fn points_to(&self, point: u32) -> Vec<u32> {
        let parent =
            |&point: &u32| Some(self.visits[point as usize].parent).filter(|&it| it != NOWHERE);
        let mut points: Vec<_> = std::iter::successors(Some(point), parent).collect();
        points.reverse();
        points
    }
}
