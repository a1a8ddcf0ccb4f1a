//! The worker threads.
//!
//! Each new job gets one turn at once. One that needs more is parked, and parked jobs share the
//! time between new ones, so a hopeless search holds up no other.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender, unbounded};
use goap_planner::embed::{Outcome, Search};

use super::asker::Recaller;
use super::job::{Ended, Job, TURN, Ticket, Turn, guard};
use super::paths::Paths;
use crate::ids::AgentId;

/// How many new jobs a worker takes between two turns of parked ones.
const FRESH_RUN: usize = 1024;

/// How many parked jobs take turns on one worker. More would only hold more memory.
const SEATS: usize = 4;

/// How many parked jobs keep their work. Those behind them start again when their time comes.
const KEPT: usize = 32;

#[derive(Debug)]
pub(super) enum News {
    Improved(Outcome),
    Ended(Ended),
    /// It needs the main thread, or its worker is stopping.
    Returned(Box<Job>),
}

#[derive(Debug)]
pub(super) struct Report {
    pub agent: AgentId,
    pub ticket: Ticket,
    pub news: News,
}

/// One turn of a job on a worker.
type Work = fn(&mut Job, &mut Option<Box<Search>>, &Paths) -> Turn;

fn search(job: &mut Job, spare: &mut Option<Box<Search>>, paths: &Paths) -> Turn {
    job.take_turn(spare, &mut Recaller { walker: job.walker, paths }, TURN, || false)
}

#[derive(Default)]
struct Flags {
    /// Jobs sent that have not had their first turn.
    fresh: AtomicUsize,
    is_stopping: AtomicBool,
}

pub(super) struct Pool {
    jobs: Option<Sender<Box<Job>>>,
    pub reports: Receiver<Report>,
    flags: Arc<Flags>,
    threads: Vec<JoinHandle<()>>,
}

impl Pool {
    /// Starts as many of the threads as the system allows.
    pub fn start(threads: usize, paths: &Arc<Paths>) -> Self {
        Self::start_with(threads, paths, search)
    }

    fn start_with(threads: usize, paths: &Arc<Paths>, work: Work) -> Self {
        let ((jobs, inbox), (outbox, reports)) = (unbounded(), unbounded());
        let flags = Arc::new(Flags::default());
        let threads = (0..threads).map_while(|number| {
            let worker = Worker {
                inbox: inbox.clone(),
                outbox: outbox.clone(),
                flags: flags.clone(),
                paths: paths.clone(),
                work,
                parked: VecDeque::new(),
                spare: None,
            };
            let thread = std::thread::Builder::new().name(format!("goap-worker-{number}"));
            thread.stack_size(8 << 20).spawn(move || worker.run()).ok()
        });
        Self { threads: threads.collect(), jobs: Some(jobs), reports, flags }
    }

    pub fn threads(&self) -> usize {
        self.threads.len()
    }

    pub fn fresh(&self) -> usize {
        self.flags.fresh.load(Ordering::Acquire)
    }

    pub fn send(&self, job: Box<Job>) {
        self.flags.fresh.fetch_add(1, Ordering::Relaxed);
        // The workers listen until `stop` has dropped the sender.
        _ = self.jobs.as_ref().map(|jobs| jobs.send(job));
    }

    /// Joins the threads. Every job that they held is then among the reports.
    pub fn stop(&mut self) {
        self.flags.is_stopping.store(true, Ordering::Relaxed);
        self.jobs = None;
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.stop();
    }
}

struct Worker {
    inbox: Receiver<Box<Job>>,
    outbox: Sender<Report>,
    flags: Arc<Flags>,
    paths: Arc<Paths>,
    work: Work,
    parked: VecDeque<Box<Job>>,
    spare: Option<Box<Search>>,
}

impl Worker {
    fn run(mut self) {
        while !self.flags.is_stopping.load(Ordering::Relaxed) {
            for _ in 0..FRESH_RUN {
                let waits = self.parked.is_empty();
                let job = if waits { self.inbox.recv().ok() } else { self.inbox.try_recv().ok() };
                let Some(job) = job else { break };
                if let Some(mut job) = self.serve(job) {
                    if self.parked.len() >= KEPT {
                        job.search = None;
                    }
                    self.parked.push_back(job);
                }
                self.flags.fresh.fetch_sub(1, Ordering::Release);
            }
            if let Some(job) = self.parked.pop_front().and_then(|job| self.serve(job)) {
                self.parked.insert(self.parked.len().min(SEATS - 1), job);
            }
        }
        for job in std::mem::take(&mut self.parked).into_iter().chain(self.inbox.try_iter()) {
            self.report(job.walker.agent, job.ticket.clone(), News::Returned(job));
        }
    }

    /// Gives a job a turn, and returns it if it needs more.
    fn serve(&mut self, mut job: Box<Job>) -> Option<Box<Job>> {
        if job.ticket.is_cancelled() {
            return None;
        }
        let (agent, ticket) = (job.walker.agent, job.ticket.clone());
        match guard(|| (self.work)(&mut job, &mut self.spare, &self.paths)) {
            Turn::Ended(ended) => self.report(agent, ticket, News::Ended(ended)),
            Turn::Waiting => self.report(agent, ticket, News::Returned(job)),
            Turn::Paused => {
                if let Some(outcome) = job.improved.take() {
                    self.report(agent, ticket, News::Improved(outcome));
                }
                return Some(job);
            }
        }
        None
    }

    fn report(&self, agent: AgentId, ticket: Ticket, news: News) {
        // The pool holds the receiver until it has joined this thread.
        _ = self.outbox.send(Report { agent, ticket, news });
    }
}

#[cfg(test)]
mod tests {
    use goap_planner::embed::{Goal, Options, Task};

    use super::super::Walker;
    use super::*;

    /// The marks by which `misbehave` knows a job.
    const PANICS: u64 = 1;
    const NEVER_ENDS: u64 = 2;
    const ORDINARY: u64 = 100;

    fn misbehave(job: &mut Job, spare: &mut Option<Box<Search>>, paths: &Paths) -> Turn {
        match job.options.max_expansions {
            PANICS => panic!("a fault in the search"),
            NEVER_ENDS => Turn::Paused,
            _ => search(job, spare, paths),
        }
    }

    fn job(mark: u64) -> Box<Job> {
        let mut options = Options::default();
        options.max_expansions = mark;
        Box::new(Job {
            ticket: Ticket::default(),
            walker: Walker { agent: AgentId::default(), map: None, is_at_target: false },
            task: Arc::new(Task::compile(&[], &Goal::default())),
            snapshot: Arc::default(),
            options,
            search: None,
            improved: None,
            turns: 0,
            tape: None,
        })
    }

    #[test]
    fn a_panic_fails_its_own_search_and_the_worker_goes_on() {
        let pool = Pool::start_with(1, &Arc::default(), misbehave);
        [PANICS, ORDINARY].into_iter().for_each(|mark| pool.send(job(mark)));
        let news: Vec<_> = pool.reports.iter().take(2).map(|report| report.news).collect();
        assert!(matches!(&news[0], News::Ended(Err(cause)) if cause == "a fault in the search"));
        assert!(matches!(&news[1], News::Ended(Ok(_))));
    }

    #[test]
    fn endless_searches_hold_up_no_other_and_come_back_when_the_pool_stops() {
        let mut pool = Pool::start_with(1, &Arc::default(), misbehave);
        (0..50).for_each(|_| pool.send(job(NEVER_ENDS)));
        pool.send(job(ORDINARY));
        assert!(matches!(pool.reports.recv().unwrap().news, News::Ended(Ok(_))));
        pool.stop();
        let returned = pool.reports.try_iter().filter(|it| matches!(it.news, News::Returned(_)));
        assert_eq!(returned.count(), 50);
    }
}
