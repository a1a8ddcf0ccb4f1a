//! Tells which node of the game each path of a save means.
//!
//! A name that the game gave is trusted. The engine chose the others: `@Node2D@12`, and beside such
//! names the one that a scene gives its root. Those nodes, and any that replaces one that is queued
//! for deletion, go by their order among the siblings of their kind, if they are as many as they were.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::format::Siblings;
use super::scalars::Path;
use super::{Child, Tree};
use crate::ids::NodeId;

pub(super) fn is_made_up(name: &str) -> bool {
    name.starts_with('@')
}

/// The path of each node on the way to `path`, as its parent's path and its own name.
pub(super) fn lineage(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let split = |path| split(path).filter(|(_, name)| !matches!(*name, "." | ".."));
    std::iter::successors(split(path), move |(parent, _)| split(parent))
}

fn split(path: &str) -> Option<(&str, &str)> {
    path.rsplit_once('/').or((!path.is_empty()).then_some((".", path)))
}

/// The siblings of the same kind as each node on these paths.
pub(super) fn siblings(paths: &BTreeSet<String>, tree: &dyn Tree) -> Vec<Siblings> {
    let mut parents = BTreeMap::<&str, FxHashSet<&str>>::new();
    for (parent, name) in paths.iter().flat_map(|path| lineage(path)) {
        parents.entry(parent).or_default().insert(name);
    }
    let mut all = Vec::new();
    for (parent, names) in parents {
        let mut kinds = IndexMap::<_, Vec<_>>::new();
        let children = tree.find(parent).map(|it| tree.children(it)).unwrap_or_default();
        for child in children.into_iter().filter(|child| !child.is_queued) {
            kinds.entry((child.kind, child.is_goap)).or_default().push(child.name);
        }
        kinds.retain(|_, members| members.iter().any(|it| names.contains(it.as_str())));
        all.extend(kinds.into_iter().map(|((kind, goap), names)| Siblings {
            parent: Path(parent.into()),
            kind: Some(kind),
            goap,
            names,
        }));
    }
    all
}

/// A node, or else why it was skipped although others like it are there.
type Match = Result<NodeId, Option<String>>;

/// The children of one node.
struct Family {
    children: Vec<Child>,
    by_name: FxHashMap<String, usize>,
}

impl Family {
    fn new(children: Vec<Child>) -> Self {
        Self {
            by_name: children
                .iter()
                .enumerate()
                .rev()
                .map(|(at, it)| (it.name.clone(), at))
                .collect(),
            children,
        }
    }

    fn called(&self, name: &str) -> Option<&Child> {
        self.by_name.get(name).map(|&at| &self.children[at])
    }

    fn living(&self) -> impl Iterator<Item = &Child> {
        self.children.iter().filter(|child| !child.is_queued)
    }
}

pub(super) struct Matches<'a> {
    tree: &'a dyn Tree,
    families: FxHashMap<NodeId, Family>,
    /// The nodes that do not go by their names, by their parent and the name that they were saved with.
    ordered: FxHashMap<(NodeId, String), Match>,
}

impl<'a> Matches<'a> {
    /// Call it with the state free.
    pub fn new(siblings: &[Siblings], tree: &'a dyn Tree) -> Self {
        let mut matches =
            Self { tree, families: FxHashMap::default(), ordered: FxHashMap::default() };
        let mut siblings: Vec<_> = siblings.iter().collect();
        siblings.sort_by_key(|it| lineage(&it.parent).count());
        for saved in siblings {
            let Ok(parent) = matches.find(&saved.parent) else { continue };
            let family = matches
                .families
                .entry(parent)
                .or_insert_with(|| Family::new(tree.children(parent)));
            let pairs = match &saved.kind {
                Some(kind) => {
                    let living =
                        family.living().filter(|it| it.kind == *kind && it.is_goap == saved.goap);
                    by_order(&saved.names, &living.collect::<Vec<_>>(), family, tree)
                }
                None => by_class(&saved.names, family, tree),
            };
            matches.ordered.extend(pairs.into_iter().map(|(name, it)| ((parent, name), it)));
        }
        matches
    }

    pub fn find(&mut self, path: &str) -> Match {
        let names: Vec<_> = lineage(path).collect();
        let start = names.last().map_or(path, |first| first.0);
        names.iter().rev().try_fold(self.tree.find(start).ok_or(None)?, |parent, &(_, name)| {
            self.ordered.get(&(parent, name.to_owned())).cloned().unwrap_or_else(|| {
                let children = || Family::new(self.tree.children(parent));
                let child = self.families.entry(parent).or_insert_with(children).called(name);
                child.filter(|child| !child.is_queued).map(|child| child.node).ok_or(None)
            })
        })
    }
}

fn stem(name: &str) -> &str {
    name.trim_end_matches(|it: char| it.is_ascii_digit())
}

/// Pairs those of the `saved` names that cannot be trusted with `living` nodes of the same kind.
fn by_order(
    saved: &[String],
    living: &[&Child],
    family: &Family,
    tree: &dyn Tree,
) -> Vec<(String, Match)> {
    let has_made_up = saved.iter().chain(living.iter().map(|it| &it.name)).any(|it| is_made_up(it));
    let root_name = living.first().filter(|_| has_made_up).and_then(|it| tree.root_name(it.node));
    let is_chosen = |name: &str| is_made_up(name) || root_name.as_deref() == Some(name);
    let is_replaced = |name: &str| family.called(name).is_some_and(|it| it.is_queued);
    // Asked for a readable name, the engine puts a number after that of the node being replaced.
    let stems: FxHashSet<_> =
        saved.iter().filter(|it| is_replaced(it)).map(|it| stem(it)).collect();
    let known: FxHashSet<_> = saved.iter().collect();
    let is_renamed = |it: &Child| stems.contains(stem(&it.name)) && !known.contains(&it.name);
    let old: Vec<_> = saved.iter().filter(|it| is_chosen(it) || is_replaced(it)).collect();
    let new: Vec<_> = living.iter().filter(|it| is_chosen(&it.name) || is_renamed(it)).collect();
    let why = new.first().map(|first| {
        format!(
            "Nodes that Godot has named go by their order, and of {} the save has {} such where there are {}",
            first.kind, old.len(), new.len()
        )
    });
    let node = |at: usize| if old.len() == new.len() { Ok(new[at].node) } else { Err(why.clone()) };
    old.iter().enumerate().map(|(at, name)| ((*name).clone(), node(at))).collect()
}

/// The same for a save that does not know their kinds, and has them in the order of their making.
fn by_class(saved: &[String], family: &Family, tree: &dyn Tree) -> Vec<(String, Match)> {
    let mut classes = IndexMap::<&str, Vec<&Child>>::new();
    for child in family.living().filter(|child| child.is_goap) {
        classes.entry(&child.class).or_default().push(child);
    }
    let known: FxHashSet<_> = saved.iter().collect();
    let is_there = |name: &String| family.called(name).is_some_and(|it| !it.is_queued);
    let is_listed = |it: &&Child| {
        known.contains(&it.name)
            || !is_made_up(&it.name) && tree.root_name(it.node).as_ref() != Some(&it.name)
    };
    let made_up = || saved.iter().filter(|it| is_made_up(it));
    let is_unchanged = made_up().next().is_none()
        || classes.values().flatten().all(is_listed) && made_up().all(is_there);
    if is_unchanged && saved.iter().all(|it| family.called(it).is_none_or(|it| !it.is_queued)) {
        return Vec::new();
    }
    let why = "The save is too old to tell apart nodes of several scenes that Godot has named";
    let mut pairs: Vec<_> = made_up().map(|name| (name.clone(), Err(None))).collect();
    for (class, living) in classes {
        let Some(first) = living.iter().find(|it| is_made_up(&it.name)).or(living.first()) else {
            continue;
        };
        let (prefix, root_name) = (format!("@{class}@"), tree.root_name(first.node));
        let is_of_kind = |name: &&String| {
            name.starts_with(&prefix)
                || root_name.as_ref() == Some(name)
                || family.called(name).is_some_and(|it| it.kind == first.kind)
        };
        let names: Vec<_> = saved.iter().filter(is_of_kind).cloned().collect();
        let (alike, others): (Vec<&Child>, Vec<&Child>) =
            living.iter().partition(|it| it.kind == first.kind);
        let matched = by_order(&names, &alike, family, tree).into_iter();
        let is_mixed = others.iter().any(|it| is_made_up(&it.name));
        pairs.extend(
            matched.map(|(name, it)| (name, if is_mixed { Err(Some(why.into())) } else { it })),
        );
    }
    pairs
}
