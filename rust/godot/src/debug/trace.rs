//! All that the debugger's scripts need from the library.

use goap_agent::trace::{History, HistoryError, MAX_TRACE_BYTES, Report, Viewer};
use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;

use super::connection;
use crate::runtime::runtime;
use crate::tree::find;

/// Serves the addon's own debugger, and may change in any release. Do not use it in a game.
#[derive(GodotClass)]
#[class(base = RefCounted, init, tool, rename = _GoapTrace)]
struct GoapTrace {
    history: History,
}

#[godot_api]
impl GoapTrace {
    /// Returns the name of the debugger message that carries requests and reports.
    #[func]
    fn get_channel() -> String {
        connection::channel()
    }

    /// Answers a viewer's request in this process. Both it and the reports are JSON.
    #[func]
    fn serve(viewer: i64, request: String) -> PackedStringArray {
        connection::serve(Viewer(viewer as u64), &request).iter().map(GString::from).collect()
    }

    /// Returns the agents that are in the game.
    #[func]
    fn get_agents() -> Array<Gd<Node>> {
        let nodes: Vec<_> = runtime().state().agent_nodes().collect();
        nodes.into_iter().filter_map(find).collect()
    }

    /// Keeps what a report says of the agent.
    #[func]
    fn absorb(&mut self, report: String) {
        match Report::from_json(&report) {
            Ok(Report::Present { name, moment, .. }) => self.history.set_present(name, moment),
            Ok(Report::Entry { entry, .. }) => self.history.add(&entry),
            _ => {}
        }
    }

    /// Returns the agent's name.
    #[func]
    fn get_agent(&self) -> String {
        self.history.agent().into()
    }

    /// Returns the agent as it was last seen, as JSON.
    #[func]
    fn get_present(&self) -> String {
        serde_json::to_string(&self.history.present()).unwrap_or_default()
    }

    /// Returns the number of the oldest entry that is kept.
    #[func]
    fn get_first(&self) -> i64 {
        self.history.first() as i64
    }

    /// Returns the lines of the timeline, from the entry with this number on.
    #[func]
    fn get_headings(&self, from: i64) -> Array<VarDictionary> {
        let headings = self.history.headings(from.max(0) as usize);
        let lines = headings.map(|(number, heading, is_decision)| {
            vdict! {
                "number" => number as i64,
                "time" => heading.time,
                "title" => heading.title.as_str(),
                "trigger" => heading.trigger.as_str(),
                "is_trouble" => heading.is_trouble,
                "is_decision" => is_decision,
            }
        });
        lines.collect()
    }

    /// Returns the number of the latest decision that searched for the goal, or -1.
    #[func]
    fn get_last_search(&self, goal: String) -> i64 {
        self.history.last_search(&goal).map_or(-1, |number| number as i64)
    }

    /// Returns an entry as JSON, which is `null` once it has been forgotten.
    #[func]
    fn get_entry(&self, number: i64) -> String {
        let entry = usize::try_from(number).ok().and_then(|number| self.history.entry(number));
        serde_json::to_string(&entry).unwrap_or_default()
    }

    /// Returns, for each goal's name, points of its utility over the seconds since `from`.
    #[func]
    fn get_scores(&self, from: f64, to: f64) -> VarDictionary {
        let mut series = VarDictionary::new();
        for (goal, points) in self.history.scores(from, to) {
            let point =
                |[time, utility]: [f64; 2]| Vector2::new((time - from) as f32, utility as f32);
            series.set(goal, &points.into_iter().map(point).collect::<PackedVector2Array>());
        }
        series
    }

    /// Returns the text of a trace file.
    #[func]
    fn save(&self) -> String {
        self.history.save()
    }

    /// Reads a trace file. Returns what is wrong with it, as words that follow its name, or nothing.
    #[func]
    fn open(&mut self, path: GString) -> String {
        let Some(mut file) = FileAccess::open(&path, ModeFlags::READ) else {
            let cause = godot::global::error_string(FileAccess::get_open_error().ord().into());
            return format!("could not be opened: {cause}");
        };
        let history = match file.get_length() {
            length if length > MAX_TRACE_BYTES as u64 => Err(HistoryError::TooLarge),
            length => History::load(file.get_buffer(length as i64).as_slice()),
        };
        history
            .map(|history| self.history = history)
            .err()
            .map_or(String::new(), |it| it.to_string())
    }
}
