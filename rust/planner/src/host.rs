//! What a search cannot know, and so asks: the cost of a path, and what script says.

use crate::model::{Name, Position, Value};
use crate::simulation::Simulation;

/// The host has no answer yet. The search pauses, and asks again when it is next stepped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Later;

/// A walk from one place to a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leg {
    /// Where it starts.
    pub from: Position,
    /// Where the target is. It is farther than `reach` in a straight line.
    pub to: Position,
    /// How near the path must come.
    pub reach: f64,
    /// Whether `from` is where the agent stands, and not an earlier step's target.
    pub is_first: bool,
}

/// Whose expression calls a script function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Caller {
    /// The goal's.
    Goal,
    /// That of the action with this index.
    Action(usize),
}

/// Answers a search's questions. Within one search, a question must always get the same answer.
pub trait Host {
    /// The cost of the path, or `None` if no path comes within reach.
    fn distance(&mut self, leg: &Leg) -> Result<Option<f64>, Later>;

    /// What a script function returns, or `None` if it has no answer.
    fn call(
        &mut self,
        caller: Caller,
        function: Name,
        arguments: &[Value],
    ) -> Result<Option<Value>, Later>;

    /// Whether an action's lambda accepts the state, with `target` as the step's target.
    fn allows(
        &mut self,
        action: usize,
        lambda: u32,
        state: &Simulation<'_>,
        target: &Value,
    ) -> Result<bool, Later>;
}

/// The host of a problem that has no map and no script.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoHost;

impl Host for NoHost {
    fn distance(&mut self, leg: &Leg) -> Result<Option<f64>, Later> {
        Ok(Some(leg.from.distance_to(leg.to)))
    }

    fn call(&mut self, _: Caller, _: Name, _: &[Value]) -> Result<Option<Value>, Later> {
        Ok(None)
    }

    fn allows(&mut self, _: usize, _: u32, _: &Simulation<'_>, _: &Value) -> Result<bool, Later> {
        Ok(true)
    }
}
