//! Sends jobs to the workers, and hands what comes back to the agents.

use std::sync::Arc;
use std::time::{Duration, Instant};

use goap_planner::embed::Search;

use super::job::Job;
use super::paths::Paths;
use super::pool::{Pool, Report};
use super::routes::Routes;
use crate::agent::Trigger;
use crate::ids::AgentId;
use crate::queue::Place;
use crate::state::State;

/// Beyond this many jobs that wait for a worker, the main thread does its own searching, which
/// slows the making of more.
const MOST_FRESH: usize = 1024;

/// How long one wait for the workers lasts, before looking whether they have more to do.
const NAP: Duration = Duration::from_micros(100);

#[derive(Default)]
pub(crate) struct Searches {
    /// `None` until a job is first sent, so that a game with no workers never starts a thread.
    pool: Option<Pool>,
    /// How many threads the pool was asked for.
    size: usize,
    /// Sent when the frame's thinking is done, so that the workers are woken once.
    #[expect(clippy::vec_box, reason = "jobs move between threads in these boxes")]
    pub(super) outbox: Vec<Box<Job>>,
    pub(super) spare: Option<Box<Search>>,
    pub paths: Arc<Paths>,
    pub routes: Routes,
    dispatched_at: Option<Instant>,
}

impl Searches {
    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or(0, Pool::threads)
    }
}

impl State {
    /// Whether a worker can take one more job.
    pub(super) fn has_free_worker(&mut self) -> bool {
        let (threads, searches) = (self.settings.worker_threads, &mut self.searches);
        if threads == 0 {
            return false;
        }
        let pool = searches.pool.get_or_insert_with(|| {
            searches.size = threads;
            Pool::start(threads, &searches.paths)
        });
        pool.threads() > 0 && pool.fresh() + searches.outbox.len() < MOST_FRESH
    }

    pub(crate) fn dispatch_searches(&mut self) {
        let searches = &mut self.searches;
        searches.dispatched_at = (!searches.outbox.is_empty()).then(Instant::now);
        if let Some(pool) = &searches.pool {
            searches.outbox.drain(..).for_each(|job| pool.send(job));
        }
    }

    /// Joins the workers if there are not `threads` of them, and takes back their jobs.
    pub(crate) fn resize_pool(&mut self, threads: usize) {
        if self.searches.size != threads && self.searches.pool.is_some() {
            self.dispatch_searches();
            let mut pool = self.searches.pool.take().expect("it was just seen");
            pool.stop();
            self.deliver(pool.reports.try_iter().collect());
        }
    }

    /// Takes in what the workers have posted.
    ///
    /// A game that runs faster than real time, as under `--fixed-fps`, would make a worker seem to
    /// take many frames. There the time that the budget has to spare is spent waiting for it.
    pub(crate) fn collect_searches(&mut self, deadline: Instant, frame_length: Duration) {
        self.resize_pool(self.settings.worker_threads);
        let Some(pool) = &self.searches.pool else { return };
        let mut reports = Vec::new();
        let is_racing =
            self.searches.dispatched_at.is_none_or(|at| at.elapsed() < frame_length / 8);
        while is_racing && self.queue.len() == 0 && pool.fresh() > 0 {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { break };
            reports.extend(pool.reports.recv_timeout(left.min(NAP)));
        }
        reports.extend(pool.reports.try_iter());
        self.deliver(reports);
    }

    fn deliver(&mut self, reports: Vec<Report>) {
        let mut hearers: Vec<AgentId> = Vec::with_capacity(reports.len());
        for Report { agent: id, ticket, news } in reports {
            let Some(agent) = self.agents.get_mut(id) else { continue };
            if let Some(inquiry) = agent.inquiry.as_mut().filter(|it| it.ticket.is(&ticket)) {
                inquiry.receive(news);
                agent.mark(Trigger::SearchEnded);
                hearers.push(id);
            }
        }
        for id in hearers.into_iter().rev() {
            if self.agents[id].is_ticking() {
                self.enqueue(id, Place::Front);
            }
        }
    }
}
