//! The benchmark's parts. Each prints a table, and adds its verdicts to the report.

mod bitset;
mod effort;
mod rivals;
mod travel;
mod unrelated;

use crate::case::Case;
use crate::report::Report;

type Section = fn(&[Case], &mut Report) -> anyhow::Result<()>;

pub const ALL: [(&str, Section); 5] = [
    ("effort", effort::run),
    ("bitset", bitset::run),
    ("rivals", rivals::run),
    ("unrelated", unrelated::run),
    ("travel", travel::run),
];
