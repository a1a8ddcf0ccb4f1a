//! Says why a goal is or is not being pursued.

mod account;
mod wording;

use goap_planner::embed::{Status, TOLERANCE, Value};

use crate::decide::{Hindrance, Rating, Scores};
use crate::ids::{AgentId, NodeId};
use crate::plan::Step;
use crate::reason::NoPlan;
use crate::runtime::{Agent, Session, State, Until, ask_about, rate_now, search_now, view};
pub use account::Account;
pub(crate) use account::{Contest, Situation};
use account::{Progress, Stillness};
pub(crate) use wording::sentence;

/// How a goal stands. One that could be pursued is searched for afresh, since the facts may have
/// moved on since a search last failed.
pub fn account(session: &mut Session<'_>, id: AgentId, goal: NodeId) -> Account {
    let found = ask_about(session, id, goal, |session| {
        let Some((scores, index)) = rate_now(session, id, goal) else {
            return Situation::Foreign.into();
        };
        let situation = situation(session, id, &scores, index)
            .unwrap_or_else(|| prospects(session, id, &scores, index));
        with_undoer(session.agent(id), &scores, index, situation)
    });
    found.unwrap_or(Situation::TooDeep.into())
}

pub(crate) fn with_undoer(
    agent: &Agent,
    scores: &Scores,
    index: usize,
    situation: Situation,
) -> Account {
    let undoer = agent.selector().undoer(scores.behaviors.goals[index].node, agent.now());
    let undoer =
        undoer.and_then(|it| scores.behaviors.goal_index(it)).map(|it| &scores.behaviors.goals[it]);
    let is_in_use = !matches!(scores.goals[index].rating, Rating::Disabled | Rating::Broken);
    Account {
        situation,
        undoer: undoer.filter(|it| is_in_use && !it.disabled).map(|it| it.name.clone()),
    }
}

/// How the goal at `index` stands; `None` if only a search can tell.
pub(crate) fn situation(
    state: &State,
    id: AgentId,
    scores: &Scores,
    index: usize,
) -> Option<Situation> {
    let (agent, utility) = (state.agent(id), scores.goals[index].utility);
    let rules = match &scores.behaviors.goals[index].rules {
        Ok(rules) => rules,
        Err(fault) => return Some(Situation::Broken(fault.to_string())),
    };
    let is_live = agent.presence.is_live();
    Some(match scores.goals[index].rating {
        _ if is_live && agent.choice(scores).current() == Some(index) => {
            Situation::Pursued(utility, progress(state, id))
        }
        Rating::Open if is_live => return None,
        Rating::Open => Situation::OutOfPlay { is_inside: agent.presence.is_inside() },
        Rating::Disabled | Rating::Broken => Situation::Disabled,
        Rating::Invalid(line) => Situation::Invalid(rules.valid_when[line].text.clone()),
        Rating::Met => Situation::Met { has_conditions: !rules.goal.conditions.is_empty() },
        Rating::Cooling(left) => Situation::Cooling(left),
        Rating::Worthless => Situation::Worthless(utility),
        Rating::Unanswered(cause) => Situation::Unanswered(cause),
    })
}

fn progress(state: &State, id: AgentId) -> Progress {
    let (agent, selector) = (state.agent(id), state.agent(id).selector());
    match (agent.plan(), selector.goal().and_then(|goal| selector.retries().get(goal))) {
        (Some(plan), _) => Progress::Steps {
            steps: plan.rest().iter().map(|step| describe_step(state, id, step)).collect(),
            shortfall: (plan.plan().status == Status::Partial).then(|| plan.plan().reason.clone()),
            hands_missing: agent
                .runner
                .step()
                .filter(|it| it.is_held_up())
                .map(|_| state.hands_missing(id)),
            stillness: stillness(agent),
        },
        (None, Some(retry)) => Progress::Waiting(retry.why().clone()),
        (None, None) => Progress::Queued,
    }
}

/// Why a goal that could be pursued is not.
fn prospects(session: &mut Session<'_>, id: AgentId, scores: &Scores, index: usize) -> Situation {
    let (agent, goal) = (session.agent(id), scores.behaviors.goals[index].node);
    if agent.searches().any(|it| it.goal() == goal && !it.has_result())
        && agent.selector().retries().get(goal).is_none()
    {
        return Situation::Searching;
    }
    let contest = contest(agent, scores, index);
    let found = search_now(session, id, goal, Until::FirstPlan);
    let agent = session.agent(id);
    let retry = agent.selector().retries().get(goal).filter(|it| it.blocks(agent.now()));
    match (found, contest, retry) {
        (Err((NoPlan::MapNotReady, _)), ..) => Situation::MapNotReady,
        (Err((why, _)), contest, _) => Situation::NoPlan(why, contest),
        (Ok(_), Some(contest), _) => Situation::Contested(contest),
        (Ok(_), None, Some(retry)) => {
            Situation::Retried((retry.retry_at() - agent.now()).max(0.0), retry.why().clone())
        }
        (Ok(_), None, None) => Situation::Next(stillness(agent)),
    }
}

/// How another goal stands in the way of the one at `index`, if one does.
pub(crate) fn contest(agent: &Agent, scores: &Scores, index: usize) -> Option<Contest> {
    let choice = agent.choice(scores);
    let (other, hindrance) = match choice.current().or(scores.behaviors.order_goal()) {
        Some(current) => (current, choice.hindrance(index)?),
        None => {
            let best = choice.best_rival()?;
            let lead = choice.utility(best) - choice.utility(index);
            (lead > TOLERANCE || lead >= -TOLERANCE && best < index)
                .then_some((best, Hindrance::Outscored))?
        }
    };
    let rival = &scores.behaviors.goals[other];
    Some(Contest {
        hindrance,
        rival: rival.name.clone(),
        utilities: [index, other].map(|it| choice.utility(it)),
        margin: choice.margin,
        is_rival_retried: agent.selector().retries().get(rival.node).is_some(),
        step: agent.runner.step().map(|step| step.def().name.clone()).unwrap_or_default(),
    })
}

fn stillness(agent: &Agent) -> Option<Stillness> {
    let manual = agent.settings().manual.then_some(Stillness::Manual);
    manual.or(agent.presence.is_paused().then_some(Stillness::Paused))
}

/// An action with its target, as in "PickUp (Ruby)".
pub(crate) fn label_step(state: &State, id: AgentId, action: &str, target: &Value) -> String {
    match target {
        Value::Null => action.into(),
        Value::Position(at) => format!("{action} {at}"),
        target => format!("{action} ({})", view(state, id, Default::default()).describe(target)),
    }
}

/// The same for a step of the agent's.
pub(crate) fn describe_step(state: &State, id: AgentId, step: &Step) -> String {
    let action = state.action_of(id, step).map_or("an action that is gone", |(_, def)| &def.name);
    let label = label_step(state, id, action, &step.target);
    let running = state.agent(id).runner.step().filter(|it| it.step().id == step.id);
    let door = running.and_then(|it| state.world().object_of(it.walk()?.portal()?.nodes[0]));
    match door.and_then(|it| state.world().object(it)) {
        Some(door) => format!("{label} through {}", door.name),
        None => label,
    }
}
