//! Quotes, lists, counts and suggestions in messages.

use unicode_normalization::UnicodeNormalization;

/// The most characters of a user's text that a message repeats.
const QUOTED: usize = 60;

/// The candidate that `wrong` is most likely a misspelling of, if any is close.
///
/// Of equally close candidates the alphabetically first wins, so their order does not matter.
pub fn nearest_name<'a>(
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let folded = fold(wrong);
    let length = folded.chars().count();
    if length > QUOTED {
        return None;
    }
    let allowed = ((length + 1) / 3).min(3);
    candidates
        .into_iter()
        .filter(|name| *name != wrong)
        .filter(|name| !name.is_ascii() || name.trim().len().abs_diff(length) <= allowed)
        .map(|name| (strsim::osa_distance(&folded, &fold(name)), name))
        .filter(|&(edits, _)| edits <= allowed)
        .min()
        .map(|(_, name)| name)
}

/// Drops the differences that are hard to see: case, outer spaces, and the form of a character.
fn fold(name: &str) -> String {
    let name = name.trim().to_lowercase();
    if name.is_ascii() { name } else { name.nfkc().collect() }
}

/// The question that suggests the nearest name, if there is one.
pub(crate) fn did_you_mean<'a>(
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let name = nearest_name(wrong, candidates)?;
    let unseen =
        if name.nfc().eq(wrong.nfc()) { ", whose accents are encoded another way" } else { "" };
    Some(format!("Did you mean \"{}\"{unseen}?", shorten(name)))
}

/// The text, on one line and cut to a length that suits a message.
pub(crate) fn shorten(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(QUOTED).collect();
    if characters.next().is_some() { start + "..." } else { start }
}

/// "a", "a and b", "a, b and c". A long list is cut short.
pub(crate) fn list(items: &[&str]) -> String {
    const MOST: usize = 5;
    match items {
        [] => String::new(),
        [only] => (*only).into(),
        _ if items.len() > MOST + 1 => {
            format!("{} and {} more", items[..MOST].join(", "), items.len() - MOST)
        }
        [rest @ .., last] => format!("{} and {last}", rest.join(", ")),
    }
}

/// A number with its noun.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// An amount of memory.
pub fn size(bytes: usize) -> String {
    if bytes >= 1 << 20 { format!("{} MiB", bytes >> 20) } else { counted(bytes as u64, "byte") }
}

#[cfg(test)]
mod tests {
    use super::nearest_name;

    #[test]
    fn a_slip_or_a_wrong_case_finds_its_name_and_a_stranger_finds_none() {
        let names = ["hunger", "thirst", "has_axe", "x"];
        assert_eq!(nearest_name("hungr", names), Some("hunger"));
        assert_eq!(nearest_name("thrist", names), Some("thirst"));
        assert_eq!(nearest_name("HasAxe", names), Some("has_axe"));
        assert_eq!(nearest_name("gold", names), None);
        assert_eq!(nearest_name("y", names), None);
    }
}
