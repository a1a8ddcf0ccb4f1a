//! Where objects are, and the room that they take up.

use std::sync::Arc;

use goap_planner::embed::{Edit, Object, ObjectId, Position, Value};

use super::{Belief, WorldStore};
use crate::host::{Scene, Whereabouts};

impl WorldStore {
    /// Where the object is, asking the scene once in an epoch.
    #[inline]
    pub(crate) fn locate(&mut self, id: ObjectId, scene: &dyn Scene) -> Whereabouts {
        let Some(record) = self.records.get_mut(id) else { return Whereabouts::Gone };
        if record.located_in == self.epoch {
            return record.whereabouts;
        }
        let whereabouts = scene.locate(id, record.node);
        record.located_in = self.epoch;
        let (old, world) = (std::mem::replace(&mut record.whereabouts, whereabouts), record.world);
        let has_only_moved = matches!((old, whereabouts), (Whereabouts::At(_), Whereabouts::At(_)));
        let edit = if has_only_moved { Edit::Place } else { Edit::Whole };
        if old != whereabouts
            && let Some(object) = self.objects.edit(id, edit)
        {
            object.absent = matches!(whereabouts, Whereabouts::Gone | Whereabouts::Absent);
            object.position = if let Whereabouts::At(at) = whereabouts { Some(at) } else { None };
            self.note_move((id, world), matches!(old, Whereabouts::At(_)));
        }
        if let Whereabouts::At(_) = whereabouts {
            self.measure_once(id, scene);
        }
        whereabouts
    }

    /// The object as it is at this moment, if it is in the game.
    pub(crate) fn look_at(&mut self, id: ObjectId, scene: &dyn Scene) -> Option<Belief> {
        self.records.get_mut(id)?.located_in = 0;
        self.locate(id, scene);
        let (object, record) =
            (self.objects.get(id).filter(|it| !it.absent)?, self.records.get(id)?);
        let nodes =
            record.markers.iter().chain([&record.node]).filter(|_| !record.markers.is_empty());
        let mut groups: Vec<_> = nodes.flat_map(|&node| scene.groups(node)).collect();
        groups.sort_unstable();
        groups.dedup();
        let object = Object { claimed_by: None, ..object.clone() };
        Some(Belief { object, node: record.node, groups })
    }

    /// Where a step's target is.
    #[inline]
    pub(crate) fn locate_target(&mut self, target: &Value, scene: &dyn Scene) -> Whereabouts {
        match target {
            Value::Object(id) => self.locate(*id, scene),
            Value::Position(position) => Whereabouts::At(position.as_place()),
            _ => Whereabouts::Nowhere,
        }
    }

    /// Locates these objects, and every one that a chain of facts leads to from them.
    pub(crate) fn locate_reachable(&mut self, mut open: Vec<ObjectId>, scene: &dyn Scene) {
        self.passes += 1;
        while let Some(object) = open.pop() {
            let Some(record) = self.records.get_mut(object) else { continue };
            if std::mem::replace(&mut record.met_in, self.passes) != self.passes {
                self.locate(object, scene);
                let facts = self.objects.get(object).into_iter().flat_map(|it| it.facts.iter());
                open.extend(facts.filter_map(|fact| fact.1.as_object()));
            }
        }
    }

    /// Where a target was when it was last located.
    pub(crate) fn last_position(&self, target: &Value) -> Option<Position> {
        match target {
            Value::Object(id) => self.objects.get(*id)?.position,
            Value::Position(position) => Some(*position),
            _ => None,
        }
    }

    /// Reads the object's bulk, unless it has been read since the object came into the game.
    #[inline]
    pub(crate) fn measure_once(&mut self, id: ObjectId, scene: &dyn Scene) {
        if let Some(record) = self.records.get_mut(id).filter(|it| !it.is_measured) {
            let bulk = scene.bulk(record.node);
            record.is_measured = true;
            if self.objects.get(id).is_some_and(|it| it.bulk.as_deref() != bulk.as_ref())
                && let Some(object) = self.objects.get_mut(id)
            {
                object.bulk = bulk.map(Arc::new);
            }
        }
    }

    /// Reads it again if it has been solid, since it may have turned or changed its shape.
    pub(crate) fn measure_again(&mut self, id: ObjectId, scene: &dyn Scene) {
        if self.objects.get(id).is_some_and(|it| it.bulk.is_some())
            && let Some(record) = self.records.get_mut(id)
        {
            record.is_measured = false;
        }
        self.measure_once(id, scene);
    }
}
