//! Puts an expression's calls to the game's script.

use goap_planner::embed::{Caller, Host, Later, Leg, Name, Sight, Simulation, Value, Walked};

use crate::behavior::{BehaviorSet, Source};
use crate::host::Game;
use crate::ids::{AgentId, NodeId};
use crate::movement::in_the_open;

/// The planner's host outside a search, where every walk is a straight line. It holds the game, and
/// so exists only while the state is free.
#[derive(Clone, Copy)]
pub(crate) struct ScriptHost<'a> {
    pub game: &'a dyn Game,
    pub agent: AgentId,
    pub behaviors: &'a BehaviorSet,
    /// The goal, the sensor or the running action, whose script [`Caller::Goal`] means.
    pub node: NodeId,
}

impl ScriptHost<'_> {
    fn action(&self, index: usize) -> Option<NodeId> {
        match &self.behaviors.actions.get(index)?.source {
            Source::Node(def) => Some(def.node),
            Source::Group(_) => None,
        }
    }
}

impl Host for ScriptHost<'_> {
    fn walk(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        Ok(Some(in_the_open(leg)))
    }

    fn sees(&mut self, sight: &Sight) -> Result<Option<bool>, Later> {
        Ok(self.game.sees(self.agent, sight, &|| self.behaviors.sensor_nodes()))
    }

    fn call(
        &mut self,
        caller: Caller,
        function: Name,
        arguments: &[Value],
    ) -> Result<Option<Value>, Later> {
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
