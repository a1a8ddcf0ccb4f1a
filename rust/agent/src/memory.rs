//! What an agent has tried lately, and so leaves alone for a while.

use std::rc::Rc;

use goap_planner::embed::{Bar, ObjectId, Text, Value};

use crate::agent::Initial;
use crate::behavior::{BehaviorSet, CompiledGoal, Offers};
use crate::ids::NodeId;
use crate::think::Lacks;

/// Sums of frame lengths fall a hair short of round times.
pub(crate) const TIME_TOLERANCE: f64 = 1e-6;

/// A step that keeps failing is barred for twice as long each time, up to this many doublings.
const MOST_DOUBLINGS: u32 = 5;

/// The most claimed objects that a waiting agent lists. Beyond that it waits for any.
const MOST_AWAITED: usize = 32;

/// The most bars that have run out and are kept only to count failures.
const MOST_SPENT_BARS: usize = 16;

pub(crate) fn has_come(time: f64, now: f64) -> bool {
    now + TIME_TOLERANCE >= time
}

/// The claimed objects that stand between an agent and a plan.
#[derive(Clone, Debug, Default)]
pub(crate) enum Awaited {
    #[default]
    None,
    These(Box<[ObjectId]>),
    Any,
}

impl Awaited {
    pub fn new(claimed: &[ObjectId]) -> Self {
        match claimed.len() {
            0 => Self::None,
            1..=MOST_AWAITED => Self::These(claimed.into()),
            _ => Self::Any,
        }
    }

    fn includes(&self, object: ObjectId) -> bool {
        match self {
            Self::None => false,
            Self::These(objects) => objects.contains(&object),
            Self::Any => true,
        }
    }
}

/// A goal whose last search found no plan.
#[derive(Debug)]
pub(crate) struct Setback {
    pub goal: NodeId,
    pub compiled: Rc<CompiledGoal>,
    pub reason: String,
    pub awaited: Awaited,
    pub retry_at: f64,
    /// When it would be retried if it had not backed off, and how often its delay has doubled.
    pub plain_retry_at: f64,
    pub doublings: u32,
    pub lacks: Lacks,
    /// Whether a change may still bring the retry forward.
    pub may_hurry: bool,
    pub is_hurried: bool,
    /// Set until the agent has finished falling through its goals, so that it does fall through.
    pub this_round: bool,
}

impl Setback {
    pub fn blocks(&self, now: f64) -> bool {
        self.this_round || !(self.is_hurried || has_come(self.retry_at, now))
    }

    /// Something relevant has changed.
    pub fn hurry(&mut self) {
        self.is_hurried |= std::mem::take(&mut self.may_hurry);
    }
}

/// An action that failed on one target.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub action: NodeId,
    pub target: Value,
    pub until: f64,
    pub times: u32,
    /// Words that follow the action's name.
    pub reason: Text,
}

#[derive(Debug, Default)]
pub(crate) struct Memory {
    pub setbacks: Vec<Setback>,
    pub failures: Vec<Failure>,
    /// Goals and actions, each with the time at which it may be used again.
    pub cooldowns: Vec<(NodeId, f64)>,
    /// The goals that wait for an action's cooldown, each with the values that it was taken up with.
    pub initials: Vec<(NodeId, Initial)>,
}

impl Memory {
    pub fn setback(&self, goal: NodeId) -> Option<&Setback> {
        self.setbacks.iter().find(|setback| setback.goal == goal)
    }

    pub fn initial(&self, goal: NodeId) -> Option<&Initial> {
        self.initials.iter().find(|kept| kept.0 == goal).map(|kept| &kept.1)
    }

    pub fn take_setback(&mut self, goal: NodeId) -> Option<Setback> {
        let index = self.setbacks.iter().position(|setback| setback.goal == goal)?;
        Some(self.setbacks.swap_remove(index))
    }

    pub fn waits(&self) -> bool {
        self.setbacks.iter().any(|setback| !matches!(setback.awaited, Awaited::None))
    }

    pub fn waits_for(&self, object: ObjectId) -> bool {
        self.setbacks.iter().any(|setback| setback.awaited.includes(object))
    }

    pub fn retry_for(&mut self, object: ObjectId) {
        for setback in self.setbacks.iter_mut().filter(|it| it.awaited.includes(object)) {
            (setback.is_hurried, setback.this_round) = (true, false);
        }
    }

    pub fn retry_all(&mut self) {
        for setback in &mut self.setbacks {
            (setback.retry_at, setback.doublings) = (0.0, 0);
        }
    }

    /// How much longer the goal or action cools down, if it does.
    pub fn cooldown(&self, node: NodeId, now: f64) -> Option<f64> {
        let cooling = self.cooldowns.iter().find(|it| it.0 == node && !has_come(it.1, now));
        cooling.map(|(_, until)| until - now)
    }

    pub fn cool(&mut self, node: NodeId, now: f64, seconds: f64) {
        if seconds > 0.0 {
            self.cooldowns.retain(|&(other, until)| other != node && !has_come(until, now));
            self.cooldowns.push((node, now + seconds));
        }
    }

    pub fn note_failure(
        &mut self,
        action: NodeId,
        target: &Value,
        why: &str,
        now: f64,
        delay: f64,
    ) {
        let earlier = self.forgive(action, target);
        let is_spent = |failure: &Failure| has_come(failure.until, now);
        if self.failures.iter().filter(|it| is_spent(it)).count() >= MOST_SPENT_BARS
            && let Some(oldest) = self.failures.iter().position(is_spent)
        {
            self.failures.remove(oldest);
        }
        let reason = match why {
            "" => "is barred because it failed".into(),
            _ => format!("is barred because it failed ({why})").into(),
        };
        let until = now + delay * f64::from(1u32 << earlier.min(MOST_DOUBLINGS));
        let times = earlier.saturating_add(1);
        self.failures.push(Failure { action, target: target.clone(), until, times, reason });
    }

    /// Forgets the action's failures on a target, and says how many there were.
    pub fn forgive(&mut self, action: NodeId, target: &Value) -> u32 {
        let index = self.failures.iter().position(|it| it.action == action && it.target == *target);
        index.map_or(0, |index| self.failures.remove(index).times)
    }

    /// Why the action may not be used on a target now, as words that follow its name.
    pub fn bar_on(&self, action: NodeId, target: &Value, now: f64) -> Option<&str> {
        let mut failures = self.failures.iter().filter(|it| !has_come(it.until, now));
        let failure = failures.find(|it| it.action == action && it.target == *target);
        let cooling = self.cooldown(action, now).map(|_| COOLING);
        cooling.or(failure.map(|failure| &*failure.reason))
    }

    /// The bars in force, as the planner takes them.
    pub fn bars(&self, now: f64, behaviors: &BehaviorSet, offers: &Offers) -> Vec<Bar> {
        let failures =
            self.failures.iter().filter(|it| !has_come(it.until, now)).filter_map(|it| {
                let (action, _) = behaviors.find(it.action, &it.target, offers)?;
                let target = Some(it.target.clone()).filter(|target| *target != Value::Null);
                Some(Bar { action, target, reason: it.reason.clone() })
            });
        self.cooling(now, behaviors, offers).map(|it| it.0).chain(failures).collect()
    }

    /// The bars on actions that cool down, each with its end.
    pub fn cooling(
        &self,
        now: f64,
        behaviors: &BehaviorSet,
        offers: &Offers,
    ) -> impl Iterator<Item = (Bar, f64)> {
        self.cooldowns.iter().filter(move |it| !has_come(it.1, now)).filter_map(|it| {
            let target = offers.object_of(it.0).map(Value::Object);
            let (action, _) =
                behaviors.find(it.0, target.as_ref().unwrap_or(&Value::Null), offers)?;
            Some((Bar { action, target, reason: COOLING.into() }, it.1))
        })
    }

    /// When the next bar or cooldown ends.
    pub fn next_release(&self, now: f64) -> f64 {
        let ends =
            self.failures.iter().map(|it| it.until).chain(self.cooldowns.iter().map(|it| it.1));
        ends.filter(|&end| !has_come(end, now)).fold(f64::INFINITY, f64::min)
    }
}

const COOLING: &str = "is cooling down";
