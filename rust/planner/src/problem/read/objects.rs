//! Loads the start: facts, objects, groups and what the agent knows of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::format::BulkEntry;
use super::format::{Datum, File, ObjectEntry, Spot, Table};
use super::{Error, KeyPath, Loaded, Loader, not_negative};
use crate::model::{
    Bulk, Chance, Facts, Footholds, Groups, Name, Object, ObjectId, Snapshot, Value,
};
use crate::wording::{did_you_mean, shorten};

/// Numbers the objects in the file's order. An actor that is not listed comes last.
pub(super) fn ids(file: &File) -> Loaded<FxHashMap<&str, ObjectId>> {
    let id = |slot: usize| ObjectId { slot: slot as u32, generation: 0 };
    let mut ids = FxHashMap::default();
    for (index, object) in file.objects.iter().enumerate() {
        if ids.insert(object.name.as_str(), id(index)).is_some() {
            let message =
                format!("two objects are named \"{}\". Rename one", shorten(&object.name));
            return Err(Error::new(KeyPath::top("objects").index(index).key("name"), message));
        }
    }
    ids.entry(actor_name(file)).or_insert(id(file.objects.len()));
    Ok(ids)
}

fn actor_name(file: &File) -> &str {
    file.actor.as_deref().unwrap_or("actor")
}

impl Loader<'_> {
    pub(super) fn snapshot(&self) -> Loaded<Snapshot> {
        let file = self.file;
        let of_goals = file.random_seed.map_or(0, |it| it.saturated());
        let of_actions = file.actions_random_seed.map_or(of_goals, |it| it.saturated());
        let moves = file.footholds.iter().map(|it| [it.from.0, it.to.0]);
        let mut snapshot = Snapshot {
            chance: Chance { of_goals, of_actions },
            footholds: (!file.footholds.is_empty()).then(|| Footholds::listed(moves).into()),
            actor: self.ids[actor_name(file)],
            world: self.facts(&file.world, KeyPath::top("world"))?,
            groups: self.groups()?,
            speed: file.speed.map_or(1.0, |speed| speed.0),
            stands_at: file.stands_at.map(|it| it.0),
            default_reach: not_negative(file.reach.map_or(0.0, |it| it.0), KeyPath::top("reach"))?,
            initial: self.initial()?.into(),
            known: self.known().map(Arc::new),
            ..Snapshot::default()
        };
        for (index, entry) in file.objects.iter().enumerate() {
            self.add_object(entry, KeyPath::top("objects").index(index), &mut snapshot)?;
        }
        let listed = snapshot.objects.remove(snapshot.actor);
        let mut actor =
            listed.unwrap_or_else(|| Object { name: actor_name(file).into(), ..Object::default() });
        actor.facts = self.facts(&file.state, KeyPath::top("state"))?;
        let first_position = || file.objects.iter().find_map(|object| object.position);
        snapshot.here.is_3d = first_position().is_some_and(|point| point.0.is_3d);
        snapshot.here = file.here.map(|here| here.0).or(actor.position).unwrap_or(snapshot.here);
        snapshot.objects.insert(snapshot.actor, actor);
        let facts = snapshot.objects.iter().map(|it| &it.1.facts).chain([&snapshot.world]);
        let values = facts.flat_map(Facts::iter).map(|it| &it.1);
        let has_tables = values.chain(snapshot.initial.iter().map(|it| &it.1)).any(Value::is_table);
        snapshot.lacks_tables = !has_tables;
        Ok(snapshot)
    }

    fn add_object(
        &self,
        entry: &ObjectEntry,
        path: KeyPath<'_>,
        into: &mut Snapshot,
    ) -> Loaded<()> {
        let id = self.ids[entry.name.as_str()];
        if id == into.actor && !entry.facts.is_empty() {
            let message = "this object is the actor. Move its facts to `state`";
            return Err(Error::new(path.key("facts"), message));
        }
        let object = Object {
            name: entry.name.as_str().into(),
            position: entry.position.map(|point| point.0),
            bulk: entry.bulk.as_deref().map(
                |&BulkEntry { spine, half_width, rounding, heights, is_link }| {
                    Bulk {
                        spine,
                        half_width: half_width.max(0.0),
                        rounding: rounding.max(0.0),
                        heights,
                        is_link: is_link == Some(true),
                    }
                    .into()
                },
            ),
            facts: self.facts(&entry.facts, path.key("facts"))?,
            claimed_by: entry.claimed_by.as_deref().map(Into::into),
            absent: entry.absent == Some(true),
            serial: entry.serial.map_or(id.slot, |it| it.saturated()),
        };
        if let Some(age) = entry.age {
            let age = not_negative(age.0, path.key("age"))?;
            Arc::make_mut(into.noticed_at.get_or_insert_default()).insert(id, -age);
        }
        if entry.freed != Some(true) {
            into.objects.insert(id, object);
        }
        if entry.claimed_by_actor == Some(true) {
            into.claims.push(id);
        }
        Ok(())
    }

    fn known(&self) -> Option<BTreeSet<ObjectId>> {
        let objects = self.file.objects.iter().filter(|object| object.unnoticed == Some(true));
        let unnoticed: BTreeSet<_> = objects.map(|object| self.ids[object.name.as_str()]).collect();
        let noticed = self.ids.values().copied().filter(|id| !unnoticed.contains(id));
        (!unnoticed.is_empty()).then(|| noticed.collect())
    }

    fn groups(&self) -> Loaded<Groups> {
        let mut members = IndexMap::<&str, IndexSet<ObjectId>>::new();
        for (group, names) in self.file.groups.iter() {
            for (index, name) in names.iter().enumerate() {
                let id = self.object(name, KeyPath::top("groups").key(group).index(index))?;
                members.entry(group).or_default().insert(id);
            }
        }
        for object in self.file.objects.iter() {
            for group in object.groups.iter() {
                members.entry(group).or_default().insert(self.ids[object.name.as_str()]);
            }
        }
        let mut groups = Groups::default();
        for (group, ids) in members {
            groups.set(Name::new(group), &Vec::from_iter(ids));
        }
        Ok(groups)
    }

    pub(super) fn facts(&self, table: &Table<Datum>, path: KeyPath<'_>) -> Loaded<Facts> {
        let entries = table.iter();
        entries
            .map(|(name, datum)| Ok((Name::new(name), self.value(datum, path.key(name))?)))
            .collect()
    }

    pub(super) fn value(&self, datum: &Datum, path: KeyPath<'_>) -> Loaded<Value> {
        match datum {
            Datum::Plain(value) => Ok(value.clone()),
            Datum::Object(name) => self.object(name, path).map(Value::Object),
        }
    }

    pub(super) fn spot(&self, spot: &Spot, path: KeyPath<'_>) -> Loaded<Value> {
        match spot {
            Spot::Point(position) => Ok(Value::Position(*position)),
            Spot::Object(name) => self.object(name, path).map(Value::Object),
        }
    }

    pub(super) fn object(&self, name: &str, path: KeyPath<'_>) -> Loaded<ObjectId> {
        self.ids.get(name).copied().ok_or_else(|| {
            let advice = did_you_mean(name, self.ids.keys().copied());
            let advice = advice.as_deref().unwrap_or("Add it to `objects`");
            Error::new(path, format!("there is no object \"{}\". {advice}", shorten(name)))
        })
    }
}
