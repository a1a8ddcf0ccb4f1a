//! Finds the text in a file, however an editor saved it.

use std::borrow::Cow;

use super::{Error, KeyPath, Loaded, MAX_FILE_BYTES};

/// Reads UTF-8 or UTF-16, with or without a byte order mark.
pub(super) fn decode(bytes: &[u8]) -> Loaded<Cow<'_, str>> {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!(
            "the file is larger than the limit of {} MiB. Leave out what the goal cannot need",
            MAX_FILE_BYTES >> 20
        );
        return Err(Error::new(KeyPath::File, message));
    }
    // JSON starts with an ASCII character, so a zero byte gives away UTF-16 that has no mark.
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [_, 0, 0, 0, ..] | [0, 0, ..] => Err(unknown_encoding("")),
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, _, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => Ok(trim(text).into()),
            Err(error) => {
                let before = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
                let is_cut = error.error_len().is_none();
                // Without the broken character, the JSON reader reports the cut.
                if is_cut {
                    Ok(trim(&before).to_owned().into())
                } else {
                    Err(unknown_encoding(&before))
                }
            }
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Loaded<Cow<'static, str>> {
    let mut text = String::with_capacity(bytes.len() / 2);
    for character in char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)) {
        text.push(character.map_err(|_| unknown_encoding(&text))?);
    }
    Ok(trim(&text).to_owned().into())
}

/// Drops the byte order mark, and the end-of-file marks that some tools add.
fn trim(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}'])
}

fn unknown_encoding(before: &str) -> Error {
    Error::new(KeyPath::File, "this is neither UTF-8 nor UTF-16 text. Save the file as UTF-8")
        .after(before)
}
