//! `GoapObject`.

use std::cell::{Cell, OnceCell};

use goap_agent::{ActionSpec, Holder};
use goap_planner::embed::ObjectId;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::initial_facts::{Existing, apply, follow_paths, replace};
use super::{GoapAgent, GoapWorld, behavior, warnings};
use crate::handles::GoapFacts;
use crate::host::Body;
use crate::report;
use crate::runtime::{Runtime, runtime};
use crate::setters::{own_getters, own_setters, untyped};
use crate::tree::{find, id_of, node_id};

/// Makes its parent something that agents can target.
///
/// Its groups are its own and its parent's. Actions beneath it are offered to every agent of its
/// world, with its parent as their target: a smart object. Beside a [GoapAgent] it shares that
/// agent's facts. Script always receives the parent, and may pass either.
///
/// In the manual: [Objects and claims](goap-manual:objects).
#[derive(GodotClass)]
#[class(base = Node, init, tool)]
pub struct GoapObject {
    /// The facts that the object starts with, which expressions read as `target.kind`. A [NodePath]
    /// stands for the node that it leads to.
    #[export]
    #[var(set)]
    pub(crate) initial_facts: VarDictionary,
    /// How many agents may claim it at once; 0 for any number. Only actions with
    /// [member GoapAction.claims_target] take a place.
    #[export(range = (0.0, 16.0, or_greater))]
    #[var(set)]
    #[init(val = 1)]
    capacity: i32,
    /// The path of another [GoapObject]. Agents that walk up to this one may go on from that one at
    /// no cost, as through a door, a stair or a teleporter. It leads one way.
    #[export]
    #[var(set, hint = NODE_PATH_VALID_TYPES, hint_string = "GoapObject")]
    pub(crate) portal_to: NodePath,
    /// Conditions under which agents may go through it, in which `target` is itself, such as
    /// `not target.locked`. While one fails, it bars the [NavigationLink2D] or [NavigationLink3D] that
    /// is its parent, its [member portal_to], or the point or cell of [member GoapAgent.waypoints] on
    /// which it stands. Agents plan to open it, or go round. The conditions cannot call script.
    #[export]
    #[var(set)]
    passable_when: PackedStringArray,
    /// The object's live facts.
    #[var(get, no_set, usage_flags = [NONE])]
    facts: PhantomVar<Option<Gd<GoapFacts>>>,

    id: Cell<Option<ObjectId>>,
    handle: OnceCell<Gd<GoapFacts>>,
    has_been_in_tree: bool,
    base: Base<Node>,
}

impl GoapObject {
    /// The object that it marks: its parent, or until it has had one, itself.
    pub fn attach(&self, runtime: &Runtime) -> ObjectId {
        let (parent, marker) = (self.base().get_parent(), node_id(self));
        let id = match (parent, self.id.get()) {
            (None, Some(id)) if runtime.state().world().node_of(id).is_some() => id,
            (parent, _) => runtime.object_for(&parent.unwrap_or_else(|| self.to_gd().upcast())),
        };
        let old = self.id.replace(Some(id));
        if old != Some(id) {
            if let Some(old) = old {
                runtime.state().world_mut().remove_marker(old, marker);
                runtime.state().world_mut().hand_over(old, id, marker);
            }
            runtime.state().world_mut().add_marker(id, marker);
            runtime.state().set_capacity(id, self.capacity as u32);
            self.declare(runtime, id);
            if let Some(facts) = self.handle.get() {
                GoapFacts::redirect(facts, id);
            }
        }
        id
    }

    /// Its conditions as the rules read them, if it has any.
    pub fn passage(&self) -> Option<ActionSpec> {
        let lines = behavior::lines(&self.passable_when);
        lines.iter().any(|it| !it.trim().is_empty()).then(|| ActionSpec::of_passage(lines))
    }

    /// Writes those of its initial facts that are absent.
    pub fn declare(&self, runtime: &Runtime, id: ObjectId) {
        apply(runtime, &self.base(), &self.initial_facts, Holder::Object(id), Existing::Keep);
    }

    fn enter(&mut self) {
        let runtime = runtime();
        let is_first = !std::mem::replace(&mut self.has_been_in_tree, true);
        let early = self.id.get().filter(|_| is_first);
        let id = self.attach(&runtime);
        if early.is_some() {
            follow_paths(&runtime, &self.base(), &self.initial_facts, Holder::Object(id));
        }
        let world = GoapWorld::around(&runtime, &self.base());
        runtime.join(&self.base());
        runtime.state().world_mut().enter_object(id, node_id(self), world);
        runtime.name_after_parent(id, &self.base());
        self.base().get_parent().into_iter().for_each(|it| _ = runtime.note_space(&Body::of(it)));
        self.list_portal(true);
        self.list_passage(true);
    }

    fn list_passage(&self, is_inside: bool) {
        let (Some(parent), runtime) = (self.base().get_parent(), runtime()) else { return };
        let mut passages = runtime.passages.borrow_mut();
        _ = if is_inside && self.passage().is_some() {
            passages.insert(id_of(&parent))
        } else {
            passages.remove(&id_of(&parent))
        };
    }

    fn list_portal(&self, is_inside: bool) {
        let listed = runtime()
            .portals
            .borrow_mut()
            .set(node_id(self), is_inside && !self.portal_to.is_empty());
        listed.err().into_iter().for_each(|text| report::error_at(&self.base(), &text));
    }
}

own_setters!(GoapObject, __godot_GoapObject_Funcs, set_initial_facts: VarDictionary);
own_getters!(GoapObject, __godot_GoapObject_Funcs, get_facts: Option<Gd<GoapFacts>>);

#[godot_api]
impl INode for GoapObject {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        use NodeNotification as N;
        match (what, self.id.get()) {
            (N::ENTER_TREE, _) => report::holding(self, Self::enter),
            (N::EXTENSION_RELOADED, _) if self.base().is_inside_tree() => {
                report::holding(self, Self::enter)
            }
            (N::PARENTED, Some(_)) => report::holding(self, |this| _ = this.attach(&runtime())),
            (N::PATH_RENAMED, Some(id)) => runtime().name_after_parent(id, &self.base()),
            (N::EXIT_TREE, Some(id)) => {
                runtime().state().world_mut().leave_object(id);
                self.list_portal(false);
                self.list_passage(false);
            }
            (N::PREDELETE, Some(id)) => {
                runtime().state().world_mut().remove_marker(id, node_id(self));
                runtime().state().world_mut().behavior_changed(node_id(self));
            }
            _ => {}
        }
    }
}

#[godot_api]
impl GoapObject {
    /// Returns the agents that hold its places, the earliest first.
    #[func]
    fn get_claimants(&self) -> Array<Gd<GoapAgent>> {
        let runtime = runtime();
        let state = runtime.state();
        let claimants = self.id.get().into_iter().flat_map(|id| state.claimants(id));
        claimants.filter_map(|&agent| find(state.nodes_of(agent)?.0)).collect()
    }

    #[func(rename = set_initial_facts)]
    fn declare_facts(&mut self, facts: AnyDictionary) {
        let old = std::mem::replace(&mut self.initial_facts, untyped(facts));
        if let Some(id) = self.id.get() {
            report::holding(self, |this| {
                replace(&this.base(), &old, &this.initial_facts, Holder::Object(id))
            });
        }
    }

    #[func]
    fn set_portal_to(&mut self, path: NodePath) {
        self.portal_to = path;
        if self.base().is_inside_tree() && report::is_on_main_thread() {
            report::holding(self, |this| this.list_portal(true));
        }
    }

    #[func]
    fn set_passable_when(&mut self, lines: PackedStringArray) {
        if std::mem::replace(&mut self.passable_when, lines) != self.passable_when {
            behavior::changed(self);
            if self.base().is_inside_tree() && report::is_on_main_thread() {
                runtime().state().world_mut().subtree_changed(node_id(self));
                // Its place and its room depend on whether it is a passage.
                report::holding(self, Self::enter);
            }
        }
    }

    #[func]
    fn set_capacity(&mut self, capacity: i32) {
        if report::is_at_least(self, "capacity", capacity.into(), 0.0) {
            self.capacity = capacity;
            if let Some(id) = self.id.get() {
                runtime().state().set_capacity(id, capacity as u32);
            }
        }
    }

    #[func(gd_self, rename = get_facts)]
    fn own_facts(this: Gd<Self>) -> Option<Gd<GoapFacts>> {
        let this = report::is_on_main_thread().then(|| this.bind())?;
        let id = this.id.get().unwrap_or_else(|| this.attach(&runtime()));
        Some(this.handle.get_or_init(|| GoapFacts::of(Holder::Object(id))).clone())
    }
}
