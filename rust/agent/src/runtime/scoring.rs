//! Scores an agent's goals against the present facts.

use std::rc::Rc;

use goap_planner::embed::Snapshot;

use super::Session;
use super::session::Flow;
use super::views::{locate_groups, locate_held, planning_position, view};
use crate::behavior::{BehaviorSet, GoalDef};
use crate::decide::{Judge, Rating, Score, Scores, Utility, is_met};
use crate::ids::AgentId;
use crate::topics::Topics;

pub(super) fn score(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &Rc<BehaviorSet>,
) -> Flow<Scores> {
    let scores = rate_goals(session, id, behaviors, false);
    session.still(id).map(|()| scores)
}

/// [`score`] for an agent that need not be in play. With `thorough`, utilities are worked out even
/// for goals that cannot be pursued.
pub(crate) fn rate_goals(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &Rc<BehaviorSet>,
    thorough: bool,
) -> Scores {
    let mut snapshot = scoring_view(session, id, behaviors);
    let goals = behaviors.goals.iter().map(|goal| {
        let (now, selector) = (session.agent(id).now(), session.agent(id).selector());
        snapshot.initial = selector.initial(goal.node).cloned().unwrap_or_default();
        let (is_current, cooldown) =
            (selector.goal() == Some(goal.node), selector.bars().cooldown(goal.node, now));
        let rating = session.evaluate((id, behaviors, goal.node), |host| {
            Judge::new(goal, &snapshot, *host).rating(is_current, cooldown)
        });
        let is_needed = thorough || rating == Rating::Open || is_current && rating == Rating::Met;
        Score::new(
            rating,
            if is_needed { weigh(session, id, behaviors, goal, &snapshot) } else { Ok(0.0) },
        )
    });
    Scores { goals: goals.collect(), behaviors: behaviors.clone() }
}

/// The utility of one goal, if it has an answer.
pub(super) fn utility_of(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &BehaviorSet,
    goal: &GoalDef,
) -> Option<f64> {
    let snapshot = view_of_goal(session, id, behaviors, goal);
    weigh(session, id, behaviors, goal, &snapshot).ok()
}

/// Whether the facts meet the conditions of the goal that the agent pursues.
pub(super) fn is_goal_met(session: &mut Session<'_>, id: AgentId) -> bool {
    let agent = session.agent(id);
    let (Some(node), Some(behaviors)) = (agent.selector().goal(), agent.behaviors().cloned())
    else {
        return false;
    };
    behaviors.goal_index(node).is_some_and(|index| is_met_now(session, id, &behaviors, index))
}

/// The same for the goal at `index`.
pub(super) fn is_met_now(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &BehaviorSet,
    index: usize,
) -> bool {
    let goal = &behaviors.goals[index];
    let snapshot = view_of_goal(session, id, behaviors, goal);
    session.evaluate((id, behaviors, goal.node), |host| is_met(goal, &snapshot, host))
}

/// Script may ask for other goals' utilities. Each is then worked out once, and one that is asked
/// for from inside itself has no answer there.
fn weigh(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &BehaviorSet,
    goal: &GoalDef,
    snapshot: &Snapshot,
) -> Utility {
    let work = |session: &mut Session<'_>| {
        session.evaluate((id, behaviors, goal.node), |host| {
            Judge::new(goal, snapshot, *host).utility()
        })
    };
    if !goal.settings.scripted && !goal.rules.as_ref().is_ok_and(|it| it.scoring.uses_script) {
        return work(session);
    }
    let (known, key) = (&mut session.questions.utilities, (id, goal.node));
    if let Some(utility) = known.get(&key) {
        return *utility;
    }
    let is_outermost = known.is_empty();
    known.insert(key, Err(None));
    let utility = work(session);
    session.questions.utilities.insert(key, utility);
    if is_outermost {
        session.questions.utilities.clear();
    }
    utility
}

fn scoring_view(session: &mut Session<'_>, id: AgentId, behaviors: &BehaviorSet) -> Snapshot {
    view_of(session, id, &behaviors.scoring, behaviors.scoring_uses_here)
}

#[inline]
fn view_of(session: &mut Session<'_>, id: AgentId, topics: &Topics, uses_here: bool) -> Snapshot {
    locate_groups(session, id, topics);
    let here = uses_here.then(|| {
        locate_held(session, id, topics, None);
        planning_position(session, id).0
    });
    view(session, id, here.unwrap_or_default())
}

fn view_of_goal(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &BehaviorSet,
    goal: &GoalDef,
) -> Snapshot {
    let initial = session.agent(id).selector().initial(goal.node).cloned().unwrap_or_default();
    let view = match &goal.rules {
        // What it reads is not among what the set's goals do.
        Ok(rules) if goal.disabled => {
            view_of(session, id, &rules.scoring.topics, rules.scoring.uses_here)
        }
        _ => scoring_view(session, id, behaviors),
    };
    Snapshot { initial, ..view }
}
