//! The library that Godot loads.

use godot::prelude::*;

struct Goap;

// SAFETY: this is the library's only entry point.
#[gdextension(entry_symbol = goap_library_init)]
unsafe impl ExtensionLibrary for Goap {}
