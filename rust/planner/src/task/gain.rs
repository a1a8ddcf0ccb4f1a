//! How far one step can move a number.

use super::layout::Layout;
use super::wants::{Key, Want, Wants, increment, scaled};
use crate::expr::{Aggregate, Node, Operator};
use crate::model::Action;

/// The most that one use of the action adds to `factor` times the node; infinite if unknown.
pub fn gain(node: &Node, factor: f64, action: &Action, layout: &Layout) -> f64 {
    let writes_to = |node: &Node| {
        let mut wants = Wants::default();
        wants.value(node, &Want::Any);
        let is_read = move |key: &Key| wants.0.iter().any(|(read, _)| read == key);
        action.effects.iter().filter(move |effect| Key::all(&effect.fact.root).iter().any(&is_read))
    };
    let gain = |node, factor| gain(node, factor, action, layout);
    match (node, scaled(node)) {
        _ if writes_to(node).next().is_none() => 0.0,
        (Node::Fact(_) | Node::WorldFact(_), _) => writes_to(node)
            .map(|effect| match increment(effect) {
                Some(change) if effect.fact.root == *node => factor * change,
                _ => f64::INFINITY,
            })
            .sum(),
        (Node::Negate(inner), _) => gain(inner, -factor),
        (Node::Binary(Operator::Add, sides), _) => {
            gain(&sides[0], factor) + gain(&sides[1], factor)
        }
        (Node::Binary(Operator::Subtract, sides), _) => {
            gain(&sides[0], factor) + gain(&sides[1], -factor)
        }
        (_, Some((scale, inner))) => gain(inner, factor * scale),
        (Node::Aggregate(Aggregate::Count, _, filter), _)
            if layout.depends_on_member_alone(filter) =>
        {
            factor.abs() * writes_to(node).count() as f64
        }
        (Node::Aggregate(Aggregate::Sum, _, term), _) if layout.depends_on_member_alone(term) => {
            gain(term, factor)
        }
        // The write may go to an object that is no member, so one the wrong way is no sure loss.
        (Node::FactOf(holder, _), _) if **holder == Node::It => writes_to(node)
            .map(|effect| increment(effect).map_or(f64::INFINITY, |it| (factor * it).max(0.0)))
            .sum(),
        _ => f64::INFINITY,
    }
}
