//! Puts a search's questions to the game, or on a worker to what is known of paths.

use goap_planner::embed::{Caller, Host, Later, Leg, Name, Simulation, Value};

use crate::movement::{PathCostCache, Walker};
use crate::pace::Pace;
use crate::script::ScriptHost;

/// The host for one turn on the main thread.
pub(crate) struct MainThreadHost<'a> {
    script: ScriptHost<'a>,
    walker: Walker,
    costs: &'a PathCostCache,
    pace: Pace,
    has_asked: bool,
    /// Whether any question has taken time.
    has_worked: bool,
}

impl<'a> MainThreadHost<'a> {
    pub fn new(
        script: ScriptHost<'a>,
        walker: Walker,
        costs: &'a PathCostCache,
        pace: Pace,
    ) -> Self {
        Self { script, walker, costs, pace, has_asked: false, has_worked: false }
    }

    /// Whether any question has gone to the game.
    pub fn has_asked(&self) -> bool {
        self.has_asked
    }

    /// One question is always allowed, so that every turn gets somewhere.
    fn admit(&mut self) -> Result<(), Later> {
        if std::mem::replace(&mut self.has_worked, true) && self.pace.is_over() {
            Err(Later)
        } else {
            Ok(())
        }
    }
}

impl Host for MainThreadHost<'_> {
    fn distance(&mut self, leg: &Leg) -> Result<Option<f64>, Later> {
        if let Some(cost) = self.walker.recall(self.costs, leg) {
            return Ok(cost);
        }
        self.admit()?;
        Ok(self.walker.work_out(self.costs, leg).unwrap_or_else(|| {
            self.has_asked = true;
            self.walker.ask(self.script.game, self.costs, leg).map(|path| path.cost)
        }))
    }

    fn call(
        &mut self,
        caller: Caller,
        function: Name,
        arguments: &[Value],
    ) -> Result<Option<Value>, Later> {
        self.has_asked = true;
        self.admit()?;
        self.script.call(caller, function, arguments)
    }

    fn allows(
        &mut self,
        action: usize,
        lambda: u32,
        state: &Simulation<'_>,
        target: &Value,
    ) -> Result<bool, Later> {
        self.script.allows(action, lambda, state, target)
    }
}

/// The host on a worker, which leaves to the main thread whatever it does not know.
pub(super) struct WorkerHost<'a> {
    pub walker: Walker,
    pub costs: &'a PathCostCache,
}

impl Host for WorkerHost<'_> {
    fn distance(&mut self, leg: &Leg) -> Result<Option<f64>, Later> {
        self.walker
            .recall(self.costs, leg)
            .or_else(|| self.walker.work_out(self.costs, leg))
            .ok_or(Later)
    }

    fn call(&mut self, _: Caller, _: Name, _: &[Value]) -> Result<Option<Value>, Later> {
        Err(Later)
    }

    fn allows(&mut self, _: usize, _: u32, _: &Simulation<'_>, _: &Value) -> Result<bool, Later> {
        Err(Later)
    }
}
