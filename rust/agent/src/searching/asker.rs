//! Puts the planner's questions to the game, or on a worker to the paths already known.

use goap_planner::embed::{Caller, Host, Later, Leg, Name, Simulation, Value};

use super::paths::Paths;
use crate::behavior::{BehaviorSet, Source};
use crate::host::{Game, MapKey, Path};
use crate::ids::{AgentId, NodeId};
use crate::pace::Pace;

/// One agent on one map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walker {
    pub agent: AgentId,
    /// `None` where paths may not be kept.
    pub map: Option<MapKey>,
    /// Whether it plans from a target, which need not lie on the map as an actor must.
    pub is_at_target: bool,
}

impl Walker {
    fn true_leg(&self, leg: &Leg) -> Leg {
        Leg { is_first: leg.is_first && !self.is_at_target, ..*leg }
    }

    fn recall(&self, paths: &Paths, leg: &Leg) -> Option<Option<f64>> {
        paths.get(self.map?, &self.true_leg(leg))
    }

    /// Asks the game for a path, and keeps its cost.
    pub fn path(&self, game: &dyn Game, paths: &Paths, leg: &Leg) -> Option<Path> {
        let leg = self.true_leg(leg);
        let path = game.path(self.agent, &leg);
        paths.count_query();
        if let Some(map) = self.map {
            paths.insert(map, &leg, path.as_ref().map(|path| path.cost));
        }
        path
    }

    /// The cost of a path, from the game if it is not known.
    pub fn cost(&self, game: &dyn Game, paths: &Paths, leg: &Leg) -> Option<f64> {
        self.recall(paths, leg).unwrap_or_else(|| Some(self.path(game, paths, leg)?.cost))
    }
}

/// The host on the main thread. Use it only with the state free.
pub(crate) struct Asker<'a> {
    game: &'a dyn Game,
    agent: AgentId,
    behaviors: &'a BehaviorSet,
    /// The goal, or the sensor, whose script [`Caller::Goal`] means.
    pub node: NodeId,
    /// Without them, walks are straight lines.
    paths: Option<(Walker, &'a Paths)>,
    pace: Pace,
    /// How many questions have gone to the game.
    pub asked: u32,
}

impl<'a> Asker<'a> {
    pub fn new(
        game: &'a dyn Game,
        agent: AgentId,
        behaviors: &'a BehaviorSet,
        node: NodeId,
    ) -> Self {
        Self { game, agent, behaviors, node, paths: None, pace: Pace::Wait, asked: 0 }
    }

    pub fn for_search(self, walker: Walker, paths: &'a Paths, pace: Pace) -> Self {
        Self { paths: Some((walker, paths)), pace, ..self }
    }

    /// One question is always allowed, so that every turn gets somewhere.
    fn admit(&mut self) -> Result<(), Later> {
        if self.asked > 0 && self.pace.is_over() {
            return Err(Later);
        }
        self.asked += 1;
        Ok(())
    }

    fn action(&self, index: usize) -> Option<NodeId> {
        match &self.behaviors.actions.get(index)?.source {
            Source::Node(def) => Some(def.node),
            Source::Group(_) => None,
        }
    }
}

impl Host for Asker<'_> {
    fn distance(&mut self, leg: &Leg) -> Result<Option<f64>, Later> {
        let Some((walker, paths)) = self.paths else {
            return Ok(Some(leg.from.distance_to(leg.to)));
        };
        if let Some(cost) = walker.recall(paths, leg) {
            return Ok(cost);
        }
        self.admit()?;
        Ok(walker.path(self.game, paths, leg).map(|path| path.cost))
    }

    fn call(
        &mut self,
        caller: Caller,
        function: Name,
        arguments: &[Value],
    ) -> Result<Option<Value>, Later> {
        self.admit()?;
        let node = match caller {
            Caller::Goal => Some(self.node),
            Caller::Action(index) => self.action(index),
        };
        Ok(node.and_then(|node| self.game.call(self.agent, node, function, arguments)))
    }

    fn allows(
        &mut self,
        action: usize,
        lambda: u32,
        state: &Simulation<'_>,
        target: &Value,
    ) -> Result<bool, Later> {
        Ok(self.action(action).is_some_and(|node| self.game.allows(node, lambda, state, target)))
    }
}

/// The host on a worker, which leaves to the main thread whatever it does not know.
pub(super) struct Recaller<'a> {
    pub walker: Walker,
    pub paths: &'a Paths,
}

impl Host for Recaller<'_> {
    fn distance(&mut self, leg: &Leg) -> Result<Option<f64>, Later> {
        self.walker.recall(self.paths, leg).ok_or(Later)
    }

    fn call(&mut self, _: Caller, _: Name, _: &[Value]) -> Result<Option<Value>, Later> {
        Err(Later)
    }

    fn allows(&mut self, _: usize, _: u32, _: &Simulation<'_>, _: &Value) -> Result<bool, Later> {
        Err(Later)
    }
}
