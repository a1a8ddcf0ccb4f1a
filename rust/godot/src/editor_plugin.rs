//! Starts the addon's editor scripts, so that users have nothing to enable.

use godot::classes::{EditorPlugin, GDExtensionManager, IEditorPlugin, ResourceLoader, Script};
use godot::prelude::*;

const MANIFEST: &str = "goap.gdextension";
const ENTRY: &str = "editor/plugin.gd";

#[derive(GodotClass)]
#[class(base = EditorPlugin, init, internal, tool)]
struct GoapEditorPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for GoapEditorPlugin {
    fn enter_tree(&mut self) {
        // The scripts call back into this node, which must not be bound then.
        self.to_gd().run_deferred_gd(|plugin| _ = start(plugin.upcast()));
    }
}

fn start(mut plugin: Gd<EditorPlugin>) -> Option<()> {
    let manifests = GDExtensionManager::singleton().get_loaded_extensions();
    let mut paths = manifests.as_slice().iter().map(GString::to_string);
    let path = paths.find_map(|path| Some(format!("{}{ENTRY}", path.strip_suffix(MANIFEST)?)))?;
    let exists = ResourceLoader::singleton().exists(&path) && plugin.get_child_count() == 0;
    let script = exists.then(|| try_load::<Script>(&path).ok())??;
    let mut entry = Node::new_alloc();
    entry.set_script(&script);
    entry.set("plugin", &plugin.to_variant());
    plugin.add_child(&entry);
    Some(())
}
