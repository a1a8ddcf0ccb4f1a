//! Finds the members of a group that are near an agent.

use std::rc::Rc;

use goap_agent::{NodeId, WorldId};
use goap_planner::embed::Position;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::proximity::Proximity;
use crate::host::Body;
use crate::nodes::{GoapObject, GoapWorld};
use crate::runtime::Runtime;
use crate::tree::find;

struct Member {
    /// Its object, and where that is. Without a position it is infinitely far to the right.
    body: Body,
    at: Position,
    /// Its place in the order of the tree.
    order: usize,
    /// Its object's `GoapWorld` and space, once they have been asked for in this reading.
    home: Option<(WorldId, u16)>,
}

#[derive(Default)]
struct Group {
    nodes: Vec<Option<InstanceId>>,
    /// From left to right.
    members: Vec<Member>,
    is_fresh: bool,
    /// For how many frames it has not been asked about.
    idle: u32,
}

/// A group that has not been asked about for this many frames is let go.
const MOST_IDLE: u32 = 600;

/// Each group is read once in a frame. Between frames it is read for each question, since the game
/// may move anything then.
#[derive(Default)]
pub struct Neighbors {
    groups: FxHashMap<StringName, Group>,
    pub(super) is_in_frame: bool,
    /// The sensors that have run in this frame.
    pub(super) sensors: FxHashMap<NodeId, Option<Rc<Proximity>>>,
}

impl Group {
    fn read(&mut self, runtime: &Runtime, tree: &mut Gd<SceneTree>, name: &StringName) {
        self.list(runtime, tree, name);
        for member in &mut self.members {
            let at = member.body.position().filter(|it| it.x.is_finite());
            (member.at, member.home) = (at.unwrap_or(Position::new_2d(f32::INFINITY, 0.0)), None);
        }
        self.members.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
    }

    fn list(&mut self, runtime: &Runtime, tree: &mut Gd<SceneTree>, name: &StringName) {
        let is_intact = |it: &Member| it.body.exists() && it.body.node().is_inside_tree();
        let nodes = tree.call("get_nodes_in_group", &[name.to_variant()]).try_to::<AnyArray>();
        let ids: Vec<_> =
            nodes.iter().flat_map(|it| it.iter_shared()).map(|it| it.object_id()).collect();
        if ids != self.nodes || !self.members.iter().all(is_intact) {
            let member = |(order, id): (usize, &Option<InstanceId>)| {
                let node = find::<Node>(NodeId((*id)?.to_i64() as u64))?;
                let body = Body::of(if node.is_dynamic_class_of::<GoapObject>() {
                    node.get_parent()?
                } else {
                    node
                });
                runtime.note_space(&body);
                Some(Member { body, at: Position::default(), order, home: None })
            };
            (self.members, self.nodes) = (ids.iter().enumerate().filter_map(member).collect(), ids);
        }
    }
}

fn home(runtime: &Runtime, node: &Node, body: &Body) -> (WorldId, u16) {
    let is_split = runtime.spaces.borrow().is_split();
    (GoapWorld::around(runtime, node), if is_split { runtime.note_space(body) } else { 0 })
}

impl Neighbors {
    pub fn set_in_frame(&mut self, is_in_frame: bool) {
        self.is_in_frame = is_in_frame;
        self.sensors.clear();
        self.groups.retain(|_, group| {
            (group.is_fresh, group.idle) = (false, group.idle + u32::from(is_in_frame));
            group.idle < MOST_IDLE
        });
    }

    /// The objects of a group in an agent's world, but for its actor. With a finite `radius`, only
    /// those within it in the actor's `World2D` or `World3D`, the nearest first.
    pub fn near(
        &mut self,
        runtime: &Runtime,
        (agent, actor): (&Node, &Body),
        name: &StringName,
        radius: f64,
    ) -> Option<Vec<NodeId>> {
        if !self.groups.contains_key(name) {
            self.groups.insert(name.clone(), Group::default());
        }
        let group = self.groups.get_mut(name)?;
        if !std::mem::replace(&mut group.is_fresh, self.is_in_frame) {
            group.read(runtime, &mut runtime.tree()?.clone(), name);
        }
        group.idle = 0;
        let at = if radius.is_finite() { Some(actor.position()?) } else { None };
        let offset =
            |member: &Member| at.map_or(0.0, |at| f64::from(member.at.x) - f64::from(at.x));
        let first = group.members.partition_point(|it| offset(it) < -radius);
        let has_one_home =
            !runtime.state().world().has_other_worlds() && !runtime.spaces.borrow().is_split();
        let own = (!has_one_home).then(|| home(runtime, agent, actor));
        let mut near = Vec::new();
        for member in group.members[first..].iter_mut().take_while(|it| offset(it) <= radius) {
            let (body, distance) = (&member.body, at.map_or(0.0, |at| at.distance_to(member.at)));
            let is_near = distance <= radius
                && (at.is_none()
                    || body.is_3d() == actor.is_3d() && !matches!(body, Body::Control(_)));
            if is_near
                && body.id() != actor.id()
                && body.exists()
                && body.node().is_inside_tree()
                && !body.node().is_queued_for_deletion()
            {
                let is_at_home = own.is_none_or(|own| {
                    let (world, space) =
                        *member.home.get_or_insert_with(|| home(runtime, body.node(), body));
                    world == own.0 && (at.is_none() || space == own.1)
                });
                near.extend(is_at_home.then(|| (distance.to_bits(), member.order, body.id())));
            }
        }
        near.sort_unstable_by_key(|it| (it.0, it.1));
        Some(near.into_iter().map(|it| it.2).collect())
    }
}
