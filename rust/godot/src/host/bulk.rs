//! Measures the room that a node's solid shapes take up.

use goap_planner::embed::Bulk;
use godot::classes::{
    BoxShape3D, CapsuleShape2D, CapsuleShape3D, CircleShape2D, ConcavePolygonShape3D,
    ConvexPolygonShape3D, CylinderShape3D, NavigationObstacle2D, NavigationObstacle3D,
    PhysicsBody2D, PhysicsBody3D, Shape2D, Shape3D, SphereShape3D,
};
use godot::prelude::*;

/// A node with more children than this is a container, and no thing with a body among them.
const MOST_CHILDREN: i32 = 32;

/// Points in the world, where y is up, and how much is added round them along the ground.
struct Part {
    points: Vec<Vector3>,
    rounding: f32,
}

fn lay(point: Vector2) -> Vector3 {
    Vector3::new(point.x, 0.0, point.y)
}

fn flat_part(
    transform: Transform2D,
    points: impl IntoIterator<Item = Vector2>,
    rounding: f32,
) -> Part {
    Part {
        points: points.into_iter().map(|it| lay(transform * it)).collect(),
        rounding: rounding * transform.a.length(),
    }
}

fn flat_shape(shape: Gd<Shape2D>, transform: Transform2D) -> Part {
    let rect = shape.get_rect();
    if shape.is_dynamic_class_of::<CircleShape2D>() || shape.is_dynamic_class_of::<CapsuleShape2D>()
    {
        let (radius, end) =
            (rect.size.x / 2.0, Vector2::new(0.0, (rect.size.y - rect.size.x) / 2.0));
        return flat_part(transform, [end, -end], radius);
    }
    let (low, high) = (rect.position, rect.end());
    flat_part(transform, [low, high, Vector2::new(low.x, high.y), Vector2::new(high.x, low.y)], 0.0)
}

fn solid_shape(shape: Gd<Shape3D>, transform: Transform3D) -> Option<Part> {
    let corners = |half: Vector3| {
        (0..8)
            .map(|it: u32| {
                half * Vector3::from_array(
                    [1, 2, 4].map(|bit| if it & bit == 0 { -1.0 } else { 1.0 }),
                )
            })
            .collect()
    };
    let is_upright = transform.basis.col_b().normalized_or_zero().y.abs() > 0.99;
    let round = |radius: f32, height: f32| match is_upright {
        true => (vec![Vector3::UP * height / 2.0, Vector3::DOWN * height / 2.0], radius),
        false => (corners(Vector3::new(radius, height / 2.0, radius)), 0.0),
    };
    let (points, rounding): (Vec<_>, _) = match_class! { shape,
        it @ BoxShape3D => (corners(it.get_size() / 2.0), 0.0),
        it @ SphereShape3D => round(it.get_radius(), 2.0 * it.get_radius()),
        it @ CapsuleShape3D => round(it.get_radius(), it.get_height()),
        it @ CylinderShape3D => round(it.get_radius(), it.get_height()),
        it @ ConvexPolygonShape3D => (it.get_points().to_vec(), 0.0),
        it @ ConcavePolygonShape3D => (it.get_faces().to_vec(), 0.0),
        _ => return None,
    };
    Some(Part {
        points: points.into_iter().map(|it| transform * it).collect(),
        rounding: rounding * transform.basis.col_a().length(),
    })
}

macro_rules! add_shapes {
    ($body:ident, $parts:ident, $read:expr) => {{
        let body = $body;
        for &owner in body.get_shape_owners().as_slice() {
            let owner = owner as u32;
            let count = if body.is_shape_owner_disabled(owner) {
                0
            } else {
                body.shape_owner_get_shape_count(owner)
            };
            let transform = body.get_global_transform() * body.shape_owner_get_transform(owner);
            let shapes = (0..count).filter_map(|it| body.shape_owner_get_shape(owner, it));
            $parts.extend(shapes.filter_map(|it| $read(it, transform)));
        }
    }};
}

fn add_parts(node: Gd<Node>, parts: &mut Vec<Part>) {
    match_class! { node,
        body @ PhysicsBody2D => add_shapes!(body, parts, |shape, transform| Some(flat_shape(shape, transform))),
        body @ PhysicsBody3D => add_shapes!(body, parts, solid_shape),
        it @ NavigationObstacle2D => {
            let is_baked = it.get_affect_navigation_mesh();
            parts.extend(is_baked.then(|| flat_part(it.get_global_transform(), [Vector2::ZERO], it.get_radius())));
            parts.extend(is_baked.then(|| flat_part(it.get_global_transform(), it.get_vertices().to_vec(), 0.0)));
        },
        it @ NavigationObstacle3D => {
            let (is_baked, transform) = (it.get_affect_navigation_mesh(), it.get_global_transform());
            parts.extend(is_baked.then(|| Part { points: vec![transform.origin], rounding: it.get_radius() }));
            parts.extend(is_baked.then(|| Part { points: it.get_vertices().as_slice().iter().map(|&at| transform * at).collect(), rounding: 0.0 }));
        },
        _ => {},
    }
}

/// The bulk of a node in the tree that is a physics body, or has one or a baked obstacle as a child.
pub fn measure(node: Gd<Node>) -> Option<Bulk> {
    let (mut parts, count) = (Vec::new(), node.get_child_count());
    add_parts(node.clone(), &mut parts);
    if parts.is_empty() && count <= MOST_CHILDREN {
        let children = (0..count).filter_map(|it| node.get_child(it));
        children.filter(|it| it.is_inside_tree()).for_each(|it| add_parts(it, &mut parts));
    }
    parts.first()?;
    let (origin, axis) = match_class! { node,
        it @ Node2D => (lay(it.get_global_position()), lay(it.get_global_transform().a)),
        it @ Node3D => (it.get_global_position(), it.get_global_basis().col_a()),
        _ => return None,
    };
    enclose(&parts, origin, Vector2::new(axis.x, axis.z).try_normalized().unwrap_or(Vector2::RIGHT))
}

/// The least box along an axis that holds the parts, rounded as much as all of them are.
fn enclose(parts: &[Part], origin: Vector3, axis: Vector2) -> Option<Bulk> {
    let parts = || parts.iter().filter(|it| !it.points.is_empty());
    let rounding = parts().map(|it| it.rounding).reduce(f32::min)?;
    let (mut low, mut high) = (Vector3::INF, -Vector3::INF);
    for part in parts() {
        let extra = Vector3::new(1.0, 0.0, 1.0) * (part.rounding - rounding);
        for way in part.points.iter().map(|&it| it - origin) {
            let flat = Vector2::new(way.x, way.z);
            let local = Vector3::new(flat.dot(axis), way.y, flat.dot(axis.orthogonal()));
            (low, high) = (low.coord_min(local - extra), high.coord_max(local + extra));
        }
    }
    let end = |along: f32| (axis * along + axis.orthogonal() * low.z.midpoint(high.z)).to_array();
    let bulk = Bulk {
        spine: [end(low.x), end(high.x)],
        half_width: (high.z - low.z) / 2.0,
        rounding,
        heights: [low.y, high.y],
        is_link: false,
    };
    (bulk.radius().is_finite() && (high.y - low.y).is_finite()).then_some(bulk)
}
