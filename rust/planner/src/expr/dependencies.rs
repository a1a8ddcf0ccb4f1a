//! What an expression's value depends on. All that tracks reads, from the layout of a state to an
//! agent's waking and the editor's warnings, takes them from the one walk here.

#![warn(clippy::wildcard_enum_match_arm)]

use smallvec::{SmallVec, smallvec};

use super::{Aggregate, Effect, Node, Role, Spatial};
use crate::model::{Name, Text};

/// A fact, as far as it can be told without a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FactKey {
    /// The agent's.
    Own(Name),
    /// The world's.
    World(Name),
    /// The fact of this name on any other object.
    Member(Name),
}

impl FactKey {
    /// The fact that the node is written as.
    pub fn of(node: &Node) -> Option<Self> {
        if let Some(Dependency::Fact(key, _)) = node.dependency() { Some(key) } else { None }
    }

    /// The fact that the node names outright, and not through an object.
    pub fn direct(node: &Node) -> Option<Self> {
        Self::of(node).filter(|key| !matches!(key, Self::Member(_)))
    }

    /// Every fact that the node may name.
    pub fn all(node: &Node) -> SmallVec<[Self; 2]> {
        node.dependency().map(Dependency::facts).unwrap_or_default()
    }

    /// Its name.
    pub fn name(self) -> Name {
        let (Self::Own(name) | Self::World(name) | Self::Member(name)) = self;
        name
    }

    /// Whether it is the world's.
    pub fn is_of_world(self) -> bool {
        matches!(self, Self::World(_))
    }
}

/// Something outside an expression that it reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dependency<'a> {
    /// A fact, and for one of an object, the expression that yields the object.
    Fact(FactKey, Option<&'a Node>),
    /// Who is in a group.
    Group(Name),
    /// The value that `initial` fixed: its key and its expression.
    Initial(&'a Text, &'a Node),
    /// A script function, with its arguments.
    Script(Name, &'a [Node]),
    /// `it`, where the function that gives it a meaning lies outside the expression.
    It,
    /// `target`.
    Target,
    /// `distance`.
    Distance,
    /// `here`.
    Here,
    /// Where objects are, or how long ago they were noticed. Nothing announces a change.
    Surroundings,
    /// A ray, which the host casts.
    Sight,
    /// A random number.
    Chance,
    /// `actor`, `speed` or `delta`, which no plan changes.
    Given,
}

impl Dependency<'_> {
    /// Every fact that it may be. Any holder but `target` may turn out to be the actor.
    pub(crate) fn facts(self) -> SmallVec<[FactKey; 2]> {
        let Self::Fact(key, holder) = self else { return SmallVec::new() };
        if holder.is_some_and(|holder| *holder != Node::Target) {
            smallvec![key, FactKey::Own(key.name())]
        } else {
            smallvec![key]
        }
    }
}

/// When a dependency is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    Now,
    /// When the goal was taken up, since it stands inside `initial`.
    Start,
}

impl Node {
    /// What the node itself reads, apart from its children.
    pub fn dependency(&self) -> Option<Dependency<'_>> {
        Some(match self {
            Self::Fact(name) => Dependency::Fact(FactKey::Own(*name), None),
            Self::WorldFact(name) => Dependency::Fact(FactKey::World(*name), None),
            Self::FactOf(holder, name) => Dependency::Fact(FactKey::Member(*name), Some(holder)),
            Self::Aggregate(_, group, _) => Dependency::Group(*group),
            Self::Initial(key, inner) => Dependency::Initial(key, inner),
            Self::Script(function, arguments) => Dependency::Script(*function, arguments),
            Self::Spatial(Spatial::AtTarget, _) => Dependency::Target,
            Self::Spatial(Spatial::Sees { .. }, _) => Dependency::Sight,
            Self::Spatial(Spatial::Random(_) | Spatial::Scatter(_), _) => Dependency::Chance,
            Self::Spatial(..) => Dependency::Surroundings,
            Self::It => Dependency::It,
            Self::Target => Dependency::Target,
            Self::Distance => Dependency::Distance,
            Self::Here => Dependency::Here,
            Self::Actor | Self::Speed | Self::Delta => Dependency::Given,
            Self::Constant(_)
            | Self::Not(_)
            | Self::Negate(_)
            | Self::Binary(..)
            | Self::And(_)
            | Self::Or(_)
            | Self::If(_)
            | Self::Table(..)
            | Self::Function(..) => return None,
        })
    }

    /// All that it reads, each node before those beneath it.
    pub fn dependencies(&self) -> impl Iterator<Item = Dependency<'_>> {
        self.timed_dependencies().map(|(dependency, _)| dependency)
    }

    /// The same, each with when it is read.
    pub(crate) fn timed_dependencies(&self) -> impl Iterator<Item = (Dependency<'_>, Moment)> {
        let mut found = Found::new();
        self.gather(Moment::Now, false, &mut found);
        found.into_iter()
    }

    fn gather<'a>(&'a self, moment: Moment, binds_it: bool, found: &mut Found<'a>) {
        let own = self.dependency().filter(|own| !(binds_it && matches!(own, Dependency::It)));
        found.extend(own.map(|own| (own, moment)));
        if matches!(self, Self::Aggregate(Aggregate::Nearest, ..)) {
            found.extend([Dependency::Here, Dependency::Surroundings].map(|it| (it, moment)));
        }
        let first = found.len();
        for (child, role) in self.operands() {
            match role {
                Role::Value | Role::Condition => child.gather(moment, binds_it, found),
                Role::Term(_) => child.gather(moment, true, found),
                Role::Initial => child.gather(Moment::Start, binds_it, found),
            }
        }
        if matches!(self, Self::Spatial(Spatial::AtTarget, _)) {
            let places = found[first..].iter_mut().filter(|it| it.0 == Dependency::Here);
            places.for_each(|it| it.0 = Dependency::Surroundings);
        }
    }

    /// Whether it casts a ray.
    pub fn uses_sight(&self) -> bool {
        self.any(&|node| matches!(node, Self::Spatial(Spatial::Sees { .. }, _)))
    }

    /// Whether it calls a script function.
    pub fn calls_script(&self) -> bool {
        self.dependencies().any(|it| matches!(it, Dependency::Script(..)))
    }
}

type Found<'a> = SmallVec<[(Dependency<'a>, Moment); 4]>;

impl Effect {
    /// The fact that it writes. For `bag[key]` that is `bag`.
    pub fn written(&self) -> &Node {
        self.fact.root.as_entry().map_or(&self.fact.root, |(table, _)| table)
    }

    /// See [`Node::set_author`].
    pub fn set_author(&mut self, author: u32) {
        self.fact.root.set_author(author);
        self.value.root.set_author(author);
    }

    /// Whether it may change what a condition reads. Facts of objects are told apart by name alone.
    pub fn may_change(&self, condition: &Node) -> bool {
        let written = FactKey::of(self.written());
        // `bag.log -= 1` changes `bag`, if that is a table.
        let table =
            if let Node::FactOf(holder, _) = &self.fact.root { FactKey::of(holder) } else { None };
        let is_taken_whole = |node: &Node| {
            (matches!(node, Node::Table(..))
                || matches!(node, Node::Binary(it, _) if it.is_ordering()))
                && node.children().iter().any(|it| FactKey::of(it) == table)
        };
        condition
            .dependencies()
            .any(|it| matches!(it, Dependency::Fact(key, _) if Some(key) == written))
            || table.is_some() && condition.any(&is_taken_whole)
    }

    /// What it reads: to find the holder of the fact that it writes, and for its value.
    pub fn dependencies(&self) -> impl Iterator<Item = Dependency<'_>> {
        self.fact.root.children().iter().chain([&self.value.root]).flat_map(Node::dependencies)
    }
}
