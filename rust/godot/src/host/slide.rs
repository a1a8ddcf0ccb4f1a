//! Slides a character body, alongside whatever the game's own script does to it.
//!
//! The usual script adds gravity and calls `move_and_slide` each frame, and many bodies have no
//! script. Which it is shows in what has become of the body since its last stride.

use goap_agent::Way;
use godot::classes::character_body_3d::MotionMode;
use godot::prelude::*;

use super::Body;
use super::obstacles::{STAIR, is_at_stair, sidestep};
use crate::values::{from_2d, to_3d};

/// Heights and speeds that differ by less are the same.
const NOISE: f32 = 1e-3;

/// How a stride left a body.
#[derive(Clone, Copy)]
pub struct Slide {
    from: Vector3,
    /// How far it was meant to go.
    length: f32,
    at: Vector3,
    velocity: Vector3,
    /// Where the body's last `move_and_slide` began, whoever called it.
    start: Vector3,
    /// Whether the path set its height.
    pub is_carried: bool,
    is_sidestep: bool,
}

impl Slide {
    /// Whether a 2D body has run into something since, and gone less than half of its way.
    pub fn was_blocked(&self, body: &Body) -> bool {
        let Body::FlatCharacter(node) = body else { return false };
        let moved = to_3d(from_2d(node.get_global_position())).distance_to(self.from);
        moved < self.length / 2.0 && node.get_slide_collision_count() > 0
    }
}

/// One stride of a character body.
pub struct Slider<'a> {
    body: &'a mut Body,
    here: Vector3,
    last: Option<Slide>,
    /// Its upward speed, if its height is up to the floor and the game, and not to the path.
    lift: Option<f32>,
    is_sidestep: bool,
}

fn flat(vector: Vector3) -> Vector3 {
    Vector3 { y: 0.0, ..vector }
}

impl<'a> Slider<'a> {
    pub fn new(body: &'a mut Body, here: Vector3, last: Option<Slide>) -> Self {
        let lift = own_lift(body, last);
        Self { body, here, last, lift, is_sidestep: false }
    }

    /// Where the stride takes it: `to`, or on the ground `length` further towards `heading`. It
    /// leaves the ground for a leap and to get up a stair, and on a 2D mesh steps aside from a corner.
    pub fn aim(&mut self, to: Vector3, heading: Vector3, length: f32, way: Way) -> Vector3 {
        let here = self.here;
        if way == Way::Leap {
            self.lift = None;
            return to;
        }
        if let Some(ahead) = flat(heading - here).try_normalized().filter(|_| length > 0.0)
            && is_at_stair(self.body, ahead)
        {
            self.lift = None;
            return here + (ahead + Vector3::UP).normalized() * length.min(STAIR);
        }
        if way == Way::Mesh
            && self.last.is_some_and(|last| last.is_sidestep || last.was_blocked(self.body))
            && let Some(aside) = sidestep(self.body, heading - here)
        {
            self.is_sidestep = true;
            return here + aside.limit_length(Some(length));
        }
        match self.lift {
            Some(_) if (to.y - here.y).abs() > NOISE => {
                here.move_toward(Vector3 { y: here.y, ..heading }, length)
            }
            _ => to,
        }
    }

    /// Sets its velocity, and slides it unless the game does. `None` if that has freed it.
    pub fn slide(self, velocity: Vector3, delta: f32) -> Option<Slide> {
        let velocity = Vector3 { y: self.lift.unwrap_or(velocity.y), ..velocity };
        let length = velocity.length() * delta;
        if self.is_slid_by_game(delta) {
            self.body.set_velocity(velocity);
        } else {
            let has_dropped = self.last.is_some_and(|it| it.at.y != self.here.y);
            let is_level = self.lift.is_some() && has_dropped;
            self.body.set_velocity(if is_level { flat(velocity) } else { velocity });
            self.body.slide();
            self.body.exists().then_some(())?;
            if let (Some(lift), Body::SolidCharacter(node)) = (self.lift, &mut *self.body) {
                let y = if node.is_on_floor() { lift.max(0.0) } else { lift };
                let velocity = Vector3 { y, ..node.get_velocity() };
                node.set_velocity(velocity);
            }
        }
        let (at, start) = self.body.last_slide();
        let (velocity, is_carried) = (self.body.velocity(), self.lift.is_none());
        Some(Slide {
            from: self.here,
            length,
            at,
            velocity,
            start,
            is_carried,
            is_sidestep: self.is_sidestep,
        })
    }

    /// Whether the game has slid it since the last stride, and by most of the velocity that it got.
    fn is_slid_by_game(&self, delta: f32) -> bool {
        self.last.is_some_and(|last| {
            let step = if last.is_carried { last.velocity } else { flat(last.velocity) } * delta;
            (self.here - last.at).dot(step) > step.length_squared() / 2.0
                && self.body.last_slide().1.distance_to(last.start) > step.length() / 4.0
        })
    }
}

/// The upward speed of a 3D body that stands on a floor, or that the game makes jump or fall.
fn own_lift(body: &Body, last: Option<Slide>) -> Option<f32> {
    let Body::SolidCharacter(node) = body else { return None };
    if node.get_motion_mode() != MotionMode::GROUNDED || node.get_up_direction() != Vector3::UP {
        return None;
    }
    let (lift, is_on_floor) = (node.get_velocity().y, node.is_on_floor());
    match last.filter(|it| it.is_carried) {
        Some(last) => (is_on_floor || lift < last.velocity.y.min(0.0) - NOISE).then_some(0.0),
        None => (is_on_floor || lift != 0.0).then_some(lift),
    }
}
