//! Finds and measures the paths of an agent's walks.

use goap_planner::embed::{Leg, Position};

use super::session::Flow;
use super::views::{locate, planning_position};
use super::{Session, State};
use crate::behavior::ActionDef;
use crate::decide::{ActivePlan, Fault, Trigger};
use crate::execute::{ReadyStep, Stage};
use crate::host::Whereabouts;
use crate::ids::AgentId;
use crate::movement::{Lost, RouteQuery, Walk};
use crate::plan::Step;
use crate::reason::Reason;
use crate::settings::default_reach;

/// A step of the plan, by its index, whose walk has no path.
type Stranded = (Lost, usize);

pub(super) fn no_path(state: &State, id: AgentId, step: &Step) -> Reason {
    let action = state.action_of(id, step).map(|(_, def)| (*def.name).into()).unwrap_or_default();
    let target = step.target.as_object().and_then(|it| state.world.object(it));
    Reason::NoPath { action, target: target.map(|object| object.name.clone()) }
}

/// How near the action walks to its target; `None` if it does not walk.
pub(super) fn reach_of(state: &State, id: AgentId, action: &ActionDef) -> Option<f64> {
    let action = &action.rules.as_ref().ok()?.action;
    action.walks.then(|| action.reach.unwrap_or(default_reach(state.agent(id).settings().is_3d)))
}

fn route(session: &mut Session<'_>, walk: &mut Walk, query: RouteQuery) -> Result<f64, Lost> {
    let paths = session.paths.clone();
    session.outside(|game| paths.route(game, walk, query))
}

fn measure(session: &mut Session<'_>, id: AgentId, leg: &Leg) -> Result<f64, Lost> {
    let paths = session.paths.clone();
    session.outside(|game| paths.measure(game, id, leg))
}

/// Fills in where a step starts from, its walk and its `distance`.
pub(super) fn survey(
    session: &mut Session<'_>,
    id: AgentId,
    ready: &mut ReadyStep,
) -> Result<(), Lost> {
    let (from, is_at_target) = planning_position(session, id);
    ready.from = from;
    let Whereabouts::At(to) = locate(session, &ready.step.target) else { return Ok(()) };
    let Some(reach) = reach_of(session, id, &ready.action) else {
        ready.distance = from.distance_to(to);
        return Ok(());
    };
    let here = if is_at_target { session.scene().position(id).unwrap_or(from) } else { from };
    // What earlier games have left in the cache must not sway a deterministic one.
    let may_share = is_at_target && !session.settings.deterministic;
    let mut walk = Walk::new(here, reach);
    let cost = route(session, &mut walk, RouteQuery { agent: id, from: here, to, may_share })?;
    let leg = Leg { from, to, reach, is_first: false };
    ready.distance = if is_at_target { measure(session, id, &leg).unwrap_or(cost) } else { cost };
    ready.walk = Some(walk);
    Ok(())
}

/// Finds the running walk a new path if it needs one, and after a change of map measures the walks
/// still to come.
pub(super) fn review_walks(session: &mut Session<'_>, id: AgentId) -> Flow<Option<Fault>> {
    let Some(plan) = session.agent_mut(id).plan_mut() else { return Ok(None) };
    let (has_new_map, next) = (plan.is_unmeasured(), plan.next_index());
    plan.set_unmeasured(false);
    let mut result = reroute(session, id, has_new_map).map_err(|lost| (lost, next));
    if let Some(mut plan) =
        session.agent(id).plan().filter(|_| has_new_map && result.is_ok()).cloned()
    {
        // The step at hand is measured when it gets its path.
        result = measure_walks(session, id, &mut plan, next + 1);
        if let Some(own) = session.agent_mut(id).plan_mut() {
            plan.distances().iter().enumerate().for_each(|(at, &it)| own.set_distance(at, it));
        }
    }
    session.still(id)?;
    Ok(match result {
        Err((Lost::NoPath, at)) => (session.agent(id).plan())
            .map(|plan| Fault::new(at == next, no_path(session, id, &plan.plan().steps[at]))),
        Err((Lost::ForNow, _)) => {
            session.agent_mut(id).invalidate_distances();
            session.agent_mut(id).schedule.mark(Trigger::Timer);
            None
        }
        Ok(()) => None,
    })
}

fn reroute(session: &mut Session<'_>, id: AgentId, has_new_map: bool) -> Result<(), Lost> {
    let Some(step) = session.agent(id).runner.step() else { return Ok(()) };
    let Some(walk) = step.walk().filter(|walk| walk.wants_route() || has_new_map) else {
        return Ok(());
    };
    let (mut walk, target) = (walk.resumed(), step.step().target.clone());
    let (Some(from), Whereabouts::At(to)) =
        (session.scene().position(id), locate(session, &target))
    else {
        return Ok(());
    };
    route(session, &mut walk, RouteQuery { agent: id, from, to, may_share: false })?;
    if let Some(step) = session.agent_mut(id).runner.step_mut() {
        step.set_stage(Stage::Walking(walk));
    }
    Ok(())
}

/// Gives the plan's walks from the step at `first` on the `distance` that they have now.
pub(super) fn measure_walks(
    session: &mut Session<'_>,
    id: AgentId,
    plan: &mut ActivePlan,
    first: usize,
) -> Result<(), Stranded> {
    let (mut from, is_at_target): (Position, _) = planning_position(session, id);
    let (steps, next) = (plan.plan().clone(), plan.next_index());
    for (at, step) in steps.steps.iter().enumerate().skip(next) {
        let Some((_, action)) = session.action_of(id, step) else { break };
        let reach = reach_of(session, id, action);
        let (Some(reach), Whereabouts::At(to)) = (reach, locate(session, &step.target)) else {
            continue;
        };
        if at >= first {
            let leg = Leg { from, to, reach, is_first: at == next && !is_at_target };
            plan.set_distance(at, measure(session, id, &leg).map_err(|lost| (lost, at))?);
        }
        if from.distance_to(to) > reach {
            from = to;
        }
    }
    Ok(())
}
