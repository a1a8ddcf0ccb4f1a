//! What compiling and searching each case take, in time and allocations.

use anyhow::Result;
use goap_planner::embed::{Status, Task};

use crate::case::Case;
use crate::planners::ours::{self, Ours};
use crate::report::{Report, duration, table};
use crate::{clock, heap};

pub fn run(cases: &[Case], report: &mut Report) -> Result<()> {
    let (mut rows, mut most) = (Vec::new(), 0);
    for case in cases {
        let mut ours = Ours::checked(case)?;
        let decision = &case.decision;
        let compile = clock::time(|| Task::compile(&decision.actions, &decision.goal));
        let cold = clock::time(|| Ours::new(decision).plan());
        let warm = clock::time(|| ours.plan());
        let allocations = heap::allocations(|| ours.plan());
        let outcome = ours.plan();
        // A search with no plan builds the words of its reason.
        if outcome.status == Status::Found {
            most = most.max(allocations);
        }
        report.point(ours::NAME, &case.name, Some(warm));
        rows.push([
            case.name.clone(),
            decision.actions.len().to_string(),
            outcome.expansions.to_string(),
            duration(compile),
            duration(cold),
            duration(warm),
            allocations.to_string(),
        ]);
    }
    let header =
        ["Case", "Actions", "Expansions", "Compile", "Compile and search", "Search", "Allocations"];
    table("Compiling and searching", header, &rows);
    report.verdict("A warm search allocates only its plan", format!("{most} at most"), most <= 1);
    Ok(())
}
