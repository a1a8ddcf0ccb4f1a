//! Fast Downward's `lama-first`, if it is installed.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

const SCRIPT: &str = "FAST_DOWNWARD";

/// It runs this often, and the fastest search counts.
const RUNS: usize = 3;

pub struct Lama {
    script: PathBuf,
}

impl Lama {
    pub fn find() -> Result<Self> {
        let script = std::env::var_os(SCRIPT).and_then(|path| std::fs::canonicalize(path).ok());
        Ok(Self {
            script: script
                .with_context(|| format!("set {SCRIPT} to the path of fast-downward.py"))?,
        })
    }

    /// The seconds that it reports for its search, and its plan's cost, for the `NAME.domain.pddl`
    /// and `NAME.problem.pddl` beside a problem file, if there are such files.
    pub fn first_plan(&self, problem_file: &Path) -> Result<Option<(f64, f64)>> {
        let pddl = ["domain.pddl", "problem.pddl"]
            .map(|it| problem_file.with_extension(it).canonicalize());
        let [Ok(domain), Ok(problem)] = pddl else { return Ok(None) };
        // It writes its plan and its translation where it runs.
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/target/lama");
        std::fs::create_dir_all(folder)?;
        let mut command = Command::new("python3");
        command
            .current_dir(folder)
            .arg(&self.script)
            .args(["--alias", "lama-first"])
            .args([&domain, &problem]);
        let mut best = (f64::INFINITY, 0.0);
        for _ in 0..RUNS {
            let log = String::from_utf8(command.output().context("python3")?.stdout)?;
            let number = |label: &str| {
                let word = log.rsplit_once(label).and_then(|it| it.1.split_whitespace().next());
                let number = word.and_then(|word| word.trim_end_matches('s').parse::<f64>().ok());
                number.with_context(|| {
                    format!("LAMA printed no \"{label}\" for {}", problem.display())
                })
            };
            best = (best.0.min(number("Search time:")?), number("Plan cost:")?);
        }
        Ok(Some(best))
    }
}
