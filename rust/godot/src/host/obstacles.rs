//! What a path leads a body into: other bodies, stairs in 3D, and corners in 2D.

use godot::classes::{KinematicCollision2D, KinematicCollision3D, PhysicsBody2D, PhysicsBody3D};
use godot::prelude::*;

use super::Body;

/// The highest stair that a body is helped up, in metres. A mesh that is baked with the default
/// settings leads up 0.25, and rounds heights by as much again.
pub const STAIR: f32 = 0.5;
/// How far ahead it looks for one.
const TREAD: f32 = 0.15;

/// How far a 2D body steps aside at most, to get round what blocks it, in pixels.
const WIDEST_SIDESTEP: f32 = 24.0;

/// What is in a body's way.
#[derive(Clone, Copy)]
pub struct Blocker {
    pub normal: Vector3,
    /// Whether it is a body that can move, and no part of the level.
    pub is_moving: bool,
}

fn moves(body: Gd<Object>) -> bool {
    ["CharacterBody2D", "CharacterBody3D", "RigidBody2D", "RigidBody3D"]
        .iter()
        .any(|it| body.is_class(*it))
}

/// What a physics body would run into along the ground. A floor that it can walk on is nothing.
pub fn blocker(body: &Body, way: Vector3) -> Option<Blocker> {
    let (normal, other) = match_class! { body.handle(),
        mut node @ PhysicsBody2D => {
            let (place, contact) = (node.get_global_transform(), KinematicCollision2D::new_gd());
            node.test_move_ex(place, Vector2::new(way.x, way.y)).collision(&contact).done().then_some(())?;
            (Vector3::new(contact.get_normal().x, contact.get_normal().y, 0.0), contact.get_collider())
        },
        mut node @ PhysicsBody3D => {
            let (place, contact) = (node.get_global_transform().translated(Vector3::UP * 0.02), KinematicCollision3D::new_gd());
            (node.test_move_ex(place, way).collision(&contact).done() && contact.get_normal().y < 0.7).then_some(())?;
            (contact.get_normal(), contact.get_collider())
        },
        _ => return None,
    };
    (normal.dot(way) < -0.05 * way.length())
        .then(|| Blocker { normal, is_moving: other.is_some_and(moves) })
}

/// Whether a 3D body is up against a part of the level that it would clear from a stair's height.
pub fn is_at_stair(body: &mut Body, ahead: Vector3) -> bool {
    let Body::SolidCharacter(node) = body else { return false };
    if !node.is_on_wall() {
        return false;
    }
    let (place, probe, contact) =
        (node.get_global_transform(), ahead * TREAD, KinematicCollision3D::new_gd());

    node.test_move_ex(place, probe).collision(&contact).done()
        && !contact.get_collider().is_some_and(moves)
        && [STAIR / 2.0, STAIR]
            .into_iter()
            .any(|it| !node.test_move(place.translated(Vector3::UP * it), probe))
}

/// The least move along an obstacle that frees the way ahead of a 2D body, if one is in it.
pub fn sidestep(body: &mut Body, way: Vector3) -> Option<Vector3> {
    let Body::FlatCharacter(node) = body else { return None };
    let (place, ahead) =
        (node.get_global_transform(), Vector2::new(way.x, way.y).try_normalized()?);
    let contact = KinematicCollision2D::new_gd();
    node.test_move_ex(place, ahead * WIDEST_SIDESTEP / 8.0)
        .collision(&contact)
        .done()
        .then_some(())?;
    let along = contact.get_normal().orthogonal();
    let rooms = [along, -along].map(|side| {
        let is_hemmed = node.test_move_ex(place, side * WIDEST_SIDESTEP).collision(&contact).done();
        (side, if is_hemmed { contact.get_travel().length() } else { WIDEST_SIDESTEP })
    });
    let lengths = [16.0, 8.0, 4.0, 2.0, 1.0].map(|part| WIDEST_SIDESTEP / part);
    let mut moves =
        lengths.into_iter().flat_map(|length| rooms.map(|(side, room)| side * length.min(room)));
    let aside =
        moves.find(|&it| !node.test_move(place.translated(it), ahead * WIDEST_SIDESTEP / 2.0))?;
    Some(Vector3::new(aside.x, aside.y, 0.0))
}
