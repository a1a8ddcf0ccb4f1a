//! Sends jobs to the workers, and collects what comes back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use goap_planner::embed::Search;

use super::pool::{Report, WorkerPool, awaited_load};
use super::{Job, SearchRequest};
use crate::movement::PathCostCache;

/// Beyond this many jobs that wait for a worker, the main thread does its own searching, which
/// slows the making of more.
const MOST_AWAITED: usize = 1024;

/// The turns of long searches that keep one worker busy for a frame or two.
const MOST_BACKLOG: usize = 40;

/// How long one wait for the workers lasts, before looking whether they have more to do.
const NAP: Duration = Duration::from_micros(100);

pub(crate) struct SearchScheduler {
    /// `None` until a job is first sent, so that a game with no workers never starts a thread.
    pool: Option<WorkerPool>,
    /// How many threads the pool was asked for.
    size: usize,
    /// Sent when the frame's thinking is done, so that the workers are woken once.
    #[expect(clippy::vec_box, reason = "jobs move between threads in these boxes")]
    outbox: Vec<Box<Job>>,
    outbox_load: usize,
    /// The buffers for the main thread's next search.
    spare: Option<Box<Search>>,
    costs: Arc<PathCostCache>,
    dispatched_at: Option<Instant>,
}

impl SearchScheduler {
    pub fn new(costs: Arc<PathCostCache>) -> Self {
        Self {
            pool: None,
            size: 0,
            outbox: Vec::new(),
            outbox_load: 0,
            spare: None,
            costs,
            dispatched_at: None,
        }
    }

    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or(0, WorkerPool::threads)
    }

    /// How many searches for a first plan the workers have.
    pub fn running(&self) -> usize {
        self.pool.as_ref().map_or(0, WorkerPool::first_plans)
    }

    /// Whether another long search would begin before its snapshot has grown stale.
    pub fn has_room(&self) -> bool {
        let is_full =
            |it: &WorkerPool| it.backlog() + self.outbox_load > MOST_BACKLOG * it.threads();
        !self.pool.as_ref().is_some_and(is_full)
    }

    pub fn spare(&mut self) -> &mut Option<Box<Search>> {
        &mut self.spare
    }

    /// Leaves a request's job to one of `threads` workers, or gives it back if none is free.
    pub fn delegate(
        &mut self,
        request: &mut SearchRequest,
        job: Box<Job>,
        threads: usize,
    ) -> Option<Box<Job>> {
        if threads == 0 {
            return Some(job);
        }
        let pool = self.pool.get_or_insert_with(|| {
            self.size = threads;
            WorkerPool::start(threads, &self.costs)
        });
        if pool.threads() == 0 || pool.awaited() + self.outbox.len() >= MOST_AWAITED {
            return Some(job);
        }
        request.left_for_worker();
        self.outbox_load += awaited_load(&job);
        self.outbox.push(job);
        None
    }

    pub fn dispatch(&mut self) {
        if !self.outbox.is_empty() {
            self.dispatched_at = Some(Instant::now());
        }
        if let Some(pool) = &self.pool {
            self.outbox.drain(..).for_each(|job| pool.send(job));
            self.outbox_load = 0;
        }
    }

    /// Joins the workers if there are not `threads` of them, and returns all that they held.
    pub fn resize(&mut self, threads: usize) -> Vec<Report> {
        if self.size == threads || self.pool.is_none() {
            return Vec::new();
        }
        self.dispatch();
        self.pool.take().map_or_else(Vec::new, |mut pool| {
            pool.stop();
            pool.reports().try_iter().collect()
        })
    }

    /// What the workers have posted.
    ///
    /// A game that runs faster than real time, as under `--fixed-fps`, would make a worker seem to
    /// take many frames. There the time until `spare_until` is spent waiting for first plans.
    pub fn collect(&mut self, spare_until: Option<Instant>, frame_length: Duration) -> Vec<Report> {
        let (Some(pool), mut reports) = (&self.pool, Vec::new()) else { return Vec::new() };
        let is_racing = self.dispatched_at.take().is_none_or(|at| at.elapsed() < frame_length / 8);
        while is_racing && pool.awaited() > 0 {
            let Some(left) = spare_until.and_then(|it| it.checked_duration_since(Instant::now()))
            else {
                break;
            };
            reports.extend(pool.reports().recv_timeout(left.min(NAP)));
        }
        reports.extend(pool.reports().try_iter());
        reports
    }
}
