//! What an agent does with what its search has found.

use std::rc::Rc;

use goap_planner::embed::{Context, Outcome, Position, Simulation, Status, TOLERANCE, Value};
use smallvec::SmallVec;

use super::check::Remainder;
use super::choose::MOST_DETOURS;
use super::{Rating, Scores};
use crate::agent::{Claim, Course, Initial, Intent};
use crate::behavior::{BehaviorSet, CompiledGoal};
use crate::host::{Event, Level};
use crate::ids::{AgentId, NodeId, StepId};
use crate::memory::has_come;
use crate::plan::{Ending, Fault, Plan, Step};
use crate::run::Run;
use crate::searching::{Asker, Finding};
use crate::session::{Flow, Session};
use crate::state::State;
use crate::trace::Sign;

impl State {
    /// An outcome in the game's terms. `None` if a smart object of it has gone.
    pub(crate) fn make_plan(
        &mut self,
        id: AgentId,
        (goal, behaviors): (NodeId, &BehaviorSet),
        outcome: Outcome,
    ) -> Option<Plan> {
        let mut steps = Vec::with_capacity(outcome.steps.len());
        for step in outcome.steps {
            let offers = &self.world(self.agents[id].world).offers;
            let action = behaviors.actions[step.action].def(&step.target, offers)?.node;
            let id = StepId(self.next_serial());
            let (target, cost, distance) = (step.target, step.cost, step.distance);
            steps.push(Step { id, action, target, cost, distance });
        }
        let Outcome { status, cost, expansions, reason, .. } = outcome;
        Some(Plan { goal, status, steps, cost, expansions, reason })
    }

    /// Tells the developer of a search that panicked, and returns the reason for having no plan.
    pub(crate) fn report_panic(&mut self, goal: NodeId, cause: &str) -> String {
        let reason = format!("its search failed inside the addon ({cause})");
        self.say(Level::Error, Some(goal), format!("{reason}. Please report this as a bug."));
        reason
    }
}

impl Session<'_> {
    /// Acts on the search's finding, if it has one, and says whether a plan was adopted.
    pub(super) fn consider_finding(&mut self, id: AgentId, scores: &Scores) -> Flow<bool> {
        self.end_refinement_in_time(id);
        let agent = &mut self.agents[id];
        let Some(mut inquiry) = agent.inquiry.take_if(|it| it.finding.is_some()) else {
            return Ok(false);
        };
        let Some(Finding { outcome, is_final }) = inquiry.finding.take() else { return Ok(false) };
        if !inquiry.is_refining {
            self.stats.searches += 1;
            self.stats.searches_on_workers += u64::from(inquiry.used_worker);
        }
        let goal = inquiry.goal;
        let index = scores.behaviors.goal_index(goal);
        let Some(index) = index.filter(|&it| scores.goals[it].rating == Rating::Open) else {
            return Ok(false);
        };
        if let Ok(it) = &outcome {
            self.trace(id, Sign::SearchEnded(&inquiry, it, scores));
        }
        let outcome = match outcome {
            Ok(outcome) if matches!(outcome.status, Status::Found | Status::Partial) => outcome,
            _ if inquiry.is_refining => return Ok(false),
            failure => {
                let (reason, claimed) = match failure {
                    Ok(mut outcome) => {
                        self.add_hints(
                            id,
                            &inquiry.behaviors,
                            &inquiry.compiled,
                            &mut outcome.reason,
                        );
                        (outcome.reason, outcome.claimed)
                    }
                    Err(cause) => (self.report_panic(goal, &cause), Vec::new()),
                };
                // The trouble may lie in planning from a target that is itself off the map.
                self.agents[id].footing.take_if(|it| it.is_on_map);
                let compiled = (goal, &*inquiry.behaviors);
                self.suffer_setback(id, compiled, reason, &claimed, inquiry.is_outdated)?;
                return Ok(false);
            }
        };
        let held = self.agents[id].course().filter(|_| inquiry.is_refining);
        let is_better = held.is_none_or(|it| outcome.cost < it.plan.cost - TOLERANCE);
        let is_adopted = is_better
            && self.is_still_wanted(id, scores, index)
            && match self.make_plan(id, (goal, &inquiry.behaviors), outcome) {
                Some(plan) => self.adopt(id, scores, (index, plan), inquiry.is_refining)?,
                None => self.reject(id, Fault::new(true, "a smart object of it is gone".into())),
            };
        if !is_final && (is_adopted || inquiry.is_refining) {
            inquiry.is_refining = true;
            self.agents[id].inquiry = Some(inquiry);
            self.end_refinement_in_time(id);
        }
        Ok(is_adopted)
    }

    /// A cheaper plan may replace the first only within `min_commit_time`.
    fn end_refinement_in_time(&mut self, id: AgentId) {
        let agent = &mut self.agents[id];
        let until = agent.course().map(|it| it.adopted_at + agent.settings.min_commit_time);
        let is_over = until.is_none_or(|until| has_come(until, agent.clock));
        agent.inquiry.take_if(|inquiry| inquiry.is_refining && is_over);
    }

    fn is_still_wanted(&mut self, id: AgentId, scores: &Scores, index: usize) -> bool {
        let agent = &mut self.agents[id];
        if agent.current_index(scores) == Some(index) {
            return agent.may_abort();
        }
        if agent.obstacle(scores, index).is_some() {
            return false;
        }
        let ceiling = scores.goals[index].utility + agent.settings.switch_margin + TOLERANCE;
        let is_passed =
            agent.best_rival(scores).is_some_and(|it| scores.goals[it].utility > ceiling);
        agent.detours += u32::from(is_passed);
        !is_passed || agent.detours > MOST_DETOURS
    }

    fn reject(&mut self, id: AgentId, fault: Fault) -> bool {
        let agent = &mut self.agents[id];
        agent.rejections += u32::from(!fault.is_lost_race);
        agent.rejection = fault.why;
        false
    }

    /// Checks a plan for the goal at `index` and follows it, or says that it did not.
    fn adopt(
        &mut self,
        id: AgentId,
        scores: &Scores,
        (index, plan): (usize, Plan),
        is_refinement: bool,
    ) -> Flow<bool> {
        let (game, behaviors, goal) = (self.game, &scores.behaviors, plan.goal);
        let Some(compiled) = behaviors.compiled_goal(index) else { return Ok(false) };
        if plan.steps.is_empty() {
            let why = "the goal's conditions give a different answer each time".into();
            return Ok(self.reject(id, Fault::new(true, why)));
        }
        let here = self.planning_position(id, game).0;
        let agent = &self.agents[id];
        let held = agent.intent.as_ref().filter(|it| it.goal == goal).map(|it| it.initial.clone());
        let adopted_at = agent.course().filter(|_| is_refinement).map(|it| it.adopted_at);
        let mut course = Course::new(plan, adopted_at.unwrap_or(agent.clock));
        let is_new_goal = held.is_none();
        let kept = held.or_else(|| agent.memory.initial(goal).cloned());
        let initial =
            kept.unwrap_or_else(|| self.fix_initial(id, behaviors, (goal, compiled), here));

        let keeps_step = self.carry_step_over(id, &mut course, &initial);
        if !keeps_step {
            let remainder = Remainder { course: &course, is_performing: false, waived: &[] };
            match self.verify(id, remainder, here, Some(&initial)) {
                Ok(reliance) => course.rely_on(reliance),
                Err(fault) => return self.still(id).map(|()| self.reject(id, fault)),
            }
        }
        self.still(id)?;
        if self.agents[id].has_verdict {
            // The step is about to change the facts that this plan starts from.
            return Ok(false);
        }
        if !keeps_step {
            self.end_step(id, Ending::Aborted("another plan took over".into()));
            self.still(id)?;
        }
        let old = self.agents[id].current_index(scores).filter(|_| is_new_goal);
        if old.is_some_and(|old| scores.goals[old].rating == Rating::Met) {
            self.achieve(id)?;
        }
        let claims = self.claims_of(id, behaviors, &course.plan);
        if !claims.iter().all(|claim| self.may_claim(id, claim.object)) {
            let fault = Fault::new(true, "a target was taken as it was adopted".into());
            return self.break_course(id, fault).map(|()| false);
        }
        claims.iter().for_each(|claim| self.claim(id, claim.object));
        let plan = course.plan.clone();
        let agent = &mut self.agents[id];
        let (compiled, course) = (compiled.clone(), Some(course));
        agent.intent = Some(Intent { goal, compiled, initial, course, wants_plan: false });
        (agent.planned, agent.detours) = (claims, 0);
        agent.retarget_walk();
        agent.memory.take_setback(goal);
        agent.memory.initials.retain(|it| it.0 != goal);
        self.settle_claims(id);
        self.trace(id, Sign::Adopted);
        if is_new_goal {
            self.outside(|game| game.emit(id, Event::GoalChanged(Some(goal))));
        }
        self.still(id)?;
        self.outside(|game| game.emit(id, Event::PlanFound(&plan)));
        self.still(id).map(|()| true)
    }

    /// Makes the running step the plan's first, if they are the same and the plan works so.
    fn carry_step_over(&mut self, id: AgentId, course: &mut Course, initial: &Initial) -> bool {
        let first = &course.plan.steps[0];
        let run = self.agents[id].run.as_ref();
        let has_same_target = |run: &Run| match (&run.step.target, &first.target) {
            (Value::Position(_), Value::Position(_)) if run.is_walking() => true,
            (old, new) => old == new,
        };
        let Some(run) = run.filter(|it| it.step.action == first.action && has_same_target(it))
        else {
            return false;
        };
        let (step, from, is_performing) = (run.step.id, run.from, !run.is_walking());
        let mut carried = course.clone();
        carried.distances[0] = run.distance;
        let waived = run.waived.clone();
        let remainder = Remainder { course: &carried, is_performing, waived: &waived };
        let Ok(reliance) = self.verify(id, remainder, from, Some(initial)) else { return false };
        Rc::make_mut(&mut carried.plan).steps[0].id = step;
        carried.rely_on(reliance);
        *course = carried;
        true
    }

    fn fix_initial(
        &mut self,
        id: AgentId,
        behaviors: &BehaviorSet,
        (goal, compiled): (NodeId, &CompiledGoal),
        here: Position,
    ) -> Initial {
        if compiled.initials.is_empty() {
            return Initial::new();
        }
        let snapshot = self.view(id, here);
        self.outside(|game| {
            let (state, mut asker) =
                (Simulation::new(&snapshot), Asker::new(game, id, behaviors, goal));
            let values = compiled.initials.iter().filter_map(|(key, node, caller)| {
                let context = Context { caller: *caller, ..Context::GOAL };
                Some((key.clone(), state.evaluate(node, context, &mut asker).ok()?))
            });
            values.collect()
        })
    }

    /// The places that a plan needs, each until the last step on its object.
    pub(crate) fn claims_of(
        &self,
        id: AgentId,
        behaviors: &BehaviorSet,
        plan: &Plan,
    ) -> SmallVec<[Claim; 2]> {
        let offers = &self.world(self.agents[id].world).offers;
        let mut claims = SmallVec::<[Claim; 2]>::new();
        for (at, step) in plan.steps.iter().enumerate() {
            let Some(object) = step.target.as_object() else { continue };
            if let Some(claim) = claims.iter_mut().find(|claim| claim.object == object) {
                claim.last_step = at;
            } else if (behaviors.find(step.action, &step.target, offers))
                .is_some_and(|(index, _)| behaviors.actions[index].action.claims_target)
            {
                claims.push(Claim { object, last_step: at });
            }
        }
        claims
    }
}
