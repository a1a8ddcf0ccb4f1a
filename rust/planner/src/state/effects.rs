//! Runs an op's effects. Numbers go straight into the next state; the rest wait for the store.

use super::store::Entry;
use super::{Frame, Scene, Store, cell};
use crate::expr::{Assign, NoAnswer};
use crate::host::Host;
use crate::model::{Name, ObjectId, Value};
use crate::task::{Op, Place, Write};

#[derive(Clone, Copy, Debug)]
enum Destination {
    Slot(usize),
    Member(ObjectId, u32),
    Nowhere,
}

#[derive(Debug)]
struct Deferred {
    to: Destination,
    value: Value,
    /// The fact, if another write may go to it as well.
    contested: Option<(ObjectId, Name)>,
    adds_up: bool,
}

/// The writes of one step that are not in its state yet.
#[derive(Debug, Default)]
pub struct Pending {
    waiting: Vec<Deferred>,
    overlay: Vec<Entry>,
}

#[inline]
fn combine(assign: Assign, before: f64, operand: f64) -> Result<f64, NoAnswer> {
    let after = match assign {
        Assign::Set => operand,
        Assign::Add => before + operand,
        Assign::Subtract => before - operand,
        Assign::Multiply => before * operand,
    };
    if after.is_finite() { Ok(after) } else { Err(NoAnswer::NotFinite) }
}

impl Pending {
    /// Runs the effects on `next`, a copy of the frame's state. An error names the effect.
    #[inline]
    pub fn run<'a>(
        &mut self,
        frame: &Frame<'a>,
        op: &'a Op,
        next: &mut [u64],
        host: &mut dyn Host,
    ) -> Result<(), (usize, NoAnswer)> {
        self.waiting.clear();
        op.sets.write_to(next);
        for write in &op.writes {
            let result = match write.place {
                Place::Slot(word) if write.assign != Assign::Set && write.contested.is_none() => {
                    frame.number(&write.value, host).and_then(|operand| {
                        let before = frame.store.number(next[word]).ok_or(NoAnswer::NotANumber)?;
                        next[word] = cell::from_number(combine(write.assign, before, operand)?);
                        Ok(())
                    })
                }
                _ => self.defer(frame, write, host),
            };
            result.map_err(|cause| (write.effect, cause))?;
        }
        Ok(())
    }

    fn defer<'a>(
        &mut self,
        frame: &Frame<'a>,
        write: &'a Write,
        host: &mut dyn Host,
    ) -> Result<(), NoAnswer> {
        let actor = frame.scene.snapshot.actor;
        let (object, to, before) = match &write.place {
            Place::Slot(word) => {
                (actor, Destination::Slot(*word), frame.store.number(frame.words[*word]))
            }
            Place::Unread(code) => {
                (actor, Destination::Nowhere, frame.value(code, host)?.as_number())
            }
            Place::Member(member) => {
                let id = frame.holder(member, host)?;
                let to = match id == actor {
                    true => member.own.map(Destination::Slot),
                    false => member.index.map(|index| {
                        let word = frame.store.object_words.get(&(id, index));
                        word.map_or(Destination::Member(id, index), |&word| Destination::Slot(word))
                    }),
                };
                (id, to.unwrap_or(Destination::Nowhere), frame.member(id, member)?.as_number())
            }
        };
        let contested = write.contested.map(|name| (object, name));
        let adds_up = write.assign.adds_up();
        let earlier =
            self.waiting.iter().rfind(|other| contested.is_some() && other.contested == contested);
        let before = match (earlier, write.contested) {
            (Some(earlier), _) if adds_up && earlier.adds_up => earlier.value.as_number(),
            (Some(_), Some(name)) => return Err(NoAnswer::DoubleWrite(name)),
            _ => before,
        };
        let operand = frame.value(&write.value, host)?;
        let value = match write.assign {
            Assign::Set => operand.into_owned(),
            assign => {
                combine(assign, before.ok_or(NoAnswer::NotANumber)?, operand.number()?)?.into()
            }
        };
        self.waiting.push(Deferred { to, value, contested, adds_up });
        Ok(())
    }

    /// Finishes the state that [`Pending::run`] began.
    #[inline]
    pub fn commit(&mut self, scene: Scene<'_>, store: &mut Store, next: &mut [u64]) {
        if !self.waiting.is_empty() {
            self.store_all(scene, store, next);
        }
    }

    fn store_all(
        &mut self,
        Scene { task, snapshot }: Scene<'_>,
        store: &mut Store,
        next: &mut [u64],
    ) {
        let touches_objects =
            self.waiting.iter().any(|write| matches!(write.to, Destination::Member(..)));
        let overlay_word = task.layout.overlay.filter(|_| touches_objects);
        self.overlay.clear();
        self.overlay.extend_from_slice(overlay_word.map_or(&[], |word| store.overlay(next[word])));
        for Deferred { to, value, .. } in self.waiting.drain(..) {
            match to {
                Destination::Slot(word) => next[word] = store.pack(&value),
                Destination::Member(id, member) => {
                    let name = task.layout.members[member as usize];
                    let first = snapshot.objects.get(id).and_then(|object| object.facts.get(name));
                    self.overlay.retain(|entry| (entry.0, entry.1) != (id, member));
                    if *first.unwrap_or(&Value::Absent) != value {
                        let at =
                            self.overlay.partition_point(|entry| (entry.0, entry.1) < (id, member));
                        self.overlay.insert(at, (id, member, store.pack(&value)));
                    }
                }
                Destination::Nowhere => {}
            }
        }
        if let Some(word) = overlay_word {
            next[word] = store.intern(&self.overlay);
        }
    }
}
