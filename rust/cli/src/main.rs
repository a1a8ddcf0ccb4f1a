//! The `goap` command: plans and checks problem files.

mod arguments;
mod check;
mod file;
mod plan;
mod run;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use arguments::Command;
use clap::Parser;

/// How the command ends. Each variant's number is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Success = 0,
    /// There is no plan, or the result is not the one expected.
    Failure = 1,
    BadInput = 2,
    Limit = 3,
}

fn main() -> ExitCode {
    let exit = match Command::parse() {
        Command::Plan(arguments) => plan::plan(&arguments),
        Command::Check { files } => check::check(&files),
    };
    ExitCode::from(exit as u8)
}

/// Writes a line of the result. A reader that has left, as `head` does, changes no exit code.
fn print(line: &str) {
    match writeln!(io::stdout(), "{}", printable(line)) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            report("error", &format!("cannot write the result: {error}"));
            std::process::exit(Exit::BadInput as i32);
        }
        _ => {}
    }
}

/// Writes an error, a warning or a note.
fn report(kind: &str, message: &str) {
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(message));
}

/// Keeps a file's names from steering the terminal. The escapes are JSON's, so JSON stays exact.
fn printable(text: &str) -> String {
    let escaped = |c: char| format!("\\u{:04x}", u32::from(c));
    text.chars().map(|c| if c.is_control() { escaped(c) } else { c.into() }).collect()
}
