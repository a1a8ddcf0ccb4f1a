//! Runs another crate's planner in a child process, under caps, since each can grow without bound.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::flat::Flat;
use super::{Solver, dogoap, goap};
use crate::case::Case;
use crate::{clock, heap};

pub const CHILD_FLAG: &str = "--as-rival";
pub const TIME_CAP: Duration = Duration::from_secs(5);
pub const MEMORY_CAP: i64 = 1 << 30;

pub struct Rival {
    pub name: &'static str,
    solver: fn(&Flat) -> Option<Solver>,
}

pub const RIVALS: [Rival; 2] = [
    Rival { name: "dogoap 0.5", solver: dogoap::solver },
    Rival { name: "goap 0.1", solver: goap::solver },
];

pub enum Trial {
    Answered { seconds: f64, cost: Option<f64> },
    Inexpressible,
    OutOfTime,
    OutOfMemory,
}

impl Rival {
    pub fn run(&self, case: &Case) -> Result<Trial> {
        if self.solver_for(case).is_none() {
            return Ok(Trial::Inexpressible);
        }
        let mut command = Command::new(std::env::current_exe()?);
        command.args([CHILD_FLAG, self.name]).arg(&case.path).stdout(Stdio::piped());
        let (mut child, start) = (command.spawn()?, Instant::now());
        while child.try_wait()?.is_none() {
            if start.elapsed() > TIME_CAP {
                child.kill()?;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        let output = child.wait_with_output()?;
        let last_line = str::from_utf8(&output.stdout)?.lines().last();
        Ok(match last_line.map(serde_json::from_str).transpose()? {
            Some((seconds, cost)) => Trial::Answered { seconds, cost },
            None if output.status.code() == Some(heap::OVER_CAP) => Trial::OutOfMemory,
            None if start.elapsed() > TIME_CAP => Trial::OutOfTime,
            None => bail!("{} failed on {}: {}", self.name, case.name, output.status),
        })
    }

    fn solver_for(&self, case: &Case) -> Option<Solver> {
        (self.solver)(&Flat::new(&case.decision)?)
    }
}

/// The child's side. It prints the time of its first call at once, so that a slow answer counts
/// even if the cap cuts the repeats short.
pub fn serve(mut arguments: impl Iterator<Item = String>) -> Result<()> {
    let (name, path) = arguments.next().zip(arguments.next()).context("too few arguments")?;
    let rival = RIVALS.iter().find(|rival| rival.name == name).context("no such planner")?;
    let mut solve = rival.solver_for(&Case::load(Path::new(&path))?).context("inexpressible")?;
    heap::cap(MEMORY_CAP);

    let mut cost = None;
    let first = clock::batch(|| cost = solve())(1);
    let print =
        |seconds: f64| writeln!(std::io::stdout(), "{}", serde_json::json!([seconds, cost]));
    print(first)?;
    Ok(print(clock::time(solve).min(first))?)
}
