//! Tests of the search, through its own interface where they can be.

mod algorithms;
mod causes;
mod chores;
mod inexact;
mod lookalikes;
mod oracle;
mod places;
mod properties;
mod random;
mod reasons;
mod scenarios;
mod setup;
mod sums;
mod supply;
mod tables;
mod targets;
