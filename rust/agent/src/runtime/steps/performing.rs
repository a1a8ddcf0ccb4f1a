//! A step's frames after its walk.

use goap_planner::embed::Leg;

use super::ending::{guard_spending, turn_back};
use super::guarding::{
    after_hook, before_hook, is_ahead_of_others, lost_object, shortage, with_step,
};
use super::numbers::fix_timing;
use super::throughout::broken_condition;
use crate::decide::Trigger;
use crate::execute::RunningStep;
use crate::host::{Event, Whereabouts};
use crate::ids::AgentId;
use crate::plan::Ending;
use crate::reason::Reason;
use crate::runtime::routing::leg_of;
use crate::runtime::session::Flow;
use crate::runtime::{Session, State};

/// Tells the game that the step is about to perform, unless it has been told how it ends.
pub(super) fn announce_arrival(session: &mut Session<'_>, id: AgentId) -> Flow {
    if let Some(step) = session.agent(id).runner.active_step().map(|it| it.step().clone()) {
        session.emit(id, Event::StepArrived(&step));
    }
    session.still(id)
}

/// Performs for a frame, of which the walk has left `available` seconds.
#[inline(never)]
pub(super) fn perform(session: &mut Session<'_>, id: AgentId, delta: f64, available: f64) -> Flow {
    if let Some(why) = lost_object(session, id).or_else(|| broken_condition(session, id)) {
        return turn_back(session, id, why);
    }
    let is_early = is_ahead_of_others(session, id);
    if !may_work(session, id, is_early) {
        return Ok(());
    }
    fix_timing(session, id);
    let Some((hooks, timing)) =
        session.agent(id).runner.active_step().map(|it| (it.def().settings.hooks, it.timing()))
    else {
        return Ok(());
    };
    let time = session.frame_time(id, delta);
    if hooks.perform {
        guard_spending(session, id)?;
        let Some(step) = session.current_step(id).cloned() else { return Ok(()) };
        let before = before_hook(session, id);
        let performed = session.outside(|game| game.perform(id, &step, delta));
        after_hook(session, id, &before);
        session.agent_mut(id).runner.note_performed(performed, time, available);
        return Ok(());
    }
    let is_over = session.agent_mut(id).runner.wait(time, available);
    if has_strayed(session, id, is_over) {
        return turn_back(session, id, Reason::OutOfReach);
    }
    if is_over || timing.duration < 0.0 && has_met_assignments(session, id) {
        session.agent_mut(id).runner.decide(Ending::Success);
    }
    Ok(())
}

/// Whether the step is not held up. One who comes late to a crew takes up the work where it stands.
#[inline]
fn may_work(state: &mut State, id: AgentId, is_early: bool) -> bool {
    let is_short = is_early || state.hands_missing(id) > 0;
    let members = state.job_of(id).into_iter().flat_map(|it| &it.members);
    let steps =
        members.filter(|it| state.is_at_work(it)).filter_map(|it| state.agent(it.0).runner.step());
    let (performed, agent) =
        (steps.map(RunningStep::performed).fold(0.0, f64::max), state.agent_mut(id));
    if let Some(step) = agent.runner.step_mut().filter(|it| it.is_held_up() != is_short) {
        step.set_held_up(is_short.then(|| agent.schedule.now()));
        step.catch_up(performed);
        agent.runner.spare_mut().clear();
        agent.schedule.mark(Trigger::Timer);
    }
    agent.runner.step_mut().filter(|_| !is_short).into_iter().for_each(RunningStep::note_work);
    !is_short
}

/// Watches over a step whose script goes on by itself.
pub(super) fn watch_await(session: &mut Session<'_>, id: AgentId) {
    let why = lost_object(session, id).or_else(|| shortage(session, id));
    if let Some(why) = why.or_else(|| broken_condition(session, id)) {
        session.agent_mut(id).runner.decide(Ending::Aborted(why));
    }
}

fn has_met_assignments(session: &mut Session<'_>, id: AgentId) -> bool {
    let sides = with_step(session, id, |view, host| view.sides(host));
    sides
        .zip(session.agent_mut(id).runner.step_mut())
        .is_some_and(|(sides, step)| step.has_met_assignments(sides))
}

fn has_strayed(session: &mut Session<'_>, id: AgentId, is_over: bool) -> bool {
    let Some(step) = session.agent(id).runner.step().filter(|it| it.minds_distance(is_over)) else {
        return false;
    };
    let (action, target) = (step.def().clone(), step.step().target.clone());
    let leg =
        session.scene().position(id).and_then(|here| leg_of(session, id, (&action, &target), here));
    // It is the real target that must be near, whatever the agent believes.
    let scene = session.scene();
    let leg = leg.map(|leg| match session.world.locate_target(&target, scene) {
        Whereabouts::At(to) => Leg { to, ..leg },
        _ => leg,
    });
    leg.zip(session.agent_mut(id).runner.step_mut())
        .is_some_and(|(leg, step)| step.has_strayed(&leg))
}
