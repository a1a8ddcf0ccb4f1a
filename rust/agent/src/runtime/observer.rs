//! How a debugger learns what the rules do. An agent that nobody watches pays one test for it.

use goap_planner::embed::Outcome;

use super::{Session, State};
use crate::decide::Scores;
use crate::execute::RunningStep;
use crate::ids::AgentId;
use crate::plan::Ending;
use crate::reason::Dropped;
use crate::search::SearchRequest;

/// Something that the rules do.
#[derive(Clone, Copy)]
pub(crate) enum Sign<'a> {
    /// The agent is about to take in its trigger.
    Thought,
    SearchBegan,
    SearchEnded(&'a SearchRequest, &'a Outcome, &'a Scores),
    /// It follows the plan that its search has just found.
    Adopted,
    StepEnded(&'a RunningStep, &'a Ending),
    /// It is about to let its goal go, as met or for a reason.
    Achieved,
    Dropped(Dropped),
}

pub(crate) trait Observer {
    /// It is called in the middle of the rules, so may only take notes.
    fn note(&self, state: &State, id: AgentId, sign: Sign<'_>);

    /// A turn of thought is over, and script may be called.
    fn after_thought(&self, session: &mut Session<'_>, id: AgentId);
}
