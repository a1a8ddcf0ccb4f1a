//! A node as something that has a position.

use goap_agent::NodeId;
use goap_planner::embed::{ObjectId, Position};
use godot::classes::{CharacterBody2D, CharacterBody3D, Control, RigidBody2D, RigidBody3D};
use godot::prelude::*;

use crate::tree::{find, id_of};
use crate::values::{from_2d, from_3d, to_2d, to_3d};

#[derive(Clone)]
pub enum Body {
    Flat(Gd<Node2D>),
    Solid(Gd<Node3D>),
    FlatCharacter(Gd<CharacterBody2D>),
    SolidCharacter(Gd<CharacterBody3D>),
    FlatRigid(Gd<RigidBody2D>),
    SolidRigid(Gd<RigidBody3D>),
    Control(Gd<Control>),
    Placeless(Gd<Node>),
}

/// Evaluates the expression with the node of whichever kind the body is.
macro_rules! any_kind {
    ($body:expr, $node:ident => $work:expr) => {
        match $body {
            Body::Flat($node) => $work,
            Body::Solid($node) => $work,
            Body::FlatCharacter($node) => $work,
            Body::SolidCharacter($node) => $work,
            Body::FlatRigid($node) => $work,
            Body::SolidRigid($node) => $work,
            Body::Control($node) => $work,
            Body::Placeless($node) => $work,
        }
    };
}

impl Body {
    pub fn of(node: Gd<Node>) -> Self {
        (node.try_cast().map(Self::FlatCharacter))
            .or_else(|node| node.try_cast().map(Self::SolidCharacter))
            .or_else(|node| node.try_cast().map(Self::FlatRigid))
            .or_else(|node| node.try_cast().map(Self::SolidRigid))
            .or_else(|node| node.try_cast().map(Self::Flat))
            .or_else(|node| node.try_cast().map(Self::Solid))
            .or_else(|node| node.try_cast().map(Self::Control))
            .unwrap_or_else(Self::Placeless)
    }

    /// Only this, [`Self::id`] and [`Self::address`] may be asked of a body whose node may have been freed.
    pub fn exists(&self) -> bool {
        any_kind!(self, node => node.is_instance_valid())
    }

    pub fn id(&self) -> NodeId {
        any_kind!(self, node => id_of(node))
    }

    /// Where the engine keeps the node, only to fetch that memory early.
    pub fn address(&self) -> *const u8 {
        any_kind!(self, node => node.obj_sys().cast())
    }

    pub fn node(&self) -> &Node {
        any_kind!(self, node => node.upcast_ref())
    }

    pub fn is_3d(&self) -> bool {
        matches!(self, Self::Solid(_) | Self::SolidCharacter(_) | Self::SolidRigid(_))
    }

    /// Its global position. It must be in the tree.
    #[inline]
    pub fn position(&self) -> Option<Position> {
        match self {
            Self::Flat(node) => Some(from_2d(node.get_global_position())),
            Self::Solid(node) => Some(from_3d(node.get_global_position())),
            Self::FlatCharacter(node) => Some(from_2d(node.get_global_position())),
            Self::SolidCharacter(node) => Some(from_3d(node.get_global_position())),
            Self::FlatRigid(node) => Some(from_2d(node.get_global_position())),
            Self::SolidRigid(node) => Some(from_3d(node.get_global_position())),
            Self::Control(node) => Some(from_2d(node.get_global_position())),
            Self::Placeless(_) => None,
        }
    }

    #[inline]
    pub fn place(&mut self, position: Position) {
        match self {
            Self::Flat(node) => node.set_global_position(to_2d(position)),
            Self::Solid(node) => node.set_global_position(to_3d(position)),
            Self::FlatCharacter(node) => node.set_global_position(to_2d(position)),
            Self::SolidCharacter(node) => node.set_global_position(to_3d(position)),
            Self::FlatRigid(node) => node.set_global_position(to_2d(position)),
            Self::SolidRigid(node) => node.set_global_position(to_3d(position)),
            Self::Control(node) => node.set_global_position(to_2d(position)),
            Self::Placeless(_) => {}
        }
    }

    pub fn is_character(&self) -> bool {
        matches!(self, Self::FlatCharacter(_) | Self::SolidCharacter(_))
    }

    /// Whether it is moved by its velocity, and not by its position.
    #[inline]
    pub fn has_velocity(&self) -> bool {
        self.is_character() || matches!(self, Self::FlatRigid(_) | Self::SolidRigid(_))
    }

    pub fn handle(&self) -> Gd<Node> {
        any_kind!(self, node => node.clone().upcast())
    }

    /// The velocity of what a character body stands on.
    pub fn platform_velocity(&self) -> Vector3 {
        match self {
            Self::FlatCharacter(node) => to_3d(from_2d(node.get_platform_velocity())),
            Self::SolidCharacter(node) => node.get_platform_velocity(),
            _ => Vector3::ZERO,
        }
    }

    pub fn is_on_wall(&self) -> bool {
        match self {
            Self::FlatCharacter(node) => node.get_slide_collision_count() > 0,
            Self::SolidCharacter(node) => node.is_on_wall(),
            _ => false,
        }
    }

    /// Whether its last slide along this way met something. A floor that it ran along is nothing.
    pub fn was_held_back(&self, way: Vector3) -> bool {
        let Self::FlatCharacter(node) = self else { return self.is_on_wall() };
        let way = Vector2::new(way.x, way.y);
        let count = node.get_slide_collision_count();
        (0..count)
            .filter_map(|it| node.get_slide_collision(it))
            .any(|it| it.get_normal().dot(way) < -0.05 * way.length())
    }

    /// Moves a character body until it meets something.
    pub fn shove(&mut self, way: Vector3) {
        match self {
            Self::FlatCharacter(node) => _ = node.move_and_collide(Vector2::new(way.x, way.y)),
            Self::SolidCharacter(node) => _ = node.move_and_collide(way),
            _ => {}
        }
    }

    pub fn velocity(&self) -> Vector3 {
        match self {
            Self::FlatCharacter(node) => to_3d(from_2d(node.get_velocity())),
            Self::SolidCharacter(node) => node.get_velocity(),
            Self::FlatRigid(node) => to_3d(from_2d(node.get_linear_velocity())),
            Self::SolidRigid(node) => node.get_linear_velocity(),
            _ => Vector3::ZERO,
        }
    }

    /// Where it is, and where its last `move_and_slide` began.
    pub fn last_slide(&self) -> (Vector3, Vector3) {
        let at = self.position().map(to_3d).unwrap_or_default();
        let moved = match self {
            Self::FlatCharacter(node) => to_3d(from_2d(node.get_position_delta())),
            Self::SolidCharacter(node) => node.get_position_delta(),
            _ => Vector3::ZERO,
        };
        (at, at - moved)
    }

    pub fn set_velocity(&mut self, velocity: Vector3) {
        match self {
            Self::FlatCharacter(node) => node.set_velocity(Vector2::new(velocity.x, velocity.y)),
            Self::SolidCharacter(node) => node.set_velocity(velocity),
            Self::FlatRigid(node) => node.set_linear_velocity(Vector2::new(velocity.x, velocity.y)),
            Self::SolidRigid(node) => node.set_linear_velocity(velocity),
            _ => {}
        }
    }

    pub fn slide(&mut self) {
        match self {
            Self::FlatCharacter(node) => _ = node.move_and_slide(),
            Self::SolidCharacter(node) => _ = node.move_and_slide(),
            _ => {}
        }
    }

    /// The navigation map of the world that it is in. It must be in the tree.
    pub fn map(&self) -> Option<Rid> {
        let viewport = self.node().get_viewport()?;
        match self {
            Self::Placeless(_) => None,
            _ if self.is_3d() => Some(viewport.find_world_3d()?.get_navigation_map()),
            _ => Some(viewport.find_world_2d()?.get_navigation_map()),
        }
    }
}

/// A vector as a position of the same kind, and in the same space, as another.
pub fn at(vector: Vector3, like: Position) -> Position {
    Position { x: vector.x, y: vector.y, z: vector.z, ..like }
}

/// The bodies of objects, by slot, so that each node's kind is worked out once.
#[derive(Default)]
pub struct Bodies(Vec<Option<Body>>);

impl Bodies {
    /// The object's body, if it has been looked at. Its node may have been freed since.
    pub fn known(&self, object: ObjectId, node: NodeId) -> Option<&Body> {
        self.0.get(object.slot as usize)?.as_ref().filter(|body| body.id() == node)
    }

    /// The object's body, unless its node has been freed, and whether this is the first look at it.
    pub fn get(&mut self, object: ObjectId, node: NodeId) -> Option<(&Body, bool)> {
        let slot = object.slot as usize;
        if self.0.len() <= slot {
            self.0.resize_with(slot + 1, || None);
        }
        let is_new = self.0[slot].as_ref().is_none_or(|body| body.id() != node);
        if is_new {
            self.0[slot] = find(node).map(Body::of);
        }
        self.0[slot].as_ref().filter(|body| body.exists()).map(|body| (body, is_new))
    }
}
