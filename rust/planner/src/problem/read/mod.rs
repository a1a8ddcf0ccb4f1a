//! From bytes to a decision: `encoding` finds the text, `json` reads it into the shapes of `format`,
//! and `Loader` checks their meaning.

mod actions;
mod answers;
mod encoding;
pub(crate) mod format;
mod json;
mod keys;
mod objects;
#[cfg(test)]
mod schema;
mod shapes;
mod size;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::error::{Error, KeyPath};
use super::{Decision, Expect};
use crate::expr::ShadowedFacts;
use crate::model::{Goal, ObjectId};
use crate::options::{ALGORITHMS, Options};
use crate::wording::{did_you_mean, shorten};
use format::{Cost, ExpectEntry, File, SearchEntry};
pub use size::{MAX_JSON_VALUES, has_too_many_values};

/// The size of the largest file that is read.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The most text of all expressions together. Each byte of it may become a node of a tree.
const MAX_EXPRESSION_BYTES: usize = 8 << 20;

type Loaded<T> = Result<T, Error>;

/// What the parts of a file need to know of each other.
struct Loader<'a> {
    file: &'a File,
    ids: FxHashMap<&'a str, ObjectId>,
    /// The built-in names that the agent's facts have taken.
    shadowed: ShadowedFacts,
    /// The built-in functions that have `calls` anywhere in the file.
    recorded: Vec<&'static str>,
}

impl Decision {
    /// Reads a problem file.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(too_large(&format!("{} MiB", MAX_FILE_BYTES >> 20)));
        }
        let text = encoding::decode(bytes)?;
        let text = encoding::trim(&text);
        if has_too_many_values(text.as_bytes()) {
            return Err(too_large(&format!("{MAX_JSON_VALUES} values")));
        }
        Self::from_file(&json::parse(text)?).map_err(|error| json::locate(error, text))
    }

    pub(crate) fn from_file(file: &File) -> Loaded<Self> {
        if expression_bytes(file) > MAX_EXPRESSION_BYTES {
            return Err(too_large(&format!("{} MiB of expressions", MAX_EXPRESSION_BYTES >> 20)));
        }
        let calls = file.actions.iter().flat_map(|action| action.calls.iter());
        let recorded = actions::recorded(calls.chain(file.calls.iter()));
        let loader = Loader { file, ids: objects::ids(file)?, shadowed: shadowed(file)?, recorded };
        let mut snapshot = loader.snapshot()?;
        let actions = loader.actions(&mut snapshot.bars)?;
        let goal = Goal {
            name: file.goal_name.as_deref().unwrap_or("the goal").into(),
            conditions: loader.goal()?,
            max_steps: file.max_steps.map_or(0, |steps| steps.saturated()),
            allow_partial: file.allow_partial.unwrap_or(false),
        };
        let answers = loader.answers(&mut snapshot)?;
        Ok(Self {
            name: file.name.clone().unwrap_or_default(),
            actions: actions.into_iter().map(Arc::new).collect(),
            goal,
            snapshot: Arc::new(snapshot),
            options: file.search.as_deref().map_or(Ok(Options::default()), options)?,
            answers,
            expect: file.expect.as_deref().map_or(Ok(None), expect)?,
        })
    }
}

fn too_large(limit: &str) -> Error {
    let message = format!(
        "the file is larger than the limit of {limit}. Leave out what the goal cannot need"
    );
    Error::new(KeyPath::File, message)
}

fn expression_bytes(file: &File) -> usize {
    let of_actions = file.actions.iter().map(|action| {
        let cost = if let Some(Cost::Expression(text)) = &action.cost { Some(text) } else { None };
        let lines = action
            .local_values
            .iter()
            .chain(&*action.requires)
            .chain(&*action.requires_throughout)
            .chain(&*action.effects);
        let single =
            [&action.target_fact, &action.target_points, &action.reach_from, &action.speed_from]
                .into_iter()
                .flatten();
        // Each text may grow by the local values that it names.
        let may_grow = !action.local_values.is_empty() || action.speed_from.is_some();
        let growth = if may_grow { crate::expr::MAX_EXPANSION } else { 0 };
        lines.chain(single).chain(cost).map(|text| text.len() + growth).sum::<usize>()
    });
    let goal = file.goal.iter().flat_map(|conditions| conditions.iter());
    // Each action that walks has a copy of the passages' conditions.
    let passages: usize =
        file.passages.iter().flat_map(|it| it.1.iter()).map(|it| it.len() + 1).sum();
    let passages =
        passages.saturating_mul(file.actions.iter().filter(|it| it.walks == Some(true)).count());
    of_actions
        .chain(goal.chain(file.initial.keys()).map(String::len))
        .fold(passages, usize::saturating_add)
}

/// The names that the file lists, and those in `state` that it has no other use for.
fn shadowed(file: &File) -> Loaded<ShadowedFacts> {
    let listed = || file.shadowed.iter().map(String::as_str);
    if let Some(at) = listed().position(|name| !ShadowedFacts::ALL.contains(name)) {
        let names = Vec::from_iter(ShadowedFacts::ALL.iter()).join(", ");
        let message = format!("this is no built-in name. Choose from {names}");
        return Err(Error::new(KeyPath::top("shadowed").index(at), message));
    }
    let uses = [
        ("speed", file.speed.is_some()),
        ("here", file.here.is_some()),
        ("actor", file.actor.is_some()),
        // The parser keeps these wherever they have a meaning.
        ("world", false),
        ("target", false),
        ("it", false),
    ];
    let taken = uses.into_iter().filter(|&(name, used)| !used && file.state.contains_key(name));
    Ok(taken.map(|(name, _)| name).chain(listed()).collect())
}

fn options(entry: &SearchEntry) -> Loaded<Options> {
    let path = KeyPath::top("search");
    let mut options = Options::default();
    if let Some(wanted) = &entry.algorithm {
        let found = ALGORITHMS.iter().find(|(name, _)| name == wanted).ok_or_else(|| {
            let names = ALGORITHMS.map(|(name, _)| name);
            let advice = did_you_mean(wanted, names)
                .unwrap_or_else(|| format!("Choose from {}", names.join(", ")));
            let message = format!("there is no algorithm \"{}\". {advice}", shorten(wanted));
            Error::new(path.key("algorithm"), message)
        })?;
        options.algorithm = found.1;
    }
    options.weight = entry.weight.map_or(options.weight, |weight| weight.0);
    if options.weight < 1.0 {
        return Err(Error::new(path.key("weight"), "the weight must be 1 or more"));
    }
    options.max_expansions = entry.max_expansions.map_or(options.max_expansions, |most| most.0);
    if let Some(bytes) = entry.max_memory {
        options.max_memory = bytes.0.try_into().unwrap_or(usize::MAX);
    }
    Ok(options)
}

fn expect(entry: &ExpectEntry) -> Loaded<Option<Expect>> {
    match (entry.cost, entry.unsolvable) {
        (Some(_), Some(true)) => Err(Error::new(
            KeyPath::top("expect"),
            "it has a `cost` and is `unsolvable`. Remove one",
        )),
        (Some(cost), _) => Ok(Some(Expect::Cost(cost.0))),
        (None, unsolvable) => {
            Ok(unsolvable.map(|is| if is { Expect::Unsolvable } else { Expect::Solvable }))
        }
    }
}

fn not_negative(number: f64, path: KeyPath<'_>) -> Loaded<f64> {
    if number >= 0.0 {
        Ok(number)
    } else {
        Err(Error::new(path, format!("{number:?} is negative. Write 0 or more")))
    }
}
