//! The goals that have no plan, and when each is searched for again.

use std::rc::Rc;

use goap_planner::embed::{ObjectId, Snapshot};

use super::{Lacks, Trigger};
use crate::behavior::CompiledGoal;
use crate::ids::NodeId;
use crate::reason::NoPlan;
use crate::time::has_come;
use crate::topics::Topics;

/// How often the delay between two searches that lack the same things is doubled.
const MOST_DOUBLINGS: u32 = 3;

/// The most claimed objects that a waiting agent lists. Beyond that it waits for any.
const MOST_AWAITED: usize = 32;

/// The claimed objects that stand between an agent and a plan.
#[derive(Debug)]
enum Awaited {
    These(Vec<ObjectId>),
    Any,
}

/// A search that has found no plan.
pub(crate) struct Failure {
    pub goal: NodeId,
    pub compiled: Rc<CompiledGoal>,
    pub why: NoPlan,
    pub lacks: Lacks,
    /// The objects that would have helped, and whether one of them has come free meanwhile.
    pub claimed: Vec<ObjectId>,
    pub has_free_place: bool,
    /// Whether something relevant has changed since the search began.
    pub is_outdated: bool,
    /// Whether the goal may get a plan with no change that the agent would hear of.
    pub may_pass_unheard: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Haste {
    /// The next change to what the goal reads brings its retry forward.
    Possible,
    /// That has been used since the delay began.
    Spent,
    Due,
}

#[derive(Debug)]
pub(crate) struct GoalRetry {
    goal: NodeId,
    compiled: Rc<CompiledGoal>,
    why: NoPlan,
    lacks: Lacks,
    awaited: Awaited,
    retry_at: f64,
    /// When it would be retried if it had not backed off, and how often its delay has doubled.
    plain_retry_at: f64,
    doublings: u32,
    haste: Haste,
    /// Set until the agent has finished falling through its goals, so that it does fall through.
    this_round: bool,
    /// Set while the goal could not take over even with a plan. Its news then wakes nobody.
    is_dormant: bool,
}

impl GoalRetry {
    pub fn goal(&self) -> NodeId {
        self.goal
    }

    pub fn why(&self) -> &NoPlan {
        &self.why
    }

    pub fn retry_at(&self) -> f64 {
        self.retry_at
    }

    pub fn is_dormant(&self) -> bool {
        self.is_dormant
    }

    pub fn compiled(&self) -> &CompiledGoal {
        &self.compiled
    }

    pub fn blocks(&self, now: f64) -> bool {
        self.this_round || !(self.haste == Haste::Due || has_come(self.retry_at, now))
    }

    /// Whether only its time has come, and nothing says that it will now have a plan.
    pub fn is_routine(&self) -> bool {
        self.haste != Haste::Due
    }

    fn awaits(&self, object: ObjectId) -> bool {
        match &self.awaited {
            Awaited::These(objects) => objects.contains(&object),
            Awaited::Any => true,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Retries(Vec<GoalRetry>);

impl Retries {
    pub fn iter(&self) -> impl Iterator<Item = &GoalRetry> {
        self.0.iter()
    }

    pub fn get(&self, goal: NodeId) -> Option<&GoalRetry> {
        self.0.iter().find(|retry| retry.goal == goal)
    }

    pub fn blocks(&self, goal: NodeId, now: f64) -> bool {
        self.get(goal).is_some_and(|retry| retry.blocks(now))
    }

    pub(super) fn remove(&mut self, goal: NodeId) -> Option<GoalRetry> {
        let index = self.0.iter().position(|retry| retry.goal == goal)?;
        Some(self.0.swap_remove(index))
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(NodeId) -> bool) {
        self.0.retain(|retry| keeps(retry.goal));
    }

    /// Sets a goal's retry `delay` from `now`, or later if it keeps lacking the same, and by `latest`.
    pub(super) fn add(&mut self, failure: Failure, (now, delay): (f64, f64), latest: f64) {
        let Failure { goal, compiled, why, lacks, claimed, .. } = failure;
        let earlier = self.remove(goal);
        let is_same = earlier.as_ref().map(|it| it.lacks.is_same(&lacks));
        let due = earlier.as_ref().map(|it| it.retry_at).filter(|&it| !has_come(it, now));
        let backs_off = is_same == Some(true) && lacks.tells_all() && !failure.may_pass_unheard;
        let doublings =
            earlier.filter(|_| backs_off).map_or(0, |it| it.doublings + u32::from(due.is_none()));
        let doublings = doublings.min(MOST_DOUBLINGS);
        // What it lacked may have come true during the search, and so be missing from the list.
        let is_due = failure.is_outdated && (due.is_none() || is_same == Some(false));
        self.0.push(GoalRetry {
            goal,
            compiled,
            why,
            lacks,
            awaited: if claimed.len() > MOST_AWAITED {
                Awaited::Any
            } else {
                Awaited::These(claimed)
            },
            retry_at: (now + delay * f64::from(1u32 << doublings))
                .min(due.unwrap_or(latest))
                .min(latest),
            plain_retry_at: now + delay,
            doublings,
            haste: match due {
                _ if is_due || failure.has_free_place => Haste::Due,
                None => Haste::Possible,
                Some(_) => Haste::Spent,
            },
            this_round: true,
            is_dormant: false,
        });
    }

    /// Ends a round of choosing, and says whether a goal that failed in it is due already.
    pub fn end_round(&mut self, now: f64) -> bool {
        let due = self.0.iter_mut().map(|it| std::mem::take(&mut it.this_round) && !it.blocks(now));
        due.filter(|is_due| *is_due).count() > 0
    }

    pub fn waits_for_a_place(&self) -> bool {
        self.0
            .iter()
            .any(|it| !matches!(&it.awaited, Awaited::These(objects) if objects.is_empty()))
    }

    pub fn waits_for(&self, object: ObjectId) -> bool {
        self.0.iter().any(|retry| retry.awaits(object))
    }

    /// Makes due the goals that wait for the object, and says whether one could take it now.
    pub fn retry_for(&mut self, object: ObjectId) -> bool {
        let mut is_wanted = false;
        for retry in self.0.iter_mut().filter(|it| it.awaits(object)) {
            (retry.haste, retry.this_round) = (Haste::Due, false);
            is_wanted |= !retry.is_dormant;
        }
        is_wanted
    }

    pub fn set_dormant(&mut self, goals: &[NodeId]) {
        self.0.iter_mut().for_each(|it| it.is_dormant = goals.contains(&it.goal));
    }

    pub fn retry_all(&mut self) {
        self.0.iter_mut().for_each(|it| (it.retry_at, it.doublings) = (0.0, 0));
    }

    /// Takes in a change, of which `change` says whether it is among some topics. Returns why the
    /// agent should think, if it should.
    pub fn hear(&mut self, change: impl Fn(&Topics) -> Option<Trigger>) -> Option<Trigger> {
        let mut first = None;
        for retry in &mut self.0 {
            let mut news = None;
            if retry.haste == Haste::Possible
                && let Some(trigger) = change(&retry.compiled.depends_on)
            {
                (retry.haste, news) = (Haste::Due, Some(trigger));
            }
            if retry.doublings > 0
                && let Some(trigger) = change(retry.lacks.surroundings())
            {
                (retry.retry_at, retry.doublings) = (retry.retry_at.min(retry.plain_retry_at), 0);
                news.get_or_insert(trigger);
            }
            first = first.or(news.filter(|_| !retry.is_dormant));
            if retry.haste != Haste::Due {
                retry.lacks.hear(&change);
            }
        }
        first
    }

    /// Whether something has changed that a goal lacked, and has not been looked at.
    pub fn has_news(&self) -> bool {
        self.0.iter().any(|retry| retry.lacks.has_news())
    }

    /// Makes due the goals for which something that they lacked has come true, and says what changed.
    pub(super) fn look_at_lacks(
        &mut self,
        now: f64,
        mut view: impl FnMut(NodeId) -> Snapshot,
    ) -> Option<Trigger> {
        let mut first = None;
        for retry in &mut self.0 {
            if !retry.blocks(now) {
                // It is searched for as soon as it is wanted, whatever a look would show.
                retry.lacks.forget_news();
            } else if let Some(trigger) = retry.lacks.look(now, || view(retry.goal)) {
                retry.haste = Haste::Due;
                first.get_or_insert(trigger);
            }
        }
        first
    }
}
