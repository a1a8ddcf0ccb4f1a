//! What a watched search was given and told, so that it can be shown and run again.

use std::sync::Arc;

use goap_planner::embed::{Answers, Options, Position, Snapshot, WhyNot};
use parking_lot::Mutex;

#[derive(Clone, Debug)]
pub(crate) struct SearchRecording {
    pub snapshot: Arc<Snapshot>,
    pub options: Options,
    pub answers: Answers,
    pub why_not: Option<WhyNot>,
    /// The places that it tried, each with why it was refused, if it was.
    pub tried: Vec<(Position, Option<String>)>,
}

/// A job writes to it on whichever thread it runs, so that watching moves no search.
pub(super) type SharedRecording = Arc<Mutex<SearchRecording>>;
