//! Finds the text in a file.

use std::borrow::Cow;

use encoding_rs::UTF_8;

use super::{Error, KeyPath, Loaded};

/// Reads UTF-8, or UTF-16 that has a byte order mark.
pub(super) fn decode(bytes: &[u8]) -> Loaded<Cow<'_, str>> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    // JSON has no zero, which is what a wider encoding shows. A broken last character is a file
    // that was cut off, which the JSON reader reports.
    let is_foreign = |it| it == '\0' || is_malformed && it == char::REPLACEMENT_CHARACTER;
    let Some(at) = trim(&text).trim_end_matches(char::REPLACEMENT_CHARACTER).find(is_foreign)
    else {
        return Ok(text);
    };
    let message =
        "this is neither UTF-8, nor UTF-16 with a byte order mark. Save the file as UTF-8";
    Err(Error::new(KeyPath::File, message).after(&text[..at]))
}

/// Drops the end-of-file marks that some tools add.
pub(super) fn trim(text: &str) -> &str {
    text.trim_end_matches(['\0', '\u{1a}'])
}
