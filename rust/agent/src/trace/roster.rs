//! The list of agents, and which of them are stuck.

use super::{Listing, Roster};
use crate::explain::describe_step;
use crate::ids::{AgentId, NodeId};
use crate::runtime::{Agent, State};

/// The most agents that a roster names.
const MOST_LISTED: usize = 200;

/// An agent keeps failing after this many failures, while their bars last and for `LATELY` seconds
/// after, or while it tries the same step again.
const KEEPS_FAILING: u32 = 3;
const LATELY: f64 = 5.0;

fn name_of_goal(agent: &Agent, goal: NodeId) -> Option<&str> {
    let behaviors = agent.behaviors()?;
    Some(&behaviors.goals[behaviors.goal_index(goal)?].name)
}

fn keeps_failing(agent: &Agent) -> bool {
    let step = agent.runner.step().map(|it| it.step());
    let recent = agent.selector().bars().failures().iter().filter(|failure| {
        agent.now() < failure.until + LATELY
            || step.is_some_and(|it| it.action == failure.action && it.target == failure.target)
    });
    recent.map(|failure| u64::from(failure.times)).sum::<u64>() >= KEEPS_FAILING.into()
}

/// The first goal that it wants and has no plan for, if it pursues no other.
fn hopeless_goal(agent: &Agent) -> Option<&str> {
    let selector = agent.selector();
    let goals = &agent.behaviors().filter(|_| selector.goal().is_none())?.goals;
    goals.iter().find(|goal| selector.retries().get(goal.node).is_some()).map(|goal| &*goal.name)
}

/// The name of the agent's actor.
pub(super) fn name_of(state: &State, id: AgentId) -> &str {
    state.world().object(state.agent(id).actor()).map_or("", |actor| &actor.name)
}

/// The name of the goal that it pursues.
pub(super) fn goal_name(agent: &Agent) -> Option<&str> {
    name_of_goal(agent, agent.selector().goal()?)
}

/// What the agent is doing, in a few words.
pub(super) fn summary(state: &State, id: AgentId) -> String {
    let agent = state.agent(id);
    let doing = match (goal_name(agent), agent.plan(), hopeless_goal(agent)) {
        _ if !agent.presence.is_inside() => "Outside the scene tree".into(),
        _ if !agent.settings().active => "Not active".into(),
        (Some(goal), Some(plan), _) => {
            format!("{goal}: {}", describe_step(state, id, plan.next_step()))
        }
        (Some(goal), None, _) => format!("{goal}: planning"),
        (None, _, Some(goal)) => format!("{goal} has no plan"),
        (None, ..) if agent.search().is_some() => "Planning".into(),
        (None, ..) => "Idle".into(),
    };
    if keeps_failing(agent) { format!("Keeps failing. {doing}") } else { doing }
}

pub(super) fn roster(state: &State, filter: &str, only_stuck: bool) -> Roster {
    let filter = filter.trim().to_lowercase();
    let has_filter = |text: &str| filter.is_empty() || text.to_lowercase().contains(&filter);
    let (mut roster, mut matches) = (Roster::default(), Vec::new());
    for (id, agent) in state.all_agents().filter(|it| it.1.presence.is_inside()) {
        let is_stuck =
            agent.presence.is_live() && (hopeless_goal(agent).is_some() || keeps_failing(agent));
        roster.total += 1;
        roster.stuck += usize::from(is_stuck);
        let goal = || goal_name(agent).or(hopeless_goal(agent));
        if (is_stuck || !only_stuck)
            && (has_filter(name_of(state, id)) || goal().is_some_and(has_filter))
        {
            matches.push((id, is_stuck));
        }
    }
    roster.matching = matches.len();
    // Rows keep the game's order, so that none jumps away from the pointer.
    let mut room = MOST_LISTED.saturating_sub(matches.iter().filter(|it| it.1).count());
    matches
        .retain(|&(_, is_stuck)| is_stuck || room.checked_sub(1).map(|left| room = left).is_some());
    roster.agents.extend(matches.into_iter().take(MOST_LISTED).map(|(id, is_stuck)| Listing {
        id: state.agent(id).node().0.to_string(),
        name: name_of(state, id).into(),
        summary: summary(state, id),
        is_stuck,
    }));
    roster
}
