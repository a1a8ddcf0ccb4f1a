//! `GoapAgent`, as script sees it.

use std::cell::{Cell, OnceCell};

use goap_agent::{AgentId, AgentSettings, Cause, Holder, NoPlan, Plan, account};
use goap_planner::embed::{ALGORITHMS, ObjectId, Value};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::{GoapAction, GoapGoal, behavior, warnings};
use crate::arguments::Optional;
use crate::handles::{GoapFacts, GoapPlan, GoapStep};
use crate::navigation::check_waypoints;
use crate::runtime::runtime;
use crate::setters::{own_getters, own_setters, setters, untyped};
use crate::tree::{actor_of, find, id_of, note_actor_path, subject};
use crate::{arguments, report};

/// The mind of an actor: its parent, or the node at [member actor_path].
///
/// It pursues the best of the [GoapGoal]s beneath it, with plans made of the [GoapAction]s beneath
/// it and those that smart objects offer.
///
/// In the manual: [Agents](goap-manual:agents).
#[derive(GodotClass)]
#[class(base = Node, init, tool)]
pub struct GoapAgent {
    /// The facts that the agent starts with. A [NodePath] stands for the node that it leads to.
    #[export]
    #[var(set)]
    pub(crate) initial_facts: VarDictionary,
    /// The path of the node that it moves and whose facts it has, if that is not its parent.
    #[export]
    #[var(set)]
    pub(super) actor_path: NodePath,
    /// More subtrees whose goals, actions and sensors it uses, so that a crowd can share one set.
    #[export]
    #[var(get, set)]
    pub(super) behaviors: Array<Gd<Node>>,
    /// False aborts its step and frees its claims, as leaving the tree does. True starts afresh,
    /// with the facts and knowledge that it had.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) active: bool,
    /// If true, nothing happens between calls to [method advance], as a turn-based game wants.
    #[export]
    #[var(set)]
    pub(super) manual: bool,
    /// If false, it plans only with the objects that it has been told to [method notice].
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) knows_all_objects: bool,

    /// If true, and [member knows_all_objects] is off, it plans with each object's place and facts
    /// as it last noticed them, even if the object has since changed, moved or gone. It looks afresh
    /// on [method notice], and when it arrives.
    #[export]
    #[var(set)]
    pub(super) uses_beliefs: bool,

    /// By how much a goal's utility must exceed that of the current goal to take over.
    #[export_group(name = "Choosing")]
    #[export(range = (0.0, 1.0, 0.001, or_greater))]
    #[var(set)]
    #[init(val = AgentSettings::default().switch_margin)]
    pub(super) switch_margin: f64,
    /// For how many seconds a step runs before another goal may interrupt it.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    pub(super) min_commit_time: f64,
    /// For how many seconds a goal with no plan, or an action that failed on a target, is left alone.
    /// The wait grows while nothing changes, and ends at once when what the goal lacked comes true.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = AgentSettings::default().retry_delay)]
    pub(super) retry_delay: f64,

    /// How it searches. `auto` finds the cheapest plan where that is quick, and otherwise starts on a
    /// first plan and takes cheaper ones as it goes. `greedy` keeps that first plan. `astar`,
    /// `dijkstra` and `backward` find the cheapest plan or none, `weighted` one within
    /// [member weight] of it, and `anytime` a quick one that it refines during
    /// [member min_commit_time].
    #[export_group(name = "Searching")]
    #[export]
    #[var(set, hint = ENUM, hint_string = "auto,greedy,astar,dijkstra,weighted,anytime,backward")]
    #[init(val = "auto".into())]
    pub(super) algorithm: GString,
    /// How many times the cheapest plan's cost a `weighted` search may settle for.
    #[export(range = (1.0, 5.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = AgentSettings::default().weight)]
    pub(super) weight: f64,
    /// After how many expanded states a search gives up.
    #[export(range = (1.0, 100_000.0, or_greater))]
    #[var(set)]
    #[init(val = AgentSettings::default().max_expansions as i32)]
    pub(super) max_expansions: i32,
    /// Every this many seconds it looks for a cheaper plan than the one that it follows; 0 for never.
    /// For a clear gain it changes at once, even in the middle of a walk.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    pub(super) replan_interval: f64,
    /// When more agents want to think than a frame allows, higher goes first. None waits for ever.
    #[export]
    #[var(set)]
    pub(super) priority: i32,

    /// How fast it walks, in pixels or metres a second. -1 means 100 in 2D and 3 in 3D.
    #[export_group(name = "Walking")]
    #[export(range = (-1.0, 500.0, 0.01, or_greater))]
    #[var(get, set)]
    #[init(val = -1.0)]
    pub(super) speed: f64,
    /// The navigation layers that its paths may use.
    #[export(flags_2d_navigation)]
    #[var(set)]
    #[init(val = 1)]
    pub(super) navigation_layers: u32,
    /// Turns the actor towards where it walks, and then to its target. Its front is +X in 2D, and
    /// -Z in 3D.
    #[export]
    #[var(set)]
    pub(super) faces_travel: bool,
    /// An [AStar2D], [AStar3D] or [AStarGrid2D] to walk along, in place of the navigation mesh. A
    /// target can be reached if it is in an open cell, or a point or connection lies within reach.
    #[var(set, usage_flags = [NONE])]
    pub(super) waypoints: Option<Gd<RefCounted>>,

    /// The [AnimationPlayer], [AnimationTree], [AnimatedSprite2D] or [AnimatedSprite3D] that plays
    /// its animations. A tree needs a state machine as its root, and the names are then its states.
    #[export_group(name = "Animation")]
    #[export]
    #[var(
        set,
        hint = NODE_PATH_VALID_TYPES,
        hint_string = "AnimationPlayer,AnimationTree,AnimatedSprite2D,AnimatedSprite3D"
    )]
    pub(crate) animator_path: NodePath,
    /// What it plays while it neither walks nor performs a [member GoapAction.perform_animation].
    #[export]
    #[var(set)]
    pub(crate) idle_animation: StringName,
    /// What it plays while it walks.
    #[export]
    #[var(set)]
    pub(crate) walk_animation: StringName,

    /// Its parent, or the node at [member actor_path].
    #[var(get, no_set, usage_flags = [NONE])]
    actor: PhantomVar<Option<Gd<Node>>>,
    /// Its live facts: `agent.facts.hunger += 1`.
    #[var(get, no_set, usage_flags = [NONE])]
    facts: PhantomVar<Option<Gd<GoapFacts>>>,
    /// The live facts of its world: `agent.world["alarm"] = true`.
    #[var(get, no_set, usage_flags = [NONE])]
    world: PhantomVar<Option<Gd<GoapFacts>>>,
    /// The goal that it pursues; null when it is idle or follows an order.
    #[var(get, no_set, usage_flags = [NONE])]
    current_goal: PhantomVar<Option<Gd<GoapGoal>>>,
    /// The plan that it follows; null when it has none.
    #[var(get, no_set, usage_flags = [NONE])]
    current_plan: PhantomVar<Option<Gd<GoapPlan>>>,
    /// The step that it runs; null between steps.
    #[var(get, no_set, usage_flags = [NONE])]
    current_step: PhantomVar<Option<Gd<GoapStep>>>,

    pub(super) link: Cell<Option<(AgentId, ObjectId)>>,
    pub(super) has_been_in_tree: bool,
    pub(super) has_lent_behaviors: Cell<bool>,
    pub(super) facts_handle: OnceCell<Gd<GoapFacts>>,
    base: Base<Node>,
}

own_setters!(GoapAgent, __godot_GoapAgent_Funcs, set_initial_facts: VarDictionary, set_active: bool, set_behaviors: Array<Gd<Node>>);
own_getters!(GoapAgent, __godot_GoapAgent_Funcs, get_facts: Option<Gd<GoapFacts>>, get_world: Option<Gd<GoapFacts>>);

#[godot_api]
impl INode for GoapAgent {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = warnings::of(self);
        if self.uses_beliefs && self.knows_all_objects {
            warnings
                .push("uses_beliefs does nothing while knows_all_objects is on. Turn that off.");
        }
        warnings
    }

    fn on_notification(&mut self, what: NodeNotification) {
        report::holding(self, |this| this.notified(what));
    }

    // A running agent reads out the default speed, which must not be packed in place of the -1.
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "speed" && self.speed_shown() != self.speed {
            property.usage = PropertyUsageFlags::EDITOR;
        }
    }
}

#[godot_api]
impl GoapAgent {
    /// Emitted when it takes up a goal, and with null when it lets one go for none.
    #[signal]
    fn goal_changed(goal: Option<Gd<GoapGoal>>);
    /// Emitted between steps, when the real facts meet the conditions of the goal that it pursued.
    #[signal]
    fn goal_achieved(goal: Gd<GoapGoal>);
    /// Emitted when it adopts a plan.
    #[signal]
    fn plan_found(plan: Gd<GoapPlan>);
    /// Emitted when a search for a goal ends with no plan. [param reason] is the root cause.
    #[signal]
    fn plan_failed(goal: Gd<GoapGoal>, reason: GString);
    /// Emitted after the action's `_start`, before any walk.
    #[signal]
    fn step_started(step: Gd<GoapStep>);
    /// Emitted when a step is about to perform: at the end of its walk, or if it has none, right
    /// after [signal step_started].
    #[signal]
    fn step_arrived(step: Gd<GoapStep>);
    /// Emitted after the action's `_stop`. [param outcome] is [constant GoapAction.SUCCESS],
    /// [constant GoapAction.FAILURE] or [constant GoapAction.ABORTED].
    #[signal]
    fn step_stopped(step: Gd<GoapStep>, outcome: i64);
    /// Emitted when its actor has gone through the object [param from], and stands at [param to].
    /// See [member GoapObject.portal_to].
    #[signal]
    fn portal_crossed(from: Gd<Node>, to: Gd<Node>);

    /// Emitted once for each [method order_action]: when the action has succeeded, or else with the
    /// [param reason] why it will not.
    #[signal]
    fn order_ended(succeeded: bool, reason: GString);

    /// Has it do the [GoapAction] [param action] before any goal, and plan whatever that needs first.
    /// [param target] is a node or a position, and with null the action chooses. It takes the target's
    /// place from another agent if it must. A new order replaces the last.
    #[func(gd_self)]
    fn order_action(
        this: Gd<Self>,
        action: Variant,
        #[opt(default = Optional::default())] target: Optional,
    ) {
        let Optional(target) = target;
        let Some(action) = Self::argument::<GoapAction>(&this, &action, "order_action") else {
            return;
        };
        let target = match crate::values::position(&target) {
            Some(position) => Some(Value::Position(position)),
            None if target.get_type() == VariantType::NIL => Some(Value::Null),
            None => Self::object(&this, &target, "order_action").map(Value::Object),
        };
        let (id, action) = (this.bind().current_id(), id_of(&action));
        if let Some((id, target)) = id.zip(target) {
            runtime().request(move |session| session.order(id, action, target));
        }
    }

    /// Ends the order that [method order_action] gave, if it has one, and aborts the step for it.
    #[func(gd_self)]
    fn cancel_order(this: Gd<Self>) {
        let Some(id) = this.bind().id() else { return };
        runtime().request(move |session| session.cancel_order(id));
    }

    /// Searches for a plan for the [GoapGoal] [param goal] at once, whatever its utility, and changes nothing.
    #[func(gd_self)]
    fn plan_now(this: Gd<Self>, goal: Variant) -> Option<Gd<GoapPlan>> {
        let (id, goal) = Self::ask_about(this, &goal, "plan_now")?;
        let (runtime, goal) = (runtime(), id_of(&goal));
        runtime.doubt_waypoints(id);
        let plan = runtime.consult(|session| session.plan_now(id, goal));
        let plan = plan.unwrap_or_else(|| Plan::none(goal, &NoPlan::TooDeep));
        Some(GoapPlan::of(&plan, plan.steps.iter().map(|step| GoapStep::of(&runtime, id, step))))
    }

    /// Returns a sentence on why [param goal] is or is not being pursued, with the root cause.
    #[func(gd_self)]
    fn explain(this: Gd<Self>, goal: Variant) -> String {
        let Some((id, goal)) = Self::ask_about(this, &goal, "explain") else {
            return String::new();
        };
        let name = behavior::name(goal.upcast_ref());
        runtime().doubt_waypoints(id);
        runtime()
            .consult(|session| account(session, id, id_of(&goal)).words(&name))
            .unwrap_or_else(|| NoPlan::TooDeep.to_string())
    }

    /// Returns the kind of reason that [method explain] gives for [param goal], as a name that never
    /// changes, such as `&"no_path"`, `&"claimed"` or `&"outscored"`. It is `&""` while the goal is
    /// pursued and nothing is in its way. The manual's page on debugging lists them all.
    #[func(gd_self)]
    fn get_cause(this: Gd<Self>, goal: Variant) -> StringName {
        let Some((id, goal)) = Self::ask_about(this, &goal, "get_cause") else {
            return StringName::default();
        };
        runtime().doubt_waypoints(id);
        let cause = runtime().consult(|session| account(session, id, id_of(&goal)).cause());
        cause.unwrap_or(Some(Cause::Error)).map_or("", Cause::name).into()
    }

    /// Returns the utility that [param goal] has for it now, after the curve, even if the goal is
    /// met or invalid. It is 0 if it has no answer, or if the goal is not one of the agent's.
    #[func(gd_self)]
    fn get_utility(this: Gd<Self>, goal: Variant) -> f64 {
        let Some((id, goal)) = Self::ask_about(this, &goal, "get_utility") else { return 0.0 };
        runtime().consult(|session| session.utility(id, id_of(&goal))).flatten().unwrap_or(0.0)
    }

    /// Returns its goals: its own, then those of its [member behaviors].
    #[func(gd_self)]
    fn get_goals(this: Gd<Self>) -> Array<Gd<GoapGoal>> {
        let id = this.bind().current_id();
        let goals = id.and_then(|id| runtime().consult(|session| session.goals(id)));
        goals.into_iter().flatten().filter_map(find).collect()
    }

    /// Makes it search again for its goal, and at once for those that had no plan. Changes of fact
    /// need no such call.
    #[func]
    fn replan(&self) {
        if let Some(id) = self.id() {
            runtime().state().replan(id);
        }
    }

    /// Moves it on by [param delta] seconds: it senses, decides, and runs one step for that long.
    /// It is meant for a [member manual] agent, and waits for its searches.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, delta: f64) {
        if !(delta.is_finite() && delta >= 0.0) {
            let text = format!("advance needs a delta of 0 or more, and got {delta}.");
            return report::error_at(this.upcast_ref(), &text);
        }
        let Some(id) = this.bind().current_id() else { return };
        let runtime = runtime();
        runtime.refresh_maps(false);
        runtime.doubt_waypoints(id).inspect(|it| _ = runtime.note_map(it.read_if_doubted()));
        runtime.request(move |session| session.advance(id, delta));
    }

    /// Returns it to how it began, for an agent from a pool: its step is aborted, its facts are its
    /// [member initial_facts] again, and it forgets objects, claims, cooldowns and failures.
    #[func(gd_self)]
    fn reset(this: Gd<Self>) {
        let Some(id) = this.bind().id() else { return };
        let runtime = runtime();
        runtime.state().reset(id);
        // Outside a hook this runs `_stop`, whose writes must not outlive the reset.
        runtime.request(|_| {});
        if this.is_instance_valid() {
            this.bind().start_over();
        }
    }

    /// Returns the live facts of an object or of another agent, given its node or its parent.
    #[func(gd_self)]
    fn facts_of(this: Gd<Self>, node: Variant) -> Option<Gd<GoapFacts>> {
        Self::object(&this, &node, "facts_of").map(|id| GoapFacts::of(Holder::Object(id)))
    }

    /// Lets it plan with the node [param object], when [member knows_all_objects] is off. A node that
    /// has been freed is ignored.
    #[func(gd_self)]
    fn notice(this: Gd<Self>, object: Variant) {
        Self::set_known(this, &object, true);
    }

    /// Undoes [method notice]. A plan that needs the object is given up.
    #[func(gd_self)]
    fn forget(this: Gd<Self>, object: Variant) {
        Self::set_known(this, &object, false);
    }

    /// Makes the [GoapAgent] [param other_agent] notice [param object] as this one last did: in the
    /// same place, with the same facts and as long ago. It does nothing if this agent has not noticed
    /// the object, or if the other has done so more lately.
    #[func(gd_self)]
    fn share_belief(this: Gd<Self>, other_agent: Variant, object: Variant) {
        Self::pass_on(this, &other_agent, &object);
    }

    /// Returns whether it has noticed [param object], and not forgotten it since.
    #[func]
    fn has_noticed(&self, object: Variant) -> bool {
        let (Some((id, _)), Ok(object)) = (self.link.get(), object.try_to()) else { return false };
        let runtime = runtime();
        let state = runtime.state();
        state.world().object_of(id_of(&subject(object))).is_some_and(|it| state.has_noticed(id, it))
    }

    /// Returns the objects that it has noticed.
    #[func]
    fn get_noticed(&self) -> Array<Gd<Node>> {
        self.nodes(|state, id| state.known(id).map(|it| it.0).collect())
    }

    /// Returns the objects in which it holds a place.
    #[func]
    fn get_claims(&self) -> Array<Gd<Node>> {
        self.nodes(|state, id| state.claims(id).to_vec())
    }

    #[func]
    fn get_actor(&self) -> Option<Gd<Node>> {
        actor_of(&self.to_gd().upcast())
    }

    #[func]
    fn set_actor_path(&mut self, path: NodePath) {
        note_actor_path(id_of(&self.to_gd()), &path);
        self.actor_path = path;
        report::holding(self, Self::change_actor);
    }

    // For the signals of an actor that is not above it.
    #[func]
    fn _actor_moved(&self, actor: i64, is_inside: bool) {
        self.follow_actor(goap_agent::NodeId(actor as u64), is_inside);
    }

    #[func]
    fn set_faces_travel(&mut self, value: bool) {
        self.faces_travel = value;
        self.send_facing();
    }

    #[func(gd_self, rename = get_facts)]
    fn own_facts(this: Gd<Self>) -> Option<Gd<GoapFacts>> {
        let this = report::is_on_main_thread().then(|| this.bind())?;
        let (_, actor) = this.id().and(this.link.get())?;
        Some(this.facts_handle.get_or_init(|| GoapFacts::of(Holder::Object(actor))).clone())
    }

    #[func(gd_self, rename = get_world)]
    fn world_facts(this: Gd<Self>) -> Option<Gd<GoapFacts>> {
        report::is_on_main_thread()
            .then(|| GoapFacts::of(Holder::World(this.bind().world_id(&runtime()))))
    }

    #[func]
    fn get_current_goal(&self) -> Option<Gd<GoapGoal>> {
        find(runtime().state().current_goal(self.link.get()?.0)?)
    }

    #[func]
    fn get_current_plan(&self) -> Option<Gd<GoapPlan>> {
        let (runtime, id) = (runtime(), self.link.get()?.0);
        let plan = runtime.state().current_plan(id)?.clone();
        Some(runtime.plan_handle(id, &plan))
    }

    #[func]
    fn get_current_step(&self) -> Option<Gd<GoapStep>> {
        let (runtime, id) = (runtime(), self.link.get()?.0);
        let step = runtime.state().current_step(id)?.clone();
        Some(runtime.step_handle(id, &step))
    }

    #[func]
    fn get_behaviors(&self) -> Array<Gd<Node>> {
        self.watch_behaviors();
        self.behaviors.clone()
    }

    /// In a game it is the speed in use, so that script can multiply it.
    #[func]
    fn get_speed(&self) -> f64 {
        self.speed_shown()
    }

    #[func(rename = set_initial_facts)]
    fn declare_facts(&mut self, facts: AnyDictionary) {
        self.initial_facts = untyped(facts);
        report::holding(self, |this| this.redeclare());
    }

    // It runs `_stop`, which may free this node.
    #[func(gd_self, rename = set_active)]
    fn set_active_unbound(mut this: Gd<Self>, value: bool) {
        this.bind_mut().active = value;
        this.bind().configure();
        if this.bind().link.get().is_some() {
            runtime().request(|_| {});
        }
    }

    #[func]
    fn set_algorithm(&mut self, value: GString) {
        if ALGORITHMS.iter().all(|(name, _)| value != *name) {
            let names = ALGORITHMS.map(|(name, _)| name).join(", ");
            let text = format!("there is no algorithm \"{value}\". Choose from {names}.");
            return report::refuse(self, &text);
        }
        self.algorithm = value;
        self.configure();
    }

    #[func]
    fn set_waypoints(&mut self, value: Option<Gd<RefCounted>>) {
        if let Some(Err(text)) = value.as_ref().map(check_waypoints) {
            return report::refuse(self, &text);
        }
        self.waypoints = value;
        self.change_map();
    }

    #[func]
    fn set_navigation_layers(&mut self, value: u32) {
        self.navigation_layers = value;
        self.change_map();
    }

    #[func(rename = set_behaviors)]
    fn set_any_behaviors(&mut self, value: AnyArray) {
        match arguments::nodes(value, "behaviors") {
            Ok(nodes) => self.behaviors = nodes,
            Err(text) => return report::refuse(self, &text),
        }
        self.watch_behaviors();
        self.configure();
    }
}

setters! {
    GoapAgent, __godot_GoapAgent_Funcs, GoapAgent::configure;
    set_manual(manual: bool),
    set_knows_all_objects(knows_all_objects: bool),
    set_uses_beliefs(uses_beliefs: bool),
    set_switch_margin(switch_margin: f64, 0.0),
    set_min_commit_time(min_commit_time: f64, 0.0),
    set_retry_delay(retry_delay: f64, 0.0),
    set_replan_interval(replan_interval: f64, 0.0),
    set_weight(weight: f64, 1.0),
    set_max_expansions(max_expansions: i32, 1.0),
    set_priority(priority: i32),
    set_speed(speed: f64, -1.0),
}

setters! {
    GoapAgent, __godot_GoapAgent_Funcs, GoapAgent::renew_animation;
    set_animator_path(animator_path: NodePath),
    set_idle_animation(idle_animation: StringName),
    set_walk_animation(walk_animation: StringName),
}
