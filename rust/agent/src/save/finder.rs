//! Finds the nodes that a save names.

use std::collections::BTreeSet;

use goap_planner::embed::{ObjectId, Value};

use super::Tree;
use super::format::{Facts, Save};
use super::matching::Matches;
use super::scalars::{Path, Stored};
use crate::decide::Initial;
use crate::ids::NodeId;
use crate::runtime::State;

/// How many of the missing nodes the warning names.
const NAMED: usize = 5;

/// Finds a save's nodes, and keeps a list of those that it could not.
pub(super) struct Finder<'a> {
    tree: &'a dyn Tree,
    matches: Matches<'a>,
    missing: BTreeSet<String>,
    /// Why some were skipped although others like them are there.
    doubt: Option<String>,
}

impl<'a> Finder<'a> {
    pub fn new(save: &'a Save, tree: &'a dyn Tree) -> Self {
        Self {
            tree,
            matches: Matches::new(&save.siblings, tree),
            missing: BTreeSet::new(),
            doubt: None,
        }
    }

    pub fn tree(&self) -> &'a dyn Tree {
        self.tree
    }

    /// Passes on what a path led to, and notes the path if that is nothing.
    pub fn expect<T>(&mut self, path: &Path, found: Option<T>) -> Option<T> {
        self.missing.extend(found.is_none().then(|| path.to_string()));
        found
    }

    pub fn node(&mut self, path: &Path) -> Option<NodeId> {
        let found = self.matches.find(path).map_err(|why| self.doubt = self.doubt.take().or(why));
        self.expect(path, found.ok())
    }

    pub fn object(&mut self, state: &mut State, path: &Path) -> Option<ObjectId> {
        let node = self.node(path)?;
        Some(
            state
                .world()
                .object_of(node)
                .unwrap_or_else(|| state.world_mut().add_object(node, &self.tree.name_of(node))),
        )
    }

    pub fn initial(&mut self, state: &mut State, saved: &Facts) -> Initial {
        saved.iter().map(|it| (it.0.as_str().into(), self.value(state, it.1))).collect()
    }

    /// An object that is missing is null.
    pub fn value(&mut self, state: &mut State, stored: &Stored) -> Value {
        stored.value(|path| self.object(state, path).map_or(Value::Null, Value::Object))
    }

    pub fn warning(&self) -> Option<String> {
        self.missing.first()?;
        let named = self.missing.iter().take(NAMED).map(|path| format!("\"{path:.200}\""));
        let mut list = named.collect::<Vec<_>>().join(", ");
        if self.missing.len() > NAMED {
            list += &format!(" and {} more", self.missing.len() - NAMED);
        }
        let advice = self.doubt.as_deref().unwrap_or("Add them before loading");
        Some(format!("load_state skipped nodes that are missing: {list}. {advice}."))
    }
}
