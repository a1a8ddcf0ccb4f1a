//! The names that the project's other scenes and its scripts use. They keep warnings from being
//! false alarms, in a scene that is only one part of a game.

use std::collections::BTreeSet;

use godot::prelude::*;

pub type Names = BTreeSet<String>;

/// The facts that are declared or written, by the kind of their holder.
#[derive(Clone, Default)]
pub struct Vocabulary {
    pub own: Names,
    pub objects: Names,
    pub world: Names,
}

pub struct Project {
    pub facts: Vocabulary,
    /// Facts that other scenes may change for an agent: with smart objects, or on its instances.
    pub foreign: Names,
    /// Words that scripts may use as the names of facts that they write.
    pub scripted: Names,
    /// The groups of other scenes' nodes.
    pub groups: Names,
    /// Words that scripts may use as the names of groups that they add nodes to.
    pub scripted_groups: Names,
    /// Whether any script may set an agent's `behaviors`.
    pub scripts_set_behaviors: bool,
}

impl Project {
    /// Reads what `project_index.gd` has gathered.
    pub fn read(index: &VarDictionary) -> Self {
        let names = |key: &str| -> Names {
            let list = index.get(key).and_then(|it| it.try_to::<PackedStringArray>().ok());
            list.unwrap_or_default().as_slice().iter().map(GString::to_string).collect()
        };
        Self {
            facts: Vocabulary {
                own: names("own"),
                objects: names("objects"),
                world: names("world"),
            },
            foreign: names("foreign"),
            scripted: names("scripted"),
            groups: names("groups"),
            scripted_groups: names("scripted_groups"),
            scripts_set_behaviors: !names("behaviors").is_empty(),
        }
    }
}
