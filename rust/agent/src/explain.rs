//! Says why a goal is or is not being pursued.

use goap_planner::embed::{Status, TOLERANCE, Value};

use crate::agent::Agent;
use crate::consult::{FOREIGN, NOT_READY, TOO_DEEP};
use crate::ids::{AgentId, NodeId};
use crate::plan::Step;
use crate::session::Session;
use crate::state::State;
use crate::think::{Obstacle, Rating, Scores};

/// A number as a sentence shows it.
fn figure(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0 + 0.0
}

/// Two numbers as a sentence shows them, with enough digits to tell them apart.
fn figures(numbers: [f64; 2]) -> [f64; 2] {
    let short = numbers.map(figure);
    if short[0] == short[1] { numbers.map(|it| (it * 1e6).round() / 1e6) } else { short }
}

/// A goal's name and the words on it, with a full stop unless they end in one.
pub(crate) fn sentence(name: &str, words: &str) -> String {
    let stop = if words.ends_with(['.', '?']) { "" } else { "." };
    format!("{name} {words}{stop}")
}

impl State {
    /// An action with its target, as in "PickUp (Ruby)".
    pub(crate) fn label_step(&self, id: AgentId, action: &str, target: &Value) -> String {
        match target {
            Value::Null => action.into(),
            Value::Position(at) => format!("{action} {at}"),
            target => format!("{action} ({})", self.view(id, Default::default()).describe(target)),
        }
    }
}

impl Session<'_> {
    /// Says in a sentence why a goal, which is called `name`, is or is not being pursued.
    pub fn explain(&mut self, id: AgentId, goal: NodeId, name: &str) -> String {
        let words = self.ask_about(id, goal, |session| match session.rate(id, goal) {
            Some((scores, index)) => session.account(id, &scores, index),
            None => format!("is not pursued: {FOREIGN}"),
        });
        words.map_or(TOO_DEEP.into(), |words| sentence(name, &words))
    }

    /// The words that follow the goal's name.
    pub(crate) fn account(&mut self, id: AgentId, scores: &Scores, index: usize) -> String {
        let (agent, goal) = (&self.agents[id], &scores.behaviors.goals[index]);
        let rules = match &goal.rules {
            Ok(rules) => rules,
            Err(fault) => return format!("is out of use for a bad expression, in {fault}"),
        };
        let utility = figure(scores.goals[index].utility);
        let is_current = agent.current_index(scores) == Some(index);
        match scores.goals[index].rating {
            _ if is_current && agent.is_live() => self.progress(id, utility),
            Rating::Open => self.prospects(id, scores, index),
            Rating::Disabled | Rating::Broken => "is disabled".into(),
            Rating::Invalid(line) => {
                format!(
                    "is invalid: valid_when needs {}, which does not hold",
                    rules.valid_when[line].text
                )
            }
            Rating::Met if rules.goal.conditions.is_empty() => {
                "is already met: it has no conditions".into()
            }
            Rating::Met => "is already met".into(),
            Rating::Cooling(left) => format!("is cooling down for another {} s", figure(left)),
            Rating::Worthless => format!("is not wanted: its utility is {utility}"),
            Rating::Unanswered(Some(cause)) => {
                format!("is not wanted: its utility has no answer, since {cause}")
            }
            Rating::Unanswered(None) => "is not wanted: its _get_utility gave no number".into(),
        }
    }

    fn progress(&self, id: AgentId, utility: f64) -> String {
        let agent = &self.agents[id];
        let Some(course) = agent.course() else {
            if let Some(it) = self.current_goal(id).and_then(|goal| agent.memory.setback(goal)) {
                return format!(
                    "is being pursued, with utility {utility}, and waits: {}",
                    it.reason
                );
            }
            return format!(
                "is being pursued, with utility {utility}, and its search for a new plan is queued"
            );
        };
        let steps: Vec<_> =
            course.plan.steps[course.next..].iter().map(|it| self.describe(id, it)).collect();
        let partial = match course.plan.status {
            Status::Partial => format!(". The plan is partial: {}", course.plan.reason),
            _ => String::new(),
        };
        format!(
            "is being pursued, with utility {utility}: {}{partial}{}",
            steps.join(", then "),
            stillness(agent)
        )
    }

    /// A step's action and target, by name.
    pub(crate) fn describe(&self, id: AgentId, step: &Step) -> String {
        let agent = &self.agents[id];
        let offers = &self.world(agent.world).offers;
        let found =
            agent.behaviors.as_ref().and_then(|it| it.find(step.action, &step.target, offers));
        let action = found.map_or("an action that is gone", |(_, def)| &def.name);
        self.label_step(id, action, &step.target)
    }

    /// Why a goal that could be pursued is not.
    fn prospects(&mut self, id: AgentId, scores: &Scores, index: usize) -> String {
        let (agent, goal) = (&self.agents[id], scores.behaviors.goals[index].node);
        if !agent.is_live() {
            let cause = if agent.in_game { "is not active" } else { "is outside the scene tree" };
            return format!("is not pursued: the agent {cause}");
        }
        let setback = agent.memory.setback(goal);
        if agent.inquiry.as_ref().is_some_and(|it| it.goal == goal) && setback.is_none() {
            return "is waiting for its search, which is queued or under way".into();
        }
        let contest = contest(agent, scores, index);
        // The search is run afresh, since the facts may have moved on since one last failed.
        let plan = self.search_now(id, goal);
        let agent = &self.agents[id];
        match (plan.status, contest) {
            (Status::Found | Status::Partial, Some(contest)) => contest,
            (Status::Found | Status::Partial, None) => match agent.memory.setback(goal) {
                Some(it) if it.blocks(agent.clock) => {
                    let wait = figure((it.retry_at - agent.clock).max(0.0));
                    format!(
                        "is tried again in {wait} s. Its last search found no plan: {}",
                        it.reason
                    )
                }
                _ if agent.is_ticking() => "has a plan, and its search is queued".into(),
                _ => format!("has a plan, and is next in line{}", stillness(agent)),
            },
            _ if plan.reason == NOT_READY => format!("is waiting: {NOT_READY}"),
            (status, contest) => {
                let yet = if status == Status::Limit { " yet" } else { "" };
                let loss = contest.as_deref().and_then(|it| it.strip_prefix("is "));
                let also = loss.map(|it| format!(". It is also {it}")).unwrap_or_default();
                format!("has no plan{yet}: {}{also}", plan.reason)
            }
        }
    }
}

/// How another goal stands in the way of the one at `index`, if one does.
pub(crate) fn contest(agent: &Agent, scores: &Scores, index: usize) -> Option<String> {
    let lead = |other: usize| scores.goals[other].utility - scores.goals[index].utility;
    let (other, obstacle) = match agent.current_index(scores) {
        Some(current) => (current, agent.obstacle(scores, index)?),
        None => {
            let best = agent.best_rival(scores)?;
            let is_ahead = lead(best) > TOLERANCE || lead(best) >= -TOLERANCE && best < index;
            is_ahead.then_some((best, Obstacle::Outscored))?
        }
    };
    let name = &scores.behaviors.goals[other].name;
    let [own, theirs] = figures([index, other].map(|it| scores.goals[it].utility));
    let is_tie = lead(other).abs() <= TOLERANCE;
    let is_retried = agent.memory.setback(scores.behaviors.goals[other].node).is_some();
    let step = agent.run.as_ref().map_or("", |run| &run.action.name);
    Some(match obstacle {
        Obstacle::Outscored if is_tie => {
            format!("is outscored: it ties at {own} with {name}, which comes first in the tree")
        }
        Obstacle::Margin if is_tie => {
            format!("is outscored: it ties at {own} with {name}, which is already being pursued")
        }
        Obstacle::Outscored if is_retried => format!(
            "is outscored: its utility is {own}, and that of {name} is {theirs}. It waits while {name}, which had no plan, is searched again"
        ),
        Obstacle::Outscored => {
            format!("is outscored: its utility is {own}, and that of {name} is {theirs}")
        }
        Obstacle::Margin => format!(
            "is within the margin: its utility of {own} does not exceed the {theirs} of {name} by more than the switch_margin of {}",
            figure(agent.settings.switch_margin)
        ),
        Obstacle::Uninterruptible => {
            format!("outscores {name}, but must wait for {step}, which is not interruptible")
        }
        Obstacle::Committed(left) => format!(
            "outscores {name}, but must wait {} s for the min_commit_time of {step}",
            figure(left)
        ),
    })
}

/// A sentence on why time stands still for the agent, if it does.
fn stillness(agent: &Agent) -> &'static str {
    match (agent.is_manual, agent.is_paused) {
        (true, _) => ". The agent is manual, and waits for advance()",
        (_, true) => ". The agent is paused",
        _ => "",
    }
}
