//! Turns an actor the way it goes. Its front is +X in 2D, and -Z in 3D.

use godot::global::angle_difference;
use godot::prelude::*;

use super::Body;

/// In radians a second: half a turn takes a sixth of one.
const TURN_RATE: f64 = 20.0;

/// Turns the body for `delta` seconds, and says whether it has more to turn.
pub fn face(body: &Body, way: Vector3, delta: f64) -> bool {
    let [x, y] = if body.is_3d() { [-way.z, -way.x] } else { [way.x, way.y] };
    let turn = |from: f32| {
        let whole =
            if x.hypot(y) > 1e-4 { angle_difference(from.into(), y.atan2(x).into()) } else { 0.0 };
        let part = whole.clamp(-TURN_RATE * delta, TURN_RATE * delta);
        (part as f32, part != whole)
    };
    match_class! { body.handle(),
        mut node @ Node2D => {
            let (from, (by, has_more)) = (node.get_global_rotation(), turn(node.get_global_rotation()));
            node.set_global_rotation(from + by);
            has_more
        },
        mut node @ Node3D => {
            let back = node.get_global_basis().col_c();
            let (by, has_more) = turn(back.x.atan2(back.z));
            node.global_rotate(Vector3::UP, by);
            has_more
        },
        _ => false,
    }
}
