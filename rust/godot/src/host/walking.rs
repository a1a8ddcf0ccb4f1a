//! Moves an actor.

use goap_agent::{AgentId, Game, Scene, Stride, Way, default_reach, nearest_on_stretch};
use goap_planner::embed::Position;
use godot::classes::{CanvasItem, Engine};
use godot::prelude::*;

use super::Body;
use super::binding::Gait;
use super::body::at;
use super::facing::face;
use super::obstacles::blocker;
use super::push::{falls, push};
use super::slide::{Slider, flat};
use super::velocity::games_part;
use crate::navigation::Steering;
use crate::runtime::Runtime;
use crate::tree::id_of;
use crate::values::{to_2d, to_3d};

/// For how many strides a walk leaves a velocity that the game has set, so that the agent can react
/// to a blow before that is overwritten.
const KNOCK_STRIDES: u8 = 4;

/// A walker that others have held up for this many seconds squeezes past them.
const SQUEEZE_AFTER: f64 = 1.2;

/// After this many strides in a row that the game has undone, the game's developer is told.
const UNDONE_STRIDES: u8 = 60;

/// How far a straight move gets along a stride, and the turns that lie beyond that.
fn straight_part(stride: &Stride) -> (Position, &[Position]) {
    let (turns, slack) = (&stride.turns[..], default_reach(stride.here.is_3d) / 8.0);
    let point = |index: usize| turns.get(index).copied().unwrap_or(stride.to);
    let cuts = |index: &usize| {
        turns[..*index]
            .iter()
            .any(|&it| nearest_on_stretch(it, stride.here, point(*index)).distance_to(it) > slack)
    };
    (1..=turns.len())
        .find(cuts)
        .map_or((stride.to, &[]), |index| (point(index - 1), &turns[index - 1..]))
}

impl Runtime {
    /// The actor and its navigation agent, while it is in the tree.
    #[inline]
    fn gear(&self, agent: AgentId) -> Option<(Body, Option<Steering>)> {
        let mut bindings = self.bindings.borrow_mut();
        let binding = bindings.get_mut(agent)?;
        let steering = binding.rig()?.steering.clone();
        Some((binding.body.clone(), steering))
    }

    fn gait(&self, agent: AgentId) -> Gait {
        self.bindings
            .borrow()
            .get(agent)
            .and_then(|it| it.gait.as_deref().copied())
            .unwrap_or_default()
    }

    fn set_gait(&self, agent: AgentId, gait: Gait) {
        if let Some(binding) = self.bindings.borrow_mut().get_mut(agent) {
            **binding.gait.get_or_insert_default() = gait;
        }
    }

    /// Walks one stride, and returns where that leaves the actor.
    #[inline]
    pub(super) fn stride_actor(&self, agent: AgentId, stride: &Stride) -> Option<Position> {
        let (mut body, steering) = self.gear(agent)?;
        if steering.is_none() && !body.has_velocity() {
            body.place(stride.to);
            return Some(stride.to);
        }
        self.begin_stride(agent, stride);
        self.go(agent, stride)
    }

    /// Turns the actor along a way for `delta` seconds, if the agent wants that.
    #[inline]
    pub(super) fn turn_actor(&self, agent: AgentId, way: impl FnOnce() -> Vector3, delta: f64) {
        let body = self
            .bindings
            .borrow()
            .get(agent)
            .filter(|it| it.faces_travel && it.in_tree)
            .map(|it| it.body.clone());
        if let Some(is_turning) = body.map(|it| face(&it, way(), delta)) {
            self.bindings
                .borrow_mut()
                .get_mut(agent)
                .into_iter()
                .for_each(|it| it.is_turning = is_turning);
        }
    }

    /// Moves a plain node that is where it was left. This is a crowd's whole frame, so it uses the
    /// local position, which costs the engine less, wherever that is the same as the global one.
    #[inline]
    pub(super) fn glide_actor(&self, agent: AgentId, from: Position, to: Position) -> Option<()> {
        let bindings = self.bindings.borrow();
        let binding = bindings
            .get(agent)
            .filter(|it| it.in_tree && !it.body.has_velocity() && !it.is_turning)?;
        let rig = binding.rig.as_ref().filter(|rig| rig.steering.is_none())?;
        let is_local = rig.frame.as_ref().is_none_or(|frame| self.is_identity(frame));
        let mut body = binding.body.clone();
        drop(bindings);
        match &mut body {
            Body::Flat(node) if is_local => {
                (node.get_position() == to_2d(from)).then(|| node.set_position(to_2d(to)))
            }
            // A global position comes back with the rounding of its parents' transforms.
            _ => (body.position()?.distance_to(from) <= from.distance_to(to) / 100.0)
                .then(|| body.place(to)),
        }
    }

    /// Whether a parent adds nothing to its children's positions. A crowd has few parents, so the
    /// last answer of this frame is kept.
    #[inline]
    fn is_identity(&self, parent: &Gd<CanvasItem>) -> bool {
        match self.last_parent.get() {
            Some((id, is_identity)) if id == id_of(parent) => is_identity,
            _ => {
                let is_identity = parent.get_global_transform() == Transform2D::IDENTITY;
                self.last_parent.set(Some((id_of(parent), is_identity)));
                is_identity
            }
        }
    }

    /// Walks towards a point for `delta` seconds, as the default `_move` does.
    pub fn walk_towards(&self, agent: AgentId, next: Position, delta: f64) {
        let Some((here, way)) =
            self.position(agent).zip(self.bindings.borrow().get(agent).map(|it| it.way))
        else {
            return;
        };
        let speed = self.state().speed(agent);
        let (to, turns) = (
            at(to_3d(here).move_toward(to_3d(next), (speed * delta) as f32), here),
            Default::default(),
        );
        self.go(
            agent,
            &Stride { here, to, turns, corner: next, end: next, way, held_for: 0.0, speed, delta },
        );
    }

    /// What comes before a stride, whoever takes it. It may run script.
    pub(super) fn begin_stride(&self, agent: AgentId, stride: &Stride) -> Option<()> {
        let ((body, steering), mut gait) = (self.gear(agent)?, self.gait(agent));
        let (ahead, length) = (
            (to_3d(stride.corner) - to_3d(stride.here)).normalized_or_zero(),
            (stride.speed * stride.delta) as f32,
        );
        let platform = body.platform_velocity() * stride.delta as f32;
        let moved_on =
            gait.at.map_or(0.0, |at| (to_3d(stride.here) - at - platform).dot(ahead) / length);
        let own_share = if body.has_velocity() { 1.2 } else { 0.05 };
        gait.hurried =
            gait.hurried.saturating_add(1) * u8::from(moved_on > own_share && steering.is_some());
        gait.undone = gait.undone.saturating_add(1)
            * u8::from(moved_on < -0.8 || stride.held_for > 0.0 && is_overruled(&body, &gait));
        gait.passing.looks_in -= stride.delta as f32;
        if stride.held_for >= SQUEEZE_AFTER && gait.passing.looks_in <= 0.0 {
            gait.passing.looks_in = 0.25;
            gait.passing.pushy_for = if self.squeeze(agent, stride) { 1.0 } else { 0.0 };
        }
        self.set_gait(agent, gait);
        let mut bindings = self.bindings.borrow_mut();
        let binding = bindings.get_mut(agent)?;
        let gives_up = gait.hurried == 3 && !std::mem::replace(&mut binding.follows_steering, true);
        let (follows, node) = (binding.follows_steering, id_of(&binding.node));
        binding.way = stride.way;
        drop(bindings);
        if gait.undone == UNDONE_STRIDES {
            let text = "cannot walk, since other script keeps undoing its actor's moves. Skip that script's own movement while the agent has a step.";
            self.complain(node, text);
        }
        let end = if follows { gives_up.then_some(stride.here)? } else { stride.end };
        steering.filter(Steering::is_usable)?.accompany(end, gait.at.is_none());
        Some(())
    }

    /// A `_move` has taken a stride.
    pub(super) fn end_stride(&self, agent: AgentId) -> Option<Position> {
        let ((body, _), gait) = (self.gear(agent)?, self.gait(agent));
        let (velocity, sets_height) =
            (body.velocity(), !body.is_3d() || gait.left.is_some_and(|it| it.1));
        let at = self.position(agent)?;
        self.set_gait(
            agent,
            Gait {
                at: Some(to_3d(at)),
                left: body.has_velocity().then_some((velocity, sets_height)),
                ..gait
            },
        );
        Some(at)
    }

    /// Lets the actor through the other agents' that are just ahead of it, and says whether any are
    /// near enough to be avoided. Those that stand about its target keep their places.
    #[cold]
    fn squeeze(&self, agent: AgentId, stride: &Stride) -> bool {
        let width = |id: AgentId| {
            self.gear(id).map(|(body, steering)| {
                let own = self.bulk(body.id()).map_or(0.0, |it| it.radius() as f32);
                let avoided = steering.filter(Steering::avoids).map_or(0.0, |it| it.radius());
                (body.id(), own.max(avoided))
            })
        };
        let (Some((own, radius)), here) = (width(agent), stride.here) else { return false };
        let about_target = default_reach(here.is_3d) + f64::from(radius);
        let others: Vec<_> =
            self.bindings.borrow().iter().map(|it| (it.0, it.1.gait.is_some())).collect();
        let mut is_crowded = false;
        for (id, is_walking) in others {
            let Some(there) = self.position(id) else { continue };
            let gap = there.distance_to(here) as f32;
            let keeps_place = !is_walking && there.distance_to(stride.end) < about_target;
            let other = (gap < 8.0 * radius && !keeps_place).then(|| width(id)).flatten();
            let Some((other, apart)) = other.map(|it| (it.0, 1.25 * (radius + it.1))) else {
                continue;
            };
            is_crowded |= other != own;
            if gap < apart && other != own {
                self.squeezes.borrow_mut().begin([own, other], apart);
            }
        }
        is_crowded
    }

    fn go(&self, agent: AgentId, stride: &Stride) -> Option<Position> {
        let (mut body, steering) = self.gear(agent)?;
        if !is_one_frame(&body, stride.delta) {
            // Sliding and avoidance work in physics frames, and a turn is none.
            body.place(stride.to);
            return Some(stride.to);
        }
        let (mut gait, here, delta) = (self.gait(agent), to_3d(stride.here), stride.delta as f32);
        let is_knocked = gait.left.is_some_and(|(left, sets_height)| {
            body.is_character()
                && games_part(left, body.velocity(), (body.is_3d(), sets_height), delta).is_none()
        });
        gait.knocked = gait.knocked.saturating_add(1) * u8::from(is_knocked);
        if (1..=KNOCK_STRIDES).contains(&gait.knocked) {
            self.set_gait(agent, Gait { at: Some(here), ..gait });
            return Some(stride.here);
        }
        let (straight, turns) = straight_part(stride);
        let aside = self.give_way(
            agent,
            (&mut body, steering, &mut gait),
            (stride, to_3d(straight) - here),
        );
        gait.has_strayed |= aside.is_some();
        // A body that has been disabled is out of the physics space, and cannot slide.
        let is_in_physics = body.node().can_process();
        if body.is_character() && is_in_physics {
            let mut slider = Slider::new(&mut body, here, gait.slide);
            let (game, length) = (slider.game_slide(delta), stride.speed as f32 * delta);
            let to = match aside {
                Some(aside) => here + aside,
                None if turns.is_empty() => slider.aim(
                    to_3d(stride.to),
                    to_3d(if stride.turns.is_empty() { stride.corner } else { stride.to }),
                    length,
                    stride.way,
                ),
                None if game.slides => to_3d(straight),
                None => {
                    slider.pass(&turns.iter().copied().map(to_3d).collect::<Vec<_>>());
                    to_3d(stride.to)
                }
            };
            let velocity = (to - slider.here()) / delta;
            gait.slide = slider.slide(velocity, game, delta);
            gait.left = gait.slide.map(|it| (body.velocity(), it.is_carried));
        } else if let Some(falls) =
            (body.has_velocity() && is_in_physics).then(|| falls(&body)).flatten()
        {
            let wanted = aside.unwrap_or(to_3d(straight) - here) / delta;
            let sets_height =
                push(&mut body, (wanted, delta), gait.left.map(|it| it.0), (falls, stride.way));
            gait.left = Some((body.velocity(), sets_height));
        } else {
            body.place(aside.map_or(stride.to, |it| at(here + it, stride.here)));
        }
        let there = self.position(agent)?;
        self.set_gait(agent, Gait { at: Some(to_3d(there)), ..gait });
        Some(there)
    }

    /// The move to make in place of a stride that begins along `way`, if others are in it, or the
    /// navigation agent slows it.
    fn give_way(
        &self,
        agent: AgentId,
        (body, steering, gait): (&mut Body, Option<Steering>, &mut Gait),
        (stride, way): (&Stride, Vector3),
    ) -> Option<Vector3> {
        let (here, delta, mut aside) = (stride.here, stride.delta as f32, None);
        let (terrain, is_on_ground) =
            (|| self.terrain(agent, 0), matches!(stride.way, Way::Line | Way::Mesh));
        if let Some(mut steering) = steering.filter(Steering::avoids) {
            let speed = steering.allow(stride.speed as f32);
            let wanted = (way / delta).limit_length(Some(speed));
            let (proposed, safe) = gait.passing.avoid(wanted, here.is_3d, delta);
            steering.propose(proposed, &self.callbacks.on_avoided(agent));
            aside = safe
                .filter(|_| is_on_ground)
                .or((speed < stride.speed as f32).then_some(wanted))
                .map(|it| it * delta);
        }
        // From off its path, even the straight way to the next turn may leave the map.
        if is_on_ground && (aside.is_some() || gait.has_strayed) {
            let to = at(to_3d(here) + aside.unwrap_or(way), here);
            let confined = terrain().confine(here, to);
            aside = if confined.distance_to(to) > 1e-2 * f64::from(way.length()) {
                Some(to_3d(confined) - to_3d(here))
            } else {
                aside
            };
        }
        let level = |it: Vector3| if here.is_3d { flat(it) } else { it };
        let moved = gait.at.zip(gait.left).map(|(_, left)| {
            level(body.velocity()).dot(level(left.0)) / level(left.0).length_squared()
        });
        let has_met = body.is_on_wall()
            || gait.passing.is_going_round()
            || !body.is_character() && moved.is_some_and(|it| it < 0.7);
        let may_go_round =
            has_met && body.has_velocity() && body.node().can_process() && is_on_ground;
        may_go_round
            .then(|| gait.passing.go_round(body, (here, aside.unwrap_or(way)), terrain, delta))
            .flatten()
            .or(aside)
    }

    /// The agent's time has stopped. A body that goes on, and slides itself, must not run away.
    pub fn halt_actor(&self, agent: AgentId) {
        let bindings = self.bindings.borrow();
        let binding = bindings.get(agent).filter(|it| it.in_tree && it.gait.is_some());
        let goes_on = binding.is_some_and(|it| it.body.node().can_process());
        drop(bindings);
        if goes_on {
            self.stand_actor(agent);
        }
    }

    /// Stops the actor, but takes nothing from it that is the game's, such as a fall or a blow.
    pub(super) fn stand_actor(&self, agent: AgentId) {
        let mut bindings = self.bindings.borrow_mut();
        let Some(binding) = bindings.get_mut(agent) else { return };
        let body = &mut binding.body;
        if let Some((left, sets_height)) =
            binding.gait.take().and_then(|it| it.left).filter(|_| body.exists())
        {
            let delta = 1.0 / Engine::singleton().get_physics_ticks_per_second() as f32
                * Engine::singleton().get_time_scale() as f32;
            let rest = games_part(left, body.velocity(), (body.is_3d(), sets_height), delta);
            rest.into_iter().for_each(|it| body.set_velocity(it));
        }
        binding.checked_corner = None;
        let steering = binding.rig.as_ref().and_then(|rig| rig.steering.as_ref());
        if let Some(mut steering) = steering.filter(|it| it.is_usable()).cloned() {
            steering.rest();
        }
    }
}

/// Whether a rigid body's script has taken away the velocity that it was given, with nothing in its way.
fn is_overruled(body: &Body, gait: &Gait) -> bool {
    let is_lost = |(left, _): (Vector3, bool)| {
        body.velocity().dot(left) < 0.2 * left.length_squared()
            && blocker(body, left / 30.0).is_none()
    };
    !body.is_character() && gait.left.is_some_and(is_lost)
}

fn is_one_frame(body: &Body, delta: f64) -> bool {
    delta > 0.0
        && body.exists()
        && Engine::singleton().is_in_physics_frame()
        && (body.node().get_physics_process_delta_time() - delta).abs() < 1e-6
}
