//! The ways in which a goal is let go: achieved, no longer wanted, or left without a plan.

use std::rc::Rc;

use goap_planner::embed::ObjectId;

use super::{Rating, Scores};
use crate::behavior::CompiledGoal;
use crate::host::Event;
use crate::ids::{AgentId, NodeId};
use crate::memory::{Awaited, Setback, has_come};
use crate::plan::Ending;
use crate::session::{Flow, Session};
use crate::trace::Sign;

/// After this many plans in a row that fail their check, the goal counts as having none.
const MOST_REJECTIONS: u32 = 8;

impl Session<'_> {
    /// Lets the current goal go if it is met or no longer wanted, and says whether it did.
    pub(super) fn review_intent(&mut self, id: AgentId, scores: &Scores) -> Flow<bool> {
        let agent = &self.agents[id];
        if agent.intent.is_none() {
            return Ok(false);
        }
        let is_performing = agent.run.as_ref().is_some_and(|run| !run.is_walking());
        let why = match agent.current_index(scores).map(|index| scores.goals[index].rating) {
            None => "its goal is gone",
            Some(Rating::Met) if !is_performing && agent.may_abort() => {
                self.end_step(id, Ending::Aborted("its goal is met".into()));
                self.still(id)?;
                return self.achieve(id).map(|()| true);
            }
            Some(Rating::Disabled | Rating::Broken | Rating::Invalid(_)) if agent.may_abort() => {
                "its goal is no longer valid"
            }
            Some(Rating::Worthless | Rating::Unanswered(_)) if agent.hindrance().is_none() => {
                "its goal has lost its utility"
            }
            _ => return Ok(false),
        };
        self.give_up(id, why).map(|()| true)
    }

    pub(crate) fn achieve(&mut self, id: AgentId) -> Flow {
        self.trace(id, Sign::Achieved);
        let Some(goal) = self.drop_intent(id) else { return Ok(()) };
        let agent = &mut self.agents[id];
        let def =
            agent.behaviors.as_ref().and_then(|it| it.goals.iter().find(|it| it.node == goal));
        agent.memory.cool(goal, agent.clock, def.map_or(0.0, |def| def.settings.cooldown));
        self.outside(|game| game.emit(id, Event::GoalAchieved(goal)));
        self.outside(|game| game.emit(id, Event::GoalChanged(None)));
        self.still(id)
    }

    fn give_up(&mut self, id: AgentId, why: &str) -> Flow {
        self.end_step(id, Ending::Aborted(why.into()));
        self.trace(id, Sign::GaveUp(why));
        if self.drop_intent(id).is_some() {
            self.outside(|game| game.emit(id, Event::GoalChanged(None)));
        }
        self.still(id)
    }

    fn drop_intent(&mut self, id: AgentId) -> Option<NodeId> {
        let agent = &mut self.agents[id];
        let goal = agent.intent.take()?.goal;
        agent.planned.clear();
        agent.departure = None;
        agent.inquiry.take_if(|inquiry| inquiry.goal == goal);
        self.settle_claims(id);
        Some(goal)
    }

    /// Treats the goal at `index` as having no plan if too many have been rejected.
    pub(super) fn give_up_on_rejections(
        &mut self,
        id: AgentId,
        scores: &Scores,
        index: usize,
    ) -> Flow<bool> {
        let agent = &mut self.agents[id];
        let compiled =
            scores.behaviors.compiled_goal(index).filter(|_| agent.rejections >= MOST_REJECTIONS);
        let Some(compiled) = compiled else { return Ok(false) };
        agent.want_plan(false);
        let reason =
            format!("each plan fails when it is checked, the last because {}", agent.rejection);
        let goal = scores.behaviors.goals[index].node;
        self.suffer_setback(id, (goal, compiled), reason, &[], false).map(|()| true)
    }

    /// Notes that a goal has no plan. `claimed` are the objects that would have helped, and
    /// `is_outdated` says that something relevant has changed since the search began.
    pub(super) fn suffer_setback(
        &mut self,
        id: AgentId,
        (goal, compiled): (NodeId, &Rc<CompiledGoal>),
        reason: String,
        claimed: &[ObjectId],
        is_outdated: bool,
    ) -> Flow {
        let agent = &mut self.agents[id];
        (agent.rejections, agent.detours) = (0, 0);
        let is_current = agent.intent.as_ref().is_some_and(|intent| intent.goal == goal);
        if is_current && agent.course().is_some_and(|course| !course.is_broken) {
            // It was asked to replan, and the plan that it has still works.
            agent.want_plan(false);
            return Ok(());
        }
        let now = agent.clock;
        let earlier = agent.memory.take_setback(goal).map(|setback| setback.retry_at);
        let due = earlier.filter(|&retry_at| !has_come(retry_at, now));
        let retry_at = due.unwrap_or(now + agent.settings.retry_delay);
        let mut setback = Setback {
            goal,
            compiled: compiled.clone(),
            reason: reason.clone(),
            awaited: Awaited::new(claimed),
            retry_at: retry_at.min(agent.memory.next_release(now)),
            may_hurry: due.is_none(),
            is_hurried: false,
            this_round: true,
        };
        if is_outdated {
            setback.hurry();
        }
        // A place that came free during the search was offered to nobody.
        setback.is_hurried |= claimed.iter().any(|&object| self.may_claim(id, object));
        let agent = &mut self.agents[id];
        agent.memory.setbacks.push(setback);
        if !claimed.is_empty() {
            self.start_waiting(id);
        }
        self.outside(|game| game.emit(id, Event::PlanFailed(goal, &reason)));
        self.still(id)?;
        if is_current { self.give_up(id, "its goal has no plan") } else { Ok(()) }
    }
}
