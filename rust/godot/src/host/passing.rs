//! Gets a walker past others: round them where there is room, and else by squeezing through.

use goap_agent::{NodeId, Terrain};
use goap_planner::embed::Position;
use godot::classes::{PhysicsBody2D, PhysicsBody3D};
use godot::prelude::*;

use super::Body;
use super::body::at;
use super::obstacles::{Blocker, blocker};
use crate::tree::find;
use crate::values::to_3d;

/// A way round is tried at each multiple of this angle, in radians, up to nearly straight back.
const TURN: f32 = 0.35;
const MOST_TURNS: u8 = 8;

/// A walker keeps to the side that it has chosen until it has been free for this many seconds.
const SIDE_KEPT: f32 = 0.4;

/// How far a walker whom avoidance slows bears to its right, and how fast it comes to, in radians.
const MOST_BEARING: f32 = 1.3;
const BEARING_RATE: f32 = 4.0;

/// Turns a vector along the ground; to the right, if the angle is positive.
fn turned(way: Vector3, angle: f32, is_3d: bool) -> Vector3 {
    way.rotated(if is_3d { Vector3::DOWN } else { Vector3::BACK }, angle)
}

/// How one walker is getting past others.
#[derive(Clone, Copy, Default)]
pub struct Passing {
    /// 1 for its right and -1 for its left, and for how long it has had no need of it.
    side: f32,
    free_for: f32,
    bearing: f32,
    /// The velocity that it last asked avoidance for, and the answer.
    proposed: Option<Vector3>,
    pub safe: Option<Vector3>,
    /// For how long it does not heed avoidance, and when it next looks for someone to squeeze past.
    pub pushy_for: f32,
    pub looks_in: f32,
}

impl Passing {
    pub fn is_going_round(&self) -> bool {
        self.side != 0.0
    }

    /// The velocity to ask avoidance for, and the one to take in place of `wanted`, if others are in
    /// the way. Two that meet head on both bear right, since neither would ever give way.
    pub fn avoid(
        &mut self,
        wanted: Vector3,
        is_3d: bool,
        delta: f32,
    ) -> (Vector3, Option<Vector3>) {
        let level = |it: Vector3| if is_3d { Vector3 { y: 0.0, ..it } } else { it };
        let last =
            self.proposed.zip(self.safe.take()).map(|(asked, safe)| (level(asked), level(safe)));
        let is_slowed =
            last.is_some_and(|(asked, safe)| safe.dot(asked) < 0.7 * asked.length_squared());
        let is_changed =
            last.is_some_and(|(asked, safe)| safe.distance_to(asked) > 0.01 * asked.length());
        let had_borne = self.bearing > 0.0;
        let change = BEARING_RATE * delta.min(0.1) * if is_slowed { 1.0 } else { -0.5 };
        self.bearing = (self.bearing + change).clamp(0.0, MOST_BEARING);
        self.pushy_for -= delta;
        let proposed = *self.proposed.insert(turned(wanted, self.bearing, is_3d));
        let safe = last.filter(|_| (is_changed || had_borne) && self.pushy_for <= 0.0);
        (proposed, safe.map(|it| it.1.limit_length(Some(wanted.length())) + wanted - level(wanted)))
    }

    /// A move as long as `way` that goes round another body, if one is in it.
    pub fn go_round(
        &mut self,
        body: &mut Body,
        (here, way): (Position, Vector3),
        terrain: impl FnOnce() -> Terrain,
        delta: f32,
    ) -> Option<Vector3> {
        let (is_3d, was_free) = (here.is_3d, self.free_for > 0.0 || self.side == 0.0);
        let rise = if is_3d { Vector3::UP * way.y } else { Vector3::ZERO };
        let way = way - rise;
        let Some(first) = blocker(body, way).filter(|it| it.is_moving || !was_free) else {
            self.free_for += delta;
            self.side = if self.free_for > SIDE_KEPT { 0.0 } else { self.side };
            return None;
        };
        if self.side == 0.0 {
            let leans_left = first.normal.dot(turned(way, TURN, is_3d) - turned(way, -TURN, is_3d))
                < -1e-3 * way.length();
            self.side = if leans_left { -1.0 } else { 1.0 };
        }
        self.free_for = if first.is_moving { 0.0 } else { delta };
        let terrain = terrain();
        for side in [self.side, -self.side] {
            for aside in (1..=MOST_TURNS).map(|it| turned(way, side * TURN * f32::from(it), is_3d))
            {
                let to = at(to_3d(here) + aside, here);
                let is_on_map =
                    terrain.confine(here, to).distance_to(to) < f64::from(way.length()) / 2.0;
                match blocker(body, aside) {
                    None if is_on_map => {
                        self.side = side;
                        return Some(aside + rise);
                    }
                    Some(Blocker { is_moving: true, .. }) => {}
                    _ => break,
                }
            }
        }
        None
    }
}

/// The pairs of actors that pass through each other for now, each with how far apart they must get.
#[derive(Default)]
pub struct Squeezes(Vec<([NodeId; 2], f32)>);

fn set_colliding([a, b]: [NodeId; 2], collides: bool) {
    macro_rules! set {
        ($class:ident) => {
            if let Some((mut a, b)) = find::<$class>(a).zip(find::<$class>(b)) {
                if collides {
                    a.remove_collision_exception_with(&b)
                } else {
                    a.add_collision_exception_with(&b)
                }
            }
        };
    }
    set!(PhysicsBody2D);
    set!(PhysicsBody3D);
}

fn are_exempt([a, b]: [NodeId; 2]) -> bool {
    let has = |mut node: Gd<Node>| {
        let all = node.try_call("get_collision_exceptions", &[]).ok()?.try_to::<AnyArray>().ok()?;
        Some(all.iter_shared().any(|it| it.object_id().is_some_and(|it| it.to_i64() as u64 == b.0)))
    };
    find(a).and_then(has).unwrap_or(true)
}

impl Squeezes {
    /// An exception that the game has made stays the game's.
    pub fn begin(&mut self, pair: [NodeId; 2], apart: f32) {
        if !are_exempt(pair) {
            set_colliding(pair, false);
            self.0.push((pair, apart));
        }
    }

    /// Makes those solid to each other again that are apart, or of which one is gone.
    pub fn end_those_apart(&mut self) {
        let place = |node| {
            find::<Node>(node)
                .filter(|it| it.is_inside_tree())
                .and_then(|it| Body::of(it).position())
        };
        self.0.retain(|&(pair, apart)| {
            let is_near = place(pair[0])
                .zip(place(pair[1]))
                .is_some_and(|(a, b)| a.distance_to(b) < apart.into());
            (!is_near).then(|| set_colliding(pair, true)).is_none()
        });
    }
}
