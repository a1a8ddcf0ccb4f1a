//! The worker threads.
//!
//! Each new job gets one turn at once, or if it is a retry once no other waits. One that needs more is parked, and parked jobs share the
//! time between new ones, so a hopeless search holds up no other. Slow ones have a turn when no other
//! first plan wants one, and those that only improve a plan when nothing else does.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender, unbounded};
use goap_planner::embed::Search;

use super::hosts::SearchHost;
use super::job::{Job, SearchResult, TURN, Ticket, Turn, guard};
use crate::ids::AgentId;
use crate::movement::PathCostCache;

/// How many new jobs a worker takes between two turns of parked ones.
const FRESH_RUN: usize = 1024;

/// How many parked jobs take turns on one worker. More would only hold more memory.
const SEATS: usize = 4;

/// How many parked jobs keep their work. Those behind them start again when their time comes.
const KEPT: usize = 32;

/// For how many turns a search for a first plan counts as one that a frame may wait for.
pub(super) const AWAITED_TURNS: u32 = 16;

#[derive(Debug)]
pub(super) enum News {
    /// With the turns that it has had.
    Result(SearchResult, u32),
    /// It needs the main thread, or its worker is stopping.
    Returned(Box<Job>),
    /// It has become slow, and goes on.
    Slow,
}

/// What a worker says of a search.
#[derive(Debug)]
pub(crate) struct Report {
    pub agent: AgentId,
    pub(super) ticket: Ticket,
    pub(super) news: News,
}

/// One turn of a job on a worker.
type Work = fn(&mut Job, &mut Option<Box<Search>>, &PathCostCache) -> Turn;

fn search(job: &mut Job, spare: &mut Option<Box<Search>>, costs: &PathCostCache) -> Turn {
    let walker = job.problem().walker.clone();
    job.take_turn(spare, &mut SearchHost::on_worker(&walker, costs), TURN, || false)
}

fn is_awaited(job: &Job) -> bool {
    !job.is_spare_work() && job.turns() < AWAITED_TURNS
}

pub(super) fn awaited_load(job: &Job) -> usize {
    if is_awaited(job) { job.load() } else { 0 }
}

#[derive(Default)]
struct Flags {
    /// How many of the workers' jobs are awaited.
    awaited: AtomicUsize,
    /// The sum of their loads.
    backlog: AtomicUsize,
    /// How many are for a first plan, however long they have run.
    first: AtomicUsize,
    is_stopping: AtomicBool,
}

pub(super) struct WorkerPool {
    jobs: Option<Sender<Box<Job>>>,
    reports: Receiver<Report>,
    flags: Arc<Flags>,
    threads: Vec<JoinHandle<()>>,
}

impl WorkerPool {
    /// Starts as many of the threads as the system allows.
    pub fn start(threads: usize, costs: &Arc<PathCostCache>) -> Self {
        Self::start_with(threads, costs, search)
    }

    fn start_with(threads: usize, costs: &Arc<PathCostCache>, work: Work) -> Self {
        let ((jobs, inbox), (outbox, reports)) = (unbounded(), unbounded());
        let flags = Arc::new(Flags::default());
        let threads = (0..threads).map_while(|number| {
            let worker = Worker {
                inbox: inbox.clone(),
                outbox: outbox.clone(),
                flags: flags.clone(),
                costs: costs.clone(),
                work,
                retries: VecDeque::new(),
                parked: Default::default(),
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

    pub fn awaited(&self) -> usize {
        self.flags.awaited.load(Ordering::Acquire)
    }

    pub fn backlog(&self) -> usize {
        self.flags.backlog.load(Ordering::Acquire)
    }

    pub fn first_plans(&self) -> usize {
        self.flags.first.load(Ordering::Acquire)
    }

    pub fn reports(&self) -> &Receiver<Report> {
        &self.reports
    }

    pub fn send(&self, job: Box<Job>) {
        self.flags.awaited.fetch_add(is_awaited(&job).into(), Ordering::Relaxed);
        self.flags.backlog.fetch_add(awaited_load(&job), Ordering::Relaxed);
        self.flags.first.fetch_add((!job.is_spare_work()).into(), Ordering::Relaxed);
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

impl Drop for WorkerPool {
    fn drop(&mut self) {
        self.stop();
    }
}

struct Worker {
    inbox: Receiver<Box<Job>>,
    outbox: Sender<Report>,
    flags: Arc<Flags>,
    costs: Arc<PathCostCache>,
    work: Work,
    /// The retries that have had no turn.
    retries: VecDeque<Box<Job>>,
    /// The jobs for first plans, the slow ones among those, and the jobs that only improve a plan.
    parked: [VecDeque<Box<Job>>; 3],
    spare: Option<Box<Search>>,
}

impl Worker {
    fn run(mut self) {
        while !self.flags.is_stopping.load(Ordering::Relaxed) {
            for _ in 0..FRESH_RUN {
                let waits = self.retries.is_empty() && self.parked.iter().all(VecDeque::is_empty);
                let job =
                    match if waits { self.inbox.recv().ok() } else { self.inbox.try_recv().ok() } {
                        Some(job) if job.problem().is_retry && job.turns() == 0 => {
                            self.retries.push_back(job);
                            continue;
                        }
                        job => job.or_else(|| self.retries.pop_front()),
                    };
                let Some(job) = job else { break };
                let job = if job.is_spare_work() { Some(job) } else { self.serve(job) };
                job.into_iter().for_each(|job| self.park(job, usize::MAX));
            }
            let job = self.parked.iter_mut().find_map(VecDeque::pop_front);
            job.and_then(|job| self.serve(job))
                .into_iter()
                .for_each(|job| self.park(job, SEATS - 1));
        }
        for job in std::mem::take(&mut self.parked)
            .into_iter()
            .flatten()
            .chain(std::mem::take(&mut self.retries))
            .chain(self.inbox.try_iter())
        {
            self.report(job.problem().walker.agent(), job.ticket().clone(), News::Returned(job));
        }
    }

    /// Puts a job at most `place` from the front of its line.
    fn park(&mut self, mut job: Box<Job>, place: usize) {
        let rank = if job.is_spare_work() { 2 } else { usize::from(job.is_slow()) };
        let line = &mut self.parked[rank];
        if line.len().is_power_of_two() && line.len() >= KEPT && rank > 0 {
            line.retain(|job| !job.ticket().is_cancelled());
        }
        if line.len() >= KEPT && place >= KEPT {
            job.forget_work();
        }
        line.insert(line.len().min(place), job);
        if let Some(pushed_back) = line.get_mut(KEPT) {
            pushed_back.forget_work();
        }
    }

    /// Gives a job a turn, and returns it if it needs more.
    fn serve(&mut self, job: Box<Job>) -> Option<Box<Job>> {
        let (was_awaited, was_first) = (is_awaited(&job), !job.is_spare_work());
        let load = job.load();
        let job = if job.ticket().is_cancelled() { None } else { self.give_turn(job) };
        let is_over = was_awaited && !job.as_deref().is_some_and(is_awaited);
        self.flags.awaited.fetch_sub(is_over.into(), Ordering::Release);
        self.flags.backlog.fetch_sub(if is_over { load } else { 0 }, Ordering::Release);
        let has_plan = was_first && job.as_deref().is_none_or(Job::is_spare_work);
        self.flags.first.fetch_sub(has_plan.into(), Ordering::Release);
        job
    }

    fn give_turn(&mut self, mut job: Box<Job>) -> Option<Box<Job>> {
        let (agent, ticket) = (job.problem().walker.agent(), job.ticket().clone());
        let was_slow = job.is_slow();
        match guard(|| (self.work)(&mut job, &mut self.spare, &self.costs)) {
            Turn::Paused => {
                if job.is_slow() && !was_slow {
                    self.report(agent, ticket, News::Slow);
                }
                Some(job)
            }
            Turn::Waiting => {
                self.report(agent, ticket, News::Returned(job));
                None
            }
            Turn::Result(result) => {
                let goes_on = !result.is_final();
                self.report(agent, ticket, News::Result(result, job.turns()));
                goes_on.then_some(job)
            }
        }
    }

    fn report(&self, agent: AgentId, ticket: Ticket, news: News) {
        // The pool holds the receiver until it has joined this thread.
        _ = self.outbox.send(Report { agent, ticket, news });
    }
}

#[cfg(test)]
mod tests {
    use goap_planner::embed::{Goal, Options, Task};

    use super::super::{Problem, Seed};
    use super::*;

    /// The marks by which `misbehave` knows a job.
    const PANICS: u64 = 1;
    const NEVER_ENDS: u64 = 2;
    const ORDINARY: u64 = 100;

    fn misbehave(job: &mut Job, spare: &mut Option<Box<Search>>, costs: &PathCostCache) -> Turn {
        match job.problem().options.max_expansions {
            PANICS => panic!("a fault in the search"),
            NEVER_ENDS => Turn::Paused,
            _ => search(job, spare, costs),
        }
    }

    fn results(pool: &WorkerPool) -> impl Iterator<Item = Report> {
        pool.reports.iter().filter(|it| !matches!(it.news, News::Slow))
    }

    fn job(mark: u64) -> Box<Job> {
        seeded_job(mark, None)
    }

    fn seeded_job(mark: u64, seed: Option<Box<Seed>>) -> Box<Job> {
        let mut options = Options::default();
        options.max_expansions = mark;
        let task = Arc::new(Task::compile(&[], &Goal::default()));
        Box::new(Job::new(
            Problem {
                task,
                snapshot: Arc::default(),
                options,
                walker: Default::default(),
                seed,
                is_retry: false,
            },
            0,
        ))
    }

    #[test]
    fn improving_a_plan_waits_for_every_first_plan() {
        let mut pool = WorkerPool::start_with(1, &Arc::default(), misbehave);
        let endless = job(NEVER_ENDS);
        let ticket = endless.ticket().clone();
        pool.send(endless);
        pool.send(seeded_job(PANICS, Some(Box::new(Seed { steps: Vec::new(), bound: 1.0 }))));
        (0..100).for_each(|_| pool.send(job(ORDINARY)));
        let is_plan =
            |report: Report| matches!(report.news, News::Result(SearchResult::Final(_), _));
        assert!(results(&pool).take(100).all(is_plan));
        ticket.cancel();
        assert!(matches!(
            results(&pool).next().unwrap().news,
            News::Result(SearchResult::Panicked(_), _)
        ));
        pool.stop();
    }

    #[test]
    fn a_panic_fails_its_own_search_and_the_worker_goes_on() {
        let pool = WorkerPool::start_with(1, &Arc::default(), misbehave);
        [PANICS, ORDINARY].into_iter().for_each(|mark| pool.send(job(mark)));
        let news: Vec<_> = pool.reports.iter().take(2).map(|report| report.news).collect();
        assert!(
            matches!(&news[0], News::Result(SearchResult::Panicked(cause), _) if cause == "a fault in the search")
        );
        assert!(matches!(&news[1], News::Result(SearchResult::Final(_), _)));
    }

    #[test]
    fn endless_searches_hold_up_no_other_and_come_back_when_the_pool_stops() {
        let mut pool = WorkerPool::start_with(1, &Arc::default(), misbehave);
        (0..50).for_each(|_| pool.send(job(NEVER_ENDS)));
        pool.send(job(ORDINARY));
        assert!(matches!(
            results(&pool).next().unwrap().news,
            News::Result(SearchResult::Final(_), _)
        ));
        pool.stop();
        let returned = pool.reports.try_iter().filter(|it| matches!(it.news, News::Returned(_)));
        assert_eq!(returned.count(), 50);
    }
}
