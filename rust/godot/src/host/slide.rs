//! Slides a character body, alongside whatever the game's own script does to it.
//!
//! The usual script adds gravity and calls `move_and_slide` each frame, some slow the body down first,
//! and many bodies have none. What has become of the body since its last stride shows how much of the
//! next the game will take, and the rest is taken here.

use goap_agent::Way;
use godot::classes::{character_body_2d, character_body_3d};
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
    /// For how many strides a 2D body has fallen by itself, and has been held level to see if it does.
    falls: u8,
    probes: u8,
}

/// After this many strides in a row, a 2D body is taken to have gravity.
const FALLS: u8 = 2;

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
    falls: u8,
    probes: u8,
}

pub fn flat(vector: Vector3) -> Vector3 {
    Vector3 { y: 0.0, ..vector }
}

impl<'a> Slider<'a> {
    pub fn new(body: &'a mut Body, here: Vector3, last: Option<Slide>) -> Self {
        let mut slider = Self {
            lift: own_lift(body, last),
            body,
            here,
            last,
            is_sidestep: false,
            falls: 0,
            probes: 0,
        };
        slider.look_for_gravity();
        slider
    }

    /// A 2D body is walked as seen from above, unless its script makes it fall. On the way up that
    /// looks like friction, so it is held level for a moment.
    fn look_for_gravity(&mut self) {
        let (Body::FlatCharacter(node), Some(last)) = (&*self.body, self.last) else { return };
        let (own, is_grounded) = (
            node.get_velocity().y,
            node.get_motion_mode() == character_body_2d::MotionMode::GROUNDED,
        );
        let is_pulled = is_grounded
            && own > last.velocity.y + NOISE
            && !node.is_on_ceiling()
            && node.is_physics_processing();
        self.falls = if last.falls >= FALLS {
            FALLS
        } else {
            (last.falls + 1) * u8::from(is_pulled && last.velocity.y >= 0.0)
        };
        let probes = last.probes > 0 || is_pulled && last.velocity.y < 0.0;
        self.probes = last.probes.saturating_add(probes.into());
        if self.falls >= FALLS {
            self.lift = Some(own);
        } else if (1..=FALLS).contains(&self.probes) {
            self.lift = Some(0.0);
        }
    }

    /// Takes it through turns that a straight move would cut.
    pub fn pass(&mut self, turns: &[Vector3]) {
        for &turn in turns {
            let way = turn - self.body.last_slide().0;
            self.body.shove(if self.lift.is_some() { flat(way) } else { way });
        }
        self.here = self.body.last_slide().0;
    }

    pub fn here(&self) -> Vector3 {
        self.here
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

    /// Sets its velocity, and slides it as far as the game will not. `None` if that has freed it.
    pub fn slide(self, velocity: Vector3, game: GameSlide, delta: f32) -> Option<Slide> {
        let velocity = Vector3 { y: self.lift.unwrap_or(velocity.y), ..velocity };
        let length = velocity.length() * delta;
        if game.share < 1.0 {
            let has_dropped = self.last.is_some_and(|it| it.at.y != self.here.y);
            let is_level = self.lift.is_some() && (has_dropped || game.slides);
            // Each slide adds the platform's motion, and once is enough.
            let platform =
                if game.slides { flat(self.body.platform_velocity()) } else { Vector3::ZERO };
            self.body.set_velocity(
                if is_level { flat(velocity) } else { velocity } * (1.0 - game.share) - platform,
            );
            self.body.slide();
            self.body.exists().then_some(())?;
        }
        let own = if game.slides { velocity } else { self.body.velocity() };
        let y = match (self.lift, &*self.body) {
            (Some(lift), Body::SolidCharacter(node)) if node.is_on_floor() => lift.max(0.0),
            (lift, _) => lift.unwrap_or(own.y),
        };
        self.body.set_velocity(Vector3 { y, ..own });
        let (at, start) = self.body.last_slide();
        let Self { here: from, is_sidestep, falls, probes, lift, .. } = self;
        let (velocity, is_carried) = (Vector3 { y, ..own }, lift.is_none());
        Some(Slide { from, length, at, velocity, start, is_carried, is_sidestep, falls, probes })
    }

    /// What the game has done since the last stride, and so is likely to do after this one.
    pub fn game_slide(&self, delta: f32) -> GameSlide {
        let (has_script, platform) =
            (self.body.node().is_physics_processing(), self.body.platform_velocity() * delta);
        let Some(last) = self.last else {
            return GameSlide { slides: has_script, share: has_script.into() };
        };
        let step = if last.is_carried { last.velocity } else { flat(last.velocity) } * delta;
        let has_new_start = self.body.last_slide().1.distance_to(last.start) > step.length() / 16.0;
        let slides = has_new_start || has_script && platform != Vector3::ZERO;
        let moved = self.here - last.at - if slides { platform } else { Vector3::ZERO };
        // One that a wall has held back would have gone the whole way.
        let share = match moved.dot(step) / step.length_squared() {
            share if !(slides || has_script) || share.is_nan() || share < 0.02 => 0.0,
            share if share > 0.98 || slides && share > 0.5 && self.body.was_held_back(step) => 1.0,
            share => share,
        };
        GameSlide { slides: slides || share > 0.0, share }
    }
}

/// What the game does with a body's velocity.
#[derive(Clone, Copy)]
pub struct GameSlide {
    /// Whether it moves the body, and by what share of it.
    pub slides: bool,
    pub share: f32,
}

/// The upward speed of a 3D body that stands on a floor, or that the game makes jump or fall.
fn own_lift(body: &Body, last: Option<Slide>) -> Option<f32> {
    let Body::SolidCharacter(node) = body else { return None };
    if node.get_motion_mode() != character_body_3d::MotionMode::GROUNDED
        || node.get_up_direction() != Vector3::UP
    {
        return None;
    }
    let (lift, is_on_floor) = (node.get_velocity().y, node.is_on_floor());
    match last.filter(|it| it.is_carried) {
        Some(last) => (is_on_floor || lift < last.velocity.y.min(0.0) - NOISE).then_some(0.0),
        None => (is_on_floor || lift != 0.0).then_some(lift),
    }
}
