//! The list of agents, and which of them are stuck.

use super::{Listing, Roster};
use crate::agent::{Agent, Course};
use crate::ids::{AgentId, NodeId};
use crate::session::Session;
use crate::state::State;

/// The most agents that a roster names.
const MOST_LISTED: usize = 200;

/// An agent keeps failing after this many failures, while their bars last and for `LATELY` seconds
/// after, or while it tries the same step again.
const KEEPS_FAILING: u32 = 3;
const LATELY: f64 = 5.0;

impl Agent {
    fn name_of_goal(&self, goal: NodeId) -> Option<&str> {
        let behaviors = self.behaviors.as_ref()?;
        Some(&behaviors.goals[behaviors.goal_index(goal)?].name)
    }

    fn keeps_failing(&self) -> bool {
        let step = self.run.as_ref().map(|run| &run.step);
        let recent = self.memory.failures.iter().filter(|failure| {
            self.clock < failure.until + LATELY
                || step.is_some_and(|it| it.action == failure.action && it.target == failure.target)
        });
        recent.map(|failure| u64::from(failure.times)).sum::<u64>() >= KEEPS_FAILING.into()
    }

    /// The first goal that it wants and has no plan for, if it pursues no other.
    fn hopeless_goal(&self) -> Option<&str> {
        let goals = &self.behaviors.as_ref().filter(|_| self.intent.is_none())?.goals;
        goals.iter().find(|goal| self.memory.setback(goal.node).is_some()).map(|goal| &*goal.name)
    }

    fn is_stuck(&self) -> bool {
        self.is_live() && (self.hopeless_goal().is_some() || self.keeps_failing())
    }
}

impl State {
    /// The name of the agent's actor.
    pub(super) fn name_of(&self, id: AgentId) -> &str {
        self.objects.get(self.agents[id].actor).map_or("", |actor| &actor.name)
    }

    /// The name of the goal that it pursues.
    pub(super) fn goal_name(&self, id: AgentId) -> Option<&str> {
        self.agents[id].name_of_goal(self.current_goal(id)?)
    }

    /// The nodes of the agents in the game.
    pub fn agent_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.agents.values().filter(|it| it.in_game).map(|agent| agent.node)
    }
}

impl Session<'_> {
    /// What the agent is doing, in a few words.
    pub(super) fn summary(&self, id: AgentId) -> String {
        let agent = &self.agents[id];
        let step = agent.course().and_then(Course::next_step);
        let doing = match (self.goal_name(id), step, agent.hopeless_goal()) {
            _ if !agent.in_game => "Outside the scene tree".into(),
            _ if !agent.is_active => "Not active".into(),
            (Some(goal), Some(step), _) => format!("{goal}: {}", self.describe(id, step)),
            (Some(goal), None, _) => format!("{goal}: planning"),
            (None, _, Some(goal)) => format!("{goal} has no plan"),
            (None, ..) if agent.inquiry.is_some() => "Planning".into(),
            (None, ..) => "Idle".into(),
        };
        if agent.keeps_failing() { format!("Keeps failing. {doing}") } else { doing }
    }

    pub(super) fn roster(&self, filter: &str, only_stuck: bool) -> Roster {
        let filter = filter.trim().to_lowercase();
        let has_filter = |text: &str| filter.is_empty() || text.to_lowercase().contains(&filter);
        let (mut roster, mut matches) = (Roster::default(), Vec::new());
        for &id in &self.order {
            let Some(agent) = self.agents.get(id).filter(|agent| agent.in_game) else { continue };
            let is_stuck = agent.is_stuck();
            roster.total += 1;
            roster.stuck += usize::from(is_stuck);
            let goal = || self.goal_name(id).or(agent.hopeless_goal());
            if (is_stuck || !only_stuck)
                && (has_filter(self.name_of(id)) || goal().is_some_and(has_filter))
            {
                matches.push((id, is_stuck));
            }
        }
        roster.matching = matches.len();
        // Rows keep the game's order, so that none jumps away from the pointer.
        let mut room = MOST_LISTED.saturating_sub(matches.iter().filter(|it| it.1).count());
        matches.retain(|&(_, is_stuck)| {
            is_stuck || room.checked_sub(1).map(|left| room = left).is_some()
        });
        roster.agents.extend(matches.into_iter().take(MOST_LISTED).map(|(id, is_stuck)| Listing {
            id: self.agents[id].node.0.to_string(),
            name: self.name_of(id).into(),
            summary: self.summary(id),
            is_stuck,
        }));
        roster
    }
}
