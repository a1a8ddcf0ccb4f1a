//! Which facts something declares or writes, and what a misspelt one may have meant. The command,
//! the game and the editor all warn from this.

use rustc_hash::FxHashSet;

use super::{Dependency, FactKey};
use crate::model::Name;
use crate::wording::{nearest_name, shorten};

/// A set of facts. Those of agents and of objects are pooled, since an expression can reach either
/// through a fact.
#[derive(Clone, Debug, Default)]
pub struct KnownFacts {
    names: FxHashSet<(bool, Name)>,
    /// Those that have held a table.
    tables: FxHashSet<(bool, Name)>,
}

impl KnownFacts {
    /// Adds a fact, and says whether it is new.
    pub fn insert(&mut self, fact: FactKey) -> bool {
        self.names.insert((fact.is_of_world(), fact.name()))
    }

    /// Removes the facts of this name.
    pub fn remove(&mut self, name: Name) {
        for key in [(false, name), (true, name)] {
            self.names.remove(&key);
            self.tables.remove(&key);
        }
    }

    /// Notes that the fact holds a table.
    pub fn insert_table(&mut self, fact: FactKey) {
        self.tables.insert((fact.is_of_world(), fact.name()));
    }

    /// Whether that has been noted.
    pub fn is_table(&self, fact: FactKey) -> bool {
        self.tables.contains(&(fact.is_of_world(), fact.name()))
    }

    /// The fact that is read, unless it is an entry of a table, such as `bag.log`, or may be a
    /// coordinate. Those need no declaring.
    pub fn fact_of(&self, read: Dependency<'_>) -> Option<FactKey> {
        let Dependency::Fact(fact, holder) = read else { return None };
        if holder.is_some() && matches!(fact.name().as_str(), "x" | "y" | "z") {
            return None;
        }
        holder.and_then(FactKey::of).is_none_or(|holder| !self.is_table(holder)).then_some(fact)
    }

    /// Whether it holds the fact.
    pub fn contains(&self, fact: FactKey) -> bool {
        self.names.contains(&(fact.is_of_world(), fact.name()))
    }

    /// The names of the world's facts if this one is the world's, or else those of all the rest.
    pub fn peers<'a>(&self, fact: FactKey) -> impl Iterator<Item = &'a str> {
        self.names.iter().filter(move |it| it.0 == fact.is_of_world()).map(|it| it.1.as_str())
    }

    /// Asks whether the same name was meant with or without `world.`, or else the nearest name.
    pub fn suggest(&self, fact: FactKey) -> Option<String> {
        let (name, is_of_world) = (fact.name(), fact.is_of_world());
        let spelt = |is_of_world, name| {
            format!("{}{}", if is_of_world { "world." } else { "" }, shorten(name))
        };
        let meant = match self.names.contains(&(!is_of_world, name)) {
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
