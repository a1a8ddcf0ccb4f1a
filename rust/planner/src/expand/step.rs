//! Takes one step with a target that qualifies: script, the walk, the cost and the effects.

use super::{Expander, Gap, bar_passages};
use crate::expr::NoAnswer;
use crate::host::{Host, Later};
use crate::model::{Leg, Travel, Value};
use crate::state::{Asker, Cause, Frame, Scene, cell};
use crate::task::{Op, Price, Stage};

/// A step, as a plan records it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arrival {
    pub op: u32,
    /// The id of its target's cell.
    pub target: u32,
    pub cost: f64,
    pub distance: f64,
}

/// How much of a step is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Certainty {
    /// All of it, and how far it ends from the goal.
    Exact(Gap),
    /// The state that it leads to if it has a path, and a lower bound on its cost.
    State,
    /// Only the lower bound.
    Bound,
}

#[derive(Clone, Copy, Debug)]
pub struct Successor {
    pub arrival: Arrival,
    pub certainty: Certainty,
}

/// Why a step was not taken.
pub enum Stop {
    Later,
    Setback(Cause, Option<NoAnswer>),
}

impl From<Later> for Stop {
    fn from(_: Later) -> Self {
        Self::Later
    }
}

impl Stop {
    fn no_answer(cause: Cause, no_answer: NoAnswer) -> Self {
        if no_answer == NoAnswer::Later {
            Self::Later
        } else {
            Self::Setback(cause, Some(no_answer))
        }
    }
}

/// Makes the op's checks of one stage.
#[inline]
pub fn require<'a>(
    frame: &Frame<'a>,
    op: &'a Op,
    stage: Stage,
    cause: fn(usize) -> Cause,
    host: &mut dyn Host,
) -> Result<(), Stop> {
    for check in op.checks.at(stage) {
        match frame.truth(&op.checks.all[check].code, host) {
            Ok(true) => {}
            Ok(false) => return Err(Stop::Setback(cause(check), None)),
            Err(no_answer) => return Err(Stop::no_answer(cause(check), no_answer)),
        }
    }
    Ok(())
}

/// The walk that a step needs, if any, and the straight line that counts as its distance.
#[inline]
pub fn route(
    frame: &Frame<'_>,
    position: usize,
    target: &Value,
    host: &mut dyn Host,
) -> Result<(Option<Leg>, f64), Later> {
    let (op, snapshot) = (&frame.scene.task.ops[position], frame.scene.snapshot);
    if !op.action.walks {
        let to = snapshot.position_of(target);
        return Ok((None, to.map_or(0.0, |to| frame.here().distance_to(to))));
    }
    let reach = match op.reach.as_ref().map(|it| frame.step(position, target, 0.0).number(it, host))
    {
        Some(Err(NoAnswer::Later)) => return Err(Later),
        reach => op.action.reach_given(reach.and_then(Result::ok)),
    };
    let leg = snapshot.leg(frame.walked_to(), target, reach);
    Ok(leg.map_or((None, 0.0), |(leg, straight)| (Some(leg), straight)))
}

impl Expander {
    /// Lists the step if it can be taken, and says whether the target counts as tried.
    #[inline]
    pub(super) fn attempt(
        &mut self,
        scene: Scene<'_>,
        state: &[u64],
        position: usize,
        target: &Value,
        host: &mut dyn Host,
    ) -> Result<bool, Later> {
        let op = &scene.task.ops[position];
        if self.is_full() {
            return Ok(true);
        }
        let mut result = Ok(());
        if scene.task.asks_host() {
            let frame = Frame::new(scene, &self.store, state).step(position, target, 0.0);
            result = ask_script(&frame, op, &mut Asker { host, memo: &mut self.memo });
        }
        let result = result.and_then(|()| self.take(scene, state, position, target, false, host));
        self.settle(position, target, result)
    }

    /// Lists a step that was listed with a bound before, alone. With `ask`, it is exact.
    pub fn retake(
        &mut self,
        scene: Scene<'_>,
        state: &[u64],
        step: Arrival,
        ask: bool,
        host: &mut dyn Host,
    ) -> Result<(), Later> {
        self.successors.clear();
        self.states.clear();
        let target = self.store.unpack(cell::from_id(step.target)).into_owned();
        let result = self.take(scene, state, step.op as usize, &target, ask, host);
        self.settle(step.op as usize, &target, result).map(drop)
    }

    #[inline]
    fn settle(
        &mut self,
        position: usize,
        target: &Value,
        result: Result<(), Stop>,
    ) -> Result<bool, Later> {
        match result {
            Ok(()) => {
                self.evidence.note_target(position, Cause::Untried, target);
                Ok(true)
            }
            Err(Stop::Later) => Err(Later),
            Err(Stop::Setback(cause, no_answer)) => {
                self.evidence.note(position, cause, target, no_answer);
                Ok(cause == Cause::NoPath)
            }
        }
    }

    #[inline]
    fn take(
        &mut self,
        scene: Scene<'_>,
        state: &[u64],
        position: usize,
        target: &Value,
        ask: bool,
        host: &mut dyn Host,
    ) -> Result<(), Stop> {
        let Scene { task, snapshot } = scene;
        let op = &task.ops[position];
        let frame = Frame::new(scene, &self.store, state);
        let host = &mut Asker { host, memo: &mut self.memo };
        let (leg, straight) = route(&frame, position, target, host)?;
        if leg.is_some() {
            bar_passages(&frame, host)?;
        }
        let mut end = leg.as_ref().map(|leg| leg.to).filter(|_| straight > 0.0);
        let distance = match (&leg, snapshot.travel) {
            (Some(leg), Travel::Paths { .. }) if ask || host.memo.known(leg).is_some() => {
                let walked = host.walk(leg)?.ok_or(Stop::Setback(Cause::NoPath, None))?;
                end = Some(walked.end).filter(|_| walked.cost > 0.0);
                Some(walked.cost)
            }
            (Some(_), Travel::Paths { .. }) => None,
            _ => Some(straight),
        };
        let frame = frame.step(position, target, distance.unwrap_or(straight));
        let cost = if distance.is_some() {
            require(&frame, op, Stage::Distance, Cause::Distance, host)?;
            price(&frame, op, host)?
        } else {
            let (floor, slope) = self.costs.line(task, position);
            floor + slope * straight
        };
        let first = self.states.len();
        self.states.extend_from_slice(state);
        let next = &mut self.states[first..];
        let mut certainty = Certainty::Bound;
        // Until the host has been asked, nobody knows where a walk ends that stops well short.
        let stops_short = |leg: &Leg| leg.reach > snapshot.default_reach || leg.is_solid();
        if distance.is_some() || !op.writes_distance && !leg.as_ref().is_some_and(stops_short) {
            if let Err((effect, no_answer)) = self.pending.run(&frame, op, next, host) {
                self.states.truncate(first);
                return Err(Stop::no_answer(Cause::Effect(effect), no_answer));
            }
            self.pending.commit(scene, &mut self.store, next);
            if let Some((end, word)) = end.zip(task.layout.walked_to) {
                next[word] = self.store.pack(&Value::Position(end));
            }
            certainty = Certainty::State;
        }
        if distance.is_some() {
            let frame = Frame::new(scene, &self.store, next);
            certainty = Certainty::Exact(Gap::of(&frame, &mut self.evidence.met, host)?);
            self.evidence.note_use(position);
            self.evidence.note_target(position, Cause::Passed, target);
        }
        let (target, distance) = (cell::id(self.store.pack(target)), distance.unwrap_or(straight));
        let arrival = Arrival { op: position as u32, target, cost, distance };
        self.successors.push(Successor { arrival, certainty });
        Ok(())
    }
}

/// Makes the checks that call script, and asks the lambdas.
pub fn ask_script<'a>(frame: &Frame<'a>, op: &'a Op, host: &mut dyn Host) -> Result<(), Stop> {
    require(frame, op, Stage::Script, Cause::Script, host)?;
    if op.action.lambdas > 0 {
        let state = frame.simulation();
        for lambda in 0..op.action.lambdas {
            if !host.allows(op.index, lambda, &state, frame.context.target)? {
                return Err(Stop::Setback(Cause::Lambda(lambda), None));
            }
        }
    }
    Ok(())
}

/// The step's cost.
#[inline]
pub fn price<'a>(frame: &Frame<'a>, op: &'a Op, host: &mut dyn Host) -> Result<f64, Stop> {
    let distance = frame.context.distance;
    let cost = match &op.price {
        Price::Constant(cost) => return Ok(*cost),
        Price::Walk if distance > 0.0 => 1.0 + distance / frame.scene.snapshot.speed,
        Price::Walk => 1.0,
        Price::Formula(cost) => {
            frame.number(cost, host).map_err(|cause| Stop::no_answer(Cause::Cost, cause))?
        }
    };
    match cost {
        _ if !cost.is_finite() => Err(Stop::no_answer(Cause::Cost, NoAnswer::NotFinite)),
        0.0.. => Ok(cost + 0.0),
        _ => Err(Stop::Setback(Cause::Cost, None)),
    }
}
