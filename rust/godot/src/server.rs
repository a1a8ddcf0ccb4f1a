//! `GoapServer`.

use goap_agent::NodeId;
use goap_agent::{Holder, Settings};
use godot::prelude::*;

use crate::handles::GoapFacts;
use crate::navigation::check_waypoints;
use crate::nodes::GoapAgent;
use crate::project_settings::{budget, threads};
use crate::runtime::runtime;
use crate::sensing::Watch;
use crate::setters::own_getters;
use crate::{report, save, sensing};

/// The settings and figures that all agents share.
///
/// It is an engine singleton, and needs no autoload. Its defaults are the project settings under
/// `goap/`.
///
/// In the manual: [Performance](goap-manual:performance).
#[derive(GodotClass)]
#[class(init, singleton)]
pub struct GoapServer {
    /// How many threads search for plans. With 0, searches run in slices on the main thread, and no
    /// thread is ever started. Setting -1 picks a number to suit the machine.
    #[var(get, set)]
    worker_threads: PhantomVar<i64>,
    /// How many microseconds of each physics frame may go to scoring, checks, snapshots, path
    /// queries and searches on the main thread. Running steps are outside it.
    #[var(get, set)]
    frame_budget_usec: PhantomVar<i64>,
    /// If true, each frame does all its thinking and ignores the budget, so that the same inputs
    /// give the same game on any number of threads.
    #[var(get, set)]
    deterministic: PhantomVar<bool>,
    /// What `random()` and `scatter` come from. The same seed gives the same numbers, so set it to
    /// `randi()` for a game that differs each time. It is saved.
    #[var(get, set)]
    random_seed: PhantomVar<i64>,

    /// The facts of the world that agents share when no [GoapWorld] is above them. They last
    /// through changes of scene.
    #[var(get, no_set)]
    world: PhantomVar<Option<Gd<GoapFacts>>>,
    base: Base<Object>,
}

own_getters!(GoapServer, __godot_GoapServer_Funcs, get_world: Option<Gd<GoapFacts>>);

fn change(edit: impl FnOnce(&mut Settings)) {
    let runtime = runtime();
    let mut settings = runtime.state().settings();
    edit(&mut settings);
    runtime.state().set_settings(settings);
}

#[godot_api]
impl GoapServer {
    /// Returns figures for a game's own displays and benchmarks.
    ///
    /// `agents`, `running_steps`, `queued_agents` and `running_searches`, which are those for a
    /// first plan on worker threads, are present counts. `searches`,
    /// `searches_on_workers` and `path_queries` are totals since the game began. `think_usec` and
    /// `frame_usec` are what the last physics frame spent on thinking, and on agents in all.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let stats = runtime().state().stats();
        vdict! {
            "agents" => stats.agents as i64,
            "running_steps" => stats.running as i64,
            "queued_agents" => stats.queued as i64,
            "running_searches" => stats.running_searches as i64,
            "searches" => stats.searches as i64,
            "searches_on_workers" => stats.searches_on_workers as i64,
            "path_queries" => stats.path_queries as i64,
            "think_usec" => stats.think_time.as_micros() as i64,
            "frame_usec" => stats.frame_time.as_micros() as i64,
        }
    }

    /// Returns all that the agents, objects and worlds at or beneath the node [param root] know and are
    /// doing.
    ///
    /// It may be called at any moment, even inside a hook or a signal, and the result survives
    /// `JSON.stringify`. The nodes themselves, and their positions and properties, are the game's
    /// to save. With [param with_world] off, the world around [param root] is left out, as a room's
    /// or a chunk's save wants.
    #[func(gd_self)]
    fn save_state(
        _this: Gd<Self>,
        root: Variant,
        #[opt(default = true)] with_world: bool,
    ) -> VarDictionary {
        save::save(&root, with_world)
    }

    /// Puts back what [method save_state] returned. Restore the game's own nodes and positions
    /// first, and spawn those that have no name of their own in the order that they had.
    ///
    /// A step that is running now is aborted, and one that was running then starts again from where
    /// it was. Nodes that are missing are skipped with a warning. A save that is damaged
    /// (`ERR_INVALID_DATA`), newer (`ERR_FILE_UNRECOGNIZED`) or of other nodes altogether
    /// (`ERR_DOES_NOT_EXIST`) is refused with a message, and changes nothing.
    #[func(gd_self)]
    fn load_state(_this: Gd<Self>, root: Variant, data: Variant) -> godot::global::Error {
        save::load(&root, &data)
    }

    /// Makes a noise or the like where the node [param source] is. Each [GoapStimulusSensor] of that
    /// [param kind] hears it, if its actor is in the same world and within [param radius]. The node
    /// may be freed at once.
    #[func(gd_self)]
    fn emit_stimulus(_this: Gd<Self>, source: Variant, kind: StringName, radius: f64) {
        if let Err(text) = sensing::emit_stimulus(&source, &kind, radius) {
            report::error(&format!("GoapServer.{text}"));
        }
    }

    /// Says that the graph or grid [param waypoints] has been changed. A game need not call it. One that
    /// does must call it after every change, since from then on the addon no longer looks for
    /// changes of that map, which saves time in each frame and in each [method GoapAgent.advance].
    #[func(gd_self)]
    fn waypoints_changed(_this: Gd<Self>, waypoints: Option<Gd<RefCounted>>) {
        match waypoints.map(|it| check_waypoints(&it).map(|()| it)) {
            Some(Ok(mut it)) => runtime().mirrors.borrow_mut().report(&mut it),
            Some(Err(text)) => report::error(&format!("GoapServer.waypoints_changed: {text}")),
            None => {
                report::error("GoapServer.waypoints_changed needs a graph or a grid, and got null.")
            }
        }
    }

    // For the sensors of groups, which pass nodes by their ids.
    #[func(gd_self)]
    fn _find_near(
        _this: Gd<Self>,
        agent: Gd<GoapAgent>,
        group: StringName,
        radius: f64,
    ) -> PackedInt64Array {
        let (runtime, id) = (runtime(), agent.bind().id());
        let actor = id.and_then(|id| {
            Some(runtime.bindings.borrow().get(id).filter(|it| it.in_tree)?.body.clone())
        });
        let near = actor.and_then(|it| {
            runtime.neighbors.borrow_mut().near(&runtime, (&agent, &it), &group, radius)
        });
        near.unwrap_or_default().into_iter().map(|it| it.0 as i64).collect()
    }

    #[func(gd_self)]
    fn _remember(
        _this: Gd<Self>,
        agent: Gd<GoapAgent>,
        sensor: i64,
        group: StringName,
        sensed: PackedInt64Array,
        span: f64,
        delta: f64,
    ) {
        let sensed: Vec<_> = sensed.as_slice().iter().map(|&it| NodeId(it as u64)).collect();
        let (id, sensor) = (agent.bind().id(), NodeId(sensor as u64));
        id.and_then(|id| {
            runtime().remember(id, &Watch { sensor, group: &group, span, delta, sensed: &sensed })
        });
    }

    #[func]
    fn get_worker_threads(&self) -> i64 {
        runtime().state().settings().worker_threads as i64
    }

    #[func]
    fn set_worker_threads(&mut self, count: i64) {
        change(|settings| settings.worker_threads = threads(count));
    }

    #[func]
    fn get_frame_budget_usec(&self) -> i64 {
        runtime().state().settings().frame_budget.as_micros() as i64
    }

    #[func]
    fn set_frame_budget_usec(&mut self, usec: i64) {
        change(|settings| settings.frame_budget = budget(usec));
    }

    #[func]
    fn get_random_seed(&self) -> i64 {
        runtime().state().world().random_seed()
    }

    #[func]
    fn set_random_seed(&mut self, seed: i64) {
        runtime().state().set_random_seed(seed);
    }

    #[func]
    fn get_deterministic(&self) -> bool {
        runtime().state().settings().deterministic
    }

    #[func]
    fn set_deterministic(&mut self, deterministic: bool) {
        change(|settings| settings.deterministic = deterministic);
    }

    #[func(gd_self, rename = get_world)]
    fn world_facts(_this: Gd<Self>) -> Option<Gd<GoapFacts>> {
        let world = runtime().state().world().default_world();
        Some(GoapFacts::of(Holder::World(world)))
    }
}
