//! Sets aside a search that has turned out very long, so that the agent can do something else.
//!
//! The search goes on in spare time, and its goal is passed over meanwhile. Its result is taken up
//! when the goal is next wanted, and is checked as any other is.

use goap_planner::embed::Algorithm;

use super::searching::turn;
use crate::decide::{Rating, Scores, Trigger};
use crate::ids::AgentId;
use crate::pace::Pace;
use crate::runtime::agent::List;
use crate::runtime::{Session, State};
use crate::search::SearchRequest;

/// Sets the agent's search aside if it is slow, and another goal might be pursued.
#[inline]
pub(super) fn postpone_slow_search(state: &mut State, id: AgentId, scores: &Scores) {
    let agent = state.agent_mut(id);
    let Some(goal) = agent.search().filter(|it| it.is_slow()).map(|it| it.goal()) else { return };
    let mut goals = scores.behaviors.goals.iter().zip(&scores.goals);
    // A plan that went stale while it was set aside would do so again.
    if matches!(agent.settings().algorithm, Algorithm::Auto | Algorithm::Greedy)
        && !agent.selector().has_rejections()
        && agent.selector().goal() != Some(goal)
        && agent.order().is_none()
        && goals.any(|(other, score)| other.node != goal && score.rating == Rating::Open)
    {
        agent.postpone_search();
        list_for_turns(state, id);
    }
}

/// Sees that those of its postponed searches that the main thread has get their turns.
pub(super) fn list_for_turns(state: &mut State, id: AgentId) {
    let agent = state.agent_mut(id);
    if agent.postponed().iter().any(needs_turn) && agent.schedule.set_in(List::Improvers, true) {
        state.improvers.push_back(id);
    }
}

fn needs_turn(request: &SearchRequest) -> bool {
    request.is_on_main_thread() && !request.has_result()
}

/// Gives one of them a turn, and says whether there was one.
pub(in crate::runtime) fn advance_postponed(
    session: &mut Session<'_>,
    id: AgentId,
    pace: Pace,
) -> bool {
    let Some(request) = session.agent_mut(id).postponed_mut().iter_mut().find(|it| needs_turn(it))
    else {
        return false;
    };
    let (behaviors, goal) = (request.behaviors().0.clone(), request.goal());
    let Some(mut job) = request.take_job() else { return false };
    let (result, _) = turn(session, (id, &behaviors, goal), &mut job, pace);
    let agent = session.agent_mut(id);
    if let Some(request) = agent.postponed_mut().iter_mut().find(|it| it.owns(&job)) {
        request.put_back(job);
        if let Some(result) = result {
            request.set_result(result);
            agent.schedule.mark(Trigger::SearchEnded);
        }
    }
    true
}
