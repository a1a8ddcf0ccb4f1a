//! A search with all that it needs, free to move between threads.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use goap_planner::embed::{
    Algorithm, Answers, Host, Options, Outcome, Progress, Recorder, Search, Snapshot, Step, Task,
};

use super::recording::{SearchRecording, SharedRecording};
use crate::movement::Walker;

/// The work of one turn, in the planner's units: about half a millisecond.
pub(super) const TURN: u32 = 2_500;

/// How many plans a turn may find before they count towards its work.
const MOST_PLANS: u32 = 8;

/// For how many turns an agent's search looks for a cheaper plan after its last: about as long as a
/// search of simple steps takes to reach the default limit. Among many targets that limit is seconds
/// away, and a crowd would keep a core busy for no gain.
const PATIENCE: u32 = 200;

/// After this many turns with no plan, a search is likely to have none.
const SLOW_TURNS: u32 = 32;

/// Names one search, and can call it off.
#[derive(Clone, Debug, Default)]
pub(super) struct Ticket(Arc<AtomicBool>);

impl Ticket {
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What a search has come to.
#[derive(Debug)]
pub(crate) enum SearchResult {
    /// A whole plan, cheaper than any before it. The search goes on.
    Interim(Outcome),
    Final(Outcome),
    /// What its panic said.
    Panicked(String),
}

impl SearchResult {
    pub fn is_final(&self) -> bool {
        !matches!(self, Self::Interim(_))
    }
}

/// An earlier plan to start from, and the cost to get below, which may be infinite.
#[derive(Debug)]
pub(crate) struct Seed {
    pub steps: Vec<Step>,
    pub bound: f64,
}

/// What is to be searched.
#[derive(Debug)]
pub(crate) struct Problem {
    pub task: Arc<Task>,
    pub snapshot: Arc<Snapshot>,
    pub options: Options,
    pub walker: Walker,
    pub seed: Option<Box<Seed>>,
    /// Whether it has had no plan before, and so waits behind other searches.
    pub is_retry: bool,
}

/// How a turn ended.
#[derive(Debug)]
pub(super) enum Turn {
    Paused,
    /// Its host left a question for later.
    Waiting,
    Result(SearchResult),
}

#[derive(Debug)]
pub(crate) struct Job {
    ticket: Ticket,
    problem: Problem,
    /// `None` until its first turn.
    search: Option<Box<Search>>,
    turns: u32,
    /// What it counts for in the workers' backlog.
    load: usize,
    /// Whether its agent has a plan already, from this search or another.
    has_plan: bool,
    /// The last plan that it has reported, and the turn after which it gives up if it has one.
    best: Option<Outcome>,
    last_turn: Option<u32>,
    /// Set while its agent is watched.
    recording: Option<SharedRecording>,
}

impl Job {
    pub(super) fn new(problem: Problem, load: usize) -> Self {
        let has_plan = problem.seed.as_ref().is_some_and(|seed| seed.bound.is_finite());
        Self {
            ticket: Ticket::default(),
            problem,
            search: None,
            turns: 0,
            load,
            has_plan,
            best: None,
            last_turn: Some(PATIENCE),
            recording: None,
        }
    }

    pub(super) fn ticket(&self) -> &Ticket {
        &self.ticket
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    pub fn turns(&self) -> u32 {
        self.turns
    }

    pub(super) fn load(&self) -> usize {
        self.load
    }

    /// Whether it may wait for time that no first plan needs. `anytime` has only a little while.
    pub(super) fn is_spare_work(&self) -> bool {
        self.has_plan
            && (self.problem.seed.is_some() || self.problem.options.algorithm != Algorithm::Anytime)
    }

    pub(super) fn is_slow(&self) -> bool {
        !self.has_plan && self.turns >= SLOW_TURNS
    }

    /// Lets it run to its limits, for script that waits for its last plan.
    pub fn be_patient(&mut self) {
        self.last_turn = None;
    }

    /// Frees its memory. It starts again at its next turn.
    pub(super) fn forget_work(&mut self) {
        self.search = None;
    }

    /// Keeps what the search is told. Call it before the first turn.
    pub(super) fn record(&mut self) -> SharedRecording {
        let (snapshot, options) = (self.problem.snapshot.clone(), self.problem.options);
        let recording = SearchRecording {
            snapshot,
            options,
            answers: Answers::default(),
            why_not: None,
            tried: Vec::new(),
        };
        self.recording.insert(SharedRecording::new(recording.into())).clone()
    }

    /// Searches for a turn, in slices of `slice` units, or until `stops` says so. A search's
    /// buffers come from `spare`, and return there when it ends.
    pub(super) fn take_turn(
        &mut self,
        spare: &mut Option<Box<Search>>,
        host: &mut dyn Host,
        slice: u32,
        stops: impl Fn() -> bool,
    ) -> Turn {
        self.turns += 1;
        let turn = guard(|| {
            let Problem { task, snapshot, options, seed, .. } = &self.problem;
            let search = self.search.get_or_insert_with(|| {
                let mut search = spare.take().unwrap_or_default();
                match seed {
                    Some(seed) => {
                        search.start_from(task, snapshot, *options, &seed.steps, seed.bound)
                    }
                    None => search.start(task, snapshot, *options),
                }
                search
            });
            let (mut best, mut turn) = (None, Turn::Paused);
            let mut slices = TURN.div_ceil(slice);
            // A plan cuts a slice short, so a few such slices count for nothing.
            let mut plans = 0..MOST_PLANS;
            while slices > 0 {
                let progress = match &self.recording {
                    None => search.step(slice, host),
                    Some(it) => {
                        search.step(slice, &mut Recorder::new(host, &mut it.lock().answers))
                    }
                };
                match progress {
                    Progress::Paused => slices -= 1,
                    Progress::Improved(outcome) => {
                        best = Some(outcome);
                        slices -= u32::from(plans.next().is_none());
                    }
                    Progress::Waiting => (slices, turn) = (0, Turn::Waiting),
                    Progress::Done(outcome) => return Turn::Result(SearchResult::Final(outcome)),
                }
                if stops() {
                    break;
                }
            }
            best.map_or(turn, |outcome| Turn::Result(SearchResult::Interim(outcome)))
        });
        let turn = self.keep_patience(turn);
        if let Turn::Result(SearchResult::Interim(_) | SearchResult::Final(_)) = turn
            && let Some((recording, search)) = self.recording.as_ref().zip(self.search.as_ref())
        {
            recording.lock().tried = search.tried_places();
        }
        match &turn {
            Turn::Result(SearchResult::Interim(_)) => self.has_plan = true,
            Turn::Result(SearchResult::Final(_)) => self.release(spare),
            _ => {}
        }
        turn
    }

    /// Ends a search that has long found nothing cheaper. The longer that took, the longer it goes on.
    fn keep_patience(&mut self, turn: Turn) -> Turn {
        let Some(last_turn) = self.last_turn else { return turn };
        match &turn {
            Turn::Result(SearchResult::Interim(outcome)) => {
                self.best = Some(outcome.clone());
                self.last_turn = Some(self.turns.saturating_add(self.turns.max(PATIENCE)));
            }
            Turn::Paused if self.is_spare_work() && self.turns >= last_turn => {
                let outcome = self.best.take().unwrap_or_else(Outcome::given_up);
                return Turn::Result(SearchResult::Final(outcome));
            }
            _ => {}
        }
        turn
    }

    fn release(&mut self, spare: &mut Option<Box<Search>>) {
        let Some(mut search) = self.search.take() else { return };
        if let Some(recording) = &self.recording {
            recording.lock().why_not = search.why_not();
        }
        search.release();
        *spare = Some(search);
    }
}

/// Turns a panic into the end of the one search that it struck.
pub(super) fn guard(work: impl FnOnce() -> Turn) -> Turn {
    let panicked =
        |panic: Box<dyn Any + Send>| Turn::Result(SearchResult::Panicked(words(&*panic)));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked)
}

fn words(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause").into()
}
