//! The one set of minds, with what the binding keeps beside it. It lives on the main thread.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use goap_agent::trace::Debugger;
use goap_agent::{AgentId, Minds, NodeId, Session, State};
use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use slotmap::{SecondaryMap, SparseSecondaryMap};

use crate::animation::Animators;
use crate::callbacks::EngineCallbacks;
use crate::handles::{FactNames, Views};
use crate::host::{AgentBinding, Awaits, Bodies, MemberNames, ScriptErrors, Scripts, Squeezes};
use crate::navigation::{Maps, Mirrors, Portals, Spaces};
use crate::nodes::BehaviorLists;
use crate::sensing::{Neighbors, Rays};
use crate::{project_settings, report};

thread_local! {
    // With no destructor, which would keep the library loaded and outlive the engine.
    static RUNTIME: ManuallyDrop<RefCell<Option<Rc<Runtime>>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
}

/// No cell of it stays borrowed while script runs.
pub struct Runtime {
    pub minds: Minds,
    pub debugger: Debugger,
    pub bindings: RefCell<SecondaryMap<AgentId, AgentBinding>>,
    pub bodies: RefCell<Bodies>,
    pub maps: RefCell<Maps>,
    pub mirrors: RefCell<Mirrors>,
    pub spaces: RefCell<Spaces>,
    pub portals: RefCell<Portals>,
    /// The nodes in the tree whose `GoapObject` has a `passable_when`.
    pub passages: RefCell<FxHashSet<NodeId>>,
    /// The agents whose actors have a navigation agent, each with the map that they have planned on.
    pub steered: RefCell<SparseSecondaryMap<AgentId, Rid>>,
    pub squeezes: RefCell<Squeezes>,
    pub neighbors: RefCell<Neighbors>,
    pub rays: RefCell<Rays>,
    pub animators: RefCell<Animators>,
    pub awaits: RefCell<Awaits>,
    pub lists: RefCell<BehaviorLists>,
    pub views: RefCell<Views>,
    pub fact_names: RefCell<FactNames>,
    pub scripts: RefCell<Scripts>,
    pub script_errors: ScriptErrors,
    pub names: MemberNames,
    pub callbacks: EngineCallbacks,
    /// The parent of the last actor that was moved, and whether its transform is the identity.
    pub last_parent: Cell<Option<(NodeId, bool)>>,
    pub is_editor: bool,
    tree: OnceCell<Gd<SceneTree>>,
    is_closing: Cell<bool>,
}

/// On any other thread than the main one, this reports the misuse and returns an empty stand-in,
/// which runs nothing and is gone after the call.
pub fn runtime() -> Rc<Runtime> {
    existing().unwrap_or_else(|| {
        let runtime = Rc::new(Runtime::new());
        if report::is_on_main_thread() {
            RUNTIME.with(|slot| slot.replace(Some(runtime.clone())));
        } else {
            runtime.is_closing.set(true);
        }
        runtime
    })
}

/// The runtime, if anything has needed it. Any other thread than the main one has none.
pub fn existing() -> Option<Rc<Runtime>> {
    RUNTIME.with(|slot| slot.borrow().clone())
}

/// The game is quitting: joins the workers, and lets go of all that script may have put in a step.
pub fn wind_down() {
    let Some(runtime) = existing() else { return };
    runtime.is_closing.set(true);
    runtime.state().stop_workers();
    runtime.callbacks.stop();
    runtime.script_errors.stop();
    runtime.awaits.borrow_mut().stop();
    drop((runtime.lists.take(), runtime.animators.take()));
    runtime.maps.take().free();
    drop((runtime.bindings.take(), runtime.views.take(), runtime.scripts.take()));
}

/// The library is being unloaded.
pub fn shut_down() {
    wind_down();
    if let Some(runtime) = RUNTIME.with(|slot| slot.take()) {
        runtime.callbacks.free();
    }
}

impl Runtime {
    fn new() -> Self {
        let minds = Minds::default();
        minds.state().set_settings(project_settings::read());
        Self {
            minds,
            debugger: Debugger::default(),
            bindings: RefCell::default(),
            bodies: RefCell::default(),
            maps: RefCell::default(),
            mirrors: RefCell::default(),
            spaces: RefCell::default(),
            portals: RefCell::default(),
            passages: RefCell::default(),
            steered: RefCell::default(),
            squeezes: RefCell::default(),
            neighbors: RefCell::default(),
            rays: RefCell::default(),
            animators: RefCell::default(),
            awaits: RefCell::default(),
            lists: RefCell::default(),
            views: RefCell::default(),
            fact_names: RefCell::default(),
            scripts: RefCell::default(),
            script_errors: ScriptErrors::default(),
            names: MemberNames::default(),
            callbacks: EngineCallbacks::default(),
            last_parent: Cell::new(None),
            is_editor: Engine::singleton().is_editor_hint(),
            tree: OnceCell::new(),
            is_closing: Cell::new(false),
        }
    }

    pub fn state(&self) -> RefMut<'_, State> {
        self.minds.state()
    }

    pub fn tree(&self) -> Option<&Gd<SceneTree>> {
        self.tree.get().filter(|tree| tree.is_instance_valid())
    }

    /// A node of the addon's has entered the tree, so there is something to run.
    pub fn join(&self, node: &Node) {
        if self.tree.get().is_none() && !self.is_closing.get() {
            let tree = self.tree.get_or_init(|| node.get_tree());
            if !self.is_editor {
                self.callbacks.start(tree.clone());
            }
        }
    }

    /// Has the rules serve their requests before the frame ends. Safe from a notification.
    pub fn settle_soon(&self) {
        if !self.is_closing.get() {
            self.callbacks.settle_soon();
        }
    }

    /// Does work that may run script: now, or from inside a hook once that has returned.
    pub fn request(&self, work: impl FnOnce(&mut Session<'_>) + 'static) {
        if !self.is_closing.get() {
            self.minds.request(self, work);
        }
    }

    /// Answers a question that may run script, with the maps as they are now.
    pub fn consult<T>(&self, work: impl FnOnce(&mut Session<'_>) -> T) -> Option<T> {
        self.refresh_maps(false);
        self.minds.consult(self, work)
    }
}
