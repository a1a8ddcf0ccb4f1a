//! What the sensors of groups would be too slow at in script.

mod neighbors;
mod sightings;

pub use neighbors::Neighbors;
pub use sightings::{Sightings, Watch};
