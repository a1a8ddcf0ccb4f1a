//! Runs operators on grounded states, and asks the host what only it knows.

use super::{Ground, Operator, OperatorId};
use crate::expand::{Stop, ask_script, bar_passages, price, require, route};
use crate::expr::NoAnswer;
use crate::host::{Host, Later};
use crate::model::{Travel, Value};
use crate::state::{Asker, Cause, Frame, Pending, Scene, Store, cell};
use crate::task::{Aim, Price, Stage};

/// A step that has run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Taken {
    pub operator: OperatorId,
    pub cost: f64,
    pub distance: f64,
    /// Where its walk ends, as a cell of the state.
    pub end: Option<u64>,
    /// Whether the host has not been asked for its path, so that its cost is a guess.
    pub is_guess: bool,
}

/// How much trouble a step is taken with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// A path that is not known yet counts as the straight line times this.
    Guess(f64),
    /// The host is asked for the path.
    Ask,
    /// As well as that, the action's own conditions and effects are run, and not their grounded form.
    Verify,
}

/// Why a step did not run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    NotReady,
    /// Its needs hold, but a path, script, its cost or an effect stands in the way.
    Refused,
    Later,
}

impl From<Later> for Refusal {
    fn from(_: Later) -> Self {
        Self::Later
    }
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        if matches!(stop, Stop::Later) { Self::Later } else { Self::Refused }
    }
}

/// What executors keep from one to the next.
#[derive(Debug, Default)]
pub struct Scratch {
    pub store: Store,
    pending: Pending,
    next: Vec<u64>,
}

/// It lives for one piece of work. If that meets `Later`, it must be run again from its start.
pub struct Executor<'a> {
    pub scene: Scene<'a>,
    pub ground: &'a Ground,
    pub scratch: &'a mut Scratch,
    pub host: Asker<'a>,
}

impl Executor<'_> {
    #[inline]
    pub fn frame<'b>(&'b self, state: &'b [u64]) -> Frame<'b> {
        Frame::new(self.scene, &self.scratch.store, state)
    }

    /// Counts nanoseconds of work, by estimate.
    #[inline]
    pub fn charge(&self, nanoseconds: usize) {
        self.scratch.store.charge(nanoseconds);
    }

    /// The longest plan allowed.
    #[inline]
    pub fn max_steps(&self) -> usize {
        match self.scene.task.goal.max_steps {
            0 => usize::MAX,
            most => most as usize,
        }
    }

    pub fn meets_goal(&mut self, state: &[u64], mode: Mode) -> Result<bool, Later> {
        let frame = Frame::new(self.scene, &self.scratch.store, state);
        if !self.ground.holds(self.ground.goal, &frame) {
            return Ok(false);
        }
        let is_checked = self.ground.is_goal_checked || mode == Mode::Verify;
        for check in self.scene.task.checks.all.iter().filter(|_| is_checked) {
            if !frame.holds(&check.code, &mut self.host)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The operator, or else its variant, that is ready in a state.
    #[inline]
    pub fn ready_variant(&self, id: OperatorId, state: &[u64]) -> Option<OperatorId> {
        let (ground, frame) = (self.ground, self.frame(state));
        if ground.is_ready(id, &frame) {
            return Some(id);
        }
        let mut variants = ground.operator(id).variants.clone();
        self.charge(4 * variants.len());
        variants.find(|&other| other != id && ground.is_ready(other, &frame))
    }

    /// Takes a step with the operator or its variant. A step that fails leaves the state as it was.
    #[inline]
    pub fn step(
        &mut self,
        id: OperatorId,
        state: &mut [u64],
        mode: Mode,
    ) -> Result<Taken, Refusal> {
        self.charge(20);
        let id = self.ready_variant(id, state).ok_or(Refusal::NotReady)?;
        let (operator, Scene { task, snapshot }) = (self.ground.operator(id), self.scene);
        let op = &task.ops[operator.op];
        let mut taken = Taken { operator: id, cost: operator.floor, ..Taken::default() };
        let (is_checked, is_computed) = match mode {
            Mode::Verify => (true, true),
            _ => (operator.is_checked, operator.is_computed),
        };
        if op.is_plain() && !is_checked {
            return self.apply(operator, is_computed, None, 0.0, state).map(|()| taken);
        }
        self.charge(25);
        let frame = Frame::new(self.scene, &self.scratch.store, state);
        if let Aim::Points(points) = &op.aim {
            match frame
                .step(operator.op, &Value::Null, 0.0)
                .value(points, &mut self.host)
                .as_deref()
            {
                Ok(Value::List(it)) if it.items().iter().any(|it| it.value == operator.target) => {}
                Err(NoAnswer::Later) => return Err(Refusal::Later),
                _ => return Err(Refusal::Refused),
            }
        }
        let (leg, straight) = route(&frame, operator.op, &operator.target, &mut self.host)?;
        if leg.is_some() {
            bar_passages(&frame, &mut self.host)?;
        }
        if is_checked {
            let frame = frame.step(operator.op, &operator.target, 0.0);
            for stage in [Stage::State, Stage::TargetInState] {
                require(&frame, op, stage, Cause::Check, &mut self.host)?;
            }
            frame.store.charge(40 * op.checks.all.len() + 1_000 * op.action.lambdas as usize);
            ask_script(&frame, op, &mut self.host)?;
        }
        let mut end = leg.as_ref().map(|leg| leg.to).filter(|_| straight > 0.0);
        taken.distance = match (&leg, snapshot.travel, mode) {
            (Some(leg), Travel::Paths { .. }, Mode::Guess(detour))
                if self.host.memo.known(leg).is_none() =>
            {
                taken.is_guess = true;
                straight * detour
            }
            (Some(leg), Travel::Paths { .. }, _) => {
                let walked = self.host.walk(leg)?.ok_or(Refusal::Refused)?;
                end = Some(walked.end).filter(|_| walked.cost > 0.0);
                walked.cost
            }
            _ => straight,
        };
        let frame = frame.step(operator.op, &operator.target, taken.distance);
        if is_checked {
            require(&frame, op, Stage::Distance, Cause::Distance, &mut self.host)?;
        }
        if matches!(op.price, Price::Formula(_)) {
            frame.store.charge(50);
        }
        taken.cost = price(&frame, op, &mut self.host)?;
        taken.end = end.map(|end| match operator.place {
            Some((place, cell)) if place == end => cell,
            _ => self.scratch.store.pack(&Value::Position(end)),
        });
        self.apply(operator, is_computed, taken.end, taken.distance, state).map(|()| taken)
    }

    /// Takes a step again in the state in which it ran before.
    #[inline]
    pub fn repeat(&mut self, taken: &Taken, state: &mut [u64]) {
        self.charge(10);
        let operator = self.ground.operator(taken.operator);
        // The host has answered all that the step asks.
        let _ = self.apply(operator, operator.is_computed, taken.end, taken.distance, state);
    }

    #[inline]
    fn apply(
        &mut self,
        operator: &Operator,
        is_computed: bool,
        end: Option<u64>,
        distance: f64,
        state: &mut [u64],
    ) -> Result<(), Refusal> {
        if is_computed {
            self.compute(operator, distance, state)?;
        } else {
            let store = &self.scratch.store;
            let sum =
                |cell: u64, amount: f64| store.number(cell).map_or(f64::NAN, |it| it + amount);
            if !operator.additions.iter().all(|&(word, by)| sum(state[word], by).is_finite()) {
                return Err(Refusal::Refused);
            }
            for &(word, amount) in &operator.additions {
                state[word] = cell::from_number(sum(state[word], amount));
            }
            for it in &operator.assignments {
                state[it.word] = state[it.word] & !it.mask | it.bits;
            }
        }
        if let Some((word, cell)) = self.scene.task.layout.walked_to.zip(end) {
            state[word] = cell;
        }
        Ok(())
    }

    fn compute(
        &mut self,
        operator: &Operator,
        distance: f64,
        state: &mut [u64],
    ) -> Result<(), Refusal> {
        let (Scratch { store, pending, next }, op) =
            (&mut *self.scratch, &self.scene.task.ops[operator.op]);
        store.charge(100 * op.writes.len() + state.len() / 4);
        state.clone_into(next);
        let frame =
            Frame::new(self.scene, store, state).step(operator.op, &operator.target, distance);
        pending.run(&frame, op, next, &mut self.host).map_err(|(_, cause)| match cause {
            NoAnswer::Later => Refusal::Later,
            _ => Refusal::Refused,
        })?;
        pending.commit(self.scene, store, next);
        state.copy_from_slice(next);
        Ok(())
    }
}
