//! Where the engine calls the addon: each physics frame, deferred calls, signals and monitors.
//!
//! They are static methods of a plain object, so that nothing is bound while script runs, and no
//! callable outlives the library.

use std::cell::{Cell, OnceCell};

use goap_agent::{AgentId, NodeId};
use godot::classes::{Engine, Performance};
use godot::prelude::*;
use slotmap::{Key, KeyData};

use crate::runtime::{existing, runtime};
use crate::values::{position, to_3d};

const MONITORS: [&str; 6] =
    ["agents", "running_steps", "queued_agents", "searches", "think_time_ms", "frame_time_ms"];

#[derive(GodotClass)]
#[class(base = Object, init, internal, tool)]
struct GoapCallbacks;

#[godot_api]
impl GoapCallbacks {
    #[func]
    fn frame() {
        let runtime = runtime();
        let Some(root) = runtime.tree().and_then(|tree| tree.get_root()) else { return };
        let delta = root.get_physics_process_delta_time();
        runtime.last_parent.set(None);
        runtime.refresh_maps(true);
        runtime.squeezes.borrow_mut().end_those_apart();
        runtime.notice_edited_lists();
        let time_scale = Engine::singleton().get_time_scale();
        runtime.neighbors.borrow_mut().set_in_frame(true);
        runtime.rays.borrow_mut().set_in_frame(true);
        runtime.request(move |session| session.frame(delta, time_scale));
        runtime.neighbors.borrow_mut().set_in_frame(false);
        runtime.rays.borrow_mut().set_in_frame(false);
        runtime.animate_frame();
    }

    #[func]
    fn settle() {
        if let Some(runtime) = existing() {
            runtime.request(|_| {});
            // The calls that are deferred by now may bring back an agent that has left the tree.
            runtime.callbacks.object().clone().call_deferred("end_frame", &[]);
        }
    }

    #[func]
    fn end_frame() {
        if let Some(runtime) = existing() {
            runtime.callbacks.is_settling.set(false);
            runtime.request(|session| session.stop_departed());
            if runtime.state().stats().agents == 0 {
                let _dropped_unborrowed = runtime.awaits.borrow_mut().sweep();
            }
        }
    }

    /// The signal that a hook awaits has come.
    #[func]
    fn resumed(arguments: VarArray, call: i64) {
        runtime().resume(call as u64, &arguments);
    }

    /// A goal, action or sensor has another script.
    #[func]
    fn script_changed(node: i64) {
        if let Some(runtime) = existing() {
            runtime.state().world_mut().behavior_changed(NodeId(node as u64));
        }
    }

    /// A node that a fact holds has left the tree.
    #[func]
    fn exited(node: i64) {
        if let Some(runtime) = existing() {
            runtime.state().world_mut().doubt(NodeId(node as u64));
        }
    }

    /// A navigation agent has worked out a velocity that avoids the others.
    #[func]
    fn avoided(velocity: Variant, agent: i64) {
        let agent = AgentId::from(KeyData::from_ffi(agent as u64));
        if let Some(gait) =
            runtime().bindings.borrow_mut().get_mut(agent).and_then(|it| it.gait.as_mut())
        {
            gait.passing.safe = position(&velocity).map(to_3d);
        }
    }

    #[func]
    fn monitor(index: u8) -> f64 {
        let stats = runtime().state().stats();
        let counts = [stats.agents, stats.running, stats.queued, stats.searches as usize];
        let times = [stats.think_time, stats.frame_time].map(|time| time.as_secs_f64() * 1000.0);
        counts.map(|count| count as f64).into_iter().chain(times).nth(index.into()).unwrap_or(0.0)
    }
}

#[derive(Default)]
pub struct EngineCallbacks {
    object: OnceCell<Gd<GoapCallbacks>>,
    tree: Cell<Option<Gd<SceneTree>>>,
    is_settling: Cell<bool>,
}

impl EngineCallbacks {
    fn object(&self) -> &Gd<GoapCallbacks> {
        self.object.get_or_init(GoapCallbacks::new_alloc)
    }

    pub fn start(&self, mut tree: Gd<SceneTree>) {
        tree.connect("physics_frame", &self.object().callable("frame"));
        self.tree.set(Some(tree));
        for (index, name) in (0u8..).zip(MONITORS) {
            let callable = self.object().callable("monitor").bindv(&varray![index]);
            Performance::singleton().add_custom_monitor(&format!("goap/{name}"), &callable);
        }
    }

    pub fn stop(&self) {
        let Some(mut tree) = self.tree.take().filter(Gd::is_instance_valid) else { return };
        tree.disconnect("physics_frame", &self.object().callable("frame"));
        for name in MONITORS {
            Performance::singleton().remove_custom_monitor(&format!("goap/{name}"));
        }
    }

    pub fn free(&self) {
        if let Some(object) = self.object.get() {
            object.clone().free();
        }
    }

    pub fn settle_soon(&self) {
        if !self.is_settling.replace(true) {
            self.object().clone().call_deferred("settle", &[]);
        }
    }

    pub fn on_resumed(&self, call: u64) -> Callable {
        self.object().callable("resumed").bindv(&varray![call as i64])
    }

    pub fn on_script_changed(&self, node: NodeId) -> Callable {
        self.object().callable("script_changed").bindv(&varray![node.0 as i64])
    }

    pub fn on_exited(&self, node: NodeId) -> Callable {
        self.object().callable("exited").bindv(&varray![node.0 as i64])
    }

    pub fn on_avoided(&self, agent: AgentId) -> Callable {
        self.object().callable("avoided").bindv(&varray![agent.data().as_ffi() as i64])
    }
}
