//! A scene that is being edited, and the project around it, as plain data.

use std::collections::BTreeSet;

use goap_planner::embed::{Name, Value};

use crate::behavior::Spec;
use crate::ids::NodeId;

/// Names, in alphabetical order.
pub type Names = BTreeSet<String>;

/// What is asked of the editor only when it is needed.
pub trait Editor {
    /// Whether the node, its agent or its actor has a method that an expression can call with this
    /// many arguments. The error says what is wrong.
    fn check_function(&self, node: NodeId, function: Name, arguments: usize) -> Result<(), String>;

    /// The methods of the scripts of the node, its agent and its actor.
    fn methods(&self, node: NodeId) -> Vec<String>;

    /// The source of the node's script, if that does not run in the editor.
    fn idle_source(&self, node: NodeId) -> Option<String>;

    /// The name of any node at or beneath `root` that is in the group.
    fn any_member(&self, root: NodeId, group: &str) -> Option<String>;
}

/// The addon's nodes in one scene.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct SceneData {
    pub root: NodeId,
    pub behaviors: Vec<BehaviorNode>,
    pub agents: Vec<Holder>,
    pub objects: Vec<Holder>,
    pub worlds: Vec<Holder>,
    /// The groups of its objects.
    pub groups: Names,
    pub project: Project,
}

/// A goal, an action or a sensor.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct BehaviorNode {
    pub node: NodeId,
    pub parent: Option<NodeId>,
    pub spec: Spec,
    /// The built-in functions whose names its script has taken.
    pub functions: Vec<&'static str>,
    /// Whether the scene tree shows it, which it does not inside a closed instance.
    pub is_shown: bool,
    pub is_beneath_object: bool,
}

/// An agent, an object or a world.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Holder {
    pub node: NodeId,
    pub parent: Option<NodeId>,
    /// The `GoapWorld` above it.
    pub world: Option<NodeId>,
    /// Each initial fact, or a sentence on why it cannot be one.
    pub facts: Vec<(String, Result<Value, String>)>,
    /// The behaviours that it has, each once.
    pub behaviors: Vec<NodeId>,
    /// Whether it is an agent that plans only with what it has noticed.
    pub must_notice: bool,
}

/// The facts that are declared or written, by the kind of their holder.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Vocabulary {
    pub own: Names,
    pub objects: Names,
    pub world: Names,
}

/// The names that the project's other scenes and its scripts use. They keep warnings from being
/// false alarms, in a scene that is only one part of a game.
#[derive(Debug, Default)]
pub struct Project {
    /// Those of other scenes.
    pub facts: Vocabulary,
    /// Facts that other scenes may change for an agent: with smart objects, or on its instances.
    pub foreign: Names,
    /// Words that scripts may use as the names of facts that they write.
    pub scripted: Names,
    /// The groups of other scenes' nodes.
    pub groups: Names,
    /// Words that scripts may use as the names of groups that they add nodes to.
    pub scripted_groups: Names,
    /// Whether any script may set an agent's `behaviors`.
    pub scripts_set_behaviors: bool,
}
