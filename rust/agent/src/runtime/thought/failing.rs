//! What an agent does about a goal that has no plan.

use std::rc::Rc;

use goap_planner::embed::ObjectId;

use crate::behavior::{BehaviorSet, CompiledGoal};
use crate::decide::{Failure, Lacks, Scores};
use crate::host::Event;
use crate::ids::AgentId;
use crate::reason::{Dropped, NoPlan, Reason};
use crate::runtime::session::Flow;
use crate::runtime::steps::{drop_goal, end_order, end_step};
use crate::runtime::{Session, State, view_for};
use crate::time::has_come;

/// Treats the goal at `index` as having no plan if too many have been rejected.
pub(super) fn give_up_on_rejections(
    session: &mut Session<'_>,
    id: AgentId,
    scores: &Scores,
    index: usize,
) -> Flow<bool> {
    let Some(why) = session.agent(id).selector().hopeless_rejection().cloned() else {
        return Ok(false);
    };
    session.agent_mut(id).selector_mut().want_plan(false);
    fail(session, id, (&scores.behaviors, index), (NoPlan::Rejected(why), Vec::new()), false)
        .map(|()| true)
}

/// Notes that the goal at `index` has no plan. `claimed` are the objects that would have helped,
/// and `is_outdated` says that something relevant has changed since the search began.
pub(super) fn fail(
    session: &mut Session<'_>,
    id: AgentId,
    (behaviors, index): (&Rc<BehaviorSet>, usize),
    (why, claimed): (NoPlan, Vec<ObjectId>),
    is_outdated: bool,
) -> Flow {
    let (goal, agent) = (behaviors.goals[index].node, session.agent_mut(id));
    agent.selector_mut().end_attempt();
    let is_current = agent.selector().goal() == Some(goal);
    if is_current
        && agent.plan().is_some_and(|it| !it.is_broken() || agent.step_status().outlasts_plan)
    {
        // It was asked to replan, and has a step to go on with.
        agent.selector_mut().want_plan(false);
        return Ok(());
    }
    if behaviors.order_goal() == Some(index) {
        end_order(session, id, Err(why.to_string().into()));
        return session.still(id);
    }
    let Some(compiled) = behaviors.compiled_goal(index) else { return Ok(()) };
    if !claimed.is_empty() {
        session.claims.start_waiting(id);
    }
    // The next change brings the retry of a first failure forward, whatever the goal lacked. An agent
    // that then finds other work never needs to know.
    let (agent, view) = (session.agent(id), view_for(session, id, goal, Default::default()));
    let last_retry = agent.selector().retries().get(goal).map(|it| it.retry_at());
    let is_first = last_retry.is_none_or(|it| it + agent.settings().retry_delay < agent.now());
    let lacks = match is_first && Lacks::are_costly(compiled, &view) {
        true => Lacks::unknown(),
        false => Lacks::of(behaviors, index, &view),
    };
    drop(view);
    let failure = Failure {
        goal,
        compiled: compiled.clone(),
        lacks,
        // A place that came free during the search was offered to nobody.
        has_free_place: claimed.iter().any(|&object| session.may_claim(id, object)),
        claimed,
        is_outdated,
        may_pass_unheard: why.lacks_path(),
        why: why.clone(),
    };
    let cooled_at = first_cooled(session, id, behaviors, compiled).filter(|_| is_current);
    let agent = session.agent_mut(id);
    if compiled.uses_chance {
        agent.luck.note_miss(goal);
    }
    let (now, delay) = (agent.now(), agent.settings().retry_delay);
    agent.selector_mut().note_failure(failure, now, delay);
    if cooled_at.is_some_and(|time| has_come(time, now + delay)) {
        end_step(session, id, Reason::WaitsForCooldown);
        session.agent_mut(id).drop_plan();
        return session.still(id);
    }
    if let Some(initial) = cooled_at.and(agent.selector().initial(goal)).cloned() {
        agent.selector_mut().keep_initial(goal, initial);
    }
    session.emit(id, Event::PlanFailed(goal, &why));
    session.still(id)?;
    if is_current { drop_goal(session, id, Dropped::NoPlan) } else { Ok(()) }
}

/// When the first cooldown ends, of the actions that could help a goal.
fn first_cooled(
    state: &State,
    id: AgentId,
    behaviors: &BehaviorSet,
    goal: &CompiledGoal,
) -> Option<f64> {
    let agent = state.agent(id);
    let cooling =
        agent.selector().bars().cooling(agent.now(), behaviors, state.world.offers(agent.world()));
    cooling
        .filter(|it| goal.task.relevant_actions().contains(&it.0.action))
        .map(|it| it.1)
        .reduce(f64::min)
}
