//! Runs and times searches, with a progress line for the long ones.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use goap_planner::embed::{Decision, Outcome, Progress, Replay, Search, Task, counted};

/// The work between two looks at the clock, in simple expansions.
const SLICE: u32 = 20_000;
const REDRAW: Duration = Duration::from_millis(250);

/// What the searches of one problem found.
pub struct Run {
    pub outcome: Outcome,
    /// The median time of a search, without reading and compiling.
    pub time: Duration,
    /// What was assumed where the file lacks an answer.
    pub assumptions: Vec<String>,
}

/// Compiles the problem once, and searches it `repeat` times from scratch.
pub fn run(decision: &Decision, repeat: u32) -> Run {
    let Decision { actions, goal, options, .. } = decision;
    let task = Arc::new(Task::compile_within(actions, goal, options.max_memory));
    let (mut search, mut host) = (Search::default(), Replay::new(decision));
    let mut line = ProgressLine::new();
    let mut times = Vec::with_capacity(repeat as usize);
    loop {
        let mut best = None;
        let start = Instant::now();
        search.start(&task, &decision.snapshot, decision.options);
        let outcome = loop {
            match search.step(SLICE, &mut host) {
                Progress::Done(outcome) => break outcome,
                Progress::Improved(outcome) => best = Some(outcome.cost),
                Progress::Paused | Progress::Waiting => line.show(|| describe(best)),
            }
        };
        times.push(start.elapsed());
        if times.len() >= repeat as usize {
            return Run { outcome, time: median(times), assumptions: host.assumptions() };
        }
        line.show(|| format!("{} of {repeat} searches", times.len()));
    }
}

fn describe(best: Option<f64>) -> String {
    best.map_or("no plan yet".into(), |cost| format!("best cost {}", decimal(cost)))
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2
}

/// A cost as people read it, without the noise of binary fractions.
pub fn decimal(number: f64) -> String {
    if number >= 1e15 { format!("{number:e}") } else { ((number * 1e6).round() / 1e6).to_string() }
}

impl Run {
    /// The effort, in words.
    pub fn effort(&self) -> String {
        format!("{} in {:.1?}", counted(self.outcome.expansions, "expansion"), self.time)
    }
}

/// One line on a terminal, redrawn in place and wiped at the end.
struct ProgressLine {
    start: Instant,
    /// When to draw next; never, if standard error is no terminal.
    due: Option<Duration>,
    width: usize,
}

impl ProgressLine {
    fn new() -> Self {
        Self { start: Instant::now(), due: io::stderr().is_terminal().then_some(REDRAW), width: 0 }
    }

    fn show(&mut self, state: impl FnOnce() -> String) {
        if self.due.is_some_and(|due| self.start.elapsed() >= due) {
            let elapsed = self.start.elapsed();
            self.due = Some(elapsed + REDRAW);
            self.draw(&format!("Searching: {}, {:.1} s", state(), elapsed.as_secs_f64()));
        }
    }

    /// Pads with spaces, which every terminal understands, to cover the line before.
    fn draw(&mut self, text: &str) {
        self.width = self.width.max(text.len());
        let _ = write!(io::stderr(), "{text:0$}\r", self.width);
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.width > 0 {
            self.draw("");
        }
    }
}
