//! The members of groups.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{Name, ObjectId, Objects, Roster};

#[derive(Clone, Debug)]
struct Group {
    members: Arc<[ObjectId]>,
    /// Built by the first search that needs it.
    index: Option<Arc<OnceLock<Roster>>>,
}

/// The members of each group. Their order breaks ties between targets.
#[derive(Clone, Debug, Default)]
pub struct Groups(Arc<FxHashMap<Name, Group>>);

impl Groups {
    /// The group's members; none if nobody has set it.
    #[inline]
    pub fn members(&self, group: Name) -> &[ObjectId] {
        self.0.get(&group).map_or(&[], |it| &it.members)
    }

    /// The same, as a list that is replaced and never changed.
    pub(crate) fn list(&self, group: Name) -> Option<&Arc<[ObjectId]>> {
        self.0.get(&group).map(|it| &it.members)
    }

    /// The groups that have members, in no order.
    pub(crate) fn names(&self) -> impl Iterator<Item = Name> {
        self.0.keys().copied()
    }

    /// Replaces the group's members.
    pub fn set(&mut self, group: Name, members: &[ObjectId]) {
        let groups = Arc::make_mut(&mut self.0);
        _ = if members.is_empty() {
            groups.remove(&group)
        } else {
            groups.insert(group, Group { members: members.into(), index: None })
        };
    }

    /// Says whether searches may share one index of where the members are. It must be turned off
    /// whenever one of them moves.
    pub fn set_indexed(&mut self, group: Name, is_indexed: bool) {
        if self.0.get(&group).is_some_and(|it| it.index.is_some() != is_indexed)
            && let Some(group) = Arc::make_mut(&mut self.0).get_mut(&group)
        {
            group.index = is_indexed.then(Arc::default);
        }
    }

    pub(crate) fn index(&self, group: Name, objects: &Objects) -> Option<&Roster> {
        let Group { members, index } = self.0.get(&group)?;
        Some(index.as_ref()?.get_or_init(|| Roster::indexed(objects, members)))
    }
}
