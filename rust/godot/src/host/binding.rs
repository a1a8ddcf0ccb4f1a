//! What the binding keeps for each agent: its nodes, and the handles that script has been given.

use std::rc::Rc;

use goap_agent::{AgentId, Plan, Step, StepId, Way};
use goap_planner::embed::Position;
use godot::classes::CanvasItem;
use godot::prelude::*;

use super::Body;
use super::slide::Slide;
use crate::handles::{GoapPlan, GoapStep};
use crate::navigation::{Mirror, Steering};
use crate::nodes::GoapAgent;
use crate::runtime::Runtime;

/// The fields that a walk reads come first, and stay there, to share a cache line.
#[repr(C)]
pub struct AgentBinding {
    pub body: Body,
    /// While it is set, the body exists.
    pub in_tree: bool,
    /// What it walks with. It is looked up afresh for each walk.
    pub rig: Option<Rig>,
    pub safe_velocity: Option<Position>,
    pub last_slide: Option<Slide>,
    /// What the stride that is being taken goes along.
    pub way: Way,
    pub node: Gd<GoapAgent>,
    pub layers: u32,
    pub waypoints: Option<Rc<Mirror>>,
    /// The last of its waypoints that was looked at before it was walked to.
    pub checked_corner: Option<Position>,
    plan: Option<(Rc<Plan>, Gd<GoapPlan>)>,
    /// The handles of the steps that have not yet stopped.
    steps: Vec<(StepId, Gd<GoapStep>)>,
}

pub struct Rig {
    /// The parent that a 2D actor's position is relative to.
    pub frame: Option<Gd<CanvasItem>>,
    pub map: Option<Rid>,
    pub steering: Option<Steering>,
}

impl AgentBinding {
    pub fn new(node: Gd<GoapAgent>, body: Body) -> Self {
        Self {
            body,
            in_tree: false,
            rig: None,
            safe_velocity: None,
            last_slide: None,
            way: Way::Line,
            node,
            layers: 1,
            waypoints: None,
            checked_corner: None,
            plan: None,
            steps: Vec::new(),
        }
    }

    pub fn leave(&mut self) {
        self.in_tree = false;
        self.rig.take_if(|rig| rig.steering.is_none());
    }

    #[inline]
    pub fn rig(&mut self) -> Option<&mut Rig> {
        if !self.in_tree {
            return None;
        }
        self.rig.take_if(|rig| rig.steering.as_ref().is_some_and(|it| !it.is_usable()));
        Some(self.rig.get_or_insert_with(|| {
            let steering = Steering::beneath(self.body.node(), self.body.is_3d());
            let frame = self.body.node().get_parent().and_then(|parent| parent.try_cast().ok());
            Rig {
                frame,
                map: steering.as_ref().map(Steering::map).or_else(|| self.body.map()),
                steering,
            }
        }))
    }
}

impl Runtime {
    /// The agent's node, unless it has been freed.
    pub fn agent_node(&self, agent: AgentId) -> Option<Gd<GoapAgent>> {
        let bindings = self.bindings.borrow();
        Some(&bindings.get(agent)?.node).filter(|node| node.is_instance_valid()).cloned()
    }

    /// The agent's node, if anything listens to this signal of it.
    pub(super) fn audience(&self, agent: AgentId, signal: &StringName) -> Option<Gd<GoapAgent>> {
        let bindings = self.bindings.borrow();
        let node = &bindings.get(agent)?.node;
        (node.is_instance_valid() && node.has_connections(signal)).then(|| node.clone())
    }

    /// The one handle of a step that has not stopped. Handles are made only when script needs them.
    pub fn step_handle(&self, agent: AgentId, step: &Step) -> Gd<GoapStep> {
        let mut bindings = self.bindings.borrow_mut();
        let Some(binding) = bindings.get_mut(agent) else { return GoapStep::of(self, agent, step) };
        if let Some((_, handle)) = binding.steps.iter().find(|(id, _)| *id == step.id) {
            return handle.clone();
        }
        let handle = GoapStep::of(self, agent, step);
        binding.steps.push((step.id, handle.clone()));
        handle
    }

    /// Takes the handle of a step that has stopped, if script has been given one.
    pub(super) fn take_step_handle(&self, agent: AgentId, step: StepId) -> Option<Gd<GoapStep>> {
        let mut bindings = self.bindings.borrow_mut();
        let steps = &mut bindings.get_mut(agent)?.steps;
        Some(steps.swap_remove(steps.iter().position(|(id, _)| *id == step)?).1)
    }

    /// The one handle of the plan that the agent follows.
    pub fn plan_handle(&self, agent: AgentId, plan: &Rc<Plan>) -> Gd<GoapPlan> {
        let known = self.bindings.borrow().get(agent).and_then(|binding| binding.plan.clone());
        if let Some((_, handle)) = known.filter(|(known, _)| Rc::ptr_eq(known, plan)) {
            return handle;
        }
        let handle = GoapPlan::of(plan, plan.steps.iter().map(|it| self.step_handle(agent, it)));
        let running = self.state().current_step(agent).map(|step| step.id);
        let is_wanted = |id| running == Some(id) || plan.steps.iter().any(|step| step.id == id);
        // Dropping a step's data may run script, so it waits until nothing is borrowed.
        let _dropped = self.bindings.borrow_mut().get_mut(agent).map(|binding| {
            let steps: Vec<_> = binding.steps.extract_if(.., |(id, _)| !is_wanted(*id)).collect();
            (steps, binding.plan.replace((plan.clone(), handle.clone())))
        });
        handle
    }
}
