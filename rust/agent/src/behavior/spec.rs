//! What the node of a goal, an action or a sensor says.

/// One node's properties.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Spec {
    Goal(GoalSpec),
    Action(ActionSpec),
    Sensor(SensorSpec),
}

/// The part of a goal that is parsed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct GoalText {
    pub name: String,
    pub conditions: Vec<String>,
    pub valid_when: Vec<String>,
    /// Empty means 1.
    pub utility: String,
    pub max_steps: u32,
    pub allow_partial: bool,
}

/// A goal's properties.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct GoalSpec {
    pub text: GoalText,
    pub disabled: bool,
    pub cooldown: f64,
    /// Whether script gives the utility.
    pub scripted: bool,
    pub has_curve: bool,
}

/// The part of an action that the planner sees.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct ActionText {
    pub name: String,
    pub requires: Vec<String>,
    pub effects: Vec<String>,
    pub cost: String,
    pub target_group: String,
    pub target_fact: String,
    pub max_targets: u32,
    pub claims_target: bool,
    pub walks: bool,
    /// The bits of an `f64`, so that the text can be a key.
    pub reach: Option<u64>,
    pub lambdas: u32,
    /// Whether a smart object offers it, and so is its target.
    pub offered: bool,
}

/// Which hooks an action's script has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Hooks {
    pub start: bool,
    pub walk: bool,
    pub perform: bool,
    pub stop: bool,
}

/// How an action runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct ActionSettings {
    /// Below 0, it waits to be told.
    pub duration: f64,
    pub apply_effects: bool,
    pub interruptible: bool,
    pub cooldown: f64,
    /// 0 for none.
    pub timeout: f64,
    pub hooks: Hooks,
}

impl Default for ActionSettings {
    fn default() -> Self {
        Self {
            duration: 0.0,
            apply_effects: true,
            interruptible: true,
            cooldown: 0.0,
            timeout: 0.0,
            hooks: Hooks::default(),
        }
    }
}

/// An action's properties.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct ActionSpec {
    pub text: ActionText,
    pub disabled: bool,
    pub settings: ActionSettings,
}

/// The part of a sensor that is parsed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct SensorText {
    pub name: String,
    pub effects: Vec<String>,
}

/// A sensor's properties.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct SensorSpec {
    pub text: SensorText,
    pub disabled: bool,
    /// 0 for every frame.
    pub interval: f64,
    /// Whether it has a `_sense`.
    pub scripted: bool,
}

impl Spec {
    /// Each property that holds expressions, with its lines.
    pub(crate) fn expressions(&self) -> Vec<(&'static str, &[String])> {
        use std::slice::from_ref;
        match self {
            Self::Goal(GoalSpec { text, .. }) => vec![
                ("conditions", &text.conditions),
                ("valid_when", &text.valid_when),
                ("utility", from_ref(&text.utility)),
            ],
            Self::Action(ActionSpec { text, .. }) => vec![
                ("target_fact", from_ref(&text.target_fact)),
                ("requires", &text.requires),
                ("effects", &text.effects),
                ("cost", from_ref(&text.cost)),
            ],
            Self::Sensor(SensorSpec { text, .. }) => vec![("effects", &text.effects)],
        }
    }
}
