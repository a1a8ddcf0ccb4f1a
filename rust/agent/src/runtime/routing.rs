//! Finds and measures the paths of an agent's walks.

use goap_planner::embed::{Bulk, Context, Leg, Position, Simulation, Value};

use super::passages::{barred_along, has_passages, passages};
use super::session::Flow;
use super::views::{locate, locate_reads, own_reach, planning_position, view};
use super::{Session, State};
use crate::behavior::ActionDef;
use crate::decide::{ActivePlan, Fault, Trigger};
use crate::execute::{ReadyStep, Stage};
use crate::host::Whereabouts;
use crate::ids::AgentId;
use crate::movement::{Lost, Walk, Walker};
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

/// The walk that an action takes to a target; `None` if it takes none, or the target is nowhere.
pub(super) fn leg_of(
    session: &mut Session<'_>,
    id: AgentId,
    (action, target): (&ActionDef, &Value),
    from: Position,
) -> Option<Leg> {
    let rules = action.rules.as_ref().ok().filter(|it| it.action.walks)?;
    let Whereabouts::At(to) = locate(session, id, target) else { return None };
    let given = rules.action.reach_given(rules.action.reach_from.as_ref().and_then(|reach| {
        locate_reads(session, id, &rules.reads, target);
        let (snapshot, behaviors) =
            (view(session, id, from), session.agent(id).behaviors()?.clone());
        session.evaluate((id, &behaviors, action.node), |host| {
            let context = Context { target, ..Context::GOAL };
            Simulation::new(&snapshot).evaluate(&reach.root, context, host).ok()?.as_number()
        })
    }));
    let bulk = || {
        target.as_object().and_then(|it| {
            session.belief(id, it).or(session.world.object(it))?.bulk.as_deref().copied()
        })
    };
    // Positions are 32-bit, so no walker can be relied on to land on an exact spot.
    let reach =
        given.unwrap_or_else(|| own_reach(session, id)).max(default_reach(to.is_3d) / 4000.0);
    Some(Leg { from, to, reach, edges: Bulk::edges(bulk().as_ref(), given) })
}

/// All that the agent can walk on. `here` is given if a path is to begin where its actor stands.
pub(super) fn walker(
    session: &mut Session<'_>,
    id: AgentId,
    here: Option<Position>,
) -> Result<Walker, Lost> {
    let (actor, scene) = (session.agent(id).actor(), session.scene());
    session.world.measure_once(actor, scene);
    let (reach, passages) = (own_reach(session, id), passages(session, id));
    session.outside(|game| {
        let mut walker = Walker::new(game, id, reach).ok_or(Lost::ForNow)?;
        walker.passages = passages;
        here.into_iter().for_each(|here| walker.stand_at(game, here));
        Ok(walker)
    })
}

/// The same for a step that is taken now.
fn walker_for(
    session: &mut Session<'_>,
    id: AgentId,
    step: &Step,
    here: Option<Position>,
) -> Result<Walker, Lost> {
    let (walker, barred) =
        (walker(session, id, here)?, barred_along(session, id, std::slice::from_ref(step)));
    Ok(barred.first().map(|it| walker.barring(it)).unwrap_or(walker))
}

/// What is left of the running step's `distance`, if it walks.
pub(super) fn remaining_walk(session: &mut Session<'_>, id: AgentId) -> Option<f64> {
    let step = session.agent(id).runner.step().filter(|it| it.is_walking())?;
    step.def().usable().filter(|it| it.reads.uses_distance)?;
    let Whereabouts::At(target) = locate(session, id, &step.step().target.clone()) else {
        return None;
    };
    session.agent(id).runner.step()?.walk()?.remaining(session.scene().position(id)?, target)
}

/// Fills in where a step starts from, its walk and its `distance`.
pub(super) fn survey(
    session: &mut Session<'_>,
    id: AgentId,
    ready: &mut ReadyStep,
) -> Result<(), Lost> {
    let ((from, stands_at), scene) = (planning_position(session, id), session.scene());
    ready.from = from;
    let Whereabouts::At(to) = locate(session, id, &ready.step.target) else { return Ok(()) };
    if !ready.action.usable().is_some_and(|it| it.action.walks) {
        ready.distance = from.distance_to(to);
        return Ok(());
    }
    for object in ready.step.target.as_object().into_iter().chain([session.agent(id).actor()]) {
        session.world.measure_again(object, scene);
    }
    let walker = walker_for(session, id, &ready.step, stands_at.is_none().then_some(from))?;
    let Some(leg) =
        leg_of(session, id, (&ready.action, &ready.step.target), stands_at.unwrap_or(from))
    else {
        return Ok(());
    };
    // What earlier games have left in the cache must not sway a deterministic one.
    let may_share = stands_at.is_some() && !session.settings.deterministic;
    let (mut walk, paths) = (Walk::new(leg), session.paths.clone());
    ready.distance = session.outside(|game| {
        let cost = paths.route((game, &walker), &mut walk, &leg, may_share)?;
        let planned = (stands_at.is_some() && cost > 0.0)
            .then(|| paths.measure(game, &walker, &Leg { from, ..leg }));
        Ok(planned.and_then(Result::ok).map_or(cost, |it| it.cost))
    })?;
    ready.walk = Some(walk);
    Ok(())
}

/// Finds the running walk a new path if it needs one, and after a change of map measures the walks
/// still to come.
pub(super) fn review_walks(session: &mut Session<'_>, id: AgentId) -> Flow<Option<Fault>> {
    if let Some(plan) = session.agent(id).plan().filter(|_| has_passages(session, id)).cloned() {
        let barred = barred_along(session, id, plan.rest());
        session.still(id)?;
        if session.agent_mut(id).plan_mut().is_some_and(|it| it.note_barred(barred)) {
            session.agent_mut(id).invalidate_distances();
        }
    }
    let Some(plan) = session.agent_mut(id).plan_mut() else { return Ok(None) };
    let (has_new_map, next) = (plan.is_unmeasured(), plan.next_index());
    plan.set_unmeasured(false);
    let mut result = reroute(session, id).map_err(|lost| (lost, next));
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

pub(super) fn reroute(session: &mut Session<'_>, id: AgentId) -> Result<(), Lost> {
    let Some(step) = session.agent(id).runner.step() else { return Ok(()) };
    let Some((walk, from)) =
        step.walk().filter(|it| it.wants_route()).zip(session.scene().position(id))
    else {
        return Ok(());
    };
    let (mut walk, action, closer, step) =
        (walk.resumed(), step.def().clone(), step.closer, step.step().clone());
    let (walker, paths) = (walker_for(session, id, &step, Some(from))?, session.paths.clone());
    let Some(leg) = leg_of(session, id, (&action, &step.target), from) else { return Ok(()) };
    let leg = closer.map_or(leg, |reach| Leg { reach, edges: None, ..leg });
    session.outside(|game| paths.route((game, &walker), &mut walk, &leg, false))?;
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
    let (steps, next) = (plan.plan().clone(), plan.next_index());
    if first >= steps.steps.len() {
        return Ok(());
    }
    let (mut from, paths, mut known) =
        (planning_position(session, id).0, session.paths.clone(), None);
    let barred = barred_along(session, id, &steps.steps[next..]);
    for (at, step) in steps.steps.iter().enumerate().skip(next) {
        let Some(action) = session.action_of(id, step).map(|it| it.1.clone()) else { break };
        let Some(leg) = leg_of(session, id, (&action, &step.target), from) else { continue };
        let running =
            session.agent(id).runner.step().and_then(|it| it.walk()).filter(|_| at < first);
        if let Some(end) = running.and_then(Walk::end) {
            from = end;
            continue;
        }
        let walker = match &known {
            Some(walker) => walker,
            None => known.insert(walker(session, id, None).map_err(|lost| (lost, at))?),
        };
        let barring = barred.get(at - next).map(|it| walker.barring(it));
        let walked =
            session.outside(|game| paths.measure(game, barring.as_ref().unwrap_or(walker), &leg));
        // The step at hand is judged when it gets its path.
        let walked = if at < first {
            walked.unwrap_or(leg.straight())
        } else {
            walked.map_err(|lost| (lost, at))?
        };
        if at >= first {
            plan.set_distance(at, walked.cost);
        }
        from = walked.end;
    }
    Ok(())
}
