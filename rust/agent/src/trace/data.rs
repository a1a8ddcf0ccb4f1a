//! The data of a trace. It holds words and numbers alone, so it outlives the game.

use serde::{Deserialize, Serialize};

/// An agent at one time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// The agent's game time, in seconds.
    pub time: f64,
    /// What it is doing, in a few words.
    pub summary: String,
    /// In the order of the tree.
    pub goals: Vec<GoalState>,
    /// Its own, the world's, and those of the objects that it holds or targets.
    pub facts: Vec<FactSet>,
    /// In a decision, what the search came to. Otherwise the plan under way.
    pub plan: Option<Outline>,
}

/// One goal of an agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GoalState {
    /// No two goals of a moment share one.
    pub name: String,
    /// `None` where it has no answer, or only script that the agent did not call could tell.
    pub utility: Option<f64>,
    /// How it stands.
    pub standing: Standing,
    /// The same as a sentence.
    pub reason: String,
    /// What stands in its way, where that is known without a search.
    pub why_not: Vec<WhyNotLine>,
}

/// Whether a goal is pursued, and if not, the kind of reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Standing {
    Pursued,
    Searching,
    NoPlan,
    Outscored,
    Waiting,
    Invalid,
    Met,
    CoolingDown,
    Unwanted,
    Disabled,
    Broken,
}

/// One line of a why-not tree. Lines come parent first, since JSON readers limit nesting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WhyNotLine {
    /// 0 for the goal.
    pub depth: u32,
    /// What the line stands for.
    pub kind: LineKind,
    /// The goal's or action's name, or the condition's text.
    pub label: String,
    /// What is wrong here, if the cause lies here.
    pub note: String,
    /// Whether it stands in the goal's way.
    pub blocked: bool,
}

/// What a [`WhyNotLine`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum LineKind {
    Goal,
    Condition,
    Action,
}

/// The facts of one holder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FactSet {
    /// "agent", "world", or the id of an object's node.
    pub owner: String,
    /// What to call the holder.
    pub title: String,
    /// In alphabetical order.
    pub facts: Vec<Fact>,
}

/// A fact, with its value as an explanation writes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Fact {
    pub name: String,
    pub value: String,
}

/// A plan, or the lack of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The name of its goal.
    pub goal: String,
    /// The goal's conditions.
    pub conditions: Vec<String>,
    /// How its search ended.
    pub status: SearchStatus,
    /// The sum of the steps' costs.
    pub cost: f64,
    /// Whether no plan costs less, among the targets tried.
    #[serde(default)]
    pub cheapest: bool,
    /// What the plans cost that it has replaced as cheaper, the first of them first.
    #[serde(default)]
    pub earlier_costs: Vec<f64>,
    /// How many states its search expanded.
    pub expansions: u64,
    /// Why there is no full plan.
    pub reason: String,
    /// In order.
    pub steps: Vec<StepOutline>,
    /// The index of the step that runs or is to run next, while the plan is under way.
    pub next: Option<usize>,
}

/// How a search ended, in the words of `goap plan --json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum SearchStatus {
    Found,
    Partial,
    NoPlan,
    Limit,
}

/// One step of an [`Outline`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StepOutline {
    /// The action's name.
    pub action: String,
    /// Empty if it has none.
    pub target: String,
    /// Its planned cost.
    pub cost: f64,
    /// Its planned `distance`.
    pub distance: f64,
    /// Its conditions.
    pub requires: Vec<String>,
    /// The facts that it changes, with the values that they will then hold.
    pub predicts: Vec<Fact>,
}

/// A line of the timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// The agent's game time, in seconds.
    pub time: f64,
    /// What happened.
    pub title: String,
    /// What made the agent think. Only a decision has it.
    pub trigger: String,
    /// Whether it is bad news.
    pub is_trouble: bool,
}

/// A decision, or with a heading alone, something that happened between two.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its line.
    pub heading: Heading,
    /// What the agent knew and found.
    pub moment: Option<Moment>,
    /// The search as a problem file, unless there was none or that would be too large.
    pub problem: Option<String>,
}

/// The agents that match a filter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Roster {
    /// How many agents are in the game.
    pub total: usize,
    /// How many of all are stuck.
    pub stuck: usize,
    /// How many match.
    pub matching: usize,
    /// As many of those as a list can show. Stuck ones are the last to be left out.
    pub agents: Vec<Listing>,
}

/// One agent of a [`Roster`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// The id of its node. It is text, since JSON's numbers may not hold it.
    pub id: String,
    /// Its actor's name.
    pub name: String,
    /// What it is doing, or why it is stuck.
    pub summary: String,
    /// Whether it wants a goal and has no plan at all, or its steps keep failing.
    pub is_stuck: bool,
}

/// What to draw over the game for an agent. A point has a third coordinate of 0 in 2D.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    /// The rest of its walk, from where it stands.
    pub path: Vec<[f32; 3]>,
    /// The targets of the steps to come, in order.
    pub targets: Vec<Mark>,
    /// The objects in which it holds a place.
    pub claims: Vec<Mark>,
    /// Where it believes objects to be. Those that it has only just noticed have no label.
    pub beliefs: Vec<Mark>,
    /// The places that its last search tried. A label says why one was refused, and is otherwise empty.
    pub tried: Vec<Mark>,
}

/// A place with a label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Mark {
    pub label: String,
    pub at: [f32; 3],
}
