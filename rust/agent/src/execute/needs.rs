//! The objects that a step cannot do without: its target, and those in the agent's facts that it
//! reads.
//!
//! One that goes aborts the step, unless the step's own hook did away with it. Of the steps that
//! succeed just as an object goes, only the first counts.

use std::cell::Cell;
use std::rc::Rc;

use goap_planner::embed::{Action, Dependency, FactKey, Facts, Name, ObjectId, Value};
use smallvec::SmallVec;

use crate::host::Scene;
use crate::ids::NodeId;
use crate::reason::Reason;
use crate::world::WorldStore;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Present,
    Gone,
    /// The step's own hook did away with it.
    Used,
}

#[derive(Debug)]
struct Needed {
    object: ObjectId,
    node: NodeId,
    /// The agent's fact that holds it; `None` for the target.
    fact: Option<Name>,
    fate: Fate,
    /// Shared by all the steps that need the object.
    is_used_up: Rc<Cell<bool>>,
}

impl Needed {
    /// What is carried may well be outside the tree, and a target may not.
    fn is_going(&self, scene: &dyn Scene) -> bool {
        if self.fact.is_some() {
            scene.is_freed(self.node)
        } else {
            scene.is_object_leaving(self.object, self.node)
        }
    }

    fn loss(&self) -> Reason {
        self.fact.map_or(Reason::TargetGone, Reason::HeldObjectGone)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Needs(SmallVec<[Needed; 1]>);

impl Needs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.0.iter().map(|it| it.object)
    }

    pub fn add_target(&mut self, target: Option<ObjectId>, store: &WorldStore) {
        target.into_iter().for_each(|object| self.add(object, None, store));
    }

    /// Adds the objects in those of the agent's facts that the action reads.
    pub fn add_held(&mut self, action: &Action, facts: &Facts, store: &WorldStore) {
        if facts.iter().all(|fact| fact.1.as_object().is_none()) {
            return;
        }
        let requires = action.requires.iter().flat_map(|it| it.root.dependencies());
        for read in requires.chain(action.effects.iter().flat_map(|it| it.dependencies())) {
            if let Dependency::Fact(FactKey::Own(name), _) = read
                && let Some(&Value::Object(object)) = facts.get(name)
            {
                self.add(object, Some(name), store);
            }
        }
    }

    fn add(&mut self, object: ObjectId, fact: Option<Name>, store: &WorldStore) {
        if self.0.iter().all(|it| it.object != object)
            && let Some((node, is_used_up)) = store.watch(object)
        {
            self.0.push(Needed { object, node, fact, fate: Fate::Present, is_used_up });
        }
    }

    pub(super) fn has_used_target(&self) -> bool {
        self.0.iter().any(|it| it.fact.is_none() && it.fate == Fate::Used)
    }

    /// Looks at the objects, and says why the step must be aborted if one is going. An `await` may
    /// be for the very signal with which a queued node leaves, so there that has to be gone.
    pub fn look(
        &mut self,
        facts: Option<&Facts>,
        scene: &dyn Scene,
        is_awaiting: bool,
    ) -> Option<Reason> {
        self.0.retain(|it| {
            if it.fate != Fate::Used {
                it.fate = if it.is_going(scene) { Fate::Gone } else { Fate::Present };
            }
            let held = it.fact.and_then(|name| facts?.get(name));
            it.fact.is_none()
                || held == Some(&Value::Object(it.object))
                || it.fate != Fate::Present && held == Some(&Value::Null)
        });
        let is_lost =
            |it: &&Needed| it.fate == Fate::Gone && !(is_awaiting && scene.is_queued(it.node));
        self.0.iter().find(is_lost).map(Needed::loss)
    }

    /// After one of the step's hooks: what has gone since the last look is its own doing.
    pub fn own_gone(&mut self, scene: &dyn Scene) {
        for it in self.0.iter_mut().filter(|it| it.fate == Fate::Present && it.is_going(scene)) {
            it.fate = Fate::Used;
            it.is_used_up.set(true);
        }
    }

    /// Why the step may not succeed, if another has succeeded on an object that went.
    pub fn lost_race(&self) -> Option<Reason> {
        self.0.iter().find(|it| it.fate != Fate::Used && it.is_used_up.get()).map(Needed::loss)
    }

    /// The same, or if an object went before this frame.
    pub fn past_loss(&self, store: &WorldStore) -> Option<Reason> {
        let is_long_gone = |it: &&Needed| {
            it.fate != Fate::Used
                && store.node_of(it.object).is_none()
                && store.removed().iter().all(|removed| removed.id != it.object)
        };
        self.lost_race().or_else(|| self.0.iter().find(is_long_gone).map(Needed::loss))
    }

    /// The step has succeeded, so no other may on the objects that are going.
    pub fn use_up(&self, scene: &dyn Scene) {
        self.0.iter().filter(|it| it.is_going(scene)).for_each(|it| it.is_used_up.set(true));
    }
}
