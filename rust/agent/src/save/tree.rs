//! What a save needs to know of the game's nodes.

use goap_planner::embed::Name;

use crate::ids::{NodeId, WorldId};

/// A node among its siblings.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Child {
    pub node: NodeId,
    pub name: String,
    pub class: String,
    /// Its scene, or else its script, or else its class.
    pub kind: String,
    /// Whether it is an agent, an object or a world, or has one beneath it.
    pub is_goap: bool,
    /// Whether it is to be freed as the frame ends.
    pub is_queued: bool,
}

/// The nodes around the root of a save.
pub trait Tree {
    /// The node's path from the root: `.` for the root, and with `..` for what is not beneath it.
    /// `None` if it is gone, or in another tree.
    fn path_to(&self, node: NodeId) -> Option<String>;

    /// The root, and all nodes beneath it.
    fn nodes(&self) -> Vec<NodeId>;

    /// The node at such a path.
    fn find(&self, path: &str) -> Option<NodeId>;

    /// The node's children, in order.
    fn children(&self, parent: NodeId) -> Vec<Child>;

    /// The node's name.
    fn name_of(&self, node: NodeId) -> String;

    /// The facts that are declared for an object or a world.
    fn declared(&self, node: NodeId) -> Vec<Name>;

    /// The name that the node's scene gives its root. It is asked with the state free.
    fn root_name(&self, node: NodeId) -> Option<String>;

    /// Writes those of the declared facts that are absent. It is called with the state free.
    fn declare(&self, node: NodeId);

    /// The worlds at or beneath the root. They are asked for with the state free.
    fn worlds(&self) -> Vec<(NodeId, WorldId)>;

    /// The world around the root, with its node if it has one. A root that is a world is its own, and
    /// has none. It is asked for with the state free.
    fn outer_world(&self) -> Option<(Option<NodeId>, WorldId)>;
}
