//! Problem files and the public API: reading, linting, planning and exporting.

mod api;
mod game;
mod game_cases;
mod lint;
mod mutations;
mod passages;
mod reading;
mod round_trip;

use std::sync::Arc;

use goap_planner::embed::{Decision, Host, Outcome, Progress, Search, Task};

/// A file of format 1 with these keys.
fn file(keys: &str) -> String {
    format!(r#"{{"format": 1, {keys}}}"#)
}

fn search(decision: &Decision, host: &mut dyn Host) -> Outcome {
    let task = Arc::new(Task::compile(&decision.actions, &decision.goal));
    let mut search = Search::default();
    search.start(&task, &decision.snapshot, decision.options);
    loop {
        if let Progress::Done(outcome) = search.step(u32::MAX, host) {
            return outcome;
        }
    }
}
