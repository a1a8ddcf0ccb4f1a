//! Which goal an agent should have, and which it should search for next.

use goap_planner::embed::TOLERANCE;
use smallvec::SmallVec;

use super::{GoalSelector, Rating, Scores};
use crate::behavior::Takeover;
use crate::ids::NodeId;
use crate::reason::Dropped;

/// What keeps a rival from taking over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hindrance {
    Outscored,
    /// It scores as much as the current goal or more, but not by more than the margin.
    Margin,
    /// It lets the current goal end first.
    AfterGoal,
    /// The agent has an order.
    Ordered,
    Uninterruptible,
    /// The step is committed for this many more seconds.
    Committed(f64),
}

/// All that deciding needs to know of the running step. With none, it is the default.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StepStatus {
    /// What keeps it from being interrupted.
    pub hindrance: Option<Hindrance>,
    pub is_performing: bool,
    /// Whether it is finished although later steps of its plan have broken.
    pub outlasts_plan: bool,
}

impl StepStatus {
    pub fn may_abort(self) -> bool {
        self.hindrance != Some(Hindrance::Uninterruptible)
    }
}

/// What is to become of the current goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Review {
    Keep,
    Achieve,
    Drop(Dropped),
}

/// An agent's goals at one moment. Goals are named by their index in the scores.
pub(crate) struct Choice<'a> {
    pub selector: &'a GoalSelector,
    pub scores: &'a Scores,
    /// The goals whose searches go on in the background.
    pub postponed: SmallVec<[NodeId; 2]>,
    pub step: StepStatus,
    pub now: f64,
    pub margin: f64,
}

impl Choice<'_> {
    pub fn current(&self) -> Option<usize> {
        self.scores.behaviors.goal_index(self.selector.goal()?)
    }

    pub fn utility(&self, index: usize) -> f64 {
        self.scores.goals[index].utility
    }

    pub fn takeover(&self, index: usize) -> Takeover {
        self.scores.behaviors.goals[index].settings.takeover
    }

    /// Whether the goal at `index` scores enough to take over from one with this utility.
    pub fn clears(&self, index: usize, utility: f64) -> bool {
        let margin = if self.takeover(index) == Takeover::AtOnce { 0.0 } else { self.margin };
        self.utility(index) > utility + margin + TOLERANCE
    }

    pub fn review(&self) -> Review {
        let StepStatus { hindrance, is_performing, .. } = self.step;
        match self.current().map(|index| self.scores.goals[index].rating) {
            None if self.selector.goal().is_some() => Review::Drop(Dropped::Gone),
            Some(Rating::Met) if !is_performing && self.step.may_abort() => Review::Achieve,
            Some(Rating::Disabled | Rating::Broken | Rating::Invalid(_))
                if self.step.may_abort() =>
            {
                Review::Drop(Dropped::Invalid)
            }
            Some(Rating::Worthless | Rating::Unanswered(_)) if hindrance.is_none() => {
                Review::Drop(Dropped::Unwanted)
            }
            _ => Review::Keep,
        }
    }

    /// What keeps the goal at `index` from replacing the current one, if there is one.
    pub fn hindrance(&self, index: usize) -> Option<Hindrance> {
        match self.scores.behaviors.order_goal() {
            Some(order) if order != index => return Some(Hindrance::Ordered),
            Some(_) => return self.step.hindrance.filter(|_| !self.step.may_abort()),
            None => {}
        }
        let current = self.utility(self.current()?);
        if self.utility(index) - current < -TOLERANCE {
            Some(Hindrance::Outscored)
        } else if !self.clears(index, current) {
            Some(Hindrance::Margin)
        } else {
            match self.takeover(index) {
                Takeover::ByMargin => self.step.hindrance,
                Takeover::AtOnce => None,
                Takeover::AfterGoal => Some(Hindrance::AfterGoal),
            }
        }
    }

    /// The goals with no plan that only another score, or the end of the current goal, could let in.
    pub fn dormant_goals(&self) -> SmallVec<[NodeId; 4]> {
        let is_held_back = |index| {
            use Hindrance::{AfterGoal, Margin, Ordered, Outscored};
            Some(index) != self.current()
                && matches!(self.hindrance(index), Some(Outscored | Margin | AfterGoal | Ordered))
        };
        let failed = self.selector.retries().iter().map(|it| it.goal());
        failed.filter(|&goal| self.scores.open_index(goal).is_some_and(is_held_back)).collect()
    }

    /// The best goal that would take over, and may have a plan. Ties go by the order of the tree.
    pub fn best_rival(&self) -> Option<usize> {
        let (current, goals) = (self.current(), &self.scores.behaviors.goals);
        (0..goals.len())
            .filter(|&it| self.scores.goals[it].rating == Rating::Open && Some(it) != current)
            .filter(|&it| !self.selector.retries().blocks(goals[it].node, self.now))
            .filter(|&it| !self.postponed.contains(&goals[it].node))
            .filter(|&it| self.hindrance(it).is_none())
            .reduce(
                |best, it| {
                    if self.utility(it) > self.utility(best) + TOLERANCE { it } else { best }
                },
            )
    }

    /// The goal to search for: a rival that would take over, else the current one if it needs a plan.
    pub fn wanted(&self) -> Option<usize> {
        self.best_rival().or_else(|| {
            let goal = self.selector.goal()?;
            let needs_plan = match self.selector.plan() {
                Some(plan) if plan.is_broken() => !self.step.outlasts_plan,
                Some(_) => self.selector.wants_plan(),
                None => !self.selector.retries().blocks(goal, self.now),
            };
            self.scores.open_index(goal).filter(|_| needs_plan && self.step.may_abort())
        })
    }
}
