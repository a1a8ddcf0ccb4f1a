//! What tests need of the exact search's insides.

use super::best::trace;
use super::{Exact, Phase};
use crate::outcome::Step;
use crate::task::Task;

impl Exact {
    /// Goes on as if the problem had proved hard, with the second lane in the lead.
    pub fn hurry(&mut self) {
        if self.phase == Phase::Forward
            && !self.forward.favour_second_lane()
            && self.escalation.1 != u64::MAX
        {
            self.escalation.1 = 0;
        }
    }

    /// The first few nodes of each lane, as the steps to each and its bound.
    pub fn bounds(&self, task: &Task) -> Vec<(Vec<Step>, f64)> {
        let nodes = self
            .forward
            .graphs()
            .flat_map(|graph| (0..6).zip(&graph.nodes).map(move |it| (graph, it)));
        let bound = |(graph, (id, node)): (_, (_, &super::graph::Node))| {
            (trace(task, &self.expander, graph, id).into_iter().rev().collect(), node.h)
        };
        nodes.map(bound).collect()
    }
}
