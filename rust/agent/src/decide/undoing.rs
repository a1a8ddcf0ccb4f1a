//! Notices two goals that keep undoing each other.
//!
//! Goals undo each other's work all the time: one tires the agent, and another rests it. That is a
//! fault only if nothing comes of it, so a goal counts as undone when it has twice had to start over
//! with no fewer steps, and with nothing gained that its conditions ask for.

use goap_planner::embed::{Name, Value};

use crate::ids::{Holder, NodeId};
use crate::plan::Plan;
use crate::topics::{Topic, Topics};

/// How often in a row a goal must start over.
const REPEATS: u32 = 2;

/// The most facts that are followed for one goal.
const MOST_FACTS: usize = 16;

/// The seconds for which a goal stays undone after two of its rounds would have ended.
const GRACE: f64 = 1.0;

/// What a step has done to a fact.
#[derive(Clone, Debug)]
pub(crate) struct Write {
    pub holder: Holder,
    pub name: Name,
    pub old: Value,
    pub new: Value,
}

impl Write {
    fn is_of_same_fact(&self, other: &Self) -> bool {
        self.holder == other.holder && self.name == other.name
    }

    /// Whether this value takes the fact back to where it was before, or further.
    fn is_undone_by(&self, value: &Value) -> bool {
        match (&self.old, &self.new, value) {
            (Value::Number(old), Value::Number(new), Value::Number(now)) => {
                (new - old) * (now - old) <= 0.0
            }
            _ => self.old.equals(value),
        }
    }

    fn is_among(&self, topics: &Topics) -> bool {
        topics.iter().any(|topic| match (topic, self.holder) {
            (Topic::WorldFact(name), Holder::World(_)) => name == self.name,
            (Topic::Own(name) | Topic::ObjectFact(name), Holder::Object(_)) => name == self.name,
            _ => false,
        })
    }
}

/// A goal since it was last taken up.
#[derive(Debug)]
struct Attempt {
    goal: NodeId,
    began: f64,
    /// How many steps it began with.
    steps: usize,
    is_achieved: bool,
    /// What its steps have changed, each with the goal that has changed it back.
    writes: Vec<(Write, Option<NodeId>)>,
    repeats: u32,
    /// The goal that keeps undoing it, and until when that holds.
    undoer: Option<(NodeId, f64)>,
}

#[derive(Debug, Default)]
pub(super) struct Undoing(Vec<Attempt>);

impl Undoing {
    fn attempt(&self, goal: NodeId) -> Option<&Attempt> {
        self.0.iter().find(|attempt| attempt.goal == goal)
    }

    pub fn note_writes(&mut self, goal: NodeId, writes: impl Iterator<Item = Write>) {
        for write in writes.filter(|write| !write.old.equals(&write.new)) {
            for attempt in &mut self.0 {
                let has_room = attempt.writes.len() < MOST_FACTS;
                match attempt.writes.iter_mut().find(|it| it.0.is_of_same_fact(&write)) {
                    Some((own, _)) if attempt.goal == goal => own.new = write.new.clone(),
                    Some((own, undoer)) => *undoer = own.is_undone_by(&write.new).then_some(goal),
                    None if attempt.goal == goal && has_room => {
                        attempt.writes.push((write.clone(), None))
                    }
                    None => {}
                }
            }
        }
    }

    pub fn note_achieved(&mut self, goal: NodeId) {
        self.0.iter_mut().filter(|it| it.goal == goal).for_each(|it| it.is_achieved = true);
    }

    /// The goal whose doing it is that the one of `last` starts over with `plan`, if it does.
    fn cause_of_repeat(&self, last: &Attempt, plan: &Plan, conditions: &Topics) -> Option<NodeId> {
        let undoer = last
            .writes
            .iter()
            .find_map(|write| write.1)
            .filter(|_| plan.steps.len() >= last.steps)?;
        let mut kept = last.writes.iter().filter(|write| write.1.is_none());
        let is_in_vain = if last.is_achieved {
            // Two goals that are met in turn are a routine, unless they change nothing and go nowhere.
            let is_undoing =
                |other: &(Write, _)| last.writes.iter().any(|it| it.0.is_of_same_fact(&other.0));
            kept.next().is_none()
                && plan.steps.iter().all(|step| step.distance == 0.0)
                && self.attempt(undoer)?.writes.iter().all(is_undoing)
        } else {
            !kept.any(|write| write.0.is_among(conditions))
        };
        is_in_vain.then_some(undoer)
    }

    /// A goal has been taken up. Returns the one that keeps undoing it, the first time that shows.
    pub fn note_start(&mut self, plan: &Plan, conditions: &Topics, now: f64) -> Option<NodeId> {
        let Some(index) = self.0.iter().position(|attempt| attempt.goal == plan.goal) else {
            self.0.push(Attempt {
                goal: plan.goal,
                began: now,
                steps: plan.steps.len(),
                is_achieved: false,
                writes: Vec::new(),
                repeats: 0,
                undoer: None,
            });
            return None;
        };
        let cause = self.cause_of_repeat(&self.0[index], plan, conditions);

        let it = &mut self.0[index];
        it.repeats = if cause.is_some() { it.repeats.saturating_add(1) } else { 0 };
        let undoer = cause.filter(|_| it.repeats >= REPEATS);
        it.undoer = undoer.map(|goal| (goal, now + 2.0 * (now - it.began) + GRACE));
        (it.began, it.steps, it.is_achieved) = (now, plan.steps.len(), false);
        it.writes.clear();
        undoer.filter(|_| it.repeats == REPEATS)
    }

    pub fn undoer(&self, goal: NodeId, now: f64) -> Option<NodeId> {
        self.attempt(goal)?.undoer.filter(|undoer| now <= undoer.1).map(|undoer| undoer.0)
    }
}
