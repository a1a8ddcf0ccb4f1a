//! Long chores with objects and travel, against a script that always goes to the nearest target.

use anyhow::{Context, Result};
use goap_planner::Algorithm;

use crate::case::{self, Case};
use crate::chores;
use crate::clock::{batch, race};
use crate::planners::ours::{Ours, as_in_a_game};
use crate::report::{Ratios, Report, duration, table, times};

/// The game case whose search is the unit of time.
const YARDSTICK: &str = "soldier";

pub fn run(_: &[Case], report: &mut Report) -> Result<()> {
    let seed =
        std::env::var("GOAP_SEED").map_or(Ok(1), |seed| seed.parse()).context("GOAP_SEED")?;
    let chores = chores::all(seed)?;
    let path = case::game_files()?
        .into_iter()
        .find(|path| path.file_stem().is_some_and(|it| it == YARDSTICK));
    let yardstick =
        as_in_a_game(&Case::load(&path.context(YARDSTICK)?)?.decision, Algorithm::AStar);
    let mut yardstick = Ours::new(&yardstick);
    let (mut rows, mut speeds, mut firsts, mut lasts) =
        (Vec::new(), Ratios::default(), Ratios::default(), Ratios::default());
    for chore in &chores {
        let (name, script) = (&*chore.decision.name, chore.scripted_cost()?);
        let decisions =
            [Algorithm::Greedy, Algorithm::Auto].map(|it| as_in_a_game(&chore.decision, it));
        let [mut greedy, mut auto] = decisions.each_ref().map(Ours::new);
        let plans = greedy.replayed().and_then(|first| Ok((first, auto.replayed()?)));
        let Ok((first, last)) = plans.inspect_err(|error| println!("\n{error}")) else { continue };
        let [unit, quick, early] = race([
            batch(|| yardstick.plan()),
            batch(|| greedy.plan()),
            batch(|| auto.first_plan()),
        ]);
        speeds.0.push((quick / unit, name));
        firsts.0.push((first.cost / script, name));
        lasts.0.push((last.cost / script, name));
        rows.push([
            name.into(),
            first.steps.len().to_string(),
            duration(quick),
            format!("{:.3}", first.cost / script),
            duration(early),
            format!("{:.3}{}", last.cost / script, if last.is_cheapest { ", proven" } else { "" }),
        ]);
    }
    let header = ["Chore", "Steps", "greedy", "Its cost", "auto's first plan", "Its last cost"];
    table("Chores, with costs as parts of the script's", header, &rows);
    let [speed, first, last] =
        [&speeds, &firsts, &lasts].map(|it| it.geometric_mean().unwrap_or(f64::NAN));
    let (worst, name) = lasts.greatest().context("no chores")?;
    let solved = format!("{} of {}", rows.len(), chores.len());
    report.verdict(
        "Each chore has a plan, with greedy and auto",
        solved,
        rows.len() == chores.len(),
    );
    report.verdict(
        format!("greedy in 20 searches of {YARDSTICK}, mean"),
        times(speed),
        speed <= 20.0,
    );
    report.verdict("greedy at 1.2 of the script's cost, mean", format!("{first:.3}"), first <= 1.2);
    report.verdict("auto at 0.92 of the script's cost, mean", format!("{last:.3}"), last <= 0.92);
    report.verdict(
        "auto at 1.05 of it, each chore",
        format!("{worst:.3} on {name}"),
        worst <= 1.05,
    );
    Ok(())
}
