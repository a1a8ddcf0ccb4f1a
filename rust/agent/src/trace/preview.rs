//! What an agent that is not playing would choose and plan, with some facts supposed.

use goap_planner::embed::{Name, ObjectId, Position, TOLERANCE};
use serde::Serialize;

use super::edit::edit_fact;
use super::facts::{AGENT, WORLD, fact_set, order};
use super::goals::{Failures, goal_states};
use super::traced_search::TracedSearch;
use super::{Fact, FactSet, GoalState, Outline, Standing};
use crate::decide::Scores;
use crate::explain::sentence;
use crate::ids::AgentId;
use crate::runtime::{Session, rate_goals, refresh_behaviors, view};

/// What a fact shows as, where it has no value.
const ABSENT: &str = "absent";

/// What a preview is asked.
#[derive(Debug, Default)]
pub struct Question {
    /// The name of the goal to plan for. Without such a goal, the one that the agent would pursue.
    pub goal: String,
    /// Facts to write first: each a [`FactSet::owner`], a name, and a value as a person types it.
    pub supposed: Vec<[String; 3]>,
    /// The objects whose facts are listed.
    pub objects: Vec<ObjectId>,
    /// The agent's facts that are listed even if absent.
    pub own_names: Vec<Name>,
    /// The same of its world.
    pub world_names: Vec<Name>,
}

/// The answer to a [`Question`].
#[derive(Debug, Serialize)]
pub struct Preview {
    /// In the order of the tree.
    pub goals: Vec<GoalState>,
    /// The index of the goal that `plan` is for.
    pub shown: Option<usize>,
    /// `None` if that goal is broken.
    pub plan: Option<Outline>,
    /// The facts before any was supposed.
    pub declared: Vec<FactSet>,
    /// The facts that were planned from.
    pub facts: Vec<FactSet>,
    /// Each supposed fact that could not be written, by its index, with the reason.
    pub refused: Vec<(usize, String)>,
}

/// The supposed facts stay written. `None` if the agent is gone.
pub fn preview(session: &mut Session<'_>, id: AgentId, question: &Question) -> Option<Preview> {
    session.has_agent(id).then_some(())?;
    session.look_again();
    let declared = listed_facts(session, id, question);
    let written = question.supposed.iter().enumerate().map(|(at, [owner, name, text])| {
        let refusal = edit_fact(session, id, (owner, name), text).err()?;
        Some((at, format!("{name} was not changed: {refusal}.")))
    });
    let refused = written.flatten().collect();

    let behaviors = refresh_behaviors(session, id);
    let scores = rate_goals(session, id, &behaviors, false);
    let mut goals = goal_states(session, id, &scores, &Failures::default());
    let mut plans = vec![None; goals.len()];
    let tried = choose_among(session, id, &scores, &mut goals, &mut plans);
    let picked = goals.iter().position(|goal| goal.name == question.goal);
    let shown = picked.or(tried).or((!goals.is_empty()).then_some(0));
    let plan = shown.and_then(|index| {
        plans[index].take().or_else(|| try_goal(session, id, &scores, index, &mut goals[index]))
    });
    let facts = listed_facts(session, id, question);
    Some(Preview { goals, shown, plan, declared, facts, refused })
}

/// Falls through the open goals as the agent would. Returns the one that it would pursue, or
/// else the one that it wants most.
fn choose_among(
    session: &mut Session<'_>,
    id: AgentId,
    scores: &Scores,
    goals: &mut [GoalState],
    plans: &mut [Option<Outline>],
) -> Option<usize> {
    use Standing::{NoPlan, Outscored, Pursued, Searching, Waiting};
    let is_open = |index: &usize| {
        matches!(goals[*index].standing, Pursued | Searching | NoPlan | Outscored | Waiting)
    };
    let mut open: Vec<_> = (0..goals.len()).filter(is_open).collect();
    open.sort_by_key(|&index| (-scores.goals[index].utility / TOLERANCE).round() as i64);
    let mut winner: Option<usize> = None;
    for &index in &open {
        let (standing, words) = if let Some(winner) = winner {
            (Outscored, format!("would give way to {}", goals[winner].name))
        } else {
            plans[index] = try_goal(session, id, scores, index, &mut goals[index]);
            match plans[index].as_ref().filter(|plan| plan.steps.is_empty()) {
                Some(plan) => (NoPlan, format!("has no plan: {}", plan.reason)),
                None => (Pursued, "would be pursued".into()),
            }
        };
        winner = winner.or((standing == Pursued).then_some(index));
        let goal = &mut goals[index];
        (goal.standing, goal.reason) = (standing, sentence(&goal.name, &words));
    }
    winner.or(open.first().copied())
}

fn try_goal(
    session: &mut Session<'_>,
    id: AgentId,
    scores: &Scores,
    index: usize,
    goal: &mut GoalState,
) -> Option<Outline> {
    let search = TracedSearch::run(session, id, scores, index, "")?;
    if goal.why_not.is_empty() {
        goal.why_not = search.why_not();
    }
    search.entry(session, id, &Failures::default()).moment?.plan
}

fn listed_facts(session: &Session<'_>, id: AgentId, question: &Question) -> Vec<FactSet> {
    let snapshot = view(session, id, Position::default());
    let of_object = |object, owner| {
        let object = snapshot.objects.get(object)?;
        Some(fact_set(&snapshot, owner, &object.name, &object.facts))
    };
    let own = of_object(snapshot.actor, AGENT.into());
    let world = fact_set(&snapshot, WORLD.into(), "World", &snapshot.world);
    let others = question.objects.iter().filter(|object| **object != snapshot.actor);
    let others = others.filter_map(|&it| of_object(it, session.world().node_of(it)?.0.to_string()));
    let own = own.map(|set| with_absent(set, &question.own_names));
    own.into_iter().chain([with_absent(world, &question.world_names)]).chain(others).collect()
}

fn with_absent(mut set: FactSet, names: &[Name]) -> FactSet {
    set.facts.extend(names.iter().map(|it| Fact { name: it.to_string(), value: ABSENT.into() }));
    set.facts.sort_by(|a, b| order(&a.name).cmp(&order(&b.name)));
    set.facts.dedup_by(|later, earlier| later.name == earlier.name);
    set
}
