//! One agent's timeline and scores, within a fixed size, and the file that they are saved as.

use std::collections::VecDeque;

use goap_planner::embed::{MAX_JSON_VALUES, has_too_many_values};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Entry, Heading, Moment};

/// What a trace file calls itself, and the version of it that is read and written.
const KIND: &str = "goap-trace";
const FORMAT: u64 = 1;

/// The most bytes that a history keeps of entries, and of scores. The oldest go first.
const ENTRY_BYTES: usize = 8 << 20;
const SAMPLE_BYTES: usize = 1 << 20;

/// No history writes a larger file.
pub const MAX_TRACE_BYTES: usize = 32 << 20;

/// Why a file is no trace. The words follow the file's name.
#[derive(Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum HistoryError {
    #[error("is no GOAP trace")]
    Foreign,
    #[error("is no GOAP trace: it is larger than {} MiB", MAX_TRACE_BYTES >> 20)]
    TooLarge,
    #[error("is no GOAP trace: it has more than {MAX_JSON_VALUES} values")]
    TooManyValues,
    #[error(
        "has format {0}, and this version of the addon reads format {FORMAT}. Update the addon"
    )]
    Newer(u64),
    #[error("is damaged: {0}")]
    Damaged(String),
}

/// The goals' utilities at one time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Sample {
    time: f64,
    scores: Vec<(String, f64)>,
}

/// An entry as JSON, whose size is known exactly, beside what a timeline needs of it.
#[derive(Debug)]
struct Kept {
    heading: Heading,
    is_decision: bool,
    /// The goal that it searched for.
    goal: Option<String>,
    json: Box<str>,
}

#[derive(Serialize, Deserialize)]
struct File {
    kind: String,
    format: u64,
    agent: String,
    present: Option<Moment>,
    entries: Vec<Entry>,
    samples: Vec<Sample>,
}

/// A queue that forgets its oldest items.
#[derive(Debug)]
struct Ring<T, const LIMIT: usize> {
    items: VecDeque<(T, usize)>,
    bytes: usize,
    forgotten: usize,
}

impl<T, const LIMIT: usize> Default for Ring<T, LIMIT> {
    fn default() -> Self {
        Self { items: VecDeque::new(), bytes: 0, forgotten: 0 }
    }
}

impl<T, const LIMIT: usize> Ring<T, LIMIT> {
    fn push(&mut self, item: T, heap_bytes: usize) {
        // A queue may have twice the room that it uses.
        let bytes = heap_bytes + 2 * size_of::<(T, usize)>();
        self.items.push_back((item, bytes));
        self.bytes += bytes;
        while self.bytes > LIMIT {
            self.bytes -= self.items.pop_front().map_or(0, |(_, bytes)| bytes);
            self.forgotten += 1;
        }
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.items.iter().map(|(item, _)| item)
    }
}

/// What has been seen of one agent. Entries are numbered from 0, and keep their numbers.
#[derive(Debug, Default)]
pub struct History {
    agent: String,
    present: Option<Moment>,
    entries: Ring<Kept, ENTRY_BYTES>,
    samples: Ring<Sample, SAMPLE_BYTES>,
}

impl History {
    /// The agent's name.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// The agent as it was last seen.
    pub fn present(&self) -> Option<&Moment> {
        self.present.as_ref()
    }

    /// Takes in the agent's name and how it is now.
    pub fn set_present(&mut self, name: String, moment: Moment) {
        self.sample(&moment);
        (self.agent, self.present) = (name, Some(moment));
    }

    /// Takes in a line of the timeline.
    pub fn add(&mut self, entry: &Entry) {
        if let Some(moment) = &entry.moment {
            self.sample(moment);
        }
        let json = serde_json::to_string(entry).expect("an entry has only text for keys");
        let (heading, is_decision) = (entry.heading.clone(), entry.moment.is_some());
        let goal = entry.moment.as_ref().and_then(|it| Some(it.plan.as_ref()?.goal.clone()));
        let bytes = json.len()
            + heading.title.len()
            + heading.trigger.len()
            + goal.as_ref().map_or(0, String::len);
        self.entries.push(Kept { heading, is_decision, goal, json: json.into() }, bytes);
    }

    fn sample(&mut self, moment: &Moment) {
        let scores = moment.goals.iter().filter_map(|it| Some((it.name.clone(), it.utility?)));
        self.add_sample(Sample { time: moment.time, scores: scores.collect() });
    }

    fn add_sample(&mut self, mut sample: Sample) {
        let last = self.samples.iter().next_back();
        if last.is_none_or(|last| last.time <= sample.time && *last != sample) {
            sample.scores.shrink_to_fit();
            let bytes = sample.scores.iter().map(|it| size_of_val(it) + it.0.len()).sum();
            self.samples.push(sample, bytes);
        }
    }

    /// How many bytes the entries and the scores take.
    pub fn bytes(&self) -> usize {
        self.entries.bytes + self.samples.bytes
    }

    /// The number of the oldest entry that is kept.
    pub fn first(&self) -> usize {
        self.entries.forgotten
    }

    /// The entries from the number `from` on: their numbers, lines, and whether they are decisions.
    pub fn headings(&self, from: usize) -> impl Iterator<Item = (usize, &Heading, bool)> {
        let all = (self.first()..).zip(self.entries.iter());
        all.skip(from.saturating_sub(self.first())).map(|(n, it)| (n, &it.heading, it.is_decision))
    }

    /// The number of the latest decision that searched for the goal.
    pub fn last_search(&self, goal: &str) -> Option<usize> {
        Some(
            self.first()
                + self.entries.items.iter().rposition(|it| it.0.goal.as_deref() == Some(goal))?,
        )
    }

    /// The entry with this number, unless it has been forgotten.
    pub fn entry(&self, number: usize) -> Option<Entry> {
        let (kept, _) = self.entries.items.get(number.checked_sub(self.first())?)?;
        serde_json::from_str(&kept.json).ok()
    }

    /// Each goal's name, with its times and utilities between two times.
    pub fn scores(&self, from: f64, to: f64) -> Vec<(&str, Vec<[f64; 2]>)> {
        let mut series = indexmap::IndexMap::<&str, Vec<_>>::new();
        for sample in self.samples.iter().filter(|sample| (from..=to).contains(&sample.time)) {
            for (goal, utility) in &sample.scores {
                series.entry(goal).or_default().push([sample.time, *utility]);
            }
        }
        series.into_iter().collect()
    }

    /// The text of a trace file.
    pub fn save(&self) -> String {
        let file = File {
            kind: KIND.into(),
            format: FORMAT,
            agent: self.agent.clone(),
            present: self.present.clone(),
            entries: self.headings(0).filter_map(|(number, ..)| self.entry(number)).collect(),
            samples: self.samples.iter().cloned().collect(),
        };
        serde_json::to_string(&file).expect("a trace has only text for keys")
    }

    /// Reads a trace file.
    pub fn load(bytes: &[u8]) -> Result<Self, HistoryError> {
        #[derive(Deserialize)]
        struct Label<'a> {
            #[serde(borrow)]
            kind: Option<&'a RawValue>,
            format: Option<&'a RawValue>,
        }
        if bytes.len() > MAX_TRACE_BYTES {
            return Err(HistoryError::TooLarge);
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let label: Label = serde_json::from_slice(bytes).map_err(|error| {
            let start = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]);
            match error.is_eof() {
                _ if bytes.is_empty() => HistoryError::Damaged("it is empty".into()),
                _ if !start.contains(KIND) => HistoryError::Foreign,
                true => HistoryError::Damaged("it has been cut short".into()),
                false => HistoryError::Damaged(error.to_string()),
            }
        })?;
        let is_trace = label.kind.is_some_and(|kind| kind.get() == format!("\"{KIND}\""));
        match label.format.and_then(|format| format.get().parse().ok()) {
            _ if !is_trace => return Err(HistoryError::Foreign),
            Some(FORMAT) if has_too_many_values(bytes) => return Err(HistoryError::TooManyValues),
            Some(FORMAT) => {}
            Some(format) if format > FORMAT => return Err(HistoryError::Newer(format)),
            _ => return Err(HistoryError::Damaged("it has no valid format".into())),
        }
        let reader = &mut serde_json::Deserializer::from_slice(bytes);
        let file: File = serde_path_to_error::deserialize(reader)
            .map_err(|error| HistoryError::Damaged(format!("{:.300}", error.to_string())))?;
        let mut history = Self { agent: file.agent, present: file.present, ..Self::default() };
        file.entries.iter().for_each(|entry| history.add(entry));
        history.samples = Ring::default();
        file.samples.into_iter().for_each(|sample| history.add_sample(sample));
        Ok(history)
    }
}
