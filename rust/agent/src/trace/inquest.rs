//! From a taped search to an entry of the timeline.

use std::rc::Rc;

use goap_planner::embed::{Outcome, Status, export};

use super::goals::{flatten, goal_names};
use super::outline::Stage;
use super::{Cause, Entry, Heading, Moment};
use crate::behavior::BehaviorSet;
use crate::ids::{AgentId, NodeId};
use crate::plan::Plan;
use crate::searching::{Inquiry, Tape};
use crate::session::Session;
use crate::state::State;
use crate::think::Scores;

/// The largest problem file that an entry carries. Godot's debugger drops a message of 8 MiB.
const MOST_PROBLEM_BYTES: usize = 3 << 20;

/// How many steps a title names.
const NAMED_STEPS: usize = 4;

/// A search that has ended, with all that is needed to tell of it.
#[derive(Debug)]
pub(super) struct Inquest {
    time: f64,
    trigger: String,
    /// What the outcome's action indices refer to, and the goal's index there.
    behaviors: Rc<BehaviorSet>,
    index: usize,
    tape: Tape,
    scores: Scores,
    pub outcome: Outcome,
    pub adopted: Option<Rc<Plan>>,
    /// Whether the goal has been wanted, and without a plan, since an earlier search.
    pub is_retry: bool,
}

impl Inquest {
    pub fn goal(&self) -> NodeId {
        self.behaviors.goals[self.index].node
    }

    pub fn has_plan(&self) -> bool {
        matches!(self.outcome.status, Status::Found | Status::Partial)
    }

    pub fn why_not(&self) -> Vec<Cause> {
        self.tape.why_not.as_ref().map(flatten).unwrap_or_default()
    }

    fn problem(&self, name: &str) -> Option<String> {
        let Tape { snapshot, options, answers, .. } = &self.tape;
        let goal = &self.behaviors.goals[self.index].rules.as_ref().ok()?.goal;
        let actions = &self.behaviors.compiled.actions;
        Some(export(name, actions, goal, snapshot, *options, answers))
            .filter(|file| file.len() <= MOST_PROBLEM_BYTES)
    }
}

impl State {
    /// `None` if the search began before the agent was watched.
    pub(super) fn inquest(
        &self,
        id: AgentId,
        inquiry: &Inquiry,
        outcome: &Outcome,
        scores: &Scores,
        trigger: String,
    ) -> Option<Inquest> {
        Some(Inquest {
            time: self.agents[id].clock,
            trigger,
            behaviors: inquiry.behaviors.clone(),
            index: inquiry.behaviors.goal_index(inquiry.goal)?,
            tape: inquiry.tape()?,
            scores: Scores { behaviors: scores.behaviors.clone(), goals: scores.goals.clone() },
            outcome: outcome.clone(),
            adopted: None,
            is_retry: self.agents[id].memory.setback(inquiry.goal).is_some(),
        })
    }
}

impl Session<'_> {
    /// Searches for the goal at `index` at once, and changes nothing. `None` if the goal is broken
    /// or the map is not ready.
    pub(super) fn probe(
        &mut self,
        id: AgentId,
        scores: &Scores,
        index: usize,
        trigger: &str,
    ) -> Option<Inquest> {
        let mut inquiry = self.inquire(id, &scores.behaviors, index)?;
        inquiry.start_tape();
        let outcome = self.finish(&mut inquiry).ok()?;
        self.inquest(id, &inquiry, &outcome, scores, trigger.into())
    }

    /// The entry for a search of the agent's own.
    pub(super) fn decision(&mut self, id: AgentId, inquest: &Inquest) -> Entry {
        let mut entry = self.entry(id, inquest);
        let outline = entry.moment.as_ref().and_then(|moment| moment.plan.clone());
        match (&inquest.adopted, self.watches.agents.get_mut(&id)) {
            (Some(plan), Some(watch)) => watch.plan = outline.map(|it| (plan.clone(), it)),
            _ if inquest.has_plan() => entry.heading.title += " (found, but not followed)",
            _ => {}
        }
        entry
    }

    pub(super) fn entry(&mut self, id: AgentId, inquest: &Inquest) -> Entry {
        let Inquest { time, behaviors, index, tape, outcome, .. } = inquest;
        let stages = outcome.steps.iter().map(|step| Stage {
            action: Some(step.action),
            target: step.target.clone(),
            cost: step.cost,
            distance: step.distance,
        });
        let stages: Vec<_> = stages.collect();
        let mut outline = self.outline(id, (behaviors, *index), &tape.snapshot, &stages, 0);
        (outline.status, outline.cost) = (outcome.status.into(), outcome.cost);
        (outline.expansions, outline.reason) = (outcome.expansions, outcome.reason.clone());
        if let Some(compiled) = behaviors.compiled_goal(*index).filter(|_| !inquest.has_plan()) {
            self.add_hints(id, behaviors, compiled, &mut outline.reason);
        }

        let name = goal_names(behaviors).swap_remove(*index);
        let title = if inquest.has_plan() {
            let names = outline.steps.iter().take(NAMED_STEPS).map(|step| step.action.as_str());
            let names = names.collect::<Vec<_>>().join(", ");
            match outline.steps.len() {
                0 => format!("{name} needs no steps"),
                1..=NAMED_STEPS => format!("{name}: {names}"),
                count => format!("{name}: {names} and {} more", count - NAMED_STEPS),
            }
        } else {
            format!("{name} has no plan")
        };
        let mut goals = self.goal_states(id, &inquest.scores);
        if let Some(goal) = goals.iter_mut().find(|it| it.name == name && it.why_not.is_empty()) {
            goal.why_not = inquest.why_not();
        }
        let facts = self.fact_sets(&tape.snapshot, stages.iter().map(|stage| &stage.target));
        let problem = inquest.problem(&format!("{}: {name} at {time:.2} s", self.name_of(id)));
        let moment =
            Moment { time: *time, summary: title.clone(), goals, facts, plan: Some(outline) };
        let (trigger, is_trouble) = (inquest.trigger.clone(), !inquest.has_plan());
        let heading = Heading { time: *time, title, trigger, is_trouble };
        Entry { heading, moment: Some(moment), problem }
    }
}
