//! The built-in names that a game has taken for its own facts and functions.

use super::Local;

/// Each built-in name that a fact may take. `target`, `it` and `world` stay built in wherever they
/// have a meaning, since nothing else could stand for them there.
const NAMES: [&str; 8] = ["speed", "distance", "delta", "here", "actor", "target", "it", "world"];

/// The built-in names that mean something else where an expression stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shadowed<'a> {
    /// Those that are facts of the agent.
    pub facts: ShadowedFacts,
    /// Those that are functions of the node's script.
    pub functions: &'a [&'a str],
    /// The action's local values, which hide facts of the same names.
    pub locals: &'a [Local],
}

/// A set of built-in names. Collecting names into it keeps those that are built in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ShadowedFacts(u8);

impl ShadowedFacts {
    /// Every name that a fact may take.
    pub const ALL: Self = Self(u8::MAX);

    /// Its names.
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        (0..NAMES.len()).filter(move |at| self.0 >> at & 1 == 1).map(|at| NAMES[at])
    }

    /// Whether the name is one of them.
    pub fn contains(self, name: &str) -> bool {
        self.iter().any(|it| it == name)
    }

    /// The names in either.
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<'a> FromIterator<&'a str> for ShadowedFacts {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        let places = names.into_iter().filter_map(|name| NAMES.iter().position(|it| *it == name));
        Self(places.fold(0, |bits, at| bits | 1 << at))
    }
}
