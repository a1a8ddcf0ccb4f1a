//! The library that Godot loads. It only translates: the rules are in `goap-agent`.
//!
//! Script may do anything whenever it runs, so it never runs while a node is bound or the rules'
//! state is borrowed, and never from a notification. Nodes are named by instance id, and looked up
//! again after each call.

mod animation;
mod arguments;
mod authoring;
mod callbacks;
mod debug;
mod editor_plugin;
mod entry;
mod export_warning;
mod handles;
mod host;
mod navigation;
mod nodes;
mod project_settings;
mod report;
mod runtime;
mod save;
mod sensing;
mod server;
mod setters;
mod tree;
mod values;

use godot::prelude::*;

struct Goap;

// SAFETY: only the library's entry point calls it.
#[gdextension(entry_symbol = goap_gdext_init)]
unsafe impl ExtensionLibrary for Goap {
    fn on_stage_init(stage: InitStage) {
        export_warning::suppress(stage);
        match stage {
            InitStage::Scene => project_settings::register(),
            InitStage::MainLoop => debug::listen(),
            _ => {}
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        match stage {
            InitStage::MainLoop => {
                debug::stop_listening();
                runtime::wind_down();
            }
            InitStage::Scene => runtime::shut_down(),
            _ => {}
        }
    }
}
