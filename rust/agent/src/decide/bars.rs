//! The actions and goals that an agent leaves alone for a while: those that have failed, and those
//! that cool down.

use goap_planner::embed::{Bar, Text, Value};

use crate::behavior::{BehaviorSet, Offers};
use crate::ids::NodeId;
use crate::reason::Reason;
use crate::time::has_come;

/// A step that keeps failing is barred for twice as long each time, up to this many doublings.
const MOST_DOUBLINGS: u32 = 5;

/// The most bars that have run out and are kept only to count failures.
const MOST_SPENT_BARS: usize = 16;

const COOLING: &str = "is cooling down";

/// An action that failed on one target.
#[derive(Clone, Debug)]
pub(crate) struct BlockedAction {
    pub action: NodeId,
    pub target: Value,
    pub until: f64,
    pub times: u32,
    /// Words that follow the action's name.
    pub reason: Text,
}

#[derive(Debug, Default)]
pub(crate) struct Bars {
    failures: Vec<BlockedAction>,
    /// Goals and actions, each with the time at which it may be used again.
    cooldowns: Vec<(NodeId, f64)>,
}

impl Bars {
    pub fn failures(&self) -> &[BlockedAction] {
        &self.failures
    }

    pub fn cooldowns(&self) -> &[(NodeId, f64)] {
        &self.cooldowns
    }

    /// Takes in a failure from a save.
    pub fn add(&mut self, failure: BlockedAction) {
        self.failures.push(failure);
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
        why: &Reason,
        now: f64,
        delay: f64,
    ) {
        let earlier = self.forgive(action, target);
        let is_spent = |failure: &BlockedAction| has_come(failure.until, now);
        if self.failures.iter().filter(|it| is_spent(it)).count() >= MOST_SPENT_BARS
            && let Some(oldest) = self.failures.iter().position(is_spent)
        {
            self.failures.remove(oldest);
        }
        let reason = match why.to_string().as_str() {
            "" => "is barred because it failed".into(),
            why => format!("is barred because it failed ({why})").into(),
        };
        let until = now + delay * f64::from(1u32 << earlier.min(MOST_DOUBLINGS));
        let times = earlier.saturating_add(1);
        self.failures.push(BlockedAction { action, target: target.clone(), until, times, reason });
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
    pub fn in_force(&self, now: f64, behaviors: &BehaviorSet, offers: &Offers) -> Vec<Bar> {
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
