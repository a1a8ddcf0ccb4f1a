//! What agents know and share: worlds, objects, facts, groups and claims.

mod claims;
mod facts;
mod groups;
mod knowledge;
mod objects;
mod records;
mod snapshot;
mod table;
mod world;

pub(crate) use groups::Census;
pub(crate) use objects::Grave;
pub(crate) use records::Records;
pub(crate) use table::Table;
pub(crate) use world::World;
