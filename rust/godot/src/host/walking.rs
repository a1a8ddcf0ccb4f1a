//! Moves an actor.

use goap_agent::{AgentId, Scene, Stride};
use goap_planner::embed::Position;
use godot::classes::{CanvasItem, Engine};
use godot::prelude::*;

use super::Body;
use super::slide::Slider;
use crate::navigation::Steering;
use crate::runtime::Runtime;
use crate::tree::id_of;
use crate::values::{to_2d, to_3d};

fn at(vector: Vector3, like: Position) -> Position {
    Position { x: vector.x, y: vector.y, z: vector.z, ..like }
}

/// One frame's move: `length` from `here` towards `heading`, which ends at `to`.
struct Move {
    here: Position,
    to: Position,
    heading: Position,
    length: f32,
    delta: f64,
}

impl Move {
    fn towards(here: Position, heading: Position, speed: f64, delta: f64) -> Self {
        let length = (speed * delta) as f32;
        let to = at(to_3d(here).move_toward(to_3d(heading), length), here);
        Self { here, to, heading, length, delta }
    }
}

impl Runtime {
    /// The actor and its navigation agent, while it is in the tree.
    #[inline]
    fn gear(&self, agent: AgentId) -> Option<(Body, Option<Steering>)> {
        let mut bindings = self.bindings.borrow_mut();
        let binding = bindings.get_mut(agent)?;
        let steering = binding.rig()?.steering.clone();
        Some((binding.body.clone(), steering))
    }

    /// Walks one stride, and returns where that leaves the actor.
    #[inline]
    pub(super) fn stride_actor(&self, agent: AgentId, stride: &Stride) -> Option<Position> {
        let (mut body, steering) = self.gear(agent)?;
        if steering.is_none() && !body.is_character() {
            body.place(stride.to);
            return Some(stride.to);
        }
        let towards = |heading| Move::towards(stride.here, heading, stride.speed, stride.delta);
        let steered = self.steer(agent, stride).filter(|_| is_one_frame(&body, stride.delta));
        self.go(agent, steered.map_or(Move { to: stride.to, ..towards(stride.corner) }, towards))
    }

    /// Moves a plain node that is where it was left. This is a crowd's whole frame, so it uses the
    /// local position, which costs the engine less, wherever that is the same as the global one.
    #[inline]
    pub(super) fn glide_actor(&self, agent: AgentId, from: Position, to: Position) -> Option<()> {
        let bindings = self.bindings.borrow();
        let binding = bindings.get(agent).filter(|it| it.in_tree && !it.body.is_character())?;
        let rig = binding.rig.as_ref().filter(|rig| rig.steering.is_none())?;
        let is_local = rig.frame.as_ref().is_none_or(|frame| self.is_identity(frame));
        let mut body = binding.body.clone();
        drop(bindings);
        match &mut body {
            Body::Flat(node) if is_local => {
                (node.get_position() == to_2d(from)).then(|| node.set_position(to_2d(to)))
            }
            // A global position comes back with the rounding of its parents' transforms.
            _ => (body.position()?.distance_to(from) <= from.distance_to(to) / 100.0)
                .then(|| body.place(to)),
        }
    }

    /// Whether a parent adds nothing to its children's positions. A crowd has few parents, so the
    /// last answer of this frame is kept.
    #[inline]
    fn is_identity(&self, parent: &Gd<CanvasItem>) -> bool {
        match self.last_parent.get() {
            Some((id, is_identity)) if id == id_of(parent) => is_identity,
            _ => {
                let is_identity = parent.get_global_transform() == Transform2D::IDENTITY;
                self.last_parent.set(Some((id_of(parent), is_identity)));
                is_identity
            }
        }
    }

    /// Walks towards a point for `delta` seconds, as the default `_move` does.
    pub fn walk_towards(&self, agent: AgentId, next: Position, delta: f64) {
        let Some(here) = self.position(agent) else { return };
        let speed = self.state().speed(agent);
        self.go(agent, Move::towards(here, next, speed, delta));
    }

    /// Begins a stride. Returns where the actor's navigation agent would have it head, if it has
    /// one with a say.
    pub(super) fn steer(&self, agent: AgentId, stride: &Stride) -> Option<Position> {
        self.bindings.borrow_mut().get_mut(agent)?.way = stride.way;
        self.gear(agent)?.1.filter(|_| stride.may_steer)?.next_position(stride)
    }

    fn go(
        &self,
        agent: AgentId,
        Move { here, to, heading, length, delta }: Move,
    ) -> Option<Position> {
        let (mut body, steering) = self.gear(agent)?;
        if !is_one_frame(&body, delta) {
            // Sliding and avoidance work in physics frames, and a turn is none.
            body.place(to);
            return Some(to);
        }
        let (from, delta) = (to_3d(here), delta as f32);
        let pace = |to: Vector3| self.avoid(agent, steering, (to - from) / delta, here.is_3d);
        // A body that has been disabled is out of the physics space, and cannot slide.
        if body.is_character() && body.node().can_process() {
            let (last, way) =
                self.bindings.borrow().get(agent).map(|it| (it.last_slide, it.way))?;
            let mut slider = Slider::new(&mut body, from, last);
            let velocity = pace(slider.aim(to_3d(to), to_3d(heading), length, way));
            let slide = slider.slide(velocity, delta);
            self.bindings.borrow_mut().get_mut(agent)?.last_slide = slide;
        } else {
            body.place(at(from + pace(to_3d(to)) * delta, here));
        }
        self.position(agent)
    }

    /// The velocity to use in place of `wanted`, if the navigation agent avoids others.
    fn avoid(
        &self,
        agent: AgentId,
        steering: Option<Steering>,
        wanted: Vector3,
        is_3d: bool,
    ) -> Vector3 {
        let Some(mut steering) = steering.filter(Steering::avoids) else { return wanted };
        steering.propose(wanted, &self.callbacks.on_avoided(agent));
        let safe = self.bindings.borrow_mut().get_mut(agent).and_then(|it| it.safe_velocity.take());
        let safe = safe.map_or(wanted, to_3d);
        if is_3d { Vector3 { y: wanted.y, ..safe } } else { safe }
    }

    /// The agent's time has stopped. A body that goes on, and slides itself, must not run away.
    pub fn halt_actor(&self, agent: AgentId) {
        let bindings = self.bindings.borrow();
        let binding = bindings.get(agent).filter(|it| it.in_tree && it.last_slide.is_some());
        let goes_on = binding.is_some_and(|it| it.body.node().can_process());
        drop(bindings);
        if goes_on {
            self.stand_actor(agent);
        }
    }

    /// Stops the actor, but not a fall that is the game's.
    pub(super) fn stand_actor(&self, agent: AgentId) {
        let mut bindings = self.bindings.borrow_mut();
        let Some(binding) = bindings.get_mut(agent) else { return };
        binding.safe_velocity = None;
        let is_carried = binding.last_slide.take().is_some_and(|it| it.is_carried);
        if binding.body.is_character() && binding.body.exists() {
            let falls = binding.body.is_3d() && !is_carried;
            let y = if falls { binding.body.velocity().y.min(0.0) } else { 0.0 };
            binding.body.set_velocity(Vector3 { y, ..Vector3::ZERO });
        }
        let steering = binding.rig.take().and_then(|rig| rig.steering);
        if let Some(mut steering) = steering.filter(Steering::is_usable) {
            steering.rest();
        }
    }
}

fn is_one_frame(body: &Body, delta: f64) -> bool {
    delta > 0.0
        && body.exists()
        && Engine::singleton().is_in_physics_frame()
        && (body.node().get_physics_process_delta_time() - delta).abs() < 1e-6
}
