//! How each of an agent's goals stands, without running a search.

use std::rc::Rc;

use goap_planner::embed::{WhyNot, WhyNotKind};
use rustc_hash::FxHashMap;

use super::{GoalState, LineKind, Standing, WhyNotLine};
use crate::behavior::{BehaviorSet, GoalDef};
use crate::decide::{Hindrance, Rating, Scores};
use crate::explain::{Situation, contest, sentence, situation, with_undoer};
use crate::ids::{AgentId, NodeId};
use crate::runtime::{Session, State, rate_goals};

/// For each goal whose last search found no plan: the reason, and the tree.
pub(super) type Failures = FxHashMap<NodeId, (String, Vec<WhyNotLine>)>;

/// The tree's lines, each parent before its children.
pub(super) fn flatten(tree: &WhyNot) -> Vec<WhyNotLine> {
    let (mut lines, mut open) = (Vec::new(), vec![(0, tree)]);
    while let Some((depth, node)) = open.pop() {
        let kind = match node.kind {
            WhyNotKind::Goal => LineKind::Goal,
            WhyNotKind::Condition => LineKind::Condition,
            WhyNotKind::Action => LineKind::Action,
        };
        let (label, note) = (node.label.clone(), node.note.clone());
        lines.push(WhyNotLine { depth, kind, label, note, blocked: node.blocked });
        open.extend(node.children.iter().rev().map(|child| (depth + 1, child)));
    }
    lines
}

/// The goals' names. Those that share one get `#2`, `#3` and so on.
pub(super) fn goal_names(behaviors: &BehaviorSet) -> Vec<String> {
    let goals = &behaviors.goals;
    let name = |(index, goal): (usize, &Rc<GoalDef>)| match goals[..index]
        .iter()
        .filter(|other| other.name == goal.name)
        .count()
    {
        0 => goal.name.to_string(),
        earlier => format!("{}#{}", goal.name, earlier + 1),
    };
    goals.iter().enumerate().map(name).collect()
}

/// The tree of a goal whose `valid_when` fails at `line`. Later lines were never read.
fn invalidity(goal: &GoalDef, line: usize) -> Vec<WhyNotLine> {
    let (label, note) = (goal.name.to_string(), String::new());
    let root = WhyNotLine { depth: 0, kind: LineKind::Goal, label, note, blocked: true };
    let conditions = goal.rules.iter().flat_map(|rules| &rules.valid_when[..=line]);
    let lines = conditions.enumerate().map(|(at, condition)| WhyNotLine {
        depth: 1,
        kind: LineKind::Condition,
        label: condition.text.to_string(),
        note: if at == line { "this line of valid_when does not hold" } else { "" }.into(),
        blocked: at == line,
    });
    std::iter::once(root).chain(lines).collect()
}

/// `scores` need not be thorough.
pub(super) fn goal_states(
    session: &mut Session<'_>,
    id: AgentId,
    scores: &Scores,
    failures: &Failures,
) -> Vec<GoalState> {
    let names = goal_names(&scores.behaviors);
    let utilities = utilities(session, id, scores);
    let states = names.into_iter().zip(utilities).enumerate().map(|(index, (name, utility))| {
        let goal = &scores.behaviors.goals[index];
        let (standing, words) = standing(session, id, scores, index);
        let why_not = match (standing, scores.goals[index].rating) {
            (_, Rating::Invalid(line)) => invalidity(goal, line),
            (Standing::NoPlan, _) => {
                failures.get(&goal.node).map(|it| it.1.clone()).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        GoalState { reason: sentence(&name, &words), name, utility, standing, why_not }
    });
    states.collect()
}

/// Fills in the utilities that the agent had no use for. Script is not asked for those, since
/// it may count on `valid_when`, and fail only while it is watched.
fn utilities(session: &mut Session<'_>, id: AgentId, scores: &Scores) -> Vec<Option<f64>> {
    let mut plain = BehaviorSet::clone(&scores.behaviors);
    plain.goals.retain(|goal| {
        !goal.settings.scripted && goal.rules.as_ref().is_ok_and(|it| !it.scoring.uses_script)
    });
    let thorough = rate_goals(session, id, &Rc::new(plain), true);
    let utilities =
        scores.behaviors.goals.iter().zip(&scores.goals).map(|(goal, score)| match score.rating {
            Rating::Open | Rating::Worthless => Some(score.utility),
            Rating::Unanswered(_) => None,
            _ => thorough.behaviors.goal_index(goal.node).map(|it| thorough.goals[it].utility),
        });
    utilities.collect()
}

/// How a goal stands, and the words that follow its name.
fn standing(state: &State, id: AgentId, scores: &Scores, index: usize) -> (Standing, String) {
    let (agent, goal) = (state.agent(id), &scores.behaviors.goals[index]);
    let situation = situation(state, id, scores, index).unwrap_or_else(|| {
        match (agent.selector().retries().get(goal.node), contest(agent, scores, index)) {
            (Some(retry), _) => Situation::NoPlan(retry.why().clone(), None),
            (None, Some(contest)) => Situation::Contested(contest),
            (None, None) => Situation::Searching,
        }
    });
    let standing = match (&situation, scores.goals[index].rating) {
        (Situation::Pursued(..), _) => Standing::Pursued,
        (Situation::NoPlan(..), _) => Standing::NoPlan,
        (Situation::Searching, _) => Standing::Searching,
        (Situation::Contested(it), _)
            if matches!(it.hindrance, Hindrance::Outscored | Hindrance::Margin) =>
        {
            Standing::Outscored
        }
        (_, Rating::Open) => Standing::Waiting,
        (_, Rating::Disabled) => Standing::Disabled,
        (_, Rating::Broken) => Standing::Broken,
        (_, Rating::Invalid(_)) => Standing::Invalid,
        (_, Rating::Met) => Standing::Met,
        (_, Rating::Cooling(_)) => Standing::CoolingDown,
        (_, Rating::Worthless | Rating::Unanswered(_)) => Standing::Unwanted,
    };
    (standing, with_undoer(agent, scores, index, situation).words(&goal.name))
}
