//! Casts the rays of `sees()`. Within a frame, agents that look along the same line share one.

use goap_agent::{AgentId, Game, NodeId, Terrain};
use goap_planner::embed::{Map, ObjectId, Position, Sight};
use godot::builtin::math::ApproxEq;
use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::host::{Body, cast_ray};
use crate::runtime::Runtime;
use crate::tree::{ancestors, find, id_of};
use crate::values::to_3d;

/// How an agent looks.
#[derive(Clone)]
struct Eyes {
    mask: u32,
    /// The way from its actor's origin to its eyes.
    offset: Vector3,
    target_height: f32,
    /// Its mesh, and how far above that its actor's origin is, unless the two are level.
    footing: Option<(Terrain, f32)>,
}

impl Eyes {
    /// A baked mesh floats above the floor. A point on it stands for an actor that has walked there.
    fn stance(&self, at: Position, object: Option<ObjectId>) -> Vector3 {
        let is_on_mesh =
            |it: &&(Terrain, f32)| object.is_none() && it.0.nearest(at).distance_to(at) < 1e-3;
        to_3d(at) + Vector3::UP * self.footing.as_ref().filter(is_on_mesh).map_or(0.0, |it| it.1)
    }
}

fn footing(actor: &Body, terrain: Terrain) -> Option<(Terrain, f32)> {
    let at = actor.position().filter(|it| it.is_3d && matches!(terrain, Terrain::Mesh { .. }))?;
    // Rounding lets agents share rays. One that is far above the mesh is in the air.
    let height = ((at.y - terrain.nearest(at).y) * 20.0).round() / 20.0;
    (height != 0.0 && height.abs() <= 1.5).then_some((terrain, height))
}

/// A ray's ends, its mask, and the objects at its ends.
type Line = ([[u32; 3]; 2], u16, u32, [Option<NodeId>; 2]);

/// What is known in this frame. Between frames nothing is kept, since the game may move anything.
#[derive(Default)]
pub struct Rays {
    eyes: FxHashMap<AgentId, Eyes>,
    /// What blocks each line, if anything does. None of them passed through the asker's own body.
    lines: FxHashMap<Line, Option<NodeId>>,
    is_in_frame: bool,
}

impl Rays {
    pub fn set_in_frame(&mut self, is_in_frame: bool) {
        self.is_in_frame = is_in_frame;
        self.eyes.clear();
        self.lines.clear();
    }
}

fn is_sight_sensor(node: &Gd<Node>) -> bool {
    let mut scripts = std::iter::successors(node.get_script(), |it| it.get_base_script());
    scripts.any(|it| it.get_global_name().to_string().starts_with("GoapSightSensor"))
}

/// Those of the first sight sensor, or else such a sensor's defaults.
fn eyes_of(actor: &Body, sensors: &[NodeId], terrain: Terrain) -> Eyes {
    let sensor = sensors.iter().filter_map(|&it| find::<Node>(it)).find(is_sight_sensor);
    let get = |name: &str| sensor.as_ref().map(|it| it.get(name)).unwrap_or_default();
    let height =
        |name, default| if actor.is_3d() { get(name).try_to().unwrap_or(default) } else { 0.0 };
    let path = get("eyes_path").try_to::<GString>().ok().filter(|it| !it.is_empty());
    let eyes = path
        .and_then(|it| Body::of(actor.node().get_node_or_null(&NodePath::from(&it))?).position());
    let offset = eyes.zip(actor.position()).map(|(eyes, feet)| to_3d(eyes) - to_3d(feet));
    Eyes {
        mask: get("collision_mask").try_to().unwrap_or(1),
        offset: offset.unwrap_or(Vector3::UP * height("eye_height", 1.5)),
        target_height: height("target_height", 0.5),
        footing: footing(actor, terrain),
    }
}

fn is_part_of(collider: NodeId, whole: NodeId) -> bool {
    collider == whole
        || find::<Node>(collider).is_some_and(|it| ancestors(&it).any(|it| id_of(&it) == whole))
}

/// Physics on a thread of its own casts no ray outside a physics frame.
fn can_cast(is_3d: bool) -> bool {
    let setting = if is_3d {
        "physics/3d/run_on_separate_thread"
    } else {
        "physics/2d/run_on_separate_thread"
    };
    Engine::singleton().is_in_physics_frame()
        || !ProjectSettings::singleton().get_setting_with_override(setting).booleanize()
}

impl Runtime {
    /// `None` if no ray can be cast.
    pub fn look(
        &self,
        agent: AgentId,
        sight: &Sight,
        sensors: &dyn Fn() -> Vec<NodeId>,
    ) -> Option<bool> {
        let actor = self.bindings.borrow().get(agent).filter(|it| it.in_tree)?.body.clone();
        let is_apart = |end: Position| !end.shares_space(sight.from) || end.is_3d != actor.is_3d();
        if self.is_editor || is_apart(sight.from) || is_apart(sight.to) {
            return Some(self.is_editor);
        }
        let known = self.rays.borrow().eyes.get(&agent).cloned();
        let eyes = known.unwrap_or_else(|| eyes_of(&actor, &sensors(), self.terrain(agent, 0)));
        let rays = &mut *self.rays.borrow_mut();
        if rays.is_in_frame {
            rays.eyes.entry(agent).or_insert_with(|| eyes.clone());
        }
        let lift = if actor.is_3d() { Vector3::UP * eyes.offset.y } else { Vector3::ZERO };
        let from =
            eyes.stance(sight.from, sight.ends[0]) + if sight.is_own { eyes.offset } else { lift };
        let to = eyes.stance(sight.to, sight.ends[1]) + Vector3::UP * eyes.target_height;
        if sight.from.bits() == sight.to.bits() || from.approx_eq(&to) {
            return Some(true);
        }
        let ends = sight.ends.map(|end| self.state().world().node_of(end?));
        let is_at_end = |collider, end: usize| ends[end].is_some_and(|it| is_part_of(collider, it));
        let line = (
            [from, to].map(|it| it.to_array().map(f32::to_bits)),
            sight.from.space,
            eyes.mask,
            ends,
        );
        let is_own = |collider| is_part_of(collider, actor.id());
        let blocker = match rays.lines.get(&line).filter(|it| !it.is_some_and(is_own)) {
            Some(&known) => known,
            None if !can_cast(actor.is_3d()) => return None,
            None => {
                let mut is_shared = rays.is_in_frame;
                let blocker = cast_ray(&actor, [from, to], eyes.mask, |collider| {
                    is_shared &= !is_own(collider);
                    is_own(collider) || is_at_end(collider, 0)
                })?;
                rays.lines.extend(is_shared.then_some((line, blocker)));
                blocker
            }
        };
        Some(blocker.is_none_or(|it| is_at_end(it, 1)))
    }
}
