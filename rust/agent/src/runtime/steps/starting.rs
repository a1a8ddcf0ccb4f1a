//! Begins a step that is ready, and gives a step its frame.

use goap_planner::embed::{Position, Value};

use super::ending::{finish_ended_step, turn_back};
use super::guarding::{after_hook, before_hook, list_needs, with_step};
use super::looking::find_losses;
use super::numbers::renew_speed;
use super::performing::{announce_arrival, perform, watch_await};
use super::walking::walk;
use crate::decide::ActivePlan;
use crate::execute::{ReadyStep, RunningStep, Stage};
use crate::ids::AgentId;
use crate::plan::{Ending, Step};
use crate::runtime::Session;
use crate::runtime::checking::{check_plan, claims_of};
use crate::runtime::routing::{no_path, survey};
use crate::runtime::session::Flow;

/// Runs the agent's step for one frame, beginning it if it is ready.
#[inline]
pub(in crate::runtime) fn run_step(session: &mut Session<'_>, id: AgentId, delta: f64) -> Flow {
    let runner = &mut session.agent_mut(id).runner;
    if runner.is_idle() {
        return Ok(());
    }
    if let Some(ready) = runner.take_ready() {
        begin(session, id, *ready, delta)?;
    }
    session.stats.running += 1;
    match session.agent(id).runner.active_step().map(RunningStep::stage) {
        Some(Stage::Walking(_)) => walk(session, id, delta)?,
        Some(Stage::Performing) => perform(session, id, delta, delta)?,
        Some(Stage::Awaiting) => watch_await(session, id),
        None => {}
    }
    let agent = session.agent_mut(id);
    agent.runner.keep_deadline(agent.schedule.now());
    finish_ended_step(session, id)
}

fn begin(session: &mut Session<'_>, id: AgentId, mut ready: ReadyStep, delta: f64) -> Flow {
    if ready.walk.is_none() {
        find_losses(session, id, &ready.step, &ready.action);
    }
    session.read_changes(id);
    if session.agent(id).plan().is_some_and(ActivePlan::is_in_doubt)
        && let Err(fault) = check_plan(session, id)?
    {
        return turn_back(session, id, fault.why);
    }
    let (time, agent) = (session.frame_time(id, delta), session.agent_mut(id));
    if let Some(planned) =
        agent.plan().map(ActivePlan::next_step).filter(|it| it.id == ready.step.id)
    {
        ready.step.target = planned.target.clone();
    }
    let (step, hook, stays) =
        (ready.step.clone(), ready.action.settings.hooks.start, ready.walk.is_none());
    let (began, commit_time) = (time.now - delta, agent.settings().min_commit_time);
    if commit_time > 0.0 {
        agent.schedule.wake_by(began + commit_time);
    }
    let is_its = |node| node == step.action || agent.selector().goal() == Some(node);
    let cooldowns = agent.selector().bars().cooldowns().iter().filter(|it| is_its(it.0));
    let cooled_at = cooldowns.map(|it| it.1).reduce(f64::max);
    agent.runner.spare_mut().note_start(time, cooled_at);
    agent.runner.begin(RunningStep::new(ready, began));
    agent.forget_rejections();
    list_needs(session, id);
    let before = hook.then(|| before_hook(session, id));
    session.outside(|game| game.start(id, &step, hook));
    before.inspect(|before| after_hook(session, id, before));
    session.still(id)?;
    if stays {
        return announce_arrival(session, id);
    }
    heed_start(session, id)?;
    renew_speed(session, id);
    session.still(id)
}

/// A step walks to the target that its `_start` wrote, and goes on if that broke later steps.
fn heed_start(session: &mut Session<'_>, id: AgentId) -> Flow {
    session.read_changes(id);
    let agent = session.agent(id);
    if agent.runner.is_decided() || !agent.plan().is_some_and(ActivePlan::is_in_doubt) {
        return Ok(());
    }
    let order = agent.order().filter(|it| it.target != Value::Null);
    let is_ordered = order.zip(session.current_step(id)).is_some_and(|it| it.0.is_done_by(it.1));
    let held = with_step(session, id, |view, host| view.target_fact(host)).flatten();
    if let Some(target @ (Value::Object(_) | Value::Position(_))) = held.filter(|_| !is_ordered) {
        redirect(session, id, target)?;
    }
    match check_plan(session, id)? {
        Err(fault) if fault.is_at_hand => turn_back(session, id, fault.why)?,
        Err(_) => {
            let agent = session.agent_mut(id);
            agent.plan_mut().into_iter().for_each(ActivePlan::break_later_steps);
            agent.runner.step_mut().into_iter().for_each(|it| it.guard_mut().note_broken_plan());
        }
        Ok(()) => {}
    }
    Ok(())
}

fn redirect(session: &mut Session<'_>, id: AgentId, target: Value) -> Flow {
    let Some(running) = session.agent(id).runner.step().filter(|it| it.step().target != target)
    else {
        return Ok(());
    };
    let (step, action) = (Step { target, ..running.step().clone() }, running.def().clone());
    let mut ready =
        ReadyStep { step, action, from: Position::default(), distance: 0.0, walk: None };
    let why = survey(session, id, &mut ready).err().map(|_| no_path(session, id, &ready.step));
    let agent = session.agent_mut(id);
    why.into_iter().for_each(|why| agent.runner.decide(Ending::Failure(why)));
    let Some(plan) = agent.plan_mut() else { return Ok(()) };
    plan.replace_next(|step| step.target = ready.step.target.clone());
    plan.set_distance(plan.next_index(), ready.distance);
    if let Some(step) = agent.runner.step_mut() {
        step.redirect(ready);
    }
    let mut claims =
        session.agent(id).plan().map(|plan| claims_of(session, id, plan)).unwrap_or_default();
    claims.retain(|claim| session.may_claim(id, claim.object));
    session.edit_claims(|all, _| all.plan(id, &claims));
    session.settle_claims(id);
    list_needs(session, id);
    session.still(id)
}
