//! `GoapGoal`.

use std::cell::Cell;

use goap_agent::{GoalSpec, GoalText, NodeId, Takeover};
use godot::classes::Curve;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::{GoapAgent, behavior, warnings};
use crate::setters::{own_setters, setters};
use crate::tree::id_of;
use crate::{arguments, report};

/// A state that an agent wants.
///
/// Put it beneath a [GoapAgent], or in a subtree among the agent's [member GoapAgent.behaviors].
/// The agent pursues the valid, unmet goal of highest positive utility that has a plan.
///
/// In the manual: [Goals](goap-manual:goals).
#[derive(GodotClass)]
#[class(base = Node, init, tool)]
pub struct GoapGoal {
    /// Expressions that must all hold for the goal to be met, such as `hunger <= 2`. With
    /// `shelved > initial(shelved)` it is never met for long, and so repeats.
    #[export]
    #[var(set)]
    conditions: PackedStringArray,
    /// Expressions that must all hold for the goal to be considered.
    #[export]
    #[var(set)]
    valid_when: PackedStringArray,
    /// An expression for how much the goal is wanted, such as `hunger / 10`. At 0 or less it is not
    /// pursued. Script may override [method _get_utility] instead.
    #[export]
    #[var(set)]
    #[init(val = "1".into())]
    utility: GString,
    /// Reshapes the utility, which is looked up along the curve.
    #[export]
    #[var(set)]
    pub(crate) curve: Option<Gd<Curve>>,
    /// If false, no agent pursues it.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// When it replaces the agent's current goal, which it outscores: [constant TAKEOVER_BY_MARGIN],
    /// [constant TAKEOVER_AT_ONCE] or [constant TAKEOVER_AFTER_GOAL].
    #[export]
    #[var(set, hint = ENUM, hint_string = "By Margin,At Once,After Goal")]
    takeover_mode: i64,

    /// For how many seconds an agent that has achieved it leaves it alone.
    #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    cooldown: f64,
    /// The most steps that a plan for it may have; 0 for any number.
    #[export(range = (0.0, 32.0, or_greater))]
    #[var(set)]
    max_steps: i32,
    /// If true, and it has no plan, the agent follows the plan that comes closest. Finishing that
    /// does not achieve the goal.
    #[export]
    #[var(set)]
    allow_partial: bool,
    /// Its plans use only these actions, and those beneath these nodes. If it is empty they use all.
    #[export]
    #[var(get, set)]
    allowed_actions: Array<Gd<Node>>,
    /// Whether script has that array, and so may fill it at any time.
    has_lent_actions: Cell<bool>,
    base: Base<Node>,
}

own_setters!(GoapGoal, __godot_GoapGoal_Funcs, set_allowed_actions: Array<Gd<Node>>);

impl GoapGoal {
    /// A freed node still counts, so that a goal never gains actions by losing its last one.
    pub fn allowed_roots(&self) -> Vec<NodeId> {
        let entries: &AnyArray = &self.allowed_actions;
        let root = |entry: Variant| match arguments::is_freed(&entry) {
            true => Some(NodeId(0)),
            false => entry.try_to().ok().map(|node: Gd<Node>| id_of(&node)),
        };
        entries.iter_shared().filter_map(root).collect()
    }

    pub fn spec(&self) -> GoalSpec {
        GoalSpec {
            text: GoalText {
                name: behavior::name(&self.base()),
                conditions: behavior::lines(&self.conditions),
                valid_when: behavior::lines(&self.valid_when),
                utility: self.utility.to_string(),
                max_steps: self.max_steps as u32,
                allow_partial: self.allow_partial,
            },
            disabled: !self.enabled,
            cooldown: self.cooldown,
            takeover: match self.takeover_mode {
                Self::TAKEOVER_AT_ONCE => Takeover::AtOnce,
                Self::TAKEOVER_AFTER_GOAL => Takeover::AfterGoal,
                _ => Takeover::ByMargin,
            },
            scripted: self.base().has_method("_get_utility"),
            has_curve: self.curve.is_some(),
            may_restrict: self.has_lent_actions.get(),
        }
    }
}

#[godot_api]
impl INode for GoapGoal {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        behavior::notified(self, what);
    }
}

#[godot_api]
impl GoapGoal {
    /// It takes over when it leads by more than [member GoapAgent.switch_margin], and the running
    /// step may be interrupted.
    #[constant]
    const TAKEOVER_BY_MARGIN: i64 = 0;

    /// It takes over as soon as it leads. No margin, [member GoapAgent.min_commit_time] or
    /// [member GoapAction.interruptible] holds it back, and it is searched for first.
    #[constant]
    const TAKEOVER_AT_ONCE: i64 = 1;

    /// It waits until the current goal has been achieved or dropped.
    #[constant]
    const TAKEOVER_AFTER_GOAL: i64 = 2;

    /// Override it to score the goal for [param agent] in script, in place of [member utility]. It
    /// is called ten times a second, and when the agent's facts change. It must return a number and
    /// not `await`.
    #[func(virtual, gd_self, rename = _get_utility)]
    #[allow(unused_variables, reason = "help shows the parameters' names")]
    fn scripted_utility(this: Gd<Self>, agent: Gd<GoapAgent>) -> Variant {
        Variant::nil()
    }

    #[func]
    fn set_curve(&mut self, value: Option<Gd<Curve>>) {
        let listener = self.base().callable("_curve_changed");
        if let Some(old) = self.curve.as_mut().filter(|old| old.is_connected("changed", &listener))
        {
            old.disconnect("changed", &listener);
        }
        self.curve = value;
        if let Some(new) = &mut self.curve {
            new.connect("changed", &listener);
        }
        behavior::changed(self);
    }

    #[func]
    fn set_takeover_mode(&mut self, value: i64) {
        if !(Self::TAKEOVER_BY_MARGIN..=Self::TAKEOVER_AFTER_GOAL).contains(&value) {
            let text = format!(
                "there is no takeover_mode {value}. Choose TAKEOVER_BY_MARGIN, TAKEOVER_AT_ONCE or \
                 TAKEOVER_AFTER_GOAL."
            );
            return report::refuse(self, &text);
        }
        self.takeover_mode = value;
        behavior::changed(self);
    }

    #[func]
    fn get_allowed_actions(&self) -> Array<Gd<Node>> {
        if !self.has_lent_actions.replace(true) {
            behavior::changed(self);
        }
        self.allowed_actions.clone()
    }

    #[func(rename = set_allowed_actions)]
    fn set_any_allowed_actions(&mut self, value: AnyArray) {
        match arguments::nodes(value, "allowed_actions") {
            Ok(nodes) => (self.allowed_actions, self.has_lent_actions) = (nodes, true.into()),
            Err(text) => return report::refuse(self, &text),
        }
        behavior::changed(self);
    }

    #[func]
    fn _curve_changed(&self) {
        behavior::changed(self);
    }
}

setters! {
    GoapGoal, __godot_GoapGoal_Funcs, behavior::changed;
    set_conditions(conditions: PackedStringArray),
    set_valid_when(valid_when: PackedStringArray),
    set_utility(utility: GString),
    set_enabled(enabled: bool),
    set_cooldown(cooldown: f64, 0.0),
    set_max_steps(max_steps: i32, 0.0),
    set_allow_partial(allow_partial: bool),
}
