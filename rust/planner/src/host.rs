//! What a search cannot know, and so asks: the cost of a path, what can be seen, and what script says.

use crate::model::{Leg, Name, ObjectId, Position, Value, Walked};
use crate::simulation::Simulation;

/// The host has no answer yet. The search pauses, and asks again when it is next stepped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Later;

/// Whose expression calls a script function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Caller {
    /// The goal's.
    Goal,
    /// That of the action with this index.
    Action(usize),
}

/// A line of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// Where the one who looks stands.
    pub from: Position,
    /// Where that is which it looks at.
    pub to: Position,
    /// The two, if they are objects. Their own bodies hide nothing.
    pub ends: [Option<ObjectId>; 2],
    /// Whether it is the agent that looks.
    pub is_own: bool,
}

/// Answers a search's questions. Within one search, a question must always get the same answer.
pub trait Host {
    /// What the leg costs and where it ends, or `None` if no path comes within reach.
    fn walk(&mut self, leg: &Leg) -> Result<Option<Walked>, Later>;

    /// The same, where a close guess will do: to rank targets by.
    fn estimate(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        self.walk(leg)
    }

    /// The walks that are asked about from now on may not cross these passages.
    fn bar(&mut self, _passages: &[ObjectId]) {}

    /// The leg costs no less than this, which may say more than its straight line does.
    fn least(&mut self, _leg: &Leg) -> f64 {
        0.0
    }

    /// Whether no body lies on the line, or `None` if it cannot tell.
    fn sees(&mut self, _sight: &Sight) -> Result<Option<bool>, Later> {
        Ok(None)
    }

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
    fn walk(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        Ok(Some(leg.straight()))
    }

    fn call(&mut self, _: Caller, _: Name, _: &[Value]) -> Result<Option<Value>, Later> {
        Ok(None)
    }

    fn allows(&mut self, _: usize, _: u32, _: &Simulation<'_>, _: &Value) -> Result<bool, Later> {
        Ok(true)
    }
}
