//! Keeps gdext from warning, at each start of an exported game, that the library holds its help.
//!
//! One library serves the editor and exports, so a game's developer could do nothing about it.
//! gdext's only switch is an environment variable, which it reads just before the `Scene` stage.

use godot::classes::Os;
use godot::prelude::*;

const VARIABLE: &str = "GDRUST_SUPPRESSED_WARNINGS";
const ADDITION: &str = ",RegisterDocsInExport";

/// Call at every stage of initialisation.
pub fn suppress(stage: InitStage) {
    let os = Os::singleton();
    let value = os.get_environment(VARIABLE).to_string();
    match (stage, value.strip_suffix(ADDITION)) {
        (InitStage::Core, _) if !os.has_feature("editor") => {
            os.set_environment(VARIABLE, &format!("{value}{ADDITION}"));
        }
        (InitStage::Scene, Some("")) => os.unset_environment(VARIABLE),
        (InitStage::Scene, Some(original)) => os.set_environment(VARIABLE, original),
        _ => {}
    }
}
