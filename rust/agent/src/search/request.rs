//! An agent's search, from its start to its result.

use std::rc::Rc;
use std::sync::Arc;

use goap_planner::embed::{Host, Search, Snapshot};

use super::job::{Job, Problem, SearchResult, Ticket, Turn};
use super::pool::{AWAITED_TURNS, News, Report};
use super::recording::{SearchRecording, SharedRecording};
use crate::behavior::{BehaviorSet, CompiledGoal, Takeover};
use crate::ids::NodeId;
use crate::pace::Pace;
use crate::plan::Step;

/// The work between two looks at the clock, in the planner's units. A search that calls script
/// looks after every unit.
const SLICE: u32 = 100;

/// A search that takes no more turns than this never waits for the workers to have room.
const QUICK_TURNS: u32 = 2;

/// What a search for the goal would add to the workers' backlog. Until one has been seen, any that
/// chooses among targets is taken to be long.
pub(crate) fn expected_load(goal: &CompiledGoal) -> usize {
    let may_be_long =
        !goal.uses_script && !goal.task.uses_sight() && goal.depends_on.groups().next().is_some();
    let turns = goal.turns.get().unwrap_or(if may_be_long { 2 * QUICK_TURNS } else { 0 });
    if turns > QUICK_TURNS { turns as usize } else { 0 }
}

/// How a search for a cheaper plan stands to the plan that the agent follows meanwhile.
#[derive(Debug)]
pub(crate) struct Improvement {
    /// Whether it starts from where the step at hand will leave the agent.
    pub is_ahead: bool,
    /// The steps that have been done since its start, with which a plan must begin to be of use.
    pub done: Vec<Step>,
    /// What the agent's plan costs from its start.
    pub to_beat: f64,
    /// Whether a clear gain may cut a walk short.
    pub may_interrupt: bool,
}

impl Improvement {
    /// The agent has done a step.
    pub fn pass(&mut self, step: &Step) {
        if !std::mem::take(&mut self.is_ahead) {
            self.done.push(step.clone());
        }
    }
}

/// What a search is for.
#[derive(Debug)]
pub(crate) enum Purpose {
    /// A plan that the agent waits for. It is outdated once something relevant has changed.
    FirstPlan {
        is_outdated: bool,
    },
    /// An `anytime` search goes on, and may replace its plan within `min_commit_time`.
    Refining,
    Improving(Improvement),
}

/// Where a search is.
#[derive(Debug)]
enum Location {
    MainThread(Box<Job>),
    /// It is having a turn there.
    Running,
    Worker,
    Ended,
}

#[derive(Debug)]
pub(crate) struct SearchRequest {
    /// What the result's action indices refer to, and the goal's index there.
    behaviors: Rc<BehaviorSet>,
    index: usize,
    compiled: Rc<CompiledGoal>,
    purpose: Purpose,
    location: Location,
    result: Option<SearchResult>,
    used_worker: bool,
    is_retry: bool,
    is_slow: bool,
    ticket: Ticket,
    recording: Option<SharedRecording>,
    /// Held so that this thread drops it, and workers do not fight it for the counts of what it shares.
    _snapshot: Arc<Snapshot>,
}

impl Drop for SearchRequest {
    fn drop(&mut self) {
        self.ticket.cancel();
    }
}

impl SearchRequest {
    /// A search for a first plan for the goal at `index`; `None` if that is broken.
    pub fn new(behaviors: &Rc<BehaviorSet>, index: usize, problem: Problem) -> Option<Box<Self>> {
        let (_snapshot, is_retry) = (problem.snapshot.clone(), problem.is_retry);
        let compiled = behaviors.compiled_goal(index)?.clone();
        let job = Box::new(Job::new(problem, expected_load(&compiled)));
        Some(Box::new(Self {
            compiled,
            behaviors: behaviors.clone(),
            index,
            purpose: Purpose::FirstPlan { is_outdated: false },
            ticket: job.ticket().clone(),
            location: Location::MainThread(job),
            result: None,
            used_worker: false,
            is_retry,
            is_slow: false,
            recording: None,
            _snapshot,
        }))
    }

    pub fn goal(&self) -> NodeId {
        self.behaviors.goals[self.index].node
    }

    pub fn behaviors(&self) -> (&Rc<BehaviorSet>, usize) {
        (&self.behaviors, self.index)
    }

    pub fn compiled(&self) -> &Rc<CompiledGoal> {
        &self.compiled
    }

    pub fn purpose(&self) -> &Purpose {
        &self.purpose
    }

    pub fn purpose_mut(&mut self) -> &mut Purpose {
        &mut self.purpose
    }

    pub fn is_first(&self) -> bool {
        matches!(self.purpose, Purpose::FirstPlan { .. })
    }

    pub fn is_retry(&self) -> bool {
        self.is_retry && self.is_first()
    }

    /// Whether a goal that takes over at once waits for it. Its routine retries have no such claim.
    pub fn is_urgent(&self) -> bool {
        let takeover = self.behaviors.goals[self.index].settings.takeover;
        takeover == Takeover::AtOnce && self.is_first() && !self.is_retry
    }

    /// Whether it has been long about a first plan, and has none yet.
    pub fn is_slow(&self) -> bool {
        self.is_slow && self.is_first() && !self.has_result()
    }

    pub fn is_improving(&self) -> bool {
        matches!(self.purpose, Purpose::Improving(_))
    }

    pub fn is_on_worker(&self) -> bool {
        matches!(self.location, Location::Worker)
    }

    pub fn is_on_main_thread(&self) -> bool {
        matches!(self.location, Location::MainThread(_))
    }

    pub fn used_worker(&self) -> bool {
        self.used_worker
    }

    pub fn has_result(&self) -> bool {
        self.result.is_some()
    }

    pub fn take_result(&mut self) -> Option<SearchResult> {
        self.result.take()
    }

    /// Keeps what the search is told. Call it before the first turn.
    pub fn record(&mut self) {
        if let Location::MainThread(job) = &mut self.location {
            self.recording = Some(job.record());
        }
    }

    /// What has been kept so far.
    pub fn recording(&self) -> Option<SearchRecording> {
        self.recording.as_ref().map(|recording| recording.lock().clone())
    }

    /// Takes the job out for a turn, if the main thread has it.
    pub fn take_job(&mut self) -> Option<Box<Job>> {
        match std::mem::replace(&mut self.location, Location::Running) {
            Location::MainThread(job) => Some(job),
            elsewhere => {
                self.location = elsewhere;
                None
            }
        }
    }

    /// Whether the job is this request's. Script may have replaced the request during a turn.
    pub fn owns(&self, job: &Job) -> bool {
        self.ticket.is(job.ticket())
    }

    pub fn put_back(&mut self, job: Box<Job>) {
        self.is_slow |= job.is_slow();
        self.location = Location::MainThread(job);
    }

    pub(super) fn left_for_worker(&mut self) {
        (self.location, self.used_worker) = (Location::Worker, true);
    }

    pub fn set_result(&mut self, result: SearchResult) {
        if result.is_final() {
            self.location = Location::Ended;
        }
        self.result = Some(result);
    }

    /// One quick failure among long searches lowers the estimate only a little.
    fn note_turns(&self, turns: u32) {
        if self.is_first() && !self.has_result() {
            let earlier = self.compiled.turns.get().map_or(0, |it| it * 3 / 4);
            self.compiled.turns.set(Some(turns.min(AWAITED_TURNS).max(earlier)));
        }
    }

    pub fn is_told_of_in(&self, report: &Report) -> bool {
        self.ticket.is(&report.ticket)
    }

    /// Takes in what a worker says of it.
    pub fn receive(&mut self, report: Report) {
        match report.news {
            News::Result(result, turns) => {
                self.note_turns(turns);
                self.set_result(result)
            }
            News::Returned(job) => {
                self.note_turns(job.turns());
                self.put_back(job)
            }
            News::Slow => self.is_slow = true,
        }
    }
}

impl Job {
    /// Has a turn on the main thread, which the state must be free for.
    pub fn turn_here(
        &mut self,
        spare: &mut Option<Box<Search>>,
        host: &mut dyn Host,
        pace: Pace,
    ) -> Option<SearchResult> {
        let slice = if self.problem().task.uses_script() && pace != Pace::Wait { 1 } else { SLICE };
        match self.take_turn(spare, host, slice, || pace.is_over()) {
            Turn::Result(result) => Some(result),
            Turn::Paused | Turn::Waiting => None,
        }
    }
}
