//! Simulated annealing over the edits of a plan. It asks for no path: one that is not known counts
//! as a straight line with the usual detour.

use fastrand::Rng;

use super::edits::Route;
use crate::ground::{Executor, Mode, OperatorId};
use crate::host::Later;
use crate::search::is_cheaper;
use crate::search::replay::{Plan, Replay};

#[derive(Debug)]
pub struct Annealer {
    pub best: Plan,
    current: Plan,
    route: Route,
    /// What [`rough_cost`] says of the current plan.
    rough: f64,
    edited: Vec<OperatorId>,
    tries_left: usize,
    /// How much dearer an edit may make the plan, for each try that is left.
    heat: f64,
}

/// What operators would cost if all could run, and every walk were straight.
fn rough_cost(executor: &Executor<'_>, operators: &[OperatorId]) -> f64 {
    let (mut here, mut cost) = (executor.scene.snapshot.here, 0.0);
    executor.charge(4 * operators.len());
    for operator in operators.iter().map(|&id| executor.ground.operator(id)) {
        cost += operator.floor + operator.travel_from(here);
        here = operator.place.map_or(here, |place| place.0);
    }
    cost
}

impl Annealer {
    /// It tries `effort` edits for each visit. At first it puts up with `heat` times a visit's cost.
    pub fn new(executor: &Executor<'_>, plan: &Plan, effort: usize, heat: f64) -> Self {
        let mut route = Route::default();
        route.load(executor.ground, plan, executor.scene.snapshot.here);
        let (visits, tries_left) = (route.visits(), effort.saturating_mul(route.visits()));
        Self {
            best: plan.clone(),
            current: plan.clone(),
            rough: rough_cost(executor, &route.operators),
            route,
            edited: Vec::new(),
            tries_left,
            heat: heat * plan.cost / (visits as f64 * tries_left as f64),
        }
    }

    /// Tries one edit, and says whether it has finished.
    pub fn advance(
        &mut self,
        executor: &mut Executor<'_>,
        replay: &mut Replay,
        random: &mut Rng,
        mode: Mode,
    ) -> Result<bool, Later> {
        if self.tries_left == 0 || self.current.steps.is_empty() {
            return Ok(true);
        }
        executor.charge(150 + self.route.visits());
        self.route.edit(executor.ground, random, &mut self.edited);
        let allowed = self.heat * self.tries_left as f64 * random.f64() * random.f64();
        let pairs = self.edited.iter().zip(&self.route.operators);
        let same = pairs.take_while(|(new, old)| new == old).count();
        // The rough cost cannot judge a cost that depends on the state, so a few edits skip it.
        let is_promising = same < self.route.operators.len()
            && (self.tries_left.is_multiple_of(32)
                || rough_cost(executor, &self.edited) <= self.rough + allowed);
        if is_promising {
            replay.begin(executor, &self.current.steps[..same]);
            let most = self.current.cost + allowed;
            if replay.take_or_put_off(executor, &self.edited[same..], mode, most)?
                && replay.plan.cost <= most
            {
                self.accept(executor, &mut replay.plan);
            }
        }
        self.tries_left -= 1;
        Ok(false)
    }

    fn accept(&mut self, executor: &Executor<'_>, plan: &mut Plan) {
        std::mem::swap(&mut self.current, plan);
        self.route.load(executor.ground, &self.current, executor.scene.snapshot.here);
        self.rough = rough_cost(executor, &self.route.operators);
        if is_cheaper(self.current.cost, self.best.cost) {
            self.best.clone_from(&self.current);
        }
    }
}
