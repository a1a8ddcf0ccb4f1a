//! The members of groups.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{Classes, Lookalikes, Name, ObjectId, Objects, Roster};

#[derive(Clone, Debug)]
struct Group {
    members: Arc<[ObjectId]>,
    /// Built by the first search that needs it.
    index: Option<Arc<OnceLock<Roster>>>,
}

/// The members of each group. Their order breaks ties between targets.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    all: Arc<FxHashMap<Name, Group>>,
    /// The members that this clone takes some groups to have, in place of their own.
    believed: Option<Arc<BTreeMap<Name, Vec<ObjectId>>>>,
    /// Set only in the copy that one search has to itself.
    lookalikes: Option<Arc<Lookalikes>>,
}

impl Groups {
    /// The group's members; none if nobody has set it.
    #[inline]
    pub fn members(&self, group: Name) -> &[ObjectId] {
        match self.believed.as_ref().and_then(|it| it.get(&group)) {
            Some(believed) => believed,
            None => self.all.get(&group).map_or(&[], |it| &it.members),
        }
    }

    /// Takes these groups to have these members. No index is used, since it has the real places.
    pub fn believe(&mut self, believed: Arc<BTreeMap<Name, Vec<ObjectId>>>) {
        self.believed = Some(believed);
    }

    pub(crate) fn set_lookalikes(&mut self, lookalikes: Option<Lookalikes>) {
        self.lookalikes = lookalikes.map(Arc::new);
    }

    /// The group's members by class, if they have been sorted.
    #[inline]
    pub(crate) fn classes(&self, group: Name) -> Option<&Classes> {
        self.lookalikes.as_ref()?.classes(group)
    }

    /// Members that have between them all the facts that any member has.
    #[inline]
    pub(crate) fn samples(&self, group: Name) -> &[ObjectId] {
        self.classes(group).map_or_else(|| self.members(group), |it| &it.samples)
    }

    /// The object that stands for all that are like this one.
    #[inline]
    pub(crate) fn model(&self, id: ObjectId) -> ObjectId {
        self.lookalikes.as_ref().map_or(id, |it| it.model(id))
    }

    /// The members, as a list that is replaced and never changed.
    pub(crate) fn list(&self, group: Name) -> Option<&Arc<[ObjectId]>> {
        self.all.get(&group).map(|it| &it.members)
    }

    /// The groups that have members, in no order.
    pub(crate) fn names(&self) -> impl Iterator<Item = Name> {
        self.all.keys().copied()
    }

    /// Replaces the group's members.
    pub fn set(&mut self, group: Name, members: &[ObjectId]) {
        let groups = Arc::make_mut(&mut self.all);
        _ = if members.is_empty() {
            groups.remove(&group)
        } else {
            groups.insert(group, Group { members: members.into(), index: None })
        };
    }

    /// Says whether searches may share one index of where the members are. It must be turned off
    /// whenever one of them moves.
    pub fn set_indexed(&mut self, group: Name, is_indexed: bool) {
        if self.all.get(&group).is_some_and(|it| it.index.is_some() != is_indexed)
            && let Some(group) = Arc::make_mut(&mut self.all).get_mut(&group)
        {
            group.index = is_indexed.then(Arc::default);
        }
    }

    pub(crate) fn index(&self, group: Name, objects: &Objects) -> Option<&Roster> {
        let Group { members, index } = self.all.get(&group).filter(|_| self.believed.is_none())?;
        Some(index.as_ref()?.get_or_init(|| Roster::indexed(objects, members)))
    }
}
