//! The names of facts that only script knows, which are given back once no fact has them.

use goap_planner::embed::{Name, ShadowedFacts};
use rustc_hash::FxHashSet;

use super::WorldStore;

/// Unused names are not looked for among fewer than this.
const FEW: usize = 1024;

#[derive(Debug, Default)]
pub(super) struct Leases {
    names: FxHashSet<Name>,
    /// How many more there may be before the next sweep, so that each pays a fixed share of that.
    room: usize,
}

impl Drop for Leases {
    fn drop(&mut self) {
        self.names.drain().for_each(Name::release);
    }
}

impl WorldStore {
    /// The name for a fact that is about to be written.
    pub fn fact_name(&mut self, text: &str) -> Name {
        let is_held = |name: &Name| self.leases.names.contains(name) || name.is_lasting();
        if let Some(name) = Name::existing(text).filter(is_held) {
            return name;
        } else if ShadowedFacts::ALL.contains(text) {
            return Name::new(text);
        } else if self.leases.names.len() >= FEW && self.leases.room == 0 {
            self.release_unused_names();
        }
        let name = Name::lease(text);
        self.leases.names.insert(name);
        self.leases.room = self.leases.room.saturating_sub(1);
        name
    }

    fn release_unused_names(&mut self) {
        let (mut unused, mut count) = (std::mem::take(&mut self.leases.names), 0);
        let of_worlds = self.worlds.values().map(|it| &it.facts);
        for facts in self.objects.iter().map(|it| &it.1.facts).chain(of_worlds) {
            count += 1 + facts.iter().len();
            self.leases.names.extend(facts.iter().filter_map(|it| unused.take(&it.0)));
        }
        for name in unused.into_iter().filter(|it| !it.is_lasting()) {
            self.changes.forget(name);
            self.library.spelling.forget(name);
            name.release();
        }
        self.leases.room = FEW + count / 4;
    }
}
