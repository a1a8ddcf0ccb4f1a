//! The words of a grounded state, and the values that each can take.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::expr::Assign;
use crate::model::ObjectId;
use crate::state::{Scene, Store};
use crate::task::{Code, Member, Place, Task};

#[derive(Clone, Debug, Default)]
pub struct Variable {
    /// Whether effects only store and copy values in it, and never work one out.
    pub is_symbolic: bool,
    /// Whether it may come to hold a value that is not listed.
    pub is_open: bool,
    pub values: SmallVec<[u64; 2]>,
}

#[derive(Debug, Default)]
pub struct Variables {
    pub start: Vec<u64>,
    pub all: Vec<Variable>,
    listed: FxHashSet<(usize, u64)>,
    /// By the task's member.
    symbolic_members: Vec<bool>,
}

impl Variables {
    /// Begins with the task's words, and takes up the search in the store.
    pub fn new(scene: Scene<'_>, store: &mut Store) -> Self {
        let (mut variables, layout) = (Self::default(), &scene.task.layout);
        store.begin(scene, &mut variables.start);
        variables.all.resize(layout.width, Variable::default());
        variables.symbolic_members.resize(layout.members.len(), true);
        for word in layout.slot_words().chain(layout.walked_to) {
            variables.all[word].is_symbolic = true;
            variables.add_value(word, variables.start[word]);
        }
        // A longer chain of copies is rare, and taking it for symbolic only hides some operators.
        for _ in 0..3 {
            variables.find_computed(scene.task);
        }
        variables
    }

    fn find_computed(&mut self, task: &Task) {
        for write in task.ops.iter().flat_map(|op| &op.writes) {
            let is_copy = write.assign == Assign::Set
                && match &write.value {
                    Code::Constant(_) | Code::Fixed(_) | Code::Target => true,
                    Code::Slot(word) => self.all[*word].is_symbolic,
                    Code::FactOf(member) => {
                        member.index.is_none_or(|index| self.symbolic_members[index as usize])
                    }
                    _ => false,
                };
            let (word, member) = match &write.place {
                Place::Slot(word) => (Some(*word), None),
                Place::Member(member) => (member.own, member.index),
                Place::Unread(_) => (None, None),
            };
            word.into_iter().for_each(|word| self.all[word].is_symbolic &= is_copy);
            member.into_iter().for_each(|index| self.symbolic_members[index as usize] &= is_copy);
        }
    }

    pub fn add_value(&mut self, word: usize, cell: u64) {
        if self.listed.insert((word, cell)) {
            self.all[word].values.push(cell);
        }
    }

    /// The word of an object's fact, if the fact can change. `first` is the cell that it starts with.
    pub fn word_of(
        &mut self,
        scene: Scene<'_>,
        store: &mut Store,
        (id, member): (ObjectId, &Member),
        first: u64,
    ) -> Option<usize> {
        if id == scene.snapshot.actor {
            return member.own;
        }
        let index = member.index?;
        let word = *store.object_words.entry((id, index)).or_insert(self.start.len());
        if word == self.start.len() {
            let is_symbolic = self.symbolic_members[index as usize];
            self.start.push(first);
            self.all.push(Variable { is_symbolic, ..Variable::default() });
            self.add_value(word, first);
        }
        Some(word)
    }
}
