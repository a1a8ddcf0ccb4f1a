//! Runs the two proximity sensors with no call into their script, which would take most of the frame
//! of a crowd that watches itself. A subclass, or a sensor that is set up wrongly, is left to script.

use std::rc::Rc;

use goap_agent::{AgentId, NodeId};
use godot::prelude::*;

use super::Watch;
use crate::host::Body;
use crate::runtime::Runtime;
use crate::tree::find;

/// A sensor's properties.
pub(super) struct Proximity {
    is_3d: bool,
    group: StringName,
    radius: f64,
    span: f64,
    has_facts: bool,
}

impl Proximity {
    fn read(sensor: NodeId) -> Option<Self> {
        let sensor = find::<Node>(sensor)?;
        let class = sensor.get_script()?.get_global_name();
        let is_3d = class == "GoapProximitySensor3D";
        (is_3d || class == "GoapProximitySensor2D").then_some(())?;
        let span = sensor.get("forget_after").try_to::<f64>().ok()?;
        Some(Self {
            is_3d,
            group: sensor
                .get("group")
                .try_to_relaxed()
                .ok()
                .filter(|it: &StringName| !it.is_empty())?,
            radius: sensor.get("radius").try_to().ok()?,
            span: if span < 0.0 { f64::INFINITY } else { span },
            has_facts: ["nearest_fact", "position_fact"]
                .iter()
                .any(|it| sensor.get(*it).booleanize()),
        })
    }
}

impl Runtime {
    /// `None` if the sensor's script must run.
    pub fn sense_by_proximity(&self, sensor: NodeId, agent: AgentId, delta: f64) -> Option<()> {
        self.neighbors.borrow().is_in_frame.then_some(())?;
        let known = self.neighbors.borrow().sensors.get(&sensor).cloned();
        let it = known.unwrap_or_else(|| {
            let read = Proximity::read(sensor).map(Rc::new);
            self.neighbors.borrow_mut().sensors.insert(sensor, read.clone());
            read
        })?;
        let node = self.agent_node(agent)?;
        let body = self.bindings.borrow().get(agent).filter(|it| it.in_tree)?.body.clone();
        (body.is_3d() == it.is_3d && !matches!(body, Body::Control(_))).then_some(())?;
        let sensed =
            self.neighbors.borrow_mut().near(self, (&node, &body), &it.group, it.radius)?;
        self.remember(
            agent,
            &Watch { sensor, group: &it.group, span: it.span, delta, sensed: &sensed },
        );
        if let Some(mut sensor) = it.has_facts.then(|| find::<Node>(sensor)).flatten() {
            let nearest = sensed.first().and_then(|&it| find::<Node>(it));
            _ = sensor.try_call("_write_facts", &[node.to_variant(), nearest.to_variant()]);
        }
        Some(())
    }
}
