//! Points and distances, as a walker needs them.

use goap_planner::embed::{Leg, Position};

use crate::settings::default_reach;

/// The share of its reach at which a walker stops.
pub(super) const INSIDE: f64 = 0.99;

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
fn entry(from: Position, to: Position, centre: Position, radius: f64) -> Option<f64> {
    let (way, towards) = (offset(from, to), offset(from, centre));
    let (length, along) = (dot(way, way), dot(way, towards));
    let discriminant = along * along - length * (dot(towards, towards) - radius * radius);
    let share = (along - discriminant.sqrt()) / length;
    (0.0..=1.0).contains(&share).then_some(share)
}

/// The two coordinates along the ground.
pub(super) fn ground(at: Position) -> [f64; 2] {
    [at.x, if at.is_3d { at.z } else { at.y }].map(f64::from)
}

/// Twice the area of a triangle on the ground. Its sign says which way it turns.
pub(super) fn turn(a: Position, b: Position, c: Position) -> f64 {
    let [a, b, c] = [a, b, c].map(ground);
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The length of the way through the points.
pub(super) fn length(points: &[Position]) -> f64 {
    points.windows(2).map(|ends| ends[0].distance_to(ends[1])).sum()
}

/// How far a walker at `at` is from the leg's target, where some height is forgiven.
pub(crate) fn gap(leg: &Leg, at: Position) -> f64 {
    let spot = leg.spot(at);
    levelled(at, spot, leg.reach + HEADROOM).distance_to(spot)
}

/// How near a walker goes, if nothing is in its way. It goes as near a mere place as one with no
/// body would, and a little inside its reach, so that rounding leaves it there.
pub(super) fn stopping_distance(leg: &Leg) -> f64 {
    let is_place = leg.edges.is_some() && !leg.is_solid();
    INSIDE * if is_place { leg.reach.min(default_reach(leg.to.is_3d)) } else { leg.reach }
}

/// Where a stretch first comes within the leg's stopping distance.
pub(super) fn stop_on(leg: &Leg, from: Position, to: Position) -> Option<Position> {
    let (stop, mut spot) = (stopping_distance(leg), leg.spot(nearest_on_stretch(leg.to, from, to)));
    let mut at = between(from, to, entry(from, to, spot, stop)?);
    // A solid target's nearest point moves with the walker.
    for _ in 0..if leg.is_solid() { 4 } else { 0 } {
        spot = leg.spot(at);
        at = entry(from, to, spot, stop).map_or(at, |share| between(from, to, share));
    }
    Some(at)
}
