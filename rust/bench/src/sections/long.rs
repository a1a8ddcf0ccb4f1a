//! Long problems from a folder of the user's, against LAMA where they come with PDDL.

use std::path::{Path, PathBuf};

use anyhow::Result;
use goap_planner::Algorithm;

use crate::case::Case;
use crate::clock;
use crate::planners::lama::Lama;
use crate::planners::ours::{Ours, as_in_a_game};
use crate::report::{Ratios, Report, duration, table, times};

const FOLDER: &str = "GOAP_LONG_CASES";

fn problem_files(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    for entry in std::fs::read_dir(folder)? {
        match entry?.path() {
            path if path.is_dir() => problem_files(&path, found)?,
            path if path.extension().is_some_and(|it| it == "json") => found.push(path),
            _ => {}
        }
    }
    Ok(())
}

pub fn run(_: &[Case], report: &mut Report) -> Result<()> {
    let Some(folder) = std::env::var_os(FOLDER) else {
        println!(
            "\nLong problems are skipped. To measure some, set {FOLDER} to a folder of problem files."
        );
        return Ok(());
    };
    let mut files = Vec::new();
    problem_files(folder.as_ref(), &mut files)?;
    files.sort();
    let cases = files.iter().map(|path| Case::load(path)).collect::<Result<Vec<_>>>()?;
    let lama = Lama::find().inspect_err(|why| println!("\nLAMA is skipped: {why}.")).ok();
    let (mut rows, mut speeds, mut costs) = (Vec::new(), Ratios::default(), Ratios::default());
    for case in &cases {
        let decision = as_in_a_game(&case.decision, Algorithm::Auto);
        let mut ours = Ours::new(&decision);
        let Ok(last) = ours.replayed().inspect_err(|error| println!("\n{error}")) else { continue };
        let (first, seconds) = (ours.first_plan().cost, clock::time(|| ours.first_plan()));
        let theirs = lama.as_ref().map(|lama| lama.first_plan(&case.path)).transpose()?.flatten();
        if let Some((their_seconds, their_cost)) = theirs {
            speeds.0.push((seconds / their_seconds, &case.name));
            costs.0.push((last.cost / their_cost, &case.name));
        }
        rows.push([
            case.name.clone(),
            duration(seconds),
            format!("{first:.2}"),
            format!("{:.2}{}", last.cost, if last.is_cheapest { ", proven" } else { "" }),
            theirs.map_or("–".into(), |theirs| duration(theirs.0)),
            theirs.map_or("–".into(), |theirs| theirs.1.to_string()),
        ]);
    }
    let header = ["Case", "auto's first plan", "Its cost", "Last cost", "lama-first", "Its cost"];
    table("Long problems", header, &rows);
    report.verdict(
        "Each long problem has a plan",
        format!("{} of {}", rows.len(), cases.len()),
        rows.len() == cases.len(),
    );
    if let Some((speed, cost)) = speeds.geometric_mean().zip(costs.geometric_mean()) {
        let measured = format!("{} over {} cases", times(speed), speeds.0.len());
        report.verdict("A first plan in half of lama-first's time, mean", measured, speed <= 0.5);
        report.verdict("A last plan at 0.9 of its cost, mean", format!("{cost:.3}"), cost <= 0.9);
    }
    Ok(())
}
