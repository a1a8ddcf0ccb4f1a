//! What the addon needs to know about users' scripts.

use goap_agent::NodeId;
use goap_planner::embed::Name;
use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::functions::Functions;

/// The hooks and signals that are named each frame, which would otherwise be interned each time.
pub struct MemberNames {
    pub start: StringName,
    pub walk: StringName,
    pub perform: StringName,
    pub stop: StringName,
    pub sense: StringName,
    pub utility: StringName,
    pub goal_changed: StringName,
    pub goal_achieved: StringName,
    pub plan_found: StringName,
    pub plan_failed: StringName,
    pub order_ended: StringName,
    pub step_started: StringName,
    pub step_arrived: StringName,
    pub step_stopped: StringName,
}

impl Default for MemberNames {
    fn default() -> Self {
        Self {
            start: "_start".into(),
            walk: "_move".into(),
            perform: "_perform".into(),
            stop: "_stop".into(),
            sense: "_sense".into(),
            utility: "_get_utility".into(),
            goal_changed: "goal_changed".into(),
            goal_achieved: "goal_achieved".into(),
            plan_found: "plan_found".into(),
            plan_failed: "plan_failed".into(),
            order_ended: "order_ended".into(),
            step_started: "step_started".into(),
            step_arrived: "step_arrived".into(),
            step_stopped: "step_stopped".into(),
        }
    }
}

/// How an action's script has it walk.
#[derive(Clone, Copy, PartialEq)]
pub enum MoveMode {
    /// It is no `SpatialAction`.
    Stays,
    BuiltIn,
    /// It overrides `_move`.
    Custom,
}

/// The most scripts, and the most complaints, that are remembered.
pub(super) const MOST_KEPT: usize = 4096;

#[derive(Default)]
pub struct Scripts {
    pub functions: Functions,
    gaits: FxHashMap<InstanceId, MoveMode>,
    names: FxHashMap<&'static str, StringName>,
    complaints: FxHashSet<(NodeId, String)>,
}

impl Scripts {
    pub fn move_mode(&mut self, action: &Node) -> MoveMode {
        let Some(script) = action.get_script() else { return MoveMode::Stays };
        if self.gaits.len() > MOST_KEPT {
            self.gaits.clear();
        }
        *self.gaits.entry(script.instance_id()).or_insert_with(|| gait_of(script))
    }

    pub fn is_new_complaint(&mut self, node: NodeId, text: &str) -> bool {
        if self.complaints.len() > MOST_KEPT {
            self.complaints.clear();
        }
        self.complaints.insert((node, text.into()))
    }

    /// The engine's name for a group or a function.
    pub fn name(&mut self, name: Name) -> StringName {
        self.text(name.as_str())
    }

    pub fn text(&mut self, text: &'static str) -> StringName {
        self.names.entry(text).or_insert_with(|| text.into()).clone()
    }
}

fn gait_of(script: Gd<Script>) -> MoveMode {
    let mut lineage = std::iter::successors(Some(script.clone()), |it| it.get_base_script());
    if !lineage.any(|script| script.get_global_name() == "SpatialAction") {
        return MoveMode::Stays;
    }
    // The list has each script's own methods, so an override shows as a second entry.
    let methods = script.get_script_method_list();
    let is_move =
        |method: &VarDictionary| method.get("name").is_some_and(|it| it.to_string() == "_move");
    if methods.iter_shared().filter(is_move).count() > 1 {
        MoveMode::Custom
    } else {
        MoveMode::BuiltIn
    }
}
