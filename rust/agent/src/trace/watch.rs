//! Records a watched agent. Inside the rules it only takes notes, and writes them up afterwards.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use super::facts::shorten;
use super::goals::Failures;
use super::outline::outline_of_plan;
use super::roster::goal_name;
use super::traced_search::TracedSearch;
use super::trigger::trigger_in_words;
use super::{Entry, Heading, Mark, Outline, Report};
use crate::execute::RunningStep;
use crate::explain::label_step;
use crate::ids::AgentId;
use crate::plan::{Ending, Plan};
use crate::runtime::{Observer, Session, Sign, State};
use crate::search::Purpose;

/// A viewer that does not collect its reports loses the oldest beyond this many bytes.
const MOST_UNREAD: usize = 8 << 20;

/// The reports that one viewer has yet to collect, as JSON.
#[derive(Default)]
pub(super) struct Inbox {
    unread: VecDeque<Rc<str>>,
    bytes: usize,
}

impl Inbox {
    fn add(&mut self, json: Rc<str>) {
        self.bytes += json.len();
        self.unread.push_back(json);
        while self.bytes > MOST_UNREAD {
            self.bytes -= self.unread.pop_front().map_or(0, |lost| lost.len());
        }
    }

    pub fn into_reports(self) -> Vec<String> {
        self.unread.iter().map(|json| json.to_string()).collect()
    }
}

enum Note {
    Event(Heading),
    Search(Box<TracedSearch>),
}

#[derive(Default)]
struct Notes {
    waiting: Vec<Note>,
    /// What has ended since it last thought.
    endings: Vec<String>,
    /// Why it last thought, and why it had when its search began.
    trigger: String,
    search_trigger: String,
}

/// What is kept for a watched agent. No part of it stays borrowed while script runs.
#[derive(Default)]
pub(super) struct Watch {
    notes: RefCell<Notes>,
    failures: RefCell<Failures>,
    tried: RefCell<Vec<Mark>>,
    /// The plan under way, as it was foreseen.
    plan: RefCell<Option<(Rc<Plan>, Outline)>>,
    inboxes: RefCell<Vec<Weak<RefCell<Inbox>>>>,
}

impl Watch {
    /// Reports go to the new inbox until it is dropped.
    pub fn open_inbox(&self) -> Rc<RefCell<Inbox>> {
        let (inbox, mut all) = (Rc::default(), self.inboxes.borrow_mut());
        all.retain(|it| it.strong_count() > 0);
        all.push(Rc::downgrade(&inbox));
        inbox
    }

    pub fn failures(&self) -> Failures {
        self.failures.borrow().clone()
    }

    /// The places that its last search tried. A search that fails and tries none does not count.
    pub fn tried(&self) -> Vec<Mark> {
        self.tried.borrow().clone()
    }

    /// Keeps what the search came to, and says whether that is news. A retry that fails as the last
    /// did would only push the cause out of the history.
    pub fn take_in(&self, search: &TracedSearch) -> bool {
        let tried = search.tried();
        if !tried.is_empty() || search.has_plan() {
            self.tried.replace(tried);
        }
        let (mut failures, reason) = (self.failures.borrow_mut(), &search.outcome.reason);
        if search.has_plan() {
            failures.remove(&search.goal());
            return true;
        }
        let earlier = failures.insert(search.goal(), (reason.clone(), search.why_not()));
        !search.is_retry || earlier.is_none_or(|(earlier, _)| earlier != *reason)
    }

    /// The plan that the agent follows. One adopted before it was watched is foreseen from now.
    pub fn plan_under_way(&self, session: &mut Session<'_>, id: AgentId) -> Option<Outline> {
        let (plan, next) =
            session.agent(id).plan().map(|it| (it.plan().clone(), it.next_index()))?;
        if let Some((_, outline)) =
            self.plan.borrow().as_ref().filter(|it| Rc::ptr_eq(&it.0, &plan))
        {
            return Some(Outline { next: Some(next), ..outline.clone() });
        }
        let outline = outline_of_plan(session, id)?;
        self.plan.replace(Some((plan, outline.clone())));
        Some(outline)
    }

    /// The entry for a search of the agent's own.
    fn decision(&self, session: &mut Session<'_>, id: AgentId, search: &TracedSearch) -> Entry {
        let mut entry = search.entry(session, id, &self.failures());
        match (&search.adopted, entry.moment.as_ref().and_then(|it| it.plan.as_ref())) {
            // A search that began after the running step has not seen the whole plan.
            (Some(plan), Some(outline)) if plan.steps.len() == outline.steps.len() => {
                self.plan.replace(Some((plan.clone(), outline.clone())));
            }
            (None, _) if search.has_plan() => entry.heading.title += " (found, but not followed)",
            _ => {}
        }
        entry
    }
}

impl Observer for Watch {
    fn note(&self, state: &State, id: AgentId, sign: Sign<'_>) {
        let (notes, agent) = (&mut *self.notes.borrow_mut(), state.agent(id));
        let mut event = |title: String, is_trouble| {
            notes.endings.push(title.clone());
            notes.waiting.push(Note::Event(Heading {
                time: agent.now(),
                title,
                trigger: String::new(),
                is_trouble,
            }));
        };
        match sign {
            Sign::Thought => {
                let endings = std::mem::take(&mut notes.endings);
                // A step's effects mark the agent before its end does, and the end says more.
                if !endings.is_empty() {
                    notes.trigger = endings.join("; ");
                } else if let Some(words) =
                    agent.schedule.trigger().and_then(|it| trigger_in_words(state, id, it))
                {
                    notes.trigger = words;
                }
            }
            Sign::SearchBegan => {
                let causes = std::iter::once(notes.trigger.clone()).chain(notes.endings.drain(..));
                notes.trigger = causes.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("; ");
                notes.search_trigger.clone_from(&notes.trigger);
            }
            Sign::SearchEnded(request, outcome, scores) => {
                let trigger = match request.purpose() {
                    Purpose::FirstPlan { .. } => notes.search_trigger.clone(),
                    Purpose::Refining => "its anytime search went on".into(),
                    Purpose::Improving(_) => "it looked for a cheaper plan".into(),
                };
                let search = TracedSearch::new(agent, request, outcome, scores, trigger);
                notes.waiting.extend(search.map(|it| Note::Search(Box::new(it))));
            }
            Sign::Adopted => {
                if let Some(Note::Search(search)) =
                    notes.waiting.iter_mut().rfind(|it| matches!(it, Note::Search(_)))
                    && search.has_plan()
                {
                    search.adopted = state.current_plan(id).cloned();
                }
            }
            Sign::StepEnded(step, ending) => event(
                ending_in_words(state, id, step, ending),
                matches!(ending, Ending::Failure(_)),
            ),
            Sign::Achieved => goal_name(agent)
                .into_iter()
                .for_each(|goal| event(format!("{goal} was achieved"), false)),
            Sign::Dropped(why) => goal_name(agent)
                .into_iter()
                .for_each(|goal| event(format!("{goal} was dropped: it {why}"), false)),
        }
    }

    fn after_thought(&self, session: &mut Session<'_>, id: AgentId) {
        let waiting = std::mem::take(&mut self.notes.borrow_mut().waiting);
        for note in waiting {
            let entry = match note {
                Note::Event(heading) => Entry { heading, moment: None, problem: None },
                Note::Search(search) if self.take_in(&search) => {
                    self.decision(session, id, &search)
                }
                Note::Search(_) => continue,
            };
            let agent = session.agent(id).node().0.to_string();
            let json: Rc<str> = Report::Entry { agent, entry }.to_json().into();
            for inbox in self.inboxes.borrow().iter().filter_map(Weak::upgrade) {
                inbox.borrow_mut().add(json.clone());
            }
        }
    }
}

fn ending_in_words(state: &State, id: AgentId, step: &RunningStep, ending: &Ending) -> String {
    let label = shorten(match step.freed_target() {
        Some(name) => format!("{} ({name})", step.def().name),
        None => label_step(state, id, &step.def().name, &step.step().target),
    });
    let (verb, why) = match ending {
        Ending::Success => ("succeeded", String::new()),
        Ending::Failure(why) => ("failed", why.to_string()),
        Ending::Aborted(why) => ("was aborted", why.to_string()),
    };
    format!("{label} {verb}{}{why}", if why.is_empty() { "" } else { ": " })
}
