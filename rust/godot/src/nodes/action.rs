//! `GoapAction`.

use goap_agent::{ActionSettings, ActionSpec, ActionText, Hooks};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::{behavior, warnings};
use crate::handles::GoapStep;
use crate::report;
use crate::runtime::runtime;
use crate::setters::setters;
use crate::values::position;

/// Something that an agent can do.
///
/// Put it beneath a [GoapAgent], in a subtree among the agent's [member GoapAgent.behaviors], or
/// beneath a [GoapObject], which offers it to every agent. The planner sees only [member requires],
/// [member effects], [member cost] and the targets. It needs no script; to make something happen in
/// the game, override [method _perform]. To walk to the target first, use [SpatialAction].
///
/// In the manual: [Actions](goap-manual:actions).
#[derive(GodotClass)]
#[class(base = Node, init, tool)]
pub struct GoapAction {
    /// Lines such as `n = min(target.n, 5)`. The action's other expressions may use `n`, as may the
    /// lines below it.
    #[export]
    #[var(set)]
    local_values: PackedStringArray,

    /// Expressions that must all hold, such as `holding == null`. They are checked until the step
    /// begins to perform. One on a fact that the step writes must hold until the step ends,
    /// unless the agent's own hooks or sensors make it false.
    #[export]
    #[var(set)]
    requires: PackedStringArray,
    /// Expressions that must hold for as long as the step performs, such as `sees(actor, target)`.
    /// When one fails the step is aborted. A walk goes on until they hold, even within its reach.
    #[export]
    #[var(set)]
    requires_throughout: PackedStringArray,

    /// What it changes, such as `wood += 1`. Every right side reads the facts before the action.
    #[export]
    #[var(set)]
    effects: PackedStringArray,
    /// An expression for its cost. Empty means 1, or for a [SpatialAction] `1 + distance / speed`.
    #[export]
    #[var(set)]
    cost: GString,
    /// If false, no plan uses it.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,

    /// Makes each object in this group a possible target. An object is a node with a [GoapObject].
    #[export_group(name = "Target")]
    #[export]
    #[var(set)]
    target_group: GString,
    /// Makes the node or position that this fact holds the target, such as `home` or `world.exit`.
    #[export]
    #[var(set)]
    target_fact: GString,
    /// An expression for places to try as the target, such as `ring(enemy, 6, 8)` or
    /// `scatter(here, 4, 8)`. Each is moved onto the map. All are tried, whatever
    /// [member max_targets] is, and there may be 256.
    #[export]
    #[var(set)]
    target_points: GString,

    /// How many of the targets that qualify are tried, those of least estimated cost first; 0 for
    /// all. More are tried while no plan is found.
    #[export(range = (0.0, 32.0, or_greater))]
    #[var(set)]
    #[init(val = 8)]
    max_targets: i32,
    /// If true, a plan takes one of the target's places, so that other agents look elsewhere.
    #[export]
    #[var(set)]
    claims_target: bool,

    /// If true, what the step will take from a number of an object or of the world is set aside when
    /// the plan is adopted. Other agents plan with what will be left, so no trip is wasted. The real
    /// number changes only with the effect.
    #[export]
    #[var(set)]
    reserves_amounts: bool,

    /// How many agents must be at the target for the step to perform. Its effects on objects and on
    /// the world apply once, and those on the agent to each. Actions of one name make up a crew.
    /// A much nearer agent relieves one that is still far off. One that nobody joins for 30 seconds, or
    /// for [member timeout], turns to its other goals.
    #[export(range = (1.0, 8.0, or_greater))]
    #[var(set)]
    #[init(val = 1)]
    crew_size: i32,

    /// The seconds that it takes when it has no [method _perform]. With -1 it waits for
    /// `step.succeed()` or `step.fail()`, or until its `=` effects hold. A number may also pass its
    /// value.
    #[export_group(name = "Running")]
    #[export(range = (-1.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    duration: f64,
    /// If true, success writes the effects to the real facts, before [method _stop]. Turn it off
    /// when the game writes them itself.
    #[export]
    #[var(set)]
    #[init(val = true)]
    apply_effects: bool,
    /// If false, a better goal waits until the step has ended.
    #[export]
    #[var(set)]
    #[init(val = true)]
    interruptible: bool,
    /// For how many seconds an agent that has done it may not do it again.
    #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    cooldown: f64,
    /// After how many seconds, with the walk, a step fails; 0 for never.
    #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    timeout: f64,
    /// What the agent's [member GoapAgent.animator_path] plays while the step performs. With no
    /// [member duration] and no [method _perform], the step lasts for one pass of it.
    #[export]
    #[var(set)]
    pub(crate) perform_animation: StringName,

    /// An expression that replaces [member duration], such as `6 / skill`. It is worked out when
    /// the step begins to perform. Below 0 it counts as 0.
    #[export_group(name = "From Facts")]
    #[export]
    #[var(set)]
    duration_from: GString,

    /// An expression that replaces [member cooldown]. It is worked out when the step begins to perform.
    #[export]
    #[var(set)]
    cooldown_from: GString,

    /// An expression that replaces [member SpatialAction.reach], such as `weapon.range`, in the plan
    /// and in the walk. Below 0, or with no answer, it leaves that reach in force.
    #[export]
    #[var(set)]
    reach_from: GString,

    /// An expression that replaces [member GoapAgent.speed] for a [SpatialAction]'s walk, such as
    /// `speed * 2`. It is also what `speed` means in the action's [member cost].
    #[export]
    #[var(set)]
    speed_from: GString,

    pub(crate) lambdas: Vec<Callable>,
    base: Base<Node>,
}

impl GoapAction {
    /// Whether its animation says how long it takes, unless it has a `_perform`.
    pub fn lasts_one_pass(&self) -> bool {
        self.duration == 0.0 && self.duration_from.is_empty() && !self.perform_animation.is_empty()
    }

    /// What it says, but for walking and being offered, which its script and its place decide.
    pub fn spec(&self) -> ActionSpec {
        let has = |hook| self.base().has_method(hook);
        ActionSpec {
            text: ActionText {
                name: behavior::name(&self.base()),
                requires: behavior::lines(&self.requires),
                requires_throughout: behavior::lines(&self.requires_throughout),
                effects: behavior::lines(&self.effects),
                cost: self.cost.to_string(),
                local_values: behavior::lines(&self.local_values),
                duration_from: self.duration_from.to_string(),
                cooldown_from: self.cooldown_from.to_string(),
                reach_from: self.reach_from.to_string(),
                speed_from: self.speed_from.to_string(),
                target_group: self.target_group.to_string(),
                target_fact: self.target_fact.to_string(),
                target_points: self.target_points.to_string(),
                max_targets: self.max_targets as u32,
                claims_target: self.claims_target,
                reserves_amounts: self.reserves_amounts,
                crew_size: self.crew_size as u32,
                lambdas: self.lambdas.len() as u32,
                ..ActionText::default()
            },
            disabled: !self.enabled,
            settings: ActionSettings {
                duration: self.duration,
                apply_effects: self.apply_effects,
                interruptible: self.interruptible,
                cooldown: self.cooldown,
                timeout: self.timeout,
                hooks: Hooks {
                    start: has("_start"),
                    perform: has("_perform") || self.lasts_one_pass(),
                    stop: has("_stop"),
                    walk: false,
                },
            },
        }
    }
}

#[godot_api]
impl INode for GoapAction {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        behavior::notified(self, what);
    }
}

#[godot_api]
impl GoapAction {
    /// The step could not do its work. It has no effects, and is barred on its target for a while.
    #[constant]
    pub const FAILURE: i64 = 0;
    /// The step has done its work.
    #[constant]
    pub const SUCCESS: i64 = 2;
    /// The step goes on, and [method _perform] is called again in the next physics frame.
    #[constant]
    pub const RUNNING: i64 = 3;
    /// The step was no longer wanted or no longer possible. It has no effects.
    #[constant]
    pub const ABORTED: i64 = 4;

    /// Override it to act when a step starts, before any walk. If it writes the action's
    /// [member target_fact], the step walks to that target.
    #[func(virtual, gd_self)]
    #[allow(unused_variables, reason = "help shows the parameters' names")]
    fn start(this: Gd<Self>, step: Gd<GoapStep>) {}

    /// Override it to do the action. It is called each physics frame after arrival, and returns
    /// [constant SUCCESS], [constant FAILURE] or [constant RUNNING]. It may `await`, and is not
    /// called again meanwhile. If the step is aborted or fails, the `await` never resumes.
    #[func(virtual, gd_self)]
    #[allow(unused_variables, reason = "help shows the parameters' names")]
    fn perform(this: Gd<Self>, step: Gd<GoapStep>, delta: f64) -> Variant {
        Variant::nil()
    }

    /// Override it to tidy up. Each [method _start] gets one [method _stop], with the
    /// [param outcome] [constant SUCCESS], [constant FAILURE] or [constant ABORTED]. If the actor
    /// has been freed, `step.actor` is null.
    #[func(virtual, gd_self)]
    #[allow(unused_variables, reason = "help shows the parameters' names")]
    fn stop(this: Gd<Self>, step: Gd<GoapStep>, outcome: i64) {}

    /// Adds a condition in script, such as `func(s): return s.hunger < s.target.food`.
    ///
    /// `s` is a read-only view of the simulated state: the agent's facts, `s.world`, `s.target`,
    /// `s.actor`, `s.here` and `s.speed`. An object in it has its facts, `node` and `position`. The
    /// lambda must be pure. It keeps searches on the main thread, so prefer [member requires].
    #[func]
    fn add_precondition(&mut self, lambda: Callable) {
        if !lambda.is_valid() {
            return report::refuse(self, "add_precondition needs a valid Callable.");
        }
        self.lambdas.push(lambda);
        behavior::changed(self);
    }

    /// Removes all that [method add_precondition] has added.
    #[func(gd_self)]
    fn clear_preconditions(mut this: Gd<Self>) {
        let _dropped_unbound = std::mem::take(&mut this.bind_mut().lambdas);
        behavior::changed(&*this.bind());
    }

    // For `SpatialAction`, whose `reach` has changed.
    #[func]
    fn _reach_changed(&self) {
        behavior::changed(self);
    }

    // For `SpatialAction`, so that an override of `_move` can call `super`.
    #[func]
    fn _walk_towards(step: Gd<GoapStep>, next_position: Variant, delta: f64) {
        let agent = step.bind().owner;
        if let Some(next) = position(&next_position) {
            runtime().walk_towards(agent, next, delta);
        }
    }
}

setters! {
    GoapAction, __godot_GoapAction_Funcs, behavior::changed;
    set_requires(requires: PackedStringArray),
    set_requires_throughout(requires_throughout: PackedStringArray),
    set_effects(effects: PackedStringArray),
    set_cost(cost: GString),
    set_local_values(local_values: PackedStringArray),
    set_duration_from(duration_from: GString),
    set_cooldown_from(cooldown_from: GString),
    set_reach_from(reach_from: GString),
    set_speed_from(speed_from: GString),
    set_enabled(enabled: bool),
    set_target_group(target_group: GString),
    set_target_fact(target_fact: GString),
    set_target_points(target_points: GString),
    set_max_targets(max_targets: i32, 0.0),
    set_claims_target(claims_target: bool),
    set_reserves_amounts(reserves_amounts: bool),
    set_crew_size(crew_size: i32, 1.0),
    set_duration(duration: f64, -1.0),
    set_apply_effects(apply_effects: bool),
    set_interruptible(interruptible: bool),
    set_cooldown(cooldown: f64, 0.0),
    set_timeout(timeout: f64, 0.0),
    set_perform_animation(perform_animation: StringName),
}
