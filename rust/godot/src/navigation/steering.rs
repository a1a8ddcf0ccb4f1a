//! An actor's `NavigationAgent2D` or `NavigationAgent3D`.

use goap_agent::Stride;
use goap_planner::embed::Position;
use godot::classes::{
    NavigationAgent2D, NavigationAgent3D, NavigationServer2D, NavigationServer3D,
};
use godot::prelude::*;

use super::either::{Either, either};

pub type Steering = Either<Gd<NavigationAgent2D>, Gd<NavigationAgent3D>>;

impl Steering {
    pub fn beneath(actor: &Node, is_3d: bool) -> Option<Self> {
        let mut children = (0..actor.get_child_count()).filter_map(|index| actor.get_child(index));
        let found = children.find_map(|child| match is_3d {
            true => child.try_cast().ok().map(Self::Solid),
            false => child.try_cast().ok().map(Self::Flat),
        });
        found.filter(Self::is_usable)
    }

    pub fn is_usable(&self) -> bool {
        either!(self, node, _, _ => node.is_instance_valid() && node.is_inside_tree())
    }

    pub fn map(&self) -> Rid {
        either!(self, node, _, _ => node.get_navigation_map())
    }

    pub fn avoids(&self) -> bool {
        either!(self, node, _, _ => node.get_avoidance_enabled())
    }

    /// Where to head for; `None` leaves it to the agent's own path. The node may count itself as
    /// arrived while still out of the action's reach, so the last stretch is walked without it.
    pub fn next_position(mut self, stride: &Stride) -> Option<Position> {
        let (here, end) = (stride.here, stride.end);
        let next = either!(&mut self, node, from, to => {
            if node.get_target_position() != to(end) {
                node.set_target_position(to(end));
            }
            from(node.get_next_path_position())
        });
        // It has emitted signals, whose handlers may have freed it.
        self.is_usable().then_some(())?;
        let (is_finished, slack) = either!(&mut self, node, _, _ => {
            let slack = node.get_target_desired_distance().max(node.get_path_desired_distance());
            (node.is_navigation_finished(), f64::from(slack))
        });
        if is_finished {
            return (here.distance_to(end) <= 2.0 * slack).then_some(end);
        }
        let next = if here.is_3d { Position { y: here.y, ..next } } else { next };
        let share = (here.distance_to(next) / (stride.speed * stride.delta)) as f32;
        // The height comes from the agent's own path, which keeps the actor's above the mesh.
        let rise = if here.is_3d { (stride.to.y - here.y) * share } else { 0.0 };
        (share > 0.01 && share.is_finite()).then_some(Position { y: next.y + rise, ..next })
    }

    /// Asks for a velocity near this one that avoids the others. The answer goes to `listener`.
    pub fn propose(&mut self, velocity: Vector3, listener: &Callable) {
        either!(&mut *self, node, _, _ => {
            if !node.is_connected("velocity_computed", listener) {
                node.connect("velocity_computed", listener);
            }
        });
        self.submit(velocity);
    }

    pub fn rest(&mut self) {
        self.submit(Vector3::ZERO);
    }

    /// The node passes a velocity on only while it follows a path of its own, so the server is told too.
    fn submit(&mut self, velocity: Vector3) {
        match self {
            Self::Flat(node) => {
                let velocity = Vector2::new(velocity.x, velocity.y);
                node.set_velocity(velocity);
                NavigationServer2D::singleton().agent_set_velocity(node.get_rid(), velocity);
            }
            Self::Solid(node) => {
                node.set_velocity(velocity);
                let y = if node.get_use_3d_avoidance() { velocity.y } else { 0.0 };
                let velocity = Vector3 { y, ..velocity };
                NavigationServer3D::singleton().agent_set_velocity(node.get_rid(), velocity);
            }
        }
    }
}
