//! Carries the trace's requests and reports between the rules and the debugger's views.

mod connection;
mod trace;

pub use connection::{listen, stop_listening};
