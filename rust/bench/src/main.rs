//! The planner's benchmark. `docs/planner-speed.md` gives its method and its figures.

mod case;
mod chart;
mod chores;
mod clock;
mod heap;
mod planners;
mod report;
mod sections;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use case::Case;
use planners::rival;
use report::Report;

const USAGE: &str = "just bench planner [SECTION...] [FILE.json...] [--chart FILE.svg]";

fn main() -> Result<ExitCode> {
    let mut arguments = std::env::args().skip(1);
    let (mut wanted, mut files) = (Vec::new(), Vec::new());
    let mut chart = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/target/planner-speed.svg"));
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            rival::CHILD_FLAG => return rival::serve(arguments).map(|()| ExitCode::SUCCESS),
            "--chart" => chart = arguments.next().context(USAGE)?.into(),
            file if file.ends_with(".json") => files.push(PathBuf::from(file)),
            name if sections::ALL.iter().any(|section| section.0 == name) => wanted.push(argument),
            _ => {
                let names = sections::ALL.map(|section| section.0).join(", ");
                bail!("no section \"{argument}\"; there are: {names}\nUsage: {USAGE}")
            }
        }
    }
    if files.is_empty() {
        files = case::game_files()?;
    }
    let cases = files.iter().map(|path| Case::load(path)).collect::<Result<Vec<_>>>()?;

    let mut report = Report::default();
    for (name, section) in sections::ALL {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            section(&cases, &mut report)?;
        }
    }
    let all_met = report.print_verdicts();
    if !report.points.is_empty() {
        std::fs::create_dir_all(chart.parent().context(USAGE)?)?;
        std::fs::write(&chart, chart::draw(&cases, &report.points))?;
        println!("\nThe chart is in {}", chart.display());
    }
    Ok(if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
