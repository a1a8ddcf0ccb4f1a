//! Finds whether a search needs to know where the objects in other objects' facts are. Asking that
//! of every member of a large group would take longer than the search.

use goap_planner::embed::{Action, Dependency, FactKey, Goal, Name, Node};
use rustc_hash::FxHashSet;

/// The facts whose objects may be walked to or measured.
#[derive(Default)]
struct Located {
    names: FxHashSet<Name>,
    has_members: bool,
}

impl Located {
    /// Takes in an expression whose value, or a part of which, is used as a place.
    fn add(&mut self, place: &Node) {
        for dependency in place.dependencies() {
            if let Dependency::Fact(key, _) = dependency {
                self.names.insert(key.name());
                self.has_members |= matches!(key, FactKey::Member(_));
            }
        }
    }

    fn add_places_in(&mut self, root: &Node) {
        root.visit(&mut |node| {
            if matches!(node, Node::Spatial(..)) || node.children().contains(&Node::Here) {
                self.add(node);
            }
        });
    }
}

pub(super) fn locates_through_objects<'a>(
    goal: &'a Goal,
    actions: impl Iterator<Item = &'a Action> + Clone,
) -> bool {
    let mut located = Located::default();
    let expressions = actions.clone().flat_map(Action::expressions).chain(&goal.conditions);
    expressions.for_each(|it| located.add_places_in(&it.root));
    actions.clone().filter_map(|it| it.targeting.expression()).for_each(|it| located.add(&it.root));
    // What an effect stores in such a fact is a place too.
    loop {
        let known = located.names.len();
        for effect in actions.clone().flat_map(|it| &it.effects) {
            if FactKey::of(effect.written()).is_some_and(|it| located.names.contains(&it.name())) {
                located.add(&effect.value.root);
            }
        }
        if located.has_members || located.names.len() == known {
            return located.has_members;
        }
    }
}
