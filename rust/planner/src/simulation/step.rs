//! What a step needs, what it costs and where it leads.

use super::{Context, Simulation};
use crate::expr::NoAnswer;
use crate::host::{Host, Later};
use crate::model::{Action, ObjectId, Targeting, Travel, Value, Walked};

/// Why a step cannot be taken in some state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// The target is gone, unnoticed, claimed or barred, or its fact no longer holds it.
    Target,
    /// No path comes within reach.
    NoPath,
    /// The requirement with this index is false or has no answer.
    Requirement(usize),
    /// The lambda with this index refuses.
    Lambda(u32),
    /// The cost is negative or has no answer.
    Cost,
    /// An effect has no answer.
    Effect(NoAnswer),
    /// The host will answer later.
    Later,
}

impl From<Later> for Refusal {
    fn from(_: Later) -> Self {
        Self::Later
    }
}

impl Simulation<'_> {
    /// What the action's walk to `target` comes to; `None` if no path comes within reach.
    fn walk(
        &self,
        index: usize,
        action: &Action,
        target: &Value,
        host: &mut dyn Host,
    ) -> Result<Option<Walked>, Later> {
        let context = Context::step(index, target, 0.0);
        let reach =
            match action.reach_from.as_ref().map(|it| self.evaluate(&it.root, context, host)) {
                Some(Err(NoAnswer::Later)) => return Err(Later),
                reach => action.reach_given(reach.and_then(|it| it.ok()?.as_number())),
            };
        match (self.snapshot.leg(self.walked_to, target, reach), self.snapshot.travel) {
            (None, _) => Ok(Some(Walked { cost: 0.0, end: self.here() })),
            (Some((leg, _)), Travel::Straight) => Ok(Some(leg.straight())),
            (Some((leg, _)), Travel::Paths { .. }) => {
                if !action.passages.is_empty() {
                    let barred = self.barred(action, host)?;
                    host.bar(&barred);
                }
                host.walk(&leg)
            }
        }
    }

    /// The passages that the action's walk may not cross in this state, in order.
    pub fn barred(&self, action: &Action, host: &mut dyn Host) -> Result<Vec<ObjectId>, Later> {
        let mut barred = Vec::new();
        for passages in &action.passages {
            for id in self.snapshot.passages(passages.group) {
                let context = Context { it: Some(id), ..Context::GOAL };
                barred.extend((!self.holds(passages.term(), context, host)?).then_some(id));
            }
        }
        barred.sort_unstable();
        Ok(barred)
    }

    /// The step's `distance`; `None` if no path comes within reach.
    pub(crate) fn distance(
        &self,
        index: usize,
        action: &Action,
        target: &Value,
        host: &mut dyn Host,
    ) -> Result<Option<f64>, Later> {
        if !action.walks {
            let to = self.snapshot.position_of(target);
            return Ok(Some(to.map_or(0.0, |to| self.here().distance_to(to))));
        }
        Ok(self.walk(index, action, target, host)?.map(|it| it.cost))
    }

    /// Checks everything that a step needs, given its distance, and returns its cost.
    pub fn permits(
        &self,
        index: usize,
        action: &Action,
        target: &Value,
        distance: f64,
        host: &mut dyn Host,
    ) -> Result<f64, Refusal> {
        let context = Context::step(index, target, distance);
        self.snapshot.availability(index, action, target).map_err(|_| Refusal::Target)?;
        if let Targeting::Fact(fact) = &action.targeting {
            match self.evaluate(&fact.root, context, host) {
                Err(NoAnswer::Later) => return Err(Refusal::Later),
                held if held.as_ref() != Ok(target) => return Err(Refusal::Target),
                _ => {}
            }
        }
        for (position, requirement) in action.requires.iter().enumerate() {
            if !self.holds(&requirement.root, context, host)? {
                return Err(Refusal::Requirement(position));
            }
        }
        for lambda in 0..action.lambdas {
            if !host.allows(index, lambda, self, target)? {
                return Err(Refusal::Lambda(lambda));
            }
        }
        let cost = match &action.cost {
            Some(cost) => self.evaluate(&cost.root, context, host).and_then(|value| value.number()),
            None if action.walks && distance > 0.0 => Ok(1.0 + distance / self.snapshot.speed),
            None => Ok(1.0),
        };
        match cost {
            Ok(cost) if cost >= 0.0 && cost.is_finite() => Ok(cost),
            Err(NoAnswer::Later) => Err(Refusal::Later),
            _ => Err(Refusal::Cost),
        }
    }

    /// Moves to the state after a step, without asking whether the step is permitted.
    pub fn apply(
        &mut self,
        index: usize,
        action: &Action,
        target: &Value,
        distance: f64,
        host: &mut dyn Host,
    ) -> Result<(), Refusal> {
        let changes =
            match self.effects(&action.effects, Context::step(index, target, distance), host) {
                Ok(changes) => changes,
                Err(NoAnswer::Later) => return Err(Refusal::Later),
                Err(cause) => return Err(Refusal::Effect(cause)),
            };
        if action.walks
            && let Some(walked) = self.walk(index, action, target, host)?.filter(|it| it.cost > 0.0)
        {
            self.walked_to = Some(walked.end);
        }
        for change in changes {
            self.changes.retain(|old| old.name != change.name || old.owner != change.owner);
            self.changes.push(change);
        }
        Ok(())
    }

    /// Takes a step if it can be taken, and returns its cost.
    pub fn step(
        &mut self,
        index: usize,
        action: &Action,
        target: &Value,
        host: &mut dyn Host,
    ) -> Result<f64, Refusal> {
        let distance = self.distance(index, action, target, host)?.ok_or(Refusal::NoPath)?;
        let cost = self.permits(index, action, target, distance, host)?;
        self.apply(index, action, target, distance, host)?;
        Ok(cost)
    }
}
