//! One turn of thought: score the goals, check the plan, and search if another is wanted.
//!
//! A round of choosing may span frames, falling through one search after another. It ends when a
//! plan is adopted or nothing more is wanted, and only then may the next step begin.

mod adopting;
mod failing;
mod hints;
mod improving;
mod lending;
mod postponing;
mod relieving;
mod searching;
mod withheld;

use goap_planner::embed::Status;

use super::checking::check_plan;
use super::orders::review_order;
use super::queue::Place;
use super::routing::review_walks;
use super::scoring::score;
use super::session::Flow;
use super::steps::{
    achieve, break_plan, drop_goal, end_step, finish_ended_step, guard_spending, prepare_step,
    renew_speed, review_step,
};
use super::{Session, Sign, State, refresh_behaviors};
use crate::behavior::Takeover;
use crate::decide::{MOST_REJECTIONS, Review, Scores, Trigger};
use crate::ids::AgentId;
use crate::pace::Pace;
use crate::reason::Reason;
use crate::search::{Purpose, SearchResult};
use crate::time::has_come;
pub(super) use adopting::make_plan;
pub(crate) use hints::failed_search;
pub(super) use hints::panicked_search;
pub(super) use improving::improve;
pub(super) use postponing::advance_postponed;
pub(crate) use searching::{Until, finish_search, request_search};
pub(super) use withheld::{blame_reservations, met_by_reservations};

/// How often scores and plans that call script, or read where things are, are looked at again, in seconds.
const POLL_INTERVAL: f64 = 0.1;

/// How often a member of a crew that is short of hands looks for a better one, in seconds.
const CREW_INTERVAL: f64 = 0.5;

pub(super) fn think(session: &mut Session<'_>, id: AgentId, pace: Pace) {
    _ = deliberate(session, id, pace);
    session.settle_promises(id);
    session.agent_mut(id).update_subscriptions();
    if let Some(observer) = session.agent(id).observer.clone() {
        observer.after_thought(session, id);
    }
}

fn deliberate(session: &mut Session<'_>, id: AgentId, pace: Pace) -> Flow {
    finish_ended_step(session, id)?;
    session.read_changes(id);
    session.agent_mut(id).search_mut().take_if(|it| pace == Pace::Wait && it.is_on_worker());
    session.agent_mut(id).postponed_mut().retain(|_| pace != Pace::Wait);
    postponing::list_for_turns(session, id);
    searching::pursue(session, id, pace);
    session.still(id)?;
    session.notify(id, Sign::Thought);
    let agent = session.agent_mut(id);
    let is_searching = agent.search().is_some_and(|it| !it.has_result() && !it.is_improving());
    if agent.schedule.take_trigger().is_none() && is_searching {
        return Ok(());
    }
    agent.runner.take_ready();
    agent.runner.end_straight_walk();

    let behaviors = refresh_behaviors(session, id);
    session.agent_mut(id).schedule.take_trigger();
    review_step(session, id)?;
    let mut scores = score(session, id, &behaviors)?;
    if review_goal(session, id, &scores)? {
        scores = score(session, id, &behaviors)?;
    }
    session.agent_mut(id).selector_mut().forget_unwanted(&scores);
    session.agent_mut(id).postponed_mut().retain(|it| scores.open_index(it.goal()).is_some());
    postponing::postpone_slow_search(session, id, &scores);
    review_plan(session, id)?;
    review_order(session, id, &behaviors)?;
    choose(session, id, scores, pace)
}

/// Lets the current goal go if it is met or no longer wanted, and says whether it did.
fn review_goal(session: &mut Session<'_>, id: AgentId, scores: &Scores) -> Flow<bool> {
    match session.agent(id).choice(scores).review() {
        Review::Keep => return Ok(false),
        Review::Drop(why) => drop_goal(session, id, why)?,
        Review::Achieve => {
            end_step(session, id, Reason::GoalMet);
            session.still(id)?;
            achieve(session, id)?;
        }
    }
    Ok(true)
}

/// Checks the plan if it is in doubt, and gives it up if it does not work.
fn review_plan(session: &mut Session<'_>, id: AgentId) -> Flow {
    if session.agent(id).plan().is_some_and(|plan| plan.is_in_doubt()) {
        guard_spending(session, id)?;
        renew_speed(session, id);
        session.still(id)?;
    }
    let agent = session.agent(id);
    let Some(plan) = agent.plan() else { return Ok(()) };
    let is_polled = agent.selector().compiled().is_some_and(|it| it.is_polled);
    let is_due = (plan.is_in_doubt() || is_polled)
        && !agent.runner.step().is_some_and(|it| it.writes_facts_itself());
    let fault = match review_walks(session, id)? {
        None if is_due => check_plan(session, id)?.err(),
        fault => fault,
    };
    let agent = session.agent_mut(id);
    match fault {
        // The step goes on, since the new plan may well begin with it.
        Some(fault) if agent.runner.step().is_some() && !fault.is_at_hand => {
            agent.plan_mut().into_iter().for_each(|plan| plan.break_later_steps());
            Ok(())
        }
        Some(fault) => break_plan(session, id, fault.why),
        None => Ok(()),
    }
}

/// Falls through the goals that are wanted, for as long as their searches end at once.
fn choose(session: &mut Session<'_>, id: AgentId, mut scores: Scores, pace: Pace) -> Flow {
    // No round needs more searches than this, unless script keeps asking for them.
    for _ in 0..(scores.goals.len() + 1) * (MOST_REJECTIONS as usize + 2) {
        if session.agent(id).runner.is_decided() {
            return Ok(());
        }
        let had_goal = session.current_goal(id).is_some();
        if consider_result(session, id, &scores)? {
            return end_round(session, id, &scores);
        }
        if scores.behaviors.ordered.is_some() && session.agent(id).order().is_none() {
            let behaviors = refresh_behaviors(session, id);
            scores = score(session, id, &behaviors)?;
        } else if had_goal && session.current_goal(id).is_none() {
            scores = score(session, id, &scores.behaviors)?;
        }
        let Some(index) = session.agent(id).choice(&scores).wanted() else {
            return end_round(session, id, &scores);
        };
        let is_awaiting = must_await_search(session, id, &scores, index);
        if !is_awaiting && session.agent_mut(id).resume_search(scores.behaviors.goals[index].node) {
            continue;
        }
        if is_awaiting || searching::wait_for_worker(session, id, (&scores.behaviors, index), pace)
        {
            set_wake_time(session, id, &scores);
            return Ok(());
        }
        if failing::give_up_on_rejections(session, id, &scores, index)? {
            continue;
        }
        if !searching::begin_search(session, id, &scores.behaviors, index) {
            session.agent_mut(id).schedule.mark(Trigger::Timer);
            return Ok(());
        }
        searching::pursue(session, id, pace);
        session.still(id)?;
        if pace.is_over() && session.agent(id).search().is_some_and(|it| it.has_result()) {
            session.enqueue(id, Place::Front);
            return Ok(());
        }
    }
    session.agent_mut(id).schedule.mark(Trigger::Timer);
    end_round(session, id, &scores)
}

/// Acts on the search's result, if it has one, and says whether that ends the round.
fn consider_result(session: &mut Session<'_>, id: AgentId, scores: &Scores) -> Flow<bool> {
    end_refinement_in_time(session, id);
    let Some(mut request) = session.agent_mut(id).search_mut().take_if(|it| it.has_result()) else {
        return Ok(false);
    };
    let Some(result) = request.take_result() else { return Ok(false) };
    if request.is_first() {
        session.stats.searches += 1;
        session.stats.searches_on_workers += u64::from(request.used_worker());
    }
    let Some(index) = scores.open_index(request.goal()) else { return Ok(false) };
    if request.is_improving() {
        return improving::consider(session, id, (scores, index), request, result).map(|()| false);
    }
    let is_final = result.is_final();
    let why = match result {
        SearchResult::Interim(outcome) | SearchResult::Final(outcome) => {
            session.notify(id, Sign::SearchEnded(&request, &outcome, scores));
            if let Some(why) = met_by_reservations(session, id, request.behaviors(), &outcome) {
                (why, Vec::new())
            } else if matches!(outcome.status, Status::Found | Status::Partial) {
                let is_adopted =
                    adopting::consider(session, id, (scores, index), request, (outcome, is_final))?;
                end_refinement_in_time(session, id);
                return Ok(is_adopted);
            } else {
                (
                    failed_search(
                        session,
                        id,
                        (request.behaviors().0, request.compiled()),
                        &outcome,
                    ),
                    outcome.claimed,
                )
            }
        }
        SearchResult::Panicked(words) => {
            (panicked_search(session, request.goal(), words), Vec::new())
        }
    };
    if let Purpose::FirstPlan { is_outdated } = *request.purpose() {
        // The trouble may lie in planning from a target that is itself off the map.
        session.agent_mut(id).arrival.take_if(|it| it.is_on_map);
        if lending::join_any_crew(session, id, scores, index)? {
            return Ok(true);
        }
        failing::fail(session, id, request.behaviors(), why, is_outdated)?;
    }
    Ok(false)
}

/// An `anytime` search may replace its first plan only within `min_commit_time`.
fn end_refinement_in_time(state: &mut State, id: AgentId) {
    let agent = state.agent_mut(id);
    let until = agent.plan().map(|it| it.adopted_at() + agent.settings().min_commit_time);
    let is_over = until.is_none_or(|until| has_come(until, agent.now()));
    agent.search_mut().take_if(|it| matches!(it.purpose(), Purpose::Refining) && is_over);
}

/// Whether the search under way, if any, goes before one for the goal at `index`. A long search
/// gives way to a goal that would take over from its own, which could not wait for it to end.
fn must_await_search(state: &mut State, id: AgentId, scores: &Scores, index: usize) -> bool {
    let agent = state.agent_mut(id);
    let Some(search) = agent.search().filter(|it| it.is_first()) else { return false };
    let choice = agent.choice(scores);
    let sought = scores.behaviors.goal_index(search.goal()).map_or(0.0, |it| choice.utility(it));
    let gives_way = !search.has_result() && choice.clears(index, sought);
    let is_urgent = choice.takeover(index) == Takeover::AtOnce && !search.is_urgent();
    !(gives_way && (is_urgent || agent.selector_mut().take_detour()))
}

fn end_round(session: &mut Session<'_>, id: AgentId, scores: &Scores) -> Flow {
    lending::change_crew(session, id, scores)?;
    lending::give_up_waiting(session, id, scores);
    let agent = session.agent_mut(id);
    let now = agent.now();
    if agent.selector_mut().retries_mut().end_round(now) {
        agent.schedule.mark(Trigger::Timer);
    }
    session.answer_offer(id);
    prepare_step(session, id)?;
    improving::keep_improving(session, id)?;
    set_wake_time(session, id, scores);
    let agent = session.agent_mut(id);
    if agent.runner.is_idle() && agent.schedule.trigger().is_none() {
        agent.runner.spare_mut().clear();
    }
    Ok(())
}

/// Sets when the agent next thinks if nothing changes, and which retries may wake it.
fn set_wake_time(state: &mut State, id: AgentId, scores: &Scores) {
    let is_short = state.job_of(id).is_some_and(|job| job.missing() > 0);
    let agent = state.agent_mut(id);
    let dormant = agent.choice(scores).dormant_goals();
    agent.selector_mut().retries_mut().set_dormant(&dormant);
    let (selector, settings) = (agent.selector(), agent.settings());
    let is_polled = agent.behaviors().is_some_and(|it| it.is_polled)
        || selector.compiled().is_some_and(|it| it.is_polled);
    let is_refining = agent.search().is_some_and(|it| matches!(it.purpose(), Purpose::Refining));
    let others = [
        is_polled.then_some(agent.now() + POLL_INTERVAL),
        agent.runner.step().map(|step| step.began() + settings.min_commit_time),
        agent.plan().filter(|_| is_refining).map(|it| it.adopted_at() + settings.min_commit_time),
        improving::next_look(agent),
        is_short.then_some(agent.now() + CREW_INTERVAL),
    ];
    let retries = selector.retries().iter().filter(|it| !it.is_dormant()).map(|it| it.retry_at());
    let times = retries
        .chain(selector.bars().cooldowns().iter().map(|it| it.1))
        .chain(others.into_iter().flatten());
    let first = times.filter(|&time| !has_come(time, agent.now())).fold(f64::INFINITY, f64::min);
    agent.schedule.wake_at(first);
}
