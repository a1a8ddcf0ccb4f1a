//! The words for each common mistake: its cause, then the likely fix.

use super::lexer::{Kind, Token};
use super::{MAX_AGGREGATES, Scope};
use crate::expr::builtins::BUILT_INS;
pub(super) use crate::wording::shorten;

/// For a token that stands where an operator or the end should.
pub(super) fn after_value(found: &Token<'_>) -> String {
    let source = found.source;
    match source {
        "=" => {
            "`=` assigns, which only an effect does, and only once. To compare, write `==`".into()
        }
        "+=" | "-=" | "*=" | "/=" | "%=" | ":=" => {
            format!("`{source}` assigns. Move this to an effect of its own")
        }
        "===" | "is" => instead(source, "=="),
        "!==" | "<>" | "≠" => instead(source, "!="),
        "=>" | "≥" => instead(source, ">="),
        "=<" | "≤" => instead(source, "<="),
        "&" | "AND" | "And" => instead(source, "and"),
        "|" | "OR" | "Or" => instead(source, "or"),
        "**" | "^" => instead(source, "x * x"),
        "?" => instead("?:", "a if condition else b"),
        "]" => "this `]` closes nothing. Remove it, or add `[`".into(),
        ")" => "this `)` closes nothing. Remove it, or add `(`".into(),
        "," | ";" => format!(
            "`{source}` cannot stand here. Give each condition or effect an entry of its own, and \
             write decimals as 0.5"
        ),
        "else" => "this `else` has no `if`. Write `a if condition else b`".into(),
        _ if found.kind == Kind::Symbol && !matches!(source, "(" | "!") => stray(source),
        _ => format!(
            "an operator is missing before `{}`. Names cannot hold spaces, and text needs quotes",
            shorten(source)
        ),
    }
}

/// For a token that stands where a value should.
pub(super) fn missing_value(before: Option<&Token<'_>>, found: &Token<'_>) -> String {
    let is_operator = found.kind == Kind::Word
        || found.source.starts_with(['=', '!', '<', '>', '*', '/', '%', '&', '|', ')', ']', ',']);
    match (before.map(|token| token.source), found.source) {
        (None, "") => "it is empty. Write an expression, or remove the entry".into(),
        (_, "if") => "`if` comes after its value. Write `a if condition else b`".into(),
        (_, "{") => "a table cannot be written here. Declare it as a fact".into(),
        (Some(before), source) if is_operator || source.is_empty() => {
            format!("a value is missing after `{before}`. Add a fact, a number or a text")
        }
        (None, source) if is_operator => format!("a value is missing before `{source}`"),
        (_, source) => stray(source),
    }
}

/// For a word that cannot be a fact where it stands.
pub(super) fn misused_name(
    word: &str,
    next: &Token<'_>,
    scope: Scope,
    in_initial: bool,
) -> Option<String> {
    Some(match word {
        "True" | "TRUE" => instead(word, "true"),
        "False" | "FALSE" => instead(word, "false"),
        "None" | "Null" | "NULL" => instead(word, "null"),
        "NOT" => instead(word, "not"),
        "self" if next.source == "." => instead(word, "actor"),
        "world" => "`world` needs a fact after it, as in `world.is_night`".into(),
        "it" if in_initial => not_fixed(word),
        "it" => format!(
            "`it` has a meaning only inside {}, as in `count(\"loot\", it.sorted)`",
            aggregates()
        ),
        "target" if scope == Scope::Action => {
            "this action has no `target`. Give it a `target_group`, a `target_fact` or `target_points`".into()
        }
 "target" if scope == Scope::Points => "`target_points` gives the `target`, so it cannot use it. Use a fact".into(),
        "target" => "only an action has a `target`. Use a fact that holds the object; for one \
                     that is itself named so, declare it, or write `actor.target`"
            .into(),
        _ => return None,
    })
}

pub(super) fn not_fixed(word: &str) -> String {
    format!(
        "`initial` is fixed when the goal is taken up, and `{word}` has no value then. Move it \
         outside `initial`"
    )
}

pub(super) fn too_many_aggregates() -> String {
    format!(
        "it passes the limit of {MAX_AGGREGATES} levels of {}. Keep a total in a fact",
        aggregates()
    )
}

/// The names of the functions that give `it` a meaning.
fn aggregates() -> String {
    let names = BUILT_INS.iter().filter(|it| it.takes_group()).map(|it| format!("`{}`", it.name));
    names.collect::<Vec<_>>().join(" or ")
}

fn instead(wrong: &str, right: &str) -> String {
    format!("there is no `{wrong}`. Write `{right}`")
}

fn stray(character: &str) -> String {
    match character {
        "“" | "”" | "‘" | "’" | "`" => "text needs straight quotes. Write ' or \"".into(),
        "−" | "–" => instead(character, "-"),
        _ => format!("`{}` has no meaning here. Remove it", character.escape_debug()),
    }
}
