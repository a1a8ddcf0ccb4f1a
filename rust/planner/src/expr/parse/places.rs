//! Calls that take places, and coordinates. An argument that can never be of the right kind is
//! refused here.

use super::Scope;
use super::grammar::{Parsed, Parser, Tree};
use crate::expr::{Aggregate, BuiltIn, Draw, Expr, MAX_POINTS, Node, Operator, Spatial, TableOp};
use crate::model::{Name, Value, stir, stir_text};

/// The most coordinates within what another is taken of. Each level doubles the tree.
const MAX_COORDINATES: usize = 6;

/// Whether the node can come to an object or a position.
fn may_be_place(node: &Node) -> bool {
    match node {
        Node::If(parts) => parts[1..].iter().any(may_be_place),
        Node::Initial(_, inner) => may_be_place(inner),
        Node::Aggregate(aggregate, ..) => *aggregate == Aggregate::Nearest,
        Node::Spatial(spatial, _) => matches!(spatial, Spatial::Coordinate(_)),
        Node::Table(operation, _) => *operation == TableOp::Entry,
        Node::Actor | Node::Here | Node::Target | Node::It | Node::Script(..) => true,
        _ => matches!(node, Node::Fact(_) | Node::WorldFact(_) | Node::FactOf(..)),
    }
}

fn may_be_points(node: &Node) -> bool {
    match node {
        Node::If(parts) => parts[1..].iter().any(may_be_points),
        Node::Table(TableOp::List, items) => items.iter().all(may_be_place),
        _ => {
            may_be_place(node)
                || matches!(node, Node::Spatial(Spatial::Ring | Spatial::Scatter(_), _))
        }
    }
}

fn may_be_number(node: &Node) -> bool {
    !matches!(node, Node::Actor | Node::Here | Node::Target | Node::It)
        && node.as_constant().is_none_or(|it| matches!(it, Value::Number(_) | Value::LargeInt(_)))
}

/// The actor stands at `here`, even as a member of a group.
fn as_place(node: Node) -> Node {
    match node {
        Node::Actor => Node::Here,
        Node::It => {
            let is_actor = Node::Binary(Operator::Equal, Box::new([Node::It, Node::Actor]));
            Node::If(Box::new([is_actor, Node::Here, Node::It]))
        }
        other => other,
    }
}

fn check_arguments(built_in: &BuiltIn, spatial: Spatial, arguments: &[Node]) -> Result<(), String> {
    let (name, example) = (built_in.name, built_in.example);
    let places = if built_in.gives_points() { 1 } else { arguments.len() };
    for (index, (argument, word)) in arguments.iter().zip(example.split(", ")).enumerate() {
        let number = argument.as_constant().and_then(Value::as_number);
        let wanted = match word {
            _ if spatial == Spatial::Age
                && (!may_be_place(argument) || *argument == Node::Here) =>
            {
                "an object".into()
            }
            _ if index < places && !may_be_place(argument) => "an object or a position".into(),
            _ if index >= places && !may_be_number(argument) => "a number".into(),
            "radius" if number.is_some_and(|it| it < 0.0) => "0 or more".into(),
            "count"
                if number.is_some_and(|it| {
                    it.fract() != 0.0 || !(1.0..=MAX_POINTS as f64).contains(&it)
                }) =>
            {
                format!("a whole number of points, from 1 to the limit of {MAX_POINTS}")
            }
            _ => continue,
        };
        return Err(format!("in `{name}({example})`, `{word}` must be {wanted}"));
    }
    Ok(())
}

impl Parser<'_> {
    /// A call whose name is at `at`, with as many arguments as it takes.
    pub(super) fn spatial(
        &self,
        (built_in, spatial): (&BuiltIn, Spatial),
        arguments: Vec<Node>,
        at: usize,
    ) -> Result<Node, String> {
        if built_in.gives_points() && self.scope != Scope::Points {
            return Err(format!(
                "`{}` gives places to try. Move it to an action's `target_points`",
                built_in.name
            ));
        }
        check_arguments(built_in, spatial, &arguments)?;
        let mut arguments: Vec<_> = arguments
            .into_iter()
            .map(|it| if spatial == Spatial::Age { it } else { as_place(it) })
            .collect();
        let spatial = match spatial {
            Spatial::Sees { .. } => Spatial::Sees { is_own: arguments[0] == Node::Here },
            Spatial::Scatter(_) => Spatial::Scatter(self.draw(at)),
            Spatial::Random(_) => {
                let has_target = self.scope == Scope::TargetedAction && !self.within.is_initial;
                arguments.extend(has_target.then_some(Node::Target));
                arguments.extend(self.within.has_it.then_some(Node::It));
                Spatial::Random(self.draw(at))
            }
            other => other,
        };
        Ok(Node::Spatial(spatial, arguments.into()))
    }

    fn draw(&self, at: usize) -> Draw {
        let text = self.fingerprint.get_or_init(|| stir_text(0, self.text.trim()));
        let is_of_action = !matches!(self.scope, Scope::Goal | Scope::Sensor);
        Draw { place: stir(*text, at as u32), is_of_action, ..Draw::UNPLACED }
    }

    /// The axis that a name after a dot may mean, if nothing more is reached through it.
    pub(super) fn axis(&self, name: Name) -> Option<u8> {
        let axis = ["x", "y", "z"].iter().position(|it| *it == name.as_str())?;
        (!matches!(self.peek().source, "." | "[")).then_some(axis as u8)
    }

    pub(super) fn coordinate(&self, holder: Tree, name: Name, axis: u8) -> Parsed<Tree> {
        let mut count = 0;
        holder.node.visit(&mut |it| {
            count += usize::from(matches!(it, Node::Spatial(Spatial::Coordinate(_), _)))
        });
        if count > MAX_COORDINATES {
            let message = format!(
                "it passes the limit of {MAX_COORDINATES} coordinates within another. Keep some in facts"
            );
            return Err(self.error(self.next - 1, message));
        }
        let fact = Node::FactOf(Box::new(holder.node.clone()), name);
        // A member's own coordinate is left alone, so that a total over it does not read `here`.
        let place = if holder.node == Node::Actor { Node::Here } else { holder.node };
        self.branch(
            Node::Spatial(Spatial::Coordinate(axis), [place, fact].into()),
            holder.height + 1,
        )
    }

    /// The whole of a `target_points`.
    pub(super) fn points(&self, Expr { text, root }: Expr) -> Parsed<Expr> {
        if !may_be_points(&root) {
            return Err(self.error(0, "this gives no places. Write `ring(centre, radius, count)`, `scatter(centre, radius, count)` or a fact that holds positions"));
        }
        Ok(Expr { text, root: Node::Spatial(Spatial::OnMap, [as_place(root)].into()) })
    }
}

/// The fact that an effect writes, where its name is that of a coordinate.
pub(super) fn without_coordinate(node: Node) -> Node {
    let Node::Spatial(Spatial::Coordinate(_), parts) = &node else { return node };
    match &parts[1] {
        Node::FactOf(holder, _) if **holder == Node::Here => node,
        Node::FactOf(holder, name) if **holder == Node::Actor => Node::Fact(*name),
        fact => fact.clone(),
    }
}
