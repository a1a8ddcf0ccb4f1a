//! Opens a problem file, and reports what is wrong with it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use goap_planner::embed::{Decision, MAX_FILE_BYTES, lint};

use crate::report;

/// The file's problem; `None`, after an error message, if it has none.
pub fn load(path: &Path) -> Option<Decision> {
    let name = name(path);
    let loaded = read(path)
        .map_err(|error| unreadable(path, &error))
        .and_then(|bytes| Decision::read(&bytes).map_err(|error| error.to_string()));
    let decision = loaded.map_err(|cause| report("error", &format!("{name}: {cause}"))).ok()?;
    for warning in lint(&decision) {
        report("warning", &format!("{name}: {warning}"));
    }
    Some(decision)
}

/// What messages call the file.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// Reads one byte past the limit at most, so that an endless stream is refused too.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn unreadable(path: &Path, error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file. Check the path".into(),
        _ if path.is_dir() => "this is a folder. Name a problem file in it".into(),
        _ => format!("the file cannot be read: {error}"),
    }
}
