//! The keys of a problem file, as it is read and written. The comments on them become the JSON Schema's descriptions.

use serde::{Deserialize, Serialize};

pub(crate) use super::shapes::{Cost, Datum, List, Number, Point, Record, Spot, Table, Whole};

/// One planning problem, for the goap command.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "GOAP problem"))]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    pub schema: Option<String>,
    /// The version of the format: 1 or 2.
    #[cfg_attr(test, schemars(extend("enum" = [1, 2])))]
    pub format: Whole,
    /// What to call the problem.
    pub name: Option<String>,
    /// Where the problem comes from.
    pub source: Option<String>,
    /// The agent's facts. An absent fact is false, 0 or null.
    pub state: Table<Datum>,
    /// Built-in names, such as speed, that mean the agent's fact of that name in every expression.
    pub shadowed: List<String>,
    /// The world's facts.
    pub world: Table<Datum>,
    /// What the agent can do.
    pub actions: List<Record<ActionEntry>>,
    /// The conditions that a plan must make true.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub goal: Option<List<String>>,
    /// What explanations call the goal.
    pub goal_name: Option<String>,
    /// The longest plan allowed; 0 for any.
    pub max_steps: Option<Whole>,
    /// Whether the closest improving plan will do when no plan is found.
    pub allow_partial: Option<bool>,
    /// Fixed values of initial(x), by x. Any other is the value at the start.
    pub initial: Table<Datum>,
    /// The name of the object that is the agent; "actor" by default.
    pub actor: Option<String>,
    /// Where the agent stands; by default the actor's position, or else the origin.
    pub here: Option<Point>,
    /// Where it really stands, if it plans from a target that it has just walked up to.
    pub stands_at: Option<Point>,
    /// The agent's speed; 1 by default.
    pub speed: Option<Number>,
    /// How near a walk must come, for actions that do not say; 0 by default.
    pub reach: Option<Number>,
    /// The things that have facts, and that actions may target.
    pub objects: List<Record<ObjectEntry>>,
    /// The names of each group's members, in the order that breaks ties.
    pub groups: Table<List<String>>,
    /// The doors and the like that walks go through, by group, each with when its members can be passed.
    pub passages: Table<List<String>>,
    /// What walks cost. One that is not listed is a straight line.
    pub distances: List<Record<DistanceEntry>>,
    /// No walk costs less than this times its straight line. By default it is worked out.
    pub least_per_unit: Option<Number>,
    /// What sees() finds. A line that is not listed either way is clear.
    pub sights: List<Record<SightEntry>>,
    /// Where points of target_points lie on the map. One that is not listed stays where it is.
    pub footholds: List<Record<FootholdEntry>>,
    /// What random() comes from in the goal, and by default in the actions.
    pub random_seed: Option<Whole>,
    /// What it comes from in the actions.
    pub actions_random_seed: Option<Whole>,
    /// Tells the goal's random numbers from an action's; 0 by default.
    pub goal_serial: Option<Whole>,
    /// What the goal's script functions return.
    pub calls: List<Record<CallEntry>>,
    /// How to search. The command's flags override it.
    pub search: Option<Record<SearchEntry>>,
    /// The known result, which goap check holds the plan against.
    pub expect: Option<Record<ExpectEntry>>,
}

/// Something the agent can do.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Action"))]
#[serde(deny_unknown_fields)]
pub(crate) struct ActionEntry {
    /// What plans call it.
    pub name: String,
    /// Lines such as n = min(target.n, 5), whose names its other expressions may use.
    pub local_values: List<String>,
    /// A number or an expression; by default 1, or 1 + distance / speed if it walks.
    pub cost: Option<Cost>,
    /// Conditions that must all hold.
    pub requires: List<String>,
    /// More conditions, in which here is at the target if the action walks.
    pub requires_throughout: List<String>,
    /// What it changes. Every right side reads the state before the action.
    pub effects: List<String>,
    /// Each object in this group is a candidate target.
    pub target_group: Option<String>,
    /// The target is the object or position that this fact holds.
    pub target_fact: Option<String>,
    /// Each place that this expression gives is a candidate target.
    pub target_points: Option<String>,
    /// The target is the object of this name: a smart object.
    pub target_object: Option<String>,
    /// How many of the nearest qualifying targets to try at first; 0, the default, for all.
    pub max_targets: Option<Whole>,
    /// Whether it needs a free place in its target.
    pub claims_target: Option<bool>,
    /// Whether the agent walks to the target first.
    pub walks: Option<bool>,
    /// How near the walk must come.
    pub reach: Option<Number>,
    /// An expression that replaces reach.
    pub reach_from: Option<String>,
    /// An expression that replaces speed in its cost.
    pub speed_from: Option<String>,
    /// Where the agent may not use it for now.
    pub barred: List<Record<BarEntry>>,
    /// Tells its random numbers from another action's; by default its place in the list, from 1.
    pub serial: Option<Whole>,
    /// What its script functions return.
    pub calls: List<Record<CallEntry>>,
    /// For each of its lambda preconditions, the verdicts that it gave.
    pub lambdas: List<List<Record<VerdictEntry>>>,
}

/// A thing that has facts.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Object"))]
#[serde(deny_unknown_fields)]
pub(crate) struct ObjectEntry {
    /// A name that no other object has.
    pub name: String,
    /// Where it is. One with no position is always within reach.
    pub position: Option<Point>,
    /// Its edges, from which the default reach counts.
    pub bulk: Option<Record<BulkEntry>>,
    /// The groups that it is in.
    pub groups: List<String>,
    /// Its facts.
    pub facts: Table<Datum>,
    /// Who holds it, while every one of its places is taken.
    pub claimed_by: Option<String>,
    /// Whether the agent itself holds one of its places.
    pub claimed_by_actor: Option<bool>,
    /// Whether the agent does not know of it.
    pub unnoticed: Option<bool>,
    /// The seconds since the agent noticed it, for age().
    pub age: Option<Number>,
    /// Tells it from other objects in random numbers; by default its place in the list.
    pub serial: Option<Whole>,
    /// Whether it is out of the game: its facts can be read, but it is no target.
    pub absent: Option<bool>,
    /// Whether it no longer exists, though something still names it.
    pub freed: Option<bool>,
}

/// A ban on an action.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Bar"))]
#[serde(deny_unknown_fields)]
pub(crate) struct BarEntry {
    /// The one target that is barred; by default all are.
    pub target: Option<Spot>,
    /// Why, as words that follow the action's name: "is cooling down".
    pub reason: Option<String>,
}

/// The cost of a walk.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Distance"))]
#[serde(deny_unknown_fields)]
pub(crate) struct DistanceEntry {
    /// Where it starts. The actor's name stands for `here`.
    pub from: Spot,
    /// Where it ends.
    pub to: Spot,
    /// Its cost, or null if there is no path.
    #[serde(deserialize_with = "Option::deserialize")]
    pub distance: Option<Number>,
    /// Narrows it to this direction, and to actions of this reach.
    pub reach: Option<Number>,
    /// With `reach`: whether it is a plan's first walk, and not a later one.
    pub first: Option<bool>,
    /// With `reach`: where the walk ends, if not at its target.
    pub end: Option<Point>,
    /// It holds while exactly these passages cannot be passed.
    #[serde(default)]
    pub barred: List<String>,
}

/// A line of sight.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Sight"))]
#[serde(deny_unknown_fields)]
pub(crate) struct SightEntry {
    /// Where it starts. The actor's name stands for `here`.
    pub from: Spot,
    /// Where it ends.
    pub to: Spot,
    /// Whether no body lies on it.
    pub clear: bool,
}

/// A point that is off the map.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Foothold"))]
#[serde(deny_unknown_fields)]
pub(crate) struct FootholdEntry {
    /// Where the expression puts it.
    pub from: Point,
    /// Where it is moved to.
    pub to: Point,
}

/// The room that a solid object takes up: an upright box with rounded sides.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Bulk"))]
#[serde(deny_unknown_fields)]
pub(crate) struct BulkEntry {
    /// The way from its position to either end of a line along the ground.
    pub spine: [[f32; 2]; 2],
    /// How far the box reaches to either side of that line.
    pub half_width: f32,
    /// How much is added all round it.
    pub rounding: f32,
    /// How far its foot and its top are above its position, in 3D.
    pub heights: [f32; 2],
    /// Whether it is a link that bars the way, to whose ends any reach counts.
    pub is_link: Option<bool>,
}

/// One answer of a script function.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Call"))]
#[serde(deny_unknown_fields)]
pub(crate) struct CallEntry {
    /// The function's name.
    pub function: String,
    /// The arguments, which must match exactly.
    pub arguments: List<Datum>,
    /// What it returns.
    pub result: Option<Datum>,
    /// Whether it gives no answer.
    pub fails: Option<bool>,
}

/// What a lambda says of one state, which is given as its differences from the start.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Verdict"))]
#[serde(deny_unknown_fields)]
pub(crate) struct VerdictEntry {
    /// The step's target.
    pub target: Option<Spot>,
    /// Where the agent has walked to.
    pub here: Option<Point>,
    /// The agent's facts that differ.
    pub state: Table<Datum>,
    /// The world's facts that differ.
    pub world: Table<Datum>,
    /// Other objects' facts that differ, by the object's name.
    pub objects: Table<Table<Datum>>,
    /// Whether the lambda accepts the state.
    pub allows: bool,
}

/// The settings of the search.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Search"))]
#[serde(deny_unknown_fields)]
pub(crate) struct SearchEntry {
    /// How to search; astar by default.
    #[cfg_attr(test, schemars(extend("enum" = crate::options::ALGORITHMS.map(|(name, _)| name))))]
    pub algorithm: Option<String>,
    /// How many times the least cost the weighted algorithm's plan may cost; 1 or more.
    pub weight: Option<Number>,
    /// The search gives up after this many expansions.
    pub max_expansions: Option<Whole>,
    /// The search gives up when it holds this many bytes.
    pub max_memory: Option<Whole>,
}

/// The known result.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Expect"))]
#[serde(deny_unknown_fields)]
pub(crate) struct ExpectEntry {
    /// The cost of the cheapest plan.
    pub cost: Option<Number>,
    /// Whether no plan exists.
    pub unsolvable: Option<bool>,
}
