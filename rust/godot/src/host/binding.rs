//! What the binding keeps for each agent: its nodes, and the handles that script has been given.

use std::rc::Rc;

use goap_agent::{AgentId, Plan, Step, StepId, Way};
use goap_planner::embed::Position;
use godot::classes::CanvasItem;
use godot::prelude::*;

use super::Body;
use super::passing::Passing;
use super::slide::Slide;
use crate::handles::{GoapPlan, GoapStep};
use crate::navigation::{Mirror, Steering};
use crate::nodes::GoapAgent;
use crate::runtime::Runtime;
use crate::sensing::Sightings;

/// The fields that a walk reads come first, and stay there, to share a cache line.
#[repr(C)]
pub struct AgentBinding {
    pub body: Body,
    /// While it is set, the body exists.
    pub in_tree: bool,
    /// What it walks with. It is looked up afresh when the actor moves in the tree or gains a child.
    pub rig: Option<Rig>,
    /// The number of its actor's `World2D` or `World3D`.
    pub space: u16,
    pub faces_travel: bool,
    /// Whether it has yet to face the way that it walks.
    pub is_turning: bool,
    /// What is kept during a walk of anything but a plain node.
    pub gait: Option<Box<Gait>>,
    /// Whether the actor's own script follows its navigation agent, which is then given no target.
    pub follows_steering: bool,
    /// What the stride that is being taken goes along.
    pub way: Way,
    pub node: Gd<GoapAgent>,
    pub layers: u32,
    pub waypoints: Option<Rc<Mirror>>,
    /// The last of its waypoints that was looked at before it was walked to, and that one's index.
    pub checked_corner: Option<(Position, Option<u32>)>,
    pub sightings: Option<Box<Sightings>>,
    plan: Option<(Rc<Plan>, Gd<GoapPlan>)>,
    /// The handles of the steps that have not yet stopped.
    steps: Vec<(StepId, Gd<GoapStep>)>,
}

pub struct Rig {
    /// The parent that a 2D actor's position is relative to.
    pub frame: Option<Gd<CanvasItem>>,
    pub steering: Option<Steering>,
    /// The map of the actor's world, and how many children the actor had.
    map: Option<Rid>,
    children: i32,
}

#[derive(Clone, Copy, Default)]
pub struct Gait {
    /// Where the last stride left the actor.
    pub at: Option<Vector3>,
    /// The velocity that it left, and whether that set the body's height too.
    pub left: Option<(Vector3, bool)>,
    pub slide: Option<Slide>,
    pub passing: Passing,
    /// Whether others have made it leave its path.
    pub has_strayed: bool,
    /// For how many strides in a row the game has given it another velocity, has moved it on by
    /// more than its walk, and has undone its walk.
    pub knocked: u8,
    pub hurried: u8,
    pub undone: u8,
}

impl AgentBinding {
    pub fn new(node: Gd<GoapAgent>, body: Body) -> Self {
        Self {
            body,
            in_tree: false,
            rig: None,
            space: 0,
            faces_travel: false,
            is_turning: false,
            gait: None,
            follows_steering: false,
            way: Way::Line,
            node,
            layers: 1,
            waypoints: None,
            checked_corner: None,
            sightings: None,
            plan: None,
            steps: Vec::new(),
        }
    }

    pub fn leave(&mut self) {
        self.in_tree = false;
        self.rig.take_if(|rig| rig.steering.is_none());
        self.rig.iter_mut().for_each(|rig| rig.children = -1);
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
                steering,
                map: self.body.map(),
                children: self.body.node().get_child_count(),
            }
        }))
    }

    /// The navigation map that it walks on.
    pub fn map(&mut self) -> Option<Rid> {
        let children = self.in_tree.then(|| self.body.node().get_child_count())?;
        self.rig.take_if(|rig| rig.children != children);
        let rig = self.rig()?;
        rig.steering.as_ref().and_then(Steering::map).or(rig.map)
    }
}

impl Runtime {
    /// The agent or its actor is leaving the tree.
    pub fn take_out_of_play(&self, agent: AgentId) {
        self.bindings.borrow_mut().get_mut(agent).into_iter().for_each(AgentBinding::leave);
        self.state().leave(agent);
        self.settle_soon();
    }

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
