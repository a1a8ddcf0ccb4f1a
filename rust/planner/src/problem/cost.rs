//! Costs that are wrong whatever the state is. A file refuses them, while a game only finds the
//! action unusable.

use crate::expr::{NoAnswer, Node};
use crate::host::NoHost;
use crate::model::Snapshot;
use crate::simulation::{Context, Simulation};

/// What is wrong with a cost that is made of constants alone, as words that follow it.
pub(super) fn fault(cost: &Node) -> Option<&'static str> {
    let number = match cost.as_constant() {
        Some(value) => value.number(),
        None if cost.any(&|node| !is_constant_part(node)) => return None,
        None => value_of(cost),
    };
    match number {
        Ok(number) if number < 0.0 => Some("is negative"),
        Ok(_) => None,
        Err(_) => Some("is no finite number"),
    }
}

fn is_constant_part(node: &Node) -> bool {
    matches!(node, Node::Constant(_) | Node::Negate(_) | Node::Binary(..) | Node::Function(..))
}

fn value_of(cost: &Node) -> Result<f64, NoAnswer> {
    Simulation::new(&Snapshot::default()).evaluate(cost, Context::GOAL, &mut NoHost)?.number()
}
