//! Reads JSON into a [`File`], and rewords the reader's errors for people.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::format::{File, Record, Whole};
use super::{Error, KeyPath, Loaded};
use crate::problem::FORMAT;
use crate::wording::{did_you_mean, shorten};

/// Read first, since a newer file may hold keys and shapes that this version does not know.
#[derive(Deserialize)]
struct Version {
    format: Option<Whole>,
}

pub(super) fn parse(text: &str) -> Loaded<File> {
    if text.trim().is_empty() {
        let message = "the file is empty. A problem needs `format`, `actions` and `goal`";
        return Err(Error::new(KeyPath::File, message));
    }
    let advice = match read::<Record<Version>>(text).map(|version| version.format) {
        Ok(Some(Whole(0))) => "format 0 does not exist. Write 1".into(),
        Ok(Some(Whole(format))) if format > FORMAT => format!(
            "format {format} is newer than this version reads, which is {FORMAT}. Update GOAP"
        ),
        // The full read meets any error of the first, and knows better what was expected there.
        _ => return read::<Record<File>>(text).map(|file| file.0),
    };
    Err(locate(Error::new(KeyPath::top("format"), advice), text))
}

fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Loaded<T> {
    let mut input = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut input).map_err(|error| {
        let keys = error.path().to_string();
        reword(error.inner(), keys.trim_end_matches(['.', '?']), text)
    })?;
    input.end().map_err(|error| reword(&error, "", text))?;
    Ok(value)
}

fn reword(error: &serde_json::Error, path: &str, text: &str) -> Error {
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = text.floor_char_boundary((line_start + error.column()).saturating_sub(1));
    let full = error.to_string();
    let cause = full.rsplit_once(" at line ").map_or(&*full, |(cause, _)| cause);
    let message = match error.classify() {
        Category::Eof => "the file ends early: it is cut off, or a bracket or quote is never \
                          closed. Save or copy it again"
            .into(),
        Category::Data => about_content(cause),
        Category::Syntax | Category::Io => about_syntax(cause, &text[offset..]),
    };
    Error { position: None, path: shorten(path), message }.after(&text[..offset])
}

fn about_syntax(cause: &str, rest: &str) -> String {
    let starts = |starts: &[&str]| starts.iter().any(|start| rest.starts_with(start));
    let fix = match cause {
        _ if starts(&["/", "#"]) => "JSON has no comments, so remove this one",
        _ if starts(&["```"]) => "Remove the lines with ``` around it",
        _ if starts(&["'", "“", "”", "‘"]) => "Put keys and text in straight double quotes",
        _ if starts(&["True", "False", "None"]) => "Write true, false or null in lower case",
        _ if starts(&["NaN", "Inf", "inf"]) => "Numbers must be finite",
        _ if rest.starts_with(|c: char| c.is_whitespace() && !c.is_ascii()) => {
            "Replace this unusual space with a plain one"
        }
        "trailing comma" => "Remove the comma before this bracket",
        "trailing characters" => "A file holds one problem, so remove what follows it",
        "key must be a string" => "Put the key in double quotes",
        "number out of range" => "The largest is about 1e308",
        "invalid number" => "Write numbers as 3, 0.5 or 1e6",
        "invalid escape" => r"Write `\\` for a backslash",
        _ if cause.starts_with("expected `,`") => "Look for a missing comma, bracket or quote",
        _ if cause.starts_with("control character") => "Look for a missing closing quote",
        _ => "Look for missing quotes or a stray character",
    };
    format!("this is not valid JSON: {cause}. {fix}")
}

fn about_content(cause: &str) -> String {
    if let Some(rest) = cause.strip_prefix("unknown field `") {
        let (key, known) = rest.rsplit_once("`, expected ").unwrap_or((rest, ""));
        let known: Vec<_> = known.split('`').skip(1).step_by(2).collect();
        let advice = did_you_mean(key, known.iter().copied())
            .or_else(|| did_you_mean_synonym(key, &known))
            .unwrap_or_else(|| format!("Remove it, or use one of {}", list_some(&known)));
        format!("there is no key \"{}\". {advice}", shorten(key))
    } else if let Some(key) = cause.strip_prefix("missing field ") {
        let example = if key == "`format`" { "\"format\": 1" } else { "it" };
        format!("the key {key} is missing. Add {example}")
    } else if let Some(key) = cause.strip_prefix("duplicate field ") {
        format!("the key {key} appears twice. Remove one")
    } else if let Some((found, wanted)) = cause.rsplit_once(", expected ") {
        let found = found.split_once(": ").map_or(found, |(_, found)| found);
        let wanted = match wanted {
            "a string" => "text in quotes",
            "a boolean" => "true or false",
            other => other,
        };
        format!("{} cannot stand here. Write {wanted}", plain_words(found))
    } else {
        cause.into()
    }
}

/// Other planners' words for this format's keys.
fn did_you_mean_synonym(key: &str, known: &[&str]) -> Option<String> {
    let ours = match key {
        "preconditions" | "precondition" | "conditions" | "pre" => "requires",
        "postconditions" | "post" => "effects",
        "facts" | "initial_facts" | "initial_state" | "init" | "start" => "state",
        "version" => "format",
        _ => return None,
    };
    known.contains(&ours).then(|| format!("Did you mean \"{ours}\"?"))
}

fn list_some(keys: &[&str]) -> String {
    const SHOWN: usize = 8;
    let keys: Vec<_> = keys.iter().copied().filter(|key| !key.starts_with('$')).collect();
    let more = if keys.len() > SHOWN { ", ..." } else { "" };
    format!("{}{more}", keys[..keys.len().min(SHOWN)].join(", "))
}

/// Turns serde's name for a value into JSON's.
fn plain_words(found: &str) -> String {
    match found.split_once(['`', '"']) {
        Some(("string ", text)) => format!("the text \"{}\"", shorten(text.trim_end_matches('"'))),
        Some((_, value)) => shorten(value.trim_end_matches('`')),
        None if found == "sequence" => "a list".into(),
        None if found == "map" => "an entry in { }".into(),
        None => "null".into(),
    }
}

/// Adds the line and column of the deepest part of the error's path that can be found in `text`.
pub(super) fn locate(error: Error, text: &str) -> Error {
    let mut part = text;
    for step in error.path.split(['.', '[']) {
        let child: Option<&RawValue> = match step.strip_suffix(']').map(str::parse::<usize>) {
            Some(Ok(index)) => {
                serde_json::from_str(part).ok().and_then(|list: Vec<_>| list.get(index).copied())
            }
            _ => serde_json::from_str(part)
                .ok()
                .and_then(|map: HashMap<String, _>| map.get(step).copied()),
        };
        let Some(child) = child else { break };
        part = child.get();
    }
    match part.as_ptr().addr() - text.as_ptr().addr() {
        0 => error,
        offset => error.after(&text[..offset]),
    }
}
