//! The hooks in the rules. They only take notes, which are written up when the thought is over.

use goap_planner::embed::{Name, Outcome, Status};

use super::facts::shorten;
use super::inquest::Inquest;
use super::watch::Note;
use super::{Entry, Heading, Report};
use crate::agent::Trigger;
use crate::board::Topic;
use crate::ids::{AgentId, Holder};
use crate::plan::Ending;
use crate::run::Run;
use crate::searching::Inquiry;
use crate::session::Session;
use crate::state::State;
use crate::think::Scores;

/// Something that the rules do.
#[derive(Clone, Copy)]
pub(crate) enum Sign<'a> {
    /// The agent is about to take in its mark.
    Thought,
    SearchBegan,
    SearchEnded(&'a Inquiry, &'a Outcome, &'a Scores),
    /// It follows the plan that its search has just found.
    Adopted,
    StepEnded(&'a Run, &'a Ending),
    /// It is about to let its goal go, as met or for this reason.
    Achieved,
    GaveUp(&'a str),
}

impl State {
    #[inline]
    pub(crate) fn trace(&mut self, id: AgentId, sign: Sign<'_>) {
        if self.agents[id].is_watched {
            self.take_note(id, sign);
        }
    }

    #[cold]
    fn take_note(&mut self, id: AgentId, sign: Sign<'_>) {
        let Some(mut watch) = self.watches.agents.remove(&id) else { return };
        let time = self.agents[id].clock;
        let mut event = |title: String, is_trouble| {
            let (line, trigger) = (title.clone(), String::new());
            watch.notes.push(Note::Event(Heading { time, title: line, trigger, is_trouble }));
            watch.endings.push(title);
        };
        match sign {
            Sign::Thought => {
                let endings = std::mem::take(&mut watch.endings);
                let cause = self.agents[id].marked.and_then(|it| self.trigger_in_words(id, it));
                // A step's effects mark the agent before its end does, and the end says more.
                watch.trigger = match cause {
                    _ if !endings.is_empty() => endings.join("; "),
                    cause => cause.unwrap_or(watch.trigger),
                };
            }
            Sign::SearchBegan => {
                if let Some(inquiry) = &mut self.agents[id].inquiry {
                    inquiry.start_tape();
                }
                let endings = std::mem::take(&mut watch.endings);
                let causes = std::iter::once(watch.trigger.clone()).chain(endings);
                watch.trigger = causes.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("; ");
                watch.search_trigger.clone_from(&watch.trigger);
            }
            Sign::SearchEnded(inquiry, outcome, scores) => {
                let trigger = match inquiry.is_refining {
                    true => "its anytime search went on".into(),
                    false => watch.search_trigger.clone(),
                };
                let inquest = self.inquest(id, inquiry, outcome, scores, trigger);
                watch.notes.extend(inquest.map(|it| Note::Search(Box::new(it))));
            }
            Sign::Adopted => {
                if let Some(inquest) = watch.notes.iter_mut().rev().find_map(|note| match note {
                    Note::Search(inquest) => Some(inquest),
                    Note::Event(_) => None,
                }) && matches!(inquest.outcome.status, Status::Found | Status::Partial)
                {
                    inquest.adopted = self.current_plan(id).cloned();
                }
            }
            Sign::StepEnded(run, ending) => {
                let step = shorten(match run.freed_target() {
                    Some(name) => format!("{} ({name})", run.action.name),
                    None => self.label_step(id, &run.action.name, &run.step.target),
                });
                let (verb, why) = match ending {
                    Ending::Success => ("succeeded", ""),
                    Ending::Failure(why) => ("failed", why.as_str()),
                    Ending::Aborted(why) => ("was aborted", why.as_str()),
                };
                let colon = if why.is_empty() { "" } else { ": " };
                event(format!("{step} {verb}{colon}{why}"), matches!(ending, Ending::Failure(_)));
            }
            Sign::Achieved | Sign::GaveUp(_) => match (self.goal_name(id), sign) {
                (Some(goal), Sign::GaveUp(why)) => {
                    event(format!("{goal} was dropped: {}", why.replace("its goal", "it")), false);
                }
                (Some(goal), _) => event(format!("{goal} was achieved"), false),
                (None, _) => {}
            },
        }
        self.watches.agents.insert(id, watch);
    }

    /// `None` for a trigger that only carries on what another began.
    fn trigger_in_words(&self, id: AgentId, trigger: Trigger) -> Option<String> {
        let agent = &self.agents[id];
        let value = |holder, name: Name| {
            self.show(id, &self.facts(holder).map(|it| it.value(name)).unwrap_or_default())
        };
        Some(match trigger {
            Trigger::SearchEnded | Trigger::Route | Trigger::StepEnded => return None,
            Trigger::Started => "the agent started".into(),
            Trigger::Changed(Topic::Own(name)) => {
                format!("{name} became {}", value(Holder::Object(agent.actor), name))
            }
            Trigger::Changed(Topic::WorldFact(name)) => {
                format!("world.{name} became {}", value(Holder::World(self.world_of(id)), name))
            }
            Trigger::Changed(Topic::ObjectFact(name)) => format!("{name} of an object changed"),
            Trigger::Changed(Topic::Group(group)) => format!("the group \"{group}\" changed"),
            Trigger::Changed(Topic::Presence) => "an object of its plan left".into(),
            Trigger::Changed(Topic::Map) => "the navigation map changed".into(),
            Trigger::Changed(Topic::Rules) => "a goal, action or sensor changed".into(),
            Trigger::Timer if agent.memory.setbacks.iter().any(|it| !it.blocks(agent.clock)) => {
                "it was time to try again".into()
            }
            Trigger::Timer if agent.behaviors.as_ref().is_some_and(|it| it.is_polled) => {
                "its scores were polled".into()
            }
            Trigger::Timer => "a wait ended".into(),
            Trigger::PlaceFreed => "a place that it waited for came free".into(),
            Trigger::ClaimLost => "it lost a claim".into(),
            Trigger::Knowledge => "it noticed or forgot an object".into(),
            Trigger::Settings => "its settings changed".into(),
            Trigger::Replan => "replan() was called".into(),
        })
    }
}

impl Session<'_> {
    /// Turns the agent's notes into reports.
    pub(crate) fn write_up(&mut self, id: AgentId) {
        let Some(watch) = self.watches.agents.get_mut(&id) else { return };
        for note in std::mem::take(&mut watch.notes) {
            let entry = match note {
                Note::Event(heading) => Entry { heading, moment: None, problem: None },
                Note::Search(inquest) if self.is_news(id, &inquest) => self.decision(id, &inquest),
                Note::Search(_) => continue,
            };
            let agent = self.agents[id].node.0.to_string();
            self.watches.post(id, &Report::Entry { agent, entry });
        }
    }

    /// A retry that fails as the last did would only push the cause out of the history.
    fn is_news(&mut self, id: AgentId, inquest: &Inquest) -> bool {
        let Some(watch) = self.watches.agents.get_mut(&id) else { return false };
        let (goal, reason) = (inquest.goal(), &inquest.outcome.reason);
        if inquest.has_plan() {
            watch.setbacks.remove(&goal);
            return true;
        }
        let earlier = watch.setbacks.insert(goal, (reason.clone(), inquest.why_not()));
        !inquest.is_retry || earlier.is_none_or(|(earlier, _)| earlier != *reason)
    }
}
