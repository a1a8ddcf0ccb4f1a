//! Splits `min(a, b) > 0` into `a > 0 and b > 0`.
//!
//! That is how an action says that it moves what there is, and as a whole it hides that the agent
//! must have some of `a`. In parts, a search checks `a` once and not for each target, and its
//! heuristics see it.

use super::{Expr, Node, Operator};

impl Expr {
    /// The same as a requirement, where to have no answer is to be false.
    pub fn into_requirement(self) -> Self {
        Self { root: split(self.root), ..self }
    }
}

fn split(node: Node) -> Node {
    match node {
        Node::And(parts) => Node::And(parts.into_iter().map(split).collect()),
        Node::Binary(operator @ (Operator::Greater | Operator::GreaterOrEqual), ref sides) => {
            let [Node::Function(function, arguments), least @ Node::Constant(_)] = &**sides else {
                return node;
            };
            let part =
                |it: &Node| split(Node::Binary(operator, Box::new([it.clone(), least.clone()])));
            if function.name() == "min" {
                Node::And(arguments.iter().map(part).collect())
            } else {
                node
            }
        }
        node => node,
    }
}
