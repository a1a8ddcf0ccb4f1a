//! Runs named checks to the end, and sums them up.

use std::time::Instant;

use anyhow::{Result, ensure};

pub struct Report {
    filter: String,
    rows: Vec<String>,
    failed: usize,
}

impl Report {
    /// A report on the checks whose names contain `filter`.
    pub fn new(filter: &str) -> Self {
        Self { filter: filter.to_owned(), rows: Vec::new(), failed: 0 }
    }

    pub fn check(&mut self, name: &str, check: impl FnOnce() -> Result<()>) {
        if !name.contains(&self.filter) {
            return;
        }
        println!("\n==== {name}");
        let started = Instant::now();
        let outcome = check();
        let seconds = started.elapsed().as_secs();
        self.rows.push(match outcome {
            Ok(()) => format!("ok     {name} ({seconds} s)"),
            Err(error) => {
                self.failed += 1;
                println!("{name} failed: {error:#}");
                format!("FAILED {name} ({seconds} s): {error:#}")
            }
        });
    }

    /// Adds the checks of a report that was made on another thread.
    pub fn absorb(&mut self, other: Self) {
        self.rows.extend(other.rows);
        self.failed += other.failed;
    }

    /// Notes that `error` kept the remaining checks from running.
    pub fn abandon(&mut self, error: &anyhow::Error) {
        self.failed += 1;
        self.rows.push(format!("FAILED before the remaining checks could run: {error:#}"));
    }

    pub fn finish(self) -> Result<()> {
        ensure!(!self.rows.is_empty(), "no check's name contains \"{}\"", self.filter);
        println!("\n==== summary\n{}", self.rows.join("\n"));
        ensure!(self.failed == 0, "{} of {} checks failed", self.failed, self.rows.len());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_failed_check_fails_the_report_and_the_rest_still_run() {
        let mut report = Report::new("");
        report.check("first", || anyhow::bail!("on purpose"));
        report.check("second", || Ok(()));
        assert_eq!(report.finish().unwrap_err().to_string(), "1 of 2 checks failed");
    }

    #[test]
    fn a_failure_in_an_absorbed_report_counts() {
        let (mut report, mut other) = (Report::new(""), Report::new(""));
        report.check("first", || Ok(()));
        other.check("second", || anyhow::bail!("on purpose"));
        report.absorb(other);
        assert_eq!(report.finish().unwrap_err().to_string(), "1 of 2 checks failed");
    }

    #[test]
    fn a_filter_that_matches_nothing_fails() {
        let mut report = Report::new("typo");
        report.check("first", || Ok(()));
        assert!(report.finish().is_err());
    }
}
