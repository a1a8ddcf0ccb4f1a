//! From a recorded search to an entry of the timeline.

use std::rc::Rc;

use goap_planner::embed::{Outcome, Position, Status, export};

use super::facts::fact_sets;
use super::goals::{Failures, flatten, goal_names, goal_states};
use super::outline::{Stage, outline};
use super::roster::name_of;
use super::{Entry, Heading, Mark, Moment, WhyNotLine};
use crate::behavior::BehaviorSet;
use crate::decide::Scores;
use crate::ids::{AgentId, NodeId};
use crate::plan::Plan;
use crate::runtime::{Agent, Session, Until, failed_search, finish_search, request_search};
use crate::search::{SearchRecording, SearchRequest, SearchResult};

/// The largest problem file that an entry carries. Godot's debugger drops a message of 8 MiB.
const MOST_PROBLEM_BYTES: usize = 3 << 20;

/// How many steps a title names.
const NAMED_STEPS: usize = 4;

/// A search that has ended, with all that is needed to tell of it.
#[derive(Debug)]
pub(super) struct TracedSearch {
    time: f64,
    trigger: String,
    /// What the outcome's action indices refer to, and the goal's index there.
    behaviors: Rc<BehaviorSet>,
    index: usize,
    recording: SearchRecording,
    scores: Scores,
    pub outcome: Outcome,
    pub adopted: Option<Rc<Plan>>,
    /// Whether the goal has been wanted, and without a plan, since an earlier search.
    pub is_retry: bool,
}

impl TracedSearch {
    pub fn goal(&self) -> NodeId {
        self.behaviors.goals[self.index].node
    }

    pub fn has_plan(&self) -> bool {
        matches!(self.outcome.status, Status::Found | Status::Partial)
    }

    pub fn why_not(&self) -> Vec<WhyNotLine> {
        self.recording.why_not.as_ref().map(flatten).unwrap_or_default()
    }

    pub fn tried(&self) -> Vec<Mark> {
        let mark = |(at, why): &(Position, Option<String>)| Mark {
            label: why.clone().unwrap_or_default(),
            at: [at.x, at.y, at.z],
        };
        self.recording.tried.iter().map(mark).collect()
    }

    fn problem(&self, name: &str) -> Option<String> {
        let SearchRecording { snapshot, options, answers, .. } = &self.recording;
        let goal = &self.behaviors.goals[self.index].rules.as_ref().ok()?.goal;
        let actions = &self.behaviors.compiled.actions;
        Some(export(name, actions, goal, snapshot, *options, answers))
            .filter(|file| file.len() <= MOST_PROBLEM_BYTES)
    }

    /// `None` if the search began before the agent was watched.
    pub fn new(
        agent: &Agent,
        request: &SearchRequest,
        outcome: &Outcome,
        scores: &Scores,
        trigger: String,
    ) -> Option<Self> {
        let (behaviors, index) = request.behaviors();
        Some(Self {
            time: agent.now(),
            trigger,
            behaviors: behaviors.clone(),
            index,
            recording: request.recording()?,
            scores: scores.clone(),
            outcome: outcome.clone(),
            adopted: None,
            is_retry: agent.selector().retries().get(request.goal()).is_some(),
        })
    }

    /// Searches for the goal at `index` at once, and changes nothing. `None` if the goal is broken
    /// or the map is not ready.
    pub fn run(
        session: &mut Session<'_>,
        id: AgentId,
        scores: &Scores,
        index: usize,
        trigger: &str,
    ) -> Option<Self> {
        let mut request = request_search(session, id, &scores.behaviors, index)?;
        request.record();
        match finish_search(session, id, &mut request, Until::End) {
            SearchResult::Interim(outcome) | SearchResult::Final(outcome) => {
                Self::new(session.agent(id), &request, &outcome, scores, trigger.into())
            }
            SearchResult::Panicked(_) => None,
        }
    }

    pub fn entry(&self, session: &mut Session<'_>, id: AgentId, failures: &Failures) -> Entry {
        let Self { time, behaviors, index, recording, outcome, .. } = self;
        let stages = outcome.steps.iter().map(|step| Stage {
            action: Some(step.action),
            target: step.target.clone(),
            cost: step.cost,
            distance: step.distance,
        });
        let stages: Vec<_> = stages.collect();
        let mut outline =
            outline(session, id, (behaviors, *index), &recording.snapshot, &stages, 0);
        (outline.status, outline.cost) = (outcome.status.into(), outcome.cost);
        (outline.expansions, outline.reason) = (outcome.expansions, outcome.reason.clone());
        outline.cheapest = outcome.is_cheapest;
        outline.earlier_costs.clone_from(
            self.adopted.as_ref().map_or(&outcome.earlier_costs, |it| &it.earlier_costs),
        );
        if let Some(compiled) = behaviors.compiled_goal(*index).filter(|_| !self.has_plan()) {
            outline.reason = failed_search(session, id, (behaviors, compiled), outcome).to_string();
        }

        let name = goal_names(behaviors).swap_remove(*index);
        let title = if self.has_plan() {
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
        let mut goals = goal_states(session, id, &self.scores, failures);
        if let Some(goal) = goals.iter_mut().find(|it| it.name == name && it.why_not.is_empty()) {
            goal.why_not = self.why_not();
        }
        let facts =
            fact_sets(session, &recording.snapshot, stages.iter().map(|stage| &stage.target));
        let problem = self.problem(&format!("{}: {name} at {time:.2} s", name_of(session, id)));
        let moment =
            Moment { time: *time, summary: title.clone(), goals, facts, plan: Some(outline) };
        let (trigger, is_trouble) = (self.trigger.clone(), !self.has_plan());
        let heading = Heading { time: *time, title, trigger, is_trouble };
        Entry { heading, moment: Some(moment), problem }
    }
}
