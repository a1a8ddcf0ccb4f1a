//! Tells the velocity that a walk gave a body from what the game has made of it since.

use godot::prelude::*;

/// No game's gravity adds more to a 2D body's speed in a second, in pixels a second.
const MOST_GRAVITY: f32 = 6000.0;

/// Whether `now` is what walls or friction could have left of `left`.
fn remains_of(left: Vector3, now: Vector3) -> bool {
    now.length_squared() <= now.dot(left) * 1.02 + 1e-6
}

/// What is the game's of a body's velocity, if the rest is still the walk's. `left` is what the walk
/// gave it `delta` seconds ago. Gravity is always the game's.
pub fn games_part(
    left: Vector3,
    now: Vector3,
    (is_3d, sets_height): (bool, bool),
    delta: f32,
) -> Option<Vector3> {
    let flat = |it: Vector3| Vector3 { y: 0.0, ..it };
    if sets_height && remains_of(left, now) {
        return Some(Vector3::ZERO);
    }
    let may_be_gravity =
        is_3d || !sets_height || (0.0..=MOST_GRAVITY * delta).contains(&(now.y - left.y));
    let own = if sets_height { left.y } else { 0.0 };
    (may_be_gravity && remains_of(flat(left), flat(now))).then_some(Vector3::UP * (now.y - own))
}
