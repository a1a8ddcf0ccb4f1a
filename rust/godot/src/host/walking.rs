//! Moves an actor.

use goap_agent::{AgentId, Scene, Stride};
use goap_planner::embed::Position;
use godot::classes::Engine;
use godot::prelude::*;

use super::Body;
use crate::navigation::Steering;
use crate::runtime::Runtime;
use crate::values::to_3d;

fn at(vector: Vector3, like: Position) -> Position {
    Position { x: vector.x, y: vector.y, z: vector.z, ..like }
}

impl Runtime {
    /// The actor and its navigation agent, while it is in the tree.
    #[inline]
    fn gear(&self, agent: AgentId) -> Option<(Body, Option<Steering>)> {
        let mut puppets = self.puppets.borrow_mut();
        let puppet = puppets.get_mut(agent)?;
        let steering = puppet.rig()?.steering.clone();
        Some((puppet.body.clone(), steering))
    }

    /// Walks one stride, and returns where that leaves the actor.
    #[inline]
    pub(super) fn walk(&self, agent: AgentId, stride: &Stride) -> Option<Position> {
        let (mut body, steering) = self.gear(agent)?;
        if steering.is_none() && !body.is_character() {
            body.place(stride.to);
            return Some(stride.to);
        }
        let length = (stride.speed * stride.delta) as f32;
        let to = match self.steer(agent, stride).filter(|_| is_one_frame(&body, stride.delta)) {
            Some(next) => at(to_3d(stride.here).move_toward(to_3d(next), length), next),
            None => stride.to,
        };
        self.go(agent, stride.here, to, stride.delta)
    }

    /// Walks towards a point for `delta` seconds, as the default `_move` does.
    pub fn walk_towards(&self, agent: AgentId, next: Position, delta: f64) {
        let Some(here) = self.position(agent) else { return };
        let length = (self.state().speed(agent) * delta) as f32;
        self.go(agent, here, at(to_3d(here).move_toward(to_3d(next), length), here), delta);
    }

    /// Where the actor's navigation agent would have it head, if it has one with a say.
    pub(super) fn steer(&self, agent: AgentId, stride: &Stride) -> Option<Position> {
        self.gear(agent)?.1.filter(|_| stride.on_mesh)?.next_position(stride)
    }

    fn go(&self, agent: AgentId, here: Position, to: Position, delta: f64) -> Option<Position> {
        let (mut body, steering) = self.gear(agent)?;
        if !is_one_frame(&body, delta) {
            // Sliding and avoidance work in physics frames, and a turn is none.
            body.place(to);
            return Some(to);
        }
        let mut velocity = (to_3d(to) - to_3d(here)) / delta as f32;
        if let Some(mut steering) = steering.filter(Steering::avoids) {
            steering.propose(velocity, &self.pulse.on_avoided(agent));
            let safe = self.puppets.borrow_mut().get_mut(agent)?.safe_velocity.take();
            let climb = velocity.y;
            velocity = safe.map_or(velocity, to_3d);
            if here.is_3d {
                velocity.y = climb;
            }
        }
        if body.is_character() {
            body.set_velocity(velocity);
            body.slide();
        } else {
            body.place(at(to_3d(here) + velocity * delta as f32, here));
        }
        self.position(agent)
    }

    pub(super) fn come_to_rest(&self, agent: AgentId) {
        let mut puppets = self.puppets.borrow_mut();
        let Some(puppet) = puppets.get_mut(agent) else { return };
        puppet.safe_velocity = None;
        if puppet.body.is_character() && puppet.body.exists() {
            puppet.body.set_velocity(Vector3::ZERO);
        }
        let steering = puppet.rig.take().and_then(|rig| rig.steering);
        steering.filter(Steering::is_usable).iter_mut().for_each(Steering::rest);
    }
}

fn is_one_frame(body: &Body, delta: f64) -> bool {
    delta > 0.0
        && body.exists()
        && Engine::singleton().is_in_physics_frame()
        && (body.node().get_physics_process_delta_time() - delta).abs() < 1e-6
}
