//! Against a plain bitset A*, on the cases that it can express.

use anyhow::{Result, ensure};

use crate::case::Case;
use crate::clock::{batch, race};
use crate::planners::bitset::{NAME, solver};
use crate::planners::flat::Flat;
use crate::planners::ours::{self, Ours};
use crate::report::{Ratios, Report, duration, table, times};

pub fn run(cases: &[Case], report: &mut Report) -> Result<()> {
    let (mut rows, mut ratios) = (Vec::new(), Ratios::default());
    for case in cases {
        let Some(mut solve) = Flat::new(&case.decision).and_then(|flat| solver(&flat)) else {
            continue;
        };
        ensure!(case.accepts(solve()), "{NAME} is wrong on {}", case.name);
        let mut ours = Ours::checked(case)?;
        let [own, plain] = race([batch(|| ours.plan()), batch(solve)]);
        ratios.0.push((own / plain, &case.name));
        report.point(NAME, &case.name, Some(plain));
        rows.push([case.name.clone(), duration(own), duration(plain), times(own / plain)]);
    }
    table("Against a plain bitset A*", ["Case", ours::NAME, NAME, "Our time"], &rows);
    if let Some(mean) = ratios.geometric_mean() {
        let measured = format!("{} over {} cases", times(mean), rows.len());
        report.verdict(format!("At most 2× the time of {NAME}, mean"), measured, mean <= 2.0);
    }
    Ok(())
}
