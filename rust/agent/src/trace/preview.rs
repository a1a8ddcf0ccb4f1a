//! What an agent that is not playing would choose and plan, with some facts supposed.

use goap_planner::embed::{Name, ObjectId, Position, TOLERANCE};
use serde::Serialize;

use super::facts::{AGENT, WORLD, fact_set, order};
use super::{Fact, FactSet, GoalState, Outline, Standing};
use crate::explain::sentence;
use crate::ids::AgentId;
use crate::session::Session;
use crate::think::Scores;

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

impl Session<'_> {
    /// The supposed facts stay written. `None` if the agent is gone.
    pub fn preview(&mut self, id: AgentId, question: &Question) -> Option<Preview> {
        self.agents.get(id)?;
        self.look_again();
        let declared = self.listed_facts(id, question);
        let written = question.supposed.iter().enumerate().map(|(at, [owner, name, text])| {
            let refusal = self.edit_fact(id, (owner, name), text).err()?;
            Some((at, format!("{name} was not changed: {refusal}.")))
        });
        let refused = written.flatten().collect();
        self.take_news(id);
        let behaviors = self.refresh_behaviors(id);
        let scores = self.rate_goals(id, &behaviors, false);
        let mut goals = self.goal_states(id, &scores);
        let mut plans = vec![None; goals.len()];
        let tried = self.choose_among(id, &scores, &mut goals, &mut plans);
        let picked = goals.iter().position(|goal| goal.name == question.goal);
        let shown = picked.or(tried).or((!goals.is_empty()).then_some(0));
        let plan = shown.and_then(|index| {
            plans[index].take().or_else(|| self.try_goal(id, &scores, index, &mut goals[index]))
        });
        let facts = self.listed_facts(id, question);
        Some(Preview { goals, shown, plan, declared, facts, refused })
    }

    /// Falls through the open goals as the agent would. Returns the one that it would pursue, or
    /// else the one that it wants most.
    fn choose_among(
        &mut self,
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
                plans[index] = self.try_goal(id, scores, index, &mut goals[index]);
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
        &mut self,
        id: AgentId,
        scores: &Scores,
        index: usize,
        goal: &mut GoalState,
    ) -> Option<Outline> {
        let inquest = self.probe(id, scores, index, "")?;
        if goal.why_not.is_empty() {
            goal.why_not = inquest.why_not();
        }
        self.entry(id, &inquest).moment?.plan
    }

    fn listed_facts(&self, id: AgentId, question: &Question) -> Vec<FactSet> {
        let snapshot = self.view(id, Position::default());
        let of_object = |object, owner| {
            let object = snapshot.objects.get(object)?;
            Some(fact_set(&snapshot, owner, &object.name, &object.facts))
        };
        let own = of_object(snapshot.actor, AGENT.into());
        let world = fact_set(&snapshot, WORLD.into(), "World", &snapshot.world);
        let others = question.objects.iter().filter(|object| **object != snapshot.actor);
        let others = others.filter_map(|&it| of_object(it, self.node_of(it)?.0.to_string()));
        let own = own.map(|set| with_absent(set, &question.own_names));
        own.into_iter().chain([with_absent(world, &question.world_names)]).chain(others).collect()
    }
}

fn with_absent(mut set: FactSet, names: &[Name]) -> FactSet {
    set.facts.extend(names.iter().map(|it| Fact { name: it.to_string(), value: ABSENT.into() }));
    set.facts.sort_by(|a, b| order(&a.name).cmp(&order(&b.name)));
    set.facts.dedup_by(|later, earlier| later.name == earlier.name);
    set
}
