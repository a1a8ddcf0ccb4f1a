//! Which of an agent's actions can help which of its goals and other actions.

use goap_agent::Spec;
use goap_planner::embed::{Assign, Effect, Node, Operator, Value};
use serde_json::{Value as Json, json};

use super::behavior::{Behavior, Fact, Line};
use super::lint::Fault;
use super::survey::{Holder, Survey};

/// Which way a fact goes or should go: 1 up or true, -1 down, false or null, and 0 any.
type Trend = i8;

fn truth(node: &Node) -> Trend {
    match node {
        Node::Constant(Value::Null | Value::Bool(false)) => -1,
        Node::Constant(Value::Bool(true)) | Node::Target => 1,
        _ => 0,
    }
}

/// Adds how each fact should change for the expression to go the way of `trend`.
fn wants(node: &Node, trend: Trend, found: &mut Vec<(Fact, Trend)>) {
    use Operator as O;
    found.extend(Fact::of(node).map(|fact| (fact, trend)));
    for (index, child) in node.children().iter().enumerate() {
        let flipped_if = |side| if index == side { -trend } else { trend };
        let trend = match node {
            Node::Initial(..) => return,
            Node::FactOf(..) => 1,
            Node::Not(_) | Node::Negate(_) => -trend,
            Node::And(_) | Node::Or(_) | Node::Binary(O::Add, _) => trend,
            Node::Binary(O::Less | O::LessOrEqual, _) => flipped_if(0),
            Node::Binary(O::Greater | O::GreaterOrEqual | O::Subtract, _) => flipped_if(1),
            Node::Binary(O::Equal, sides) => trend * truth(&sides[1 - index]),
            Node::Binary(O::NotEqual, sides) => -trend * truth(&sides[1 - index]),
            _ => 0,
        };
        wants(child, trend, found);
    }
}

/// An amount is taken to be positive unless it is written with a minus, and 0 to be the least.
fn gives(effect: &Effect) -> Option<(Fact, Trend)> {
    let (sign, is_zero) = match &effect.value.root {
        Node::Negate(_) => (-1, false),
        Node::Constant(Value::Number(it)) => (if *it < 0.0 { -1 } else { 1 }, *it == 0.0),
        _ => (1, false),
    };
    let trend = match effect.assign {
        Assign::Add => sign,
        Assign::Subtract => -sign,
        Assign::Set if is_zero => -1,
        Assign::Set => truth(&effect.value.root),
        Assign::Multiply => 0,
    };
    Some((Fact::of(&effect.fact.root)?, trend))
}

fn needs(behavior: &Behavior) -> Vec<(Fact, Trend)> {
    let mut found = Vec::new();
    let lines = behavior.needs().chain(behavior.lines_of("target_fact"));
    lines.filter_map(Line::expr).for_each(|expr| wants(&expr.root, 1, &mut found));
    found
}

impl Survey {
    /// A card for each goal and action, as `behavior_graph.gd` takes them.
    pub fn cards(&self, agent: &Holder, faults: &[Fault]) -> Vec<Json> {
        let mut behaviors = self.behaviors(agent);
        behaviors.retain(|behavior| !matches!(behavior.spec, Spec::Sensor(_)));
        let given = |it: &&Behavior| -> Vec<_> {
            it.lines_of("effects").filter_map(Line::effect).filter_map(gives).collect()
        };
        let given: Vec<_> = behaviors.iter().map(given).collect();
        let card = |(index, behavior): (usize, &&Behavior)| {
            let needs = needs(behavior);
            let helps = |&(fact, trend): &(Fact, Trend)| {
                needs.iter().any(|&(needed, wanted)| needed == fact && trend * wanted >= 0)
            };
            let helpers = (0..given.len()).filter(|&at| at != index && given[at].iter().any(helps));
            let texts = |lines: &mut dyn Iterator<Item = &Line>| -> Vec<String> {
                lines.map(|line| line.text.trim().into()).collect()
            };
            let faults = faults.iter().filter(|fault| fault.node == behavior.node);
            json!({
                "id": behavior.node.0.to_string(),
                "name": behavior.name(),
                "is_goal": !behavior.is_action(),
                "is_offered": behavior.is_offered(),
                "is_disabled": match &behavior.spec {
                    Spec::Goal(goal) => goal.disabled,
                    Spec::Action(action) => action.disabled,
                    Spec::Sensor(sensor) => sensor.disabled,
                },
                "needs": texts(&mut behavior.needs()),
                "effects": texts(&mut behavior.lines_of("effects")),
                "faults": faults.map(Fault::sentence).collect::<Vec<_>>(),
                "helpers": helpers.collect::<Vec<_>>(),
            })
        };
        behaviors.iter().enumerate().map(card).collect()
    }
}
