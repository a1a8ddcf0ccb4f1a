//! Checks plans against the present facts, and works out the places that they need.

use goap_planner::embed::Position;
use smallvec::SmallVec;

use super::routing::remaining_walk;
use super::session::Flow;
use super::views::{locate_groups, locate_held, planning_position, planning_view, with_goal};
use super::{Session, State, refresh_behaviors};
use crate::decide::{ActivePlan, Fault, FirstStep, Initial, PlanValidator, Reliance, find_actions};
use crate::ids::AgentId;
use crate::reason::Reason;
use crate::world::Claim;

/// Where a running step began, and how far it has come.
pub(super) fn start_of(session: &mut Session<'_>, id: AgentId) -> Option<(Position, FirstStep)> {
    let (remaining, step) = (remaining_walk(session, id), session.agent(id).runner.step()?);
    let waived = step.guard().waived().clone();
    Some((
        step.from(),
        FirstStep { is_performing: step.is_performing(), waived, remaining, is_relief: false },
    ))
}

/// Whether the agent walks to a smart object that has gone, and its action with it, out of sight.
/// Nothing can be told of the plan until it arrives.
pub(super) fn is_misled(state: &State, id: AgentId) -> bool {
    let Some(step) = state.agent(id).runner.step().filter(|it| it.is_walking()) else {
        return false;
    };
    step.step().target.as_object().is_some_and(|target| {
        state.belief(id, target).is_some_and(|it| !it.absent)
            && step.action().is_some_and(|it| it.is_offered)
            && state.action_of(id, step.step()).is_none()
    })
}

/// Checks the plan that the agent follows.
pub(super) fn check_plan(session: &mut Session<'_>, id: AgentId) -> Flow<Result<(), Fault>> {
    let Some(plan) = session.agent_mut(id).plan_mut() else { return Ok(Ok(())) };
    plan.set_in_doubt(false);
    let plan = plan.clone();
    if is_misled(session, id) {
        return Ok(Ok(()));
    }
    let running = start_of(session, id);
    let start = running.unwrap_or_else(|| (planning_position(session, id).0, FirstStep::default()));
    let verdict = verify(session, id, &plan, &start, None);
    session.still(id)?;
    Ok(verdict.map(|mut reliance| {
        let agent = session.agent_mut(id);
        let Some(plan) = agent.plan_mut() else { return };
        if start.1.is_performing {
            // What the step has freed is no longer read, yet its effects may need the remains.
            plan.objects().iter().for_each(|&object| reliance.add(Some(object)));
        }
        plan.confirm(reliance);
        agent.retarget_walk();
        session.settle_promises(id);
    }))
}

/// Replays the rest of a plan from a start, with `initial` in place of the agent's own values.
pub(super) fn verify(
    session: &mut Session<'_>,
    id: AgentId,
    plan: &ActivePlan,
    (here, first): &(Position, FirstStep),
    initial: Option<&Initial>,
) -> Result<Reliance, Fault> {
    let (behaviors, goal) = (refresh_behaviors(session, id), plan.plan().goal);
    let compiled = behaviors.goal_index(goal).and_then(|it| behaviors.compiled_goal(it));
    if let Some(compiled) = compiled {
        locate_groups(session, id, &compiled.relies_on);
    }
    let (scene, world) = (session.scene(), session.agent(id).world());
    let State { agents, world: store, .. } = &mut **session;
    let Some(actions) =
        find_actions((store, world, &agents[id].knowledge), scene, &behaviors, plan, first)?
    else {
        return Ok(Reliance::default());
    };
    let uses_here = actions.iter().any(|&it| behaviors.actions[it].rules.reads.uses_here);
    if let Some(compiled) = compiled.filter(|it| uses_here || it.is_polled) {
        let targets = plan.rest().iter().filter_map(|it| it.target.as_object());
        locate_held(session, id, &compiled.relies_on, targets);
    }
    let crew = session.crew_step(id, plan.rest());
    let job = crew.as_ref().and_then(|it| session.crews.find(&it.1));
    if let Some(((step, ..), job)) =
        crew.as_ref().zip(job).filter(|it| !it.1.is_open_to(id) && !first.is_relief)
    {
        let why =
            Reason::CrewIsFull { action: job.work.action.clone(), members: session.name_crew(job) };
        return Err(Fault { is_at_hand: step.id == plan.next_step().id, is_lost_race: true, why });
    }
    let mut snapshot = with_goal(session, id, goal, planning_view(session, id, *here, job));
    initial.into_iter().for_each(|initial| snapshot.initial.clone_from(initial));
    let validator = PlanValidator { snapshot: &snapshot, plan, first, actions: &actions };
    session.evaluate((id, &behaviors, goal), |host| validator.run(host))
}

/// The places that the rest of a plan needs, each until the last step on its object.
pub(super) fn claims_of(state: &State, id: AgentId, plan: &ActivePlan) -> SmallVec<[Claim; 2]> {
    let mut claims = SmallVec::<[Claim; 2]>::new();
    for (at, step) in plan.plan().steps.iter().enumerate() {
        let Some(object) = step.target.as_object() else { continue };
        let rules = || state.action_of(id, step).and_then(|(_, def)| def.usable());
        if let Some(claim) = claims.iter_mut().find(|claim| claim.object == object) {
            claim.last_step = at;
        } else if rules().is_some_and(|it| it.action.claims_target) {
            claims.push(Claim { object, last_step: at });
        }
    }
    // An object that is only believed in has no places.
    let is_real =
        |object| state.world.node_of(object).is_some() || state.belief(id, object).is_none();
    claims.retain(|claim| claim.last_step >= plan.next_index() && is_real(claim.object));
    claims
}
