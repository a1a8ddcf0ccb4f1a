//! The actions that a world's smart objects offer.
//!
//! Objects that offer the same action share one planner action over a group of their own, so a
//! thousand apples cost a search no more than one action with a thousand targets, and a new apple
//! recompiles nothing. An action that calls script stays apart, since each node may answer its way.

use std::rc::Rc;
use std::sync::Arc;

use goap_planner::embed::{Action, Name, ObjectId, ShadowedFacts, Targeting};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::library::{Behavior, Subtree};
use super::rules::ActionRules;
use super::set::{Slot, Source};
use super::{ActionDef, Library};
use crate::host::Scene;
use crate::ids::NodeId;

/// What lies beneath a smart object, as each view reads it.
type Subtrees = SmallVec<[Rc<Subtree>; 1]>;

type Objects = IndexMap<ObjectId, (NodeId, Subtrees), FxBuildHasher>;

#[derive(Default)]
pub(crate) struct Offers {
    /// The smart objects, in the order in which they came.
    objects: Objects,
    /// The objects that offer nothing, and those that have not been read.
    plain: Objects,
    unread: Objects,
    /// Whether objects or views have come or gone since the last refresh.
    is_stale: bool,
    views: IndexMap<ShadowedFacts, View, FxBuildHasher>,
    /// Changes with the slots of any view.
    pub(super) serial: u64,
    members: FxHashMap<(Name, ObjectId), Rc<ActionDef>>,
    /// The object that brings each of those nodes.
    bringers: FxHashMap<NodeId, ObjectId>,
}

/// What is offered to the agents whose facts have taken certain built-in names.
#[derive(Default)]
struct View {
    /// The planner's actions. A kind stays while it has no members, unless most are like that.
    slots: Vec<Slot>,
    unusable: Vec<Rc<ActionDef>>,
}

impl Offers {
    pub fn add(&mut self, object: ObjectId, root: NodeId) {
        self.remove(object);
        self.unread.insert(object, (root, SmallVec::new()));
    }

    pub fn remove(&mut self, object: ObjectId) {
        self.is_stale |= self.objects.swap_remove(&object).is_some();
        self.plain.swap_remove(&object);
        self.unread.swap_remove(&object);
    }

    /// Whether it needs a refresh, though no rule has changed.
    pub fn is_stale(&self) -> bool {
        self.is_stale || !self.unread.is_empty()
    }

    /// Reads the objects for agents with these facts too, and says whether that needs a refresh.
    pub fn serve(&mut self, facts: ShadowedFacts) -> bool {
        let is_new = !self.views.contains_key(&facts);
        if is_new {
            self.views.insert(facts, View::default());
            self.unread.append(&mut self.plain);
            self.is_stale = true;
        }
        is_new
    }

    pub(super) fn slots(&self, facts: ShadowedFacts) -> &[Slot] {
        self.views.get(&facts).map_or(&[], |view| &view.slots)
    }

    /// The offered actions that are disabled or broken.
    pub fn unusable(&self, facts: ShadowedFacts) -> &[Rc<ActionDef>] {
        self.views.get(&facts).map_or(&[], |view| &view.unusable)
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

    /// Reads the objects that have come, and with `has_new_rules` those that have changed.
    fn read(&mut self, library: &mut Library, scene: &dyn Scene, has_new_rules: bool) {
        let views = &self.views;
        let is_old =
            |it: &Subtrees| it.len() < views.len() || it.iter().any(|it| it.is_stale.get());
        let mut read =
            |root| views.keys().map(|&it| library.subtree(root, it, scene)).collect::<Subtrees>();
        if has_new_rules {
            self.unread.extend(self.plain.extract_if(.., |_, it| is_old(&it.1)));
        }
        if has_new_rules || self.is_stale {
            for (root, subtrees) in self.objects.values_mut().filter(|it| is_old(&it.1)) {
                (*subtrees, self.is_stale) = (read(*root), true);
            }
        }
        for (object, (root, _)) in self.unread.drain(..) {
            let subtrees = read(root);
            let is_smart = subtrees.iter().any(|it| !it.behaviors.is_empty());
            self.is_stale |= is_smart;
            let list = if is_smart { &mut self.objects } else { &mut self.plain };
            list.insert(object, (root, subtrees));
        }
    }

    /// Reads what has changed. Returns each shared action's group with its members, or `None` if
    /// there was nothing to do.
    pub fn refresh(
        &mut self,
        library: &mut Library,
        scene: &dyn Scene,
        has_new_rules: bool,
    ) -> Option<Vec<(Name, Vec<ObjectId>)>> {
        self.read(library, scene, has_new_rules);
        if !std::mem::take(&mut self.is_stale) {
            return None;
        }
        self.members.clear();
        self.bringers.clear();
        // Views share a kind, and its group, where they read its text alike.
        let mut known = KnownKinds::default();
        self.views.values().flat_map(|it| &it.slots).for_each(|slot| known.add(slot));
        let mut groups = IndexMap::<_, _, FxBuildHasher>::default();
        for (index, view) in self.views.values_mut().enumerate() {
            let old = std::mem::take(view).slots;
            let own = old.iter().filter_map(|slot| match &slot.source {
                Source::Node(def) => Some((Rc::as_ptr(def), slot)),
                Source::Group(_) => None,
            });
            let own: FxHashMap<_, _> = own.collect();
            let (mut kinds, mut apart) = (Kinds::keeping(&old), Vec::new());
            for (&object, (_, subtrees)) in &self.objects {
                for behavior in &subtrees[index].behaviors {
                    let Behavior::Action(def) = behavior else { continue };
                    match def.usable() {
                        None => view.unusable.push(def.clone()),
                        Some(rules) if rules.reads.uses_script => {
                            let kept = own.get(&Rc::as_ptr(def)).map(|&slot| slot.clone());
                            apart.push(kept.or_else(|| own_slot(def, object)));
                        }
                        Some(_) => {
                            let group = kinds.join(def, object, &mut known);
                            self.members.insert((group, object), def.clone());
                            self.bringers.insert(def.node, object);
                        }
                    }
                }
            }
            groups.extend(kinds.groups());
            view.slots = kinds.into_slots().chain(apart.into_iter().flatten()).collect();
            if !view.slots.iter().map(Slot::key).eq(old.iter().map(Slot::key)) {
                self.serial = library.next_serial();
            }
        }
        Some(groups.into_iter().collect())
    }
}

fn own_slot(def: &Rc<ActionDef>, object: ObjectId) -> Option<Slot> {
    let rules = def.usable()?.clone();
    let action = Action { targeting: Targeting::Object(object), ..Action::clone(&rules.action) };
    Some(Slot { action: Arc::new(action), rules, source: Source::Node(def.clone()) })
}

/// The slots of shared actions in any view, by the address of their rules.
#[derive(Default)]
struct KnownKinds {
    slots: FxHashMap<usize, (Slot, Name)>,
    groups: FxHashSet<Name>,
    /// For each action's name, how many numbers for its groups are taken.
    numbers: FxHashMap<Box<str>, u32>,
}

impl KnownKinds {
    fn add(&mut self, slot: &Slot) {
        if let Some(group) = slot.group() {
            self.slots.insert(Rc::as_ptr(&slot.rules).addr(), (slot.clone(), group));
            self.groups.insert(group);
        }
    }

    /// A known slot, or a new one with a group of its own.
    fn slot(&mut self, def: &ActionDef, rules: &Rc<ActionRules>) -> (Slot, Name) {
        if let Some(known) = self.slots.get(&Rc::as_ptr(rules).addr()) {
            return known.clone();
        }
        let number = self.numbers.entry(def.name.clone()).or_default();
        let mut names = std::iter::repeat_with(|| {
            *number += 1;
            let suffix = if *number > 1 { format!(" ({number})") } else { String::new() };
            Name::new(&format!("offering {}{suffix}", def.name))
        });
        let group = names.find(|it| !self.groups.contains(it)).expect("the numbers are endless");
        let targeting = Targeting::Group(group);
        let action = Arc::new(Action { targeting, max_targets: 0, ..Action::clone(&rules.action) });
        let slot = Slot { action, rules: rules.clone(), source: Source::Group(group) };
        self.add(&slot);
        (slot, group)
    }
}

/// The shared actions, by the address of their rules.
struct Kinds(IndexMap<usize, (Slot, Name, Vec<ObjectId>), FxBuildHasher>);

impl Kinds {
    /// How many kinds with no members are kept in case their objects come back.
    const SPARE: usize = 16;

    fn keeping(old: &[Slot]) -> Self {
        let shared = old.iter().filter_map(|slot| {
            Some((Rc::as_ptr(&slot.rules).addr(), (slot.clone(), slot.group()?, Vec::new())))
        });
        Self(shared.collect())
    }

    fn join(&mut self, def: &ActionDef, object: ObjectId, known: &mut KnownKinds) -> Name {
        let rules = def.usable().expect("only usable actions are offered");
        let (_, group, members) = self.0.entry(Rc::as_ptr(rules).addr()).or_insert_with(|| {
            let (slot, group) = known.slot(def, rules);
            (slot, group, Vec::new())
        });
        members.push(object);
        *group
    }

    fn groups(&self) -> impl Iterator<Item = (Name, Vec<ObjectId>)> {
        self.0.values().map(|(_, group, members)| (*group, members.clone()))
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
