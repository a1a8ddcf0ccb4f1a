//! The library that Godot loads.

mod export_warning;

use godot::prelude::*;

struct Goap;

// SAFETY: this is the library's only entry point.
#[gdextension(entry_symbol = goap_library_init)]
unsafe impl ExtensionLibrary for Goap {
    fn on_stage_init(stage: InitStage) {
        export_warning::suppress(stage);
    }
}
