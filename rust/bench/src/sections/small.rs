//! `auto` against `astar` on small problems, where it should be the same.

use anyhow::Result;
use goap_planner::Algorithm;

use crate::case::Case;
use crate::clock::{batch, race};
use crate::planners::ours::{Ours, as_in_a_game};
use crate::report::{Ratios, Report, duration, table, times};

pub fn run(cases: &[Case], report: &mut Report) -> Result<()> {
    let (mut rows, mut ratios, mut same) = (Vec::new(), Ratios::default(), 0);
    for case in cases {
        let decisions =
            [Algorithm::AStar, Algorithm::Auto].map(|it| as_in_a_game(&case.decision, it));
        let [mut astar, mut auto] = decisions.each_ref().map(Ours::new);
        let [exact, default] = [astar.plan(), auto.plan()].map(|it| (it.status, it.cost));
        same += usize::from(exact == default);
        let [exact, default] = race([batch(|| astar.plan()), batch(|| auto.plan())]);
        ratios.0.push((default / exact, &case.name));
        rows.push([case.name.clone(), duration(exact), duration(default), times(default / exact)]);
    }
    table("Small problems", ["Case", "astar", "auto", "Time"], &rows);
    if let Some((worst, case)) = ratios.greatest() {
        report.verdict(
            "auto gives astar's answer, each case",
            format!("{same} of {}", rows.len()),
            same == rows.len(),
        );
        report.verdict(
            "auto adds at most 10% to astar, each case",
            format!("{} on {case}", times(worst)),
            worst <= 1.1,
        );
    }
    Ok(())
}
