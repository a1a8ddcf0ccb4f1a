//! Points and distances, as a walker needs them.

use goap_planner::embed::Position;

/// In 3D, this many metres of height are forgiven, beyond any reach.
pub(super) const HEADROOM: f64 = 1.0;

pub(super) fn offset(from: Position, to: Position) -> [f64; 3] {
    [(from.x, to.x), (from.y, to.y), (from.z, to.z)].map(|(a, b)| f64::from(b) - f64::from(a))
}

pub(super) fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn between(from: Position, to: Position, share: f64) -> Position {
    let mix = |a: f32, b: f32| (f64::from(a) + (f64::from(b) - f64::from(a)) * share) as f32;
    Position { x: mix(from.x, to.x), y: mix(from.y, to.y), z: mix(from.z, to.z), ..from }
}

/// The point between `from` and `to` that is nearest to `point`.
pub fn nearest_on_stretch(point: Position, from: Position, to: Position) -> Position {
    let way = offset(from, to);
    let share = dot(way, offset(from, point)) / dot(way, way).max(f64::MIN_POSITIVE);
    between(from, to, share.clamp(0.0, 1.0))
}

/// `point` at the height of `level`, unless the height between them is over `headroom`.
pub(super) fn levelled(point: Position, level: Position, headroom: f64) -> Position {
    let is_level = point.is_3d && f64::from((point.y - level.y).abs()) <= headroom;
    if is_level { Position { y: level.y, ..point } } else { point }
}

/// Whether a walker at the end of a path counts as within reach of its target.
pub fn is_within_reach(end: Position, target: Position, reach: f64) -> bool {
    levelled(end, target, reach + HEADROOM).distance_to(target) <= reach
}

/// The share of the way from `from` to `to` at which it first comes within `radius` of `centre`.
pub(super) fn entry(from: Position, to: Position, centre: Position, radius: f64) -> Option<f64> {
    let (way, towards) = (offset(from, to), offset(from, centre));
    let (length, along) = (dot(way, way), dot(way, towards));
    let discriminant = along * along - length * (dot(towards, towards) - radius * radius);
    let share = (along - discriminant.sqrt()) / length;
    (0.0..=1.0).contains(&share).then_some(share)
}
