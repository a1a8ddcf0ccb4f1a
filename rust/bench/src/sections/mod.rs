//! The benchmark's parts. Each prints a table, and adds its verdicts to the report.

mod bitset;
mod chores;
mod effort;
mod long;
mod rivals;
mod small;
mod travel;
mod unrelated;

use crate::case::Case;
use crate::report::Report;

type Section = fn(&[Case], &mut Report) -> anyhow::Result<()>;

pub const ALL: [(&str, Section); 8] = [
    ("effort", effort::run),
    ("bitset", bitset::run),
    ("rivals", rivals::run),
    ("unrelated", unrelated::run),
    ("travel", travel::run),
    ("small", small::run),
    ("chores", chores::run),
    ("long", long::run),
];
