//! What has changed an agent's random numbers so far.

use goap_planner::embed::{Chance, stir};

use crate::ids::NodeId;

#[derive(Debug, Default)]
pub(crate) struct Luck {
    /// How many goals it has achieved.
    pub achieved: u32,
    /// How many searches for each goal have found no plan since. They are kept apart, so that one
    /// goal's failure changes nothing in another's plan.
    pub misses: Vec<(NodeId, u32)>,
}

impl Luck {
    pub fn note_achieved(&mut self) {
        *self = Self { achieved: self.achieved.wrapping_add(1), misses: Vec::new() };
    }

    pub fn note_miss(&mut self, goal: NodeId) {
        match self.misses.iter_mut().find(|it| it.0 == goal) {
            Some((_, count)) => *count = count.wrapping_add(1),
            None => self.misses.push((goal, 1)),
        }
    }

    /// `seed` is the agent's own.
    #[inline]
    pub fn chance(&self, seed: u32, goal: Option<NodeId>) -> Chance {
        let of_goals = stir(seed, self.achieved);
        let misses = self.misses.iter().find(|it| Some(it.0) == goal);
        Chance { of_goals, of_actions: misses.map_or(of_goals, |it| stir(of_goals, it.1)) }
    }
}
