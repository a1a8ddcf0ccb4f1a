//! The handles by which the game and the rules name things to each other.

use goap_planner::embed::{ObjectId, Owner};

slotmap::new_key_type! {
    /// Names an agent.
    pub struct AgentId;
    /// Names a world.
    pub struct WorldId;
}

/// Names a node of the game's. The game never gives two nodes the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u64);

/// Names one step of one plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepId(pub u64);

/// Whatever has facts. An agent's are those of its actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Holder {
    /// A world.
    World(WorldId),
    /// An object.
    Object(ObjectId),
}

impl Holder {
    /// What the planner's `owner` means to an agent of `world`.
    pub fn of(owner: Owner, world: WorldId) -> Self {
        match owner {
            Owner::World => Self::World(world),
            Owner::Object(id) => Self::Object(id),
        }
    }
}
