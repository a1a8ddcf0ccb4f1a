//! The `goap` command, run as users run it.

mod bad_input;
mod check;
mod forms;
mod manual;
mod plan;
#[cfg(unix)]
mod progress;
mod released;
mod support;
