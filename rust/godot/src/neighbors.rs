//! Finds the members of a group that are near a position, for sensors.

use goap_agent::NodeId;
use goap_planner::embed::Position;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::host::Body;
use crate::nodes::GoapObject;
use crate::tree::{find, id_of};

/// Where a member's object is, the member's place in the order of the tree, and the member.
type Member = (Position, usize, NodeId);

/// Each group that has been asked about in this frame, from left to right. Between frames nothing
/// is kept, since the game may move anything then.
#[derive(Default)]
pub struct Neighbors(Option<FxHashMap<StringName, Vec<Member>>>);

fn read(tree: &SceneTree, group: &StringName) -> Vec<Member> {
    let nodes = tree.get_nodes_in_group(group);
    let members = nodes.iter_shared().enumerate().filter_map(|(order, node)| {
        let id = id_of(&node);
        let object =
            if node.is_dynamic_class_of::<GoapObject>() { node.get_parent()? } else { node };
        Some((Body::of(object).position().filter(|at| at.x.is_finite())?, order, id))
    });
    let mut members: Vec<_> = members.collect();
    members.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x));
    members
}

impl Neighbors {
    pub fn set_in_frame(&mut self, is_in_frame: bool) {
        self.0 = is_in_frame.then(FxHashMap::default);
    }

    /// The members within `radius` of the actor, and perhaps a few more, in the order of the tree.
    pub fn near(
        &mut self,
        actor: Gd<Node>,
        group: &StringName,
        radius: f64,
    ) -> Option<Array<Gd<Node>>> {
        let tree = actor.is_inside_tree().then(|| actor.get_tree())?;
        let (at, radius, mut unkept) =
            (Body::of(actor).position()?, radius * 1.001, FxHashMap::default());
        let members = self
            .0
            .as_mut()
            .unwrap_or(&mut unkept)
            .entry(group.clone())
            .or_insert_with(|| read(&tree, group));
        let offset = |member: &Member| f64::from(member.0.x) - f64::from(at.x);
        let strip = members[members.partition_point(|it| offset(it) < -radius)..]
            .iter()
            .take_while(|it| offset(it) <= radius);
        let mut near: Vec<_> = strip.filter(|it| it.0.distance_to(at) <= radius).collect();
        near.sort_unstable_by_key(|it| it.1);
        Some(
            near.into_iter()
                .filter_map(|it| find::<Node>(it.2))
                .filter(|it| it.is_inside_tree())
                .collect(),
        )
    }
}
