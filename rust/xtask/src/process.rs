//! Runs other programs.

use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};

use crate::layout;

/// Cargo, in the checkout, with arguments split at spaces.
pub fn cargo(arguments: &str) -> Command {
    in_checkout(Command::new("cargo"), arguments)
}

/// The same, with only the processor time that nothing else wants, where the system can arrange that.
pub fn idle_cargo(arguments: &str) -> Command {
    let Some(nice) = on_path("nice").filter(|_| cfg!(unix)) else { return cargo(arguments) };
    let mut command = Command::new(nice);
    command.args(["-n", "19", "cargo"]);
    in_checkout(command, arguments)
}

fn in_checkout(mut command: Command, arguments: &str) -> Command {
    // Build scripts watch some of the variables that `cargo run` gave this process, so passing
    // them on would rebuild what a plain `cargo build` has built.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command.current_dir(layout::root()).args(arguments.split_whitespace());
    command
}

/// An environment variable, unless it is empty.
pub fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|dir| dir.join(&file)).find(|path| path.is_file())
}

/// Has a command look for programs in `folders` first.
pub fn prefer_programs(command: &mut Command, folders: Vec<PathBuf>) -> Result<()> {
    let path = env::var_os("PATH").unwrap_or_default();
    command.env("PATH", env::join_paths(folders.into_iter().chain(env::split_paths(&path)))?);
    Ok(())
}

/// Runs a command on this terminal, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{} ended with {status}", program(command));
    Ok(())
}

/// What a command that must succeed prints.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| cannot_start(command))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} failed: {}", program(command), complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a command for at most `limit`, handing over each line of both its streams as it comes.
pub fn watch(
    command: &mut Command,
    limit: Duration,
    mut on_line: impl FnMut(&str),
) -> Result<ExitStatus> {
    const POLL: Duration = Duration::from_millis(20);
    // A grandchild can hold the pipe open for ever.
    const LAST_WORDS: Duration = Duration::from_secs(5);

    let (reader, writer) = io::pipe()?;
    let spawned = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn();
    // Drops this process's ends of the pipe, so that it closes with the child.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = spawned.with_context(|| cannot_start(command))?;

    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });

    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if started.elapsed() > limit {
            kill_descendants(child.id());
            child.kill()?;
            child.wait()?;
            bail!("{} was stopped after {} s", program(command), limit.as_secs());
        }
        match lines.recv_timeout(POLL) {
            Ok(line) => on_line(line.trim_end()),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => thread::sleep(POLL),
        }
    };
    let ended = Instant::now();
    while let Ok(line) = lines.recv_timeout(LAST_WORDS.saturating_sub(ended.elapsed())) {
        on_line(line.trim_end());
    }
    Ok(status)
}

/// Linux only. A process group would be portable, but would keep Ctrl-C from the child.
fn kill_descendants(id: u32) {
    for task in fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten() {
        let children = fs::read_to_string(task.path().join("children")).unwrap_or_default();
        for child in children.split_whitespace().filter_map(|child| child.parse().ok()) {
            kill_descendants(child);
            // It may have ended by itself meanwhile.
            let _ = Command::new("sh").args(["-c", &format!("kill -KILL {child}")]).output();
        }
    }
}

fn program(command: &Command) -> String {
    layout::name(command.get_program().as_ref())
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str, limit: Duration) -> (Result<ExitStatus>, Vec<String>) {
        let mut lines = Vec::new();
        let mut command = Command::new("sh");
        let status = watch(command.args(["-c", script]), limit, |line| lines.push(line.into()));
        (status, lines)
    }

    #[test]
    fn a_watched_command_yields_both_streams_in_order_and_its_code() {
        let (status, lines) = shell("echo a; echo b >&2; echo c; exit 3", Duration::MAX);
        assert_eq!(status.unwrap().code(), Some(3));
        assert_eq!(lines, ["a", "b", "c"]);
    }

    #[test]
    fn a_command_past_its_limit_is_stopped() {
        let (status, _) = shell("sleep 60", Duration::from_millis(100));
        assert!(status.unwrap_err().to_string().contains("was stopped"));
    }
}
