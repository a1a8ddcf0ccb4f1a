//! Answers that change nothing: an agent's goals, their utilities, and the plan for one.

use std::rc::Rc;

use goap_planner::embed::Status;

use super::scoring::{rate_goals, utility_of};
use super::thought::{
    Until, blame_reservations, failed_search, finish_search, make_plan, met_by_reservations,
    panicked_search, request_search,
};
use super::{Session, refresh_behaviors};
use crate::behavior::{Behavior, BehaviorSet};
use crate::decide::Scores;
use crate::ids::{AgentId, NodeId};
use crate::plan::Plan;
use crate::reason::NoPlan;
use crate::search::SearchResult;

/// How deep script may nest `plan_now` and `explain`.
const MOST_NESTED: usize = 4;

impl Session<'_> {
    /// Searches for a goal at once, and gives the last plan that it finds.
    pub fn plan_now(&mut self, id: AgentId, goal: NodeId) -> Plan {
        let found = ask_about(self, id, goal, |session| search_now(session, id, goal, Until::End));
        found
            .unwrap_or(Err((NoPlan::TooDeep, 0)))
            .unwrap_or_else(|(why, expansions)| Plan { expansions, ..Plan::none(goal, &why) })
    }

    /// The agent's goals.
    pub fn goals(&mut self, id: AgentId) -> Vec<NodeId> {
        let behaviors = self.has_agent(id).then(|| refresh_behaviors(self, id));
        let goals =
            behaviors.iter().flat_map(|it| &it.goals[..it.order_goal().unwrap_or(it.goals.len())]);
        goals.map(|goal| goal.node).collect()
    }

    /// The utility that a goal has for the agent now, whether or not it could be pursued.
    pub fn utility(&mut self, id: AgentId, goal: NodeId) -> Option<f64> {
        let behaviors = present_behaviors(self, id)?;
        utility_of(self, id, &behaviors, &behaviors.goals[behaviors.goal_index(goal)?])
    }
}

fn present_behaviors(session: &mut Session<'_>, id: AgentId) -> Option<Rc<BehaviorSet>> {
    session.has_agent(id).then(|| {
        session.look_again();
        refresh_behaviors(session, id)
    })
}

/// Works on a question about a goal, unless script asks it from inside its own answer.
pub(crate) fn ask_about<T>(
    session: &mut Session<'_>,
    id: AgentId,
    goal: NodeId,
    work: impl FnOnce(&mut Session<'_>) -> T,
) -> Option<T> {
    let asked = &mut session.questions.goals;
    if asked.len() >= MOST_NESTED || asked.contains(&(id, goal)) {
        return None;
    }
    asked.push((id, goal));
    let answer = work(session);
    session.questions.goals.pop();
    Some(answer)
}

/// The scores of all the agent's goals, and the index of one.
pub(crate) fn rate_now(
    session: &mut Session<'_>,
    id: AgentId,
    goal: NodeId,
) -> Option<(Scores, usize)> {
    let behaviors = present_behaviors(session, id)?;
    let index = behaviors.goal_index(goal)?;
    Some((rate_goals(session, id, &behaviors, true), index))
}

/// The goal need not be the agent's own. The error has how many states were expanded.
pub(crate) fn search_now(
    session: &mut Session<'_>,
    id: AgentId,
    goal: NodeId,
    until: Until,
) -> Result<Plan, (NoPlan, u64)> {
    let (mut behaviors, scene) =
        (present_behaviors(session, id).ok_or((NoPlan::AgentGone, 0))?, session.scene());
    if behaviors.goal_index(goal).is_none()
        && let Some(Behavior::Goal(def)) =
            session.world.library_mut().read(goal, behaviors.shadowed, scene)
    {
        behaviors = Rc::new(behaviors.for_guest(def));
    }
    let index = behaviors.goal_index(goal).ok_or((NoPlan::Foreign, 0))?;
    if let Err(fault) = &behaviors.goals[index].rules {
        return Err((NoPlan::BadExpression(fault.to_string()), 0));
    }
    let mut request =
        request_search(session, id, &behaviors, index).ok_or((NoPlan::MapNotReady, 0))?;
    match finish_search(session, id, &mut request, until) {
        SearchResult::Panicked(words) => Err((panicked_search(session, goal, words), 0)),
        SearchResult::Interim(outcome) | SearchResult::Final(outcome) => match outcome.status {
            Status::Found | Status::Partial => {
                match met_by_reservations(session, id, request.behaviors(), &outcome) {
                    Some(why) => Err((why, 0)),
                    None => {
                        make_plan(session, id, &request, outcome).ok_or((NoPlan::ObjectLeft, 0))
                    }
                }
            }
            Status::NoPlan | Status::Limit => {
                let mut why = failed_search(
                    session,
                    id,
                    (request.behaviors().0, request.compiled()),
                    &outcome,
                );
                blame_reservations(session, id, request.behaviors(), &mut why);
                Err((why, outcome.expansions))
            }
        },
    }
}
