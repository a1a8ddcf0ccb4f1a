//! A navigation link that is a passage. It lies between its ends, wherever its node's origin is.

use goap_agent::NodeId;
use goap_planner::embed::{Bulk, Position};
use godot::classes::{NavigationLink2D, NavigationLink3D};
use godot::prelude::*;

use crate::runtime::Runtime;
use crate::tree::find;
use crate::values::{from_2d, from_3d};

impl Runtime {
    /// Its middle and the room that it takes up, if the node is such a link. It must be in the tree.
    #[inline]
    pub(super) fn passage_link(&self, node: NodeId) -> Option<(Position, Bulk)> {
        self.passages.borrow().contains(&node).then_some(())?;
        let link = |[x, y]: [f32; 2], height: f32| Bulk {
            spine: [[-x, -y], [x, y]],
            heights: [-height.abs(), height.abs()],
            is_link: true,
            ..Bulk::default()
        };
        let node = find::<Node>(node)?;
        match_class! { node,
            it @ NavigationLink2D => {
                let (start, half) = (it.get_global_start_position(), (it.get_global_end_position() - it.get_global_start_position()) / 2.0);
                Some((from_2d(start + half), link(half.to_array(), 0.0)))
            },
            it @ NavigationLink3D => {
                let (start, half) = (it.get_global_start_position(), (it.get_global_end_position() - it.get_global_start_position()) / 2.0);
                Some((from_3d(start + half), link([half.x, half.z], half.y)))
            },
            _ => None,
        }
    }
}
