//! What the node of a goal, an action or a sensor says.

use goap_planner::embed::{Name, Scope};

/// One node's properties.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
#[expect(clippy::large_enum_variant, reason = "it is made when a node is read, and not kept")]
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

/// When a goal replaces the current one, which it outscores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Takeover {
    /// When it leads by more than the margin, and the step may be interrupted.
    #[default]
    ByMargin,
    /// Whatever its lead, and whatever the step.
    AtOnce,
    /// When the current goal has ended.
    AfterGoal,
}

/// A goal's properties.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct GoalSpec {
    pub text: GoalText,
    pub disabled: bool,
    pub cooldown: f64,
    pub takeover: Takeover,
    /// Whether script gives the utility.
    pub scripted: bool,
    pub has_curve: bool,
    /// Whether its allowed actions must be asked for. Otherwise it allows all.
    pub may_restrict: bool,
}

/// The part of an action that the planner sees.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct ActionText {
    pub name: String,
    pub requires: Vec<String>,
    pub requires_throughout: Vec<String>,
    pub effects: Vec<String>,
    pub cost: String,
    pub local_values: Vec<String>,
    pub duration_from: String,
    pub cooldown_from: String,
    pub reach_from: String,
    pub speed_from: String,
    pub target_group: String,
    pub target_fact: String,
    pub target_points: String,
    pub max_targets: u32,
    pub claims_target: bool,
    pub reserves_amounts: bool,
    /// 0 counts as 1.
    pub crew_size: u32,
    pub walks: bool,
    /// The bits of an `f64`, so that the text can be a key.
    pub reach: Option<u64>,
    pub lambdas: u32,
    /// Whether a smart object offers it, and so is its target.
    pub offered: bool,
    /// Whether it is no action, but an object's `passable_when`, which stands in `requires`. Objects
    /// with the same conditions are then grouped as those that offer the same action are.
    pub is_passage: bool,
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
    /// Set if it runs when it hears a stimulus, and at no other time.
    pub listening: Option<Listening>,
}

/// What a sensor listens for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Listening {
    /// The kind of stimulus.
    pub kind: Name,
    /// The fact that gets its place.
    pub fact: Option<Name>,
}

impl Spec {
    /// What plans and messages call the node.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Goal(goal) => &goal.text.name,
            Self::Action(action) => &action.text.name,
            Self::Sensor(sensor) => &sensor.text.name,
        }
    }

    pub(crate) fn is_disabled(&self) -> bool {
        match self {
            Self::Goal(goal) => goal.disabled,
            Self::Action(action) => action.disabled,
            Self::Sensor(sensor) => sensor.disabled,
        }
    }

    /// Each text that is parsed: its property, its place if that is a list, and the text.
    pub(super) fn expressions(&self) -> impl Iterator<Item = (&'static str, Option<usize>, &str)> {
        let mut lists: Vec<(_, &[String])> = Vec::new();
        let mut texts = Vec::new();
        match self {
            Self::Goal(GoalSpec { text, .. }) => {
                lists.extend([("conditions", &*text.conditions), ("valid_when", &text.valid_when)]);
                texts.push(("utility", None, &*text.utility));
            }
            Self::Action(ActionSpec { text, .. }) => {
                lists.push(("local_values", &text.local_values));
                lists.push((
                    if text.is_passage { "passable_when" } else { "requires" },
                    &text.requires,
                ));
                lists.extend([
                    ("requires_throughout", &*text.requires_throughout),
                    ("effects", &text.effects),
                ]);
                texts.push(("duration_from", None, &text.duration_from));
                texts.push(("cooldown_from", None, &text.cooldown_from));
                if text.walks {
                    texts.push(("reach_from", None, &text.reach_from));
                    // It comes before the cost, in which it stands for `speed`.
                    texts.push(("speed_from", None, &text.speed_from));
                }
                texts.push(("cost", None, &text.cost));
                if !text.offered {
                    texts.push(("target_fact", None, &text.target_fact));
                    texts.push(("target_points", None, &text.target_points));
                }
            }
            Self::Sensor(SensorSpec { text, .. }) => lists.push(("effects", &text.effects)),
        }
        let lines = lists.into_iter().flat_map(|(property, lines)| {
            lines.iter().enumerate().map(move |(index, line)| (property, Some(index), &**line))
        });
        lines.chain(texts)
    }

    /// Which built-in names a property may use.
    pub(crate) fn scope(&self, property: &str) -> Scope {
        match self {
            Self::Sensor(_) => Scope::Sensor,
            Self::Action(_) if property == "target_fact" => Scope::Goal,
            Self::Action(_) if property == "target_points" => Scope::Points,
            Self::Action(action) if action.text.has_target() => Scope::TargetedAction,
            Self::Action(_) => Scope::Action,
            Self::Goal(_) => Scope::Goal,
        }
    }
}

impl ActionSpec {
    /// That of an object with these lines of `passable_when`.
    pub fn of_passage(requires: Vec<String>) -> Self {
        let text = ActionText {
            name: "passage".into(),
            requires,
            offered: true,
            is_passage: true,
            ..ActionText::default()
        };
        Self { text, ..Self::default() }
    }
}

impl ActionText {
    /// The group that it takes its targets from. A smart object is its actions' only target.
    pub(crate) fn group(&self) -> Option<&str> {
        Some(self.target_group.trim()).filter(|group| !group.is_empty() && !self.offered)
    }

    pub(crate) fn has_target(&self) -> bool {
        self.offered || self.target_sources().next().is_some()
    }

    /// The properties that say where its targets come from.
    fn target_sources(&self) -> impl Iterator<Item = &'static str> {
        let all = [
            ("target_group", &self.target_group),
            ("target_fact", &self.target_fact),
            ("target_points", &self.target_points),
        ];
        all.into_iter().filter(|it| !self.offered && !it.1.trim().is_empty()).map(|it| it.0)
    }

    /// What is wrong with how it names its target, and in which property.
    pub(crate) fn target_fault(&self) -> Option<(&'static str, String)> {
        let mut sources = self.target_sources();
        let (first, second) = (sources.next()?, sources.next()?);
        Some((first, format!("{first} and {second} are both set. Clear one of them")))
    }
}
