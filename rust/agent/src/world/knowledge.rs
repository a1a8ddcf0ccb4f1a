//! Which objects an agent has noticed, when, and what it believes of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use goap_planner::embed::{Name, ObjectId, Snapshot};

use super::{Belief, Beliefs, WorldStore};
use crate::host::Scene;

/// The most objects that an agent believes in after they have been freed. The oldest go first.
const MOST_FREED: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct Knowledge {
    known: Option<Arc<BTreeSet<ObjectId>>>,
    /// By the agent's clock.
    noticed_at: Option<Arc<BTreeMap<ObjectId, f64>>>,
    beliefs: Option<Box<Beliefs>>,
    /// Whether it may know an object of which it has no belief yet.
    lacks_beliefs: bool,
    /// How many entries were left when those of freed objects were last let go.
    kept: u32,
}

impl Knowledge {
    pub fn has(&self, object: ObjectId) -> bool {
        self.known.as_ref().is_some_and(|known| known.contains(&object))
    }

    pub fn noticed_at(&self, object: ObjectId) -> Option<f64> {
        self.noticed_at.as_ref()?.get(&object).copied()
    }

    /// Says whether the object is new to it.
    pub fn learn(&mut self, object: ObjectId, time: f64, store: &mut WorldStore) -> bool {
        Arc::make_mut(self.noticed_at.get_or_insert_default()).insert(object, time);
        if self.has(object) {
            return false;
        }
        store.share(object);
        let believed = self.beliefs().map_or(0, |it| it.objects().size_hint().0);
        if self.iter().size_hint().0.max(believed) > 2 * self.kept as usize {
            self.let_freed_go(store);
        }
        Arc::make_mut(self.known.get_or_insert_default()).insert(object);
        self.lacks_beliefs = true;
        true
    }

    fn let_freed_go(&mut self, store: &WorldStore) {
        let believed = self.beliefs.iter().flat_map(|it| it.objects().map(|it| it.0));
        let all: BTreeSet<_> = self.iter().chain(believed).collect();
        let mut freed: Vec<_> =
            all.iter().copied().filter(|&id| store.node_of(id).is_none()).collect();
        let believed_at = |id| self.beliefs()?.node(id).and(self.noticed_at(id));
        freed.sort_by(|a, b| {
            believed_at(*b).unwrap_or(f64::MIN).total_cmp(&believed_at(*a).unwrap_or(f64::MIN))
        });
        freed.drain(
            ..freed.iter().take(MOST_FREED).filter(|&&id| believed_at(id).is_some()).count(),
        );
        self.kept = (all.len() - freed.len()) as u32;
        for id in freed {
            self.forget(id);
            self.beliefs.iter_mut().for_each(|it| it.remove(id));
        }
    }

    /// Says whether it knew the object.
    pub fn forget(&mut self, object: ObjectId) -> bool {
        let was_known = self.has(object);
        if was_known {
            self.known.iter_mut().for_each(|it| _ = Arc::make_mut(it).remove(&object));
            self.noticed_at.iter_mut().for_each(|it| _ = Arc::make_mut(it).remove(&object));
            self.beliefs.iter_mut().for_each(|it| it.forget(object));
        }
        was_known
    }

    /// Some of them may be gone.
    pub fn iter(&self) -> impl Iterator<Item = ObjectId> {
        self.known.as_deref().map(BTreeSet::iter).unwrap_or_default().copied()
    }

    #[inline]
    pub fn beliefs(&self) -> Option<&Beliefs> {
        self.beliefs.as_deref()
    }

    #[inline]
    pub fn beliefs_mut(&mut self) -> Option<&mut Beliefs> {
        self.beliefs.as_deref_mut()
    }

    pub fn believes_in(&self, group: Name, object: ObjectId) -> bool {
        self.beliefs().is_some_and(|it| it.groups(object).contains(&group))
    }

    /// Says whether more has changed than the object's place. With `None` the object is not in the
    /// game, and is looked at once it is.
    pub fn believe(&mut self, object: ObjectId, belief: Option<Belief>) -> bool {
        let beliefs = self.beliefs.get_or_insert_default();
        if let Some(belief) = belief {
            return beliefs.set(object, belief);
        }
        let was_believed = beliefs.object(object).is_some();
        beliefs.remove(object);
        self.lacks_beliefs = true;
        was_believed
    }

    /// Gives it a belief of each object that it knows but its actor, or takes them all away.
    #[inline]
    pub fn settle(
        &mut self,
        believes: bool,
        actor: ObjectId,
        store: &mut WorldStore,
        scene: &dyn Scene,
    ) {
        if !believes {
            self.beliefs = None;
        } else if std::mem::take(&mut self.lacks_beliefs) || self.beliefs.is_none() {
            let beliefs = self.beliefs.get_or_insert_default();
            let known = self.known.iter().flat_map(|it| it.iter().copied());
            let lacking: Vec<_> = known
                .filter(|&id| {
                    id != actor && beliefs.node(id).is_none() && store.node_of(id).is_some()
                })
                .collect();
            lacking.into_iter().for_each(|id| _ = self.believe(id, store.look_at(id, scene)));
        }
    }

    /// Puts what it knows into a snapshot.
    #[inline]
    pub fn inform(&self, snapshot: &mut Snapshot, knows_all: bool) {
        snapshot.noticed_at.clone_from(&self.noticed_at);
        if !knows_all {
            snapshot.known = Some(self.known.clone().unwrap_or_default());
            self.beliefs.iter().for_each(|it| it.lay_over(snapshot));
        }
    }

    pub fn reset(&mut self) {
        *self = Self::default();
    }
}
