//! Actions and goals as the planner sees them.

use super::{Name, ObjectId, Passages, Text};
use crate::expr::{Dependency, Effect, Expr, Node, Spatial, WALKING_COST};

/// Where an action's candidate targets come from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Targeting {
    /// It has no target.
    #[default]
    None,
    /// Each known object in a group.
    Group(Name),
    /// The object or position that a fact holds in the state where the step runs.
    Fact(Expr),
    /// The smart object that offers the action, if it is known.
    Object(ObjectId),
    /// Each of the places that an expression lists in the state where the step runs.
    Points(Expr),
}

impl Targeting {
    /// The expression that gives the targets, if one does.
    pub fn expression(&self) -> Option<&Expr> {
        if let Self::Fact(expr) | Self::Points(expr) = self { Some(expr) } else { None }
    }
}

/// Something an agent can do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Action {
    /// What plans and explanations call it. Two actions may share a name.
    pub name: Text,
    /// Conditions that must all hold.
    pub requires: Vec<Expr>,
    /// Those that must also hold while it performs, as they are written. See [`Self::throughout`].
    pub requires_throughout: Vec<Expr>,
    /// What it changes. Every right side reads the state before the action.
    pub effects: Vec<Effect>,
    /// Its cost. Without one: 1, or `1 + distance / speed` if it walks.
    pub cost: Option<Expr>,
    /// Its candidate targets.
    pub targeting: Targeting,
    /// Whether smart objects offer it. Its group then stands for them, under a name no user knows.
    pub is_offered: bool,
    /// How many of the nearest qualifying targets to try at first; 0 for all.
    pub max_targets: u32,
    /// Whether it takes one of the target's places, and so needs one free.
    pub claims_target: bool,
    /// Whether the agent walks to the target first.
    pub walks: bool,
    /// How near the walk must come. Without one, the snapshot's default.
    pub reach: Option<f64>,
    /// The same, worked out for each step. Below 0, or with no answer, it leaves `reach` in force.
    pub reach_from: Option<Expr>,
    /// What its walk may have to go through. All the actions of a task that walk have the same.
    pub passages: Vec<Passages>,
    /// The lines of its local values, for a problem file. Its other expressions hold their trees.
    pub local_values: Vec<Text>,
    /// The text of its own speed, for a problem file. Its cost holds the tree.
    pub speed_from: Option<Text>,
    /// How many lambda preconditions the host holds for it.
    pub lambdas: u32,
}

impl Action {
    /// Whether it gives no cost. With a speed of its own, `cost` then holds the default at that speed.
    pub(crate) fn has_default_cost(&self) -> bool {
        self.cost
            .as_ref()
            .is_none_or(|cost| self.speed_from.is_some() && *cost.text == *WALKING_COST)
    }

    /// Its reach, given what `reach_from` has come to. `None` is the default.
    #[inline]
    pub fn reach_given(&self, worked_out: Option<f64>) -> Option<f64> {
        worked_out.filter(|it| *it >= 0.0).map(|it| it.min(f32::MAX.into())).or(self.reach)
    }

    /// No step of it has a longer reach than this.
    #[inline]
    pub fn most_reach(&self, default: f64) -> f64 {
        if self.reach_from.is_some() { f64::INFINITY } else { self.reach.unwrap_or(default) }
    }

    /// Adds conditions that must hold while it performs. They are among its `requires` too, where
    /// `here` is at the end of its walk.
    pub fn throughout(mut self, conditions: Vec<Expr>) -> Self {
        self.requires.extend(conditions.iter().cloned().map(|Expr { text, root }| Expr {
            text,
            root: if self.walks { at_target(root) } else { root },
        }));
        Self { requires_throughout: conditions, ..self }
    }

    /// Whether it chooses among several targets by where they are.
    pub fn weighs_places(&self) -> bool {
        let is_of_place = |condition: &Expr| {
            let reads = |wanted| condition.root.dependencies().any(|it| it == wanted);
            reads(Dependency::Target)
                && (reads(Dependency::Surroundings) || reads(Dependency::Sight))
        };
        match self.targeting {
            Targeting::Group(_) => self.requires.iter().any(is_of_place),
            _ => matches!(self.targeting, Targeting::Points(_)),
        }
    }

    /// The expressions that its walk depends on.
    pub(crate) fn of_walk(&self) -> impl Iterator<Item = &Expr> {
        self.reach_from.iter().chain(self.passages.iter().map(|it| &it.count))
    }

    /// Every expression in it.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let target = self.targeting.expression();
        let effects = self.effects.iter().flat_map(|effect| [&effect.fact, &effect.value]);
        self.requires.iter().chain(effects).chain(&self.cost).chain(self.of_walk()).chain(target)
    }

    /// The same but for those of its effects, to be replaced.
    pub(crate) fn expressions_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let target = if let Targeting::Fact(it) | Targeting::Points(it) = &mut self.targeting {
            Some(it)
        } else {
            None
        };
        let of_walk =
            self.reach_from.iter_mut().chain(self.passages.iter_mut().map(|it| &mut it.count));
        self.requires.iter_mut().chain(&mut self.cost).chain(of_walk).chain(target)
    }
}

/// The parts that do not read `here` are left as they are, for the heuristics to see.
fn at_target(condition: Node) -> Node {
    match condition {
        Node::And(parts) => Node::And(parts.into_iter().map(at_target).collect()),
        _ if condition.dependencies().all(|it| it != Dependency::Here) => condition,
        _ => Node::Spatial(Spatial::AtTarget, [condition].into()),
    }
}

/// A state that an agent wants.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Goal {
    /// What explanations call it.
    pub name: Text,
    /// Conditions that must all hold.
    pub conditions: Vec<Expr>,
    /// The longest plan allowed; 0 for any.
    pub max_steps: u32,
    /// Whether the closest improving plan will do when no plan is found.
    pub allow_partial: bool,
}
