//! Running searches: on workers where they can, in slices on the main thread where they must.
//!
//! A search that calls script stays on the main thread. Any other goes to a worker, and comes back
//! only if it needs a path that nobody has asked for yet. It then stays while it keeps asking.

mod asker;
mod inquiry;
mod job;
mod paths;
mod pool;
mod routes;
mod tape;
mod traffic;

pub(crate) use asker::{Asker, Walker};
pub(crate) use inquiry::{Finding, Inquiry};
pub(crate) use tape::Tape;
pub(crate) use traffic::Searches;
