//! Where each fact lives in a packed state.
//!
//! A state is a row of words: flags, then slots, then the agent's place and the changes to other
//! objects. A fact that is only ever given constants and tested becomes one flag for each test, unless
//! it has very many. Any other fact that changes takes a slot. The rest stay in the snapshot.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::relevance::{Relevance, always_answers};
use super::wants::{Key, Test, assigned};
use crate::expr::{Dependency, Effect, Moment, Node, Role};
use crate::model::{Action, Goal, Name};

type Map<K, V> = IndexMap<K, V, FxBuildHasher>;
type Set<K> = IndexSet<K, FxBuildHasher>;

/// A fact with more tests than this takes a slot, since each write to it would touch every flag.
const MAX_TESTS: usize = 256;

/// The index of a flag.
pub type Flag = u32;

/// The word that holds a flag, and its bit there.
#[inline]
pub fn locate(flag: Flag) -> (usize, u64) {
    (flag as usize / 64, 1 << (flag % 64))
}

/// Whether a flag is set in a row of words.
#[inline]
pub fn is_set(words: &[u64], flag: Flag) -> bool {
    let (word, bit) = locate(flag);
    words[word] & bit != 0
}

/// The places of a task's facts. They are in order of first use, never in order of [`Name`].
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub flags: Vec<(Key, Test)>,
    pub flag_words: usize,
    pub slots: Set<Key>,
    /// The facts that change on other objects.
    pub members: Set<Name>,
    /// The word for the target last walked to.
    pub walked_to: Option<usize>,
    /// The word for the changes to other objects.
    pub overlay: Option<usize>,
    pub width: usize,
    flags_by_fact: Map<Key, Vec<Flag>>,
}

/// What an expression depends on, beyond the snapshot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reads {
    pub state: bool,
    pub target: bool,
    pub distance: bool,
    pub here: bool,
    /// Whether only the host can answer it: script, or a ray.
    pub script: bool,
    pub it: bool,
}

impl Layout {
    pub fn new(actions: &[&Action], goal: &Goal, relevance: &Relevance) -> Self {
        let mut uses = Uses::default();
        for condition in &goal.conditions {
            uses.truth(&condition.root);
            // A partial plan measures how far a number is from its goal.
            condition.root.visit(&mut |node| match Test::of(node) {
                Some((fact, test, _)) if test.is_numeric() => uses.value(fact),
                _ => {}
            });
        }
        let mut written = Set::default();
        for action in actions {
            action.requires.iter().for_each(|condition| uses.truth(&condition.root));
            action.cost.iter().chain(action.of_walk()).for_each(|it| uses.value(&it.root));
            action.targeting.expression().into_iter().for_each(|it| uses.value(&it.root));
            for effect in action.effects.iter().filter(|effect| is_kept(effect, relevance)) {
                let fact = &effect.fact.root;
                written.extend(Key::all(fact).into_iter().filter(|&key| relevance.tracks(key)));
                uses.value(&effect.value.root);
                if assigned(effect).is_none() || Key::direct(fact).is_none() || relevance.sees_all {
                    uses.value(fact);
                }
            }
        }
        let mut layout = Self::default();
        for (key, tests) in uses.tests.into_iter().filter(|(key, _)| !uses.values.contains(key)) {
            let first = layout.flags.len() as Flag;
            layout.flags.extend(tests.into_iter().map(|test| (key, test)));
            layout.flags_by_fact.insert(key, (first..layout.flags.len() as Flag).collect());
        }
        for key in written.into_iter().filter(|key| uses.values.contains(key)) {
            match key {
                Key::Member(name) => layout.members.insert(name),
                _ => layout.slots.insert(key),
            };
        }
        layout.flag_words = layout.flags.len().div_ceil(64);
        let mut width = layout.flag_words + layout.slots.len();
        let mut word_if = |needed: bool| {
            width += usize::from(needed);
            needed.then(|| width - 1)
        };
        layout.walked_to = word_if(actions.iter().any(|action| action.walks));
        layout.overlay = word_if(!layout.members.is_empty());
        layout.width = width.max(1);
        layout
    }

    /// The word of a fact that has a slot.
    pub fn slot(&self, key: Key) -> Option<usize> {
        self.slots.get_index_of(&key).map(|index| self.flag_words + index)
    }

    /// The words that are slots.
    pub fn slot_words(&self) -> std::ops::Range<usize> {
        self.flag_words..self.flag_words + self.slots.len()
    }

    /// The flags that stand for tests of a fact.
    pub fn flags_of(&self, key: Key) -> impl Iterator<Item = (Flag, &Test)> {
        let flags = self.flags_by_fact.get(&key).into_iter().flatten();
        flags.map(|&flag| (flag, &self.flags[flag as usize].1))
    }

    /// Reads a condition as a flag and the value that it must have.
    pub fn flag(&self, condition: &Node) -> Option<(Flag, bool)> {
        let (fact, test, result) = Test::of(condition)?;
        let mut flags = self.flags_of(Key::direct(fact)?);
        flags.find(|(_, other)| **other == test).map(|(flag, _)| (flag, result))
    }

    /// Whether the fact is part of the state.
    pub fn holds(&self, key: Key) -> bool {
        match key {
            Key::Member(name) => self.members.contains(&name),
            _ => self.slots.contains(&key) || self.flags_by_fact.contains_key(&key),
        }
    }

    /// Whether a write to one object changes a term's answer for that object at most.
    pub fn depends_on_member_alone(&self, term: &Node) -> bool {
        match term.dependency() {
            Some(Dependency::Fact(_, Some(Node::It))) => true,
            _ if self.is_fixed(term) => true,
            Some(Dependency::Fact(..) | Dependency::Group(_)) => false,
            _ => term.children().iter().all(|child| self.depends_on_member_alone(child)),
        }
    }

    /// Whether the node keeps one value throughout a search.
    pub fn is_fixed(&self, node: &Node) -> bool {
        // Most nodes name a fact of the state close by, and that saves a walk over all beneath them.
        let is_state = |(child, role): (&Node, Role)| {
            role != Role::Initial && Key::direct(child).is_some_and(|key| self.holds(key))
        };
        !node.operands().any(is_state) && self.reads(node) == Reads::default()
    }

    pub fn reads(&self, node: &Node) -> Reads {
        let mut reads = Reads::default();
        for (dependency, moment) in node.timed_dependencies() {
            let is_now = moment == Moment::Now;
            match dependency {
                Dependency::Fact(..) => {
                    reads.state |= is_now && dependency.facts().iter().any(|&key| self.holds(key));
                }
                Dependency::Here => reads.here |= is_now && self.walked_to.is_some(),
                Dependency::Target => reads.target = true,
                Dependency::Distance => reads.distance = true,
                Dependency::Script(..) | Dependency::Sight => reads.script = true,
                Dependency::It => reads.it = true,
                Dependency::Group(_)
                | Dependency::Initial(..)
                | Dependency::Surroundings
                | Dependency::Chance
                | Dependency::Given => {}
            }
        }
        reads
    }
}

/// Whether a search must run the effect: something reads it, or it can fail.
pub fn is_kept(effect: &Effect, relevance: &Relevance) -> bool {
    !always_answers(effect)
        || Key::direct(&effect.fact.root).is_none_or(|key| relevance.tracks(key))
}

/// How facts are read. It must mirror how `Lowering` turns nodes into code.
#[derive(Default)]
struct Uses {
    tests: Map<Key, Vec<Test>>,
    values: Set<Key>,
}

impl Uses {
    fn truth(&mut self, node: &Node) {
        let tested = Test::of(node).and_then(|(fact, test, _)| Some((Key::direct(fact)?, test)));
        let Some((key, test)) = tested else { return self.beneath(node) };
        let tests = self.tests.entry(key).or_default();
        if tests.len() > MAX_TESTS {
            self.values.insert(key);
        } else if !tests.contains(&test) {
            tests.push(test);
        }
    }

    fn value(&mut self, node: &Node) {
        match Key::direct(node) {
            Some(key) => drop(self.values.insert(key)),
            None => self.truth(node),
        }
    }

    fn beneath(&mut self, node: &Node) {
        self.values.extend(Key::all(node));
        for (child, role) in node.operands().filter(|(_, role)| *role != Role::Initial) {
            if role.is_condition() { self.truth(child) } else { self.value(child) }
        }
    }
}
