//! What may be typed next in an expression.

use goap_planner::embed::{BuiltIn, FactKey, Local, Scope};

use super::{Editor, Names, Survey};
use crate::behavior::is_in_name;
use crate::ids::NodeId;

/// What may be typed at the caret.
#[derive(Debug)]
pub struct Completion {
    /// How many characters before the caret an option replaces.
    pub typed: usize,
    /// Each text with its kind, the best first.
    pub options: Vec<(String, &'static str)>,
}

fn labelled<'a>(
    names: impl IntoIterator<Item = &'a String>,
    kind: &'static str,
) -> Vec<(String, &'static str)> {
    names.into_iter().map(|name| (name.clone(), kind)).collect()
}

/// The text before a quote that is still open, and the text within it.
fn open_quote(text: &str) -> Option<(&str, &str)> {
    let mut open = None;
    for (at, character) in text.char_indices().filter(|it| matches!(it.1, '"' | '\'')) {
        open = match open {
            None => Some((at, character)),
            Some((_, quote)) => open.filter(|_| quote != character),
        };
    }
    open.map(|(at, _)| (&text[..at], &text[at + 1..]))
}

fn last_name(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_name).len()..]
}

fn takes_group(function: &str) -> bool {
    BuiltIn::named(function).is_some_and(BuiltIn::takes_group)
}

/// Whether the text ends by opening a call whose first argument is a group.
fn expects_group(text: &str) -> bool {
    let call = text.trim_end().strip_suffix('(').map(str::trim_end);
    call.and_then(|it| it.rsplit(|it| !is_in_name(it)).next()).is_some_and(takes_group)
}

/// `before` is the line up to the caret.
pub fn complete(
    survey: &Survey,
    editor: &dyn Editor,
    node: NodeId,
    property: &str,
    before: &str,
) -> Completion {
    let groups = || labelled(survey.groups.iter().chain(&survey.project.groups), "group");
    let (typed, mut options) = match open_quote(before) {
        _ if property == "target_group" => (before, groups()),
        Some((start, typed)) if expects_group(start) => (typed, groups()),
        Some((start, typed)) => {
            let keys = start.strip_suffix('[').and_then(|table| survey.keys(last_name(table)));
            (typed, labelled(&keys.unwrap_or_default(), "key"))
        }
        None => {
            let start = before.trim_end_matches(is_in_name);
            (&before[start.len()..], words(survey, editor, node, property, start))
        }
    };
    let (folded, mut seen) = (typed.to_lowercase(), Names::new());
    // A name that only contains what was typed is worth showing from the second letter on.
    let rank = |text: &str| match text.to_lowercase().find(&folded)? {
        0 => Some(u8::from(text != typed)),
        _ => (folded.chars().count() > 1).then_some(2),
    };
    let is_number = typed.starts_with(|it: char| it.is_ascii_digit());
    options.retain(|it| !is_number && rank(&it.0).is_some() && seen.insert(it.0.clone()));
    options.sort_by_key(|option| rank(&option.0));
    Completion { typed: typed.chars().count(), options }
}

/// The words that may follow `start`.
fn words(
    survey: &Survey,
    editor: &dyn Editor,
    node: NodeId,
    property: &str,
    start: &str,
) -> Vec<(String, &'static str)> {
    let Some(behavior) = survey.behavior(node) else { return Vec::new() };
    if let Some(chain) = start.strip_suffix('.') {
        if let Some(keys) = survey.keys(last_name(chain)) {
            return labelled(keys.iter().filter(|key| key.chars().all(is_in_name)), "key");
        }
        return match last_name(chain) {
            "world" => labelled(&survey.facts.world, "world fact"),
            "actor" => own_facts(survey, node),
            number if number.starts_with(|it: char| it.is_ascii_digit()) => Vec::new(),
            _ => labelled(&survey.facts.objects, "object fact"),
        };
    }
    let mut built_in = vec!["world.", "actor", "here", "speed"];
    match behavior.spec.scope(property) {
        Scope::TargetedAction => built_in.extend(["target", "distance"]),
        Scope::Sensor => built_in.push("delta"),
        Scope::Goal | Scope::Action | Scope::Points => {}
    }
    built_in.extend(start.split(|it| !is_in_name(it)).any(takes_group).then_some("it"));
    let keywords = ["true", "false", "null", "not", "and", "or", "if", "else", "in"];

    let locals = behavior.fields_of("local_values").filter(|it| it.error().is_none());
    let mut words: Vec<_> =
        locals.map(|it| (Local::name_in(&it.text).into(), "local value")).collect();
    words.extend(own_facts(survey, node));
    words.extend(built_in.into_iter().map(|word| (word.into(), "built in")));
    let fits = |name: &&str| {
        property == "target_points" || !BuiltIn::named(name).is_some_and(BuiltIn::gives_points)
    };
    words.extend(BuiltIn::names().filter(fits).map(|name| (format!("{name}("), "function")));
    let methods = editor.methods(node).into_iter().filter(|name| !name.starts_with(['_', '@']));
    words.extend(methods.map(|name| (format!("{name}("), "script")));
    words.extend(keywords.map(|word| (word.into(), "keyword")));
    words
}

/// The facts of the agents that use the node, or if none does, of any agent.
fn own_facts(survey: &Survey, node: NodeId) -> Vec<(String, &'static str)> {
    let mut names = Names::new();
    for agent in survey.users(node) {
        names.extend(survey.declared(agent).map(|fact| fact.0.clone()));
        let written = survey.behaviors(agent).into_iter().flat_map(|it| it.writes());
        let own = written.filter(|fact| matches!(fact, FactKey::Own(_)));
        names.extend(own.map(|fact| fact.name().to_string()));
    }
    labelled(if names.is_empty() { &survey.facts.own } else { &names }, "fact")
}
