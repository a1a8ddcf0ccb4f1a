//! For how long each of an agent's sensors still remembers each object.

use goap_agent::{AgentId, NodeId};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::nodes::{GoapObject, GoapSensor};
use crate::runtime::Runtime;
use crate::tree::{children, find};

/// Less time than this has run out.
const NO_TIME: f64 = 1e-5;

/// One run of a sensor.
pub struct Watch<'a> {
    pub sensor: NodeId,
    pub group: &'a StringName,
    /// For how long it remembers an object, which may be for ever, and the time since its last run.
    pub span: f64,
    pub delta: f64,
    pub sensed: &'a [NodeId],
}

#[derive(Default)]
pub struct Sightings {
    timers: FxHashMap<NodeId, SmallVec<[(NodeId, f64); 1]>>,
    /// Until a sensor that forgets has run, nothing can run out.
    forgets: bool,
}

fn is_watched(object: NodeId, group: &StringName) -> bool {
    find::<Node>(object).is_some_and(|it| {
        it.is_in_group(group) || children::<GoapObject>(&it).any(|it| it.is_in_group(group))
    })
}

fn is_working(sensor: NodeId) -> bool {
    find::<GoapSensor>(sensor)
        .is_some_and(|it| it.is_inside_tree() && it.get("enabled").booleanize())
}

impl Sightings {
    /// Takes in a sensor's run, and returns the objects that the agent is to forget.
    fn update(&mut self, watch: &Watch<'_>, known: impl Fn() -> Vec<NodeId>) -> Vec<NodeId> {
        let (own, mut forgotten, count) = (watch.sensor, Vec::new(), self.timers.len());
        self.forgets |= watch.span.is_finite();
        for &object in watch.sensed {
            let timers = self.timers.entry(object).or_default();
            timers.retain(|it| it.0 != own);
            timers.push((own, watch.span));
        }
        // What has been freed or forgotten drops out at least as often as the list doubles.
        if !self.forgets && count.leading_zeros() == self.timers.len().leading_zeros() {
            return forgotten;
        }
        let mut old = std::mem::take(&mut self.timers);
        for object in known() {
            let mut timers = old.remove(&object).unwrap_or_default();
            timers.retain(|it| it.0 == own || is_working(it.0));
            // An object without timers came from script, from a save or from a sensor that is gone.
            if timers.is_empty() {
                timers.extend(is_watched(object, watch.group).then_some((own, watch.span)));
            } else if !watch.sensed.contains(&object) {
                timers.iter_mut().filter(|it| it.0 == own).for_each(|it| it.1 -= watch.delta);
                timers.retain(|it| it.0 != own || it.1 > NO_TIME);
                forgotten.extend(timers.is_empty().then_some(object));
            }
            self.timers.extend((!timers.is_empty()).then_some((object, timers)));
        }
        forgotten
    }
}

impl Runtime {
    /// Makes the agent notice what a sensor senses, and forget what none of its sensors remembers.
    pub fn remember(&self, agent: AgentId, watch: &Watch<'_>) -> Option<()> {
        for &node in watch.sensed {
            let object = self.state().world().object_of(node);
            match object.filter(|&it| self.state().has_noticed(agent, it)) {
                Some(object) => self.state().notice(agent, object, self),
                None => {
                    _ = self.agent_node(agent)?.call("notice", &[find::<Node>(node).to_variant()])
                }
            }
        }
        let known = || self.state().known(agent).map(|it| it.1).collect();
        let mut sightings =
            self.bindings.borrow_mut().get_mut(agent)?.sightings.take().unwrap_or_default();
        for node in sightings.update(watch, known) {
            let object = self.state().world().object_of(node);
            let object =
                object.or_else(|| Some(self.state().known(agent).find(|it| it.1 == node)?.0));
            object.into_iter().for_each(|it| self.state().forget(agent, it));
        }
        self.bindings.borrow_mut().get_mut(agent)?.sightings = Some(sightings);
        Some(())
    }
}
