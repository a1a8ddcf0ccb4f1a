//! Casts a ray in an actor's world, in 2D or 3D.

use goap_agent::NodeId;
use godot::classes::{PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D};
use godot::prelude::*;

use super::Body;

/// The most bodies that one ray passes through.
const MOST_PASSED: usize = 64;

/// The first body on the line that is not passed, unless no ray can be cast.
pub fn cast_ray(
    actor: &Body,
    [from, to]: [Vector3; 2],
    mask: u32,
    mut is_passed: impl FnMut(NodeId) -> bool,
) -> Option<Option<NodeId>> {
    macro_rules! cast {
        ($parameters:ident, $world:ident, $from:expr, $to:expr) => {{
            let mut space = actor.node().get_viewport()?.$world()?.get_direct_space_state()?;
            let (mut ray, mut passed) = ($parameters::create($from, $to)?, Array::<Rid>::new());
            ray.set_collision_mask(mask);
            loop {
                let hit = space.intersect_ray(&ray);
                let Some(id) = hit.get("collider_id") else { return Some(None) };
                let collider = NodeId(id.try_to::<i64>().unwrap_or(0) as u64);
                if passed.len() == MOST_PASSED || !is_passed(collider) {
                    return Some(Some(collider));
                }
                passed.push(hit.get("rid")?.try_to::<Rid>().ok()?);
                ray.set_exclude(&passed);
            }
        }};
    }
    let flat = |it: Vector3| Vector2::new(it.x, it.y);
    match actor.is_3d() {
        true => cast!(PhysicsRayQueryParameters3D, find_world_3d, from, to),
        false => cast!(PhysicsRayQueryParameters2D, find_world_2d, flat(from), flat(to)),
    }
}
