//! Builds the plain data of a scene with one agent, and stands in for the editor.

use goap_agent::lint::*;
use goap_agent::{
    ActionSpec, ActionText, GoalSpec, GoalText, NodeId, SensorSpec, SensorText, Spec,
};
use goap_planner::embed::{Name, Value};

pub const AGENT: NodeId = NodeId(3);
const ACTOR: NodeId = NodeId(2);

/// Its scripts have one function, `effort(x)`, and a node with no `GoapObject` is in `stools`.
pub struct FakeEditor;

impl Editor for FakeEditor {
    fn check_function(&self, _: NodeId, function: Name, arguments: usize) -> Result<(), String> {
        let is_known = function.as_str() == "effort" && arguments == 1;
        if is_known { Ok(()) } else { Err(format!("no {function}()")) }
    }

    fn methods(&self, _: NodeId) -> Vec<String> {
        vec!["effort".into(), "_perform".into()]
    }

    fn idle_source(&self, _: NodeId) -> Option<String> {
        Some("func effort(x): return x".into())
    }

    fn any_member(&self, _: NodeId, group: &str) -> Option<String> {
        (group == "stools").then(|| "Stool".into())
    }
}

fn lines(text: &str) -> Vec<String> {
    text.split(';').map(|line| line.trim().into()).collect()
}

pub fn goal(name: &str, conditions: &str) -> Spec {
    let text = GoalText { name: name.into(), conditions: lines(conditions), ..GoalText::default() };
    Spec::Goal(GoalSpec { text, ..GoalSpec::default() })
}

pub fn action(name: &str, requires: &str, effects: &str) -> Spec {
    action_with(name, |it| (it.requires, it.effects) = (lines(requires), lines(effects)))
}

pub fn action_with(name: &str, change: impl FnOnce(&mut ActionText)) -> Spec {
    let mut text = ActionText { name: name.into(), ..ActionText::default() };
    change(&mut text);
    Spec::Action(ActionSpec { text, ..ActionSpec::default() })
}

pub fn sensor(effects: &str) -> Spec {
    let text = SensorText { name: "Sense".into(), effects: lines(effects) };
    Spec::Sensor(SensorSpec { text, ..SensorSpec::default() })
}

/// The node of the behaviour at this index.
pub fn node(index: usize) -> NodeId {
    NodeId(10 + index as u64)
}

/// An agent with these facts and behaviours, and objects in the group `stoves`.
pub fn scene(facts: &[(&str, f64)], specs: impl IntoIterator<Item = Spec>) -> SceneData {
    let behavior = |(index, spec)| BehaviorNode {
        node: node(index),
        parent: Some(AGENT),
        spec,
        functions: Vec::new(),
        is_shown: true,
        is_beneath_object: false,
    };
    let behaviors: Vec<_> = specs.into_iter().enumerate().map(behavior).collect();
    let agent = Holder {
        node: AGENT,
        parent: Some(ACTOR),
        world: None,
        facts: facts.iter().map(|&(name, value)| (name.into(), Ok(Value::Number(value)))).collect(),
        behaviors: behaviors.iter().map(|it| it.node).collect(),
        must_notice: false,
    };
    SceneData {
        root: NodeId(1),
        behaviors,
        agents: vec![agent],
        objects: Vec::new(),
        worlds: Vec::new(),
        groups: Names::from(["stoves".into()]),
        project: Project::default(),
    }
}

pub fn warnings(scene: SceneData) -> Vec<String> {
    faults(&Survey::new(scene), &FakeEditor).into_iter().map(|fault| fault.sentence).collect()
}
