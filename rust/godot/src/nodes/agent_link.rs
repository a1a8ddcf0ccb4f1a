//! Keeps a `GoapAgent` node and its mind in step.

use goap_agent::{AgentId, AgentSettings, Holder, NodeId, State, WorldId, default_speed};
use goap_planner::embed::{ALGORITHMS, ObjectId};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::initial_facts::{Existing, apply, follow_paths};
use super::{GoapAgent, GoapGoal, GoapObject, GoapWorld, warnings};
use crate::handles::GoapFacts;
use crate::host::{AgentBinding, Body};
use crate::runtime::{Runtime, existing, runtime};
use crate::tree::{actor_of, children, find, id_of, ids_in, node_id, note_actor_path, subject};
use crate::{arguments, report};

/// The editor's game view has suspended the game, or lets it go on.
const SUSPENSION: [i32; 2] = [9003, 9004];

impl GoapAgent {
    pub(super) fn notified(&mut self, what: NodeNotification) {
        use NodeNotification as N;
        if what == N::PREDELETE && !self.actor_path.is_empty() {
            note_actor_path(node_id(self), &NodePath::default());
        }
        match (what, self.link.get()) {
            (N::ENTER_TREE, _) => self.enter(),
            (N::EXTENSION_RELOADED, _) if self.base().is_inside_tree() => self.enter(),
            (_, None) => {}
            (N::PARENTED, _) => _ = self.attach(&runtime()),
            (N::PATH_RENAMED, _) => self.name_actor(&runtime()),
            (N::PAUSED | N::UNPAUSED | N::DISABLED | N::ENABLED, Some((id, _))) => self.pace(id),
            (N::Unknown(code), Some((id, _))) if SUSPENSION.contains(&code) => self.pace(id),
            (N::CHILD_ORDER_CHANGED, _) => {
                runtime().state().world_mut().subtree_changed(node_id(self))
            }
            (N::EXIT_TREE, Some((id, _))) => runtime().take_out_of_play(id),
            (N::PREDELETE, Some((id, _))) => {
                let runtime = runtime();
                runtime.lists.borrow_mut().forget(node_id(self));
                runtime.state().remove_agent(id);
                runtime.settle_soon();
            }
            _ => {}
        }
    }

    /// Its mind, made at first need. Scenes may be built on any thread, and minds may not.
    pub fn id(&self) -> Option<AgentId> {
        report::is_on_main_thread().then(|| match self.link.get() {
            Some((id, _)) => id,
            None => self.attach(&runtime()),
        })
    }

    /// [`Self::id`], once the mind has heard of any edit to `behaviors`.
    pub(super) fn current_id(&self) -> Option<AgentId> {
        self.id().inspect(|_| self.send_settings())
    }

    pub(super) fn send_settings(&self) {
        if let Some((id, _)) = self.link.get() {
            let settings = self.settings();
            runtime().state().configure(id, settings);
        }
    }

    /// Script has the array, and may edit it.
    pub(super) fn watch_behaviors(&self) {
        self.has_lent_behaviors.set(true);
        if let Some(runtime) = existing().filter(|it| self.link.get().is_some() && !it.is_editor) {
            runtime.lists.borrow_mut().watch(node_id(self), &self.behaviors);
        }
    }

    /// Writes those of its initial facts that are absent.
    pub fn declare(&self, runtime: &Runtime) {
        if let Some((_, actor)) = self.link.get() {
            apply(
                runtime,
                &self.base(),
                &self.initial_facts,
                Holder::Object(actor),
                Existing::Keep,
            );
        }
    }

    /// Joins it to its actor. Until it has had one, it stands in itself.
    fn attach(&self, runtime: &Runtime) -> AgentId {
        let node = self.to_gd();
        let host = self.host().unwrap_or_else(|| node.clone().upcast());
        let actor = runtime.object_for(&host);
        let id = match self.link.get() {
            Some((id, old)) if old == actor => return id,
            Some((id, old)) => {
                runtime.state().set_actor(id, actor);
                runtime.state().world_mut().hand_over(old, actor, id_of(&node));
                id
            }
            None => runtime.state().add_agent(id_of(&node), actor, self.settings()),
        };
        self.link.set(Some((id, actor)));
        let mut bindings = runtime.bindings.borrow_mut();
        match bindings.get_mut(id) {
            Some(binding) => (binding.body, binding.rig) = (Body::of(host), None),
            None => _ = bindings.insert(id, AgentBinding::new(node, Body::of(host))),
        }
        drop(bindings);
        self.declare(runtime);
        if self.has_lent_behaviors.get() {
            self.watch_behaviors();
        }
        if let Some(facts) = self.facts_handle.get() {
            GoapFacts::redirect(facts, actor);
        }
        self.change_map();
        self.send_facing();
        id
    }

    fn host(&self) -> Option<Gd<Node>> {
        actor_of(&self.to_gd().upcast())
    }

    fn name_actor(&self, runtime: &Runtime) {
        if let Some(((_, object), actor)) = self.link.get().zip(self.host()) {
            runtime.state().world_mut().rename(object, &actor.get_name().to_string());
        }
    }

    pub(super) fn send_facing(&self) {
        if let Some((id, _)) = self.link.get()
            && let Some(binding) = runtime().bindings.borrow_mut().get_mut(id)
        {
            (binding.faces_travel, binding.is_turning) = (self.faces_travel, self.faces_travel);
        }
    }

    /// Takes in a new `actor_path`.
    pub(super) fn change_actor(&mut self) {
        let Some((id, _)) = self.link.get() else { return };
        runtime().halt_actor(id);
        runtime().take_out_of_play(id);
        if self.base().is_inside_tree() { self.enter() } else { _ = self.attach(&runtime()) }
    }

    /// An actor that is not above it has come into the tree, or is about to leave it.
    pub(super) fn follow_actor(&self, actor: NodeId, is_inside: bool) {
        let runtime = runtime();
        let is_own = |&(_, object): &_| runtime.state().world().node_of(object) == Some(actor);
        match self.link.get().filter(is_own) {
            Some((id, _)) if !is_inside => runtime.take_out_of_play(id),
            Some((id, _)) if self.base().is_inside_tree() => self.come_into_play(&runtime, id),
            _ => {}
        }
    }

    fn enter(&mut self) {
        let runtime = runtime();
        let early = self.link.get().filter(|_| !self.has_been_in_tree);
        let id = self.attach(&runtime);
        if let Some((_, actor)) = early {
            follow_paths(&runtime, &self.base(), &self.initial_facts, Holder::Object(actor));
        }
        self.has_been_in_tree = true;
        runtime.join(&self.base());
        let Some(mut actor) = self.host() else { return self.come_into_play(&runtime, id) };
        if !self.actor_path.is_empty()
            && !self.base().has_node(&self.actor_path)
            && !runtime.is_editor
        {
            let text = format!(
                "its actor_path \"{}\" leads to no node, so its parent is its actor.",
                self.actor_path
            );
            report::error_at(&self.base(), &text);
        }
        if !self.actor_path.is_empty() && !actor.is_ancestor_of(&self.to_gd()) {
            for (signal, is_inside) in [("tree_entered", true), ("tree_exiting", false)] {
                let listener = self
                    .base()
                    .callable("_actor_moved")
                    .bindv(&varray![id_of(&actor).0 as i64, is_inside]);
                if !actor.is_connected(signal, &listener) {
                    actor.connect(signal, &listener);
                }
            }
        }
        if actor.is_inside_tree() {
            self.come_into_play(&runtime, id);
        }
    }

    fn come_into_play(&self, runtime: &Runtime, id: AgentId) {
        let world = GoapWorld::around(runtime, &self.base());
        self.name_actor(runtime);
        if let Some(binding) = runtime.bindings.borrow_mut().get_mut(id) {
            (binding.in_tree, binding.space) = (true, runtime.note_space(&binding.body));
        }
        runtime.maps.borrow_mut().doubt();
        self.configure();
        self.renew_animation();
        let agent = self.to_gd().upcast();
        let awaiting = runtime.scripts.borrow_mut().functions.take_awaiting(&agent);
        awaiting.into_iter().for_each(|node| runtime.state().world_mut().behavior_changed(node));
        runtime.state().enter(id, world);
        self.pace(id);
    }

    fn pace(&self, id: AgentId) {
        if self.base().is_inside_tree() {
            let (runtime, is_paused) = (runtime(), !self.base().can_process());
            runtime.state().set_paused(id, is_paused);
            if is_paused {
                runtime.halt_actor(id);
            }
        }
    }

    fn is_3d(&self) -> bool {
        self.host().is_some_and(|actor| actor.is_dynamic_class_of::<Node3D>())
    }

    fn settings(&self) -> AgentSettings {
        let is_3d = self.is_3d();
        let algorithm = ALGORITHMS.iter().find(|(name, _)| self.algorithm == *name);
        AgentSettings {
            active: self.active,
            manual: self.manual,
            switch_margin: self.switch_margin,
            min_commit_time: self.min_commit_time,
            retry_delay: self.retry_delay,
            replan_interval: self.replan_interval,
            algorithm: algorithm.map(|&(_, algorithm)| algorithm).unwrap_or_default(),
            weight: self.weight.min(f32::MAX.into()),
            max_expansions: self.max_expansions as u64,
            priority: self.priority,
            speed: if self.speed < 0.0 {
                default_speed(is_3d)
            } else {
                self.speed.min(f32::MAX.into())
            },
            is_3d,
            knows_all_objects: self.knows_all_objects,
            uses_beliefs: self.uses_beliefs,
            behaviors: ids_in(&self.behaviors).collect(),
        }
    }

    /// What `speed` reads as. The editor keeps the -1.
    pub(super) fn speed_shown(&self) -> f64 {
        let is_playing = self.speed < 0.0 && self.base().is_inside_tree() && !runtime().is_editor;
        if is_playing { default_speed(self.is_3d()) } else { self.speed }
    }

    pub(super) fn configure(&self) {
        if let Some((id, _)) = self.link.get() {
            let runtime = runtime();
            runtime.state().configure(id, self.settings());
            if self.manual {
                runtime.halt_actor(id);
            }
        }
    }

    pub(super) fn renew_animation(&self) {
        if let Some((id, _)) = self.link.get().filter(|_| !self.animator_path.is_empty()) {
            runtime().animators.borrow_mut().renew(id);
        }
    }

    /// Whether it takes a turn in each frame.
    pub fn runs_by_itself(&self) -> bool {
        self.active && !self.manual
    }

    pub(super) fn change_map(&self) {
        let Some((id, _)) = self.link.get() else { return };
        let runtime = runtime();
        if let Some(binding) = runtime.bindings.borrow_mut().get_mut(id) {
            binding.layers = self.navigation_layers;
            binding.waypoints =
                self.waypoints.as_ref().and_then(|it| runtime.mirrors.borrow_mut().of(it));
        }
        runtime.state().terrain_changed(id);
    }

    /// Takes in new `initial_facts`. An agent that rests in a pool starts over with them.
    pub(super) fn redeclare(&self) {
        let Some((_, actor)) = self.link.get() else { return };
        let runtime = runtime();
        let rests = self.has_been_in_tree && !(self.active && self.base().is_inside_tree());
        warnings::note_edit();
        if rests || runtime.is_editor {
            self.start_over();
        }
        apply(
            &runtime,
            &self.base(),
            &self.initial_facts,
            Holder::Object(actor),
            Existing::Overwrite,
        );
    }

    /// Forgets all objects, and puts back the initial facts, its own and those of its siblings.
    pub fn start_over(&self) {
        let Some((id, actor)) = self.link.get() else { return };
        let runtime = runtime();
        runtime.state().forget_all(id);
        runtime.state().world_mut().clear_facts(Holder::Object(actor));
        self.declare(&runtime);
        for marker in self.host().iter().flat_map(children::<GoapObject>) {
            marker.bind().declare(&runtime, actor);
        }
    }

    pub(super) fn world_id(&self, runtime: &Runtime) -> WorldId {
        match self.link.get().filter(|_| self.base().is_inside_tree()) {
            Some((id, _)) => runtime.state().world_of(id),
            None => GoapWorld::around(runtime, &self.base()),
        }
    }

    pub(super) fn nodes(
        &self,
        objects: impl Fn(&State, AgentId) -> Vec<ObjectId>,
    ) -> Array<Gd<Node>> {
        let runtime = runtime();
        let state = runtime.state();
        let objects = self.link.get().into_iter().flat_map(|(id, _)| objects(&state, id));
        objects.filter_map(|object| find(state.world().node_of(object)?)).collect()
    }

    pub(super) fn argument<T: Inherits<Node>>(
        this: &Gd<Self>,
        argument: &Variant,
        method: &str,
    ) -> Option<Gd<T>> {
        arguments::node(argument, method)
            .map_err(|text| report::error_at(this.upcast_ref(), &text))
            .ok()
    }

    /// Checks the argument of a method that takes a goal.
    pub(super) fn ask_about(
        this: Gd<Self>,
        goal: &Variant,
        method: &str,
    ) -> Option<(AgentId, Gd<GoapGoal>)> {
        let goal = Self::argument(&this, goal, method)?;
        Some((this.bind().current_id()?, goal))
    }

    /// Checks the argument of a method that takes an object, which need not be in the tree yet.
    pub(super) fn object(this: &Gd<Self>, node: &Variant, method: &str) -> Option<ObjectId> {
        let node = subject(Self::argument(this, node, method)?);
        let runtime = report::is_on_main_thread().then(runtime)?;
        // While a scene is entering the tree, some of its parts have not yet declared their facts.
        if !node.is_node_ready() {
            children::<GoapObject>(&node).for_each(|it| _ = it.bind().attach(&runtime));
            children::<Self>(&node).for_each(|it| _ = it.bind().id());
        }
        Some(runtime.object_for(&node))
    }

    pub(super) fn set_known(this: Gd<Self>, object: &Variant, is_known: bool) {
        if arguments::is_freed(object) {
            return;
        }
        let object = Self::object(&this, object, if is_known { "notice" } else { "forget" });
        if let (Some(object), Some(id)) = (object, this.bind().id()) {
            let runtime = runtime();
            match is_known {
                true => runtime.state().notice(id, object, &*runtime),
                false => runtime.state().forget(id, object),
            }
        }
    }

    pub(super) fn pass_on(this: Gd<Self>, other: &Variant, object: &Variant) -> Option<()> {
        let other = Self::argument::<Self>(&this, other, "share_belief")?;
        let (runtime, agents) = (runtime(), [this.bind().id()?, other.bind().id()?]);
        let object = (!arguments::is_freed(object))
            .then(|| Self::object(&this, object, "share_belief"))??;
        runtime.state().share_belief(agents, object, &*runtime);
        Some(())
    }
}
