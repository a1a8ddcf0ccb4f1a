//! Reads JSON into a [`File`], and gives each of the reader's errors its path and position.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::format::{File, Record, Whole};
use super::{Error, KeyPath, Loaded};
use crate::problem::FORMAT;
use crate::wording::shorten;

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
    let place = format!(" at line {} column {}", error.line(), error.column());
    let cause = abridge(full.strip_suffix(&place).unwrap_or(&full));
    let message = match error.classify() {
        Category::Eof => "the file ends early: it is cut off, or a bracket or quote is never \
                          closed. Save or copy it again"
            .into(),
        Category::Data => cause,
        Category::Syntax | Category::Io => {
            format!("this is not valid JSON: {cause}. {}", syntax_fix(text.split_at(offset)))
        }
    };
    Error { position: None, path: shorten(path), message }.after(&text[..offset])
}

/// Leaves out the middle of a message that quotes a long value.
fn abridge(message: &str) -> String {
    const END: usize = 90;
    if message.len() <= 2 * END {
        return message.into();
    }
    let [head, tail] = [END, message.len() - END].map(|at| message.floor_char_boundary(at));
    format!("{} ... {}", &message[..head], &message[tail..])
}

/// The likely fix, from the text on either side of the fault.
fn syntax_fix((before, rest): (&str, &str)) -> &'static str {
    let starts = |starts: &[&str]| starts.iter().any(|start| rest.starts_with(start));
    if starts(&["/", "#"]) {
        "JSON has no comments, so remove this one"
    } else if starts(&["```"]) {
        "Remove the lines with ``` around it"
    } else if starts(&["'", "“", "”", "‘"]) {
        "Put keys and text in straight double quotes"
    } else if starts(&["True", "False", "None"]) {
        "Write true, false or null in lower case"
    } else if starts(&["NaN", "Inf", "inf"]) {
        "Numbers must be finite"
    } else if rest.starts_with(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "Replace this unusual space with a plain one"
    } else if starts(&["]", "}"]) && before.trim_end().ends_with(',') {
        "Remove the comma before this bracket"
    } else {
        "Look for a missing comma, bracket or quote, or a stray character"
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
