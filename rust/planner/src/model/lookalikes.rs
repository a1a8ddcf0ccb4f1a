//! Sorts the members of groups into classes that a task cannot tell apart by their facts.
//!
//! A forest of a thousand trees has only a few sorts of tree. Whatever asks the same of every member
//! can ask one sample of each class, and gets the same answers.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::value::ExactRef;
use super::{Name, ObjectId, Snapshot, Value};

/// A smaller group is quicker to go through than to sort.
const FEWEST_MEMBERS: usize = 8;

/// How the value of a fact tells one object from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// An object in it only lends facts that nothing writes, so another with the same would do.
    LookedThrough,
    Compared,
}

/// What a task can see of objects.
#[derive(Debug, Default)]
pub struct Traits {
    pub facts: FxHashMap<Name, Use>,
    pub groups: IndexSet<Name, FxBuildHasher>,
}

/// One group's members by class.
#[derive(Debug, Default)]
pub struct Classes {
    /// The first member of each class, in the group's order.
    pub samples: Vec<ObjectId>,
    /// By member: the index of its sample.
    pub sample_of: Vec<u32>,
}

#[derive(Debug, Default)]
pub struct Lookalikes {
    groups: FxHashMap<Name, Classes>,
    /// By slot: the object that was sorted, and the one that stands for its class in all groups.
    models: Vec<Option<(ObjectId, ObjectId)>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Mark<'a> {
    Value(ExactRef<'a>),
    /// An object with the facts of this row.
    Like(usize),
}

type Row<'a> = SmallVec<[(Name, Mark<'a>); 12]>;

/// All that members of one class have in common: a bit for each of their groups, what decides
/// whether they are available, and their facts.
type Key<'a> = (u64, [bool; 5], Row<'a>);

struct Sorter<'a> {
    snapshot: &'a Snapshot,
    traits: &'a Traits,
    /// The facts of the objects that are looked through to.
    rows: IndexSet<Row<'a>, FxBuildHasher>,
    row_of: FxHashMap<ObjectId, Option<usize>>,
}

impl<'a> Sorter<'a> {
    fn key(&mut self, id: ObjectId, groups: u64) -> Option<Key<'a>> {
        let snapshot = self.snapshot;
        let object = snapshot.objects.get(id).filter(|_| id != snapshot.actor)?;
        let standing = [
            object.absent,
            object.position.is_some(),
            snapshot.knows(id),
            snapshot.objects.claimed_by(id).is_some(),
            snapshot.claims.contains(&id),
        ];
        Some((groups, standing, self.row(id, true)?))
    }

    fn row(&mut self, id: ObjectId, looks_through: bool) -> Option<Row<'a>> {
        let mut row = Row::new();
        for (name, value) in self.snapshot.objects.get(id)?.facts.iter() {
            let like = match (self.traits.facts.get(name), value) {
                (None, _) => continue,
                (Some(Use::LookedThrough), &Value::Object(held)) if looks_through => {
                    self.row_of(held)
                }
                _ => None,
            };
            row.push((*name, like.map_or(Mark::Value(ExactRef(value)), Mark::Like)));
        }
        Some(row)
    }

    fn row_of(&mut self, id: ObjectId) -> Option<usize> {
        if let Some(&known) = self.row_of.get(&id) {
            return known;
        }
        let row = self.row(id, false).filter(|_| id != self.snapshot.actor);
        let index = row.map(|row| self.rows.insert_full(row).0);
        self.row_of.insert(id, index);
        index
    }
}

impl Lookalikes {
    /// `None` if all the groups are small.
    pub fn of(snapshot: &Snapshot, traits: &Traits) -> Option<Self> {
        let groups = traits.groups.iter().map(|&name| (name, snapshot.groups.members(name)));
        let large = groups.clone().filter(|it| it.1.len() >= FEWEST_MEMBERS);
        let slots = large.clone().flat_map(|it| it.1).map(|id| id.slot as usize + 1).max()?;
        let mut memberships = vec![0; slots];
        for (index, (_, members)) in groups.enumerate() {
            for id in members.iter().filter(|id| (id.slot as usize) < slots) {
                memberships[id.slot as usize] |= 1 << (index % 64);
            }
        }
        let mut this = Self { groups: FxHashMap::default(), models: vec![None; slots] };
        for id in snapshot.bars.iter().filter_map(|bar| bar.target.as_ref()?.as_object()) {
            this.models.get_mut(id.slot as usize).into_iter().for_each(|it| *it = Some((id, id)));
        }
        let mut sorter =
            Sorter { snapshot, traits, rows: IndexSet::default(), row_of: FxHashMap::default() };
        let (mut firsts, mut seen) = (FxHashMap::default(), FxHashMap::default());
        for (name, members) in large {
            let mut classes = Classes::default();
            seen.clear();
            for &id in members {
                let slot = id.slot as usize;
                if this.models[slot].is_none() {
                    let key = sorter.key(id, memberships[slot]);
                    this.models[slot] = key.map(|key| (id, *firsts.entry(key).or_insert(id)));
                }
                classes.sample_of.push(*seen.entry(this.model(id)).or_insert_with(|| {
                    classes.samples.push(id);
                    classes.samples.len() as u32 - 1
                }));
            }
            this.groups.insert(name, classes);
        }
        Some(this)
    }

    /// `None` for a small group.
    #[inline]
    pub fn classes(&self, group: Name) -> Option<&Classes> {
        self.groups.get(&group)
    }

    /// The object that stands for this one's class.
    #[inline]
    pub fn model(&self, id: ObjectId) -> ObjectId {
        match self.models.get(id.slot as usize) {
            Some(&Some((sorted, model))) if sorted == id => model,
            _ => id,
        }
    }
}
