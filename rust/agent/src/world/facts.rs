//! Reading and writing the real facts.

use goap_planner::embed::{Change, Edit, Facts, Name, Value};
use smallvec::SmallVec;

use super::{Notice, WorldStore};
use crate::ids::{Holder, WorldId};
use crate::topics::Topic;

impl WorldStore {
    /// The holder's facts, unless it is gone.
    pub fn facts(&self, holder: Holder) -> Option<&Facts> {
        match holder {
            Holder::World(id) => self.worlds.get(id).map(|world| &world.facts),
            Holder::Object(id) => self.objects.get(id).map(|object| &object.facts),
        }
    }

    pub(crate) fn has_tables(&self) -> bool {
        self.has_tables
    }

    /// Whether a fact that is a whole number should still be read back as a float.
    pub fn is_real(&self, holder: Holder, name: Name) -> bool {
        match holder {
            Holder::World(id) => self.worlds.get(id).is_some_and(|it| it.reals.contains(&name)),
            Holder::Object(id) => self.records.get(id).is_some_and(|it| it.reals.contains(&name)),
        }
    }

    /// Sets what [`Self::is_real`] says.
    pub fn set_real(&mut self, holder: Holder, name: Name, is_real: bool) {
        let reals: Option<&mut SmallVec<[Name; 2]>> = match holder {
            Holder::World(id) => self.worlds.get_mut(id).map(|world| &mut world.reals),
            Holder::Object(id) => self.records.get_mut(id).map(|record| &mut record.reals),
        };
        match reals {
            Some(reals) if is_real && !reals.contains(&name) => reals.push(name),
            Some(reals) if !is_real => reals.retain(|real| *real != name),
            _ => {}
        }
    }

    /// Writes a fact. An object that is gone is written as null.
    pub fn set_fact(&mut self, holder: Holder, name: Name, value: Value) {
        if value == Value::Absent {
            return self.erase_fact(holder, name);
        }
        let is_gone = value.as_object().is_some_and(|id| self.records.get(id).is_none());
        self.write(holder, name, Some(if is_gone { Value::Null } else { value }));
    }

    /// Removes a fact.
    pub fn erase_fact(&mut self, holder: Holder, name: Name) {
        self.write(holder, name, None);
        self.set_real(holder, name, false);
    }

    /// Removes all the holder's facts.
    pub fn clear_facts(&mut self, holder: Holder) {
        let facts = self.facts(holder).cloned().unwrap_or_default();
        facts.iter().for_each(|(name, _)| self.erase_fact(holder, *name));
    }

    /// Gives `to` each fact of `from`'s that it lacks.
    pub fn copy_facts(&mut self, from: Holder, to: Holder) {
        for (name, value) in self.facts(from).cloned().unwrap_or_default().iter() {
            if self.facts(to).is_some_and(|facts| facts.get(*name).is_none()) {
                self.set_fact(to, *name, value.clone());
                self.set_real(to, *name, self.is_real(from, *name));
            }
        }
    }

    /// Writes what effects came to, for an agent of `world`.
    pub(crate) fn apply_changes(
        &mut self,
        world: WorldId,
        changes: impl IntoIterator<Item = Change>,
    ) {
        for Change { owner, name, value } in changes {
            let holder = Holder::of(owner, world);
            if matches!(value, Value::Number(number) if number.fract() != 0.0) {
                self.set_real(holder, name, true);
            }
            self.set_fact(holder, name, value);
        }
    }

    fn write(&mut self, holder: Holder, name: Name, value: Option<Value>) {
        // Looking first spares the copy that a write makes while a snapshot shares the facts.
        if self.facts(holder).is_none_or(|facts| facts.get(name) == value.as_ref()) {
            return;
        }
        let held = value.as_ref().and_then(Value::as_object);
        if value.as_ref().is_some_and(Value::is_table) {
            self.has_tables = true;
            self.library.spelling.learn_table(matches!(holder, Holder::World(_)), name);
        }
        self.reservations.fit(holder, name, value.as_ref().unwrap_or(&Value::Absent));
        let facts = match holder {
            Holder::World(id) => &mut self.worlds[id].facts,
            Holder::Object(id) => {
                &mut self.objects.edit(id, Edit::Fact(name)).expect("it has facts").facts
            }
        };
        let old = match value {
            Some(value) => facts.set(name, value),
            None => facts.remove(name),
        };
        if old.is_none() {
            self.library.spelling.learn(matches!(holder, Holder::World(_)), name);
        }
        let dropped = old.as_ref().and_then(Value::as_object);
        if let Some(record) = dropped.and_then(|id| self.records.get_mut(id)) {
            record.held_by.remove(&(holder, name));
        }
        if let Some(record) = held.and_then(|id| self.records.get_mut(id)) {
            record.held_by.insert((holder, name));
        }
        held.into_iter().for_each(|id| self.objects.share(id));
        self.announce(holder, name, old.as_ref());
    }

    /// Plans see a change in what is reserved of a fact as a change of that fact.
    pub(super) fn announce_reservation(&mut self, holder: Holder, name: Name) {
        if let Holder::Object(id) = holder {
            self.objects.touch(id);
        }
        self.announce(holder, name, Some(&Value::Number(0.0)));
    }

    fn announce(&mut self, holder: Holder, name: Name, old: Option<&Value>) {
        let Holder::Object(id) = holder else {
            self.changes.post(Topic::WorldFact(name));
            return;
        };
        let Some(record) = self.records.get_mut(id) else { return };
        record.changed_at = self.changes.post(Topic::ObjectFact(name));
        let (is_new, held_object) = (old.is_none(), matches!(old, Some(Value::Object(_))));
        self.notices.extend(record.agents.iter().map(|&agent| Notice::OwnFact {
            agent,
            name,
            is_new,
            held_object,
        }));
    }
}
