//! Puts a search's questions to the game, or on a worker to what is known of paths.

use goap_planner::embed::{
    Caller, Host, Later, Leg, Name, ObjectId, Sight, Simulation, Value, Walked,
};

use crate::movement::{PathCostCache, Pricer, Walker};
use crate::pace::Pace;
use crate::script::ScriptHost;

/// The host for one turn.
pub(crate) struct SearchHost<'a> {
    pricer: Pricer<'a>,
    /// `None` on a worker, which leaves to the main thread whatever it does not know.
    script: Option<ScriptHost<'a>>,
    clock: TurnClock,
}

struct TurnClock {
    pace: Pace,
    /// Whether any question has taken time.
    has_worked: bool,
}

impl TurnClock {
    /// One question is always allowed, so that every turn gets somewhere.
    fn admit(&mut self) -> Result<(), Later> {
        if std::mem::replace(&mut self.has_worked, true) && self.pace.is_over() {
            Err(Later)
        } else {
            Ok(())
        }
    }
}

impl<'a> SearchHost<'a> {
    /// Where time does not count, each path's cost is the navigation server's own.
    pub fn on_main_thread(
        script: ScriptHost<'a>,
        walker: &'a Walker,
        costs: &'a PathCostCache,
        pace: Pace,
    ) -> Self {
        let pricer = Pricer::new(walker, costs, Some(script.game), pace == Pace::Wait);
        Self { pricer, script: Some(script), clock: TurnClock { pace, has_worked: false } }
    }

    pub(super) fn on_worker(walker: &'a Walker, costs: &'a PathCostCache) -> Self {
        let clock = TurnClock { pace: Pace::Wait, has_worked: false };
        Self { pricer: Pricer::new(walker, costs, None, false), script: None, clock }
    }

    /// Whether any question has gone to the game.
    pub fn has_asked(&self) -> bool {
        self.pricer.has_asked
    }

    fn price(&mut self, leg: &Leg, is_exact: bool) -> Result<Option<Walked>, Later> {
        Ok(self.pricer.price(leg, is_exact, &mut || self.clock.admit())?.map(|it| it.0))
    }
}

impl Host for SearchHost<'_> {
    fn walk(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        self.price(leg, true)
    }

    fn estimate(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        self.price(leg, false)
    }

    fn bar(&mut self, passages: &[ObjectId]) {
        self.pricer.bar(passages);
    }

    fn least(&mut self, leg: &Leg) -> f64 {
        self.pricer.least(leg)
    }

    fn sees(&mut self, sight: &Sight) -> Result<Option<bool>, Later> {
        self.pricer.has_asked = true;
        self.clock.admit()?;
        self.script.as_mut().ok_or(Later)?.sees(sight)
    }

    fn call(
        &mut self,
        caller: Caller,
        function: Name,
        arguments: &[Value],
    ) -> Result<Option<Value>, Later> {
        self.pricer.has_asked = true;
        self.clock.admit()?;
        self.script.as_mut().ok_or(Later)?.call(caller, function, arguments)
    }

    fn allows(
        &mut self,
        action: usize,
        lambda: u32,
        state: &Simulation<'_>,
        target: &Value,
    ) -> Result<bool, Later> {
        self.script.as_mut().ok_or(Later)?.allows(action, lambda, state, target)
    }
}
