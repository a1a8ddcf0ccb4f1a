//! The actions that a world's smart objects offer.
//!
//! Objects that offer the same action share one planner action over a group of their own, so a
//! thousand apples cost a search no more than one action with a thousand targets, and a new apple
//! recompiles nothing. An action that calls script stays apart, since each node may answer its way.

use std::rc::Rc;
use std::sync::Arc;

use goap_planner::embed::{Action, Name, ObjectId, Targeting};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::library::{Behavior, Subtree};
use super::set::{Slot, Source};
use super::{ActionDef, Library};
use crate::host::Scene;
use crate::ids::NodeId;

#[derive(Default)]
pub(crate) struct Offers {
    /// The smart objects, in the order in which they came.
    objects: IndexMap<ObjectId, (NodeId, Option<Rc<Subtree>>), FxBuildHasher>,
    /// Whether objects have come or gone since the last refresh.
    is_stale: bool,
    /// The planner's actions. A kind stays while it has no members, unless most are like that.
    pub(super) slots: Vec<Slot>,
    /// Changes with `slots`.
    pub(super) serial: u64,
    members: FxHashMap<(Name, ObjectId), Rc<ActionDef>>,
    /// The object that brings each of those nodes.
    bringers: FxHashMap<NodeId, ObjectId>,
    pub unusable: Vec<Rc<ActionDef>>,
}

impl Offers {
    pub fn add(&mut self, object: ObjectId, root: NodeId) {
        self.objects.insert(object, (root, None));
        self.is_stale = true;
    }

    pub fn remove(&mut self, object: ObjectId) {
        self.is_stale |= self.objects.swap_remove(&object).is_some();
    }

    /// The action node that a member of a shared action's group brings.
    pub fn member(&self, group: Name, object: ObjectId) -> Option<&Rc<ActionDef>> {
        self.members.get(&(group, object))
    }

    /// The object that brings a node of a shared action.
    pub fn object_of(&self, action: NodeId) -> Option<ObjectId> {
        self.bringers.get(&action).copied()
    }

    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// Reads what has changed. Returns each shared action's group with its members, or `None` if
    /// there was nothing to do.
    pub fn refresh(
        &mut self,
        library: &mut Library,
        scene: &dyn Scene,
    ) -> Option<Vec<(Name, Vec<ObjectId>)>> {
        for (root, subtree) in self.objects.values_mut() {
            if subtree.as_ref().is_none_or(|subtree| subtree.is_stale.get()) {
                *subtree = Some(library.subtree(*root, scene));
                self.is_stale = true;
            }
        }
        if !std::mem::take(&mut self.is_stale) {
            return None;
        }
        let old = std::mem::take(&mut self.slots);
        let mut kinds = Kinds::keeping(&old);
        let mut apart = Vec::new();
        self.members.clear();
        self.bringers.clear();
        self.unusable.clear();
        for (&object, (_, subtree)) in &self.objects {
            for behavior in subtree.iter().flat_map(|subtree| &subtree.behaviors) {
                let Behavior::Action(def) = behavior else { continue };
                match def.usable() {
                    None => self.unusable.push(def.clone()),
                    Some(rules) if rules.reads.uses_script => {
                        apart.push(own_slot(def, object, &old))
                    }
                    Some(_) => {
                        self.members.insert((kinds.join(def, object), object), def.clone());
                        self.bringers.insert(def.node, object);
                    }
                }
            }
        }
        let groups = kinds.groups();
        self.slots = kinds.into_slots().chain(apart.into_iter().flatten()).collect();
        if !self.slots.iter().map(Slot::key).eq(old.iter().map(Slot::key)) {
            self.serial = library.next_serial();
        }
        Some(groups)
    }
}

fn own_slot(def: &Rc<ActionDef>, object: ObjectId, old: &[Slot]) -> Option<Slot> {
    let is_same = |slot: &&Slot| matches!(&slot.source, Source::Node(it) if Rc::ptr_eq(it, def));
    if let Some(slot) = old.iter().find(is_same) {
        return Some(slot.clone());
    }
    let rules = def.usable()?.clone();
    let action = Action { targeting: Targeting::Object(object), ..Action::clone(&rules.action) };
    Some(Slot { action: Arc::new(action), rules, source: Source::Node(def.clone()) })
}

/// The shared actions, by the address of their rules.
struct Kinds(IndexMap<usize, (Slot, Name, Vec<ObjectId>), FxBuildHasher>);

impl Kinds {
    /// How many kinds with no members are kept in case their objects come back.
    const SPARE: usize = 16;

    fn keeping(old: &[Slot]) -> Self {
        let shared = old.iter().filter_map(|slot| match slot.source {
            Source::Group(group) => {
                Some((Rc::as_ptr(&slot.rules).addr(), (slot.clone(), group, Vec::new())))
            }
            Source::Node(_) => None,
        });
        Self(shared.collect())
    }

    fn join(&mut self, def: &ActionDef, object: ObjectId) -> Name {
        let rules = def.usable().expect("only usable actions are offered");
        let key = Rc::as_ptr(rules).addr();
        if !self.0.contains_key(&key) {
            let group = self.free_name(&def.name);
            let targeting = Targeting::Group(group);
            let action = Action { targeting, max_targets: 0, ..Action::clone(&rules.action) };
            let (action, rules) = (Arc::new(action), rules.clone());
            let slot = Slot { action, rules, source: Source::Group(group) };
            self.0.insert(key, (slot, group, Vec::new()));
        }
        let (_, group, members) = &mut self.0[&key];
        members.push(object);
        *group
    }

    fn free_name(&self, action: &str) -> Name {
        let numbered = (2..).map(|number| format!("offering {action} ({number})"));
        let mut names = std::iter::once(format!("offering {action}")).chain(numbered);
        let is_free = |name: &String| self.0.values().all(|kind| kind.1.as_str() != name);
        Name::new(&names.find(is_free).expect("the numbers are endless"))
    }

    fn groups(&self) -> Vec<(Name, Vec<ObjectId>)> {
        self.0.values().map(|(_, group, members)| (*group, members.clone())).collect()
    }

    fn into_slots(self) -> impl Iterator<Item = Slot> {
        let empty = self.0.values().filter(|kind| kind.2.is_empty()).count();
        let keeps_empty = empty <= Self::SPARE && empty < self.0.len();
        self.0
            .into_values()
            .filter(move |kind| keeps_empty || !kind.2.is_empty())
            .map(|kind| kind.0)
    }
}
