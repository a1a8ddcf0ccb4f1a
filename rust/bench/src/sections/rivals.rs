//! Against the other crates.

use anyhow::Result;

use crate::case::Case;
use crate::clock;
use crate::planners::ours::{self, Ours};
use crate::planners::rival::{MEMORY_CAP, RIVALS, TIME_CAP, Trial};
use crate::report::{Ratios, Report, duration, table, times};

pub fn run(cases: &[Case], report: &mut Report) -> Result<()> {
    let (mut rows, mut gains) = (Vec::new(), RIVALS.map(|_| Ratios::default()));
    for case in cases {
        let mut ours = Ours::checked(case)?;
        let own = clock::time(|| ours.plan());
        let mut cells = RIVALS.map(|_| ["–".to_owned(), "–".to_owned()]);
        for ((rival, gains), [time, gain]) in RIVALS.iter().zip(&mut gains).zip(&mut cells) {
            let mut answered_in = None;
            *time = match rival.run(case)? {
                Trial::Inexpressible => continue,
                Trial::OutOfTime => format!("over {} s", TIME_CAP.as_secs()),
                Trial::OutOfMemory => format!("over {} GiB", MEMORY_CAP >> 30),
                Trial::Answered { seconds, cost } => {
                    (answered_in, *gain) = (Some(seconds), times(seconds / own));
                    gains.0.push((seconds / own, &case.name));
                    duration(seconds) + if case.accepts(cost) { "" } else { ", not cheapest" }
                }
            };
            report.point(rival.name, &case.name, answered_in);
        }
        let [[a, gain_on_a], [b, gain_on_b]] = cells;
        rows.push([case.name.clone(), duration(own), a, gain_on_a, b, gain_on_b]);
    }
    let header = ["Case", ours::NAME, RIVALS[0].name, "Gain", RIVALS[1].name, "Gain"];
    table("Against other crates", header, &rows);

    for (name, gains) in RIVALS.iter().map(|rival| rival.name).zip(gains) {
        if let Some((mean, (least, case))) = gains.geometric_mean().zip(gains.least()) {
            let measured = format!("{} over {} cases", times(mean), gains.0.len());
            report.verdict(format!("100× as fast as {name}, mean"), measured, mean >= 100.0);
            let measured = format!("{} on {case}", times(least));
            report.verdict(format!("3× as fast as {name}, each case"), measured, least >= 3.0);
        }
    }
    Ok(())
}
