//! Running searches: on workers where they can, in slices on the main thread where they must.
//!
//! A search that calls script stays on the main thread. Any other goes to a worker, and comes back
//! only if it needs a path that nobody has asked for yet. It then stays while it keeps asking. One
//! that only improves a plan gets the time that no first plan needs.

mod hosts;
mod job;
mod pool;
mod recording;
mod request;
mod scheduler;

pub(crate) use hosts::SearchHost;
pub(crate) use job::{Job, Problem, SearchResult, Seed};
pub(crate) use pool::Report;
pub(crate) use recording::SearchRecording;
pub(crate) use request::{Improvement, Purpose, SearchRequest, expected_load};
pub(crate) use scheduler::SearchScheduler;
