//! What a debugger sees of agents: plain data, the same in the editor, in the game and in a file.
//!
//! A viewer sends [`Request`]s and gets [`Report`]s, which a [`History`] keeps within a fixed
//! size. Only a watched agent is recorded. For any other, each hook in the rules tests one flag.

mod data;
mod edit;
mod facts;
mod goals;
mod history;
mod messages;
mod outline;
mod preview;
mod roster;
mod serve;
mod traced_search;
mod trigger;
mod watch;

pub use data::*;
pub use history::{History, HistoryError, MAX_TRACE_BYTES};
pub use messages::{PROTOCOL, Report, Request};
pub use preview::{Preview, Question, preview};
pub use serve::{Debugger, Viewer};
