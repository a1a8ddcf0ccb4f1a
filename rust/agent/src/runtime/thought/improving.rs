//! Looks for a cheaper plan while the agent follows the one that it has.
//!
//! The search that found the first plan goes on, and serves for as long as what it finds begins with
//! the steps that the agent has taken since. After that the agent searches from where the step at
//! hand will leave it, so that any gain can be taken up at once.

use std::rc::Rc;

use goap_planner::embed::{Context, Outcome, Owner, Simulation, Status, TOLERANCE, Value};

use super::adopting::{Adoption, adopt, make_plan};
use super::searching::{Draft, advance, draft, hold, seed};
use crate::behavior::BehaviorSet;
use crate::decide::{FirstStep, Scores, Trigger};
use crate::ids::AgentId;
use crate::pace::Pace;
use crate::plan::{Plan, Step};
use crate::runtime::agent::List;
use crate::runtime::checking::verify;
use crate::runtime::routing::measure_walks;
use crate::runtime::session::Flow;
use crate::runtime::views::locate;
use crate::runtime::{Agent, Session, Sign, planning_position};
use crate::search::{Improvement, Purpose, SearchRequest, SearchResult};
use crate::time::has_come;

/// The share of a plan's cost below which another is a clear gain, and worth turning round for.
const CLEAR_GAIN: f64 = 0.9;

/// When the agent next looks for a cheaper plan from the facts as they then are.
pub(super) fn next_look(agent: &Agent) -> Option<f64> {
    let interval = agent.settings().replan_interval;
    agent.plan().filter(|_| interval > 0.0).map(|plan| plan.searched_at() + interval)
}

/// Starts a search for a cheaper plan if one is due, and sees that it gets its turns.
#[inline]
pub(super) fn keep_improving(session: &mut Session<'_>, id: AgentId) -> Flow {
    let agent = session.agent(id);
    let Some(plan) = agent.plan().filter(|it| it.plan().status == Status::Found && !it.is_broken())
    else {
        return Ok(());
    };
    let is_due = next_look(agent).is_some_and(|time| has_come(time, agent.now()));
    match agent.search() {
        Some(search) if !search.is_improving() => return Ok(()),
        _ if is_due && !agent.step_status().is_performing => _ = search_from_here(session, id),
        None if plan.may_improve() => {
            let steps = plan.rest()[1..].to_vec();
            search_ahead(session, id, &steps);
        }
        _ => {}
    }
    let agent = session.agent_mut(id);
    if agent.search().is_some_and(SearchRequest::is_on_main_thread)
        && agent.schedule.set_in(List::Improvers, true)
    {
        session.improvers.push_back(id);
    }
    session.still(id)
}

/// Gives the agent's search for a cheaper plan a turn, and says whether it wants another here.
pub(in crate::runtime) fn improve(session: &mut Session<'_>, id: AgentId, pace: Pace) -> bool {
    if !session.agent(id).search().is_some_and(SearchRequest::is_improving) {
        return false;
    }
    let wants_more = advance(session, id, pace).is_some();
    let agent = session.agent_mut(id);
    if agent.search().is_some_and(SearchRequest::has_result) {
        agent.schedule.mark(Trigger::SearchEnded);
    }
    wants_more
}

fn draft_for_goal(
    session: &mut Session<'_>,
    id: AgentId,
) -> Option<(Draft, Rc<BehaviorSet>, usize)> {
    let behaviors = session.agent(id).behaviors()?.clone();
    let index = behaviors.goal_index(session.current_goal(id)?)?;
    Some((draft(session, id, &behaviors, index)?, behaviors, index))
}

fn begin(
    session: &mut Session<'_>,
    id: AgentId,
    start: (Draft, Rc<BehaviorSet>, usize),
    steps: &[Step],
    improvement: Improvement,
) {
    let (draft, behaviors, index) = start;
    let seed = seed(session, id, steps, improvement.to_beat);
    let mut request = draft.into_request(session, id, (&behaviors, index), Some(seed));
    if let Some(request) = &mut request {
        *request.purpose_mut() = Purpose::Improving(improvement);
    }
    hold(session, id, request);
}

/// Searches from the present facts, for a plan that costs less than the rest of the agent's does now.
fn search_from_here(session: &mut Session<'_>, id: AgentId) -> Option<()> {
    let (now, agent) = (session.agent(id).now(), session.agent_mut(id));
    agent.plan_mut()?.note_search(now);
    let waived = agent.runner.step().map(|it| it.guard().waived().clone()).unwrap_or_default();
    let mut plan = agent.plan()?.clone();
    let first = plan.next_index();
    measure_walks(session, id, &mut plan, first).ok()?;
    let start = (planning_position(session, id).0, FirstStep { waived, ..FirstStep::default() });
    let to_beat = verify(session, id, &plan, &start, None).ok()?.cost();
    let start = draft_for_goal(session, id)?;
    begin(
        session,
        id,
        start,
        plan.rest(),
        Improvement { is_ahead: false, done: Vec::new(), to_beat, may_interrupt: true },
    );
    Some(())
}

/// Searches from where the step at hand will leave the agent, beginning with `steps`.
fn search_ahead(session: &mut Session<'_>, id: AgentId, steps: &[Step]) -> Option<()> {
    let agent = session.agent(id);
    let plan = agent.plan().filter(|it| {
        it.rest().len() > 1 && !agent.runner.step().is_some_and(|it| it.writes_facts_itself())
    })?;
    let (step, distance) = (plan.next_step().clone(), plan.distances()[plan.next_index()]);
    let to_beat = plan.rest()[1..].iter().map(|step| step.cost).sum();
    let (action, _) = session.action_of(id, &step)?;
    locate(session, id, &step.target);
    let (mut draft, behaviors, index) = draft_for_goal(session, id)?;
    let (rules, goal) = (&behaviors.actions.get(action)?.action, behaviors.goals[index].node);
    let changes = session.evaluate((id, &behaviors, goal), |host| {
        Simulation::new(&draft.snapshot).effects(
            &rules.effects,
            Context::step(action, &step.target, distance),
            host,
        )
    });
    let snapshot = &mut draft.snapshot;
    for change in changes.ok()? {
        let facts = match change.owner {
            Owner::World => &mut snapshot.world,
            Owner::Object(object) => &mut snapshot.objects.get_mut(object)?.facts,
        };
        _ = if change.value == Value::Absent {
            facts.remove(change.name)
        } else {
            facts.set(change.name, change.value)
        };
    }
    if rules.walks && distance > 0.0 {
        let runner = &session.agent(id).runner;
        let walk =
            runner.step().and_then(|it| it.walk()).or_else(|| runner.ready_step()?.walk.as_ref());
        let end = walk.and_then(|it| it.end()).or_else(|| snapshot.position_of(&step.target));
        (snapshot.here, snapshot.stands_at) = (end.unwrap_or(snapshot.here), None);
    }
    let improvement =
        Improvement { is_ahead: true, done: Vec::new(), to_beat, may_interrupt: false };
    begin(session, id, (draft, behaviors, index), steps, improvement);
    Some(())
}

/// Takes up what a search for a cheaper plan has found, if the agent can get onto it from where it is.
pub(super) fn consider(
    session: &mut Session<'_>,
    id: AgentId,
    (scores, index): (&Scores, usize),
    mut request: Box<SearchRequest>,
    result: SearchResult,
) -> Flow {
    let is_final = result.is_final();
    let Purpose::Improving(improvement) = request.purpose() else { return Ok(()) };
    let (SearchResult::Interim(outcome) | SearchResult::Final(outcome)) = result else {
        session.agent_mut(id).plan_mut().into_iter().for_each(|plan| plan.stop_improving(false));
        return Ok(());
    };
    let (cost, is_cheaper) = (
        outcome.cost,
        outcome.status == Status::Found && outcome.cost < improvement.to_beat - TOLERANCE,
    );
    let is_proven = !improvement.is_ahead
        && improvement.done.is_empty()
        && (outcome.is_cheapest || outcome.status == Status::NoPlan);
    if session.agent(id).plan().is_none_or(|plan| plan.is_broken()) {
        return Ok(());
    }
    if is_cheaper {
        let is_look = improvement.may_interrupt;
        match take_up(session, id, (scores, index), &request, outcome, is_final)? {
            Ok(()) => {
                if let Purpose::Improving(improvement) = request.purpose_mut() {
                    improvement.to_beat = cost;
                }
            }
            // A later plan of this search may be a clear gain.
            Err(_) if is_look && !is_final => {}
            Err(steps) => {
                search_ahead(session, id, &steps);
                return Ok(());
            }
        }
    }
    let agent = session.agent_mut(id);
    if is_final {
        agent.plan_mut().into_iter().for_each(|plan| plan.stop_improving(is_proven));
    } else if agent.plan().is_some() {
        *agent.search_mut() = Some(request);
    }
    Ok(())
}

/// The error has the outcome's steps that would be left after the one at hand.
fn take_up(
    session: &mut Session<'_>,
    id: AgentId,
    (scores, index): (&Scores, usize),
    request: &SearchRequest,
    outcome: Outcome,
    is_final: bool,
) -> Flow<Result<(), Vec<Step>>> {
    let (Purpose::Improving(improvement), Some(old)) =
        (request.purpose(), session.agent(id).plan().cloned())
    else {
        return Ok(Err(Vec::new()));
    };
    let Some(Plan { mut steps, is_cheapest, expansions, .. }) =
        make_plan(session, id, request, outcome.clone())
    else {
        return Ok(Err(old.rest()[1..].to_vec()));
    };
    let follows_on = steps.len() > improvement.done.len()
        && improvement.done.iter().zip(&steps).all(|(a, b)| a.is_like(b));
    improvement.done.iter().for_each(|done| remove_like(&mut steps, done));
    if improvement.is_ahead {
        steps.insert(0, Step { id: session.new_step_id(), ..old.next_step().clone() });
    }
    let status = session.agent(id).step_status();
    let is_clear_gain =
        improvement.may_interrupt && outcome.cost < improvement.to_beat * CLEAR_GAIN;
    let may_interrupt = is_clear_gain && status.hindrance.is_none() && !status.outlasts_plan;
    let begins_alike = steps.first().is_some_and(|first| first.is_like(old.next_step()));
    let most_steps =
        scores.behaviors.goals[index].usable().map_or(0, |it| it.goal.max_steps as usize);
    let fits = most_steps == 0 || old.next_index() + steps.len() <= most_steps;
    if (follows_on || improvement.is_ahead)
        && fits
        && (begins_alike || may_interrupt || session.current_step(id).is_none())
    {
        let is_cheapest = is_cheapest && !improvement.is_ahead;
        let plan = Plan { is_cheapest, expansions, ..Plan::of(request.goal(), steps.clone()) };
        session.notify(id, Sign::SearchEnded(request, &outcome, scores));
        if let Adoption::Adopted =
            adopt(session, id, (scores, index), old.improved(plan, !is_final), may_interrupt)?
        {
            return Ok(Ok(()));
        }
        return Ok(Err(old.rest()[1..].to_vec()));
    }
    remove_like(&mut steps, old.next_step());
    Ok(Err(steps))
}

fn remove_like(steps: &mut Vec<Step>, like: &Step) {
    if let Some(at) = steps.iter().position(|step| step.is_like(like)) {
        steps.remove(at);
    }
}
