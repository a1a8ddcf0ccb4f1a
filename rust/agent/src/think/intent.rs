//! The ways in which a goal is let go: achieved, no longer wanted, or left without a plan.

use goap_planner::embed::ObjectId;

use super::{Rating, Scores};
use crate::behavior::{BehaviorSet, CompiledGoal};
use crate::host::{Event, Terrain};
use crate::ids::{AgentId, NodeId};
use crate::memory::{Awaited, Setback, has_come};
use crate::plan::Ending;
use crate::run::Run;
use crate::session::{Flow, Session};
use crate::trace::Sign;

/// After this many plans in a row that fail their check, the goal counts as having none.
pub(super) const MOST_REJECTIONS: u32 = 8;

/// How often the delay between two searches that lack the same things is doubled.
const MOST_DOUBLINGS: u32 = 3;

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
        agent.memory.cool(
            goal,
            agent.clock - agent.spare.seconds,
            def.map_or(0.0, |def| def.settings.cooldown),
        );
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
        if agent.rejections < MOST_REJECTIONS {
            return Ok(false);
        }
        agent.want_plan(false);
        let reason =
            format!("each plan fails when it is checked, the last because {}", agent.rejection);
        let goal = scores.behaviors.goals[index].node;
        self.suffer_setback(id, (goal, &scores.behaviors), reason, &[], false).map(|()| true)
    }

    /// Notes that a goal has no plan. `claimed` are the objects that would have helped, and
    /// `is_outdated` says that something relevant has changed since the search began.
    pub(super) fn suffer_setback(
        &mut self,
        id: AgentId,
        (goal, behaviors): (NodeId, &BehaviorSet),
        reason: String,
        claimed: &[ObjectId],
        is_outdated: bool,
    ) -> Flow {
        let agent = &mut self.agents[id];
        (agent.rejections, agent.detours) = (0, 0);
        let is_current = agent.intent.as_ref().is_some_and(|intent| intent.goal == goal);
        let is_committed = agent.run.as_ref().is_some_and(Run::is_committed);
        if is_current && agent.course().is_some_and(|course| !course.is_broken || is_committed) {
            // It was asked to replan, and has a step to go on with.
            agent.want_plan(false);
            return Ok(());
        }
        let Some(index) = behaviors.goal_index(goal) else { return Ok(()) };
        let Some(compiled) = behaviors.compiled_goal(index) else { return Ok(()) };
        let lacks = self.find_lacks(id, behaviors, index);
        let may_back_off = lacks.tells_all()
            && !reason.contains(" has no path to ")
            && !(compiled.walks && self.game.terrain(id) == Terrain::Graph);
        let cooled_at = self.next_cooled(id, behaviors, compiled).filter(|_| is_current);
        let agent = &mut self.agents[id];
        let (now, delay) = (agent.clock, agent.settings.retry_delay);
        let earlier = agent.memory.take_setback(goal);
        let repeated = earlier.as_ref().filter(|it| may_back_off && it.lacks.is_same(&lacks));
        let due = earlier.as_ref().map(|it| it.retry_at).filter(|&it| !has_come(it, now));
        let doublings = repeated.map_or(0, |it| it.doublings + u32::from(due.is_none()));
        let latest = now + delay * f64::from(1u32 << doublings.min(MOST_DOUBLINGS));
        let mut setback = Setback {
            goal,
            compiled: compiled.clone(),
            reason: reason.clone(),
            awaited: Awaited::new(claimed),
            retry_at: latest.min(due.unwrap_or(latest)).min(agent.memory.next_release(now)),
            plain_retry_at: now + delay,
            doublings: doublings.min(MOST_DOUBLINGS),
            lacks,
            may_hurry: due.is_none(),
            is_hurried: false,
            this_round: true,
        };
        if is_outdated {
            setback.hurry();
            // What it lacked may have come true during the search, and so be missing from the list.
            setback.is_hurried |= earlier.is_some_and(|it| !it.lacks.is_same(&setback.lacks));
        }
        // A place that came free during the search was offered to nobody.
        setback.is_hurried |= claimed.iter().any(|&object| self.may_claim(id, object));
        let agent = &mut self.agents[id];
        agent.memory.setbacks.push(setback);
        if !claimed.is_empty() {
            self.start_waiting(id);
        }
        if let Some(cooled_at) = cooled_at {
            if has_come(cooled_at, now + delay) {
                self.end_step(id, Ending::Aborted("it waits for a cooldown".into()));
                self.agents[id].drop_course();
                return self.still(id);
            }
            let agent = &mut self.agents[id];
            agent.memory.initials.extend(agent.intent.iter().map(|it| (goal, it.initial.clone())));
        }
        self.outside(|game| game.emit(id, Event::PlanFailed(goal, &reason)));
        self.still(id)?;
        if is_current { self.give_up(id, "its goal has no plan") } else { Ok(()) }
    }

    /// When the first cooldown ends, of the actions that could help a goal.
    fn next_cooled(
        &self,
        id: AgentId,
        behaviors: &BehaviorSet,
        goal: &CompiledGoal,
    ) -> Option<f64> {
        let agent = &self.agents[id];
        let cooling = agent.memory.cooling(agent.clock, behaviors, &self.world(agent.world).offers);
        let helps = cooling.filter(|it| goal.task.relevant_actions().contains(&it.0.action));
        helps.map(|it| it.1).reduce(f64::min)
    }
}
