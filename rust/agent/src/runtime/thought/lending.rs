//! Fills a crew that is short of hands before another job is begun.
//!
//! A search knows only which crews are full. So an agent whose next step needs a crew that is short,
//! or whose goal has no plan, looks whether it could do the step of another such crew just now.
//! It moves to an older job, or else in a way that leaves fewer jobs short, so none goes to and fro.

use super::adopting::{Adoption, adopt};
use super::relieving::{make_room, with_stragglers};
use crate::behavior::BehaviorSet;
use crate::decide::{ActivePlan, Rating, Scores};
use crate::ids::{AgentId, NodeId};
use crate::plan::{Ending, Plan, Step};
use crate::reason::Reason;
use crate::runtime::routing::measure_walks;
use crate::runtime::session::Flow;
use crate::runtime::views::jobs_for;
use crate::runtime::{Session, State};
use crate::time::has_come;
use crate::world::{Job, Work};

/// The seconds after which an agent that has other goals stops waiting for a crew that nobody joins.
const LONGEST_WAIT: f64 = 30.0;

/// Fails a step that has waited that long, unless the game has said how long it may take.
#[inline]
pub(super) fn give_up_waiting(state: &mut State, id: AgentId, scores: &Scores) {
    let agent = state.agent(id);
    let step = agent.runner.active_step().filter(|it| it.def().settings.timeout <= 0.0);
    let Some(since) = step.and_then(|it| it.held_up_since()) else { return };
    let current = agent.choice(scores).current();
    let mut goals = scores.goals.iter().enumerate();
    if has_come(since + LONGEST_WAIT, agent.now())
        && agent.order().is_none()
        && state.job_of(id).is_some_and(|job| job.missing() > 0)
        && goals.any(|(index, it)| it.rating == Rating::Open && Some(index) != current)
    {
        state.agent_mut(id).runner.decide(Ending::Failure(Reason::NobodyCame));
    }
}

/// Has an agent whose own crew is short join another, if it should and can.
#[inline]
pub(super) fn change_crew(session: &mut Session<'_>, id: AgentId, scores: &Scores) -> Flow {
    let agent = session.agent(id);
    let Some(own) = session.job_of(id).filter(|it| it.missing() > 0) else { return Ok(()) };
    let is_next = agent.plan().is_some_and(|it| own.members.contains(&(id, it.next_step().id)));
    let Some(index) =
        agent.choice(scores).current().filter(|_| is_next && agent.step_status().may_abort())
    else {
        return Ok(());
    };
    // Those who wait at a younger job would have come here if they could.
    let waits = |job: &Job| job.members.iter().all(|it| session.is_at_work(it));
    let is_better = |job: &&Job| {
        job.rank < own.rank
            || (job.missing() == 1 || own.members.len() == 1) && waits(own) && waits(job)
    };
    let others = session.crews.jobs().iter().filter(|job| job.work.world == agent.world());
    let jobs = short_of_hands(id, others.filter(is_better));
    lend(session, id, (scores, index), jobs).map(drop)
}

/// The goal at `index` has no plan, maybe because a crew holds what it needs. Says whether the agent
/// has joined one whose action could help that goal.
pub(super) fn join_any_crew(
    session: &mut Session<'_>,
    id: AgentId,
    scores: &Scores,
    index: usize,
) -> Flow<bool> {
    let (agent, behaviors) = (session.agent(id), &scores.behaviors);
    let choice = agent.choice(scores);
    let is_free = match choice.current() == Some(index) {
        true => agent.plan().is_none(),
        false => choice.hindrance(index).is_none() && session.job_of(id).is_none(),
    };
    let Some(compiled) = behaviors.compiled_goal(index).filter(|_| is_free) else {
        return Ok(false);
    };
    let all = jobs_for(session, id, behaviors, compiled);
    let mut jobs = short_of_hands(id, all.iter().copied());
    jobs.extend(with_stragglers(session, id, &all));
    lend(session, id, (scores, index), jobs)
}

fn short_of_hands<'a>(id: AgentId, jobs: impl Iterator<Item = &'a Job>) -> Vec<Work> {
    jobs.filter(|job| job.missing() > 0 && !job.has(id)).map(|job| job.work.clone()).collect()
}

fn lend(
    session: &mut Session<'_>,
    id: AgentId,
    (scores, index): (&Scores, usize),
    jobs: Vec<Work>,
) -> Flow<bool> {
    let behaviors = &scores.behaviors;
    for work in jobs.into_iter().filter(|_| behaviors.ordered.is_none()) {
        let action = own_action(session, id, behaviors, &work);
        let Some(action) = action.filter(|&it| serves_a_goal(session, scores, it)) else {
            continue;
        };
        let step = Step {
            id: session.new_step_id(),
            action,
            target: work.target.clone(),
            cost: 0.0,
            distance: 0.0,
        };
        let plan = Plan::to_lend_a_hand(behaviors.goals[index].node, step);
        let mut plan = ActivePlan::new(plan, session.agent(id).now(), false);
        if measure_walks(session, id, &mut plan, 0).is_ok() {
            let distance = plan.distances()[0];
            plan.replace_next(|step| step.distance = distance);
            if make_room(session, id, &work, &plan)
                && let Adoption::Adopted = adopt(session, id, (scores, index), plan, true)?
            {
                return Ok(true);
            }
        }
        session.still(id)?;
    }
    Ok(false)
}

/// The node with which the agent would do the work, unless that is barred.
fn own_action(state: &State, id: AgentId, behaviors: &BehaviorSet, work: &Work) -> Option<NodeId> {
    let agent = state.agent(id);
    let slots = behaviors.actions.iter().filter(|it| {
        it.rules.crew_size > 1
            && it.action.name == work.action
            && it.sole_target().is_none_or(|own| work.target.as_object() == Some(own))
    });
    let mut nodes =
        slots.filter_map(|it| Some(it.def(&work.target, state.world.offers(agent.world()))?.node));
    nodes.find(|&node| agent.selector().bars().bar_on(node, &work.target, agent.now()).is_none())
}

/// Whether some goal that the agent wants allows the action.
fn serves_a_goal(session: &Session<'_>, scores: &Scores, action: NodeId) -> bool {
    let (behaviors, scene) = (&scores.behaviors, session.scene());
    let wanted = behaviors.goals.iter().zip(&scores.goals).filter(|it| it.1.rating == Rating::Open);
    wanted
        .map(|it| behaviors.allowed_actions(it.0.node, scene))
        .any(|allowed| allowed.is_empty() || scene.is_within(action, &allowed))
}
