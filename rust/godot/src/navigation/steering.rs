//! An actor's `NavigationAgent2D` or `NavigationAgent3D`.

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

    /// It has none until it is ready.
    pub fn map(&self) -> Option<Rid> {
        Some(either!(self, node, _, _ => node.get_navigation_map())).filter(Rid::is_valid)
    }

    pub fn avoids(&self) -> bool {
        either!(self, node, _, _ => node.get_avoidance_enabled())
    }

    pub fn radius(&self) -> f32 {
        either!(self, node, _, _ => node.get_radius())
    }

    /// Keeps the node's own path up with the walk, for its signals and for scripts that read it.
    /// Their handlers may free anything.
    pub fn accompany(mut self, end: Position, is_new_walk: bool) {
        either!(&mut self, node, _, to => {
            if is_new_walk || node.get_target_position() != to(end) {
                node.set_target_position(to(end));
            }
            node.get_next_path_position();
        });
    }

    /// The speed that it allows. Its `max_speed` counts only if the game has set that.
    pub fn allow(&self, speed: f32) -> f32 {
        let own = either!(self, node, _, _ => node.get_max_speed());
        match self {
            Self::Flat(node) if own == 100.0 => {
                NavigationServer2D::singleton().agent_set_max_speed(node.get_rid(), speed)
            }
            Self::Solid(node) if own == 10.0 => {
                NavigationServer3D::singleton().agent_set_max_speed(node.get_rid(), speed)
            }
            _ => return speed.min(own),
        }
        speed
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
