//! What sensors and `sees()` would be too slow at in script.

mod neighbors;
mod proximity;
mod rays;
mod sightings;
mod stimuli;

pub use neighbors::Neighbors;
pub use rays::Rays;
pub use sightings::{Sightings, Watch};
pub use stimuli::emit_stimulus;
