//! What an agent does with a plan that its search has found.

use goap_planner::embed::{
    Algorithm, Context, Outcome, Position, Simulation, Status, TOLERANCE, Value,
};

use crate::behavior::{BehaviorSet, CompiledGoal};
use crate::decide::{ActivePlan, Fault, FirstStep, Initial, Rating, Scores};
use crate::host::{Event, Level};
use crate::ids::{AgentId, NodeId};
use crate::plan::{Plan, Step};
use crate::reason::{Cause, Reason};
use crate::runtime::checking::{claims_of, start_of, verify};
use crate::runtime::session::Flow;
use crate::runtime::steps::{achieve, break_plan, end_step};
use crate::runtime::{Session, Sign, State, planning_position, view};
use crate::search::{Improvement, Purpose, SearchRequest};

/// What came of offering a plan to an agent.
pub(super) enum Adoption {
    Adopted,
    /// Something has happened meanwhile that the agent must first take in.
    Overtaken,
    Rejected(Fault),
}

/// An outcome in the game's terms. `None` if a smart object of it has gone.
pub(in crate::runtime) fn make_plan(
    state: &mut State,
    id: AgentId,
    request: &SearchRequest,
    outcome: Outcome,
) -> Option<Plan> {
    let (cause, mut steps) = (Cause::of_search(&outcome), Vec::with_capacity(outcome.steps.len()));
    for step in outcome.steps {
        let offers = state.world.offers(state.agent(id).world());
        let action = request.behaviors().0.actions[step.action].def(&step.target, offers)?.node;
        let (target, cost, distance) = (step.target, step.cost, step.distance);
        steps.push(Step { id: state.new_step_id(), action, target, cost, distance });
    }
    let Outcome { status, cost, is_cheapest, earlier_costs, expansions, reason, .. } = outcome;
    Some(Plan {
        goal: request.goal(),
        status,
        steps,
        cost,
        is_cheapest,
        earlier_costs,
        expansions,
        reason,
        cause,
    })
}

/// Follows a first plan, or a refined one, if that is still wanted, and says whether it does. A search
/// that is not over goes on.
pub(super) fn consider(
    session: &mut Session<'_>,
    id: AgentId,
    (scores, index): (&Scores, usize),
    mut request: Box<SearchRequest>,
    (outcome, is_final): (Outcome, bool),
) -> Flow<bool> {
    let (agent, cost) = (session.agent(id), outcome.cost);
    let (now, algorithm) = (agent.now(), agent.settings().algorithm);
    let refined = agent.plan().filter(|_| !request.is_first()).cloned();
    let may_improve = !is_final && algorithm == Algorithm::Auto && outcome.status == Status::Found;
    let mut is_adopted = false;
    if refined.as_ref().is_none_or(|it| cost < it.plan().cost - TOLERANCE)
        && is_still_wanted(session, id, scores, index)
    {
        let adoption = match (make_plan(session, id, &request, outcome), refined) {
            (None, _) => Adoption::Rejected(Fault::new(true, Reason::SmartObjectGone)),
            (Some(plan), _) if plan.steps.is_empty() => {
                Adoption::Rejected(Fault::new(true, Reason::UnstableGoal))
            }
            (Some(plan), None) => {
                adopt(session, id, (scores, index), ActivePlan::new(plan, now, may_improve), true)?
            }
            (Some(plan), Some(old)) => {
                adopt(session, id, (scores, index), old.improved(plan, false), true)?
            }
        };
        match adoption {
            Adoption::Adopted => is_adopted = true,
            Adoption::Overtaken => {}
            Adoption::Rejected(mut fault) => {
                // Another may have reserved what it needed during the search.
                fault.is_lost_race |= session.world.has_reservations()
                    && matches!(request.purpose(), Purpose::FirstPlan { is_outdated: true });
                session.agent_mut(id).selector_mut().reject(fault);
            }
        }
    }
    if !is_final && (is_adopted || !request.is_first()) {
        *request.purpose_mut() = match may_improve {
            true => Purpose::Improving(Improvement {
                is_ahead: false,
                done: Vec::new(),
                to_beat: cost,
                may_interrupt: false,
            }),
            false => Purpose::Refining,
        };
        *session.agent_mut(id).search_mut() =
            Some(request).filter(|_| may_improve || algorithm == Algorithm::Anytime);
    }
    Ok(is_adopted)
}

fn is_still_wanted(state: &mut State, id: AgentId, scores: &Scores, index: usize) -> bool {
    let choice = state.agent(id).choice(scores);
    if choice.current() == Some(index) {
        return choice.step.may_abort();
    }
    let is_passed = choice.best_rival().is_some_and(|it| choice.clears(it, choice.utility(index)));
    choice.hindrance(index).is_none()
        && !(is_passed && state.agent_mut(id).selector_mut().take_detour())
}

/// Checks a plan for the goal at `index`, and follows it if it works. Unless it `may_interrupt`, it
/// must begin with any step that is running.
pub(super) fn adopt(
    session: &mut Session<'_>,
    id: AgentId,
    (scores, index): (&Scores, usize),
    mut plan: ActivePlan,
    may_interrupt: bool,
) -> Flow<Adoption> {
    let (behaviors, goal) = (&*scores.behaviors, plan.plan().goal);
    let Some(compiled) = behaviors.compiled_goal(index) else { return Ok(Adoption::Overtaken) };
    let (here, is_new_goal) =
        (planning_position(session, id).0, session.current_goal(id) != Some(goal));
    let initial = session.agent(id).selector().initial(goal).cloned();
    let initial =
        initial.unwrap_or_else(|| fix_initial(session, (id, behaviors, goal), compiled, here));
    let keeps_step = carry_step_over(session, id, &mut plan, &initial);
    if !keeps_step {
        if !may_interrupt && session.current_step(id).is_some() {
            return session.still(id).map(|()| Adoption::Overtaken);
        }
        match verify(session, id, &plan, &(here, FirstStep::default()), Some(&initial)) {
            Ok(reliance) => plan.confirm(reliance),
            Err(fault) => return session.still(id).map(|()| Adoption::Rejected(fault)),
        }
    }
    session.still(id)?;
    if session.agent(id).runner.is_decided() {
        // The step is about to change the facts that this plan starts from.
        return Ok(Adoption::Overtaken);
    }
    if !keeps_step {
        end_step(session, id, Reason::Replaced);
        session.still(id)?;
    }
    let old = session.agent(id).choice(scores).current().filter(|_| is_new_goal);
    if old.is_some_and(|old| scores.goals[old].rating == Rating::Met) {
        achieve(session, id)?;
    }
    let work = session.crew_step(id, plan.rest()).map(|it| it.1);
    if work.is_some() || session.job_of(id).is_some() {
        session.share_place(id, work.as_ref());
    }
    let claims = claims_of(session, id, &plan);
    if let Some(object) = session.agent_mut(id).take_precedence()
        && claims.iter().any(|claim| claim.object == object)
    {
        session.edit_claims(|all, _| all.make_room(id, object));
    }
    if !claims.iter().all(|claim| session.may_claim(id, claim.object)) {
        return break_plan(session, id, Reason::TargetTaken).map(|()| Adoption::Overtaken);
    }
    session.edit_claims(|all, _| all.plan(id, &claims));
    let (agent, shown) = (session.agent_mut(id), plan.plan().clone());
    agent.selector_mut().pursue(goal, compiled.clone(), initial, Some(plan));
    agent.retarget_walk();
    session.settle_claims(id);
    session.settle_promises(id);
    session.notify(id, Sign::Adopted);
    if is_new_goal {
        watch_for_undoing(session, id, behaviors, index);
        session.emit(id, Event::GoalChanged(Some(goal)));
    }
    session.still(id)?;
    session.emit(id, Event::PlanFound(&shown));
    session.still(id).map(|()| Adoption::Adopted)
}

/// Makes the running step the plan's first, if they are the same and the plan works so.
fn carry_step_over(
    session: &mut Session<'_>,
    id: AgentId,
    plan: &mut ActivePlan,
    initial: &Initial,
) -> bool {
    let (Some(running), first) = (session.agent(id).runner.step(), plan.next_step()) else {
        return false;
    };
    let has_same_target = match (&running.step().target, &first.target) {
        (Value::Position(_), Value::Position(_)) if running.is_walking() => true,
        (old, new) => old == new,
    };
    if running.step().action != first.action || !has_same_target {
        return false;
    }
    let (step, mut carried) = (running.step().id, plan.clone());
    carried.set_distance(0, running.distance());
    carried.replace_next(|first| first.id = step);
    let Some(start) = start_of(session, id) else { return false };
    let Ok(reliance) = verify(session, id, &carried, &start, Some(initial)) else { return false };
    carried.confirm(reliance);
    *plan = carried;
    true
}

pub(super) fn fix_initial(
    session: &mut Session<'_>,
    caller: (AgentId, &BehaviorSet, NodeId),
    compiled: &CompiledGoal,
    here: Position,
) -> Initial {
    if compiled.initials.is_empty() {
        return Initial::new();
    }
    let snapshot = view(session, caller.0, here);
    session.evaluate(caller, |host| {
        let values = compiled.initials.iter().filter_map(|(key, node, caller)| {
            let context = Context { caller: *caller, ..Context::GOAL };
            Some((key.clone(), Simulation::new(&snapshot).evaluate(node, context, host).ok()?))
        });
        values.collect()
    })
}

/// Warns, once, if the goal that has just been taken up keeps being undone by another.
fn watch_for_undoing(state: &mut State, id: AgentId, behaviors: &BehaviorSet, index: usize) {
    let (agent, goal) = (state.agent_mut(id), &behaviors.goals[index]);
    let now = agent.now();
    let undoer = (behaviors.goals.len() > 1)
        .then(|| agent.selector_mut().note_start(behaviors, now))
        .flatten();
    if let Some(undoer) =
        undoer.and_then(|it| behaviors.goal_index(it)).map(|it| &behaviors.goals[it])
        && state.world.is_first_undoing([&undoer.name, &goal.name])
    {
        let text = format!(
            "{0} keeps undoing the steps of {1}, so {1} starts over for ever. Lower a utility, or give \
            {0} a valid_when that does not hold meanwhile.",
            undoer.name, goal.name
        );
        state.world.say(Level::Warning, Some(goal.node), text);
    }
}
