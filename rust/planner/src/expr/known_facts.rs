//! Which facts something declares or writes, and what a misspelt one may have meant. The command,
//! the game and the editor all warn from this.

use rustc_hash::FxHashSet;

use super::FactKey;
use crate::model::Name;
use crate::wording::{nearest_name, shorten};

/// A set of facts. Those of agents and of objects are pooled, since an expression can reach either
/// through a fact.
#[derive(Clone, Debug, Default)]
pub struct KnownFacts(FxHashSet<(bool, Name)>);

impl KnownFacts {
    /// Adds a fact, and says whether it is new.
    pub fn insert(&mut self, fact: FactKey) -> bool {
        self.0.insert((fact.is_of_world(), fact.name()))
    }

    /// Whether it holds the fact.
    pub fn contains(&self, fact: FactKey) -> bool {
        self.0.contains(&(fact.is_of_world(), fact.name()))
    }

    /// The names of the world's facts if this one is the world's, or else those of all the rest.
    pub fn peers<'a>(&self, fact: FactKey) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |it| it.0 == fact.is_of_world()).map(|it| it.1.as_str())
    }

    /// Asks whether the same name was meant with or without `world.`, or else the nearest name.
    pub fn suggest(&self, fact: FactKey) -> Option<String> {
        let (name, is_of_world) = (fact.name(), fact.is_of_world());
        let spelt = |is_of_world, name| {
            format!("{}{}", if is_of_world { "world." } else { "" }, shorten(name))
        };
        let meant = match self.0.contains(&(!is_of_world, name)) {
            true => spelt(!is_of_world, name.as_str()),
            false => spelt(is_of_world, nearest_name(name.as_str(), self.peers(fact))?),
        };
        Some(format!("Did you mean \"{meant}\"?"))
    }

    /// Says that there is no such fact, and what may have been meant, or else the `remedy`.
    pub fn no_such_fact(&self, fact: FactKey, remedy: &str) -> String {
        let prefix = if fact.is_of_world() { "world." } else { "" };
        let advice = self.suggest(fact).unwrap_or_else(|| remedy.into());
        format!("no fact \"{prefix}{}\". {advice}", fact.name())
    }
}

impl Extend<FactKey> for KnownFacts {
    fn extend<I: IntoIterator<Item = FactKey>>(&mut self, facts: I) {
        facts.into_iter().for_each(|fact| _ = self.insert(fact));
    }
}
