//! What the editor knows of a scene without running it.
//!
//! The binding reads the scene into a [`SceneData`], which becomes a [`Survey`]. Each other file
//! here answers one question from that.

mod absent;
mod behavior;
mod caveats;
mod completion;
mod faults;
mod feasibility;
mod graph;
mod scene;
mod spelling;
mod survey;

pub use absent::left_to_level;
pub use caveats::caveats;
pub use completion::{Completion, complete};
pub use faults::{Fault, faults};
pub use graph::{Card, cards};
pub use scene::{BehaviorNode, Editor, Holder, Names, Project, SceneData, Vocabulary};
pub use survey::Survey;
