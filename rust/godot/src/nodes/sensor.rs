//! `GoapSensor`.

use goap_agent::{Listening, SensorSpec, SensorText};
use goap_planner::embed::Name;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::{GoapAgent, behavior, warnings};
use crate::setters::setters;

/// Keeps an agent's facts and knowledge up to date.
///
/// Put it beneath a [GoapAgent], or in a subtree among the agent's [member GoapAgent.behaviors].
/// Every [member interval] it applies its [member effects] and calls [method _sense]. The sensors
/// of many agents are spread over frames.
///
/// In the manual: [Sensors](goap-manual:sensors).
#[derive(GodotClass)]
#[class(base = Node, init, tool)]
pub struct GoapSensor {
    /// The seconds of game time between two runs; 0 for every physics frame.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.2)]
    interval: f64,
    /// Writes to facts, such as `hunger += 0.1 * delta`. `delta` is the time since the last run.
    #[export]
    #[var(set)]
    effects: PackedStringArray,
    /// If false, it does not run.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    listening: Option<Listening>,
    base: Base<Node>,
}

impl GoapSensor {
    pub fn spec(&self) -> SensorSpec {
        let (name, effects) = (behavior::name(&self.base()), behavior::lines(&self.effects));
        SensorSpec {
            text: SensorText { name, effects },
            disabled: !self.enabled,
            interval: self.interval,
            listening: self.listening,
            scripted: self.base().has_method("_sense"),
        }
    }
}

#[godot_api]
impl INode for GoapSensor {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        behavior::notified(self, what);
    }
}

#[godot_api]
impl GoapSensor {
    /// Override it to write the facts of [param agent], or to make it notice and forget objects.
    /// [param delta] is the game time since it last ran for that agent.
    #[func(virtual, gd_self)]
    #[allow(unused_variables, reason = "help shows the parameters' names")]
    fn sense(this: Gd<Self>, agent: Gd<GoapAgent>, delta: f64) {}

    // For `GoapStimulusSensor`.
    #[func]
    fn _listen(&mut self, kind: GString, fact: GString) {
        let fact = (!fact.is_empty()).then(|| Name::new(&fact.to_string()));
        self.listening = Some(Listening { kind: Name::new(&kind.to_string()), fact });
        behavior::changed(self);
    }
}

setters! {
    GoapSensor, __godot_GoapSensor_Funcs, behavior::changed;
    set_interval(interval: f64, 0.0),
    set_effects(effects: PackedStringArray),
    set_enabled(enabled: bool),
}
