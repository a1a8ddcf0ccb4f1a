//! Objects as one agent last saw them.
//!
//! They lie over the real ones in its snapshots, so nothing that plans knows of beliefs. An object
//! that it has never noticed has none, and reads as it is if a fact holds it. One that it has
//! forgotten is believed to be out of the game, or such a fact would give away where it is.

use std::collections::BTreeMap;
use std::sync::Arc;

use goap_planner::embed::{Name, Object, ObjectId, Owner, Snapshot, Value};

use crate::ids::NodeId;

/// One object, as it was seen.
#[derive(Clone, Debug)]
pub(crate) struct Belief {
    pub object: Object,
    /// Its node, which may have been freed since.
    pub node: NodeId,
    pub groups: Vec<Name>,
}

/// A fact of the agent or its world that held an object, until that was freed out of its sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hold {
    pub owner: Owner,
    pub fact: Name,
    pub object: ObjectId,
}

#[derive(Debug, Default)]
pub(crate) struct Beliefs {
    objects: Arc<BTreeMap<ObjectId, Object>>,
    /// The node and groups of each, but for the forgotten.
    notes: BTreeMap<ObjectId, (NodeId, Vec<Name>)>,
    /// Each group's members, in the order in which they came into the game.
    groups: Arc<BTreeMap<Name, Vec<ObjectId>>>,
    holds: Vec<Hold>,
}

impl Beliefs {
    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.objects.get(&id)
    }

    /// The forgotten too.
    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.objects.iter().map(|it| (*it.0, it.1))
    }

    pub fn node(&self, id: ObjectId) -> Option<NodeId> {
        self.notes.get(&id).map(|it| it.0)
    }

    pub fn groups(&self, id: ObjectId) -> &[Name] {
        self.notes.get(&id).map_or(&[], |it| &it.1)
    }

    pub fn get(&self, id: ObjectId) -> Option<Belief> {
        let (node, groups) = self.notes.get(&id)?.clone();
        Some(Belief { object: self.object(id)?.clone(), node, groups })
    }

    /// Says whether more has changed than the object's place.
    pub fn set(&mut self, id: ObjectId, Belief { object, node, groups }: Belief) -> bool {
        let has_same_groups = self.notes.get(&id).is_some_and(|it| it.1 == groups);
        let is_news = !has_same_groups || self.object(id).is_none_or(|it| it.facts != object.facts);
        if self.object(id) != Some(&object) {
            Arc::make_mut(&mut self.objects).insert(id, object);
        }
        if !has_same_groups {
            self.leave_groups(id);
            let key = |id: &ObjectId| (self.objects.get(id).map(|it| it.serial), *id);
            for group in &groups {
                let members = Arc::make_mut(&mut self.groups).entry(*group).or_default();
                members.insert(members.partition_point(|it| key(it) < key(&id)), id);
            }
            self.notes.insert(id, (node, groups));
        }
        is_news
    }

    fn leave_groups(&mut self, id: ObjectId) {
        for group in self.notes.remove(&id).into_iter().flat_map(|it| it.1) {
            let groups = Arc::make_mut(&mut self.groups);
            groups.entry(group).or_default().retain(|it| *it != id);
            groups.retain(|_, members| !members.is_empty());
        }
    }

    /// Believes the object to be nowhere.
    pub fn forget(&mut self, id: ObjectId) {
        self.leave_groups(id);
        self.holds.retain(|it| it.object != id);
        if let Some(object) = Arc::make_mut(&mut self.objects).get_mut(&id) {
            (object.absent, object.position) = (true, None);
        }
    }

    /// Has no belief of the object at all.
    pub fn remove(&mut self, id: ObjectId) {
        if self.objects.contains_key(&id) {
            self.forget(id);
            Arc::make_mut(&mut self.objects).remove(&id);
        }
    }

    pub fn holds(&self) -> &[Hold] {
        &self.holds
    }

    pub fn hold(&mut self, hold: Hold) {
        self.holds.retain(|it| (it.owner, it.fact) != (hold.owner, hold.fact));
        self.holds.extend(self.notes.contains_key(&hold.object).then_some(hold));
    }

    /// The agent knows that a fact has been given this value.
    pub fn note_write(&mut self, owner: Owner, fact: Name, value: &Value) {
        self.holds.retain(|it| (it.owner, it.fact) != (owner, fact));
        if let Owner::Object(id) = owner
            && self.objects.contains_key(&id)
            && let Some(object) = Arc::make_mut(&mut self.objects).get_mut(&id)
        {
            match value {
                Value::Absent => object.facts.remove(fact),
                value => object.facts.set(fact, value.clone()),
            };
        }
    }

    pub fn lay_over(&self, snapshot: &mut Snapshot) {
        snapshot.objects.believe(self.objects.clone());
        snapshot.groups.believe(self.groups.clone());
        for hold in &self.holds {
            if let Some(facts) =
                snapshot.facts_mut(hold.owner).filter(|it| it.get(hold.fact) == Some(&Value::Null))
            {
                facts.set(hold.fact, Value::Object(hold.object));
            }
        }
    }
}
