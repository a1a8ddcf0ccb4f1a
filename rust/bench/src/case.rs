//! The problems that are measured.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use goap_planner::embed::{Decision, Expect, TOLERANCE};

pub struct Case {
    pub name: String,
    pub path: PathBuf,
    pub decision: Decision,
}

/// The game cases of the planner's tests, by name.
pub fn game_files() -> Result<Vec<PathBuf>> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../planner/tests/cases"))?;
    let mut files = folder.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

impl Case {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || anyhow::Ok(Decision::read(&std::fs::read(path)?)?);
        let decision = read().with_context(|| path.display().to_string())?;
        let name = path.file_stem().unwrap_or_default().display().to_string();
        Ok(Self { name, path: path.into(), decision })
    }

    /// Whether a plan's cost, or `None` for no plan, agrees with the file's `expect`.
    pub fn accepts(&self, cost: Option<f64>) -> bool {
        match self.decision.expect {
            Some(Expect::Cost(least)) => cost.is_some_and(|cost| (cost - least).abs() <= TOLERANCE),
            Some(Expect::Solvable) => cost.is_some(),
            Some(Expect::Unsolvable) => cost.is_none(),
            None => true,
        }
    }
}
