//! The nodes that a user adds to a scene.

mod action;
mod agent;
mod agent_link;
mod behavior;
mod behavior_lists;
mod goal;
pub mod initial_facts;
mod object;
mod sensor;
pub mod warnings;
mod world;

pub use action::GoapAction;
pub use agent::GoapAgent;
pub use behavior_lists::BehaviorLists;
pub use goal::GoapGoal;
pub use object::GoapObject;
pub use sensor::GoapSensor;
pub use world::GoapWorld;
