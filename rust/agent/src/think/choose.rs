//! Which goal an agent should search for next.

use goap_planner::embed::TOLERANCE;

use super::{Rating, Scores};
use crate::agent::Agent;
use crate::ids::AgentId;
use crate::memory::has_come;
use crate::run::Run;
use crate::state::State;

/// How many searches in a row may be passed over for a goal that rose meanwhile. Scores that never
/// settle must not keep an agent from acting.
pub(super) const MOST_DETOURS: u32 = 2;

/// What keeps a rival from taking over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    Outscored,
    /// It scores as much as the current goal or more, but not by more than the margin.
    Margin,
    Uninterruptible,
    /// The step is committed for this many more seconds.
    Committed(f64),
}

impl Agent {
    /// What keeps the running step from being interrupted, if there is one.
    pub(crate) fn hindrance(&self) -> Option<Obstacle> {
        let run = self.run.as_ref()?;
        let until = run.began + self.settings.min_commit_time;
        if !run.action.settings.interruptible {
            return Some(Obstacle::Uninterruptible);
        }
        (!has_come(until, self.clock)).then_some(Obstacle::Committed(until - self.clock))
    }

    pub(crate) fn may_abort(&self) -> bool {
        self.hindrance() != Some(Obstacle::Uninterruptible)
    }

    pub(crate) fn current_index(&self, scores: &Scores) -> Option<usize> {
        scores.behaviors.goal_index(self.intent.as_ref()?.goal)
    }

    /// What keeps the goal at `index` from replacing the current one, if there is one.
    pub(crate) fn obstacle(&self, scores: &Scores, index: usize) -> Option<Obstacle> {
        let current = scores.goals[self.current_index(scores)?].utility;
        let lead = scores.goals[index].utility - current;
        if lead < -TOLERANCE {
            Some(Obstacle::Outscored)
        } else if lead <= self.settings.switch_margin + TOLERANCE {
            Some(Obstacle::Margin)
        } else {
            self.hindrance()
        }
    }

    /// Whether the search under way, if any, goes before one for the goal at `index`. A long search
    /// gives way to a goal that would take over from its own, which could not wait for it to end.
    pub(super) fn must_await_search(&mut self, scores: &Scores, index: usize) -> bool {
        let Some(inquiry) = self.inquiry.as_ref().filter(|it| !it.is_refining) else {
            return false;
        };
        let sought =
            scores.behaviors.goal_index(inquiry.goal).map_or(0.0, |it| scores.goals[it].utility);
        let gives_way = inquiry.finding.is_none()
            && self.detours < MOST_DETOURS
            && scores.goals[index].utility > sought + self.settings.switch_margin + TOLERANCE;
        self.detours += u32::from(gives_way);
        !gives_way
    }

    /// The best goal but the current one that may have a plan. Ties go by the order of the tree.
    pub(crate) fn best_rival(&self, scores: &Scores) -> Option<usize> {
        let current = self.current_index(scores);
        let is_blocked = |index: usize| {
            let setback = self.memory.setback(scores.behaviors.goals[index].node);
            setback.is_some_and(|setback| setback.blocks(self.clock))
        };
        let utility = |index: usize| scores.goals[index].utility;
        (0..scores.goals.len())
            .filter(|&it| scores.goals[it].rating == Rating::Open && Some(it) != current)
            .filter(|&it| !is_blocked(it))
            .reduce(|best, it| if utility(it) > utility(best) + TOLERANCE { it } else { best })
    }
}

impl State {
    /// The goal to search for: a rival that would take over, else the current one if it needs a plan.
    pub(crate) fn wanted(&self, id: AgentId, scores: &Scores) -> Option<usize> {
        let agent = &self.agents[id];
        let rival = agent.best_rival(scores).filter(|&it| agent.obstacle(scores, it).is_none());
        rival.or_else(|| {
            let (intent, current) = (agent.intent.as_ref()?, agent.current_index(scores)?);
            let needs_plan = match &intent.course {
                Some(it) if it.is_broken => !agent.run.as_ref().is_some_and(Run::is_committed),
                Some(_) => intent.wants_plan,
                None => agent.memory.setback(intent.goal).is_none_or(|it| !it.blocks(agent.clock)),
            };
            let is_open = scores.goals[current].rating == Rating::Open;
            (needs_plan && is_open && agent.may_abort()).then_some(current)
        })
    }

    /// A goal that is not wanted is tried at once when it next is, and waits for no place meanwhile.
    pub(super) fn forget_needless_setbacks(&mut self, id: AgentId, scores: &Scores) {
        let is_open = |goal| {
            let index = scores.behaviors.goal_index(goal);
            index.is_some_and(|index| scores.goals[index].rating == Rating::Open)
        };
        let memory = &mut self.agents[id].memory;
        memory.setbacks.retain(|setback| is_open(setback.goal));
        memory.initials.retain(|kept| is_open(kept.0));
    }
}
