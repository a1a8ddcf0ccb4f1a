//! Every message between a viewer and a game. Each travels as JSON, named by its `type`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Entry, Moment, Roster, Sketch};

/// The version of the messages. A game and an editor must agree on it.
pub const PROTOCOL: u32 = 1;

/// The most bytes of a request.
const MAX_REQUEST_BYTES: usize = 1 << 20;

/// The most bytes of a report. Godot's debugger carries no message of over 8 MiB.
const MAX_REPORT_BYTES: usize = 7 << 20;

/// What a viewer asks of the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Request {
    /// For a [`Report::Roster`] of the agents whose name or goal contains `filter`.
    List { filter: String, only_stuck: bool },
    /// Records the agent with this id, in place of any other that the viewer watches.
    Watch { agent: String },
    /// Stops that.
    Unwatch,
    /// For a [`Report::Present`].
    Look,
    /// For a [`Report::Sketch`].
    Sketch,
    /// For a [`Report::Answer`] on one of the watched agent's goals.
    Ask { goal: String },
    /// Writes a fact of an owner that a moment lists. `value` is as a person types it.
    SetFact { owner: String, name: String, value: String },
}

/// What the game tells a viewer. `agent` is the id of the watched agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Report {
    Roster(Roster),
    Sketch(Sketch),
    /// The agent as it is now.
    Present {
        agent: String,
        name: String,
        moment: Moment,
    },
    /// A new line of its timeline.
    Entry {
        agent: String,
        entry: Entry,
    },
    /// A search for one goal from the present facts, which changed nothing.
    Answer {
        agent: String,
        goal: String,
        entry: Entry,
    },
    /// It has been freed, and is no longer watched.
    Gone {
        agent: String,
    },
    /// Why a request was not met.
    Refusal {
        text: String,
    },
}

impl Request {
    /// Reads a request, or says why it cannot.
    pub fn from_json(json: &str) -> Result<Self, String> {
        read(json, MAX_REQUEST_BYTES)
    }
}

impl Report {
    /// Reads a report, or says why it cannot.
    pub fn from_json(json: &str) -> Result<Self, String> {
        read(json, MAX_REPORT_BYTES)
    }

    /// The report as it travels, or a refusal if it is too large for that.
    pub fn to_json(&self) -> String {
        let json = serde_json::to_string(self).expect("a report has only text for keys");
        if json.len() <= MAX_REPORT_BYTES {
            return json;
        }
        let text = format!("The agent cannot be shown: {}.", too_large(MAX_REPORT_BYTES));
        Self::Refusal { text }.to_json()
    }
}

fn read<T: DeserializeOwned>(json: &str, most_bytes: usize) -> Result<T, String> {
    if json.len() > most_bytes {
        return Err(too_large(most_bytes));
    }
    serde_json::from_str(json).map_err(|error| format!("{:.300}", error.to_string()))
}

fn too_large(most_bytes: usize) -> String {
    format!("it passes the limit of {} MiB for a message", most_bytes >> 20)
}
