//! A search with all that it needs, free to move between threads.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use goap_planner::embed::{Host, Options, Outcome, Progress, Recorder, Search, Snapshot, Task};

use super::Walker;
use super::tape::SharedTape;

/// The work of one turn, in the planner's units: about half a millisecond.
pub(super) const TURN: u32 = 2_500;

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

/// A search's result, or what its panic said.
pub(super) type Ended = Result<Outcome, String>;

/// How a turn ended.
#[derive(Debug)]
pub(super) enum Turn {
    Paused,
    Waiting,
    Ended(Ended),
}

#[derive(Debug)]
pub(super) struct Job {
    pub ticket: Ticket,
    pub walker: Walker,
    pub task: Arc<Task>,
    pub snapshot: Arc<Snapshot>,
    pub options: Options,
    /// `None` until its first turn.
    pub search: Option<Box<Search>>,
    /// An anytime search's latest plan, until someone takes it.
    pub improved: Option<Outcome>,
    pub turns: u32,
    /// Set while its agent is watched.
    pub tape: Option<SharedTape>,
}

impl Job {
    /// Searches for a turn, in slices of `slice` units, or until `stops` says so. A search's
    /// buffers come from `spare`, and return there when it ends.
    pub fn take_turn(
        &mut self,
        spare: &mut Option<Box<Search>>,
        host: &mut dyn Host,
        slice: u32,
        stops: impl Fn() -> bool,
    ) -> Turn {
        self.turns += 1;
        let turn = guard(|| {
            let search = self.search.get_or_insert_with(|| {
                let mut search = spare.take().unwrap_or_default();
                search.start(&self.task, &self.snapshot, self.options);
                search
            });
            for _ in 0..TURN.div_ceil(slice) {
                let progress = match &self.tape {
                    None => search.step(slice, host),
                    Some(tape) => {
                        search.step(slice, &mut Recorder::new(host, &mut tape.lock().answers))
                    }
                };
                match progress {
                    Progress::Paused => {}
                    Progress::Improved(outcome) => self.improved = Some(outcome),
                    Progress::Waiting => return Turn::Waiting,
                    Progress::Done(outcome) => return Turn::Ended(Ok(outcome)),
                }
                if stops() {
                    break;
                }
            }
            Turn::Paused
        });
        if let Turn::Ended(Ok(_)) = turn
            && let Some(mut search) = self.search.take()
        {
            if let Some(tape) = &self.tape {
                tape.lock().why_not = search.why_not();
            }
            search.release();
            *spare = Some(search);
        }
        turn
    }
}

/// Turns a panic into the end of the one search that it struck.
pub(super) fn guard(work: impl FnOnce() -> Turn) -> Turn {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Turn::Ended(Err(words(&*panic))))
}

fn words(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause").into()
}
