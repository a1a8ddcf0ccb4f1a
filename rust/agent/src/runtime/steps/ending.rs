//! The end of a step, which every start comes to exactly once, and of the plan or goal behind it.

use super::effects::write_effects;
use super::guarding::shortage;
use super::looking::look_back;
use crate::decide::{Fault, Trigger};
use crate::execute::RunningStep;
use crate::host::Event;
use crate::ids::{AgentId, NodeId};
use crate::plan::Ending;
use crate::reason::{Dropped, Reason};
use crate::runtime::scoring::is_goal_met;
use crate::runtime::session::Flow;
use crate::runtime::{Session, Sign, State};
use crate::search::Purpose;

/// Ends the step if it has been told how, and its goal if that is then met.
#[inline]
pub(in crate::runtime) fn finish_ended_step(session: &mut Session<'_>, id: AgentId) -> Flow {
    if session.agent(id).runner.is_decided() { finish_step_and_goal(session, id) } else { Ok(()) }
}

#[inline(never)]
fn finish_step_and_goal(session: &mut Session<'_>, id: AgentId) -> Flow {
    finish_step(session, id, true);
    session.still(id)?;
    if is_goal_met(session, id) { achieve(session, id) } else { session.still(id) }
}

/// Ends the running step, if there is one: as it has been told to, or else by aborting it.
pub(in crate::runtime) fn end_step(session: &mut Session<'_>, id: AgentId, why: Reason) {
    let runner = &mut session.agent_mut(id).runner;
    let was_decided = runner.is_decided();
    runner.decide(Ending::Aborted(why));
    finish_step(session, id, was_decided);
}

/// A step that the caller aborts leaves the plan to the caller.
fn finish_step(session: &mut Session<'_>, id: AgentId, was_decided: bool) {
    let Some(step) = session.agent(id).runner.step() else { return };
    if step.walk().is_some_and(|walk| walk.has_moved()) {
        session.outside(|game| game.stand(id, None));
    }
    write_effects(session, id);
    let agent = session.agent_mut(id);
    let now = agent.now();
    let Some((step, ending)) = agent.runner.finish(now) else { return };
    if let Some(action) = step.action().filter(|_| !step.def().settings.apply_effects) {
        session.carry_as_written(id, action);
    }
    session.notify(id, Sign::StepEnded(&step, &ending));
    match &ending {
        Ending::Success => move_on(session, id, &step),
        Ending::Failure(why) => bar(session, id, &step, why),
        Ending::Aborted(_) if was_decided => {
            session.agent_mut(id).drop_plan();
            session.agent_mut(id).schedule.mark(Trigger::StepEnded);
        }
        Ending::Aborted(_) => {}
    }
    session.settle_promises(id);
    let hook = step.def().settings.hooks.stop && step.has_hooks();
    session.outside(|game| game.stop(id, step.step(), &ending, now - step.began(), hook));
    if ending == Ending::Success {
        step.needs().use_up(session.scene());
        look_back(session, id, &step);
        if session.agent(id).order().is_some_and(|it| it.is_done_by(step.step())) {
            end_order(session, id, Ok(()));
        }
    }
}

fn move_on(state: &mut State, id: AgentId, done: &RunningStep) {
    let (agent, step) = (state.agent_mut(id), done.step());
    let ended = agent.now() - agent.runner.spare().seconds();
    let selector = agent.selector_mut();
    selector.bars_mut().forgive(step.action, &step.target);
    selector.bars_mut().cool(step.action, ended, done.timing().cooldown);
    let (next, has_plan) = (selector.pass_step(), selector.plan().is_some());
    agent.invalidate_plan(Trigger::StepEnded);
    match agent.search_mut().as_mut().map(|search| search.purpose_mut()) {
        Some(Purpose::Improving(improvement)) if has_plan => improvement.pass(step),
        // Any other search that began before the step ended would plan it again.
        _ => *agent.search_mut() = None,
    }
    next.into_iter().for_each(|next| state.claims.pass(id, next));
    state.settle_claims(id);
}

fn bar(state: &mut State, id: AgentId, failed: &RunningStep, why: &Reason) {
    let (agent, step) = (state.agent_mut(id), failed.step());
    let (now, delay) = (agent.now(), agent.settings().retry_delay);
    agent.selector_mut().bars_mut().note_failure(step.action, &step.target, why, now, delay);
    agent.drop_plan();
    agent.schedule.mark(Trigger::StepEnded);
    *agent.search_mut() = None;
    state.claims.plan(id, &[]);
    state.settle_claims(id);
}

/// Drops the plan and its running step. The goal and the claims stay, for the next plan.
pub(in crate::runtime) fn break_plan(session: &mut Session<'_>, id: AgentId, why: Reason) -> Flow {
    end_step(session, id, why.clone());
    let agent = session.agent_mut(id);
    agent.drop_plan();
    agent.selector_mut().reject(Fault::new(true, why));
    session.settle_promises(id);
    session.still(id)
}

/// The same, and the agent looks for another plan at its next turn.
pub(super) fn turn_back(session: &mut Session<'_>, id: AgentId, why: Reason) -> Flow {
    session.agent_mut(id).schedule.mark(Trigger::StepEnded);
    break_plan(session, id, why)
}

/// Aborts the running step if what it would spend is no longer there.
pub(in crate::runtime) fn guard_spending(session: &mut Session<'_>, id: AgentId) -> Flow {
    let is_guarded = session.agent(id).runner.active_step().is_some_and(|step| !step.is_walking());
    let why = is_guarded.then(|| shortage(session, id)).flatten();
    session.still(id)?;
    why.map_or(Ok(()), |why| turn_back(session, id, why))
}

pub(in crate::runtime) fn achieve(session: &mut Session<'_>, id: AgentId) -> Flow {
    session.notify(id, Sign::Achieved);
    let Some(goal) = let_goal_go(session, id) else { return Ok(()) };
    let agent = session.agent_mut(id);
    let def = agent.behaviors().and_then(|it| it.goals.iter().find(|it| it.node == goal));
    let (ended, cooldown) =
        (agent.now() - agent.runner.spare().seconds(), def.map_or(0.0, |it| it.settings.cooldown));
    agent.selector_mut().bars_mut().cool(goal, ended, cooldown);
    agent.selector_mut().note_achieved(goal);
    agent.luck.note_achieved();
    session.emit(id, Event::GoalAchieved(goal));
    session.emit(id, Event::GoalChanged(None));
    session.still(id)
}

pub(in crate::runtime) fn drop_goal(session: &mut Session<'_>, id: AgentId, why: Dropped) -> Flow {
    end_step(session, id, Reason::GoalDropped(why));
    session.notify(id, Sign::Dropped(why));
    if let_goal_go(session, id).is_some() {
        session.emit(id, Event::GoalChanged(None));
    }
    session.still(id)
}

/// Ends the agent's order, if it has one, with the plan and the step for it.
pub(in crate::runtime) fn end_order(
    session: &mut Session<'_>,
    id: AgentId,
    result: Result<(), Reason>,
) {
    let Some(order) = session.agent_mut(id).replace_order(None) else { return };
    if session.current_goal(id) == Some(order.action) {
        result.clone().err().into_iter().for_each(|why| end_step(session, id, why));
        let_goal_go(session, id);
    }
    session.agent_mut(id).selector_mut().end_attempt();
    session.emit(id, Event::OrderEnded(result.as_ref().err()));
}

fn let_goal_go(state: &mut State, id: AgentId) -> Option<NodeId> {
    let agent = state.agent_mut(id);
    let goal = agent.selector_mut().drop_goal()?;
    agent.runner.take_ready();
    agent.search_mut().take_if(|search| search.goal() == goal);
    state.claims.plan(id, &[]);
    state.settle_claims(id);
    state.settle_promises(id);
    Some(goal)
}

/// Stops whatever the agent does, at once, so that it starts afresh.
pub(crate) fn stop_agent(session: &mut Session<'_>, id: AgentId, why: Reason) {
    end_step(session, id, why.clone());
    end_order(session, id, Err(why));
    let had_goal = session.current_goal(id).is_some();
    session.agent_mut(id).reset();
    session.edit_claims(|claims, _| claims.reset(id));
    session.settle_promises(id);
    if had_goal {
        session.emit(id, Event::GoalChanged(None));
    }
}
