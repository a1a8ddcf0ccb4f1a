//! `GoapWorld`.

use std::cell::OnceCell;

use goap_agent::{Holder, WorldId};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::initial_facts::{Existing, apply, follow_paths, replace};
use super::warnings;
use crate::handles::GoapFacts;
use crate::report;
use crate::runtime::{Runtime, runtime};
use crate::setters::{own_getters, own_setters, untyped};
use crate::tree::ancestors;

/// A world of its own for the agents and objects beneath it.
///
/// They share its facts, which expressions read as `world.is_night`, and know nothing of objects
/// elsewhere. Agents and objects with no `GoapWorld` above them share [member GoapServer.world].
///
/// In the manual: [Facts and worlds](goap-manual:facts).
#[derive(GodotClass)]
#[class(base = Node, init, tool)]
pub struct GoapWorld {
    /// The facts that the world starts with. A [NodePath] stands for the node that it leads to.
    #[export]
    #[var(set)]
    pub(crate) initial_facts: VarDictionary,
    /// The world's live facts.
    #[var(get, no_set, usage_flags = [NONE])]
    facts: PhantomVar<Option<Gd<GoapFacts>>>,

    id: OnceCell<WorldId>,
    has_been_in_tree: bool,
    base: Base<Node>,
}

impl GoapWorld {
    pub fn id(&self, runtime: &Runtime) -> WorldId {
        self.id.get().copied().unwrap_or_else(|| {
            let id = *self.id.get_or_init(|| runtime.state().world_mut().add_world());
            apply(runtime, &self.base(), &self.initial_facts, Holder::World(id), Existing::Keep);
            id
        })
    }

    /// Puts back its initial facts, and no others.
    pub fn start_over(&self, runtime: &Runtime) {
        let holder = Holder::World(self.id(runtime));
        runtime.state().world_mut().clear_facts(holder);
        self.declare(runtime);
    }

    /// Writes those of its initial facts that are absent.
    pub fn declare(&self, runtime: &Runtime) {
        let holder = Holder::World(self.id(runtime));
        apply(runtime, &self.base(), &self.initial_facts, holder, Existing::Keep);
    }

    /// The world that a node is in.
    pub fn around(runtime: &Runtime, node: &Node) -> WorldId {
        match ancestors(node).find_map(|ancestor| ancestor.try_cast::<Self>().ok()) {
            Some(world) => world.bind().id(runtime),
            None => runtime.state().world().default_world(),
        }
    }
}

own_setters!(GoapWorld, __godot_GoapWorld_Funcs, set_initial_facts: VarDictionary);
own_getters!(GoapWorld, __godot_GoapWorld_Funcs, get_facts: Option<Gd<GoapFacts>>);

#[godot_api]
impl INode for GoapWorld {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match (what, self.id.get().copied()) {
            (NodeNotification::ENTER_TREE, early) => report::holding(self, |this| {
                let (runtime, is_first) = (runtime(), !this.has_been_in_tree);
                this.has_been_in_tree = true;
                let holder = Holder::World(this.id(&runtime));
                if is_first && early.is_some() {
                    follow_paths(&runtime, &this.base(), &this.initial_facts, holder);
                }
            }),
            (NodeNotification::PREDELETE, Some(id)) => {
                let runtime = runtime();
                runtime.state().remove_world(id);
                runtime.settle_soon();
            }
            _ => {}
        }
    }
}

#[godot_api]
impl GoapWorld {
    #[func(rename = set_initial_facts)]
    fn declare_facts(&mut self, facts: AnyDictionary) {
        let old = std::mem::replace(&mut self.initial_facts, untyped(facts));
        if let Some(&id) = self.id.get() {
            report::holding(self, |this| {
                replace(&this.base(), &old, &this.initial_facts, Holder::World(id))
            });
        }
    }

    #[func(gd_self, rename = get_facts)]
    fn own_facts(this: Gd<Self>) -> Option<Gd<GoapFacts>> {
        report::is_on_main_thread()
            .then(|| GoapFacts::of(Holder::World(this.bind().id(&runtime()))))
    }
}
