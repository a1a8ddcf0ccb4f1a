//! Drives a rigid body by its velocity, so that it still collides and falls.

use goap_agent::Way;
use godot::classes::{RigidBody2D, RigidBody3D};
use godot::prelude::*;

use super::Body;
use super::slide::flat;

/// The most that is made up for: a share of the speed for damping, and for the floor's friction
/// this many metres a second in each second.
const MOST_LOSS: f32 = 0.5;
const MOST_FRICTION: f32 = 12.0;

/// Whether physics moves the rigid body, and if so whether it falls.
pub fn falls(body: &Body) -> Option<bool> {
    match_class! { body.handle(),
        it @ RigidBody2D => (!it.is_freeze_enabled()).then(|| it.get_gravity_scale() != 0.0 && it.get_gravity() != Vector2::ZERO),
        it @ RigidBody3D => (!it.is_freeze_enabled()).then(|| it.get_gravity_scale() != 0.0 && it.get_gravity() != Vector3::ZERO),
        _ => None,
    }
}

/// Sets the velocity for this frame, and says whether that has set its height too. `left` is what it
/// was set to in the last.
pub fn push(
    body: &mut Body,
    (wanted, delta): (Vector3, f32),
    left: Option<Vector3>,
    (falls, way): (bool, Way),
) -> bool {
    let (now, sets_height) = (body.velocity(), !falls || way == Way::Leap);
    let level = |it: Vector3| if sets_height { it } else { flat(it) };
    let (wanted, ahead) = (level(wanted), level(wanted).normalized_or_zero());
    let loss = left
        .map_or(0.0, |left| level(left - now).dot(ahead))
        .clamp(0.0, wanted.length() * MOST_LOSS + if falls { MOST_FRICTION * delta } else { 0.0 });
    body.set_velocity(wanted + ahead * loss + now - level(now));
    sets_height
}
