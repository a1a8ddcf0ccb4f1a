//! How each of an agent's goals stands, without running a search.

use std::rc::Rc;

use goap_planner::embed::{WhyNot, WhyNotKind};

use super::{Cause, CauseKind, GoalState, Standing};
use crate::behavior::{BehaviorSet, GoalDef};
use crate::explain::{contest, sentence};
use crate::ids::AgentId;
use crate::session::Session;
use crate::think::{Obstacle, Rating, Scores};

/// The tree's lines, each parent before its children.
pub(super) fn flatten(tree: &WhyNot) -> Vec<Cause> {
    let (mut lines, mut open) = (Vec::new(), vec![(0, tree)]);
    while let Some((depth, node)) = open.pop() {
        let kind = match node.kind {
            WhyNotKind::Goal => CauseKind::Goal,
            WhyNotKind::Condition => CauseKind::Condition,
            WhyNotKind::Action => CauseKind::Action,
        };
        let (label, note) = (node.label.clone(), node.note.clone());
        lines.push(Cause { depth, kind, label, note, blocked: node.blocked });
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
fn invalidity(goal: &GoalDef, line: usize) -> Vec<Cause> {
    let (label, note) = (goal.name.to_string(), String::new());
    let root = Cause { depth: 0, kind: CauseKind::Goal, label, note, blocked: true };
    let conditions = goal.rules.iter().flat_map(|rules| &rules.valid_when[..=line]);
    let lines = conditions.enumerate().map(|(at, condition)| Cause {
        depth: 1,
        kind: CauseKind::Condition,
        label: condition.text.to_string(),
        note: if at == line { "this line of valid_when does not hold" } else { "" }.into(),
        blocked: at == line,
    });
    std::iter::once(root).chain(lines).collect()
}

impl Session<'_> {
    /// `scores` need not be thorough.
    pub(super) fn goal_states(&mut self, id: AgentId, scores: &Scores) -> Vec<GoalState> {
        let names = goal_names(&scores.behaviors);
        let utilities = self.utilities(id, scores);
        let states =
            names.into_iter().zip(utilities).enumerate().map(|(index, (name, utility))| {
                let goal = &scores.behaviors.goals[index];
                let (standing, words) = self.standing(id, scores, index);
                let why_not = match (standing, scores.goals[index].rating) {
                    (_, Rating::Invalid(line)) => invalidity(goal, line),
                    (Standing::NoPlan, _) => (self.watches.agents.get(&id))
                        .and_then(|watch| Some(watch.setbacks.get(&goal.node)?.1.clone()))
                        .unwrap_or_default(),
                    _ => Vec::new(),
                };
                GoalState { reason: sentence(&name, &words), name, utility, standing, why_not }
            });
        states.collect()
    }

    /// Fills in the utilities that the agent had no use for. Script is not asked for those, since
    /// it may count on `valid_when`, and fail only while it is watched.
    fn utilities(&mut self, id: AgentId, scores: &Scores) -> Vec<Option<f64>> {
        let mut plain = BehaviorSet::clone(&scores.behaviors);
        plain.goals.retain(|goal| {
            !goal.settings.scripted && goal.rules.as_ref().is_ok_and(|it| !it.scoring.uses_script)
        });
        let thorough = self.rate_goals(id, &Rc::new(plain), true);
        let utilities = scores.behaviors.goals.iter().zip(&scores.goals).map(|(goal, score)| {
            match score.rating {
                Rating::Open | Rating::Worthless => Some(score.utility),
                Rating::Unanswered(_) => None,
                _ => thorough.behaviors.goal_index(goal.node).map(|it| thorough.goals[it].utility),
            }
        });
        utilities.collect()
    }

    /// How a goal stands, and the words that follow its name.
    fn standing(&mut self, id: AgentId, scores: &Scores, index: usize) -> (Standing, String) {
        let (agent, goal) = (&self.agents[id], scores.behaviors.goals[index].node);
        let standing = match scores.goals[index].rating {
            _ if agent.is_live() && agent.current_index(scores) == Some(index) => Standing::Pursued,
            Rating::Open if !agent.is_live() => Standing::Waiting,
            // For these `account` would search.
            Rating::Open => {
                return match (agent.memory.setback(goal), contest(agent, scores, index)) {
                    (Some(it), _) => (Standing::NoPlan, format!("has no plan: {}", it.reason)),
                    (None, Some(words)) => match agent.obstacle(scores, index) {
                        Some(Obstacle::Uninterruptible | Obstacle::Committed(_)) => {
                            (Standing::Waiting, words)
                        }
                        _ => (Standing::Outscored, words),
                    },
                    (None, None) => (Standing::Searching, "is waiting for its search".into()),
                };
            }
            Rating::Disabled => Standing::Disabled,
            Rating::Broken => Standing::Broken,
            Rating::Invalid(_) => Standing::Invalid,
            Rating::Met => Standing::Met,
            Rating::Cooling(_) => Standing::CoolingDown,
            Rating::Worthless | Rating::Unanswered(_) => Standing::Unwanted,
        };
        (standing, self.account(id, scores, index))
    }
}
