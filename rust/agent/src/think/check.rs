//! Replays the rest of a plan against the present facts.

use std::rc::Rc;

use goap_planner::embed::{
    Action, Context, ObjectId, Position, Refusal, Simulation, Snapshot, Status, Targeting,
    Unavailable, Value,
};
use smallvec::SmallVec;

use super::score::first_unmet;
use crate::agent::{Course, Initial};
use crate::behavior::{BehaviorSet, Reads};
use crate::ids::AgentId;
use crate::plan::{Ending, Fault, Step};
use crate::searching::Asker;
use crate::session::{Flow, Session};

/// The objects that a plan relies on.
#[derive(Debug, Default)]
pub(super) struct Reliance {
    pub objects: SmallVec<[ObjectId; 4]>,
    pub any_object: bool,
    /// The steps, by index, whose `target_fact` now holds another position.
    moved: Vec<(usize, Value)>,
}

impl Reliance {
    fn add(&mut self, value: &Value) {
        self.objects.extend(value.as_object().filter(|id| !self.objects.contains(id)));
    }

    fn note(
        &mut self,
        reads: &Reads,
        state: &Simulation<'_>,
        context: Context<'_>,
        asker: &mut Asker<'_>,
    ) {
        self.any_object |= reads.any_object;
        for holder in &reads.holders {
            self.add(&state.evaluate(holder, context, asker).unwrap_or_default());
        }
    }
}

impl Course {
    pub(super) fn rely_on(&mut self, reliance: Reliance) {
        (self.objects, self.any_object) = (reliance.objects, reliance.any_object);
        for (index, target) in reliance.moved {
            Rc::make_mut(&mut self.plan).steps[index].target = target;
        }
    }
}

/// The rest of a plan, and how far its first step has come.
pub(super) struct Remainder<'a> {
    pub course: &'a Course,
    pub is_performing: bool,
    /// The requirements of its first step that the step itself has made false.
    pub waived: &'a [usize],
}

impl Session<'_> {
    /// Checks the plan if it is in doubt, and gives it up if it does not work.
    pub(crate) fn review_course(&mut self, id: AgentId) -> Flow {
        if self.agents[id].course().is_some_and(|course| course.in_doubt) {
            self.guard_spending(id)?;
        }
        let agent = &mut self.agents[id];
        let uses_script = agent.intent.as_ref().is_some_and(|intent| intent.compiled.uses_script);
        let is_unfathomable = agent.run.as_ref().is_some_and(|run| run.writes_facts_itself());
        let Some(course) = agent.course_mut() else { return Ok(()) };
        let in_doubt = (course.in_doubt || uses_script) && !is_unfathomable;
        let mut fault = self.measure_walks(id)?.err();
        if fault.is_none() && in_doubt {
            fault = self.check_course(id)?.err();
        }
        let Some(fault) = fault else { return Ok(()) };
        let agent = &mut self.agents[id];
        if agent.run.is_some() && !fault.is_at_hand {
            // The step goes on, since the new plan may well begin with it.
            if let Some(course) = agent.course_mut() {
                course.is_broken = true;
            }
            return Ok(());
        }
        self.break_course(id, fault)
    }

    /// Drops the plan and its running step. The goal and the claims stay, for the next plan.
    pub(crate) fn break_course(&mut self, id: AgentId, fault: Fault) -> Flow {
        self.end_step(id, Ending::Aborted(fault.why.clone()));
        let agent = &mut self.agents[id];
        agent.drop_course();
        agent.rejections += 1;
        agent.rejection = fault.why;
        self.still(id)
    }

    /// Checks the plan that the agent follows.
    pub(crate) fn check_course(&mut self, id: AgentId) -> Flow<Result<(), Fault>> {
        let game = self.game;
        let agent = &mut self.agents[id];
        let Some(course) = agent.course_mut() else { return Ok(Ok(())) };
        course.in_doubt = false;
        let course = course.clone();
        let running = agent.run.as_ref().map(|run| (run.from, !run.is_walking()));
        let (here, is_performing) =
            running.unwrap_or_else(|| (self.planning_position(id, game).0, false));
        let waived = self.agents[id].run.as_ref().map(|run| run.waived.clone()).unwrap_or_default();
        let remainder = Remainder { course: &course, is_performing, waived: &waived };
        let verdict = self.verify(id, remainder, here, None);
        self.still(id)?;
        Ok(verdict.map(|mut reliance| {
            let agent = &mut self.agents[id];
            let Some(course) = agent.course_mut() else { return };
            if is_performing {
                // What the step has freed is no longer read, yet its effects may need the remains.
                course.objects.iter().for_each(|&object| reliance.add(&Value::Object(object)));
            }
            course.is_broken = false;
            course.rely_on(reliance);
            agent.retarget_walk();
        }))
    }

    /// Replays a remainder from `here`, with `initial` in place of the values that the agent holds.
    pub(super) fn verify(
        &mut self,
        id: AgentId,
        remainder: Remainder<'_>,
        here: Position,
        initial: Option<&Initial>,
    ) -> Result<Reliance, Fault> {
        let (game, course) = (self.game, remainder.course);
        let behaviors = self.refresh_behaviors(id);
        let goal = behaviors.goal_index(course.plan.goal);
        if let Some(compiled) = goal.and_then(|index| behaviors.compiled_goal(index)) {
            self.refresh_counted(id, &compiled.relies_on, game);
        }
        let mut actions = SmallVec::<[usize; 8]>::new();
        for (at, step) in course.plan.steps[course.next..].iter().enumerate() {
            let is_exempt = at == 0 && remainder.is_performing;
            match self.find_action(id, &behaviors, step, is_exempt) {
                Ok(index) => actions.push(index),
                Err(_) if is_exempt => return Ok(Reliance::default()),
                Err(why) => return Err(Fault::new(at == 0, why)),
            }
        }
        let mut snapshot = self.view_for(id, course.plan.goal, here);
        if let Some(initial) = initial {
            snapshot.initial.clone_from(initial);
        }
        self.outside(|game| {
            let asker = Asker::new(game, id, &behaviors, course.plan.goal);
            Replay { behaviors: &behaviors, goal, snapshot: &snapshot, asker }
                .run(&remainder, &actions)
        })
    }

    /// The planner's index for a step's action, if the agent still has it for that target.
    fn find_action(
        &mut self,
        id: AgentId,
        behaviors: &Rc<BehaviorSet>,
        step: &Step,
        is_performing: bool,
    ) -> Result<usize, String> {
        let (game, world) = (self.game, self.agents[id].world);
        self.locate_target(&step.target, game);
        let found = behaviors.find(step.action, &step.target, &self.world(world).offers);
        let (index, _) = found.ok_or("an action of the plan is gone or disabled")?;
        let action = &behaviors.actions[index].action;
        if let (Targeting::Group(group), Value::Object(target)) = (&action.targeting, &step.target)
            && !is_performing
        {
            self.refresh_group(*group, game);
            if !self.world(world).groups.members(*group).contains(target) {
                return Err(format!("the target of {} is gone from \"{group}\"", action.name));
            }
        }
        Ok(index)
    }
}

/// Where a step's target is now, if it is a position that its fact has since replaced with another.
fn moved_target(
    action: &Action,
    state: &Simulation<'_>,
    context: Context<'_>,
    asker: &mut Asker<'_>,
) -> Option<Value> {
    let (Targeting::Fact(fact), Value::Position(_)) = (&action.targeting, context.target) else {
        return None;
    };
    let held = state.evaluate(&fact.root, context, asker).ok()?;
    (matches!(held, Value::Position(_)) && held != *context.target).then_some(held)
}

struct Replay<'a> {
    behaviors: &'a BehaviorSet,
    goal: Option<usize>,
    snapshot: &'a Snapshot,
    asker: Asker<'a>,
}

impl Replay<'_> {
    fn run(&mut self, remainder: &Remainder<'_>, actions: &[usize]) -> Result<Reliance, Fault> {
        let Course { plan, next, distances, .. } = remainder.course;
        let mut state = Simulation::new(self.snapshot);
        let mut reliance = Reliance::default();
        for (at, &index) in actions.iter().enumerate() {
            let (target, distance) = (&plan.steps[next + at].target, distances[next + at]);
            let slot = &self.behaviors.actions[index];
            let eased =
                (at == 0 && !remainder.is_performing && !remainder.waived.is_empty()).then(|| {
                    let lines = slot.action.requires.iter().enumerate();
                    let kept = lines.filter(|it| !remainder.waived.contains(&it.0));
                    Action {
                        requires: kept.map(|it| it.1.clone()).collect(),
                        ..Action::clone(&slot.action)
                    }
                });
            let (action, asker) = (eased.as_ref().unwrap_or(&slot.action), &mut self.asker);
            let is_performing = at == 0 && remainder.is_performing;
            let context = Context::step(index, target, distance);
            let moved =
                if is_performing { None } else { moved_target(action, &state, context, asker) };
            reliance.moved.extend(moved.clone().map(|target| (next + at, target)));
            let target = moved.as_ref().unwrap_or(target);
            reliance.add(target);
            reliance.note(&slot.rules.reads, &state, Context::step(index, target, distance), asker);
            let taken = if is_performing {
                if state.apply(index, action, target, distance, asker).is_err() {
                    // Only the step's end can tell what it will come to.
                    return Ok(reliance);
                }
                Ok(())
            } else {
                (state.permits(index, action, target, distance, asker))
                    .and_then(|_| state.apply(index, action, target, distance, asker))
            };
            taken.map_err(|refusal| self.fault(at == 0, (index, action), target, refusal))?;
        }
        if let Some(rules) =
            self.goal.and_then(|index| self.behaviors.goals[index].rules.as_ref().ok())
        {
            reliance.note(&rules.reads, &state, Context::GOAL, &mut self.asker);
            if plan.status == Status::Found
                && let Some(line) = first_unmet(&state, &rules.goal.conditions, &mut self.asker)
            {
                let why =
                    format!("the plan no longer leads to {}", rules.goal.conditions[line].text);
                return Err(Fault::new(false, why));
            }
        }
        Ok(reliance)
    }

    fn fault(
        &self,
        is_at_hand: bool,
        (index, action): (usize, &Action),
        target: &Value,
        refusal: Refusal,
    ) -> Fault {
        let (name, whom) = (&action.name, || self.snapshot.describe(target));
        let why = match refusal {
            Refusal::Target => match self.snapshot.availability(index, action, target) {
                Err(Unavailable::Claimed(holders)) => {
                    let why = format!("{} is claimed by {holders}", whom());
                    return Fault { is_at_hand, is_lost_race: true, why };
                }
                Err(Unavailable::Unnoticed) => format!("the agent has forgotten {}", whom()),
                _ => format!("{name} has lost its target"),
            },
            Refusal::Requirement(line) => format!("{name} needs {}", action.requires[line].text),
            Refusal::Lambda(_) => format!("a lambda of {name} refuses"),
            Refusal::Cost => format!("the cost of {name} is negative or has no answer"),
            Refusal::Effect(cause) => format!("an effect of {name} has no answer: {cause}"),
            Refusal::NoPath | Refusal::Later => format!("{name} has no path to {}", whom()),
        };
        Fault::new(is_at_hand, why)
    }
}
